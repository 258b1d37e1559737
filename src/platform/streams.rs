//! A shell's output, error output and input.

use std::io;

/// What these are given is safe to put on a terminal.
pub trait Streams {
    fn write(&self, text: &str) -> io::Result<()>;

    fn write_error(&self, text: &str) -> io::Result<()>;

    /// The next line of input, without its line end.
    fn read_line(&self) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Whether the output has failed for another reason than that its reader has left.
    fn has_lost_output(&self) -> bool {
        false
    }

    /// Whether reading a line means waiting for a person to type it.
    fn is_input_typed(&self) -> bool {
        false
    }
}
