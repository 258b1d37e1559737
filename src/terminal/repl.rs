//! Reading, running and showing entries: at a prompt, from a pipe, or from `-e`.

use super::commands::COMMANDS;
use super::input::Input;
use super::session::{Echo, Outcome, Session};
use crate::guard::Stop;
use crate::report::{Style, Text};
use crate::shell::Error;
use crate::source::Source;

/// Runs entries from standard input until it ends. Through a pipe, the first error ends it too.
pub fn run(session: &mut Session, uses_init: bool) -> Result<(), Error> {
    let mut input = Input::new(&session.terminal);
    if input.is_interactive() {
        session.echo = if session.echo == Echo::Json { Echo::Json } else { Echo::Prompt };
        session.terminal.say(&greeting());
        mention_running_session(session);
        if uses_init {
            session.run_init();
        }
    }
    let commands: Vec<&str> = COMMANDS.iter().map(|command| command.name).collect();
    while let Some(entry) = input.next(
        session,
        session.pinned.map_or("> ", |pinned| pinned.pick("rhai> ", "lisp> ")),
        &commands,
    )? {
        let outcome = run_and_show(session, entry).and_then(|outcome| match outcome {
            Outcome::Learn(words) => {
                super::learn::from_prompt(session, &mut input, &words).map(|()| Outcome::Done)
            }
            outcome => Ok(outcome),
        });
        match outcome {
            Ok(Outcome::Quit) => break,
            Ok(_) => {}
            Err(error) if input.is_interactive() => survive(error, session, &mut input)?,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn greeting() -> Text {
    Text::styled(Style::Strong, concat!("cardsh ", env!("CARGO_PKG_VERSION")))
        .with(Style::Faint, "  Type Rhai or Lisp. :help explains, :learn teaches, Ctrl-D leaves.")
}

fn mention_running_session(session: &Session) {
    let line = session
        .shell
        .call("status", &[])
        .and_then(|status| (!status.is_nothing()).then(|| status.view(usize::MAX)).transpose());
    match line {
        Ok(None) => {}
        Ok(Some(line)) => session.terminal.say(&line.with(Style::Faint, "  cash_out(…) ends it.")),
        Err(error) => session.terminal.report(&error),
    }
}

pub(super) fn run_and_show(session: &mut Session, entry: Source) -> Result<Outcome, Error> {
    let outcome = session.run(entry)?;
    if let Outcome::Value(answer) = &outcome {
        session.show(answer).inspect_err(|_| session.strike_last())?;
    }
    Ok(outcome)
}

/// Reports an error and goes on, unless it is a way of ending.
pub(super) fn survive(error: Error, session: &Session, input: &mut Input) -> Result<(), Error> {
    match error.stop() {
        Some(Stop::Exit(_) | Stop::ClosedOutput) => return Err(error),
        Some(Stop::Interrupted) if !input.is_interactive() => return Err(error),
        Some(Stop::Interrupted) => {
            input.abandon();
            // The terminal has echoed ^C.
            session.terminal.ask("\n");
        }
        _ => {}
    }
    session.terminal.settle();
    session.terminal.report(&error);
    Ok(())
}

/// Runs the entries in order, and shows the last one's value.
pub fn run_entries(session: &mut Session, entries: &[String]) -> Result<(), Error> {
    let mut last = Outcome::Done;
    for entry in entries {
        let source = session.shell.entry(entry);
        last = session.run(source)?;
        match last {
            Outcome::Quit => break,
            Outcome::Learn(_) => {
                return Err(Error::new(":learn needs a prompt").with_help("run `cardsh learn`"));
            }
            _ => {}
        }
    }
    if let Outcome::Value(answer) = last { session.show(&answer) } else { Ok(()) }
}

/// Runs a script. Its value is shown only as JSON, and only if that was asked for.
pub fn run_script(session: &mut Session, script: Source) -> Result<(), Error> {
    match session.run_script(script)? {
        Outcome::Value(answer) if session.echo == Echo::Json => session.show(&answer),
        _ => Ok(()),
    }
}
