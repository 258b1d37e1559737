//! What errors look like. Each program's entries run in one shell; the last must fail.

use cardsh::Shell;

const PROGRAMS: &[&[&str]] = &[
    &[r#"rounds("a")"#],
    &["(rounds 1 2)"],
    &["card_average([5, \"six\"])"],
    &["(game-value \"JC XX\")"],
    &["card_averag([1])"],
    &["(contains-round '(1) 1)"],
    &["(let [total 1] (inc totl))"],
    &["(str/join [1])"],
    &["(upper-case \"a\")"],
    &["len(5)"],
    &["1 + true"],
    &["let rate = 1;", "fn fee() { rate }", "fee()"],
    &["let f = |x| x;", "f(1)"],
    &["fn mine(hand) { 1 }", "[1].mine()"],
    &["let x = ;"],
    &["(+ 1\n  (* 2 3]"],
    &["(27 28 29)"],
    &["(->> [1 2]\n     (map inc)\n     (reduce + \"0\"))"],
    &["(loop [n 1] (inc (recur n)))"],
    &["(throw (ex-info \"misdeal\" {:cards 31}))"],
    &[
        "(defn inner [h]\n  (card-average h))",
        "fn outer() {\n  [1].map(|n| inner([]))\n}",
        "(outer)",
    ],
    &["(defn down [n] (if (zero? n) (/ 1 n) (down (dec n))))", "(down 50)"],
    &["\"é♣\" + oops // \x1b[2J"],
];

#[test]
fn errors_name_their_cause_and_place() {
    let reports = PROGRAMS.iter().map(|entries| {
        let mut shell = Shell::default();
        let (last, before) = entries.split_last().unwrap();
        before.iter().for_each(|entry| drop(shell.eval(entry).unwrap()));
        shell.eval(last).unwrap_err().report()
    });
    insta::assert_snapshot!(reports.collect::<Vec<_>>().join("\n\n"));
}
