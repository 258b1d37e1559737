//! What the shell knows about names: for `:help`, `:vars`, completion, hints and the reference.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::answer::Held;
use super::convert::rhai_spelling;
use super::runtime::Runtime;
use super::syntax::RHAI_KEYWORDS;
use super::view::coloured;
use super::{Error, Language, Shell};
use crate::builtins::{self, Builtin};
use crate::lisp::{self, Meaning, Name};
use crate::report::{Style, Text};
use crate::suggest::nearest;

/// A view of a shell's names, for the line editor to keep while the shell runs on.
#[derive(Clone)]
pub struct Vocabulary(Rc<Runtime>);

impl Vocabulary {
    /// Every name that can be typed in `language`.
    pub fn all(&self, language: Language) -> Vec<String> {
        let mut names = match language {
            Language::Lisp => self.0.lisp.names(),
            Language::Rhai => [
                self.0.rhai_function_names(),
                self.0.rhai_variable_names(),
                RHAI_KEYWORDS.map(str::to_owned).into(),
            ]
            .concat(),
        };
        names.sort();
        names.dedup();
        names
    }

    /// The ways of calling a function.
    pub fn usages(&self, name: &str, language: Language) -> Vec<String> {
        self.0.usages(name, language)
    }
}

impl Runtime {
    /// Rhai's own functions, and the embedder's, with their parameters and documentation.
    fn natives(&self, wanted: Option<&str>) -> Vec<(String, String, String)> {
        let describe = |function: rhai::FuncInfo| {
            let about = function.metadata;
            let name = about.name.strip_prefix("get$").unwrap_or(&about.name);
            let is_wanted = wanted.is_none_or(|wanted| wanted == name)
                && name.starts_with(char::is_alphabetic)
                && !name.contains('$');
            let params = || {
                about
                    .params_info
                    .iter()
                    .map(|param| param.split(':').next().unwrap_or(""))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let is_documented = about.params_info.len() == about.num_params
                && about.params_info.iter().all(|param| !param.is_empty());
            let is_builtin = builtins::find(name).is_some();
            (is_wanted && is_documented && !is_builtin)
                .then(|| (name.to_owned(), params(), about.comments.join("\n")))
        };
        self.engine.borrow().collect_fn_metadata(None, describe, true)
    }

    pub fn rhai_function_names(&self) -> Vec<String> {
        let builtins = self.visible_builtins().map(|builtin| builtin.name.to_owned());
        let natives = self.natives(None).into_iter().map(|(name, ..)| name);
        builtins.chain(natives).chain(self.script_names()).chain(self.exported_names()).collect()
    }

    pub fn rhai_variable_names(&self) -> Vec<String> {
        let lisps = self.lisp_definitions().into_iter().filter(|var| var.holds_data());
        lisps
            .filter_map(|var| rhai_spelling(var.name.as_str()))
            .chain(self.variable_names())
            .collect()
    }

    pub fn usages(&self, name: &str, language: Language) -> Vec<String> {
        let rhai_name = rhai_spelling(name).unwrap_or_default();
        let written = |params: Vec<&str>| {
            language.pick(
                format!("{name}({})", params.join(", ")),
                lisp::core::usage(name, &params.join(" ")),
            )
        };
        let meaning = match language {
            Language::Lisp => self.lisp.resolve(Name::new(name)),
            Language::Rhai => self.exported(name).map(Meaning::Var),
        };
        let in_lisp = match &meaning {
            Some(Meaning::Core(core)) => vec![core.usage()],
            Some(Meaning::Var(var)) => {
                var.function().map(|function| function.usages()).unwrap_or_default()
            }
            None => Vec::new(),
        };
        let mut usages: Vec<String> = if !in_lisp.is_empty() {
            let as_rhai = |usage: &String| {
                written(usage[..usage.len() - 1].split(' ').skip(1).collect()).replace("&, ", "…")
            };
            language.pick(in_lisp.iter().map(as_rhai).collect(), in_lisp.clone())
        } else if self.definer_of(&rhai_name) == Some(Language::Rhai) {
            self.functions
                .borrow()
                .iter_functions()
                .filter(|function| function.name == rhai_name)
                .map(|function| written(function.params))
                .collect()
        } else if let Some(builtin) =
            self.visible_builtins().find(|builtin| builtin.name == rhai_name)
        {
            vec![language.pick(builtin.rhai_usage(), builtin.lisp_usage())]
        } else {
            let natives =
                self.natives(Some(name)).into_iter().filter(|_| language == Language::Rhai);
            natives.map(|(name, params, _)| format!("{name}({params})")).collect()
        };
        usages.sort_by_key(|usage| (usage.matches([',', ' ']).count(), usage.clone()));
        usages.dedup();
        usages
    }

    fn user_help(&self, name: &str) -> Option<Text> {
        let rhai_name = rhai_spelling(name).unwrap_or_default();
        let var = self
            .exported(&rhai_name)
            .or_else(|| self.lisp_definitions().into_iter().find(|var| var.name.as_str() == name));
        let (usages, doc) = match var {
            Some(var) => (
                self.usages(var.name.as_str(), Language::Lisp),
                var.doc.borrow().clone().unwrap_or_default(),
            ),
            None => {
                self.definer_of(&rhai_name)?;
                let functions = self.functions.borrow();
                let comments = functions
                    .iter_functions()
                    .filter(|function| function.name == rhai_name)
                    .flat_map(|function| function.comments);
                (
                    self.usages(&rhai_name, Language::Rhai),
                    uncommented(&comments.collect::<Vec<_>>().join("\n")),
                )
            }
        };
        Some(entry(&if usages.is_empty() { vec![name.to_owned()] } else { usages }, &doc))
    }

    fn core_help(&self, name: &str) -> Option<Text> {
        let core = match self.lisp.resolve(Name::new(name)) {
            Some(Meaning::Core(core)) => core,
            _ => lisp::core::all()
                .find(|core| core.name == name || core.name.rsplit('/').next() == Some(name))?,
        };
        Some(entry(&[core.usage()], core.doc))
    }

    fn rhai_help(&self, name: &str) -> Option<Text> {
        let mut natives = self.natives(Some(name));
        natives.sort_by_key(|(_, params, doc)| {
            (doc.is_empty(), !params.starts_with("array"), params.len())
        });
        let doc = uncommented(&natives.first()?.2);
        let usages = self.usages(name, Language::Rhai);
        Some(entry(&usages[..usages.len().min(6)], doc.split("\n\n").next().unwrap_or("")))
    }
}

fn uncommented(comments: &str) -> String {
    comments
        .lines()
        .map(|line| line.trim_start_matches(['/', '*', ' ']))
        .collect::<Vec<_>>()
        .join("\n")
}

fn entry(usages: &[String], doc: &str) -> Text {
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
    Text::join([entry(&[builtin.rhai_usage(), builtin.lisp_usage()], builtin.doc), example], "\n\n")
}

/// Source code in colour.
pub fn highlighted(code: &str, language: Language) -> Text {
    super::syntax::styled(code, language)
        .into_iter()
        .fold(Text::new(), |text, (style, piece)| text.with(style, piece))
}

/// The built-ins by topic, in one language's spelling.
pub fn overview(language: Language) -> Text {
    let topic = |(title, builtins): &(&str, &[Builtin])| {
        let names: Vec<String> = builtins
            .iter()
            .map(|builtin| language.pick(builtin.name.to_owned(), builtin.lisp_name()))
            .collect();
        Text::join(
            [
                Text::styled(Style::Strong, title),
                Text::prose(&names.join(" ")).indented(Style::Plain, "  "),
            ],
            "\n",
        )
    };
    Text::join(builtins::TOPICS.iter().map(topic), "\n")
}

impl Shell {
    pub(crate) fn vocabulary(&self) -> Vocabulary {
        Vocabulary(Rc::clone(&self.runtime))
    }

