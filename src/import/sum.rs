//! The columns of a field: one, or for an amount several, as in `Result - Rake`.

use serde::{Deserialize, Serialize};

use super::sheet::Sheet;
use super::table::numbered;
use crate::track::words::{choices, quoted};
use crate::track::{Result, refuse};

const OPERATORS: [char; 3] = ['+', '-', '−'];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Plus(usize),
    Minus(usize),
}

impl Term {
    pub fn column(self) -> usize {
        let (Self::Plus(column) | Self::Minus(column)) = self;
        column
    }

    pub fn is_minus(self) -> bool {
        matches!(self, Self::Minus(_))
    }

    pub fn with_column(self, column: usize) -> Self {
        if self.is_minus() { Self::Minus(column) } else { Self::Plus(column) }
    }

    fn negated(self) -> Self {
        if self.is_minus() { Self::Plus(self.column()) } else { Self::Minus(self.column()) }
    }
}

/// Empty if no column is the field.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sum(pub Vec<Term>);

impl Sum {
    pub fn of(column: usize) -> Self {
        Self(vec![Term::Plus(column)])
    }

    pub fn and(&self, term: Term) -> Self {
        Self([&self.0[..], &[term]].concat())
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|term| term.negated()).collect())
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|term| term.column())
    }

    pub fn has(&self, column: usize) -> bool {
        self.columns().any(|own| own == column)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it is more than one column as it stands.
    pub fn is_computed(&self) -> bool {
        !matches!(self.0[..], [] | [Term::Plus(_)])
    }

    /// Reads what a person has typed. A header that is spelt just so wins over a sum.
    pub fn parse(typed: &str, sheet: &Sheet) -> Result<Self> {
        let mut sum = Self::default();
        let mut rest = typed.trim();

        while !rest.is_empty() {
            let (term, after) = first_term(rest, sheet)?;
            if sum.has(term.column()) {
                refuse!(
                    "{} counts {} twice: name it once",
                    quoted(typed),
                    sheet.quoted(term.column())
                );
            }
            sum.0.push(term);
            rest = after.trim_start();
        }
        Ok(sum)
    }

    /// As [`Self::parse`] reads it.
    pub fn spelt(&self, sheet: &Sheet) -> String {
        self.joined("-", |column| sheet.handle(column))
    }

    /// For a sentence.
    pub fn in_words(&self, sheet: &Sheet) -> String {
        self.joined("−", |column| sheet.title(column))
    }

    fn joined(&self, minus: &str, name: impl Fn(usize) -> String) -> String {
        let mut text = String::new();
        for term in &self.0 {
            match (text.is_empty(), term.is_minus()) {
                (true, false) => {}
                (true, true) => text += minus,
                (false, false) => text += " + ",
                (false, true) => text += &format!(" {minus} "),
            }
            text += &name(term.column());
        }
        text
    }
}

/// The term with the longest name at the start of `text`, and what follows it.
fn first_term<'t>(text: &'t str, sheet: &Sheet) -> Result<(Term, &'t str)> {
    let unsigned = text.strip_prefix(OPERATORS).unwrap_or(text).trim_start();
    let is_minus = text.starts_with(['-', '−']);

    // A header may itself begin with a sign, as "+/-" does.
    for (name, rest) in splits(text) {
        if let Some(column) = sheet.headers.iter().position(|header| header.text == name)
            && (rest.is_empty() || unsigned.len() < text.len())
        {
            return Ok((Term::Plus(column), rest));
        }
    }
    for (name, rest) in splits(unsigned) {
        if let Some(column) = column_called(name, sheet) {
            return Ok((if is_minus { Term::Minus(column) } else { Term::Plus(column) }, rest));
        }
    }

    let name = unsigned.split(" - ").next().and_then(|it| it.split(" + ").next()).unwrap_or(text);
    refuse!("it has no column {}: {}", quoted(name), choices(name, &sheet.names()))
}

/// The ways to cut `text` into a name and the rest, the longest name first.
fn splits(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let operators: Vec<usize> = text.match_indices(OPERATORS).map(|(at, _)| at).take(50).collect();
    let ends = operators.into_iter().chain([text.len()]).rev();
    ends.map(|end| (text[..end].trim(), &text[end..])).filter(|(name, _)| !name.is_empty())
}

fn column_called(name: &str, sheet: &Sheet) -> Option<usize> {
    let headers = &sheet.headers;
    let exact = headers.iter().position(|header| header.text == name);

    // Punctuation is otherwise ignored, but an operator is meant.
    let is_sum = name.contains(['+', '−']) || name.contains(" -") || name.ends_with('-');
    let called = headers.iter().position(|header| {
        header.text.to_lowercase() == name.to_lowercase() || (!is_sum && header.is_called(name))
    });
    exact.or(called).or(numbered(name, headers.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::fields::Header;
    use crate::track::error::assert_fails;

    fn sheet() -> Sheet {
        let headers = ["Buy-in", "Fee", "Prize", "Prize - Fee", "", "+/-"].map(Header::read);
        Sheet { headers: headers.into(), ..Sheet::default() }
    }

    #[test]
    fn a_sum_is_read_around_the_dashes_in_headers() {
        use Term::{Minus, Plus};
        for (typed, terms) in [
            ("prize - buy in - FEE", &[Plus(2), Minus(0), Minus(1)][..]),
            ("Buy-in+Fee", &[Plus(0), Plus(1)]),
            ("Prize - Fee", &[Plus(3)]),
            ("-Prize + 5", &[Minus(2), Plus(4)]),
            ("+/-", &[Plus(5)]),
            ("+/- − Fee", &[Plus(5), Minus(1)]),
            ("", &[]),
        ] {
            let sum = Sum::parse(typed, &sheet()).unwrap();
            assert_eq!(sum.0, terms, "{typed}");
            assert_eq!(Sum::parse(&sum.spelt(&sheet()), &sheet()).unwrap(), sum, "{typed}");
        }
    }

    #[test]
    fn a_slip_in_a_sum_is_named() {
        assert_fails(Sum::parse("Prize + Fe - Buy-in", &sheet()), "no column \"Fe\"");
        assert_fails(Sum::parse("Fee + Prize + fee", &sheet()), "counts \"Fee\" twice");
        assert_fails(Sum::parse("Prize -", &sheet()), "no column");
    }
}
