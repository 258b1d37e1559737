//! Errors as users read them.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::syntax::habits;
use crate::guard::Stop;
use crate::lisp::{self, ErrorKind};
use crate::platform::{FileError, terminal_or_page};
use crate::report::{Style, Text, count_of, printable};
use crate::source::Span;

/// A place in a source, with its line.
#[derive(Debug, Clone, PartialEq)]
struct Location {
    file: String,
    line: usize,
    column: usize,
    text: String,
    /// What to underline in `text`.
    bytes: std::ops::Range<usize>,
    function: Option<String>,
}

impl Location {
    fn new(span: &Span, function: Option<&str>) -> Self {
        let (line, column) = span.line_and_column();
        let bounds = span.line_bytes();
        let shown = |end: usize| printable(&span.source.text[bounds.start..end.min(bounds.end)]);
        Self {
            file: printable(&span.source.name).into_owned(),
            line,
            column,
            text: shown(bounds.end).into_owned(),
            bytes: shown(span.bytes.start).len()..shown(span.bytes.end).len(),
            function: function.map(|name| {
                if name == "fn" { "a closure".to_owned() } else { printable(name).into_owned() }
            }),
        }
    }
}

/// Why an entry failed. It displays as its message; [`Error::report`] gives all of it.
#[derive(Debug, Clone)]
pub struct Error(Box<Report>);

#[derive(Debug, Clone, Default)]
struct Report {
    kind: ErrorKind,
    message: String,
    help: Vec<String>,
    /// Where it happened, then the calls that led there.
    trace: Vec<Location>,
    calls_left_out: usize,
    stop: Option<Stop>,
}

impl From<lisp::Error> for Error {
    fn from(error: lisp::Error) -> Self {
        let frames = error.frames.iter().map(|frame| (&frame.span, Some(frame.function.as_str())));
        let places =
            frames.chain([(&error.span, None)]).filter_map(|it| Some((it.0.as_ref()?, it.1)));
        let mut trace: Vec<_> =
            places.clone().map(|(span, name)| Location::new(span, name)).collect();
        let calls = trace.len();
        trace.dedup();
        let data = (!error.data.is_nil()).then(|| error.data.glimpse()).filter(|data| data != "{}");
        let advice = match error.stop {
            Some(Stop::Memory(_)) => Some(terminal_or_page(
                "is something endless? If not, raise the limit with --max-memory MB",
                "is something endless? If not, work on less at a time",
            )),
            Some(Stop::Stack) => Some("does a function call itself with no way out?"),
            _ => None,
        };
        let habit = places.clone().next().and_then(|(span, _)| habits::advice(error.kind, span));
        let message = match (&habit, error.kind) {
            // What the parser hoped for after a foreign word would only mislead.
            (Some(_), ErrorKind::Syntax { is_expecting: true }) => {
                "syntax error: Rhai writes this differently".to_owned()
            }
            _ => error.message.clone(),
        };
        let help = habit.map_or_else(|| error.help.clone(), |habit| vec![habit]);
        Self(Box::new(Report {
            kind: error.kind,
            message: data.into_iter().fold(message, |message, data| format!("{message} {data}")),
            help: help.into_iter().chain(advice.map(str::to_owned)).collect(),
            calls_left_out: error.frames_left_out + calls - trace.len(),
            trace,
            stop: error.stop,
        }))
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        lisp::Error::from(stop).into()
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::new(error)
    }
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Report { message: message.to_string(), ..Report::default() }))
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Adds "did you mean", if there is a name to offer.
    pub(crate) fn suggesting(self, name: Option<impl fmt::Display>) -> Self {
        name.into_iter()
            .fold(self, |error, name| error.with_help(format!("did you mean `{name}`?")))
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn stop(&self) -> Option<Stop> {
        self.0.stop
    }

    /// The file in which it happened.
    pub(crate) fn file(&self) -> Option<&str> {
        self.0.trace.first().map(|it| it.file.as_str())
    }

    pub(crate) fn line(&self) -> Option<usize> {
        self.0.trace.first().map(|it| it.line)
    }

    /// The same words, for what has not stopped the run.
    pub(super) fn into_warning(mut self) -> Self {
        self.0.kind = ErrorKind::Doubt;
        self
    }

    pub(crate) fn is_warning(&self) -> bool {
        self.0.kind == ErrorKind::Doubt
    }

    pub(crate) fn help(&self) -> &[String] {
        &self.0.help
    }

    /// Whether it is more than a way of ending.
    pub(crate) fn is_worth_telling(&self) -> bool {
        !matches!(self.0.stop, Some(Stop::Exit(_) | Stop::ClosedOutput))
    }

    /// The status with which a program should end: what `exit` was given, 130 after an interrupt,
    /// 0 if the output was closed, and otherwise 1.
    pub fn exit_status(&self) -> u8 {
        match self.0.stop {
            Some(Stop::Exit(status)) => status,
            Some(Stop::Interrupted) => 130,
            Some(Stop::ClosedOutput) => 0,
            _ => 1,
        }
    }

    /// The message with its place, source line, trace and hints, as plain text.
    pub fn report(&self) -> String {
        self.render(&Renderer::plain())
    }

    /// The report, styled.
    pub(crate) fn to_text(&self) -> Text {
        // The renderer knows only escape codes. Any in the users' own text are spelt out.
        let rendered = self.render(&Renderer::styled());
        let mut style = Style::Plain;
        let mut text = Text::new();
        let mut pieces = rendered.split('\x1b');
        text.push(style, pieces.next().unwrap_or_default());
        for piece in pieces {
            let (code, piece) = piece.split_once('m').unwrap_or_default();
            style = match code {
                "[0" => Style::Plain,
                "[1" => Style::Strong,
                "[91" => Style::Bad,
                "[33" | "[93" => Style::Warning,
                "[94" | "[96" => Style::Code,
                _ => style,
            };
            text.push(style, piece);
        }
        text
    }

    fn render(&self, renderer: &Renderer) -> String {
        let Report { message, help, trace, calls_left_out, .. } = &*self.0;
        let level = if self.is_warning() { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.secondary_title(printable(message)));
        if let Some(place) = trace.first() {
            let label = place.function.as_ref().map(|name| format!("in {name}"));
            let caret = AnnotationKind::Primary.span(place.bytes.clone()).label(label);
            let line = Snippet::source(&place.text).path(&place.file).line_start(place.line);
            group = group.element(line.annotation(caret));
        }
        for Location { file, line, column, text, function, .. } in trace.iter().skip(1) {
            let caller = function.as_ref().map(|name| format!("{name} at ")).unwrap_or_default();
            let text: String = text.trim().chars().take(100).collect();
            let from = format!("{caller}{file}:{line}:{column}: {text}");
            group = group.element(Level::NOTE.with_name("from").message(from));
        }
        if *calls_left_out > 0 {
            let calls = count_of(*calls_left_out, "more call");
            group = group.element(Level::NOTE.message(format!("{calls} left out")));
        }
        group = group.elements(help.iter().map(|help| Level::HELP.message(printable(help))));
        renderer.render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
