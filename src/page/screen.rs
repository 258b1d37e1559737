//! The page's console. It holds back the middle of a flood, which would bury the browser.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;

use super::protocol::{self, Piece};
use super::wire;
use crate::platform::Streams;
use crate::report::{Console, Document, Style, Text, count_of};

/// How much one request may show as it comes.
const MOST_LINES: usize = 3_000;
const MOST_BYTES: usize = 300_000;
/// How many of the last pieces of a flood are shown, and how much of each.
const LAST_PIECES: usize = 40;
const LAST_BYTES: usize = 4_000;
/// A chart counts as so many lines.
const CHART_LINES: usize = 30;

pub struct Screen {
    emit: Box<dyn Fn(String)>,
    columns: Cell<usize>,
    input: RefCell<VecDeque<String>>,
    flood: RefCell<Flood>,
}

#[derive(Default)]
struct Flood {
    lines: usize,
    bytes: usize,
    last: VecDeque<Text>,
    bytes_left_out: usize,
}

impl Flood {
    fn bytes_of_room(&self) -> usize {
        if self.lines < MOST_LINES { MOST_BYTES.saturating_sub(self.bytes) } else { 0 }
    }

    /// The part of `text` that is shown at once.
    fn admit(&mut self, text: &Text) -> Text {
        let mut now = Text::new();
        let mut later = Text::new();
        for (style, piece) in text.pieces() {
            let lines = piece.split_inclusive('\n').take(MOST_LINES.saturating_sub(self.lines));
            let room = lines.map(str::len).sum::<usize>().min(self.bytes_of_room());
            let end = piece.floor_char_boundary(room);
            let (first, rest) = piece.split_at(end);
            self.lines += first.matches('\n').count();
            self.bytes = if rest.is_empty() { self.bytes + end } else { MOST_BYTES };
            now.push(style, first);
            later.push(style, rest);
        }
        if !later.is_empty() {
            self.keep(&later);
        }
        now
    }

    fn keep(&mut self, text: &Text) {
        let mut surplus = length(text).saturating_sub(LAST_BYTES);
        let mut end = Text::new();
        for (style, piece) in text.pieces() {
            let start = piece.ceil_char_boundary(surplus);
            surplus = surplus.saturating_sub(start);
            self.bytes_left_out += start;
            end.push(style, &piece[start..]);
        }
        self.last.push_back(end);
        if self.last.len() > LAST_PIECES {
            let dropped = self.last.pop_front().map_or(0, |it| length(&it));
            self.bytes_left_out = self.bytes_left_out.saturating_add(dropped);
        }
    }
}

fn length(text: &Text) -> usize {
    text.pieces().map(|(_, piece)| piece.len()).sum()
}

impl Screen {
    pub fn new(emit: Box<dyn Fn(String)>) -> Self {
        Self { emit, columns: 80.into(), input: RefCell::default(), flood: RefCell::default() }
    }

    pub fn begin_request(&self, columns: usize) {
        self.columns.set(columns.clamp(30, 200));
    }

    /// What a script reads as its standard input, until the request ends.
    pub fn feed(&self, input: &str) {
        self.input.replace(input.lines().map(str::to_owned).collect());
    }

    pub fn end_request(&self) {
        self.input.take();
        let Flood { last, bytes_left_out, .. } = self.flood.take();
        let gap = format!("\n… {} of output left out\n", count_of(bytes_left_out, "byte"));
        let gap = (bytes_left_out > 0).then(|| Text::styled(Style::Warning, gap));
        gap.iter().chain(&last).for_each(|text| self.send(Piece::Text(wire::text(text))));
    }

    fn send(&self, piece: Piece) {
        (self.emit)(wire::json(&piece));
    }

    fn put(&self, kind: fn(protocol::Text) -> Piece, text: &Text) -> io::Result<()> {
        let admitted = self.flood.borrow_mut().admit(text);
        if !admitted.is_empty() {
            self.send(kind(wire::text(&admitted)));
        }
        Ok(())
    }
}

impl Streams for Screen {
    fn write(&self, text: &str) -> io::Result<()> {
        self.put(Piece::Text, &Text::plain(text))
    }

    fn write_error(&self, text: &str) -> io::Result<()> {
        self.put(Piece::Text, &Text::styled(Style::Warning, text))
    }

    fn read_line(&self) -> io::Result<Option<String>> {
        Ok(self.input.borrow_mut().pop_front())
    }
}

impl Console for Screen {
    fn show(&self, text: &Text) -> io::Result<()> {
        self.put(Piece::Block, &text.clone().with(Style::Plain, "\n"))
    }

    fn show_error(&self, text: &Text) -> io::Result<()> {
        self.show(text)
    }

    fn present(&self, document: &Document) -> io::Result<()> {
        if self.flood.borrow().bytes_of_room() == 0 {
            return self.show(&document.to_text(self.width()));
        }
        self.flood.borrow_mut().lines += CHART_LINES;
        self.send(Piece::Document(wire::document(document, self.width())));
        Ok(())
    }

    fn clear(&self) -> io::Result<()> {
        self.send(Piece::Clear(()));
        Ok(())
    }

    fn width(&self) -> usize {
        self.columns.get()
    }

    fn edit(&self, text: &str, _: &str) -> io::Result<Option<String>> {
        self.send(Piece::Edit(text.into()));
        Ok(None)
    }
}
