//! Handing what arrives on standard input to a prompt, a drill, a Skat table or a watch, until that is over.

use std::io::{self, BufReader, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;

use super::input::{Arrival, Input, unreadable};
use super::{Terminal, editor};
use crate::guard::Stop;
use crate::platform::{LineReader, Platform, Streams};
use crate::prompt::{Flow, Prompt, Quiz, SkatTable, Watcher, report};
use crate::report::{Console, Text};
use crate::shell::Error;

/// How often a watched file is looked at.
pub const POLL: Duration = Duration::from_millis(150);

impl Terminal {
    /// Runs entries until the input ends. Through a pipe, an error outside a course ends it too.
    pub fn converse(&self, prompt: &mut Prompt, platform: &Platform) -> Result<(), Error> {
        let mut input = Input::new(self, platform);
        while !self.is_closed() {
            let flow = match input.next(prompt)? {
                Arrival::Entry(entry) => prompt.enter(entry),
                Arrival::Unreadable(error) => Err(error),
                Arrival::End => Ok(prompt.leave()),
            };
            match flow {
                Ok(Flow::Continue) => {}
                Ok(Flow::Quit) => break,
                Err(error) if self.is_interactive() || prompt.is_in_course() => {
                    self.survive(error, &mut input)?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Reports an error and goes on, unless it is a way of ending.
    fn survive(&self, error: Error, input: &mut Input) -> Result<(), Error> {
        match error.stop() {
            Some(Stop::Exit(_) | Stop::ClosedOutput) => return Err(error),
            Some(Stop::Interrupted) if !self.is_interactive() => return Err(error),
            Some(Stop::Interrupted) => {
                input.abandon();
                // The terminal has echoed ^C.
                self.ask("\n");
            }
            _ => {}
        }
        self.settle();
        report(self, &error);
        Ok(())
    }

    pub fn drill(&self, mut quiz: Quiz) -> Result<(), Error> {
        while !self.is_closed() {
            self.ask(quiz.label());
            let failed = |cause| Error::new(format!("cannot read the answer: {cause}"));
            let typed = self.read_line().map_err(failed)?;
            if typed.is_none() || !io::stdin().is_terminal() {
                self.say(&Text::plain(typed.as_deref().unwrap_or("")));
            }
            let flow = if let Some(typed) = typed { quiz.enter(&typed) } else { quiz.leave() };
            if flow == Flow::Quit {
                break;
            }
        }
        Ok(())
    }

    /// A bad line ends nothing, not even through a pipe.
    pub fn keep_list(&self, table: &SkatTable) -> Result<(), Error> {
        let mut editor =
            (self.open_prompt() && editor::is_supported()).then(editor::plain).flatten();
        while !self.is_closed() {
            self.settle();
            if editor.is_none() && self.is_interactive() {
                self.ask(SkatTable::LABEL);
            }
            let read = match &mut editor {
                Some(editor) => editor::typed(editor.readline(SkatTable::LABEL)),
                None => self.read_line(),
            };
            // A paste has several lines.
            let lines = match &read {
                Ok(Some(text)) => text.lines().map(Ok).collect(),
                Ok(None) => break,
                Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
                    vec![Err(Error::new(cause))]
                }
                Err(cause) => return Err(unreadable(cause)),
            };
            for line in lines {
                match line.and_then(|line| table.enter(line)) {
                    Ok(Flow::Continue) => {}
                    Ok(Flow::Quit) => return Ok(()),
                    Err(error) => drop(self.show_error(&table.complaint(&error))),
                }
            }
        }
        Ok(())
    }

    pub fn watch(&self, mut watcher: Watcher) -> Result<(), Error> {
        // Lines are read on a thread, since Windows cannot tell whether one is waiting.
        let (sender, typed) = mpsc::sync_channel(0);
        // `sender` stays here, so that the watch goes on after the input has ended.
        let listener = sender.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            let mut lines = LineReader::new(BufReader::new(io::stdin()));
            while let Ok(Some(line)) = lines.next_line()
                && listener.send(line).is_ok()
            {}
        });
        while watcher.look()? == Flow::Continue && !self.is_closed() {
            if typed.recv_timeout(POLL).is_ok_and(|line| watcher.enter(&line) == Flow::Quit) {
                break;
            }
        }
        Ok(())
    }
}
