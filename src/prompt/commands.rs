//! The commands of the prompt.

use std::rc::Rc;

use super::overview::overview;
use super::workspace::{Echo, Outcome, Workspace};
use crate::platform::terminal_or_page;
use crate::report::{Style, Text};
use crate::shell::editing::help;
use crate::shell::syntax::entries;
use crate::shell::{Error, Language};
use crate::source::Source;
use crate::suggest::nearest;
use crate::trace;

/// A command for a `Target`, which gives an `Effect`.
pub struct Command<Target = Workspace, Effect = Outcome> {
    pub name: &'static str,
    /// What follows the name; in brackets if it may be left out.
    pub argument: &'static str,
    pub about: &'static str,
    pub action: fn(&mut Target, &str) -> Result<Effect, Error>,
}

#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    Command { name: ":help", argument: "[NAME]", about: "where to begin, or what a function does", action: show_help },
    Command { name: ":explain", argument: "CODE", about: "run the code, with built-ins showing their working", action: explain },
    Command { name: ":trace", argument: "CODE", about: "run the code, and show each of its steps", action: show_trace },
    Command { name: ":time", argument: "CODE", about: "run the code, and say how long it took", action: time },
    Command { name: ":edit", argument: "[NAME]", about: "change the last entry, or a function, in your editor",
        action: |_, name| Ok(Outcome::Edit(name.to_owned())) },
    Command { name: ":vars", argument: "", about: "your variables and functions", action: variables },
    Command { name: ":load", argument: "FILE", about: "run a script, and keep what it defines", action: load },
    Command { name: ":save", argument: "FILE", about: "add the entries that succeeded to a script",
        action: |workspace, file| workspace.save(&workspace.path(file)).map(|()| Outcome::Done) },
    Command { name: ":clear", argument: "", about: "clear the screen, and keep all else",
        action: |workspace, _| workspace.console().clear().map(|()| Outcome::Done).map_err(Error::new) },
    Command { name: ":reset", argument: "", about: "forget all variables and functions", action: reset },
    Command { name: ":lisp", argument: "", about: "read every entry as Lisp", action: |workspace, _| pin(workspace, Some(Language::Lisp)) },
    Command { name: ":rhai", argument: "", about: "read every entry as Rhai", action: |workspace, _| pin(workspace, Some(Language::Rhai)) },
    Command { name: ":auto", argument: "", about: "tell each entry's language by itself", action: |workspace, _| pin(workspace, None) },
    Command { name: ":learn", argument: "[COURSE]", about: "take a course, step by step", action: |_, words| Ok(Outcome::Learn(words.to_owned())) },
    Command { name: ":quit", argument: "", about: terminal_or_page("leave; so does Ctrl-D", "leave a course"), action: |_, _| Ok(Outcome::Quit) },
];

impl<Target, Effect> Command<Target, Effect> {
    pub fn run(&self, target: &mut Target, argument: &str) -> Result<Effect, Error> {
        match (self.argument, argument) {
            ("", "") => {}
            ("", _) => return Err(Error::new(format!("{} takes nothing after it", self.name))),
            (wanted, "") if !wanted.starts_with('[') => {
                return Err(Error::new(format!("write it as {} {wanted}", self.name)));
            }
            _ => {}
        }
        (self.action)(target, argument)
    }

    pub fn line(&self) -> Text {
        let usage = format!("{} {}", self.name, self.argument);
        Text::styled(Style::Keyword, format!("  {usage:17}")).with(Style::Plain, self.about)
    }
}

/// The command's name and what follows it, if the entry is a command.
pub fn parse(entry: &str) -> Option<(&str, &str)> {
    let entry = entry.trim();
    let (name, argument) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
    let name = match name {
        ":q" | ":exit" => ":quit",
        ":h" | ":?" | ":doc" => ":help",
        _ => name,
    };
    entries::is_command(entry).then_some((name, argument.trim()))
}

/// The command that a beginner means by a bare word, such as `help` or `quit()`.
pub fn meant_by(entry: &str) -> Option<(&str, String)> {
    let entry = entry.trim().trim_end_matches(';');
    let (word, topic) = entry.split_once(' ').unwrap_or((entry, ""));
    // `exit()` is a function already.
    let word = word.strip_suffix("()").filter(|word| *word != "exit").unwrap_or(word);
    let is_name = topic.starts_with(char::is_alphabetic) && !topic.contains([' ', '(']);
    match (word, topic) {
        ("help" | "hint" | "quit" | "exit", "") => Some((word, format!(":{word}"))),
        ("help", _) if is_name => Some((word, format!(":help {topic}"))),
        _ => None,
    }
}

