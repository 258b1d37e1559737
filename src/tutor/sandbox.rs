//! A fresh shell in which code is tried: with tight limits, and no way to reach anything outside.

use std::cell::{OnceCell, RefCell};
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value as Json;

use super::course::Code;
use super::program::Scope;
use crate::guard::{self, Limits, Stop};
use crate::platform::{Files, Platform, Streams};
use crate::report::{Console, Text};
use crate::shell::linking::Callee;
use crate::shell::{Error, Options, Shell, Shown};

const LIMITS: Limits = Limits { time: Some(Duration::from_secs(1)), megabytes: 256 };
const MOST_OUTPUT: usize = 64 << 10;
const MOST_ITEMS: usize = 10_000;

/// Keeps what is printed, and what built-ins show of their working.
#[derive(Default)]
pub struct Recorder {
    pub printed: RefCell<String>,
    pub working: RefCell<Vec<Text>>,
    /// Where all goes instead, once the checking is over.
    pub relay: OnceCell<Rc<dyn Console>>,
}

impl Streams for Recorder {
    fn write(&self, text: &str) -> io::Result<()> {
        if let Some(console) = self.relay.get() {
            return console.write(text);
        }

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
        if let Some(console) = self.relay.get() {
            return console.show(text);
        }

        self.working.borrow_mut().push(text.clone());
        self.write(&text.to_string())
    }
}

/// The options of a sandbox. Of `outer`, it has the clock, the stack and the interrupt.
pub fn shut_in(outer: &Options, console: Rc<dyn Console>) -> Options {
    let platform = Platform { files: Files::shut_in(), ..outer.platform.clone() };
    Options {
        interrupt: outer.interrupt.clone(),
        limits: LIMITS,
        seed: Some(1),
        ..Options::on(platform, console)
    }
}

/// What a step's code gets from outside its scope.
#[derive(Default)]
pub struct Fittings {
    /// Each closed built-in, with its refusal.
    pub closed: Vec<(String, Callee)>,
    pub links: Vec<Link>,
    /// The sandboxes to which the links lead.
    pub lenders: Vec<Rc<Sandbox>>,
}

/// Another step's function.
pub struct Link {
    /// As Rhai spells it.
    pub name: String,
    /// The numbers of arguments with which it may be called.
    pub counts: Vec<usize>,
    pub callee: Callee,
}

/// What came of loading a scope. Its shell can call other steps for as long as this is kept.
#[derive(Default)]
pub struct Loaded {
    /// Each piece of the section's own code that failed.
    pub errors: Vec<(Code, Error)>,
    lenders: Vec<Rc<Sandbox>>,
}

impl Fittings {
    pub fn load(&self, scope: &Scope, shell: &mut Shell) -> Loaded {
        let mut loaded = Loaded { errors: Vec::new(), lenders: self.lenders.clone() };
        for (name, refusal) in &self.closed {
            shell.close(name, refusal);
        }
        for link in &self.links {
            shell.link(&link.name, &link.counts, &link.callee);
        }
        for helper in &scope.apart {
            let lender = Sandbox::new(shell.options().clone()).with(&helper.scope, self);
            shell.link(&helper.name, &helper.counts, &lender.shell.callee(&helper.name));
            loaded.lenders.push(Rc::new(lender));
        }

        for (index, code) in scope.codes.iter().enumerate() {
            // A borrowed part's error is told with the step that owns it.
            if let Err(error) = run(code, shell)
                && scope.own.contains(&index)
            {
                loaded.errors.push((code.clone(), error));
            }

            // In a plain script, the other steps' functions are there too, right or wrong.
            let defined = shell.last_defined();
            for link in self.links.iter().filter(|link| defined.contains(&link.name)) {
                shell.link(&link.name, &link.counts, &link.callee);
            }
        }
        loaded
    }
}

fn run(code: &Code, shell: &mut Shell) -> Result<(), Error> {
    // A saved session names the files that were loaded in it.
    if let Some(path) = code.text.strip_prefix(":load ") {
        return Ok(shell.options().platform.files.permit_reading(Path::new(path.trim()))?);
    }
    shell.quietly(|shell| shell.run_entry(code.source(), Some(code.language))).map(drop)
}

pub struct Sandbox {
    pub shell: Shell,
    pub loaded: Loaded,
}

impl Sandbox {
    pub fn new(options: Options) -> Self {
        let shell = Shell::new(options);
        // A warning would count as printed, and could even use up the room for output.
        shell.show_warnings(Shown::None);
        Self { shell, loaded: Loaded::default() }
    }

    pub fn with(mut self, scope: &Scope, fittings: &Fittings) -> Self {
        self.loaded = fittings.load(scope, &mut self.shell);
        self
    }

    pub fn call(&self, function: &str, args: &[Json]) -> Result<Json, Error> {
        self.shell.call_for_data(function, args, MOST_ITEMS)
    }
}
