//! `1,000`, which is two numbers, since a comma is a space.

use std::ops::Range;
use std::rc::Rc;

use crate::lisp::Error;
use crate::lisp::token::{Kind, tokens};
use crate::source::{Source, Span};

const ARITHMETIC: [&str; 11] = ["+", "-", "*", "/", "<", ">", "<=", ">=", "=", "==", "def"];

/// A bracket that is open.
#[derive(Default)]
struct Group<'a> {
    bracket: &'a str,
    /// Its first word, if it is a call.
    function: Option<&'a str>,
    items: usize,
    /// Each stretch of numbers that have nothing but a comma between them.
    runs: Vec<Range<usize>>,
    is_ignored: bool,
}

pub fn numbers_with_commas(source: &Rc<Source>) -> Vec<Error> {
    let text = source.text.as_str();
    let has_any = text.as_bytes().array_windows().any(|[before, comma, after]| {
        *comma == b',' && before.is_ascii_digit() && after.is_ascii_digit()
    });
    if !has_any {
        return Vec::new();
    }

    let mut doubts = Vec::new();
    let mut open: Vec<Group> = Vec::new();
    let mut is_discarded = false;
    for (kind, at) in tokens(text) {
        let token = &text[at.clone()];
        let is_ignored = is_discarded || open.last().is_some_and(|group| group.is_ignored);
        is_discarded = token == "#_";

        match (kind, open.last_mut()) {
            (Kind::Comment | Kind::Prefix, _) => {}
            (Kind::Close, _) => {
                let group = open.pop().unwrap_or_default();
                let slips = group.runs.iter().filter(|run| group.means_one(&text[(*run).clone()]));
                doubts.extend(slips.map(|run| doubt(Span::new(source, run.clone()))));
            }
            (Kind::Open, around) => {
                around.into_iter().for_each(|group| group.items += 1);
                open.push(Group { bracket: token, is_ignored, ..Group::default() });
            }
            (_, Some(group)) => group.add(text, at),
            (_, None) => {}
        }
    }
    doubts
}

impl<'a> Group<'a> {
    fn add(&mut self, text: &'a str, at: Range<usize>) {
        let word = &text[at.clone()];
        let is_number = word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());

        match self.runs.last_mut() {
            Some(run) if is_number && &text[run.end..at.start] == "," => {
                run.end = at.end;
                return;
            }
            _ if is_number => self.runs.push(at),
            _ if self.items == 0 && self.bracket.ends_with('(') => {
                self.function = Some(word);
                self.is_ignored |= word == "comment";
            }
            _ => {}
        }
        self.items += 1;
    }

    /// Whether a run is one number. `[100,200]` and `(range 1,100)` are rightly two.
    fn means_one(&self, run: &str) -> bool {
        let mut parts = run.trim_start_matches('-').split(',');
        let first = parts.next().unwrap_or_default();
        let rest: Vec<&str> =
            parts.map(|part| part.split('.').next().unwrap_or_default()).collect();
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());

        let is_grouped = (1..=3).contains(&first.len())
            && is_digits(first)
            && !first.starts_with('0')
            && !rest.is_empty()
            && rest.iter().all(|part| part.len() == 3 && is_digits(part));
        if self.is_ignored || !is_grouped {
            return false;
        }

        // Nobody writes 000 or 050 alone. Else it shows by the spaces between the other items.
        let has_zeros = rest.iter().any(|part| part.starts_with('0'));
        let is_set_apart = self.runs.len() > 1 && self.bracket != "{";
        let is_operand =
            self.function.is_some_and(|name| ARITHMETIC.contains(&name)) && self.items > 2;

        // Alone, `1,500` is an amount, where `100,200` and `1,100` are as likely two.
        let is_amount = first.len() < 3 && rest[0] != "100" && self.bracket != "{";
        has_zeros || is_set_apart || is_operand || (is_amount && self.function != Some("range"))
    }
}

fn doubt(place: Span) -> Error {
    let written = &place.source.text[place.bytes.clone()];
    Error::doubt(format!("`{written}` is more than one number, since a comma counts as a space"))
        .with_help(format!("write {}", written.replace(',', "")))
        .at(Some(&place))
}
