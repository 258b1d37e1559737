//! What `:help` says of a name.

use crate::builtins::{self, Builtin};
use crate::lisp::{self, Meaning, Name};
use crate::report::{Style, Text};
use crate::shell::runtime::Runtime;
use crate::shell::runtime::vocabulary::{self, natives};
use crate::shell::view::coloured;
use crate::shell::{Language, syntax};
use crate::spelling;

fn user_help(runtime: &Runtime, name: &str) -> Option<Text> {
    let rhai_name = spelling::in_rhai(name).unwrap_or_default();
    let var = runtime.names().lisp_definition(name);
    let (usages, doc) = if let Some(var) = var {
        let doc = var.doc.borrow().clone().unwrap_or_default();
        (vocabulary::usages(runtime, var.name.as_str(), Language::Lisp), doc)
    } else {
        runtime.names().definer(&rhai_name)?;
        let usages = vocabulary::usages(runtime, &rhai_name, Language::Rhai);
        let library = runtime.rhai().library();
        let comments = library.overloads(&rhai_name).flat_map(|function| &function.comments);
        (usages, uncommented(&comments.map(|it| it.as_str()).collect::<Vec<_>>().join("\n")))
    };
    Some(entry(&if usages.is_empty() { vec![name.to_owned()] } else { usages }, &doc))
}

fn core_help(runtime: &Runtime, name: &str) -> Option<Text> {
    let core = match runtime.lisp().resolve(Name::new(name)) {
        Some(Meaning::Core(core)) => core,
        _ => lisp::core::all()
            .find(|core| core.name == name || core.name.rsplit('/').next() == Some(name))?,
    };
    Some(entry(&[core.usage()], core.doc))
}

#[rustfmt::skip]
const KEYWORDS: [(&str, &str, &str); 12] = [
    ("let", "let total = 0;", "Gives a value a name. Later, `total = 5;` or `total += 5;` changes it."),
    ("const", "const LIMIT = 600;", "Gives a value a name for good. A function reads it as `global::LIMIT`."),
    ("fn", "fn twice(n) { n * 2 }", "Defines a function. The last value in its body is its answer."),
    ("if else", "if n > 0 { \"won\" } else { \"lost\" }", "Runs the first body if the test is true, and otherwise the second. `else if` asks again."),
    ("for", "for card in hand { print(card); }", "Runs the body for each item of a list, or of a range such as `0..3`."),
    ("in", "11 in hand", "Whether a list holds an item, or a map a key. It is also part of `for`."),
    ("while", "while n > 0 { n -= 1; }", "Runs the body for as long as the test is true."),
    ("loop break continue", "loop { if done { break; } }", "Runs the body until a `break`. In any loop, `continue` goes on with the next turn."),
    ("return", "return total;", "Ends the function at once, with this answer."),
    ("switch", "switch card { 11 => \"jack\", _ => \"other\" }", "Gives what stands after the first case that equals the value; `_` is any."),
    ("try catch throw", "try { throw \"misdeal\" } catch (problem) { print(problem) }", "`throw` raises an error, and `catch` runs if the body of its `try` has."),
    ("import", "import \"house\" as house;", "Loads a file, whose functions are then called as `house::name(…)`."),
];

fn rhai_help(runtime: &Runtime, name: &str) -> Option<Text> {
    if let Some((_, usage, doc)) =
        KEYWORDS.iter().find(|(words, ..)| words.split(' ').any(|it| it == name))
    {
        return Some(entry(&[(*usage).to_owned()], doc));
    }
    let mut natives = natives(runtime, Some(name));
    natives.sort_by_key(|(_, params, doc)| {
        (doc.is_empty(), !params.starts_with("array"), params.len())
    });
    let doc = uncommented(&natives.first()?.2);
    let usages = vocabulary::usages(runtime, name, Language::Rhai);
    Some(entry(&usages[..usages.len().min(6)], doc.split("\n\n").next().unwrap_or("")))
}

fn uncommented(comments: &str) -> String {
    comments
        .lines()
        .map(|line| line.trim_start_matches(['/', '*', ' ']))
        .collect::<Vec<_>>()
        .join("\n")
}

pub(in crate::shell) fn entry(usages: &[String], doc: &str) -> Text {
    let mut text = Text::styled(Style::Strong, usages.join("   "));
    if !doc.is_empty() {
        text.push(Style::Plain, "\n").append(Text::prose(doc).indented(Style::Plain, "  "));
    }
    text
}

fn builtin_help(builtin: &Builtin) -> Text {
    let builtins::Example { rhai, lisp, gives } = builtin.example;
    let prompted = |code: &str, language: Language| {
        Text::join([Text::styled(Style::Faint, ">"), highlighted(code, language)], " ")
    };
    let lines = [
        prompted(lisp, Language::Lisp),
        prompted(rhai, Language::Rhai),
        coloured(gives, Language::Rhai),
    ];
    let example = Text::join(lines.into_iter().filter(|line| !line.is_empty()), "\n")
        .indented(Style::Plain, "  ");
    Text::join([entry(&builtin.usages(), builtin.doc), example], "\n\n")
}

/// Source code in colour.
pub fn highlighted(code: &str, language: Language) -> Text {
    syntax::styled(code, language)
        .into_iter()
        .fold(Text::new(), |text, (style, piece)| text.with(style, piece))
}

/// The built-ins by topic, in one language's spelling.
pub fn overview(language: Language) -> Text {
    let topic = |(title, builtins): &(&str, &[Builtin])| {
        let names: Vec<String> = builtins
            .iter()
            .filter(|builtin| language == Language::Rhai || builtin.is_in_lisp())
            .map(|builtin| language.pick(builtin.name.to_owned(), builtin.lisp_name()))
            .collect();
        let list = Text::prose(&names.join(" ")).indented(Style::Plain, "  ");
        (!names.is_empty()).then(|| Text::join([Text::styled(Style::Strong, title), list], "\n"))
    };
    Text::join(builtins::TOPICS.iter().filter_map(topic), "\n")
}

/// All that is known of a name. Where both languages have one of their own, `preferred` leaves the other out.
pub(in crate::shell) fn on(
    runtime: &Runtime,
    name: &str,
    preferred: Option<Language>,
) -> Option<Text> {
    let builtin = spelling::in_rhai(name).and_then(|name| builtins::find(&name)).map(builtin_help);
    let [in_lisp, in_rhai] = match (preferred, core_help(runtime, name), rhai_help(runtime, name)) {
        (Some(language), Some(lisp), Some(rhai)) => [Some(language.pick(rhai, lisp)), None],
        (Some(Language::Rhai), Some(lisp), None) => {
            let label = Text::styled(Style::Faint, "Only in the Lisp:");
            [builtin.is_none().then(|| Text::join([label, lisp], "\n")), None]
        }
        (_, lisp, rhai) => [lisp, rhai],
    };
    let found = [user_help(runtime, name), builtin, in_lisp, in_rhai];
    Some(Text::join(found.into_iter().flatten(), "\n\n")).filter(|text| !text.is_empty())
}
