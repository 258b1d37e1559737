//! Scripts run on Rhai's bytecode machine, which is new. It must agree with the default interpreter.

use std::fs;
use std::rc::Rc;

use super::{Options, Shell};
use crate::builtins;
use crate::games::random::Random;
use crate::report::Transcript;
use crate::source::Source;

/// All that a script prints, gives, fails with and leaves behind.
fn behaviour(script: &str, uses_bytecode: bool) -> String {
    let transcript = Rc::new(Transcript::default());
    let mut shell =
        Shell::new(Options { console: transcript.clone(), seed: Some(1), ..Options::default() });
    let run = if uses_bytecode { Shell::run_program } else { Shell::run_script };
    let answer =
        run(&mut shell, Source::new("script.rhai", script), None).and_then(|answer| answer.text());
    let ending = answer.unwrap_or_else(|error| error.report());
    format!("{}{ending}\n{}", transcript.take(), shell.variables().unwrap())
}

fn files(folder: &str, ending: &str) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == ending))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

/// Each capital letter in a form stands for a random statement (S), expression (E) or variable (V).
const STATEMENTS: &[&str] = &[
    "print(V);",
    "V += 1;",
    "let V = E;",
    "V = E;",
    "V -= E;",
    "xs.push(E);",
    "xs[E % 2] += E;",
    "m.k[0] = E;",
    "{ S S }",
    "S S",
    "if E > E { S } else { S }",
    "for V in 0..2 { S S }",
    "for (V, i) in [4, 5] { S if E > 3 { break; } S }",
    "for i in 0..2 { if E < 2 { continue; } S }",
    "try { S if E > 2 { throw E; } S } catch (e) { print(type_of(e)); S }",
    "switch E { 0 | 1 => { S } 2..5 if E > 1 => { S } _ => { S } }",
    "do { S } until true;",
];
const EXPRESSIONS: &[&str] = &[
    "V",
    "V",
    "1",
    "2",
    "xs[1]",
    "(E + E)",
    "(E * E % 7)",
    "(E / E)",
    "max(V, E)",
    "f(E, E)",
    "m.k.len()",
    "({ S E })",
    "(if E == E || E > 1 { E } else { E })",
    "[E, E].map(|n| n + 1)[1]",
    "`${E}`.len()",
];

fn fill(form: &str, depth: usize, random: &mut Random) -> String {
    let mut filled = String::new();
    for c in form.chars() {
        let choices = match c {
            'S' => &STATEMENTS[..if depth == 0 { 2 } else { STATEMENTS.len() }],
            'E' => &EXPRESSIONS[..if depth == 0 { 5 } else { EXPRESSIONS.len() }],
            'V' => &["a", "b"],
            _ => {
                filled.push(c);
                continue;
            }
        };
        filled.push_str(&fill(
            choices[random.below(choices.len())],
            depth.saturating_sub(1),
            random,
        ));
    }
    filled
}

#[test]
fn both_machines_agree_on_random_programs() {
    let mut random = Random::seeded(1);
    let data = "let xs = [1, 2]; let m = #{k: [3]};";
    for _ in 0..300 {
        let function = fill("S if E > 4 { return E; } E", 1, &mut random).replace("f(", "min(");
        let main = fill("S S S [a, b, xs, m]", 3, &mut random);
        let script =
            format!("fn f(a, b) {{ {data} {function} }} let a = 1; let b = 2; {data} {main}");
        assert_eq!(behaviour(&script, true), behaviour(&script, false), "{script}");
    }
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
