//! The Lisp reader takes any text, and what it reads prints as text that it reads again.

#![no_main]

use std::cell::RefCell;

use cardsh::{Language, Shell};

thread_local! {
    static INPUT: RefCell<String> = const { RefCell::new(String::new()) };
    static SHELL: RefCell<Shell> = RefCell::new({
        let mut shell = Shell::default();
        shell.register_fn("input", || INPUT.take());
        shell
    });
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    INPUT.set(text.to_owned());
    let code = "(some-> (try (pr-str (read-string (input))) (catch Exception _)) read-string nil?)";
    SHELL.with_borrow_mut(|shell| shell.eval_as(Language::Lisp, code).unwrap());
});
