//! What a program that embeds the shell is promised.

use std::fs;

use cardsh::{Options, Shell};

#[test]
fn both_outputs_go_where_they_are_sent() {
    let files = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    let [output, errors] = files.each_ref().map(|file| file.reopen().unwrap());
    let mut shell = Shell::new(Options::default().error_output(errors).output(output));
    shell.eval(r#"print("out"); eprint("error");"#).unwrap();
    assert_eq!(files.map(|file| fs::read_to_string(file).unwrap()), ["out\n", "error\n"]);
}

#[test]
fn a_registered_function_wins_over_a_name_that_is_spelt_the_same() {
    let mut shell = cardsh::Shell::default();
    shell.register_fn("take", |n: i64| n + 1);
    shell.register_fn("sorted", |n: i64| n + 2);
    let answer = shell.eval("[(take 1) (sorted 1) (sorted? 1)]").unwrap();
    assert_eq!(answer.text().unwrap(), "[2 3 false]");
}

#[test]
fn an_entry_that_fails_has_its_writes_taken_back() {
    let mut shell = Shell::default();
    shell.eval("deposit(1)").unwrap();

    let error = shell.eval(r#"deposit(2); throw "misdeal""#).unwrap_err();
    assert!(error.report().contains("1 change to the log was taken back"));

    let lazy = shell.eval("(do (deposit 4) (map #(/ 1 %) [0]))").unwrap();
    assert!(lazy.text().unwrap_err().report().contains("1 change to the log was taken back"));

    // Once another entry has run, only the reading itself can fail.
    let lazy = shell.eval("(do (deposit 8) (map #(/ (:id (deposit 16)) %) [0]))").unwrap();
    shell.eval("deposit(32)").unwrap();
    assert!(lazy.text().unwrap_err().report().contains("1 change to the log was taken back"));

    assert_eq!(shell.eval("bankroll().balance").unwrap().text().unwrap(), "41");
}
