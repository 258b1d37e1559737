//! Text whose pieces carry a meaning rather than a colour.

use std::borrow::Cow;
use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

/// The columns at which paragraphs are wrapped.
pub const PROSE_WIDTH: usize = 76;

/// What a piece of text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Warning,
    Number,
    Quoted,
    Keyword,
    Code,
    /// The partner of the bracket at the cursor.
    Marked,
    /// A line end, with its margin, that is there only to fit a width.
    Fold,
    /// The line under a table's header.
    Rule,
    RedSuit,
    BlackSuit,
    /// One of the rainbow's seven bands, counted from red and wrapping round.
    Rainbow(usize),
}

/// Styled text of one or more lines. It never holds a control character but line feed and tab.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text(Vec<(Style, String)>);

impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn styled(style: Style, text: impl AsRef<str>) -> Self {
        Self::new().with(style, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::styled(Style::Plain, text)
    }

    /// Paragraphs wrapped, with `code` in backticks styled. Indented lines stay as they are.
    pub fn prose(text: &str) -> Self {
        let mut wrapped = Self::new();
        for (index, paragraph) in text.trim_matches('\n').split("\n\n").enumerate() {
            wrapped.push(Style::Plain, if index == 0 { "" } else { "\n\n" });
            if paragraph.starts_with("  ") {
                wrapped.push(Style::Code, paragraph);
                continue;
            }
            let mut column = 0;
            let mut is_code = false;
            for word in paragraph.split_whitespace() {
                if column > 0 && column + 1 + word.width() > PROSE_WIDTH {
                    wrapped.push(Style::Fold, "\n");
                    column = 0;
                } else if column > 0 {
                    wrapped.push(Style::Plain, " ");
                    column += 1;
                }
                column += word.width();
                for piece in word.split_inclusive('`') {
                    let style = if is_code || piece == "`" { Style::Code } else { Style::Plain };
                    wrapped.push(style, piece);
                    is_code ^= piece.ends_with('`');
                }
            }
        }
        wrapped
    }

    pub fn push(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = printable(text.as_ref());
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some((last, piece)) if *last == style => piece.push_str(&text),
            _ => self.0.push((style, text.into_owned())),
        }
        self
    }

    pub fn with(mut self, style: Style, text: impl AsRef<str>) -> Self {
        self.push(style, text);
        self
    }

    pub fn append(&mut self, other: Text) -> &mut Self {
        self.0.extend(other.0);
        self
    }

    /// The parts in order, with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item = Text>, separator: &str) -> Self {
        let mut joined = Self::new();
        for (index, part) in parts.into_iter().enumerate() {
            joined.push(Style::Plain, if index == 0 { "" } else { separator }).append(part);
        }
        joined
    }

    /// The text with `margin` in front of every line.
    pub fn indented(&self, margin_style: Style, margin: &str) -> Self {
        let mut indented = Self::styled(margin_style, margin);
        for (style, piece) in self.pieces() {
            // With a margin after it, a fold has to stay.
            let style = if style == Style::Fold { Style::Plain } else { style };
            for line in piece.split_inclusive('\n') {
                let after = if line.ends_with('\n') { margin } else { "" };
                indented.push(style, line).push(margin_style, after);
            }
        }
        indented
    }

    /// A single line broken at spaces to fit `width`, with `margin` in front of the later parts.
    /// A record in curly brackets stays whole if it can.
    pub fn wrapped(&self, width: usize, margin: &str) -> Self {
        let line = self.to_string();
        let mut breaks = Vec::new();
        let mut column = 0;
        let mut start = 0;
        let mut depth = 0;
        let groups = line.split_inclusive(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ' ' && depth <= 0
        });
        let is_too_wide = |group: &str| margin.width() + group.trim_end().width() > width;
        for word in groups.flat_map(|it| it.split_inclusive(move |c| c == ' ' && is_too_wide(it))) {
            if start > 0 && column + word.trim_end().width() > width {
                breaks.push(start - 1);
                column = margin.width();
            }
            column += word.width();
            start += word.len();
        }
        let mut wrapped = Self::new();
        let styled =
            self.pieces().flat_map(|(style, piece)| piece.chars().map(move |c| (style, c)));
        for ((style, c), (at, _)) in styled.zip(line.char_indices()) {
            match breaks.contains(&at) {
                true => wrapped.push(Style::Fold, format!("\n{margin}")),
                false => wrapped.push(style, c.encode_utf8(&mut [0; 4])),
            };
        }
        wrapped
    }

    /// The parts that are not empty, with `separator` between them.
    pub fn join_present(parts: impl IntoIterator<Item = Text>, separator: &str) -> Self {
        Self::join(parts.into_iter().filter(|part| !part.is_empty()), separator)
    }

    pub fn height(&self) -> usize {
        1 + self.pieces().map(|(_, piece)| piece.matches('\n').count()).sum::<usize>()
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Style, &str)> {
        self.0.iter().map(|(style, piece)| (*style, piece.as_str()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The columns that a single line takes up.
    pub fn width(&self) -> usize {
        self.pieces().map(|(_, piece)| piece.width()).sum()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|(_, piece)| out.write_str(piece))
    }
}

/// `text` with whatever could command a terminal spelt out. Line ends and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_harmless = |at: usize, c: char| match c {
        '\n' | '\t' => true,
        '\r' => text[at + 1..].starts_with('\n'),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => false,
        _ => !c.is_control(),
    };
    if text.char_indices().all(|(at, c)| is_harmless(at, c)) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for (at, c) in text.char_indices() {
        if is_harmless(at, c) {
            shown.push(c);
        } else {
            // Valid inside a JSON, Rhai or Lisp string, so quoted values still read back.
            let _ = write!(shown, "\\u{:04x}", u32::from(c));
        }
    }
    Cow::Owned(shown)
}

