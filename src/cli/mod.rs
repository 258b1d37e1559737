//! The command line: arguments, subcommands and the exit status.

mod args;
mod log;
mod reference;
mod scripts;
mod teaching;

use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use self::args::{Args, Command};
use crate::guard::{self, Limits};
use crate::report::Text;
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::suggest::nearest;
use crate::terminal::{Echo, Session, Terminal, repl};

/// Runs the program.
pub fn main() -> ExitCode {
    let args = Args::parse();
    if args.command.is_some() && !args.entries.is_empty() {
        wrong_usage("-e cannot be given with a script or a command".to_owned());
    }
    // The shell turns a panic into an error of the entry; it must not be reported twice.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !guard::is_watching() {
            report_panic(panic);
        }
    }));
    let terminal = Terminal::new();
    let ran = guard::with_large_stack(|| Program::new(&args, &terminal).run());
    match terminal.finish().and(ran) {
        Ok(status) => status,
        Err(error) => {
            terminal.report(&error);
            error.exit_status().into()
        }
    }
}

fn wrong_usage(message: String) -> ! {
    Args::command().error(ErrorKind::InvalidSubcommand, message).exit()
}

struct Program<'a> {
    args: &'a Args,
    terminal: &'a Rc<Terminal>,
    options: Options,
    pinned: Option<Language>,
}

impl<'a> Program<'a> {
    fn new(args: &'a Args, terminal: &'a Rc<Terminal>) -> Self {
        let limits = Limits { time: args.timeout, megabytes: args.max_memory as usize };
        let options = Options {
            console: terminal.clone(),
            limits,
            explains: args.explain,
            log: log::place(args.db.as_deref()),
            ..Options::default()
        };
        terminal.catch_ctrl_c(options.interrupt.clone());
        let pinned = args.lisp.then_some(Language::Lisp).or(args.rhai.then_some(Language::Rhai));
        Self { args, terminal, options, pinned }
    }

    fn run(&self) -> Result<ExitCode, Error> {
        match &self.args.command {
            None if self.args.entries.is_empty() => {
                repl::run(&mut self.session(self.options.clone()), !self.args.no_init)?
            }
            None => repl::run_entries(&mut self.session(self.options.clone()), &self.args.entries)?,
            Some(Command::Run { words }) => match words.split_first() {
                Some((name, args)) => self.run_script(
                    scripts::find(name, self.pinned.unwrap_or(Language::Rhai))?,
                    args,
                )?,
                None => self.terminal.say(&scripts::listing()),
            },
            Some(Command::File(words)) => self.run_script(named_file(&words[0])?, &words[1..])?,
            Some(Command::Report) => log::report(&self.options, self.terminal, self.args.json)?,
            Some(Command::Import(it)) => it.run(&self.options, self.terminal, self.args.json)?,
            Some(Command::Export { file }) => {
                log::export(file.as_deref(), &self.options, self.terminal)?
            }
            Some(Command::Learn(learn)) => self.learn(learn)?,
            Some(Command::Check { course, file }) => return self.check(course, file),
            Some(Command::Verify { course }) => return self.verify(course),
            Some(Command::Drill { seed, hands }) => self.drill(*seed, *hands)?,
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Args::command(), "cardsh", &mut script);
                self.terminal.say(&Text::plain(String::from_utf8_lossy(&script).trim_end()));
            }
            Some(Command::Reference) => {
                self.terminal.say(&Text::plain(reference::page().trim_end()))
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    /// A session that is never dropped: the process is about to end, which frees it faster.
    fn session(&self, options: Options) -> ManuallyDrop<Session> {
        let echo = if self.args.json { Echo::Json } else { Echo::Plain };
        ManuallyDrop::new(Session::new(options, self.terminal, self.pinned, echo))
    }

    fn run_script(&self, script: Source, args: &[String]) -> Result<(), Error> {
        let options = Options { args: args.to_vec(), ..self.options.clone() };
        repl::run_script(&mut self.session(options), script)
    }
}

/// The file in `cardsh FILE`. A word that is no file, and does not look like one, was meant as a command.
fn named_file(word: &str) -> Result<Source, Error> {
    if !Path::new(word).exists() && !word.contains(['.', '/']) {
        let command = nearest(
            word,
            Args::command().get_subcommands().map(|command| command.get_name().to_owned()),
        );
        let command = command
            .or_else(|| scripts::find(word, Language::Rhai).ok().map(|_| format!("run {word}")));
        let hint = command
            .map(|command| format!("; did you mean `cardsh {command}`?"))
            .unwrap_or_default();
        wrong_usage(format!("there is no command or file called {word:?}{hint}"));
    }
    Source::read(Path::new(word)).map_err(Error::new)
}
