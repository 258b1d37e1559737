//! What must hold for any input.

use std::time::Duration;

use cardsh::{Language, Options, Shell};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The source of a Lisp value.
fn value() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        "nil|true|false|:[a-z][a-z?-]{0,5}|'[a-m][a-z*]{0,4}x",
        any::<i64>().prop_map(|whole| whole.to_string()),
        any::<f64>().prop_map(|float| format!("{float:e}")),
        (any::<i32>(), 1..99).prop_map(|(top, bottom)| format!("{top}/{bottom}")),
        any::<char>().prop_map(|c| format!("(char {})", u32::from(c))),
        any::<String>().prop_map(|text| serde_json::to_string(&text).unwrap()),
    ];
    leaf.prop_recursive(4, 40, 12, |inner| {
        let builders = ["(list* [{}])", "[{}]", "(set [{}])", "(zipmap [{}] (range))"];
        (prop::sample::select(builders.to_vec()), prop::collection::vec(inner, 0..12))
            .prop_map(|(builder, items)| builder.replace("{}", &items.join(" ")))
    })
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "( ) ( ) [ ] { } #{ #( \" ' ` ~ ~@ @ ^ #_ \\ ; // /* */ ${ | . , : = + - / % & 0 1 -1 1/0 9223372036854775807 é \n \
                  x fn let if loop recur def defn for try catch map nth range reduce rounds game_value \"JC\" :a";
    let piece = prop::sample::select(pieces.split(' ').collect::<Vec<_>>());
    prop::collection::vec((piece, " ?"), 0..16).prop_map(|pieces| {
        pieces.into_iter().map(|(piece, gap)| piece.to_owned() + gap.as_str()).collect()
    })
}

fn patient_shell() -> Shell {
    Shell::new(
        Options::default()
            .output(std::io::sink())
            .error_output(std::io::sink())
            .timeout(Duration::from_millis(30)),
    )
}

fn assert_no_panic(shell: &mut Shell, code: &str) {
    if let Err(error) = shell.eval(code).and_then(|answer| answer.text()) {
        assert!(!error.report().contains("internal error"), "{code}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_value_reads_back(value in value()) {
        let code = format!("(let [value {value}] (= value (read-string (pr-str value))))");
        prop_assert_eq!(Shell::default().eval_as(Language::Lisp, &code).unwrap().text().unwrap(), "true");
    }

    #[test]
    fn no_source_text_panics(entries in prop::collection::vec(soup(), 8)) {
        let mut shell = patient_shell();
        entries.iter().for_each(|entry| assert_no_panic(&mut shell, entry));
    }

    /// Old versions are kept, so that both the in-place and the shared forms are used.
    #[test]
    fn maps_and_vectors_are_persistent(steps in prop::collection::vec((0..80i64, 0..6u8), 0..150)) {
        let (mut map, mut vector, mut kept) = (std::collections::BTreeMap::new(), vec![0; 80], Vec::new());
        let mut code = "(let [m {} v (vec (repeat 80 0)) kept []".to_owned();
        for (turn, (key, action)) in (0i64..).zip(steps) {
            code += match action {
                0 => { map.remove(&key); format!(" m (dissoc m {key})") }
                1 if turn % 3 == 0 => { kept.push((map.clone(), vector.clone())); " kept (conj kept [m v])".to_owned() }
                _ => { map.insert(key, turn); vector[key as usize] = turn; format!(" m (assoc m {key} {turn}) v (assoc v {key} {turn})") }
            }.as_str();
        }
        kept.push((map, vector));
        code += "] (for [[m v] (conj kept [m v])] [(sort m) (count m) v]))";
        let expected: Vec<_> = kept.iter().map(|(map, vector)| (map.iter().collect::<Vec<_>>(), map.len(), vector)).collect();
        prop_assert_eq!(Shell::default().eval(&code).unwrap().json().unwrap(), serde_json::to_string(&expected).unwrap());
    }
}

#[test]
fn no_core_function_panics_on_odd_arguments() {
    let odd = [
        "nil",
        "0",
        "-1",
        "Long/MIN_VALUE",
        "##NaN",
        "1/2",
        "\"é%\"",
        "[]",
        "[1 [2 3]]",
        "{:a 1}",
        "#\"\"",
        "vector",
    ];
    let forms = include_str!("../../docs/reference.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| `(")?.split([' ', ')']).next());
    let mut shell = patient_shell();
    for name in
        forms.filter(|name| !["spit", "slurp", "load-file", "while", "ns", "in-ns"].contains(name))
    {
        for (turn, a) in odd.iter().enumerate() {
            let (b, c) =
                (odd[(turn * 5 + name.len()) % odd.len()], odd[(turn * 7 + 3) % odd.len()]);
            for args in [String::new(), a.to_string(), format!("{a} {b}"), format!("{b} {a} {c}")] {
                assert_no_panic(
                    &mut shell,
                    &format!("(let [it ({name} {args})] (if (seq? it) (take 3 it) it))"),
                );
            }
        }
    }
}