pub fn unknown(name: &str, known: Vec<&str>) -> Error {
    if !known.contains(&name) && super::classroom::command_names().contains(&name) {
        return Error::new(format!("{name} is for a course, and none is open"))
            .with_help(":learn lists the courses, and :help the commands");
    }
    let error = Error::new(format!("there is no command {name}"));
    error.suggesting(nearest(name, known)).with_help(":help lists the commands")
}

pub fn names() -> Vec<&'static str> {
    COMMANDS.iter().map(|command| command.name).collect()
}

fn show_help(workspace: &mut Workspace, name: &str) -> Result<Outcome, Error> {
    let text = match COMMANDS.iter().find(|command| command.name == name) {
        Some(command) => command.line(),
        None if name.is_empty() => overview(&names()),
        None if name == "commands" => Text::join(COMMANDS.iter().map(Command::line), "\n"),
        None if name == "functions" => help::overview(workspace.pinned.unwrap_or(Language::Rhai)),
        None => workspace.shell.help(name, workspace.pinned.or(workspace.preferred))?,
    };
    workspace.console().say(&text);
    Ok(Outcome::Done)
}

/// The code after a command, as an entry.
fn code_after(workspace: &mut Workspace, command: &str, code: &str) -> Result<Source, Error> {
    if entries::is_command(code) {
        return Err(Error::new(format!("{command} takes code, not a command")));
    }
    Ok(workspace.shell.entry(code))
}

fn explain(workspace: &mut Workspace, code: &str) -> Result<Outcome, Error> {
    let source = code_after(workspace, ":explain", code)?;
    let before = workspace.shell.context().explains.replace(true);
    let ran = workspace.run_for_value(source);
    workspace.shell.context().explains.set(before);
    workspace.show(ran?.1).map(|()| Outcome::Done)
}

fn show_trace(workspace: &mut Workspace, code: &str) -> Result<Outcome, Error> {
    let source = code_after(workspace, ":trace", code)?;
    let (ran, trace) = trace::record(|| workspace.run_for_value(source));
    if trace.length > 0 {
        workspace.remark(&trace.to_text(workspace.console().width()));
    } else if ran.is_ok() {
        let why =
            "None of your functions, variables or loops ran. :explain shows a built-in's working.";
        workspace.remark(&Text::styled(Style::Faint, why).wrapped(workspace.console().width(), ""));
    }
    workspace.show(ran?.1).map(|()| Outcome::Done)
}

fn time(workspace: &mut Workspace, code: &str) -> Result<Outcome, Error> {
    let source = code_after(workspace, ":time", code)?;
    let clock = Rc::clone(&workspace.shell.options().platform.clock);
    let began = clock.elapsed();
    let (_, value) = workspace.run_for_value(source)?;
    let took = match (clock.elapsed() - began).as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.2} ms", seconds * 1000.0),
    };
    workspace.show(value)?;
    workspace.remark(&Text::styled(Style::Faint, format!("Took {took}.")));
    Ok(Outcome::Done)
}

fn variables(workspace: &mut Workspace, _: &str) -> Result<Outcome, Error> {
    match workspace.shell.variables()? {
        listing if listing.is_empty() => workspace.note("Nothing is defined yet."),
        listing => workspace.console().say(&listing),
    }
    Ok(Outcome::Done)
}

fn load(workspace: &mut Workspace, file: &str) -> Result<Outcome, Error> {
    workspace.load(&workspace.path(file))?;
    acknowledge(workspace, &format!("Loaded {file}."))
}

fn reset(workspace: &mut Workspace, _: &str) -> Result<Outcome, Error> {
    workspace.reset();
    acknowledge(workspace, "All variables and functions are forgotten.")
}

fn pin(workspace: &mut Workspace, language: Option<Language>) -> Result<Outcome, Error> {
    workspace.pinned = language;
    Ok(Outcome::Done)
}

fn acknowledge(workspace: &Workspace, message: &str) -> Result<Outcome, Error> {
    if workspace.echo == Echo::Prompt && !workspace.is_replaying() {
        workspace.note(message);
    }
    Ok(Outcome::Done)
}
