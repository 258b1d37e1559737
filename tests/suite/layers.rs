//! Imports point down, never up: among the crate's modules, and among the parts of `shell`.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// From the top. Modules on one line may not use each other.
type Layers = &'static [&'static [&'static str]];

const CRATE: Layers = &[
    &["cli"],
    &["terminal", "page", "lsp"],
    &["prompt"],
    &["tutor"],
    &["shell"],
    &["builtins"],
    &["keeper"],
    &["import"],
    &["store", "histories"],
    &["lisp", "track"],
    &["games", "trace"],
    &["report"],
    &["source"],
    &["platform"],
    &["guard", "phrases", "sorting", "spelling", "suggest"],
];

const SHELL: Layers = &[
    &["describing", "linking", "restating", "testing"],
    &["mod"],
    &["answer", "lint"],
    &["host"],
    &["editing"],
    &["view", "loading"],
    &["checks", "guards"],
    &["bridge"],
    &["runtime"],
    &["rhai", "options"],
    &["diagnostic"],
    &["syntax"],
];

/// What `shell/mod.rs` declares or passes on, and the part that it comes from.
const HOMES: [(&str, &str); 8] = [
    ("Shell", "mod"),
    ("Answer", "answer"),
    ("Error", "diagnostic"),
    ("Language", "syntax"),
    ("Options", "options"),
    ("Shown", "runtime"),
    ("Told", "runtime"),
    ("Vocabulary", "editing"),
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().unwrap() == "rs" => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

/// The names directly in the module `parent` that a file uses, outside its tests and comments.
fn names_used(file: &Path, parent: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = Regex::new(r"(?m)^\s*//.*").unwrap().replace_all(code, "");

    let from_crate = parent.to_str().unwrap().replace("src", "crate").replace('/', "::") + "::";
    let depth = file.strip_prefix(parent).unwrap().iter().count();
    let from_file = match depth - usize::from(file.ends_with("mod.rs")) {
        0 => "self::".to_owned(),
        steps => "super::".repeat(steps),
    };

    let path = Regex::new(&format!(r"(?:{from_crate}|{from_file})(\{{[^}}]*\}}|\w+)")).unwrap();
    let first_name = Regex::new(r"(?:^|[{,])\s*(\w+)").unwrap();
    let mut names = Vec::new();
    for found in path.captures_iter(&code) {
        names.extend(first_name.captures_iter(&found[1]).map(|name| name[1].to_owned()));
    }
    names
}

/// Checks the modules directly in `parent`, and gives the number of imports between them.
fn imports_within(parent: &str, layers: Layers, homes: &[(&str, &str)]) -> usize {
    let level = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let parent = Path::new(parent);
    let mut imports = 0;

    for file in rust_files(parent) {
        let top = file.strip_prefix(parent).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = level(module).unwrap_or_else(|| panic!("{module} has no layer"));

        for name in names_used(&file, parent) {
            let other = homes.iter().find(|(it, _)| *it == name).map_or(&*name, |(_, home)| home);
            if let Some(theirs) = level(other).filter(|_| other != module) {
                assert!(theirs > own, "{file:?} uses {other}");
                imports += 1;
            }
        }
    }
    imports
}

#[test]
fn no_module_uses_one_above_it() {
    let imports = imports_within("src", CRATE, &[]);
    assert!(imports > 200, "only {imports} imports were found");
}

#[test]
fn no_part_of_the_shell_uses_one_above_it() {
    let imports = imports_within("src/shell", SHELL, &HOMES);
    assert!(imports > 80, "only {imports} imports were found");
}
