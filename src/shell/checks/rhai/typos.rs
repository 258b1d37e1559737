//! The slips that only the text shows: `=+`, `1,000`, and `${}` in plain quotes.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::code::Code;
use crate::lisp::Error;
use crate::shell::Language;
use crate::shell::syntax::{Kind, Tokens, is_rhai_word};
use crate::source::Span;

struct Text<'a> {
    code: &'a Code<'a>,
    tokens: Tokens<'a>,
    words: OnceCell<FxHashSet<&'a str>>,
    fills_templates: OnceCell<bool>,
    found: Vec<Error>,
}

pub fn find(code: &Code) -> Vec<Error> {
    let mut text = Text {
        code,
        tokens: Tokens::of(&code.source.text, Language::Rhai),
        words: OnceCell::new(),
        fills_templates: OnceCell::new(),
        found: Vec::new(),
    };
    for index in 0..text.tokens.all.len() {
        match text.tokens.word(index) {
            "=" => text.turned_operator(index),
            "(" | "[" => text.thousands(index),
            word if word.starts_with('"') => text.template(index),
            _ => {}
        }
    }
    text.found
}

impl<'a> Text<'a> {
    fn report(&mut self, bytes: Range<usize>, doubt: Error) {
        if self.found.len() < self.code.most_findings {
            self.found.push(doubt.at(Some(&Span::new(self.code.source, bytes))));
        }
    }

    /// The word so many tokens before the one at `index`.
    fn before(&self, index: usize, distance: usize) -> &'a str {
        index.checked_sub(distance).map_or("", |index| self.tokens.word(index))
    }

    /// What stands between a token and the next.
    fn gap_after(&self, index: usize) -> &'a str {
        let start = self.tokens.bytes(index, index).end;
        let end = self.tokens.bytes(index + 1, index + 1).start;
        &self.tokens.text[start..end]
    }

    /// `total =+ 5`, at its `=`.
    fn turned_operator(&mut self, index: usize) {
        let sign = self.tokens.word(index + 1);
        let is_hardly_meant = match sign {
            "+" => true,
            // `x=-1` and `x =-1` may well set a negative number.
            "-" => !self.gap_after(index + 1).is_empty(),
            _ => false,
        };
        // After any other mark, the `=` is part of a longer operator.
        let is_assignment = self.before(index, 1).ends_with(|c| is_rhai_word(c) || c == ']')
            && !matches!(self.before(index, 2), "let" | "const");

        if is_hardly_meant && is_assignment && self.gap_after(index).is_empty() {
            let doubt =
                Error::doubt(format!("`={sign}` assigns the value with a `{sign}` before it"))
                    .with_help(format!("to change the variable by that much, write `{sign}=`"));
            self.report(self.tokens.bytes(index, index + 1), doubt);
        }
    }

    /// `[1,000, 2]`, at its opening bracket.
    fn thousands(&mut self, opener: usize) {
        let mut commas = self.tokens.children(opener);
        commas.retain(|index| self.tokens.word(*index) == ",");

        // `1,500` is one number only in a list that otherwise has a space after each comma.
        let is_spaced = self.tokens.word(opener) == "["
            && commas.iter().any(|comma| self.is_followed_by_space(*comma))
            && commas.iter().all(|it| !self.gap_after(*it).is_empty() || self.is_in_number(*it));

        let mut told_up_to = 0;
        for comma in commas {
            if comma < told_up_to || !self.is_in_number(comma) {
                continue;
            }
            let is_padded = self.tokens.word(comma + 1).starts_with('0');
            let is_short = self.before(comma, 1).len() < 3;
            if is_padded || (is_spaced && is_short) {
                told_up_to = self.report_number(comma);
            }
        }
    }

    fn is_followed_by_space(&self, comma: usize) -> bool {
        let gap = self.gap_after(comma);
        gap == " " && self.tokens.word(comma + 1) != "]"
    }

    /// Whether a comma stands as it would between thousands.
    fn is_in_number(&self, comma: usize) -> bool {
        let front = self.before(comma, 1);
        let group = self.tokens.word(comma + 1).split('.').next().unwrap_or_default();
        self.tokens.word(comma) == ","
            && (1..=3).contains(&front.len())
            && group.len() == 3
            && front.bytes().chain(group.bytes()).all(|byte| byte.is_ascii_digit())
            && self.gap_after(comma - 1).is_empty()
            && self.gap_after(comma).is_empty()
    }

    /// Reports the number around a comma, and gives its last token.
    fn report_number(&mut self, comma: usize) -> usize {
        let mut first = comma - 1;
        while self.tokens.word(first).len() == 3 && self.is_in_number(first - 1) {
            first -= 2;
        }
        let mut last = comma + 1;
        while self.is_in_number(last + 1) {
            last += 2;
        }

        let bytes = self.tokens.bytes(first, last);
        let written = &self.tokens.text[bytes.clone()];
        let doubt =
            Error::doubt(format!("`{written}` is not one number: a comma parts values")).with_help(
                format!("write `{}` or `{}`", written.replace(',', ""), written.replace(',', "_")),
            );
        self.report(bytes, doubt);
        last
    }

    /// `"n is ${n}"`.
    fn template(&mut self, index: usize) {
        let quoted = self.tokens.word(index);
        // Text with a backtick may be code for `eval`.
        let Some((before, rest)) = quoted.split_once("${").filter(|_| !quoted.contains('`')) else {
            return;
        };
        let Some((inside, _)) = rest.split_once('}') else { return };
        if !self.is_code(inside.trim()) || self.fills_templates() {
            return;
        }

        let start = self.tokens.bytes(index, index).start + before.len();
        let doubt = Error::doubt("`${…}` is not filled in between plain quotes")
            .with_help("put the text between backticks, as in `n is ${n}`");
        self.report(start..start + "${}".len() + inside.len(), doubt);
    }

    /// Whether it would mean something here, unlike a shell's `HOME` or a price.
    fn is_code(&self, inside: &str) -> bool {
        let first = inside.split(|c| !is_rhai_word(c)).find(|word| !word.is_empty());
        let Some(first) = first else { return false };
        if first.starts_with(|c: char| c.is_ascii_digit()) {
            return inside.contains(['+', '-', '*', '/']);
        }

        let words = self.words.get_or_init(|| {
            let indexes = 0..self.tokens.all.len();
            let words = indexes.filter(|index| self.tokens.all[*index].0 == Kind::Word);
            words.map(|index| self.tokens.word(index)).collect()
        });
        words.contains(first) || inside.contains('(') || self.code.is_given(first)
    }

    /// Whether the code looks for `${` in text, and so has templates of its own.
    fn fills_templates(&self) -> bool {
        *self.fills_templates.get_or_init(|| {
            (0..self.tokens.all.len()).any(|index| {
                self.tokens.word(index).starts_with("\"${")
                    && matches!(
                        self.before(index, 2),
                        "replace" | "split" | "index_of" | "contains"
                    )
            })
        })
    }
}
