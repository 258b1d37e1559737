//! Handing what arrives on standard input to a prompt, a drill, a Skat table or a watch, until that is over.

use std::io::{self, BufReader, IsTerminal};
use std::sync::mpsc::SyncSender;

use super::input::{Arrival, Input, unreadable};
use super::{Terminal, editor};
use crate::guard::Stop;
use crate::platform::native::watcher::{Wake, Watcher};
use crate::platform::{LineReader, Platform, Streams};
use crate::prompt::{FileLesson, Flow, Prompt, Quiz, SkatTable, report};
use crate::report::{Console, Text};
use crate::shell::Error;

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
        self.finish_line();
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
            self.finish_line();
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

    /// Checks the lesson's file now and after each save, and answers what is typed in between.
    pub fn check_each_save(&self, mut lesson: FileLesson, watcher: &Watcher) -> Result<(), Error> {
        // Lines are read on a thread, since Windows cannot tell whether one is waiting.
        let waker = watcher.waker();
        let _ = std::thread::Builder::new().spawn(move || pass_on_lines(&waker));

        let mut wake = Wake::Save;
        loop {
            let flow = match wake {
                Wake::Save => {
                    watcher.begin_run();
                    lesson.check()?
                }
                Wake::Line(line) => lesson.enter(&line),
            };
            if flow == Flow::Quit || self.is_closed() {
                return Ok(());
            }
            wake = watcher.wait(|_| Vec::new());
        }
    }
}

/// The end of the input is not passed on, so the watch outlasts it.
fn pass_on_lines(waker: &SyncSender<Wake>) {
    let mut lines = LineReader::new(BufReader::new(io::stdin()));
    while let Ok(Some(line)) = lines.next_line() {
        if waker.send(Wake::Line(line)).is_err() {
            break;
        }
    }
}
