//! What a file leaves open, and the ways to settle it.

use std::fmt;

#[derive(Debug, Clone)]
pub struct Question {
    pub doubt: String,
    /// The way out, in the flags of `cardsh import`.
    flags: String,
    /// The same for a front end that has buttons.
    pub choices: Vec<Choice>,
}

/// A value for one of an import's options.
#[derive(Debug, Clone)]
pub struct Choice {
    pub label: String,
    pub option: &'static str,
    /// None if it has to be typed.
    pub value: Option<String>,
}

impl Question {
    pub fn new(doubt: impl Into<String>, flags: impl Into<String>) -> Self {
        Self { doubt: doubt.into(), flags: flags.into(), choices: Vec::new() }
    }

    /// Between two values of an option, each with its label.
    pub fn either(doubt: String, option: &'static str, [a, b]: [(&str, &str); 2]) -> Self {
        let flags = format!("add --{option} {} or --{option} {}", a.0, b.0);
        Self::new(doubt, flags).offering(a.1, option, a.0).offering(b.1, option, b.0)
    }

    pub fn offering(mut self, label: &str, option: &'static str, value: &str) -> Self {
        self.choices.push(Choice { label: label.to_owned(), option, value: Some(value.into()) });
        self
    }

    pub fn offering_each(self, option: &'static str, values: &[impl AsRef<str>]) -> Self {
        values.iter().fold(self, |this, it| this.offering(it.as_ref(), option, it.as_ref()))
    }

    pub fn offering_column(self, label: &str, field: &str, header: &str) -> Self {
        self.offering(label, "column", &format!("{field}={header}"))
    }

    pub fn asking_for(mut self, label: &str, option: &'static str) -> Self {
        self.choices.push(Choice { label: label.to_owned(), option, value: None });
        self
    }
}

impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.doubt, self.flags)
    }
}
