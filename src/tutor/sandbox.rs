//! A fresh shell in which code is tried: with tight limits, and no way to change anything outside.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value as Json;

use super::course::Code;
use crate::guard::{self, Limits, Stop};
use crate::platform::{Platform, Streams};
use crate::report::{Console, Text};
use crate::shell::{Error, Language, Options, Shell, entries};
use crate::source::Source;

const LIMITS: Limits = Limits { time: Some(Duration::from_secs(1)), megabytes: 256 };
const MOST_OUTPUT: usize = 64 << 10;
const MOST_ITEMS: usize = 10_000;

/// Counts what is printed, and keeps what built-ins show of their working.
#[derive(Default)]
struct Recorder {
    printed: Cell<usize>,
    working: RefCell<Vec<Text>>,
}

impl Streams for Recorder {
    fn write(&self, text: &str) -> io::Result<()> {
        self.printed.set(self.printed.get() + text.len());
        if self.printed.get() > MOST_OUTPUT {
            Err(io::Error::other(guard::halt(Stop::Output(MOST_OUTPUT))))
        } else {
            Ok(())
        }
    }

    fn write_error(&self, text: &str) -> io::Result<()> {
        self.write(text)
    }
}

impl Console for Recorder {
    fn show(&self, text: &Text) -> io::Result<()> {
        self.working.borrow_mut().push(text.clone());
        self.write(&text.to_string())
    }
}

pub struct Sandbox {
    pub shell: Shell,
    recorder: Rc<Recorder>,
    /// Each part of the code that failed to load, with its text.
    pub load_errors: Vec<(String, Error)>,
}

impl Sandbox {
    /// Of `outer`, it takes the platform and the interrupt.
    pub fn new(code: &[Code], hidden: Option<String>, outer: &Options) -> Self {
        let recorder = Rc::new(Recorder::default());
        let platform =
            Platform { files: outer.platform.files.read_only(), ..outer.platform.clone() };
        let options = Options {
            interrupt: outer.interrupt.clone(),
            hidden,
            limits: LIMITS,
            seed: Some(1),
            ..Options::on(platform, recorder.clone())
        };
        let mut sandbox = Self { shell: Shell::new(options), recorder, load_errors: Vec::new() };
        code.iter().for_each(|code| sandbox.load(code));
        sandbox
    }

    /// Lisp is loaded form by form, so that one broken function does not take the others with it.
    fn load(&mut self, code: &Code) {
        let has_forms =
            code.language == Language::Lisp && crate::lisp::read_unplaced(&code.text).is_ok();
        let parts = if has_forms {
            entries::all(&code.text, Some(Language::Lisp)).collect()
        } else {
            vec![code.text.as_str()]
        };
        let mut first_line = 1;
        for part in parts {
            self.recorder.printed.set(0);
            let source =
                Source { first_line, folder: code.folder.clone(), ..Source::new(&code.name, part) };
            if let Err(error) = self.shell.run_entry(source, Some(code.language)) {
                self.load_errors.push((part.to_owned(), error));
            }
            first_line += part.matches('\n').count() + 1;
        }
    }

    pub fn call(&self, function: &str, args: &[Json]) -> Result<Json, Error> {
        self.recorder.printed.set(0);
        self.shell.call_for_data(function, args, MOST_ITEMS)
    }

    /// What a built-in shows of its working for these arguments.
    pub fn working(&self, builtin: &str, args: &[Json]) -> Text {
        self.shell.context().explains.set(true);
        let _ = self.call(builtin, args);
        self.shell.context().explains.set(false);
        Text::join(self.recorder.working.take(), "\n")
    }
}
