//! The process's three standard streams.

use std::cell::RefCell;
use std::io::{self, BufReader, IsTerminal, Read, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::output::Output;
use super::paint::{paint, wants_colour};
use crate::builtins::Console;
use crate::guard::{self, Interrupt, Stop};
use crate::lines::LineReader;
use crate::report::{Style, Text};
use crate::shell::{Error, entries};

pub struct Terminal {
    output: Output,
    input: RefCell<LineReader<BufReader<PatientStdin>>>,
    pub in_colour: bool,
    /// Whether Ctrl-C only stops the running entry, and leaves the program running.
    has_prompt: Arc<AtomicBool>,
}

impl Terminal {
    pub fn new() -> Rc<Self> {
        let output = Output::new();
        let input =
            LineReader::new(BufReader::with_capacity(1 << 15, PatientStdin(output.clone())));
        let in_colour = wants_colour(io::stdout().is_terminal());
        Rc::new(Self { output, input: RefCell::new(input), in_colour, has_prompt: Arc::default() })
    }

    /// Makes Ctrl-C raise `interrupt`. Away from a prompt it also ends the program.
    pub fn catch_ctrl_c(&self, interrupt: Interrupt) {
        /// How long the entry has to stop by itself and say where it was.
        const GRACE: Duration = Duration::from_millis(500);
        let (has_prompt, output) = (Arc::clone(&self.has_prompt), self.output.clone());
        // Should this fail, Ctrl-C just keeps its usual meaning.
        let _ = ctrlc::set_handler(move || {
            interrupt.raise();
            if !has_prompt.load(Ordering::Relaxed) {
                std::thread::sleep(GRACE);
                output.flush_if_free();
                std::process::exit(130);
            }
        });
    }

    pub(super) fn open_prompt(&self) {
        self.has_prompt.store(true, Ordering::Relaxed);
    }

    /// Shows text. A failure to is kept for [`Self::finish`].
    pub fn say(&self, text: &Text) {
        let _ = self.show(text);
    }

    /// Shows the start of a line that the user will finish.
    pub(super) fn ask(&self, prompt: &str) {
        let _ = self.write(prompt);
    }

    /// Ends a line that a script left open, and shows all that was written.
    pub(super) fn settle(&self) {
        if self.output.is_mid_line() {
            let _ = self.write("\n");
        }
        let _ = self.output.flush();
    }

    pub fn warn(&self, message: &str) {
        let text =
            Text::styled(Style::Warning, "warning").with(Style::Plain, format!(": {message}\n"));
        self.write_error(&paint(&text, wants_colour(io::stderr().is_terminal())));
    }

    /// Says what went wrong, unless the error is only a way of ending.
    pub fn report(&self, error: &Error) {
        if !matches!(error.stop(), Some(Stop::Exit(_) | Stop::ClosedOutput)) {
            self.write_error(&(error.render(wants_colour(io::stderr().is_terminal())) + "\n"));
        }
    }

    /// Whether the input that has already arrived carries the last entry on.
    pub(super) fn is_carried_on(&self) -> bool {
        self.input.borrow_mut().ahead(has_input(Duration::ZERO)).is_ok_and(entries::carries_on)
    }

    /// Whether a line, or the end of the input, can be read without waiting.
    pub(super) fn has_line(&self) -> bool {
        self.input.borrow_mut().ahead(false).is_ok_and(|ahead| ahead.contains('\n'))
            || has_input(Duration::ZERO)
    }

    /// Writes what is left. A closed pipe is no error, but a full disk is.
    pub fn finish(&self) -> Result<(), Error> {
        let _ = self.output.flush();
        match self.output.failure() {
            None | Some(io::ErrorKind::BrokenPipe) => Ok(()),
            Some(cause) => Err(Error::new(format!("cannot write the output: {cause}"))),
        }
    }
}

impl Console for Terminal {
    fn write(&self, text: &str) -> io::Result<()> {
        self.output.write(text)
    }

    fn show(&self, text: &Text) -> io::Result<()> {
        self.write(&(paint(text, self.in_colour) + "\n"))
    }

    fn write_error(&self, text: &str) {
        let _ = self.output.flush();
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn read_line(&self) -> io::Result<Option<String>> {
        self.input.borrow_mut().next_line()
    }

    fn width(&self) -> usize {
        terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| usize::from(width.0))
    }
}

/// Standard input that shows pending output before it waits, and heeds the limits while it does.
struct PatientStdin(Output);

impl Read for PatientStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let _ = self.0.flush();
        while !has_input(Duration::from_millis(50)) {
            guard::check().map_err(io::Error::other)?;
        }
        io::stdin().read(buffer)
    }
}

#[cfg(unix)]
fn has_input(wait: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let (stdin, wait) = (io::stdin(), Timespec::try_from(wait).ok());
    let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], wait.as_ref());
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

/// Without `poll`, a read that may wait simply blocks.
#[cfg(not(unix))]
fn has_input(wait: Duration) -> bool {
    !wait.is_zero()
}
