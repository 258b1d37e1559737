//! What running Rhai notices of its own slips, and that right code keeps its meaning.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::Duration;

use cardsh::{Language, Options, Shell};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SESSION: &str = r#"add_session(#{date: "2026-01-02", venue: "Aria", net: 900, tags: ["a"], fields: #{place: 3}});"#;

#[derive(Clone, Default)]
struct Captured(Rc<RefCell<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The last entry's value or its error's report, and all warnings. A ¶ parts the entries.
fn outcome(code: &str) -> (Result<String, String>, String) {
    let errors = Captured::default();
    let mut shell = Shell::new(Options::default().error_output(errors.clone()));
    shell.eval(SESSION).unwrap();

    let mut last = Ok(String::new());
    for entry in code.split(" ¶ ") {
        last = shell.eval(entry).and_then(|answer| answer.text()).map_err(|error| error.report());
    }
    (last, String::from_utf8(errors.0.take()).unwrap())
}

#[rustfmt::skip]
const ERRORS: &[(&str, &str)] = &[
    (r#"stats().proft"#, "did you mean `profit`"),
    (r#"fn f(s) { s.nett } f(session(1))"#, "a session has no field `nett`"),
    (r#"fn f(s) { s.place } f(session(1))"#, "`fields.place`"),
    (r#"fn f(s) { s.mood } f(session(1))"#, "`fields.mood`"),
    (r#"fn f(s) { s.vneue.to_string() } f(session(1))"#, "did you mean `venue`"),
    (r#"fn f(s) { s.feilds.place } f(session(1))"#, "did you mean `fields`"),
    (r#"fn f(s) { s.feilds.place ?? 0 } f(session(1))"#, "did you mean `fields`"),
    (r#"fn f(s) { s?.nett } f(session(1))"#, "did you mean `net`"),
    (r#"fn f(s) { () ?? s.nett } f(session(1))"#, "did you mean `net`"),
    (r#"fn f(s) { s.hourz == () } f(session(1))"#, "did you mean `hours`"),
    (r#"fn f(s) { s.nett += 1; s } f(session(1))"#, "did you mean `net`"),
    (r#"fn f(s) { s.feilds.mood = 1; s } f(session(1))"#, "did you mean `fields`"),
    (r#"fn f() { this.nett } let s = session(1); s.f()"#, "did you mean `net`"),
    (r#"fn key() { "nett" } let all = #{a: [session(1)]}; all.a[-1][key()]"#, "did you mean `net`"),
    (r#"fn f(s) { `${s.nett}` } f(session(1) + #{a: 1})"#, "did you mean `net`"),
    (r#"let all = sessions(); all.filter(|s| all.len() > 0)[0].nett"#, "did you mean `net`"),
    (r#"sessions().group_by("venue").Aria[0].nett"#, "did you mean `net`"),
    (r#"const S = session(1); fn f() { global::S.nett } f()"#, "did you mean `net`"),
    (r#"(def s (session 1)) ¶ s.nett"#, "did you mean `net`"),
    (r#"let m = #{}; m["aria"] += 1"#, "no key `aria` yet"),
    (r#"let m = #{aria: 1}; let k = "arai"; m[k] -= 1"#, "did you mean `aria`"),
    (r#""21" > 18"#, r#"cannot put the text "21" and the number 18 in order"#),
    (r#"fn f(a, b) { a <= b } f(1.5, "x")"#, "numbers: true"),
    (r#"session(1).net >= "100""#, "the amount 900"),
    (r#"session(1).date > 2025"#, "in order"),
    (r#"let x = 5; 1 < x < 10"#, "1 < x && x < 10"),
    (r#"let xs = [1]; xs > 0"#, "`.len()`"),
    (r#"sessions().filter(|s| s > 0)"#, "one of its fields"),
    (r#"game_value("JC JS JH JD AC 0C KC QC AS 7H") > 18"#, "`.value`"),
    (r#"let n = 0; while n < "3" { n += 1; }"#, "in order"),
    (r#"[1].filter(|n| n % 2)"#, "true or false"),
    (r#"(0..2).filter(|n| n)"#, "true or false"),
    (r#"[1].some(|n| "yes")"#, "`some`"),
    (r#"[1].all(|n| n)"#, "`all`"),
    (r#"[1].find(|n| n)"#, "`find`"),
    (r#"[1].index_of(|n| n)"#, "`index_of`"),
    (r#"let xs = [1]; xs.retain(|n| n); xs"#, "`retain`"),
    (r#"let xs = [1]; xs.drain(|n| n)"#, "`drain`"),
    (r#"let xs = [1, 1]; xs.dedup(|a, b| a - b); xs"#, "`dedup`"),
    (r#"let m = #{a: 1}; m.filter(|k, v| v)"#, "`filter`"),
    (r#"fn card_average(hand) { 77 } [1, 2].card_average()"#, "would run the built-in"),
    (r#"fn f(h) { h.card_average() } ¶ fn card_average(hand) { 77 } ¶ f([1])"#, "would run the built-in"),
    (r#"(defn card-average [h] 77) ¶ [1].card_average()"#, "would run the built-in"),
];

#[rustfmt::skip]
const WARNINGS: &[(&str, &str, &str)] = &[
    (r#"let won = 3; let played = 4; won / played * 100"#, "0", "3 / 4 is 0 here, not 0.75"),
    (r#"1 / 3 * 100"#, "0", "1 / 3 is 0 here, not 0.3333"),
    (r#"let played = 100; 100 * (7 / played)"#, "0", "7 / 100"),
    (r#"fn rate(a, b) { a / b } let r = #{x: rate(1, 4)}; r.x > 0.2"#, "false", "1 / 4"),
    (r#"let r = 1 / 4; ¶ r * 100"#, "0", "1 / 4"),
    (r#"let lost = 1; let n = 4; (1 - lost / n) * 100"#, "100", "1 / 4"),
    (r#"let pct = 5; money(200) * (1 + pct / 100)"#, "200", "5 / 100"),
    (r#"let t = 0.0; for n in [1, 2] { t += n / 3; } t"#, "0.0", "1 / 3"),
    (r#"let x = 50; x *= 1 / 4; x"#, "0", "1 / 4"),
    (r#"let n = 3; round_to(10 / n, 2)"#, "3.0", "10 / 3"),
    (r#"let n = 3; (10 / n).to_float()"#, "3.0", "10 / 3"),
    (r#"let row = #{place: "1"}; row.place == 1"#, "false", r#"the text "1" never equals the number 1"#),
    (r#"fn f(a, b) { a != b } f(1, "1")"#, "true", "never equals"),
    (r#"fn f(place) { switch place { 1 => "won", 2..4 => "paid", _ => "out" } } f("3")"#, r#""out""#, "never equals"),
    (r#"session(1).date + 1"#, r#""2026-01-021""#, "add_days"),
    (r#""2026-01-09" - session(1).date"#, r#""2026-01-09""#, "days_between"),
    (r#"session(1).date >= "2026-1-1""#, "false", "spelt in another way"),
    (r#"let won = #{ann: "900"}; for prize in ["140"] { won.ann += prize; } won.ann"#, r#""900140""#, "adds nothing"),
    (r#"let places = ["1", "2"]; 1 in places"#, "false", "never equals"),
    (r#"let places = [1, 2]; places.contains("1")"#, "false", "never equals"),
    (r#"let t = 0; for prize in ["140", "84"] { t += prize; } t"#, r#""014084""#, "adds nothing"),
    (r#"let row = #{n: "5"}; row.n += 1; row.n"#, r#""51""#, "adds nothing"),
    (r#"let n = "5"; n = n + 1; n"#, r#""51""#, "adds nothing"),
    (r#"["1", "2"].reduce(|a, b| a + b, 0)"#, r#""012""#, "adds nothing"),
    (r#"let a = "9"; let b = "10"; a > b"#, "true", r#""10" comes before "9""#),
    (r#"[#{n: "900"}, #{n: "1000.5"}].max_by("n").n"#, r#""900""#, "numbers: true"),
    (r#"let xs = ["9", "10"]; xs.sort(); xs"#, r#"["10", "9"]"#, "comes before"),
    (r#"fn f(n) { n.nett } type_of([f(#{net: 1})][0])"#, r#""()""#, "did you mean `net`"),
    (r#"fn f(m) { [m.len] } f(#{a: 1})"#, "[()]", "`.len()`"),
    (r#"fn f(m, k) { [m.k] } f(#{a: 1}, "a")"#, "[()]", "`[k]`"),
];

#[rustfmt::skip]
const RIGHT: &[(&str, &str)] = &[
    (r#"let s = session(1); [s.flag ?? 1, "flag" in s, s.get("flag"), s.fields.mood, s.hours > 4, s.flag?.x]"#, "[1, false, (), (), false, ()]"),
    (r#"let s = session(1); s.flag = 2; s.flag += 1; s.tags.push("b"); [s.flag, s.tags.len(), s.venue[0], s.tags.len]"#, "[3, 2, 'A', 2]"),
    (r#"let s = (); [s?.a.b, s?.len().x.abs(), s?["a"]]"#, "[(), (), ()]"),
    (r#"let m = #{}; m.note += "a"; m["b"] = 1; m"#, r#"#{"b": 1, "note": "a"}"#),
    (r#"let m = #{seat1: 1, win: 1}; [m.seat2, m.wins ?? 0, m.wins == (), type_of(m.wins)]"#, r#"[(), 0, true, "()"]"#),
    (r#"let log = []; let f = |n| { log.push(n); n }; let xs = [[0, 7]]; let x = xs[f.call(0)][f.call(1)]; [x, log]"#, "[7, [1, 0]]"),
    (r#"let xs = [2, 3, 9]; let mid = xs.len() / 2; xs[mid] * 10 + xs[xs.len() / 3]"#, "33"),
    (r#"let n = 137; [n / 10 * 10, n / 10 % 10 * 3, n / 2 * 3, n * 100 / 3]"#, "[130, 9, 204, 4566]"),
    (r#"let n = 137; let size = 5; (n / size + 1) * size"#, "140"),
    (r#"let i = 7; i / 3 * 40 + i % 3"#, "81"),
    (r#"let n = 8; [n / 4 * 100, 1.0 * n / 3 > 2.5]"#, "[200, true]"),
    (r#"let s = ""; for d in [1, 0, 1] { s += d; } [s, "" + 1 + 2, "0" + 5, 1.to_string() + 2]"#, r#"["101", "12", "05", "12"]"#),
    (r#"fn f(a, b) { a < b } [f((), 1), f("a", ()), f(1, 1.5), f('a', "b"), f(money(1), 2), f("2026-01-09", "2026-01-10")]"#, "[false, false, true, true, true, true]"),
    (r#"fn fib(n) { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } } fib(10)"#, "55"),
    (r#"[[1, 2].filter(|n| ()), [1, 2].find(|n| n > 1), [1, 2, 1].index_of(|n| n == 1, -1), [1].all(|| this == 1)]"#, "[[], 2, 2, true]"),
    (r#"let xs = [1, 2, 3]; let gone = xs.retain(|n, i| i > 0); [gone, xs.drain(|n| n == 3), xs]"#, "[[1], [3], [2]]"),
    (r#"let m = #{a: 1, b: 2}; [m.filter(|k, v| v > 1), m.retain(|k| k == "b"), m]"#, r#"[#{"b": 2}, #{"a": 1}, #{"b": 2}]"#),
    (r#"(defn odd [n] (when (odd? n) n)) ¶ [1, 2].filter(|n| n > 0).some(odd) || false"#, "true"),
    (r#"fn card_average(hand) { [hand].map(|h| h.card_average())[0] + 1 } card_average([1])"#, "2.0"),
    (r#"fn sum(a, b, c) { 0 } fn mean() { 7 } let xs = [1]; [xs.sum(), xs.mean()]"#, "[1, 7]"),
    (r#"let d = session(1).date; [d <= "2026-02-31", d >= "2026-01", session(1).date + ": " + 1]"#, r#"[true, true, "2026-01-02: 1"]"#),
    (r#"let parts = ["2026", "01"]; [parts[0] + parts[1], "1" + "2"]"#, r#"["202601", "12"]"#),
    (r#"["10", "20"].max_by(|n| n)"#, r#""20""#),
];

#[test]
fn what_cannot_be_meant_is_an_error() {
    for (code, words) in ERRORS {
        let report = outcome(code).0.expect_err(code);
        assert!(report.contains(words) && report.contains("-->"), "{code}\n{report}");
    }
}

#[test]
fn what_is_hardly_meant_gets_one_warning_and_keeps_its_value() {
    for (code, value, words) in WARNINGS {
        let (result, warnings) = outcome(code);
        assert_eq!(result.as_deref(), Ok(*value), "{code}");
        assert_eq!(warnings.matches("warning: ").count(), 1, "{code}\n{warnings}");
        assert!(warnings.contains(words) && warnings.contains("-->"), "{code}\n{warnings}");
    }
}

#[test]
fn right_code_gets_no_word() {
    for (code, value) in RIGHT {
        assert_eq!(outcome(code), (Ok((*value).to_owned()), String::new()), "{code}");
    }
}

#[test]
fn a_closure_keeps_the_names_of_its_own_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "lib.rhai",
        "const RATE = 5; fn fee(x) { 1 } fn on(f) { f.call(0) } fn first(m) { m.all[0].call(0) }
         fn own() { |x| fee(x) + global::RATE }",
    );
    write("tools.clj", "(defn fee [x] 2) (defn on [f] (f 0))");
    write(
        "main.rhai",
        r#"import "lib" as lib; import "tools" as tools; const RATE = 99;
           fn fee(x) { 100 } fn twice(x) { 2 * fee(x) }
           let held = |x| fee(x);
           [lib::on(held), lib::on(|x| global::RATE), lib::on(twice), lib::on(|x| held.call(x)),
            lib::first(#{all: [held]}), lib::own().call(0), tools::on(held)]"#,
    );

    let answer = Shell::default().run_file(folder.path().join("main.rhai")).unwrap();
    assert_eq!(answer.text().unwrap(), "[100, 99, 200, 100, 100, 6, 100]");
}

#[test]
fn nested_switches_are_no_stall() {
    for case in ["0 => 0, _ =>", "1 | 2 | 3 =>"] {
        let code =
            format!("let a = 1; {}7{}", format!("switch a {{ {case} ").repeat(40), "}".repeat(40));
        assert_eq!(outcome(&code).0.as_deref(), Ok("7"));
    }
}

#[test]
fn a_time_limit_names_the_line_that_was_running() {
    let mut shell = Shell::new(Options::default().timeout(Duration::from_millis(300)));
    let code = "fn spin() {\n  let n = 0;\n  loop { n = 1 - n; }\n}\nfn f() { spin() }\nf()";
    let report = shell.eval(code).unwrap_err().report();
    assert!(report.contains("time limit") && report.contains("--> entry 1:3:"), "{report}");
}

fn link() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec![
        ".a",
        ".b",
        "?.a",
        "?.z",
        "[0]",
        "[-1]",
        "[i]",
        "?[i]",
        "[k]",
        "[same(k)]",
        "[same(i)]",
        "[\"b\"]",
        ".len",
        ".len()",
        ".keys()",
        "?.values()",
        ".pop()",
        "[9]",
    ])
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_chain_means_what_it_does_in_plain_rhai(
        root in prop::sample::select(vec!["m", "same(m)", "m.a", "xs"]),
        links in prop::collection::vec(link(), 1..5),
    ) {
        let code = format!(
            r#"fn same(x) {{ x }} let i = 0; let k = "a";
               let m = #{{a: [#{{a: "text", b: [1, 2]}}, #{{a: #{{}}}}], b: #{{a: [[3]], b: ()}}}}; let xs = m.a;
               let value = {root}{}; `${{value}} ${{m}} ${{xs}}`"#,
            links.concat()
        );
        let plain = rhai::Engine::new().eval::<String>(&code).ok();
        let mut shell = Shell::new(Options::default().error_output(io::sink()));
        let ours = shell.eval_as(Language::Rhai, &code).ok().map(|it| it.json().unwrap());
        let ours = ours.map(|json| serde_json::from_str::<String>(&json).unwrap());
        prop_assert_eq!(ours, plain, "{}", code);
    }
}
