//! Text that spells a number, as the cells of a sheet do.

use crate::lisp::{Error, Value};

/// The cure for text that was meant as a number.
pub const READ_AS_NUMBERS: &str = "read_csv gives numbers if it is asked to: `numbers: true`";

/// The number in text, as a sheet or a person writes one: `140`, `-7.5` or `1,000`.
pub fn number_in(text: &str) -> Option<f64> {
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_digit = |c: char| c.is_ascii_digit();
    let is_thousand = |group: &str| group.split('.').next().map(str::len) == Some(3);

    let is_figure = digits.starts_with(is_digit)
        && digits.ends_with(is_digit)
        && digits.split(',').skip(1).all(is_thousand);
    is_figure.then(|| text.replace(',', "").parse().ok())?
}

pub fn spells_number(text: &str) -> bool {
    number_in(text).is_some()
}

impl Value {
    /// Whether it is text that spells a number.
    pub(in crate::lisp) fn is_numeral(&self) -> bool {
        matches!(self, Value::Str(text) if spells_number(text))
    }
}

impl Error {
    /// Says how to get a number, if `found` is text that spells one.
    #[cold]
    pub(in crate::lisp) fn for_numeral(self, found: &Value) -> Self {
        if !found.is_numeral() {
            return self;
        }
        self.with_help(READ_AS_NUMBERS)
            .with_help("in the Lisp that is `{:numbers true}`, and `parse-double` reads one text")
    }
}
