//! Adds a native function, which both languages can then call.

use cardsh::{Error, Shell};

/// The house takes 5% of a pot, but never more than 4.
fn house_rake(pot: i64) -> i64 {
    (pot / 20).min(4)
}

fn main() -> Result<(), Error> {
    let mut shell = Shell::default();
    shell.register_fn("house_rake", house_rake);

    println!("{}", shell.eval("house_rake(60)")?.text()?);
    println!("{}", shell.eval("(map house-rake [20 60 500])")?.text()?);
    Ok(())
}
