//! Hand histories, into the log.

use std::path::Path;

use rhai::Dynamic;

use crate::builtins::values::{count, list_of, map_of};
use crate::builtins::{Call, CallResult, Given, Record, RecordType, bail, builtins};
use crate::histories;
use crate::import::online::{Outcome, Storing, Verdict};
use crate::report::Text;
use crate::track::words::quoted;

builtins! {
    /// Makes cash sessions and tournaments of the hand histories in a file, a folder or a zip, all or
    /// none. It adds only what is new, and says what: `added`, `sessions`, `tournaments`, `hands`,
    /// `extended`, `joined`, `corrected`, `already_there`, `repeated`, `skipped`, `reasons`,
    /// `warnings`. The options are `player`, `dry_run`, and `yes` to store in spite of doubts.
    import_hands("path", "options?"), keys: &[&["player", "dry_run", "yes"]];
    > r#"write_text("t.txt", "Tournament #7, Daily, Hold'em No Limit\nBuy-in: $1\n9 Players\nTournament started 2026/01/02 19:00:00\n2nd : Hero, $3\nYou finished the tournament in 2nd place.\nYou received a total of $3."); import_hands("t.txt").added"#
    > r#"(do (spit "t.txt" "Tournament #7, Daily, Hold'em No Limit\nBuy-in: $1\n9 Players\nTournament started 2026/01/02 19:00:00\n2nd : Hero, $3\nYou finished the tournament in 2nd place.\nYou received a total of $3.") (:added (import-hands "t.txt")))"#
    = "1"
    import_hands;
}

fn import_hands(call: &Call) -> CallResult {
    let path = call.given(0).text()?;
    let options = call.given(1).keyed()?;
    let player = options.get("player").maybe(Given::label)?;
    let storing = Storing::of(options.is_set("dry_run")?, options.is_set("yes")?);

    let keeper = call.keeper();
    let histories = match keeper.read_histories(Path::new(&path), player, &mut |_| ()) {
        Ok(histories) => histories,
        Err(ref error @ histories::Error::SeveralHeroes { ref names, .. }) => {
            let name = quoted(&names[0]);
            bail!("nothing was imported, as {error}; name yours, as in #{{player: {name}}}")
        }
        Err(histories::Error::Stopped(stop)) => return Err(stop.into()),
        Err(error) => bail!("nothing was imported: {error}"),
    };

    match keeper.import_histories(&histories, storing)?.value {
        Verdict::InDoubt(outcome) => bail!("{}", outcome.refusal("give the option #{yes: true}")),
        Verdict::Done(outcome) => {
            // A script that drops the result must not hide them.
            outcome.doubts().iter().for_each(|doubt| call.context.console.warn(doubt));
            Ok(Record::of(outcome))
        }
    }
}

impl RecordType for Outcome {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let omissions = self.omissions();
        let reason = |(number, reason): &(usize, String)| {
            map_of([("reason", reason.into()), ("count", count(*number))])
        };
        vec![
            ("added", count(self.sessions + self.tournaments)),
            ("sessions", count(self.sessions)),
            ("tournaments", count(self.tournaments)),
            ("hands", count(self.hands)),
            ("extended", count(self.extended)),
            ("joined", count(self.joined)),
            ("corrected", count(self.corrected)),
            ("already_there", count(self.known_hands + self.known_tournaments)),
            ("repeated", count(self.repeated)),
            ("skipped", count(omissions.iter().map(|(number, _)| number).sum())),
            ("reasons", list_of(&omissions, reason)),
            ("warnings", list_of(self.doubts(), Dynamic::from)),
            ("dry_run", self.dry_run.into()),
        ]
    }

    fn view(&self) -> Text {
        self.to_text()
    }
}
