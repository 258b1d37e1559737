//! The reference pages, made from the declarations of the functions.

use crate::builtins::{self, Builtin, Example};
use crate::lisp::core;

pub fn page() -> String {
    let mut page = "# Function reference\n\n\
        Made by `cardsh reference` from the functions' own declarations. At the prompt, `:help NAME` shows one entry.\n\
        A parameter that ends in `?` may be left out. Rhai also has [its standard library](https://rhai.rs/book/ref/).\n"
        .to_owned();

    for (topic, builtins) in builtins::TOPICS {
        page.push_str(&format!("\n## {topic}\n"));
        for builtin in *builtins {
            page.push_str(&entry(builtin));
        }
    }

    page.push_str("\n## The Lisp's core\n");
    for (topic, definitions) in core::by_topic() {
        page.push_str(&format!("\n### {topic}\n\n| Form | Meaning |\n|---|---|\n"));
        for core in definitions.filter(|core| !core.doc.is_empty()) {
            page.push_str(&format!("| `{}` | {} |\n", core.usage(), core.doc));
        }
    }
    page
}

fn entry(builtin: &Builtin) -> String {
    let usage = builtin.usages().join("` · `");
    let Example { rhai, lisp, gives } = builtin.example;
    let example = format!("> {lisp}\n> {rhai}\n{gives}");

    format!("\n### `{usage}`\n\n{}\n\n```text\n{}\n```\n", builtin.doc, example.trim_end())
}
