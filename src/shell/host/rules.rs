//! `rules.rhai` and `rules.clj` in the data folder.
//!
//! They run in a runtime of their own, so that no name of theirs meets one of a script's.

use std::path::PathBuf;
use std::rc::Rc;

use crate::keeper::hooks::Hook;
use crate::lisp;
use crate::platform::{About, terminal_or_page};
use crate::shell::runtime::{Rules, Runtime};
use crate::shell::{Language, Options, loading};
use crate::source::Source;

const FILES: [&str; 2] = ["rules.rhai", "rules.clj"];

pub fn hooks(runtime: &Runtime) -> lisp::Result<Vec<Hook>> {
    let Options { platform, has_house_rules, .. } = runtime.options();
    let paths = platform.home.iter().flat_map(|home| FILES.map(|name| home.join(name)));
    // A file that is there but cannot be looked at must fail to load, not pass for absent.
    let found = |path: PathBuf| match platform.files.about(&path) {
        Err(error) if error.is_absence() => None,
        about => Some((path, about.ok())),
    };
    let files: Vec<_> = paths.filter(|_| *has_house_rules).filter_map(found).collect();
    let loaded = &runtime.rules;
    if loaded.borrow().files != files {
        loaded.replace(load(runtime, files)?);
    }
    Ok(loaded.borrow().hooks.clone())
}

fn load(outer: &Runtime, files: Vec<(PathBuf, Option<About>)>) -> lisp::Result<Rules> {
    let options = Options { has_house_rules: false, ..outer.options().clone() };
    let runtime = super::runtime_sharing(options, Rc::clone(outer.context()));
    let added = &outer.context().hooks.added;
    let scripts_own = added.take();
    let ran = files.iter().try_for_each(|(path, _)| {
        let run = || {
            let source = Rc::new(Source::read(&runtime.options().platform.files, path)?);
            loading::run(&runtime, &source, Language::of_script(&source, None))
        };
        run().map(drop).map_err(|error| {
            error.with_help(format!(
                "nothing was stored, since the house rules in {} do not load: mend them{}",
                path.display(),
                terminal_or_page(", or start cardsh with --no-init", " under Scripts")
            ))
        })
    });
    let hooks = added.replace(scripts_own);
    ran.map(|()| Rules { files, hooks, _runtime: Some(runtime) })
}
