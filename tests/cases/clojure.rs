//! The Lisp agrees with Clojure. The expressions are model-written; their values come from Clojure 1.11.1.
//! Where Clojure fails, `error` is a part of the message that is given here.

use cardsh::{Language, Shell};
use libtest_mimic::{Failed, Trial};
use serde_json::Value as Json;

pub fn trials() -> Vec<Trial> {
    let trial = |line: &str| {
        let case: Json = serde_json::from_str(line).unwrap();
        let name = format!("clojure::{}", case["expr"].as_str().unwrap().replace('\n', " "));
        Trial::test(name, move || gives_what_clojure_gives(&case))
    };
    let mut trials: Vec<Trial> = include_str!("clojure.jsonl").lines().map(trial).collect();
    assert!(trials.len() >= 550, "only {} cases were found", trials.len());
    trials.push(Trial::test("what_is_left_out_says_so", what_is_left_out_says_so));
    trials.push(Trial::test("a_stop_ends_a_binding", a_stop_ends_a_binding));
    trials
}

fn gives_what_clojure_gives(case: &Json) -> Result<(), Failed> {
    let code = case["expr"].as_str().unwrap();
    let got = Shell::default().eval_as(Language::Lisp, code).and_then(|answer| answer.text());
    let is_right = match &got {
        Ok(text) => case["want"] == **text,
        Err(error) => case["error"].as_str().is_some_and(|cause| error.to_string().contains(cause)),
    };
    if is_right { Ok(()) } else { Err(format!("want {case}\ngot  {got:?}").into()) }
}

fn what_is_left_out_says_so() -> Result<(), Failed> {
    for (code, advice) in [
        ("(future 1)", "no threads"),
        ("(Thread/sleep 1)", "no threads"),
        ("(reify Object)", "defrecord"),
        ("(deftype T [])", "defrecord"),
        ("(defrecord R [] Comparable (compareTo [_ _] 0))", "reference"),
        ("(.hashCode \"a\")", "reference"),
        ("(.regionMatches \"a\" 1 2)", "reference"),
        ("(java.util.Date.)", "add-days"),
        ("(import java.time.LocalDate) (LocalDate/now)", "add-days"),
        ("(require '[clojure.zip :as z])", "update-in"),
        ("(require '[clojure.pprint :as p]) (p/cl-format nil \"~R\" 1)", "format"),
        ("(System/getenv \"HOME\")", "environment"),
        ("(require '[clojure.java.shell :refer [sh]])", "other programs"),
        ("(StringBuilder.)", "str"),
        ("(with-redefs [inc dec] 1)", "a function of your own"),
        ("(bigdec 1)", "money"),
        ("1M", "money"),
    ] {
        let report = Shell::default().eval_as(Language::Lisp, code).unwrap_err().report();
        let help = report.rsplit("help: ").next().unwrap();
        assert!(report.contains("not supported") && help.contains(advice), "{report}");
    }
    Ok(())
}

fn a_stop_ends_a_binding() -> Result<(), Failed> {
    let mut shell = Shell::default();
    shell.eval("(def ^:dynamic *stake* 1)")?;
    assert_eq!(shell.eval("(binding [*stake* 2] (exit 3))").unwrap_err().exit_status(), 3);
    assert_eq!(shell.eval("*stake*")?.text()?, "1");
    Ok(())
}
