//! What a file leaves open, and the ways to settle it.

use super::fields::Field;
use super::options::Answer;
use super::sheet::Sheet;
use super::sum::Sum;
use super::total::Total;
use crate::track::identity::Fingerprint;

/// All that stands between a reading and the log.
#[derive(Debug, Clone, Default)]
pub struct Questions {
    /// What only an answer can settle, such as the order of dates.
    pub choices: Vec<Question>,
    /// What may be accepted as it is read.
    pub doubts: Vec<Question>,
}

#[derive(Debug, Clone)]
pub struct Question {
    pub cause: String,
    pub offers: Vec<Offer>,
    /// An answer that has to be typed.
    pub blank: Option<Blank>,
    pub(super) is_choice: bool,
    /// Whether the total depends on the answer.
    pub(super) bears_on_total: bool,
    /// What accepting it is remembered by. A new row that has the same fault adds a mark.
    pub(super) marks: Vec<i64>,
}

/// Another reading, and the answers that make it.
#[derive(Debug, Clone)]
pub struct Offer {
    pub label: String,
    pub answers: Vec<Answer>,
    /// None while another choice keeps it from being known.
    pub total: Option<Total>,
}

#[derive(Debug, Clone, Copy)]
pub struct Blank {
    pub label: &'static str,
    pub option: &'static str,
    /// What stands for the value in a flag.
    pub placeholder: &'static str,
}

impl Questions {
    pub(super) fn ask(&mut self, question: Question) {
        self.choices.push(Question { is_choice: true, ..question });
    }

    pub(super) fn doubt(&mut self, question: Question) {
        self.doubts.push(question);
    }
}

impl Question {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        let cause = cause.into();
        let marks = vec![Fingerprint::new().text(Some(&cause)).finish()];
        Self {
            cause,
            offers: Vec::new(),
            blank: None,
            is_choice: false,
            bears_on_total: true,
            marks,
        }
    }

    /// For a cause whose words change as the sheet grows. Accepting it holds for these subjects.
    pub(super) fn about(self, kind: &str, subjects: impl IntoIterator<Item = String>) -> Self {
        let mark = |subject| Fingerprint::new().text(Some(kind)).text(Some(subject)).finish();
        Self { marks: subjects.into_iter().map(mark).collect(), ..self }
    }

    /// For a choice that moves sessions to other days, but changes no amount.
    pub(super) fn of_days(self) -> Self {
        Self { bears_on_total: false, ..self }
    }

    pub(super) fn offering(
        self,
        label: impl Into<String>,
        option: &'static str,
        value: &str,
    ) -> Self {
        self.offering_all(label, vec![Answer::new(option, value)])
    }

    pub(super) fn offering_all(mut self, label: impl Into<String>, answers: Vec<Answer>) -> Self {
        self.offers.push(Offer { label: label.into(), answers, total: None });
        self
    }

    pub(super) fn offering_each(
        mut self,
        option: &'static str,
        values: &[impl AsRef<str>],
    ) -> Self {
        for value in values {
            self = self.offering(value.as_ref(), option, value.as_ref());
        }
        self
    }

    /// Offers to read `sum` as `field`.
    pub(super) fn offering_sum(self, field: Field, sum: &Sum, sheet: &Sheet) -> Self {
        let label = match sum.is_empty() {
            true => format!("No column is the {}", field.in_words()),
            false => format!("The {} is {}", field.in_words(), sum.in_words(sheet)),
        };
        self.offering_all(label, vec![Answer::column(field, &sum.spelt(sheet))])
    }

    pub(super) fn offering_column(self, field: Field, column: usize, sheet: &Sheet) -> Self {
        self.offering_sum(field, &Sum::of(column), sheet)
    }

    pub(super) fn or_typed(
        self,
        label: &'static str,
        option: &'static str,
        placeholder: &'static str,
    ) -> Self {
        Self { blank: Some(Blank { label, option, placeholder }), ..self }
    }
}

impl Offer {
    /// "The result is Result − Rake: 3 sessions, +1".
    pub fn in_words(&self) -> String {
        match &self.total {
            Some(total) => format!("{}: {total}", self.label),
            None => self.label.clone(),
        }
    }

    pub fn as_flags(&self) -> String {
        self.answers.iter().map(Answer::as_flag).collect::<Vec<_>>().join(" ")
    }
}
