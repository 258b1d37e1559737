//! Where a name is declared, or which file an import loads.

use gen_lsp_types::{Definition, Location, Range};

use crate::lsp::cursor::Cursor;
use crate::lsp::open_files::OpenFiles;

pub fn definition(cursor: &Cursor, open: &OpenFiles) -> Option<Definition> {
    // This comes first, since Rhai names its module in a string, which is prose.
    for import in cursor.imports() {
        if import.place.contains(&cursor.offset) {
            let uri = open.uri_for(&import.module?)?;
            return Some(Location { uri, range: Range::default() }.into());
        }
    }
    if cursor.is_in_prose() {
        return None;
    }

    let nearest = cursor.meanings().pop()?;
    let document = nearest.module.as_deref().unwrap_or(cursor.document);
    let uri = open.uri_for(&document.source)?;
    Some(Location { uri, range: document.range(&nearest.declared.name) }.into())
}
