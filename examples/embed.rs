//! Embeds a shell, and mixes its two languages.

use std::time::Duration;

use cardsh::{Error, Options, Shell};

fn main() -> Result<(), Error> {
    let mut shell = Shell::new(Options::default().timeout(Duration::from_secs(1)));

    shell.eval("let hand = [2, 3, 4, 8, 8]")?;
    println!("{}", shell.eval("(approx-average? hand)")?.text()?);
    println!("{}", shell.eval(r#"game_value("JC JS JD AC KC 9C AS 7H QD 8D")"#)?.json()?);

    // An error leaves the shell as it was.
    if let Err(error) = shell.eval("card_averag(hand)") {
        println!("{}", error.report());
    }
    Ok(())
}
