//! What a shell tells of its names: `:help`, `:vars` and `:source`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::editing::help::{entry, highlighted, on};
use super::runtime::names::LISP_ANSWER;
use super::runtime::{EitherValue, vocabulary};
use super::syntax::outline::{Piece, pieces};
use super::view::coloured;
use super::{Error, Language, Shell, Vocabulary};
use crate::builtins::{self, Builtin};
use crate::lisp::Value;
use crate::report::{Style, Text};
use crate::spelling;
use crate::suggest::nearest;

impl Shell {
    pub(crate) fn vocabulary(&self) -> Vocabulary {
        Vocabulary(Rc::clone(&self.runtime))
    }

    pub(crate) fn help(&self, name: &str, preferred: Option<Language>) -> Result<Text, Error> {
        let name = name.strip_suffix("()").unwrap_or(name);
        let is_named = |title: &str| {
            ["", "The ", "At the "]
                .iter()
                .any(|it| title.eq_ignore_ascii_case(&format!("{it}{name}")))
        };
        let topic = builtins::TOPICS.iter().find(|(title, _)| is_named(title));
        let listed = |it: &Builtin| {
            entry(&it.usages(), it.doc.split_inclusive(". ").next().unwrap_or_default())
        };
        let topic = || topic.map(|(_, builtins)| Text::join(builtins.iter().map(listed), "\n"));
        on(&self.runtime, name, preferred).or_else(topic).ok_or_else(|| {
            let names =
                [Language::Rhai, Language::Lisp].map(|language| self.vocabulary().all(language));
            Error::new(format!("there is no help on `{name}`"))
                .suggesting(nearest(name, names.concat()))
        })
    }

    /// The user's variables and functions, a line each.
    pub(crate) fn variables(&self) -> Result<Text, Error> {
        let runtime = &self.runtime;
        runtime.guarded(|| {
            let shown = |name: &str, value: String, language| {
                Text::join([Text::styled(Style::Strong, name), coloured(&value, language)], " = ")
            };
            let called = |usages: &[String], language| highlighted(&usages.join("  "), language);
            let mut lines = BTreeMap::new();
            let scope = runtime.rhai().scope();
            for (name, _, value) in scope.iter().flat_map(|scope| scope.iter_raw()) {
                if runtime.names().lisp_variable(name).is_none() {
                    let value = EitherValue::Rhai(value.clone()).printed(runtime, 8)?;
                    lines.insert(name.to_owned(), shown(name, value, Language::Rhai));
                }
            }
            for name in runtime.names().functions(Language::Rhai) {
                let usages = vocabulary::usages(runtime, &name, Language::Rhai);
                lines.insert(format!("{name}("), called(&usages, Language::Rhai));
            }
            let vars = runtime.names().lisp_definitions();
            for var in vars.iter().filter(|var| var.name.as_str() != LISP_ANSWER) {
                let line = match &Value::from(var.function()).usages()[..] {
                    [] => shown(var.name.as_str(), var.value()?.glimpse(), Language::Lisp),
                    usages => called(usages, Language::Lisp),
                };
                lines.insert(var.name.to_string(), line);
            }
            Ok(Text::join(lines.into_values(), "\n"))
        })
    }

    /// The code that defined one of the user's functions.
    pub(crate) fn source_of(&self, name: &str) -> Option<(Language, String)> {
        let rhai_name = spelling::in_rhai(name).unwrap_or_default();
        let var = self.runtime.names().lisp_definition(name);
        if let Some(span) = var.and_then(|var| var.span.borrow().clone()) {
            return Some((Language::Lisp, span.source.text[span.bytes].to_owned()));
        }
        let source = self.runtime.rhai().library().source("", &rhai_name)?;
        let is_it = |piece: &Piece| piece.function.as_ref().is_some_and(|it| it.name == rhai_name);
        let own = pieces(&source.text, Language::Rhai).into_iter().filter(is_it);
        Some((Language::Rhai, own.map(|it| it.text).collect::<Vec<_>>().join("\n\n")))
    }
}
