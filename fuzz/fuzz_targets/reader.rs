//! The Lisp reader takes any text, and what it reads prints as text that it reads again.

#![no_main]

use cardsh::{Language, Shell};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut shell = Shell::default();
    let text = text.to_owned();
    shell.register_fn("input", move || text.clone());
    let mut run = |code: &str| shell.eval_as(Language::Lisp, code).map_err(|error| error.report());
    if run("(def printed (pr-str (read-string (input))))").is_ok() {
        run("(read-string printed)").unwrap();
    }
});
