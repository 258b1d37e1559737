//! Help on the name under the cursor.

use gen_lsp_types::{Hover, MarkupContent, MarkupKind};

use crate::lsp::cursor::Cursor;

pub fn hover(cursor: &Cursor) -> Option<Hover> {
    // A field may share its name with a built-in that has nothing to do with it.
    let is_field = cursor.is_after_dot() && !cursor.is_rhai_call();
    if is_field || cursor.name().is_empty() || cursor.is_in_prose() {
        return None;
    }

    let help = own_help(cursor).or_else(|| built_in_help(cursor))?;
    if help.is_empty() {
        return None;
    }

    let contents = MarkupContent { kind: MarkupKind::PlainText, value: help };
    let range = cursor.document.range(&cursor.name_bytes);
    Some(Hover { contents: contents.into(), range: Some(range) })
}

fn own_help(cursor: &Cursor) -> Option<String> {
    let declared = cursor.meanings().pop()?.declared;
    let help = format!("{}\n{}", declared.usages.join("   "), declared.doc);
    Some(help.trim().to_owned())
}

fn built_in_help(cursor: &Cursor) -> Option<String> {
    let help = cursor.shell.help(cursor.built_in_name()?, Some(cursor.language())).ok()?;
    Some(help.to_string())
}
