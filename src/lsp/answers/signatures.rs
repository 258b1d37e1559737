//! How the function around the cursor is called, and which argument is being typed.

use std::ops::Range;

use gen_lsp_types::{ActiveParameter, ParameterInformation, SignatureHelp, SignatureInformation};

use crate::lsp::cursor::Cursor;
use crate::prompt::callee;
use crate::shell::Language;
use crate::shell::syntax::{self, Kind, Tokens};

/// How many calls around the cursor are looked at.
const MOST_CALLS: usize = 10;

/// Those of the innermost call that has any.
pub fn signatures(cursor: &Cursor) -> Option<SignatureHelp> {
    let before = &cursor.text()[..cursor.offset];
    let mut brackets = syntax::open_brackets(before, cursor.language());
    brackets.retain(|bracket| before[bracket.clone()].ends_with('('));

    brackets.iter().rev().take(MOST_CALLS).find_map(|bracket| of_call(cursor, bracket))
}

fn of_call(cursor: &Cursor, bracket: &Range<usize>) -> Option<SignatureHelp> {
    let language = cursor.language();
    let end_of_name = match language {
        Language::Rhai => bracket.start,
        Language::Lisp => bracket.end + callee(cursor.text(), bracket, language).len(),
    };
    let function = Cursor::new(cursor.shell, cursor.document, end_of_name);
    let mut active = complete_arguments(&cursor.text()[bracket.end..cursor.offset], language);

    let mut usages: Vec<_> =
        function.meanings().into_iter().flat_map(|it| it.declared.usages).collect();
    if usages.is_empty() {
        usages = cursor.shell.vocabulary().usages(function.built_in_name()?, language);
        // What stands before the dot is a built-in's first argument, but `this` to a script's function.
        if function.is_after_dot() {
            active += 1;
        }
    }
    if usages.is_empty() {
        return None;
    }

    let fitting = usages.iter().position(|usage| parameters(usage).len() > active).unwrap_or(0);
    Some(SignatureHelp {
        signatures: usages.into_iter().map(signature).collect(),
        active_signature: Some(fitting as u32),
        active_parameter: Some(ActiveParameter::Int(active as u32)),
    })
}

fn signature(usage: String) -> SignatureInformation {
    SignatureInformation {
        parameters: Some(parameters(&usage)),
        label: usage,
        ..Default::default()
    }
}

/// Those of a usage such as `tip(net, rate)` or `(tip net & more)`.
fn parameters(usage: &str) -> Vec<ParameterInformation> {
    let words = usage.split(['(', ')', ',', ' ']).filter(|word| !matches!(*word, "" | "&"));

    let mut parameters = Vec::new();
    // The first word is the function's name.
    for word in words.skip(1) {
        parameters
            .push(ParameterInformation { label: word.to_owned().into(), documentation: None });
    }
    parameters
}

/// How many arguments are complete in what follows a call's opening bracket.
fn complete_arguments(inside: &str, language: Language) -> usize {
    let tokens = Tokens::of(inside, language);
    let outermost = (0..tokens.all.len()).filter(|&index| tokens.is_outermost(index));
    if language == Language::Rhai {
        return outermost.filter(|&index| tokens.word(index) == ",").count();
    }

    let mut forms: usize = 0;
    for index in outermost {
        let (kind, _) = &tokens.all[index];
        // A form that reaches the cursor is still being typed.
        let is_complete = tokens.bytes(index, tokens.end_of(index)).end < inside.len();
        if is_complete && *kind != Kind::Prefix {
            forms += 1;
        }
    }
    // The first form is the function.
    forms.saturating_sub(1)
}
