//! Standard output, written at once when there is little of it and in batches when there is much.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How many writes go out one by one before batching starts.
const UNBATCHED: usize = 200;
/// The longest that batched text waits.
const DELAY: Duration = Duration::from_millis(30);

#[derive(Clone)]
pub struct Output(Arc<Mutex<State>>);

pub struct State {
    stream: BufWriter<Stdout>,
    writes: usize,
    pub is_mid_line: bool,
    /// Why writing failed, if it did.
    pub failure: Option<io::ErrorKind>,
}

impl State {
    fn noting(&mut self, result: io::Result<()>) -> io::Result<()> {
        result.inspect_err(|cause| self.failure = Some(cause.kind()))
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.stream.flush();
        self.noting(flushed)
    }
}

impl Output {
    pub fn new() -> Self {
        let stream = BufWriter::new(io::stdout());
        Self(Arc::new(Mutex::new(State { stream, writes: 0, is_mid_line: false, failure: None })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self, text: &str) -> io::Result<()> {
        let mut state = self.state();
        state.is_mid_line = text.as_bytes().last().map_or(state.is_mid_line, |&last| last != b'\n');
        state.writes += 1;
        state.failure.map_or(Ok(()), Err)?;
        let written = state.stream.write_all(text.as_bytes());
        state.noting(written)?;
        if state.writes == UNBATCHED {
            let output = self.clone();
            let flusher = std::thread::Builder::new().spawn(move || {
                while output.flush().is_ok() {
                    std::thread::sleep(DELAY);
                }
            });
            // With no thread to write batches, there are none yet.
            state.writes *= usize::from(flusher.is_ok());
        }
        if state.writes <= UNBATCHED { state.flush() } else { Ok(()) }
    }

    pub fn flush(&self) -> io::Result<()> {
        self.state().flush()
    }

    /// Flushes, unless a write is stuck on a full pipe.
    pub fn flush_if_free(&self) {
        if let Ok(mut state) = self.0.try_lock() {
            let _ = state.flush();
        }
    }

    /// Writes to standard error, after all that is pending. A failure there ends the output too.
    pub fn write_error(&self, text: &str) -> io::Result<()> {
        let _ = self.flush();
        let written = io::stderr().write_all(text.as_bytes());
        self.state().noting(written)
    }
}
