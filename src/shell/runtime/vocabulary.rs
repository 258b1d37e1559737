//! The functions and variables that a runtime has, and how each function is called.

use super::Runtime;
use crate::lisp::{Meaning, Name, Value};
use crate::shell::Language;
use crate::suggest::nearest_function;
use crate::{builtins, spelling};

/// Rhai's own functions, and the embedder's, with their parameters and documentation.
pub fn natives(runtime: &Runtime, wanted: Option<&str>) -> Vec<(String, String, String)> {
    let describe = |function: rhai::FuncInfo| {
        let about = function.metadata;
        let name = about.name.strip_prefix("get$").unwrap_or(&about.name);
        let is_wanted = wanted.is_none_or(|wanted| wanted == name)
            && name.starts_with(char::is_alphabetic)
            && !name.contains('$');
        let params = about.params_info.iter().map(|param| param.split(':').next().unwrap_or(""));
        let is_documented = about.params_info.len() == about.num_params
            && about.params_info.iter().all(|param| !param.is_empty());
        let is_builtin = builtins::find(name).is_some();
        (is_wanted && is_documented && !is_builtin).then(|| {
            (
                name.to_owned(),
                params.into_iter().collect::<Vec<_>>().join(", "),
                about.comments.join("\n"),
            )
        })
    };
    runtime.rhai().engine().collect_fn_metadata(None, describe, true)
}

pub fn rhai_functions(runtime: &Runtime) -> Vec<String> {
    let builtins = runtime.builtins().map(|builtin| builtin.name.to_owned());
    let natives = natives(runtime, None).into_iter().map(|(name, ..)| name);
    builtins.chain(natives).chain(users_functions(runtime)).collect()
}

pub fn users_functions(runtime: &Runtime) -> Vec<String> {
    [Language::Rhai, Language::Lisp].map(|language| runtime.names().functions(language)).concat()
}

/// The function that a misspelt name stands for.
pub fn similar_function(runtime: &Runtime, typed: &str) -> Option<String> {
    nearest_function(typed, &users_functions(runtime), rhai_functions(runtime))
}

pub fn rhai_variables(runtime: &Runtime) -> Vec<String> {
    let lisps = runtime.names().lisp_definitions().into_iter().filter(|var| var.holds_data());
    let lisps = lisps.filter_map(|var| spelling::in_rhai(var.name.as_str()));
    lisps.chain(runtime.rhai().variable_names()).collect()
}

pub fn usages(runtime: &Runtime, name: &str, language: Language) -> Vec<String> {
    let rhai_name = spelling::in_rhai(name).unwrap_or_default();
    let meaning = match language {
        Language::Lisp => runtime.lisp().resolve(Name::new(name)),
        Language::Rhai => runtime.names().lisp_function(name).map(Meaning::Var),
    };
    let in_lisp = match &meaning {
        Some(Meaning::Core(core)) => vec![core.usage()],
        Some(Meaning::Var(var)) => Value::from(var.function()).usages(),
        None => Vec::new(),
    };
    let mut usages: Vec<String> = if !in_lisp.is_empty() {
        let as_rhai = |usage: &String| {
            language.call(name, usage[..usage.len() - 1].split(' ').skip(1)).replace("&, ", "…")
        };
        language.pick(in_lisp.iter().map(as_rhai).collect(), in_lisp.clone())
    } else if runtime.names().definer(&rhai_name) == Some(Language::Rhai) {
        let library = runtime.rhai().library();
        library.overloads(&rhai_name).map(|it| language.call(name, &it.params)).collect()
    } else if let Some(builtin) = runtime.builtins().find(|builtin| builtin.name == rhai_name) {
        vec![language.pick(builtin.rhai_usage(), builtin.lisp_usage())]
    } else {
        let natives =
            natives(runtime, Some(name)).into_iter().filter(|_| language == Language::Rhai);
        natives.map(|(name, params, _)| format!("{name}({params})")).collect()
    };
    usages.sort_by_key(|usage| (usage.matches([',', ' ']).count(), usage.clone()));
    usages.dedup();
    usages
}
