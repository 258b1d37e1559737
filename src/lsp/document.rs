//! A file's text, and places in it. cardsh counts bytes; the protocol counts lines and UTF-16 units.

use std::ops::Range as Bytes;

use gen_lsp_types::{Position, Range};
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};

use crate::shell::Language;
use crate::shell::editing::declarations::{Declared, declarations};
use crate::source::Source;

pub struct Document {
    /// Every line of its text ends in `\n`, whatever it ends in for the editor.
    pub source: Source,
    pub language: Language,
    lines: LineIndex,
}

impl Document {
    pub fn new(mut source: Source, language: Option<Language>) -> Self {
        source.text = normalised(&source.text);
        let language = Language::of_script(&source, language);
        let lines = LineIndex::new(&source.text);
        Self { source, language, lines }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// What it declares for other files to see.
    pub fn globals(&self) -> Vec<Declared> {
        let mut declared = declarations(self.text(), self.language);
        declared.retain(|it| !it.is_local);
        declared
    }

    /// Puts `new` in the place of a range, or of the whole text.
    pub fn replace(&mut self, range: Option<Range>, new: &str) {
        let bytes = match range {
            Some(range) => {
                let start = self.offset(range.start);
                let end = self.offset(range.end);
                start..end.max(start)
            }
            None => 0..self.text().len(),
        };
        self.source.text.replace_range(bytes, &normalised(new));
        self.lines = LineIndex::new(self.text());
    }

    /// A position beyond the end of its line, or of the text, is at that end. One between the
    /// halves of a surrogate pair is before that character.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.lines.line(position.line) else { return self.text().len() };
        let content = self.text()[line].trim_end_matches('\n');

        let wide = WideLineCol { line: position.line, col: position.character };
        let column = match self.lines.to_utf8(WideEncoding::Utf16, wide) {
            Some(place) => content.floor_char_boundary(place.col as usize),
            None => content.len(),
        };
        usize::from(line.start()) + column
    }

    pub fn range(&self, bytes: &Bytes<usize>) -> Range {
        let start = self.position(bytes.start).unwrap_or_default();
        let end = self.position(bytes.end).unwrap_or(start);
        Range { start, end }
    }

    fn position(&self, offset: usize) -> Option<Position> {
        let offset = TextSize::try_from(self.text().floor_char_boundary(offset)).ok()?;
        let place = self.lines.try_line_col(offset)?;
        let wide = self.lines.to_wide(WideEncoding::Utf16, place)?;
        Some(Position { line: wide.line, character: wide.col })
    }
}

/// The text as the languages read it. No position changes: a line end is not counted among its
/// line's characters, and a space is as wide as the byte order mark that it replaces.
fn normalised(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', " ")
}
