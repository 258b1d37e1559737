//! A fresh shell in which code is tried: with tight limits, and no way to change anything outside.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value as Json;

use super::course::Code;
use crate::guard::{self, Limits, Stop};
use crate::platform::{Files, Platform, Streams};
use crate::report::{Console, Text};
use crate::shell::{Error, Options, Shell, Shown};
use crate::source::Source;

const LIMITS: Limits = Limits { time: Some(Duration::from_secs(1)), megabytes: 256 };
const MOST_OUTPUT: usize = 64 << 10;
const MOST_ITEMS: usize = 10_000;

/// Keeps what is printed, and what built-ins show of their working.
#[derive(Default)]
struct Recorder {
    printed: RefCell<String>,
    working: RefCell<Vec<Text>>,
}

impl Streams for Recorder {
    fn write(&self, text: &str) -> io::Result<()> {
        let mut printed = self.printed.borrow_mut();
        if printed.len() + text.len() > MOST_OUTPUT {
            return Err(io::Error::other(guard::halt(Stop::Output(MOST_OUTPUT))));
        }
        printed.push_str(text);
        Ok(())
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
    /// Each part of the code that failed to load.
    pub load_errors: Vec<(Source, Error)>,
}

impl Sandbox {
    /// Of `outer`, it takes the platform and the interrupt.
    pub fn new(code: &[Code], hidden: Option<String>, outer: &Options) -> Self {
        let recorder = Rc::new(Recorder::default());
        let platform = Platform { files: Files::shut_in(), ..outer.platform.clone() };
        let options = Options {
            interrupt: outer.interrupt.clone(),
            hidden,
            limits: LIMITS,
            seed: Some(1),
            ..Options::on(platform, recorder.clone())
        };
        // A warning would count as printed, and could even use up the room for output.
        let shell = Shell::new(options);
        shell.show_warnings(Shown::None);

        let mut sandbox = Self { shell, recorder, load_errors: Vec::new() };
        code.iter().for_each(|code| sandbox.load(code));
        sandbox
    }

    fn load(&mut self, code: &Code) {
        for (source, language) in code.entries(&self.shell.options().platform.files) {
            self.take_printed();
            if let Err(error) = self.shell.run_entry(source.clone(), language) {
                self.load_errors.push((source, error));
            }
        }
    }

    pub fn call(&self, function: &str, args: &[Json]) -> Result<Json, Error> {
        self.take_printed();
        self.shell.call_for_data(function, args, MOST_ITEMS)
    }

    /// What the last call printed.
    pub fn take_printed(&self) -> String {
        self.recorder.printed.take()
    }

    /// What a built-in shows of its working for these arguments.
    pub fn working(&self, builtin: &str, args: &[Json]) -> Text {
        self.shell.context().explains.set(true);
        let _ = self.call(builtin, args);
        self.shell.context().explains.set(false);
        Text::join(self.recorder.working.take(), "\n")
    }
}
