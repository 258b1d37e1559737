//! What the learner is told: a step's task, and how their function did.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::check::{Failure, Verdict, is_miscased};
use super::course::{Case, Step};
use super::examiner::Outcome;
use super::notation::{call, value};
use super::texts::{Texts, differ, name};
use crate::builtins::LISP_FUNCTION;
use crate::lisp::ErrorKind;
use crate::report::{PROSE_WIDTH, Style, Text, count_of};
use crate::shell::editing::help::highlighted;
use crate::shell::{Error, Language};
use crate::spelling;

/// The columns for what stands behind a margin of four.
const WIDTH: usize = PROSE_WIDTH - 1;
const MOST_EXAMPLES: usize = 3;
/// No further example is begun after so many lines.
const EXAMPLE_LINES: usize = 3;
const PRINTED_LINES: usize = 6;

/// What the step asks for, and its examples.
pub fn task(step: &Step, examples: &[(Case, Json)], language: Language) -> Text {
    let example = |(case, answer): &(Case, Json)| {
        let call = call(step, case, language);
        let answer =
            Text::join([Text::styled(Style::Faint, "gives"), value(answer, language)], " ");
        if call.width() + 1 + answer.width() <= WIDTH {
            return Text::join([call, answer], " ");
        }
        let answer = answer.wrapped(WIDTH - 2, "  ").indented(Style::Plain, "  ");
        Text::join([call.wrapped(WIDTH, "    "), answer], "\n")
    };
    let mut lines = 0;
    let has_room = |example: &Text| {
        let before = lines;
        lines += example.height();
        before < EXAMPLE_LINES
    };
    let examples = examples.iter().take(MOST_EXAMPLES).map(example).take_while(has_room);
    let asked = Text::prose(&step.task.replace("{function}", &step.function(language)));
    Text::join([asked, Text::join(examples, "\n").indented(Style::Plain, "    ")], "\n")
}

/// For a function that is not the step's, and that the step's does not use.
pub fn another_name(rhai_name: &str, step: &Step, language: Language) -> Text {
    let name = language.pick(rhai_name.to_owned(), spelling::in_lisp(rhai_name));
    let wanted = step.function(language);
    let is_near = is_miscased(rhai_name, &step.function(Language::Rhai));
    let why =
        if is_near { " A capital letter makes it another name: write it just so." } else { "" };
    Text::prose(&format!(
        "You have defined `{name}`. This step is waiting for a function called `{wanted}`.{why}"
    ))
}

/// After a pass: the course's solution, unless the learner's is the same, and the step's idea.
pub fn model_answer(step: &Step, own: &Texts) -> Text {
    let parts = own.parts();
    let function = parts.iter().rfind(|it| name(it) == Some(&step.function(Language::Rhai)));
    let (language, version) = step.version(function.map(|it| it.language).unwrap_or_default());
    let is_same = |text: &str| !differ(text, &version.solution, language);
    let is_new = !is_same(own.text(language)) && !function.is_some_and(|it| is_same(&it.text));
    let label = Text::styled(Style::Faint, "Compare it with the course's answer:");
    let model = is_new.then(|| [label, code(&version.solution, language)]);
    Text::join_present(model.into_iter().flatten().chain([Text::prose(&step.takeaway)]), "\n")
}

pub fn no_function(step: &Step, language: Language) -> Text {
    let (language, version) = step.version(language);
    let what =
        format!("`{}` is a variable now, but the step needs a function:", step.function(language));
    Text::join([Text::prose(&what), code(&version.starter, language)], "\n")
}

pub fn not_right(step: &Step, language: Language) -> Text {
    Text::styled(Style::Bad, format!("✗ {} is not right yet", step.function(language)))
}

pub fn code(text: &str, language: Language) -> Text {
    highlighted(text.trim(), language).indented(Style::Plain, "    ")
}

/// Each of the errors once. A limit may stop the same code at another place each time.
pub fn distinct(errors: &[Error]) -> Vec<&Error> {
    let mut seen = HashSet::new();
    let identity = |it: &Error| if it.stop().is_some() { it.to_string() } else { it.report() };
    errors.iter().filter(|error| seen.insert(identity(error))).collect()
}

pub fn load_errors(errors: &[Error]) -> Text {
    Text::join(distinct(errors).into_iter().map(Error::to_text), "\n")
}

impl Outcome {
    pub fn to_text(&self, step: &Step, language: Language) -> Text {
        let parts = [self.verdict.to_text(step, language), load_errors(&self.load_errors)];
        Text::join_present(parts, "\n")
    }
}

