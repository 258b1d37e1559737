//! Whatever the bytecode machine is given, it must do as the interpreter does.

use std::fs;
use std::rc::Rc;

use super::bytecode::RUNS;
use crate::builtins;
use crate::games::random::Random;
use crate::guard::MoreStack;
use crate::report::Transcript;
use crate::shell::{Options, Shell};
use crate::source::Source;

type Run = fn(
    &mut Shell,
    Source,
    Option<crate::shell::Language>,
) -> Result<crate::shell::Answer, crate::shell::Error>;

/// All that a script prints, gives and fails with.
fn behaviour(script: &str, run: Run, more_stack: Option<MoreStack>) -> String {
    let transcript = Rc::new(Transcript::default());
    let mut options = Options { console: transcript.clone(), seed: Some(1), ..Options::default() };
    options.platform.files = options.platform.files.read_only();
    options.platform.more_stack = more_stack;
    let source =
        Source { folder: "tests/fixtures/modules".into(), ..Source::new("a.rhai", script) };
    let answer = run(&mut Shell::new(options), source, None).and_then(|answer| answer.text());
    format!("{}{}", transcript.take(), answer.unwrap_or_else(|error| error.report()))
}

/// Runs `script` as a program and as a loaded file, and says whether the machine took the first.
fn agrees_on_the_machine(script: &str) -> bool {
    let before = RUNS.get();
    let loaded = behaviour(script, Shell::run_script, None);
    assert_eq!(behaviour(script, Shell::run_script, Some(|work| work())), loaded, "{script}");
    assert_eq!(RUNS.get(), before, "a loaded file must be interpreted");
    assert_eq!(behaviour(script, Shell::run_program, None), loaded, "{script}");
    RUNS.get() > before
}

fn files(folder: &str, ending: &str) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == ending))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

/// Each capital letter in a form stands for a random statement (S), number (E), variable (V) or
/// value of any kind (X).
const STATEMENTS: &[&str] = &[
    "print(V);",
    "V += 1;",
    "let V = E;",
    "V = E;",
    "V -= E;",
    "V *= E % 3;",
    "x = X;",
    "let x = X;",
    "x += X;",
    "print(x);",
    "print(`${X} ${X == X}`);",
    "{ S S }",
    "S S",
    "if E > E { S } else { S }",
    "if E > E && !(E == E) { S }",
    "for V in 0..2 { S S }",
    "for x in [X, X] { S }",
    "for (V, i) in [4, 5] { S if E > 3 { break; } S }",
    "for i in 0..=2 { if E < 2 { continue; } S }",
    "{ let n = 0; while n < 2 { n += 1; S if E < 2 { continue; } S } }",
    "{ let n = 0; loop { n += 1; S if n > 1 { break; } } }",
    "if E > 20 { return X; }",
];
const NUMBERS: &[&str] = &[
    "V",
    "V",
    "1",
    "2",
    "-V",
    "(E + E)",
    "(E * E % 7)",
    "(E / E)",
    "sum([V, E])",
    "f(E, E)",
    "({ S E })",
    "(if E == E || E > 1 { E } else { E })",
];
const VALUES: &[&str] = &[
    "x",
    "V",
    "money(V, \"eur\")",
    "money(0.1)",
    "money(2, \"usd\")",
    "2.5",
    "\"text\"",
    "'c'",
    "()",
    "[X, E]",
    "rounds(E)",
    "(X + X)",
    "(X * E)",
    "(X < X)",
    "game_value(\"jc js jd ac kc 9c as 7h qd 8d\")",
];

fn fill(form: &str, depth: usize, random: &mut Random) -> String {
    let mut filled = String::new();
    for c in form.chars() {
        let choices = match c {
            'S' => &STATEMENTS[..if depth == 0 { 2 } else { STATEMENTS.len() }],
            'E' => &NUMBERS[..if depth == 0 { 5 } else { NUMBERS.len() }],
            'X' => &VALUES[..if depth == 0 { 5 } else { VALUES.len() }],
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
fn every_listed_construct_runs_alike_in_random_programs() {
    let mut random = Random::seeded(1);
    for _ in 0..400 {
        let function = fill("S if E > 4 { return E; } E", 1, &mut random).replace("f(", "g(");
        let main = fill("S S S [a, b, x]", 3, &mut random);
        let script = format!(
            "fn g(a, b) {{ a - b }} fn f(a, b) {{ let x = money(1); {function} }} \
             let a = 1; let b = 2; let x = money(3); {main}"
        );
        assert!(agrees_on_the_machine(&script), "the machine did not run {script}");
    }
}

#[test]
fn probes_run_alike_and_on_the_machine_that_they_name() {
    let probes = include_str!("../../../tests/cases/bytecode.txt").lines();
    for (machine, script) in probes.map(|line| line.split_once(": ").unwrap()) {
        assert_eq!(agrees_on_the_machine(script), machine == "bytecode", "{script}");
    }
}

#[test]
fn the_examples_and_bundled_scripts_run_alike() {
    // Examples whose result depends on the clock cannot be compared.
    let examples = builtins::all()
        .filter(|builtin| !builtin.example.gives.is_empty())
        .map(|builtin| builtin.example.rhai)
        .filter(|code| !code.contains("sit("));
    let scripts = files("scripts", "rhai");
    assert!(scripts.len() >= 3);
    let all = scripts.iter().map(String::as_str).chain(examples);
    assert!(all.filter(|script| agrees_on_the_machine(script)).count() >= 10);
}
