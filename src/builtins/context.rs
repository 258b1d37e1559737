//! What built-ins share: the platform, the console, chance, the log, and the script's surroundings.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::Path;
use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, ImmutableString, Position};

use crate::games::random::Random;
use crate::guard::{self, Stop};
use crate::keeper::hooks::Hooks;
use crate::lisp;
use crate::phrases::Tongue;
use crate::platform::Platform;
use crate::report::{Console, Document, Text, printable};
use crate::store::{Doings, Log};
use crate::trace::{self, Event};

pub struct Context {
    pub platform: Platform,
    pub console: Rc<dyn Console>,
    pub random: RefCell<Random>,
    pub log: RefCell<Log>,
    /// Those of the user's log, also while a scratch log stands in its place.
    pub doings: Rc<RefCell<Doings>>,
    pub hooks: Hooks,
    pub args: Vec<String>,
    pub tongue: Tongue,
    /// Whether built-ins show their working.
    pub explains: Cell<bool>,
    /// The text that each running `with-out-str` has caught.
    pub captures: RefCell<Vec<String>>,
    /// The last error that was thrown into Rhai, and the text that stands for it there.
    pub raised: RefCell<Option<(ImmutableString, lisp::Error)>>,
    /// A built-in's warning, until the code that called it claims it with the place of that call.
    pub doubt: RefCell<Option<lisp::Error>>,
}

impl Context {
    pub fn print(&self, text: &str) -> Result<(), Stop> {
        if trace::is_on() && self.captures.borrow().is_empty() {
            trace::note(Event::Printed(trace::excerpt(text).to_string()), None);
        }
        if let Some(capture) = self.captures.borrow_mut().last_mut() {
            capture.push_str(text);
            return Ok(());
        }
        self.console.write(&printable(text)).map_err(|_| guard::halt(Stop::ClosedOutput))
    }

    pub fn input(&self) -> Input {
        Input { console: Rc::clone(&self.console), doings: Rc::clone(&self.doings) }
    }

    /// Writes a line to the error output.
    pub fn print_error(&self, line: &str) -> Result<(), Stop> {
        self.write_error(&format!("{line}\n"))
    }

    pub fn write_error(&self, text: &str) -> Result<(), Stop> {
        self.console.write_error(&printable(text)).map_err(|_| guard::halt(Stop::ClosedOutput))
    }

    pub fn show(&self, text: &Text) -> Result<(), Stop> {
        if self.captures.borrow().is_empty() {
            self.console.show(text).map_err(|_| guard::halt(Stop::ClosedOutput))
        } else {
            self.print(&format!("{text}\n"))
        }
    }

    pub fn present(&self, document: &Document) -> Result<(), Stop> {
        if self.captures.borrow().is_empty() {
            self.console.present(document).map_err(|_| guard::halt(Stop::ClosedOutput))
        } else {
            self.show(&document.to_text(self.console.width()))
        }
    }

    /// Runs `work`, and gives what it printed instead of showing that.
    pub fn capture<T>(&self, work: impl FnOnce() -> T) -> (T, String) {
        self.captures.borrow_mut().push(String::new());
        let done = work();
        (done, self.captures.borrow_mut().pop().unwrap_or_default())
    }

    /// An error for Rhai. A `catch` there gets plain text; [`Self::recall`] gets all of it back.
    pub fn raise(&self, error: lisp::Error) -> Box<EvalAltResult> {
        let text = ImmutableString::from(&error.message);
        let stop = error.stop.map(guard::halt);
        self.raised.replace(Some((text.clone(), error)));
        Box::new(match stop {
            Some(_) => EvalAltResult::ErrorTerminated(text.into(), Position::NONE),
            None => EvalAltResult::ErrorRuntime(text.into(), Position::NONE),
        })
    }

    /// The error that `thrown` stands for, if it is the very text that was last raised.
    pub fn recall(&self, thrown: &Dynamic) -> Option<lisp::Error> {
        let thrown = thrown.as_immutable_string_ref().ok()?;
        let raised = self.raised.borrow();
        raised.as_ref().filter(|(text, _)| text.ptr_eq(&thrown)).map(|(_, error)| error.clone())
    }
}

/// A script's standard input.
pub struct Input {
    console: Rc<dyn Console>,
    doings: Rc<RefCell<Doings>>,
}

impl Input {
    pub fn read_line(&self) -> io::Result<Option<String>> {
        self.before_reading(Path::new("/dev/stdin"));
        self.console.read_line()
    }

    /// A wait for a person keeps the writes so far, since a script that tracks a whole night must
    /// not lose it to one slip.
    pub fn before_reading(&self, path: &Path) {
        let is_typed = path == "/dev/tty" || path == "/dev/stdin" && self.console.is_input_typed();
        if is_typed {
            self.doings.borrow_mut().keep_so_far();
        }
    }
}

/// A stop, as an error that no Rhai script can catch.
pub fn stopped(stop: Stop) -> Box<EvalAltResult> {
    Box::new(EvalAltResult::ErrorTerminated(guard::halt(stop).to_string().into(), Position::NONE))
}
