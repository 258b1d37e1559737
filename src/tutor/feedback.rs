//! What the learner is told: a step's task, and how their function did.

use serde_json::Value as Json;

use super::check::{Checker, Failure, Verdict};
use super::course::{Case, Step};
use crate::report::{Style, Text};
use crate::shell::Language;
use crate::shell::help::highlighted;

/// A value as it is written in `language`, cut short if it is long.
fn notation(value: &Json, language: Language) -> String {
    const MOST_ITEMS: usize = 30;
    match value {
        Json::Null => language.pick("()", "nil").to_owned(),
        Json::Array(items) => {
            let shown = items.iter().take(MOST_ITEMS).map(|item| notation(item, language));
            let shown: Vec<String> =
                shown.chain((items.len() > MOST_ITEMS).then(|| "…".to_owned())).collect();
            language.pick(format!("[{}]", shown.join(", ")), format!("({})", shown.join(" ")))
        }
        _ => value.to_string().chars().take(200).collect(),
    }
}

fn call(step: &Step, case: &Case, language: Language) -> Text {
    let quote = |arg: &Json| if arg.is_array() { language.pick("", "'") } else { "" };
    let args: Vec<String> =
        case.iter().map(|arg| format!("{}{}", quote(arg), notation(arg, language))).collect();
    let name = step.function(language);
    highlighted(
        &language.pick(
            format!("{name}({})", args.join(", ")),
            crate::lisp::core::usage(&name, &args.join(" ")),
        ),
        language,
    )
}

fn value(value: &Json, language: Language) -> Text {
    highlighted(&notation(value, language), language)
}

/// The task, its examples, the ideas that it needs, and a start.
pub fn task(checker: &Checker, language: Language) -> Text {
    let (step, (language, version)) = (checker.step, checker.step.version(language));
    let example = |(case, answer): &(Case, Json)| {
        Text::join(
            [
                call(step, case, language),
                Text::styled(Style::Faint, "gives"),
                value(answer, language),
            ],
            " ",
        )
    };
    let parts = [
        Text::prose(&step.task.replace("{function}", &step.function(language))),
        Text::join(checker.examples().iter().take(3).map(example), "\n")
            .indented(Style::Plain, "    "),
        Text::prose(&version.ideas),
    ];
    Text::join(parts.into_iter().filter(|part| !part.is_empty()), "\n\n")
}

pub fn code(text: &str, language: Language) -> Text {
    highlighted(text.trim(), language).indented(Style::Plain, "    ")
}

impl Verdict {
    pub fn to_text(&self, step: &Step, language: Language) -> Text {
        let name = step.function(language);
        match self {
            Verdict::Passed { cases } => Text::styled(Style::Good, format!("✓ {name} is right"))
                .with(Style::Faint, format!(" on all {cases} cases")),
            Verdict::Undefined(None) => {
                Text::styled(Style::Bad, format!("✗ {name} is not defined yet"))
            }
            Verdict::Undefined(Some(error)) => {
                let why = Text::plain(error.report()).indented(Style::Plain, "    ");
                Text::join(
                    [Text::styled(Style::Bad, format!("✗ {name} could not be loaded")), why],
                    "\n",
                )
            }
            Verdict::Failed(failure) => failure.to_text(step),
        }
    }
}

impl Failure {
    fn to_text(&self, step: &Step) -> Text {
        let language = self.language;
        let labelled = |label: &str, text: Text| {
            Text::join([Text::styled(Style::Faint, format!("{label:11}")), text], " ")
        };
        let got = match &self.got {
            Ok(got) => labelled("but gave", value(got, language)),
            Err(error) => {
                Text::styled(Style::Faint, "but failed\n").with(Style::Plain, error.report())
            }
        };
        let details = [
            call(step, &self.case, language),
            labelled("should give", value(&self.expected, language)),
            got,
            self.working.clone(),
        ];
        let details = Text::join(details.into_iter().filter(|part| !part.is_empty()), "\n")
            .indented(Style::Plain, "    ");
        let title =
            Text::styled(Style::Bad, format!("✗ {} is not right yet", step.function(language)));
        let hint = self
            .hint
            .as_deref()
            .or_else(|| self.general_hint())
            .map(|hint| Text::prose(&format!("Hint: {hint}")));
        Text::join([title, details].into_iter().chain(hint), "\n")
    }

    /// For slips that can be made in any step.
    fn general_hint(&self) -> Option<&'static str> {
        match (&self.expected, self.got.as_ref().ok()?, self.language) {
            (Json::Bool(_), Json::Bool(_), _) => None,
            (Json::Bool(_), _, Language::Lisp) => Some(
                "The answer must be a boolean, `true` or `false` itself. `(boolean x)` turns any value into one.",
            ),
            (_, Json::Null, Language::Rhai) => Some(
                "The function gave nothing back. Its last line must be the answer itself, not a `let` or a `print`.",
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
