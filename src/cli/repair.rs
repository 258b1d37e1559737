//! `cardsh repair`.

use crate::shell::{Error, Options, Shell};

pub fn repair(options: &Options) -> Result<(), Error> {
    let said = Shell::new(options.clone()).keep(|keeper| {
        let repair = keeper.repair()?;
        Ok(repair.in_words(&keeper.log().file()?))
    })?;
    options.console.say_plain(&said);
    Ok(())
}
