//! Values as text, the way Clojure prints them.

use std::fmt::Write;

use super::{AtomKind, Cursor, Value};
use crate::guard;
use crate::lisp::Result;

pub const CHAR_NAMES: [(&str, char); 6] = [
    ("newline", '\n'),
    ("space", ' '),
    ("tab", '\t'),
    ("return", '\r'),
    ("backspace", '\x08'),
    ("formfeed", '\x0c'),
];
pub const ESCAPES: [(char, char); 7] =
    [('"', '"'), ('\\', '\\'), ('n', '\n'), ('t', '\t'), ('r', '\r'), ('b', '\x08'), ('f', '\x0c')];

pub struct Printer {
    pub out: String,
    /// Whether strings and characters are written so that they read back.
    quotes: bool,
    /// How many more items may be written, over all collections.
    room: usize,
    computes_lazy: bool,
}

impl Printer {
    pub fn new(quotes: bool) -> Self {
        Self { out: String::new(), quotes, room: usize::MAX, computes_lazy: true }
    }

    pub fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Nil => self.out.push_str("nil"),
            Value::False | Value::True => self.display(value.is_truthy()),
            Value::Int(whole) => self.display(whole),
            Value::Big(whole) => self.display(format_args!("{whole}N")),
            Value::Ratio(ratio) => self.display(ratio),
            Value::Class(name) => self.display(name),
            Value::Float(float) => match java_float(float.get()).as_str() {
                "NaN" => self.out.push_str("##NaN"),
                "Infinity" => self.out.push_str("##Inf"),
                "-Infinity" => self.out.push_str("##-Inf"),
                digits => self.out.push_str(digits),
            },
            Value::Char(c) if self.quotes => {
                match CHAR_NAMES.iter().find(|(_, named)| *named == c.get()) {
                    Some((name, _)) => self.display(format_args!("\\{name}")),
                    None => self.out.extend(['\\', c.get()]),
                }
            }
            Value::Char(c) => self.out.push(c.get()),
            Value::Str(text) if self.quotes => self.quoted(text)?,
            Value::Str(text) => self.text(text)?,
            Value::Keyword(name) => self.display(format_args!(":{name}")),
            Value::Symbol(symbol) => self.display(symbol.name),
            Value::Seq(seq) if !self.computes_lazy && seq.known_length().is_none() => {
                let (mut computed, is_all) = seq.computed(self.room);
                computed.extend((!is_all).then(|| Value::symbol("…")));
                self.items("(", &Value::vector(computed), ")")?
            }
            Value::Seq(_) => self.items("(", value, ")")?,
            Value::Vector(_) => self.items("[", value, "]")?,
            Value::Set(_) => self.items("#{", value, "}")?,
            Value::Queue(_) => self.items("#queue[", value, "]")?,
            Value::Map(map) => {
                map.record().inspect(|record| self.display(format_args!("#{}", record.class)));
                self.items("{", value, "}")?;
            }
            Value::Matcher(matcher) => {
                self.display(format_args!("#matcher[{}]", matcher.pattern.text))
            }
            Value::Regex(pattern) => self.display(format_args!("#\"{}\"", pattern.text)),
            Value::Var(var) => self.display(format_args!("#'{}/{}", var.namespace, var.name)),
            Value::Foreign(foreign) => self.display(foreign.text()),
            Value::Core(_) | Value::Closure(_) | Value::Native(_) => {
                self.display(format_args!("#function[{}]", value.function_name()));
            }
            Value::Atom(atom) => {
                let (open, held) = match atom.kind.get() {
                    AtomKind::Atom => ("#atom[", atom.get()),
                    AtomKind::Volatile => ("#volatile[", atom.get()),
                    AtomKind::Pending => ("#delay[", Value::keyword("pending")),
                    AtomKind::Delayed => ("#delay[", atom.get()),
                    AtomKind::Transient => ("#transient[", atom.get()),
                };
                self.items(open, &Value::vector(vec![held]), "]")?
            }
            Value::Reduced(atom) => {
                self.items("#reduced[", &Value::vector(vec![atom.get()]), "]")?
            }
            Value::Exception(error) => {
                let mut parts = vec![Value::keyword("cause"), error.message.as_str().into()];
                if !error.data.is_nil() {
                    parts.extend([Value::keyword("data"), error.data.clone()]);
                }
                self.items("#error {", &Value::vector(parts), "}")?;
            }
        }
        Ok(())
    }

    fn display(&mut self, shown: impl std::fmt::Display) {
        let _ = write!(self.out, "{shown}");
    }

    pub fn text(&mut self, text: &str) -> Result<()> {
        guard::reserve(text.len())?;
        self.out.push_str(text);
        Ok(())
    }

    fn quoted(&mut self, text: &str) -> Result<()> {
        guard::reserve(text.len().min(self.room.saturating_mul(20)))?;
        self.out.push('"');
        let mut chars = text.chars();
        for c in chars.by_ref().take(self.room.saturating_mul(20).max(40)) {
            match ESCAPES.iter().find(|(_, meant)| *meant == c) {
                Some(&(letter, _)) => self.out.extend(['\\', letter]),
                None => self.out.push(c),
            }
        }
        self.out.push_str(if chars.next().is_some() { "…\"" } else { "\"" });
        Ok(())
    }

    fn items(&mut self, open: &str, collection: &Value, close: &str) -> Result<()> {
        let is_map = matches!(collection, Value::Map(_));
        let mut items = Cursor::new(collection.clone())?;
        let mut separator = "";
        self.out.push_str(open);
        while let Some(item) = items.next()? {
            self.out.push_str(std::mem::replace(&mut separator, if is_map { ", " } else { " " }));
            if self.room == 0 {
                self.out.push('…');
                break;
            }
            self.room -= 1;
            match &item {
                Value::Vector(entry) if is_map => {
                    for (part, before) in entry.iter().zip(["", " "]) {
                        self.out.push_str(before);
                        self.value(part)?;
                    }
                }
                _ => self.value(&item)?,
            }
        }
        self.out.push_str(close);
        Ok(())
    }

    /// Appends the value as `str` does.
    pub fn plain(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Nil => {}
            Value::Str(text) => self.text(text)?,
            Value::Char(c) => self.out.push(c.get()),
            Value::Float(float) => self.display(java_float(float.get())),
            Value::Big(whole) => self.display(whole),
            Value::Class(name) => self.display(format_args!("class {name}")),
            Value::Map(map)
                if let Some(show) = map.record().and_then(|it| it.to_string.as_ref()) =>
            {
                self.text(show.call_with([value.clone()])?.as_str()?)?
            }
            Value::Regex(pattern) => self.text(&pattern.text)?,
            Value::Exception(error) => {
                self.display(format_args!("{}: {}", error.class.name(), error.message));
                if !error.data.is_nil() {
                    self.out.push(' ');
                    self.value(&error.data)?;
                }
            }
            _ => self.value(value)?,
        }
        Ok(())
    }
}

