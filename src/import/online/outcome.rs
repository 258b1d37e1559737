//! What an import of hand histories did, or would do.

use std::collections::BTreeMap;

use crate::histories::{LeftOut, Site};
use crate::platform::text::one_line;
use crate::report::{Style, Text, count_of};
use crate::track::identity::Fingerprint;
use crate::track::words::{first_few, quoted};
use crate::track::{Amount, Currency, Money, Result, Uid, overview};

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub dry_run: bool,
    /// New cash sessions.
    pub sessions: usize,
    /// Those that got further hands.
    pub extended: usize,
    /// Those that became a part of another.
    pub joined: usize,
    /// New cash hands.
    pub hands: usize,
    pub tournaments: usize,
    /// Tournaments of which the files tell more than the log knew.
    pub corrected: usize,
    pub known_hands: usize,
    pub known_tournaments: usize,
    /// Further copies of hands in the files.
    pub repeated: usize,
    /// The result of the new hands and tournaments.
    pub(super) nets: BTreeMap<Currency, Amount>,
    pub(super) deleted_hands: usize,
    pub(super) deleted_tournaments: usize,
    pub(super) play_money: usize,
    pub(super) play_money_tournaments: usize,
    /// Hands of tournaments.
    pub(super) without_summary: usize,
    /// New ones in those hands.
    pub(super) waiting_bounties: usize,
    pub(super) passed_over: usize,
    /// If one was named.
    pub(super) player: Option<String>,
    pub(super) left_out: Vec<LeftOut>,
    /// Those that no earlier import has accepted.
    pub(super) doubts: Vec<Doubt>,
}

/// Why the log might not show the player's true result after an import.
#[derive(Debug, Clone)]
pub(super) enum Doubt {
    LeftOut(LeftOut),
    Ticket {
        tournament: i64,
        ticket: String,
    },
    NoSummary {
        site: Site,
        tournament: i64,
    },
    /// So many hands are in the log with another net.
    OtherResults(usize),
    /// A session at the same site and time that is not from hand histories.
    TypedToo {
        session: Uid,
        name: String,
    },
    /// The files tell these amounts of a tournament, where the player has typed others.
    TypedAmounts {
        session: Uid,
        name: String,
        amounts: String,
    },
    /// A tournament has bounties from hands that the log has not seen.
    OtherBounties {
        session: Uid,
        name: String,
        in_log: Amount,
        in_hands: Amount,
    },
}

impl Doubt {
    /// The log keeps it once the doubt is accepted, so what it is fed may not change.
    pub fn fingerprint(&self) -> i64 {
        let mut print = Fingerprint::new();
        match self {
            Self::LeftOut(left_out) => {
                print.text(Some("left out")).number(Some(left_out.count as i64));
                for place in &left_out.places {
                    print.text(Some(place.number.as_deref().unwrap_or(&place.file)));
                }
            }
            Self::Ticket { tournament, ticket } => {
                print.text(Some("ticket")).number(Some(*tournament)).text(Some(ticket));
            }
            Self::NoSummary { site, tournament } => {
                print.text(Some(site.name())).number(Some(*tournament));
            }
            Self::OtherResults(hands) => {
                print.text(Some("other results")).number(Some(*hands as i64));
            }
            Self::TypedToo { session, .. } => {
                print.text(Some(session));
            }
            Self::TypedAmounts { session, amounts, .. } => {
                print.text(Some(session)).text(Some(amounts));
            }
            Self::OtherBounties { session, in_hands, .. } => {
                print.text(Some(session)).number(Some(in_hands.cents()));
            }
        }
        print.finish()
    }
}

impl Outcome {
    pub(super) fn add_net(&mut self, currency: Currency, net: Amount) -> Result<()> {
        let sum = self.nets.entry(currency).or_default();
        *sum = sum.plus(net)?;
        Ok(())
    }

    /// A line for each kind of doubt.
    pub fn doubts(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut tickets = Vec::new();
        let mut lacking = Vec::new();
        let mut typed = Vec::new();
        for doubt in &self.doubts {
            match doubt {
                Doubt::LeftOut(what) => lines.push(format!("no result counts for {what}")),
                Doubt::Ticket { tournament, ticket } => {
                    tickets.push(format!("{} in #{tournament}", quoted(ticket)));
                }
                Doubt::NoSummary { tournament, .. } => lacking.push(format!("#{tournament}")),
                Doubt::OtherResults(hands) => lines.push(format!(
                    "the log has {} with another result than these files, and keeps its own; if it \
                     has another player's, undo() that import first",
                    count_of(*hands, "hand")
                )),
                Doubt::TypedToo { name, .. } => typed.push(name.clone()),
                Doubt::TypedAmounts { name, amounts, .. } => lines.push(format!(
                    "the histories give {amounts} for {name}, which keeps what you have typed; if \
                     they are right, correct it with edit_session"
                )),
                Doubt::OtherBounties { name, in_log, in_hands, .. } => lines.push(format!(
                    "{name} came from an export with {in_log} in bounties, and its hands here, which \
                     may be other ones, have {in_hands}; only the greater counts, so import all its \
                     hands for the whole sum"
                )),
            }
        }

        if !tickets.is_empty() {
            let won = count_of(tickets.len(), "ticket");
            lines.push(format!(
                "you won {won} ({}), and a ticket counts as no cash",
                first_few(&tickets)
            ));
        }
        if !lacking.is_empty() {
            lines.push(format!(
                "no result counts for {} with hands but no summary ({}); the site keeps the \
                 summaries apart, so import those too",
                count_of(lacking.len(), "tournament"),
                first_few(&lacking)
            ));
        }
        if !typed.is_empty() {
            lines.push(format!(
                "the log has {} at the same site and time as new results ({}); if that is the same \
                 play, it would count twice, so delete it with delete_session",
                count_of(typed.len(), "session"),
                first_few(&typed)
            ));
        }
        lines.iter().map(|line| one_line(line).into_owned()).collect()
    }

