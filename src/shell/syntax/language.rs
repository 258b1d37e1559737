//! The two languages.

use std::path::Path;

use super::by_look;
use crate::lisp;
use crate::source::Source;

/// One of the shell's two languages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Language {
    /// [Rhai](https://rhai.rs).
    #[default]
    Rhai,
    /// The Clojure-flavoured Lisp.
    Lisp,
}

impl Language {
    pub(crate) fn name(self) -> &'static str {
        self.pick("Rhai", "Lisp")
    }

    /// The ending of its files.
    pub(crate) fn ending(self) -> &'static str {
        self.pick("rhai", "clj")
    }

    pub(crate) fn other(self) -> Self {
        self.pick(Self::Lisp, Self::Rhai)
    }

    pub(crate) fn pick<T>(self, rhai: T, lisp: T) -> T {
        if self == Language::Rhai { rhai } else { lisp }
    }

    /// A call as it is written: `take(n, list)` or `(take n list)`.
    pub(crate) fn call(self, name: &str, args: impl IntoIterator<Item: ToString>) -> String {
        let args: Vec<_> = args.into_iter().map(|arg| arg.to_string()).collect();
        match self {
            Self::Rhai => format!("{name}({})", args.join(", ")),
            Self::Lisp => lisp::core::usage(name, &args.join(" ")),
        }
    }

    /// A whole file's language. Its ending decides, then `pinned`, then its look.
    pub(crate) fn of_script(script: &Source, pinned: Option<Language>) -> Language {
        let named = Self::of_file(Path::new(&script.name));
        named.or(pinned).unwrap_or_else(|| by_look(&script.text))
    }

    /// The language that a file's ending stands for.
    pub(crate) fn of_file(path: &Path) -> Option<Language> {
        let ending = path.extension()?;
        [Self::Rhai, Self::Lisp].into_iter().find(|it| ending.eq_ignore_ascii_case(it.ending()))
    }
}
