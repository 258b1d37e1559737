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
