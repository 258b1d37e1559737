//! The interned text of keywords and symbols.

use std::cell::RefCell;
use std::fmt;

use rustc_hash::FxHashMap;

use super::hash;

struct Entry {
    text: &'static str,
    hash: u32,
    original: Option<&'static str>,
}

/// A name that copies and compares as a pointer. Names are never freed.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

thread_local! {
    static NAMES: RefCell<FxHashMap<&'static str, Name>> = RefCell::default();
    static STAND_INS: RefCell<FxHashMap<&'static str, Vec<Name>>> = RefCell::default();
}

impl Default for Name {
    fn default() -> Self {
        Self::new("")
    }
}

impl Name {
    pub fn new(text: &str) -> Self {
        NAMES.with_borrow_mut(|names| {
            if let Some(&known) = names.get(text) {
                return known;
            }
            let text: &'static str = Box::leak(text.into());
            let (namespace, local) = split(text);
            let hash = hash::of_symbol(namespace, local);
            let name = Name(Box::leak(Box::new(Entry { text, hash, original: None })));
            names.insert(text, name);
            name
        })
    }

    /// An equal name that also remembers the host's key for which it stands.
    pub fn standing_for(self, original: &str) -> Self {
        STAND_INS.with_borrow_mut(|stand_ins| {
            let known = stand_ins.entry(self.0.text).or_default();
            if let Some(name) = known.iter().find(|name| name.original() == Some(original)) {
                return *name;
            }
            let original = Some(&*Box::leak(Box::<str>::from(original)));
            *known.push_mut(Name(Box::leak(Box::new(Entry { original, ..*self.0 }))))
        })
    }

    pub fn original(self) -> Option<&'static str> {
        self.0.original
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
        std::ptr::eq(self.0.text, other.0.text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.text)
    }
}
