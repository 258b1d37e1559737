//! Which language an entry is in.

use crate::lisp::{self, Meaning, Value};
use crate::shell::Language;
use crate::shell::bridge::variables;
use crate::shell::runtime::Runtime;
use crate::shell::runtime::vocabulary;
use crate::shell::syntax::{self, INFIX, by_look_among};

/// The language of a whole entry, given what the shell has defined.
pub fn detect(runtime: &Runtime, text: &str) -> Language {
    if is_lisp(runtime, text) { Language::Lisp } else { Language::Rhai }
}

fn is_lisp(runtime: &Runtime, text: &str) -> bool {
    let is_rhai =
        || syntax::too_deep(text).is_none() && runtime.rhai().engine().compile(text).is_ok();
    let looks_lisp = by_look_among(text, |word| is_syntax(runtime, word)) == Language::Lisp;
    let trimmed = text.trim();
    // Nearly all Rhai is told by its start, without being read as Lisp at all.
    let is_one_word =
        !trimmed.is_empty() && !trimmed.contains(|c: char| c.is_whitespace() || c == '(');
    if !is_one_word && !looks_lisp && !trimmed.starts_with(['(', '[', '{', '#']) {
        return !is_rhai() && is_lisp_data(runtime, text);
    }
    let Ok(forms) = lisp::read_unplaced(text) else { return looks_lisp && !is_rhai() };
    let is_single_quoted = trimmed.starts_with('\'') && trimmed.ends_with('\'');
    match &forms[..] {
        [] => true,
        // Nobody means the symbol `hi'`.
        [Value::Seq(_), ..] if is_single_quoted && !text.contains('(') => false,
        [Value::Seq(empty)] if empty.known_length() == Some(0) => false,
        [Value::Symbol(symbol)] => means_more_in_lisp(runtime, symbol.name),
        [Value::Nil | Value::Ratio(_)] => !is_rhai() || trimmed == "nil",
        [first @ Value::Seq(_), rest @ ..] if looks_lisp => {
            let next = rest.first().and_then(Value::symbol_name).unwrap_or("");
            let is_operand = next.starts_with(|c| "+-*/%=<>.!&|".contains(c));
            match (can_call(runtime, first), is_operand) {
                (true, false) => true,
                (true, true) => !is_rhai(),
                (false, true) => false,
                (false, false) => !(is_rhai() && could_be_meant_as_rhai(runtime, text)),
            }
        }
        [_] => !is_rhai() && (looks_lisp || !text.contains([',', ';'])),
        _ => looks_lisp && !is_rhai(),
    }
}

/// Whether the word is one of the core's macros or special forms, and no function of the user's.
fn is_syntax(runtime: &Runtime, word: &str) -> bool {
    lisp::core::find(word).is_some_and(|core| core.is_syntax())
        && runtime.names().definer(word).is_none()
}

/// `(str/join xs)` may parse as Rhai, but nobody means that: it starts with an unknown name,
/// and has no operator standing by itself.
fn could_be_meant_as_rhai(runtime: &Runtime, text: &str) -> bool {
    let first =
        text.split(|c| !syntax::is_rhai_word(c)).find(|word| !word.is_empty()).unwrap_or("");
    let is_known = lisp::looks_like_number(first)
        || syntax::RHAI_KEYWORDS.contains(&first)
        || vocabulary::rhai_variables(runtime).iter().any(|name| name == first);
    is_known
        || text.contains(';')
        || text.split_whitespace().any(|word| INFIX.contains(&word))
        || !text.trim().contains(' ')
}

/// Whether text that Rhai refuses is a literal followed by Lisp forms, as in `1 (inc 1)`.
fn is_lisp_data(runtime: &Runtime, text: &str) -> bool {
    matches!(lisp::read_unplaced(text).as_deref(), Ok([first, next, ..]) if first.symbol_name().is_none() && can_call(runtime, next))
}

/// A lone name is Lisp's if Lisp set it last, or if Rhai would not know it.
fn means_more_in_lisp(runtime: &Runtime, name: lisp::Name) -> bool {
    let text = name.as_str();
    let is_rhais = runtime.rhai().variable_names().iter().any(|known| known == text)
        || runtime.names().definer(text) == Some(Language::Rhai);
    let starts_unknown = |(start, _): (&str, &str)| {
        start.starts_with(char::is_alphabetic)
            && !vocabulary::rhai_variables(runtime).iter().any(|known| known == start)
    };
    let cannot_be_rhai = || {
        (text.split_once('-').is_some_and(starts_unknown)
            || runtime.rhai().engine().compile(text).is_err())
            && !text.contains(['=', '.', ';', '+', '*'])
    };
    runtime.names().is_lisps(name)
        || (!is_rhais
            && (runtime.lisp().resolve(name).is_some()
                || runtime.lisp().class(name).is_some()
                || cannot_be_rhai()))
}

fn holds_lookup(runtime: &Runtime, var: &lisp::Var) -> bool {
    runtime.names().is_lisps(var.name) && matches!(var.value(), Ok(Value::Map(_) | Value::Set(_)))
}

/// Whether `form` is a list whose head is a function, a macro or a special form.
fn can_call(runtime: &Runtime, form: &Value) -> bool {
    let (Value::Seq(_), Ok(items)) = (form, form.as_list()) else { return false };
    let has_infix =
        items.get(1).and_then(Value::symbol_name).is_some_and(|word| INFIX.contains(&word));
    match items.first() {
        // After `let count = 5`, `(count + 1)` is arithmetic.
        Some(Value::Symbol(head)) => match runtime.lisp().resolve(head.name) {
            Some(Meaning::Var(var)) if var.holds_data() => {
                let holds_closure = variables::for_lisp(runtime, head.name.as_str())
                    .is_some_and(|(_, is_function)| is_function);
                holds_closure
                    || (!has_infix && (var.function().is_some() || holds_lookup(runtime, &var)))
            }
            None => head.name.as_str().starts_with('.') || head.name.as_str().ends_with('.'),
            Some(_) => true,
        },
        Some(head @ Value::Seq(_)) => !has_infix && can_call(runtime, head),
        Some(Value::Keyword(_) | Value::Set(_) | Value::Map(_)) | None => true,
        Some(_) => false,
    }
}
