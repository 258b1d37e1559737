//! The command line: arguments, subcommands and the exit status.

mod args;
mod dry_run;
mod flags;
mod importing;
mod importing_hands;
mod lint;
mod log;
mod named_log;
mod progress;
mod questions;
mod reference;
mod repair;
mod review;
mod running;
mod safeguards;
mod teaching;
mod watching;

use std::mem::ManuallyDrop;
use std::rc::Rc;

use clap::CommandFactory;
use clap::error::ErrorKind;

use self::args::{Args, Command};
use crate::guard::{self, Limits};
use crate::platform::{Force, Overlay, native};
use crate::prompt::{Echo, Prompt, SkatTable, Workspace, report, scripts};
use crate::report::Console;
use crate::shell::{Error, Language, Options};
use crate::store::SCHEMA_VERSION;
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
    let mut args = flags::read_args(version);
    if let Err(message) = safeguards::claim(&mut args) {
        wrong_usage(message);
    }
    if args.command.is_some() && !args.entries.is_empty() {
        wrong_usage("-e cannot be given with a script or a command".to_owned());
    }
    silence_panics_in_entries();

    let terminal = Terminal::new();
    let program = Program::new(&args, &terminal);
    let ran = program.run();

    // Output that could not be written is a failure too, and the one to tell.
    let status = match terminal.finish().and(ran) {
        Ok(status) => status,
        Err(error) => {
            report(&*terminal, &error);
            error.exit_status()
        }
    };
    program.end_dry_run();
    status
}

/// The shell turns a panic into an error of the entry, and it must not be reported twice.
fn silence_panics_in_entries() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !guard::is_watching() {
            report_panic(panic);
        }
    }));
}

fn status(is_success: bool) -> u8 {
    u8::from(!is_success)
}

fn force_flag(is_given: bool) -> Force {
    Force { is_given, spelling: "--force" }
}

fn wrong_usage(message: String) -> ! {
    Args::command().error(ErrorKind::InvalidSubcommand, message).exit()
}

struct Program<'a> {
    args: &'a Args,
    terminal: &'a Rc<Terminal>,
    options: Options,
    /// The language of `--lisp` or `--rhai`.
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

        let pinned = match (args.lisp, args.rhai) {
            (true, _) => Some(Language::Lisp),
            (_, true) => Some(Language::Rhai),
            _ => None,
        };

        // An import has a dry run of its own.
        let is_dry = args.dry_run && !matches!(args.command, Some(Command::Import(_)));
        let unwritten = is_dry.then(|| dry_run::make_dry(&mut options));
        Self { args, terminal, options, pinned, unwritten }
    }

    /// Gives the exit status.
    fn run(&self) -> Result<u8, Error> {
        match &self.args.command {
            Some(command) => return self.run_command(command),
            None if self.args.entries.is_empty() => self.converse()?,
            None => kept(self.workspace(self.options.clone())).run_entries(&self.args.entries)?,
        }
        self.refuse_reading_of_no_log()?;
        Ok(0)
    }

    /// The commands that pass a verdict return their own status. The others succeed or give an error.
    fn run_command(&self, command: &Command) -> Result<u8, Error> {
        let options = &self.options;
        if matches!(command, Command::Report(_) | Command::Export { .. } | Command::Backup { .. }) {
            self.require_named_log()?;
        }

        match command {
            Command::Run { words, watch } => match words.split_first() {
                Some((name, args)) => self.run_script(name, args, *watch)?,
                None => self.terminal.say(&scripts::listing(&options.platform)),
            },
            Command::File(words) => self.run_file(&words[0], &words[1..])?,
            Command::Test { paths, watch } => return self.test(paths, *watch),
            Command::Lint { paths } => return self.lint(paths),
            Command::Lsp { .. } => return crate::lsp::serve(options),

            Command::Report(report) => report.run(options, self.args.json)?,
            Command::Import(import) if import.is_of_histories(options) => {
                import.run_on_histories(options, self.terminal, self.args)?;
            }
            Command::Import(import) => import.run(options, self.terminal, self.args)?,
            Command::Export { file, transactions, skat, force } => {
                let what = log::exportable(*transactions, *skat);
                log::export(file.as_deref(), what, force_flag(*force), options)?;
            }
            Command::Backup { file, force } => log::backup(file, force_flag(*force), options)?,
            Command::Restore { file } => log::restore(file, options)?,
            Command::Repair => repair::repair(options)?,
            Command::Merge { file } => log::merge(file, options, self.args.json)?,

            Command::Learn(learn) => self.learn(learn)?,
            Command::Check(check) => return self.check(check),
            Command::Verify { course } => return self.verify(course),
            Command::Drill { seed, hands } => self.drill(*seed, *hands)?,
            Command::Skat { names, plain } => self.keep_skat_list(names, *plain)?,

            Command::Completions { shell } => self.print_completions(*shell),
            Command::Reference => self.terminal.say_plain(reference::page().trim_end()),
        }
        Ok(0)
    }

    /// The prompt, for a person or from a pipe.
    fn converse(&self) -> Result<(), Error> {
        let mut prompt = kept(Prompt::new(self.options.clone(), self.pinned, self.echo()));
        if self.terminal.open_prompt() {
            let advice = "Type Rhai or Lisp. :help explains, :learn teaches, Ctrl-D leaves.";
            prompt.greet(advice, !self.args.no_init);
            self.tell_of_new_log();
        }

        // A platform of its own, so that the history is kept in a dry run too.
        self.terminal.converse(&mut prompt, &native::platform())
    }

    fn keep_skat_list(&self, names: &[String], is_plain: bool) -> Result<(), Error> {
        let scoring = if is_plain { Scoring::Plain } else { Scoring::Tournament };
        self.terminal.keep_list(&SkatTable::open(&self.options, names, scoring)?)
    }

    fn print_completions(&self, shell: clap_complete::Shell) {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut flags::narrowed_grammar(), "cardsh", &mut script);
        self.terminal.say_plain(String::from_utf8_lossy(&script).trim_end());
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
