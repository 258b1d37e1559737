//! The command line: arguments, subcommands and the exit status.

mod args;
mod dry_run;
mod flags;
mod importing;
mod lint;
mod log;
mod questions;
mod reference;
mod review;
mod running;
mod teaching;
mod watching;

use std::mem::ManuallyDrop;
use std::path::Path;
use std::rc::Rc;

use clap::CommandFactory;
use clap::error::ErrorKind;

use self::args::{Args, Command};
use crate::guard::{self, Limits};
use crate::keeper::Exportable;
use crate::platform::{Overlay, native};
use crate::prompt::{Echo, Prompt, SkatTable, Workspace, report, scripts};
use crate::report::Console;
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::store::SCHEMA_VERSION;
use crate::suggest::nearest;
use crate::terminal::Terminal;
use crate::track::skat_list::Scoring;

/// Runs the program, and ends the process.
pub fn main(before_exit: fn()) {
    // All happens on one thread, even the exit: each thread's memory costs time at start-up.
    native::stack::run_program(|| {
        let status = run();
        before_exit();
        std::process::exit(status.into())
    })
}

fn run() -> u8 {
    let version = format!("{} (log schema {SCHEMA_VERSION})", env!("CARGO_PKG_VERSION")).leak();
    let args = flags::read_args(version);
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
    let program = Program::new(&args, &terminal);
    let ran = program.run();
    let status = terminal.finish().and(ran).unwrap_or_else(|error| {
        report(&*terminal, &error);
        error.exit_status()
    });
    program.end_dry_run();
    status
}

fn status(is_success: bool) -> u8 {
    u8::from(!is_success)
}

fn wrong_usage(message: String) -> ! {
    Args::command().error(ErrorKind::InvalidSubcommand, message).exit()
}

struct Program<'a> {
    args: &'a Args,
    terminal: &'a Rc<Terminal>,
    options: Options,
    pinned: Option<Language>,
    /// In a dry run, the files that were written.
    unwritten: Option<Rc<Overlay>>,
}

impl<'a> Program<'a> {
    fn new(args: &'a Args, terminal: &'a Rc<Terminal>) -> Self {
        let limits = Limits { time: args.timeout, megabytes: args.max_memory as usize };
        let options = Options::on(native::platform(), terminal.clone());
        let mut options = Options {
            limits,
            explains: args.explain,
            traces: args.trace,
            tongue: args.lang,
            has_house_rules: !args.no_init,
            ..log::chosen(options, args.db.as_deref())
        };
        terminal.catch_ctrl_c(options.interrupt.clone());
        let pinned = args.lisp.then_some(Language::Lisp).or(args.rhai.then_some(Language::Rhai));
        // An import has a dry run of its own.
        let is_dry = args.dry_run && !matches!(args.command, Some(Command::Import(_)));
        let unwritten = is_dry.then(|| dry_run::make_dry(&mut options));
        Self { args, terminal, options, pinned, unwritten }
    }

    fn run(&self) -> Result<u8, Error> {
        let options = &self.options;
        match &self.args.command {
            Some(Command::Skat { names, plain }) => {
                let scoring = if *plain { Scoring::Plain } else { Scoring::Tournament };
                self.terminal.keep_list(&SkatTable::open(options, names, scoring)?)?;
            }
            None if self.args.entries.is_empty() => {
                let mut prompt = kept(Prompt::new(options.clone(), self.pinned, self.echo()));
                if self.terminal.open_prompt() {
                    let advice =
                        "Type Rhai or Lisp. :help explains, :learn teaches, Ctrl-D leaves.";
                    prompt.greet(advice, !self.args.no_init);
                }
                // The history is kept in a dry run too.
                self.terminal.converse(&mut prompt, &native::platform())?;
            }
            None => kept(self.workspace(options.clone())).run_entries(&self.args.entries)?,
            Some(Command::Run { words, watch }) => match words.split_first() {
                Some((name, args)) => self.run_script(name, args, *watch)?,
                None => self.terminal.say(&scripts::listing(&options.platform)),
            },
            Some(Command::Test { paths, watch }) => return self.test(paths, *watch),
            Some(Command::File(words)) => {
                let script = named_file(options, &words[0])?;
                kept(self.run_program(options.clone(), script, &words[1..])?);
            }
            Some(Command::Lint { paths }) => return self.lint(paths),
            Some(Command::Lsp { .. }) => return crate::lsp::serve(options),
            Some(Command::Report(it)) => it.run(options, self.args.json)?,
            Some(Command::Import(it)) => it.run(options, self.terminal, self.args)?,
            Some(Command::Export { file, transactions, skat }) => {
                let what = match (skat, transactions) {
                    (true, _) => Exportable::Skat,
                    (_, true) => Exportable::Transactions,
                    _ => Exportable::Sessions,
                };
                log::export(file.as_deref(), what, options)?
            }
            Some(Command::Backup { file }) => log::backup(file, options)?,
            Some(Command::Restore { file }) => log::restore(file, options)?,
            Some(Command::Merge { file }) => log::merge(file, options, self.args.json)?,
            Some(Command::Learn(learn)) => self.learn(learn)?,
            Some(Command::Check(check)) => return self.check(check),
            Some(Command::Verify { course }) => return self.verify(course),
            Some(Command::Drill { seed, hands }) => self.drill(*seed, *hands)?,
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(
                    *shell,
                    &mut flags::narrowed_grammar(),
                    "cardsh",
                    &mut script,
                );
                self.terminal.say_plain(String::from_utf8_lossy(&script).trim_end());
            }
            Some(Command::Reference) => self.terminal.say_plain(reference::page().trim_end()),
        }
        Ok(0)
    }

    fn echo(&self) -> Echo {
        if self.args.json { Echo::Json } else { Echo::Plain }
    }

    fn workspace(&self, options: Options) -> Workspace {
        Workspace::new(options, self.pinned, self.echo())
    }
}

/// A value that is never dropped: the process is about to end, which frees it faster.
fn kept<T>(value: T) -> ManuallyDrop<T> {
    ManuallyDrop::new(value)
}

/// The file in `cardsh FILE`. A word that is no file, and does not look like one, was meant as a command.
fn named_file(options: &Options, word: &str) -> Result<Source, Error> {
    if options.platform.files.kind(Path::new(word)).is_none() && !scripts::looks_like_path(word) {
        let commands: Vec<_> = Args::command().get_subcommands().map(ToString::to_string).collect();
        let script = || scripts::find(options, word, Language::Rhai).ok();
        let meant = nearest(word, commands).or_else(|| script().map(|_| format!("run {word}")));
        let hint = meant.map_or(String::new(), |it| format!("; did you mean `cardsh {it}`?"));
        wrong_usage(format!("there is no command or file called {word:?}{hint}"));
    }
    options.read_source(Path::new(word))
}