    /// All that is known of a name, in either language.
    pub(crate) fn help(&self, name: &str) -> Result<Text, Error> {
        let (runtime, name) = (&self.runtime, name.strip_suffix("()").unwrap_or(name));
        let builtin = rhai_spelling(name).and_then(|name| builtins::find(&name)).map(builtin_help);
        let found: Vec<Text> =
            [runtime.user_help(name), builtin, runtime.core_help(name), runtime.rhai_help(name)]
                .into_iter()
                .flatten()
                .collect();
        if found.is_empty() {
            let names = [Language::Rhai, Language::Lisp]
                .map(|language| self.vocabulary().all(language))
                .concat();
            return Err(Error::new(format!("there is no help on `{name}`"))
                .suggesting(nearest(name, names)));
        }
        Ok(Text::join(found, "\n\n"))
    }

    /// The user's variables and functions, a line each.
    pub(crate) fn variables(&self) -> Result<Text, Error> {
        let runtime = &self.runtime;
        runtime.guarded(|| {
            let shown = |name: &str, value: String, language| {
                Text::join([Text::styled(Style::Strong, name), coloured(&value, language)], " = ")
            };
            let mut lines = BTreeMap::new();
            for (name, _, value) in runtime
                .scope
                .borrow()
                .iter_raw()
                .filter(|(name, ..)| runtime.lisp_owned(name).is_none())
            {
                lines.insert(
                    name.to_owned(),
                    shown(name, Held::Rhai(value.clone()).printed(runtime, 8)?, Language::Rhai),
                );
            }
            for name in runtime.script_names() {
                lines.insert(
                    format!("{name}("),
                    highlighted(&runtime.usages(&name, Language::Rhai).join("  "), Language::Rhai),
                );
            }
            for var in runtime.lisp_definitions().iter().filter(|var| var.name.as_str() != "*1") {
                let line = match var
                    .function()
                    .map(|function| function.usages())
                    .filter(|usages| !usages.is_empty())
                {
                    Some(usages) => highlighted(&usages.join("  "), Language::Lisp),
                    None => shown(var.name.as_str(), var.value()?.glimpse(), Language::Lisp),
                };
                lines.insert(var.name.to_string(), line);
            }
            Ok(Text::join(lines.into_values(), "\n"))
        })
    }
}