impl Value {
    /// The value as the reader would take it, cut short after `room` items.
    pub fn printed(&self, room: usize) -> Result<String> {
        let mut printer = Printer { room, ..Printer::new(true) };
        printer.value(self)?;
        Ok(printer.out)
    }

    /// The value as `str` gives it.
    pub fn to_plain(&self) -> Result<String> {
        let mut printer = Printer::new(true);
        printer.plain(self)?;
        Ok(printer.out)
    }

    /// The start of the value, for a message.
    pub fn glimpse(&self) -> String {
        self.glimpse_of(8)
    }

    /// At most so many items, of those that have been computed.
    pub fn glimpse_of(&self, room: usize) -> String {
        let mut printer = Printer { room, computes_lazy: false, ..Printer::new(true) };
        // Being stopped only shortens the glimpse; the next check reports it.
        let _ = printer.value(self);
        printer.out
    }
}

fn java_float(float: f64) -> String {
    if float.is_infinite() {
        return if float > 0.0 { "Infinity" } else { "-Infinity" }.to_owned();
    }
    if float == 0.0 || float.is_nan() || (1e-3..1e7).contains(&float.abs()) {
        return format!("{float:?}");
    }
    let scientific = format!("{float:E}");
    if scientific.contains('.') { scientific } else { scientific.replace('E', ".0E") }
}
