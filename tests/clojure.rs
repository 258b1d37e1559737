//! The Lisp agrees with Clojure. The expressions are model-written; their values come from Clojure 1.11.1.

use cardsh::{Language, Shell};
use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value as Json;

fn main() -> std::process::ExitCode {
    let trial = |line: &str| {
        let case: Json = serde_json::from_str(line).unwrap();
        let name = case["expr"].as_str().unwrap().replace('\n', " ");
        Trial::test(name, move || gives_what_clojure_gives(&case))
    };
    let mut trials: Vec<Trial> = include_str!("cases/clojure.jsonl").lines().map(trial).collect();
    assert!(trials.len() >= 400, "only {} cases were found", trials.len());
    trials.push(Trial::test("what_is_left_out_says_so", what_is_left_out_says_so));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn gives_what_clojure_gives(case: &Json) -> Result<(), Failed> {
    let code = case["expr"].as_str().unwrap();
    let got = Shell::default().eval_as(Language::Lisp, code).and_then(|answer| answer.text());
    let is_right = match &got {
        Ok(text) => case["want"] == **text,
        Err(error) => case["error"] == true && !error.to_string().contains("internal error"),
    };
    if is_right { Ok(()) } else { Err(format!("want {}\ngot  {got:?}", case["want"]).into()) }
}

fn what_is_left_out_says_so() -> Result<(), Failed> {
    for code in [
        "(future 1)",
        "(defprotocol P)",
        "(.toUpperCase \"a\")",
        "(java.util.Date.)",
        "(map inc)",
        "(require 'clojure.walk)",
        "1M",
    ] {
        let error = Shell::default().eval_as(Language::Lisp, code).unwrap_err();
        assert!(error.to_string().contains("not supported"), "{code}: {error}");
    }
    Ok(())
}
