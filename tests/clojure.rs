//! The Lisp agrees with Clojure. The expressions are model-written; their values come from Clojure 1.11.1.

use cardsh::{Language, Shell};
use serde_json::Value as Json;

#[test]
fn expressions_give_what_clojure_gives() {
    let faults = include_str!("cases/clojure.jsonl").lines().filter_map(|line| {
        let case: Json = serde_json::from_str(line).unwrap();
        let code = case["expr"].as_str().unwrap();
        let got = Shell::default().eval_as(Language::Lisp, code).and_then(|answer| answer.text());
        let is_right = match &got {
            Ok(text) => case["want"] == **text,
            Err(error) => case["error"] == true && !error.to_string().contains("internal error"),
        };
        (!is_right).then(|| format!("{code}\n  want {}\n  got  {got:?}", case["want"]))
    });
    assert_eq!(faults.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn what_is_left_out_says_so() {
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
}
