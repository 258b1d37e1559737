//! A trace as an indented account, folded to a screenful or two.

use super::{Bindings, Event, HOLE, Trace, TraceStep};
use crate::report::{Style, Text, count_of, printable};

const FROM_START: usize = 24;
const FROM_END: usize = 16;
/// How many of the calls that led to an error are shown from the folded part.
const ON_THE_WAY: usize = 6;
const WIDEST_OPERAND: usize = 30;
const DEEPEST_INDENT: usize = 10;

impl Trace {
    /// Each step, with its line of source beside it wherever that line changes.
    pub fn to_text(&self, width: usize) -> Text {
        let folded = match self.length > FROM_START + FROM_END + ON_THE_WAY {
            true => FROM_START..self.length - FROM_END,
            false => 0..0,
        };
        let kept = self.first.iter().chain(&self.last);
        let mut steps: Vec<_> = kept.filter(|step| !folded.contains(&step.number)).collect();
        let way = self.way_to_error.iter().rev().filter(|step| folded.contains(&step.number));
        steps.extend(way.take(ON_THE_WAY));
        steps.sort_by_key(|step| step.number);

        let accounts: Vec<Text> = steps.iter().map(|step| step.account(width)).collect();
        let column =
            accounts.iter().map(Text::width).filter(|it| *it <= width / 2).max().unwrap_or(0) + 2;
        let mut lines = Vec::new();
        let mut next = 0;
        let mut shown = None;
        for (step, mut line) in steps.into_iter().zip(accounts) {
            if step.number > next {
                let left_out = count_of(step.number - next, "step");
                lines.push(Text::styled(Style::Faint, format!("… {left_out} left out")));
            }
            next = step.number + 1;
            let source = step.source_line().filter(|source| shown.as_ref() != Some(source));
            let start = column.max(line.width() + 2);
            if let Some(source) = source.filter(|_| start + 12 <= width) {
                let gap = " ".repeat(start - line.width());
                line.push(Style::Faint, gap + cut(&source, width - start).as_str());
                shown = Some(source);
            }
            lines.push(line);
        }
        Text::join(lines, "\n")
    }
}

fn cut(text: &str, width: usize) -> String {
    let text = printable(text).replace(['\n', '\t'], " ");
    match text.char_indices().nth(width) {
        Some(_) => text.chars().take(width.saturating_sub(1)).chain(['…']).collect(),
        None => text,
    }
}

fn listed(bindings: &Bindings) -> String {
    bindings.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

impl TraceStep {
    /// `3: let total = a + b;`.
    fn source_line(&self) -> Option<String> {
        let span = self.span.as_ref()?;
        let number = span.line_and_column().0;
        let line = &span.source.text[span.line_bytes()];
        Some(format!("{number}: {}", line.trim()))
    }

    /// What happened.
    pub fn words(&self) -> (Style, String) {
        match &self.event {
            Event::Call { function, args, is_lisp } => {
                let args: Vec<_> = args.iter().map(ToString::to_string).collect();
                let call = match is_lisp {
                    true => format!("({})", [vec![function.to_string()], args].concat().join(" ")),
                    false => format!("{function}({})", args.join(", ")),
                };
                (Style::Strong, call)
            }
            Event::Result { function, value } => (Style::Good, format!("{function} gives {value}")),
            Event::Failure { function } => (Style::Bad, format!("{function} fails")),
            Event::Part { pattern, operands, value } => {
                let operands = operands.iter().map(|it| cut(&it.to_string(), WIDEST_OPERAND));
                let pieces = pattern.split(HOLE).zip(operands.chain([String::new()]));
                let code: String = pieces.map(|(text, it)| format!("{text}{it}")).collect();
                match value {
                    Some(value) => (Style::Plain, format!("{code} gives {value}")),
                    None => (Style::Bad, format!("{code} fails")),
                }
            }
            Event::Bindings(bindings) => (Style::Plain, listed(bindings)),
            Event::Turn { number, bindings } if bindings.is_empty() => {
                (Style::Keyword, format!("turn {number}"))
            }
            Event::Turn { number, bindings } => {
                (Style::Keyword, format!("turn {number}: {}", listed(bindings)))
            }
            Event::Test { code, holds } => (Style::Code, format!("{code} is {holds}")),
            Event::Branch { code } => (Style::Code, format!("chooses {code}")),
            Event::Printed(text) => (Style::Quoted, format!("prints {}", text.trim_end())),
        }
    }

    fn account(&self, width: usize) -> Text {
        let (style, words) = self.words();
        let mut margin = "│ ".repeat(self.depth.min(DEEPEST_INDENT));
        if self.depth > DEEPEST_INDENT {
            margin += &format!("({} deep) ", self.depth);
        }
        let room = width.saturating_sub(margin.chars().count()).max(30);
        Text::styled(Style::Faint, margin).with(style, cut(&words, room))
    }
}
