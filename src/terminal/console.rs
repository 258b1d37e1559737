//! The process's three standard streams.

use std::cell::RefCell;
use std::io::{self, BufReader, IsTerminal, Read};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::output::Output;
use super::paint::{paint, wants_colour};
use crate::guard::{Errand, Interrupt};
use crate::platform::native::waiting::{Direction, is_ready, until_ready};
use crate::platform::{LineReader, Streams};
use crate::report::{Console, Text};
use crate::shell::Error;
use crate::shell::syntax::entries;

pub struct Terminal {
    output: Output,
    input: RefCell<LineReader<BufReader<PatientStdin>>>,
    pub in_colour: bool,
    /// Asked once, since a script may read millions of lines.
    is_input_typed: bool,
    /// Whether Ctrl-C only stops the running entry, and leaves the program running.
    has_prompt: Arc<AtomicBool>,
}

impl Terminal {
    pub fn new() -> Rc<Self> {
        let output = Output::new();
        let input =
            LineReader::new(BufReader::with_capacity(1 << 15, PatientStdin(output.clone())));
        let in_colour = wants_colour(io::stdout().is_terminal());
        let is_input_typed = io::stdin().is_terminal();
        Rc::new(Self {
            is_input_typed,
            output,
            input: RefCell::new(input),
            in_colour,
            has_prompt: Arc::default(),
        })
    }

    /// Makes Ctrl-C raise `interrupt`. Away from a prompt it also ends the program.
    pub fn catch_ctrl_c(&self, interrupt: Interrupt) {
        let has_prompt = Arc::clone(&self.has_prompt);
        let output = self.output.clone();
        // Should this fail, Ctrl-C just keeps its usual meaning.
        let _ = ctrlc::set_handler(move || {
            interrupt.raise();
            if !has_prompt.load(Ordering::Relaxed) {
                wait_for_entry(&interrupt);
                output.flush_if_free();
                std::process::exit(130);
            }
        });
    }

    /// Whether someone is there to read a question and type its answer.
    pub fn has_person(&self) -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// Whether a person is typing. From then on, Ctrl-C leaves the program running.
    pub fn open_prompt(&self) -> bool {
        self.has_prompt.store(io::stdin().is_terminal(), Ordering::Relaxed);
        self.is_interactive()
    }

    pub fn is_interactive(&self) -> bool {
        self.has_prompt.load(Ordering::Relaxed)
    }

    /// Whether writing has failed, so that there is no point in going on.
    pub fn is_closed(&self) -> bool {
        self.output.state().failure.is_some()
    }

    /// Shows the start of a line that the user will finish.
    pub(super) fn ask(&self, prompt: &str) {
        let _ = self.write(prompt);
    }

    /// Whether the input that has already arrived carries the last entry on.
    pub(super) fn is_carried_on(&self) -> bool {
        let has_input = is_ready(&io::stdin(), Direction::In, Duration::ZERO);
        self.input.borrow_mut().ahead(has_input).is_ok_and(entries::carries_on)
    }

    /// Writes what is left. A closed pipe is no error, but a full disk is.
    pub fn finish(&self) -> Result<(), Error> {
        let _ = self.output.flush();
        match self.output.state().failure {
            None | Some(io::ErrorKind::BrokenPipe) => Ok(()),
            Some(cause) => Err(Error::new(format!("cannot write the output: {cause}"))),
        }
    }
}

/// After Ctrl-C, gives the entry time to stop, to take its writes back, and to say where it was.
fn wait_for_entry(interrupt: &Interrupt) {
    const STEP: Duration = Duration::from_millis(10);
    const GRACE: Duration = Duration::from_millis(500);
    /// For an entry that has written to the log, and has not stopped yet.
    const PATIENCE: Duration = Duration::from_secs(10);

    let mut waited = Duration::ZERO;
    let mut idle = Duration::ZERO;
    while idle < GRACE {
        // An interrupt between two entries of a pipe is lost, and the next would be cut off midway.
        interrupt.raise();
        std::thread::sleep(STEP);
        waited += STEP;

        let is_busy = Errand::is_any_under_way() || Errand::is_any_open() && waited < PATIENCE;
        idle = if is_busy { Duration::ZERO } else { idle + STEP };
    }
}

impl Streams for Terminal {
    fn write(&self, text: &str) -> io::Result<()> {
        self.output.write(text)
    }

    fn write_error(&self, text: &str) -> io::Result<()> {
        self.output.write_error(text)
    }

    fn read_line(&self) -> io::Result<Option<String>> {
        self.input.borrow_mut().next_line()
    }

    fn has_lost_output(&self) -> bool {
        self.output.state().failure.is_some_and(|cause| cause != io::ErrorKind::BrokenPipe)
    }

    fn is_input_typed(&self) -> bool {
        self.is_input_typed
    }
}

impl Console for Terminal {
    fn show(&self, text: &Text) -> io::Result<()> {
        self.write(&(paint(text, self.in_colour) + "\n"))
    }

    fn show_error(&self, text: &Text) -> io::Result<()> {
        self.write_error(&(paint(text, wants_colour(io::stderr().is_terminal())) + "\n"))
    }

    fn finish_line(&self) {
        if self.output.state().is_mid_line {
            let _ = self.write("\n");
        }
        let _ = self.output.flush();
    }

    fn clear(&self) -> io::Result<()> {
        if io::stdout().is_terminal() { self.write("\x1b[H\x1b[2J") } else { Ok(()) }
    }

    fn edit(&self, text: &str, ending: &str) -> io::Result<Option<String>> {
        self.finish_line();
        super::external::edit(text, ending).map(Some)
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
        until_ready(&io::stdin(), Direction::In)?;
        io::stdin().read(buffer)
    }
}