/// `text` as the content of an element in SVG or HTML.
pub fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// "1 card", "3 cards".
pub fn count_of(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", with_thousands(&count.to_string()))
}

/// A plain decimal number with commas between its thousands.
pub fn with_thousands(number: &str) -> String {
    let start = number.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
    let digits = number[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut grouped = number.to_owned();
    for group in 1..digits.div_ceil(3) {
        grouped.insert(start + digits - 3 * group, ',');
    }
    grouped
}

/// `number` with so many decimals. A half goes away from zero, judged by the digits that people
/// see, so 2.675 gives 2.68 although its binary value lies just below.
pub fn fixed(number: f64, places: usize) -> String {
    let shortest = number.to_string();
    let decimals = shortest.split_once('.').map_or("", |(_, decimals)| decimals);
    match places.checked_sub(decimals.len()) {
        _ if !number.is_finite() => shortest,
        Some(missing) if decimals.is_empty() && places > 0 => {
            format!("{shortest}.{}", "0".repeat(missing))
        }
        Some(missing) => shortest + "0".repeat(missing).as_str(),
        None if &decimals[places..] == "5" => {
            format!("{:.places$}", number.abs().next_up().copysign(number))
        }
        None => format!("{number:.places$}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(
            Text::plain("a\x1b[2J\u{9b}\rb\r\n").to_string(),
            "a\\u001b[2J\\u009b\\u000db\r\n"
        );
    }

    #[test]
    fn halves_round_as_people_expect() {
        let shown = [(2.675, 2), (2.5, 0), (-0.125, 2), (3.0, 1), (1.25, 3), (9.996, 2)]
            .map(|(x, places)| fixed(x, places));
        assert_eq!(shown, ["2.68", "3", "-0.13", "3.0", "1.250", "10.00"]);
    }

    #[test]
    fn a_long_line_is_broken_between_words() {
        let line = Text::plain("one two ").with(Style::Code, "three 東京 five");
        assert_eq!(line.wrapped(12, "  ").to_string(), "one two\n  three 東京\n  five");
        assert_eq!(
            Text::plain("a {b c} {d e f g}").wrapped(5, "").to_string(),
            "a\n{b c}\n{d e\nf g}"
        );
    }

    #[test]
    fn thousands_are_grouped() {
        let grouped = ["0", "999", "-1000", "1234567.8912", "NaN"].map(with_thousands);
        assert_eq!(grouped, ["0", "999", "-1,000", "1,234,567.8912", "NaN"]);
    }
}
