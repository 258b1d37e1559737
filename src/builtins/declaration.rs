//! What a built-in is made of, and how a file declares its own.

use rhai::Dynamic;

use super::{Call, CallResult};
use crate::builtins::RecordKind;
use crate::{lisp, spelling};

/// Declares a file's `BUILTINS`. Each has its text, its name and parameters with any further fields
/// of [`Builtin`], an example in Rhai and in Lisp with what it gives, and its body.
macro_rules! builtins {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident($($param:literal),*) $(, $field:ident: $value:expr)*;
        > $rhai:literal > $lisp:literal = $gives:literal
        $run:expr;
    )*) => {
        pub static BUILTINS: &[$crate::builtins::Builtin] = {
            #[allow(unused_imports, reason = "each file needs only some")]
            use $crate::builtins::{Builtin, Example, InLisp::*, RecordKind as Kind, Shape::*};
            &[$(Builtin {
                name: stringify!($name),
                params: &[$($param),*],
                doc: concat!($($doc),+).trim_ascii_start(),
                example: Example { rhai: $rhai, lisp: $lisp, gives: $gives },
                run: $run,
                $($field: $value,)*
                ..Builtin::PLAIN
            }),*]
        };
    };
}

pub(super) use builtins;

pub struct Builtin {
    /// As Rhai spells it.
    pub name: &'static str,
    /// A name that ends in `?` is optional.
    pub params: &'static [&'static str],
    /// The keys of the map that it takes, in lists that built-ins may share.
    pub keys: &'static [&'static [&'static str]],
    /// Keys that it lets pass, but never offers.
    pub unlisted_keys: &'static [&'static str],
    pub result: Shape,
    /// Whether its records have a field beside those of their kind.
    pub adds_field: bool,
    /// Whether it is called only for its value: it changes nothing, and shows nothing. A function
    /// among its arguments may still do either.
    pub is_pure: bool,
    pub in_lisp: InLisp,
    pub doc: &'static str,
    pub example: Example,
    pub run: fn(&Call) -> CallResult,
}

/// What a built-in gives, as far as that is known without running it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Unknown,
    AnyList,
    One(RecordKind),
    List(RecordKind),
}

/// What the Lisp must know of a built-in, beyond its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InLisp {
    Plain,
    /// Its name ends in `?` there.
    Predicate,
    /// The keys of the maps that it takes are names, so they reach it as they are written.
    TakesNames,
    /// Its first argument reaches it as the Lisp's own value, for the shell to look at.
    TakesAsIs,
    /// The Lisp has a way of its own, which the example shows.
    Absent,
}

/// The same use in both languages. A test runs both and compares them.
pub struct Example {
    pub rhai: &'static str,
    pub lisp: &'static str,
    /// What the Rhai gives; empty if that is nothing, or not always the same.
    pub gives: &'static str,
}

impl Builtin {
    /// What a declaration may leave out.
    pub(super) const PLAIN: Self = Self {
        name: "",
        params: &[],
        keys: &[],
        unlisted_keys: &[],
        result: Shape::Unknown,
        adds_field: false,
        is_pure: false,
        in_lisp: InLisp::Plain,
        doc: "",
        example: Example { rhai: "", lisp: "", gives: "" },
        run: |_| Ok(Dynamic::UNIT),
    };

    pub fn is_in_lisp(&self) -> bool {
        self.in_lisp != InLisp::Absent
    }

    /// How it is called, in each language that has it.
    pub fn usages(&self) -> Vec<String> {
        let in_lisp = self.is_in_lisp().then(|| self.lisp_usage());
        [self.rhai_usage()].into_iter().chain(in_lisp).collect()
    }

    pub fn lisp_name(&self) -> String {
        spelling::in_lisp(self.name) + if self.in_lisp == InLisp::Predicate { "?" } else { "" }
    }

    /// Whether `name` is one of its two spellings, Rhai's or the Lisp's.
    pub fn is_spelt(&self, name: &str) -> bool {
        name == self.name || name == self.lisp_name()
    }

    pub fn rhai_usage(&self) -> String {
        format!("{}({})", self.name, self.params.join(", "))
    }

    pub fn lisp_usage(&self) -> String {
        lisp::core::usage(&self.lisp_name(), &spelling::in_lisp(&self.params.join(" ")))
    }

    /// What is wrong with a key in a map that is its argument at `place`, if anything.
    pub fn refusal_of_key(&self, place: usize, key: &str) -> Option<String> {
        // The maps before the options are data.
        let is_data = self.in_lisp == InLisp::TakesNames && place + 1 < self.params.len();
        let known = self.keys.concat();
        let is_fine =
            is_data || known.is_empty() || [&known, self.unlisted_keys].concat().contains(&key);
        (!is_fine).then(|| super::given::no_key(key, &known))
    }

    pub fn arities(&self) -> std::ops::RangeInclusive<usize> {
        self.params.iter().filter(|param| !param.ends_with('?')).count()..=self.params.len()
    }
}
