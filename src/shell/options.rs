//! What a shell is handed.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::Duration;

use crate::builtins::Console;
use crate::guard::{Interrupt, Limits};
use crate::track::Place;

/// How to set up a [`Shell`](super::Shell). By default it prints to standard output and has no input.
#[derive(Clone)]
pub struct Options {
    pub(crate) console: Rc<dyn Console>,
    pub(crate) limits: Limits,
    pub(crate) interrupt: Interrupt,
    pub(crate) log: Place,
    pub(crate) args: Vec<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) explains: bool,
    pub(crate) may_write_files: bool,
    /// A built-in to leave out, while a learner's own version is checked.
    pub(crate) hidden: Option<String>,
    /// Whether Rhai scripts run on the bytecode machine.
    pub(crate) uses_bytecode: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            console: Rc::new(Writer(RefCell::new(io::stdout()))),
            limits: Limits::default(),
            interrupt: Interrupt::default(),
            log: Place::Memory,
            args: Vec::new(),
            seed: None,
            explains: false,
            may_write_files: true,
            hidden: None,
            uses_bytecode: true,
        }
    }
}

impl Options {
    /// Sends what scripts print to `output`.
    pub fn output(self, output: impl Write + 'static) -> Self {
        Self { console: Rc::new(Writer(RefCell::new(output))), ..self }
    }

    /// Stops any entry that runs for longer than `time`.
    pub fn timeout(self, time: Duration) -> Self {
        Self { limits: Limits { time: Some(time), ..self.limits }, ..self }
    }

    /// Keeps the log of sessions in this file. Without one, it lasts as long as the shell.
    pub fn log(self, file: impl Into<std::path::PathBuf>) -> Self {
        Self { log: Place::File(file.into()), ..self }
    }

    /// Makes chance repeat from run to run.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }
}

struct Writer<W>(RefCell<W>);

impl<W: Write> Console for Writer<W> {
    fn write(&self, text: &str) -> io::Result<()> {
        self.0.borrow_mut().write_all(text.as_bytes())
    }

    fn write_error(&self, text: &str) {
        let _ = io::stderr().write_all(text.as_bytes());
    }
}
