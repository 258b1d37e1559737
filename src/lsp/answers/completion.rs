//! The words that what is being typed may become.

use std::collections::BTreeSet;

use gen_lsp_types::{CompletionItem, CompletionList, TextEdit};

use crate::lsp::cursor::Cursor;
use crate::prompt::Assistant;

pub fn completion(cursor: &Cursor) -> Option<CompletionList> {
    if cursor.is_in_prose() {
        return None;
    }
    // In a Lisp name's qualifier, the cursor is before the name's start.
    let typed_bytes = cursor.name_bytes.start..cursor.offset;
    let typed = cursor.text().get(typed_bytes.clone())?;

    // Where a key or a field fits, names would only bury it.
    let mut words = keys(cursor);
    if !words.iter().any(|key| key.starts_with(typed)) {
        words = names(cursor);
    }
    words.retain(|word| word.starts_with(typed));

    let range = cursor.document.range(&typed_bytes);
    let mut items = Vec::new();
    for word in words {
        let edit = TextEdit { range, new_text: word.clone() };
        items.push(CompletionItem {
            label: word,
            text_edit: Some(edit.into()),
            ..Default::default()
        });
    }

    // The editor has to ask again after each letter, since that may turn keys into names.
    Some(CompletionList { is_incomplete: true, items, ..Default::default() })
}

/// The keys of the map, or the fields of the record, that the cursor is in.
fn keys(cursor: &Cursor) -> BTreeSet<String> {
    let before = &cursor.text()[..cursor.name_bytes.start];
    let assistant = Assistant::of(cursor.shell.vocabulary());
    assistant.keys(before, cursor.language()).into_iter().collect()
}

/// The user's names, and the built-in ones.
fn names(cursor: &Cursor) -> BTreeSet<String> {
    let mut names: BTreeSet<_> = cursor.bindings().into_iter().map(|it| it.name).collect();
    for built_in in cursor.shell.vocabulary().all(cursor.language()) {
        if let Some(name) = cursor.as_written_here(&built_in) {
            names.insert(name.to_owned());
        }
    }
    names
}
