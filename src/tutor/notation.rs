//! A case's values and its call, as they would be typed in either language.

use serde_json::Value as Json;

use super::course::{Case, Step};
use crate::report::Text;
use crate::shell::Language;
use crate::shell::editing::help::highlighted;
use crate::spelling;

/// A longer list is cut short.
pub const MOST_ITEMS: usize = 30;

fn listed(parts: impl ExactSizeIterator<Item = String>, gap: &str) -> String {
    let more = (parts.len() > MOST_ITEMS).then(|| "…".to_owned());
    parts.take(MOST_ITEMS).chain(more).collect::<Vec<_>>().join(gap)
}

fn written(value: &Json, language: Language) -> String {
    match value {
        Json::Null => language.pick("()", "nil").to_owned(),
        Json::Array(items) => {
            let items = items.iter().map(|item| written(item, language));
            let items = listed(items, language.pick(", ", " "));
            language.pick(format!("[{items}]"), format!("({items})"))
        }
        Json::Object(map) => {
            let entry = |(name, value): (&String, &Json)| {
                format!("{} {}", key(name, language), written(value, language))
            };
            format!("{}{}}}", language.pick("#{", "{"), listed(map.iter().map(entry), ", "))
        }
        _ => value.to_string().chars().take(200).collect(),
    }
}

/// A field's name is written as one, and other keys as text.
fn key(name: &str, language: Language) -> String {
    let is_field = rhai::is_valid_identifier(name) && !name.contains(char::is_uppercase);
    match (language, is_field) {
        (Language::Rhai, true) => format!("{name}:"),
        (Language::Rhai, false) => format!("{}:", Json::from(name)),
        (Language::Lisp, true) => format!(":{}", spelling::key_in_lisp(name)),
        (Language::Lisp, false) => Json::from(name).to_string(),
    }
}

pub fn value(value: &Json, language: Language) -> Text {
    highlighted(&written(value, language), language)
}

pub fn call(step: &Step, case: &Case, language: Language) -> Text {
    let quote = |arg: &Json| if arg.is_array() { language.pick("", "'") } else { "" };
    let args = case.iter().map(|arg| format!("{}{}", quote(arg), written(arg, language)));
    highlighted(&language.call(&step.function(language), args), language)
}
