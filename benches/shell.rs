//! Times the shell from inside one process. `compare.py` sets the program beside its peers.

use std::hint::black_box;

use cardsh::games::{cards, skat};
use cardsh::{Options, Shell};

fn main() {
    divan::main();
}

#[divan::bench]
fn new_shell() -> Shell {
    Shell::default()
}

#[divan::bench(args = ["rounds(27)", "(rounds 27)", "bid_odds([])"])]
fn entry(bencher: divan::Bencher, code: &str) {
    let mut shell = Shell::default();
    bencher.bench_local(|| shell.eval(code).unwrap());
}

#[divan::bench]
fn game_value() -> skat::Bid {
    skat::game_value(&cards::parse_cards(black_box("JC JS JD AC KC 9C AS 7H QD 8D")).unwrap())
        .unwrap()
}

#[divan::bench(
    sample_count = 5,
    args = ["calls.clj", "loops.clj", "pipeline.clj", "maps.clj", "sorting.clj", "destructuring.clj", "calls.rhai", "loops.rhai", "pipeline.rhai"]
)]
fn script(file: &str) {
    let mut shell = Shell::new(Options::default().output(std::io::sink()));
    shell.run_file(format!("benches/peers/{file}")).unwrap();
}

/// 20,000 copies of a made-up hand, each with a number of its own.
#[divan::bench(sample_count = 10, args = ["hand_stats(path)", "for hand in read_hands(path) {}"])]
fn online_hands(bencher: divan::Bencher, code: &str) {
    let hand = include_str!("hand.txt");
    let text: String =
        (0..20_000).map(|number| hand.replace("NUMBER", &number.to_string())).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();

    let mut shell = Shell::default();
    let code = format!("let path = {:?}; {code}", file.path());
    let bytes = divan::counter::BytesCount::of_str(&text);
    bencher.counter(bytes).bench_local(|| shell.eval(&code).unwrap());
}
