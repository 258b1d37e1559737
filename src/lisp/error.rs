//! What went wrong, where, and through which calls.

use std::ops::{Deref, DerefMut};

use super::Value;
use crate::guard::{self, Stop};
use crate::platform::FileError;
use crate::source::Span;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Declares each class once, with its parent and its full name.
macro_rules! classes {
    ($($(#[$attribute:meta])? $class:ident: $parent:ident = $name:literal;)+) => {
        /// The Java exception class that Clojure would throw, for `catch` to choose by.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
        pub enum Class { $($(#[$attribute])? $class),+ }

        const CLASSES: &[(Class, &str, Class)] = &[$((Class::$class, $name, Class::$parent)),+];
    };
}

classes! {
    Throwable: Throwable = "java.lang.Throwable";
    Error: Throwable = "java.lang.Error";
    Assertion: Error = "java.lang.AssertionError";
    Exception: Throwable = "java.lang.Exception";
    #[default]
    Runtime: Exception = "java.lang.RuntimeException";
    Info: Runtime = "clojure.lang.ExceptionInfo";
    IllegalArgument: Runtime = "java.lang.IllegalArgumentException";
    NumberFormat: IllegalArgument = "java.lang.NumberFormatException";
    Arity: IllegalArgument = "clojure.lang.ArityException";
    Arithmetic: Runtime = "java.lang.ArithmeticException";
    IndexOutOfBounds: Runtime = "java.lang.IndexOutOfBoundsException";
    WrongType: Runtime = "java.lang.ClassCastException";
    NullPointer: Runtime = "java.lang.NullPointerException";
    IllegalState: Runtime = "java.lang.IllegalStateException";
    Unsupported: Runtime = "java.lang.UnsupportedOperationException";
    NoSuchElement: Runtime = "java.util.NoSuchElementException";
    Io: Exception = "java.io.IOException";
    FileNotFound: Io = "java.io.FileNotFoundException";
    StackOverflow: Error = "java.lang.StackOverflowError";
}

impl Class {
    pub fn named(name: &str) -> Option<Class> {
        // Java has a class for each thing that can be indexed; here they are one.
        let is_index = name.ends_with("IndexOutOfBoundsException");
        let name = if is_index { "IndexOutOfBoundsException" } else { name };
        let is_it = |full: &str| full == name || full.rsplit('.').next() == Some(name);
        CLASSES.iter().find(|(_, full, _)| is_it(full)).map(|(class, ..)| *class)
    }

    pub fn name(self) -> &'static str {
        CLASSES[self as usize].1
    }

    pub fn parent(self) -> Class {
        CLASSES[self as usize].2
    }

    pub fn is_a(self, wanted: Class) -> bool {
        self == wanted || (self != Class::Throwable && self.parent().is_a(wanted))
    }
}

/// What sort of slip an error shows. Advice is chosen by this, never by the message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ErrorKind {
    /// Rhai's parser has given up, a token after the cause. It may have said what it hoped for.
    Syntax {
        is_expecting: bool,
    },
    /// The Lisp's reader has met a bracket or a `#` that it cannot read.
    Unreadable,
    UnknownVariable,
    /// A function or a property that Rhai does not know.
    UnknownMember,
    NotCallable {
        is_nil: bool,
    },
    MacroAsValue,
    /// A `def` with too many parts, or a doc that is no string.
    MalformedDef,
    /// nil, where a value was needed.
    Nil,
    /// What is legal but hardly meant. It is only a warning.
    Doubt,
    #[default]
    Other,
}

/// One call that an error came up through.
#[derive(Debug, Clone)]
pub struct Frame {
    pub function: String,
    /// Where in that function it was.
    pub span: Option<Span>,
}

#[derive(Clone, Default)]
pub struct Details {
    pub class: Class,
    pub kind: ErrorKind,
    /// Set when a limit ended the entry; then nothing may catch the error.
    pub stop: Option<Stop>,
    pub message: String,
    pub help: Vec<String>,
    /// What `ex-data` gives.
    pub data: Value,
    /// What `ex-cause` gives.
    pub cause: Value,
    /// Where it is in the function that it has not left yet.
    pub span: Option<Span>,
    /// The functions that it has left, innermost first.
    pub frames: Vec<Frame>,
    pub frames_left_out: usize,
}

/// The error of both languages. It is boxed, so that results stay two words wide.
#[derive(Clone)]
pub struct Error(pub Box<Details>);

impl Error {
    #[cold]
    pub fn new(class: Class, message: impl Into<String>) -> Self {
        Self(Box::new(Details { class, message: message.into(), ..Details::default() }))
    }

    pub fn plain(message: impl Into<String>) -> Self {
        Self::new(Class::Runtime, message)
    }

    /// A warning of what is legal but hardly meant.
    pub fn doubt(message: impl Into<String>) -> Self {
        Self::plain(message).of_kind(ErrorKind::Doubt)
    }

    pub fn argument(message: impl Into<String>) -> Self {
        Self::new(Class::IllegalArgument, message)
    }

    /// `found` is not the `wanted` kind of value.
    #[cold]
    pub fn expected(wanted: &str, found: &Value) -> Self {
        let class = if found.is_nil() { Class::NullPointer } else { Class::WrongType };
        Self::new(class, format!("expected {wanted}, but got {}", found.describe())).finding(found)
    }

    /// Notes the value that was refused.
    pub fn finding(self, found: &Value) -> Self {
        if found.is_nil() { self.of_kind(ErrorKind::Nil) } else { self }
    }

    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.kind = kind;
        self
    }

    pub fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::new(Class::Unsupported, format!("{what} is not supported in cardsh's Lisp"))
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    /// Adds "did you mean", if there is a name to offer.
    pub fn suggesting(self, name: Option<impl AsRef<str>>) -> Self {
        match name {
            Some(name) => self.with_help(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// Gives the error a place, unless it has a more exact one.
    #[cold]
    pub fn at(mut self, span: Option<&Span>) -> Self {
        if self.span.is_none() {
            self.span = span.cloned();
        }
        self
    }

    /// Where it happened, in the innermost function that it has a place in.
    pub fn place(&self) -> Option<&Span> {
        self.frames.iter().find_map(|frame| frame.span.as_ref()).or(self.span.as_ref())
    }

    /// Notes that the error is passing out of `function`.
    #[cold]
    pub fn leaving(mut self, function: &str) -> Self {
        const MOST_FRAMES: usize = 8;
        let span = self.span.take();
        if self.frames.len() < MOST_FRAMES {
            self.frames.push(Frame { function: function.to_owned(), span });
        } else {
            self.frames_left_out += 1;
        }
        self
    }
}

impl From<Stop> for Error {
    #[cold]
    fn from(stop: Stop) -> Self {
        let mut error = Self::new(Class::Throwable, stop.to_string());
        error.stop = Some(stop);
        error
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        let class = if error.is_absence() { Class::FileNotFound } else { Class::Io };
        guard::halted().map_or_else(|| Self::new(class, error.to_string()), Self::from)
    }
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl std::fmt::Debug for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}
