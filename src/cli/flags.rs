//! Which of the general flags each command takes. It refuses the others, and its help leaves them out.
//!
//! release/man.rs compiles this too, so it may import only `args`.

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::args::Args;

/// One way to use a command.
struct Mode {
    command: &'static str,
    /// The argument that chooses this mode, by its id, or none for the command's remaining uses.
    chosen_by: Option<&'static str>,
    /// What a message calls it.
    called: &'static str,
    /// The general flags that bear on it, by their long names.
    takes: &'static [&'static str],
}

/// The first mode that fits is the one in use. The prompt, `-e` and `cardsh FILE` have no row,
/// since they take every flag.
#[rustfmt::skip]
const MODES: &[Mode] = &[
    Mode::with("run", "words", "run SCRIPT",
        &["json", "lisp", "rhai", "explain", "trace", "lang", "timeout", "max-memory", "db", "dry-run", "no-init"]),
    Mode::otherwise("run", "run without a script", &[]),
    Mode::only("test", &["json", "explain", "lang", "timeout", "max-memory", "dry-run"]),
    Mode::only("lint", &["json", "lisp", "rhai", "timeout", "max-memory"]),
    Mode::only("lsp", &["max-memory"]),

    Mode::with("report", "html", "report --html", &["json", "timeout", "max-memory", "db", "dry-run"]),
    Mode::otherwise("report", "report without --html", &["json", "timeout", "max-memory", "db"]),
    Mode::only("import", &["json", "timeout", "max-memory", "db", "dry-run"]),
    Mode::with("export", "skat", "export --skat", &["lang", "timeout", "max-memory", "db", "dry-run"]),
    Mode::otherwise("export", "export without --skat", &["timeout", "max-memory", "db", "dry-run"]),
    Mode::only("backup", &["timeout", "max-memory", "db", "dry-run"]),
    Mode::only("restore", &["timeout", "max-memory", "db"]),
    Mode::only("repair", &["timeout", "max-memory", "db", "dry-run"]),
    Mode::only("merge", &["json", "timeout", "max-memory", "db", "dry-run"]),

    // Code that is checked runs under the course's own limits, and never reaches the log.
    Mode::with("learn", "new", "learn --new", &["dry-run"]),
    Mode::with("learn", "watch", "learn --watch", &["lisp", "rhai", "dry-run"]),
    Mode::with("learn", "course", "learn COURSE",
        &["lisp", "rhai", "explain", "trace", "lang", "timeout", "max-memory", "dry-run"]),
    Mode::otherwise("learn", "learn without a course", &[]),
    Mode::with("check", "csv", "check --csv", &["json", "lisp", "rhai", "dry-run"]),
    Mode::with("check", "feedback", "check --feedback", &["json", "lisp", "rhai", "dry-run"]),
    Mode::otherwise("check", "check without --csv or --feedback", &["json", "lisp", "rhai"]),
    Mode::only("verify", &[]),

    Mode::only("skat", &["lang", "timeout", "max-memory", "db", "dry-run", "no-init"]),
    Mode::only("drill", &["lang"]),
    Mode::only("completions", &[]),
    Mode::only("reference", &[]),
];

impl Mode {
    /// A command that has one mode.
    const fn only(command: &'static str, takes: &'static [&'static str]) -> Self {
        Self::otherwise(command, command, takes)
    }

    const fn with(
        command: &'static str,
        argument: &'static str,
        called: &'static str,
        takes: &'static [&'static str],
    ) -> Self {
        Self { command, chosen_by: Some(argument), called, takes }
    }

    const fn otherwise(
        command: &'static str,
        called: &'static str,
        takes: &'static [&'static str],
    ) -> Self {
        Self { command, chosen_by: None, called, takes }
    }

    fn in_use(matches: &ArgMatches) -> Option<&'static Self> {
        let (command, arguments) = matches.subcommand()?;
        let mut modes = MODES.iter().filter(|mode| mode.command == command);
        modes.find(|mode| mode.chosen_by.is_none_or(|id| was_typed(arguments, id)))
    }

    fn refusal_of(&self, flag: &str) -> String {
        // The mode is worth naming only where another one would have taken the flag.
        let called = if any_mode_takes(self.command, flag) { self.called } else { self.command };
        format!("--{flag} has no effect on cardsh {called}; leave it out")
    }
}

