//! Scripts run on Rhai's bytecode machine, which is new. It must agree with the default interpreter.

use std::cell::RefCell;
use std::fs;
use std::io;
use std::rc::Rc;

use super::{Options, Shell};
use crate::builtins::{self, Console};
use crate::source::Source;

#[derive(Default)]
struct Transcript(RefCell<String>);

impl Console for Transcript {
    fn write(&self, text: &str) -> io::Result<()> {
        self.0.borrow_mut().push_str(text);
        Ok(())
    }
}

/// All that a script prints, gives, fails with and leaves behind.
fn behaviour(script: &str, uses_bytecode: bool) -> String {
    let transcript = Rc::new(Transcript::default());
    let mut shell = Shell::new(Options {
        console: transcript.clone(),
        uses_bytecode,
        seed: Some(1),
        ..Options::default()
    });
    let answer =
        shell.run_script(Source::new("script.rhai", script), None).and_then(|answer| answer.text());
    let ending = answer.unwrap_or_else(|error| error.report());
    format!("{}{ending}\n{}", transcript.0.borrow(), shell.variables().unwrap())
}

fn files(folder: &str, ending: &str) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == ending))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn both_machines_agree() {
    let docs = files("docs", "md").concat();
    let blocks = docs.split("```rhai\n").skip(1).filter_map(|rest| rest.split("```").next());
    // Examples that touch files, or whose result depends on the clock, cannot be compared.
    let examples = builtins::all()
        .filter(|builtin| !builtin.example.gives.is_empty())
        .map(|builtin| builtin.example.rhai);
    let examples = examples.filter(|code| {
        !code.contains("_csv") && !code.contains("save_plot") && !code.contains("sit(")
    });
    let (scripts, probes) =
        (files("scripts", "rhai"), include_str!("../../tests/cases/bytecode.txt").lines());
    let all = scripts.iter().map(String::as_str).chain(blocks).chain(examples).chain(probes);
    let differences = all.filter_map(|script| {
        let (walked, compiled) = (behaviour(script, false), behaviour(script, true));
        (walked != compiled)
            .then(|| format!("{script}\n--- interpreter\n{walked}\n--- bytecode\n{compiled}\n\n"))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "{differences}");
}
