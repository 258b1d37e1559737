//! The functions and variables that a file declares.

use gen_lsp_types::{DocumentSymbol, SymbolKind};

use crate::lsp::document::Document;

#[expect(deprecated, reason = "a symbol cannot be made without its field `deprecated`")]
pub fn outline(document: &Document) -> Vec<DocumentSymbol> {
    let mut symbols = Vec::new();
    for declared in document.globals() {
        let is_function = !declared.usages.is_empty();
        symbols.push(DocumentSymbol {
            name: document.text()[declared.name.clone()].to_owned(),
            detail: Some(declared.usages.join(" ")),
            kind: if is_function { SymbolKind::Function } else { SymbolKind::Variable },
            range: document.range(&declared.extent),
            selection_range: document.range(&declared.name),
            tags: None,
            deprecated: None,
            children: None,
        });
    }
    symbols
}
