//! The tests that are written as data. Each runs by its name: `cargo test --test cases "core::a blob"`.

mod clojure;
mod commands;
#[path = "../common/mod.rs"]
mod common;

fn main() -> std::process::ExitCode {
    let trials = clojure::trials().into_iter().chain(commands::trials()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
