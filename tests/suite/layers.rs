//! Imports point down, never up.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top. Modules on one line may not use each other.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["terminal", "page", "lsp"],
    &["prompt"],
    &["tutor"],
    &["shell"],
    &["builtins"],
    &["keeper"],
    &["import"],
    &["store"],
    &["lisp", "track"],
    &["games", "trace"],
    &["report"],
    &["source"],
    &["platform"],
    &["guard", "phrases", "sorting", "spelling", "suggest"],
];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn no_module_uses_one_above_it() {
    let level = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    let used = regex::Regex::new(r"crate::(\{[^}]*\}|\w+)").unwrap();
    let mut uses = 0;
    for path in files(Path::new("src")).iter().filter(|it| it.extension().unwrap() == "rs") {
        let module = path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = level(module).unwrap_or_else(|| panic!("{module} has no layer"));
        let text = fs::read_to_string(path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for found in used.captures_iter(code) {
            for other in found[1].split(|c: char| !c.is_alphabetic()).filter(|it| *it != module) {
                assert!(level(other).is_none_or(|it| it > own), "{path:?} uses {other}");
                uses += 1;
            }
        }
    }
    assert!(uses > 200, "only {uses} imports were found");
}
