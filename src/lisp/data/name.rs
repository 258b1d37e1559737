//! The interned text of keywords and symbols.

use std::cell::RefCell;
use std::fmt;

use rustc_hash::FxHashMap;

use super::hash;

struct Entry {
    text: &'static str,
    hash: u32,
}

/// A name that copies and compares as a pointer. Names are never freed.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

thread_local! {
    static NAMES: RefCell<FxHashMap<&'static str, Name>> = RefCell::default();
}

impl Name {
    pub fn new(text: &str) -> Self {
        NAMES.with_borrow_mut(|names| {
            if let Some(&known) = names.get(text) {
                return known;
            }
            let text: &'static str = Box::leak(text.into());
            let (namespace, local) = split(text);
            let name =
                Name(Box::leak(Box::new(Entry { text, hash: hash::of_symbol(namespace, local) })));
            names.insert(text, name);
            name
        })
    }

    pub fn as_str(self) -> &'static str {
        self.0.text
    }

    /// The namespace, if there is one, and the rest.
    pub fn parts(self) -> (Option<&'static str>, &'static str) {
        split(self.0.text)
    }

    pub(super) fn symbol_hash(self) -> u32 {
        self.0.hash
    }
}

fn split(text: &str) -> (Option<&str>, &str) {
    match text.split_once('/') {
        Some((namespace, local)) if !namespace.is_empty() && !local.is_empty() => {
            (Some(namespace), local)
        }
        _ => (None, text),
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.text)
    }
}