impl Verdict {
    pub fn to_text(&self, step: &Step, language: Language) -> Text {
        let name = step.function(language);
        let fault = |what: &str| Text::styled(Style::Bad, format!("✗ {name} {what}"));
        match self {
            Verdict::Passed { cases } => Text::styled(Style::Good, format!("✓ {name} is right"))
                .with(Style::Faint, format!(" on all {cases} cases")),
            Verdict::Undefined => fault("is not defined yet"),
            Verdict::Unloaded => fault("did not load"),
            Verdict::Parameters => {
                let wanted = count_of(step.parameters(), "parameter");
                let (language, version) = step.version(language);
                let title = fault(&format!("must have {wanted}, as here:"));
                Text::join([title, code(&version.starter, language)], "\n")
            }
            Verdict::Miscased(other) => {
                Text::join([fault("is not defined yet"), another_name(other, step, language)], "\n")
            }
            Verdict::Failed(failure) => failure.to_text(step),
            Verdict::Faulty(error) => {
                let title = Text::styled(Style::Bad, format!("✗ {} cannot be checked", step.id));
                Text::join([title, error.to_text().indented(Style::Plain, "    ")], "\n")
            }
        }
    }

    /// The mistake in one sentence, which is the same for all who make it.
    pub fn mistake(&self) -> Option<String> {
        Some(match self {
            Verdict::Passed { .. } | Verdict::Faulty(_) => return None,
            Verdict::Undefined | Verdict::Unloaded => return None,
            Verdict::Miscased(_) => "The function's name has other capitals.".to_owned(),
            Verdict::Parameters => "The function has the wrong number of parameters.".to_owned(),
            Verdict::Failed(failure) => match (failure.advice(), &failure.got) {
                (Some(advice), _) => advice.to_owned(),
                (None, Err(error)) => format!("It fails: {error}."),
                (None, Ok(_)) => {
                    "A wrong answer that is none of the course's known mistakes.".to_owned()
                }
            },
        })
    }
}

impl Failure {
    fn to_text(&self, step: &Step) -> Text {
        let language = self.language;
        let labelled = |label: &str, text: Text| {
            let label = Text::styled(Style::Faint, format!("{label:11}"));
            Text::join([label, text], " ").wrapped(WIDTH, &" ".repeat(12))
        };
        let block = |label: &str, text: &Text| match text.is_empty() {
            true => Text::new(),
            false => Text::join([Text::styled(Style::Faint, label), text.clone()], "\n"),
        };
        let got = match (&self.got, &self.written) {
            (_, Some(written)) => labelled("but gave", highlighted(written, language)),
            (Ok(got), _) => labelled("but gave", value(got, language)),
            (Err(error), _) => block("but failed", &Text::plain(error.report())),
        };
        let details = [
            call(step, &self.case, language).wrapped(WIDTH, "    "),
            labelled("should give", value(&self.expected, language)),
            got,
            block("Your code printed:", &self.start_of_printed()),
            block("How the right answer comes about:", &self.working),
        ];
        let details = Text::join_present(details, "\n").indented(Style::Plain, "    ");
        let hint = self.advice().map(|hint| Text::prose(&format!("Hint: {hint}")));
        Text::join([not_right(step, language), details].into_iter().chain(hint), "\n")
    }

    fn start_of_printed(&self) -> Text {
        let line = |line: &str| {
            Text::styled(Style::Faint, "│ ")
                .with(Style::Plain, line.chars().take(WIDTH - 2).collect::<String>())
        };
        let more = self.printed.lines().count().saturating_sub(PRINTED_LINES);
        let more = (more > 0).then(|| {
            Text::styled(Style::Faint, format!("│ … and {}", count_of(more, "more line")))
        });
        Text::join(self.printed.lines().take(PRINTED_LINES).map(line).chain(more), "\n")
    }

    fn advice(&self) -> Option<&str> {
        self.hint.as_deref().or_else(|| self.general_hint())
    }

    /// For slips that can be made in any step.
    fn general_hint(&self) -> Option<&'static str> {
        let has_met_nil = self.got.as_ref().is_err_and(|error| {
            matches!(error.kind(), ErrorKind::Nil | ErrorKind::NotCallable { is_nil: true })
        });
        if has_met_nil {
            return Some(
                "`nil` is what you get for a key that a map does not have, or for an item of an empty list.",
            );
        }
        match (&self.expected, self.got.as_ref().ok()?, self.language) {
            (Json::Bool(_), Json::Bool(_), _) => None,
            (_, got, Language::Lisp) if got.to_string().contains(LISP_FUNCTION) => Some(
                "The answer holds a function that was never called. A call is in round brackets, with the function first: `(+ n 1)`.",
            ),
            (Json::Bool(_), _, Language::Lisp) => Some(
                "The answer must be a boolean, `true` or `false` itself. `(boolean x)` turns any value into one.",
            ),
            (_, Json::Null, Language::Rhai) => Some(
                "The function gave nothing back. Its last line must be the answer itself, not a `let`, a `print`, or a change such as `push`.",
            ),
            (Json::Bool(_), _, Language::Rhai) => Some(
                "The answer must be a boolean, `true` or `false` itself, as a comparison such as `a == b` gives.",
            ),
            (Json::Array(items), Json::Null, Language::Lisp) if items.is_empty() => {
                Some("`nil` is not the same as the empty list, `()`.")
            }
            (_, Json::Null, Language::Lisp) => Some(
                "The function gave `nil`. Its last form must be the answer itself; `println` only shows a value.",
            ),
            _ => None,
        }
    }
}