    /// Why nothing was stored. `how` is the front end's way to accept the doubts.
    pub fn refusal(&self, how: &str) -> String {
        let doubts: String = self.doubts().iter().map(|it| format!("\n  - {it}")).collect();
        format!("nothing was imported, as there are doubts:{doubts}\nTo import all the same, {how}")
    }

    /// How many hands, tournaments or files were left out for each reason, and that in words.
    pub fn omissions(&self) -> Vec<(usize, String)> {
        let who = self.player.as_deref().map_or("you".into(), quoted);
        let not_played = format!("that {who} did not play");

        let mut lines: Vec<_> = self.left_out.iter().map(|it| (it.count, it.to_string())).collect();
        for (count, noun, why) in [
            (self.without_summary, "tournament hand", "without a summary"),
            (self.play_money, "hand", "for play money"),
            (self.play_money_tournaments, "tournament", "for play money"),
            (self.passed_over, "hand", &not_played),
            (self.deleted_hands, "hand", "that you have deleted from the log"),
            (self.deleted_tournaments, "tournament", "that you have deleted from the log"),
        ] {
            if count > 0 {
                lines.push((count, format!("{} {why}", count_of(count, noun))));
            }
        }
        lines
    }

    /// "the import of 70 hands and 1 tournament from hh".
    pub(super) fn action(&self, source: &str) -> String {
        let what =
            counted([(self.hands, "hand"), (self.tournaments + self.corrected, "tournament")]);
        format!("the import of {} from {source}", what.as_deref().unwrap_or("no results"))
    }

    /// Everything but the doubts.
    pub fn to_text(&self) -> Text {
        let heading = match (self.dry_run, self.deeds(self.dry_run)) {
            (true, None) => "Dry run: nothing is new.".into(),
            (true, Some(deeds)) => format!("Dry run: would {deeds}."),
            (false, None) if self.doubts.is_empty() => "Nothing is new.".into(),
            (false, None) => "Nothing is new, and the doubts will not be raised again.".into(),
            (false, Some(mut deeds)) => {
                deeds[..1].make_ascii_uppercase();
                deeds + "."
            }
        };
        self.under(heading)
    }

    /// The same, for a person who is yet to decide.
    pub fn to_proposal(&self) -> Text {
        let deeds = self.deeds(true).unwrap_or_else(|| "add nothing".into());
        self.under(format!("This would {deeds}."))
    }

    fn under(&self, heading: String) -> Text {
        let mut lines = vec![Text::styled(Style::Strong, heading)];

        let new = counted([(self.hands, "hand"), (self.tournaments, "tournament")]);
        if let Some(new) = new {
            let nets = self.nets.iter();
            let nets =
                nets.map(|(currency, net)| overview::result(Money::new(*net, Some(*currency))));
            let parts = [Text::plain(format!("New: {new}")), Text::join(nets, ", ")];
            lines.push(Text::join(parts, " · "));
        }

        let known = counted([(self.known_hands, "hand"), (self.known_tournaments, "tournament")]);
        lines.extend(known.map(|known| Text::plain(format!("Already there: {known}"))));
        let repeated = counted([(self.repeated, "hand")]);
        lines.extend(repeated.map(|it| Text::plain(format!("In the files more than once: {it}"))));

        let omissions = self.omissions();
        if !omissions.is_empty() {
            lines.push(Text::plain("Left out:"));
            lines.extend(omissions.iter().map(|(_, what)| Text::plain(format!("  {what}"))));
        }
        Text::join(lines, "\n")
    }

    /// "added 2 cash sessions and 1 tournament; extended 1 session". None if there are none.
    fn deeds(&self, are_to_come: bool) -> Option<String> {
        let waiting = counted([(self.waiting_bounties, "hand")]);
        let waiting = waiting.map(|it| format!("the bounties of {it} until a summary comes"));
        let added = counted([(self.sessions, "cash session"), (self.tournaments, "tournament")]);
        let mut deeds = Vec::new();
        for (verbs, what) in [
            (["added", "add"], added),
            (["extended", "extend"], counted([(self.extended, "session")])),
            (["joined on", "join on"], counted([(self.joined, "other session")])),
            (["corrected", "correct"], counted([(self.corrected, "tournament")])),
            (["kept", "keep"], waiting),
        ] {
            deeds.extend(what.map(|what| format!("{} {what}", verbs[usize::from(are_to_come)])));
        }
        (!deeds.is_empty()).then(|| deeds.join("; "))
    }
}

/// "2 hands and 1 tournament". None if all are zero.
fn counted<const N: usize>(counts: [(usize, &str); N]) -> Option<String> {
    let there = counts.into_iter().filter(|(count, _)| *count > 0);
    let words: Vec<_> = there.map(|(count, noun)| count_of(count, noun)).collect();
    (!words.is_empty()).then(|| words.join(" and "))
}
