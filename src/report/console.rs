//! Where styled text is shown.

use std::io;

use super::{Document, Style, Text};
use crate::platform::Streams;

/// A front end's streams. Unless it knows better, styles are dropped.
pub trait Console: Streams {
    /// Writes styled text and a line end.
    fn show(&self, text: &Text) -> io::Result<()> {
        self.write(&format!("{text}\n"))
    }

    /// The same on the error output.
    fn show_error(&self, text: &Text) -> io::Result<()> {
        self.write_error(&format!("{text}\n"))
    }

    /// Shows a chart or a report, as text unless it can be drawn.
    fn present(&self, document: &Document) -> io::Result<()> {
        self.show(&document.to_text(self.width()))
    }

    /// Ends a line that a script left open, and shows all that was written.
    fn finish_line(&self) {}

    /// Wipes what has been shown, where that can be done.
    fn clear(&self) -> io::Result<()> {
        Ok(())
    }

    /// How many columns there is room for.
    fn width(&self) -> usize {
        80
    }

    /// Lets the user change `text` in an editor, as a file with this ending. None if the front end
    /// cannot wait for that, and will enter the new text itself.
    fn edit(&self, _text: &str, _ending: &str) -> io::Result<Option<String>> {
        Err(io::Error::other("there is no editor here"))
    }

    /// Shows text. A front end notices by itself when that fails.
    fn say(&self, text: &Text) {
        let _ = self.show(text);
    }

    fn say_plain(&self, text: &str) {
        self.say(&Text::plain(text));
    }

    fn warn(&self, message: &str) {
        let label = Text::styled(Style::Warning, "warning");
        let _ = self.show_error(&label.with(Style::Plain, format!(": {message}")));
    }
}

/// Keeps all that is written, on either stream.
#[cfg(test)]
#[derive(Default)]
pub struct Transcript(std::cell::RefCell<String>);

#[cfg(test)]
impl Transcript {
    pub fn take(&self) -> String {
        self.0.take()
    }
}

#[cfg(test)]
impl Streams for Transcript {
    fn write(&self, text: &str) -> io::Result<()> {
        self.0.borrow_mut().push_str(text);
        Ok(())
    }

    fn write_error(&self, text: &str) -> io::Result<()> {
        self.write(text)
    }
}

#[cfg(test)]
impl Console for Transcript {}