/// Reads the command line. Ends the program after its help, or after wrong usage.
pub fn read_args(version: &'static str) -> Args {
    let mut grammar = Args::command().version(version);
    let mut matches = match grammar.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        // Narrowing every command's help is too slow for each start, so it waits until now.
        Err(error) if error.kind() == ErrorKind::DisplayHelp => narrowed_grammar().get_matches(),
        Err(error) => error.exit(),
    };

    if let Some(refusal) = refusal(&grammar, &matches) {
        clap::Error::raw(ErrorKind::ArgumentConflict, refusal + "\n").exit();
    }
    Args::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit())
}

/// The grammar for help, man pages and completion, where a command shows only the flags that it takes.
pub fn narrowed_grammar() -> clap::Command {
    let mut grammar = Args::command();
    // This copies the general flags into each command.
    grammar.build();
    grammar.mut_subcommands(hide_refused_flags)
}

fn hide_refused_flags(command: clap::Command) -> clap::Command {
    let name = command.get_name().to_owned();
    command.mut_args(|arg| match general_flag(&arg) {
        Some(flag) if !any_mode_takes(&name, flag) => arg.hide(true),
        _ => arg,
    })
}

/// The message for the first flag that was typed but would have no effect.
fn refusal(grammar: &clap::Command, matches: &ArgMatches) -> Option<String> {
    let mode = Mode::in_use(matches)?;

    // clap tells the top level of a general flag, on whichever side of the command it stood.
    for arg in grammar.get_arguments() {
        if let Some(flag) = general_flag(arg)
            && was_typed(matches, arg.get_id().as_str())
            && !mode.takes.contains(&flag)
        {
            return Some(mode.refusal_of(flag));
        }
    }
    None
}

/// The argument's long name, if it is one of the general flags.
fn general_flag(arg: &clap::Arg) -> Option<&str> {
    arg.get_long().filter(|_| arg.is_global_set())
}

fn any_mode_takes(command: &str, flag: &str) -> bool {
    MODES.iter().any(|mode| mode.command == command && mode.takes.contains(&flag))
}

/// A default, or a value from the environment, was not.
fn was_typed(matches: &ArgMatches, id: &str) -> bool {
    matches.value_source(id) == Some(ValueSource::CommandLine)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal_for(line: &str) -> Option<String> {
        let matches = Args::command().try_get_matches_from(line.split(' ')).unwrap();
        refusal(&Args::command(), &matches)
    }

    #[test]
    fn the_table_covers_every_command_and_names_only_what_exists() {
        let grammar = narrowed_grammar();
        let flags: Vec<&str> = grammar.get_arguments().filter_map(general_flag).collect();

        for command in grammar.get_subcommands().filter(|command| command.get_name() != "help") {
            let last = MODES.iter().rfind(|mode| mode.command == command.get_name());
            assert!(last.is_some_and(|mode| mode.chosen_by.is_none()), "{command}");
        }

        for mode in MODES {
            let command = grammar.find_subcommand(mode.command).unwrap();
            if let Some(id) = mode.chosen_by {
                assert!(command.get_arguments().any(|arg| arg.get_id() == id), "{id}");
            }
            assert!(mode.takes.iter().all(|flag| flags.contains(flag)), "{}", mode.called);
        }
        assert_eq!(MODES[0].takes, flags, "a script takes every flag");
    }

    #[test]
    fn a_flag_is_refused_on_either_side_of_the_command() {
        for line in ["cardsh --json export", "cardsh export --json"] {
            assert_eq!(
                refusal_for(line).unwrap(),
                "--json has no effect on cardsh export; leave it out"
            );
        }
        for line in ["cardsh --lang en verify skat", "cardsh verify skat --lang en"] {
            assert!(refusal_for(line).unwrap().starts_with("--lang has no effect"), "{line}");
        }
    }

    #[test]
    fn a_flag_that_only_another_mode_takes_names_the_mode() {
        assert_eq!(refusal_for("cardsh export --skat --lang de"), None);
        assert!(refusal_for("cardsh export --lang de").unwrap().contains("export without --skat"));
    }
}
