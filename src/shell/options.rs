//! What a shell is handed.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::Error;
use crate::builtins::Context;
use crate::games::random::Random;
use crate::guard::{self, Interrupt, Limits};
use crate::phrases::Tongue;
use crate::platform::{Platform, Streams, native};
use crate::report::Console;
use crate::source::Source;
use crate::store::{Doings, Log, Place};

/// How to set up a [`Shell`](super::Shell). By default it writes to standard output and standard
/// error, and has no input.
#[derive(Clone)]
pub struct Options {
    pub(crate) platform: Platform,
    pub(crate) console: Rc<dyn Console>,
    pub(crate) limits: Limits,
    pub(crate) interrupt: Interrupt,
    pub(crate) log: Place,
    /// Those of all the shells with these options, unless their logs are throwaways.
    pub(crate) doings: Rc<RefCell<Doings>>,
    /// Whether the rules files in the data folder hold for the log.
    pub(crate) has_house_rules: bool,
    /// Whether the log is only for show, so that an error need not say what became of it.
    pub(crate) is_log_for_show: bool,
    pub(crate) args: Vec<String>,
    pub(crate) tongue: Tongue,
    pub(crate) seed: Option<u64>,
    pub(crate) explains: bool,
    /// Whether a front end shows a trace of all that it runs.
    pub(crate) traces: bool,
    /// A built-in to leave out, while a learner's own version is checked.
    pub(crate) hidden: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        let (output, errors) = native::outputs();
        let console = Outputs { output: sink(output), errors: sink(errors) };
        Self::on(native::platform(), Rc::new(console))
    }
}

impl Options {
    pub(crate) fn on(platform: Platform, console: Rc<dyn Console>) -> Self {
        Self {
            platform,
            console,
            limits: Limits::default(),
            interrupt: Interrupt::default(),
            log: Place::Memory,
            doings: Rc::default(),
            has_house_rules: false,
            is_log_for_show: false,
            args: Vec::new(),
            tongue: Tongue::default(),
            seed: None,
            explains: false,
            traces: false,
            hidden: None,
        }
    }

    /// Sends what scripts print to `output`.
    pub fn output(self, output: impl Write + 'static) -> Self {
        let others = Rc::clone(&self.console);
        let errors = Box::new(move |text: &str| others.write_error(text));
        Self { console: Rc::new(Outputs { output: sink(output), errors }), ..self }
    }

    /// Sends what `eprint` and `debug` write to `errors`.
    pub fn error_output(self, errors: impl Write + 'static) -> Self {
        let others = Rc::clone(&self.console);
        let output = Box::new(move |text: &str| others.write(text));
        Self { console: Rc::new(Outputs { output, errors: sink(errors) }), ..self }
    }

    /// Stops any entry that runs for longer than `time`.
    pub fn timeout(self, time: Duration) -> Self {
        Self { limits: Limits { time: Some(time), ..self.limits }, ..self }
    }

    /// Keeps the log of sessions in this file. Without one, it lasts as long as the shell.
    pub fn log(mut self, file: impl Into<PathBuf>) -> Self {
        let file = file.into();
        self.platform.files.protect_log(file.clone());
        Self { log: Place::File(file), ..self }
    }

    /// Makes chance repeat from run to run.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    pub(crate) fn random(&self) -> Random {
        Random::seeded(self.seed.unwrap_or_else(self.platform.entropy))
    }

    /// What the built-ins of a new shell share.
    pub(super) fn context(&self) -> Context {
        let mut log = Log::new(self.log.clone(), self.platform.clone());
        log.tongue = self.tongue;
        if !log.is_throwaway() {
            log.doings = Rc::clone(&self.doings);
        }
        Context {
            platform: self.platform.clone(),
            console: Rc::clone(&self.console),
            random: RefCell::new(self.random()),
            doings: Rc::clone(&log.doings),
            log: RefCell::new(log),
            tongue: self.tongue,
            hooks: Default::default(),
            args: self.args.clone(),
            explains: self.explains.into(),
            captures: RefCell::default(),
            raised: RefCell::default(),
            doubt: RefCell::default(),
        }
    }

    /// Runs `work` within the limits.
    pub(crate) fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        self.platform.watch(self.limits, &self.interrupt, work)
    }

    /// Reads source code within the limits, since the file may be a pipe that stays silent.
    pub(crate) fn read_source(&self, path: &Path) -> Result<Source, Error> {
        self.watch(|| {
            let read = Source::read(&self.platform.files, path);
            read.map_err(|error| guard::halted().map_or_else(|| error.into(), Error::from))
        })
    }
}

type Sink = Box<dyn Fn(&str) -> io::Result<()>>;

fn sink(writer: impl Write + 'static) -> Sink {
    let writer = RefCell::new(writer);
    Box::new(move |text| writer.borrow_mut().write_all(text.as_bytes()))
}

struct Outputs {
    output: Sink,
    errors: Sink,
}

impl Streams for Outputs {
    fn write(&self, text: &str) -> io::Result<()> {
        (self.output)(text)
    }

    fn write_error(&self, text: &str) -> io::Result<()> {
        (self.errors)(text)
    }
}

impl Console for Outputs {}
