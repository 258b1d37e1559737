//! Summaries as sessions. A tournament is known by its site and its number, which give its uid.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use super::outcome::Doubt;
use super::{Histories, Known, Plan};
use crate::guard;
use crate::histories::{Site, Summary};
use crate::store::{Bounty, Correction, Past};
use crate::track::identity::Fingerprint;
use crate::track::online::{ENTRANTS, PLACE};
use crate::track::session::TOURNAMENT;
use crate::track::time::When;
use crate::track::{Amount, Draft, FieldValue, Labels, Result, Session, SessionId, Uid, set_field};

pub(super) fn identity(site: Site, number: i64) -> Uid {
    Uid(Fingerprint::new()
        .text(Some(site.name()))
        .text(Some(TOURNAMENT))
        .number(Some(number))
        .finish())
}

pub(super) fn plan(histories: &Histories, known: &Known, plan: &mut Plan) -> Result<()> {
    let pasts: FxHashMap<Uid, &Past<Session>> = known.pasts.iter().map(|it| (it.uid, it)).collect();

    let mut all: BTreeSet<Bounty> = known.notes.bounties.iter().copied().collect();
    plan.notes.bounties = histories.bounties.iter().copied().filter(|it| all.insert(*it)).collect();
    let mut bounties = Bounty::sums(&all)?;
    doubt_exported_bounties(&pasts, known, &bounties, plan)?;

    let mut summarised = BTreeSet::new();
    for summary in &histories.findings.summaries {
        guard::check()?;
        let uid = identity(summary.site, summary.tournament);
        summarised.insert(uid);
        if summary.currency.is_none() {
            plan.outcome.play_money_tournaments += 1;
            continue;
        }

        let in_hands = bounties.remove(&uid).unwrap_or_default();
        let session = Session { uid, ..session_of(summary, in_hands, &histories.zone)? };
        let is_news = match pasts.get(&uid) {
            Some(past) if past.is_deleted => {
                plan.outcome.deleted_tournaments += 1;
                false
            }
            Some(past) => {
                let is_corrected = plan_correction(past, Some(&session), in_hands, plan)?;
                plan.outcome.known_tournaments += usize::from(!is_corrected);
                is_corrected
            }
            None => {
                plan_addition(session, plan)?;
                true
            }
        };

        if let Some(ticket) = summary.ticket.clone().filter(|_| is_news) {
            plan.outcome.doubts.push(Doubt::Ticket { tournament: summary.tournament, ticket });
        }
    }

    for (uid, in_hands) in bounties {
        if let Some(past) = pasts.get(&uid).filter(|past| !past.is_deleted) {
            plan_correction(past, None, in_hands, plan)?;
        }
    }

    let lacks_summary = |uid: Uid| !summarised.contains(&uid) && !pasts.contains_key(&uid);
    for (&(site, tournament), &hands) in &histories.tournament_hands {
        if lacks_summary(identity(site, tournament)) {
            plan.outcome.without_summary += hands;
            plan.outcome.doubts.push(Doubt::NoSummary { site, tournament });
        }
    }
    plan.outcome.waiting_bounties =
        plan.notes.bounties.iter().filter(|it| lacks_summary(it.tournament)).count();
    Ok(())
}

/// An export has only the sum of a tournament's bounties, and new hands may or may not be in it.
fn doubt_exported_bounties(
    pasts: &FxHashMap<Uid, &Past<Session>>,
    known: &Known,
    sums: &BTreeMap<Uid, Amount>,
    plan: &mut Plan,
) -> Result<()> {
    let before = Bounty::sums(&known.notes.bounties.iter().copied().collect())?;
    let gaining: BTreeSet<Uid> = plan.notes.bounties.iter().map(|it| it.tournament).collect();

    for uid in gaining {
        let Some(past) = pasts.get(&uid).filter(|it| !it.is_deleted) else { continue };
        let Some(old) = past.forms.last().filter(|_| past.is_from_export()) else { continue };
        let in_log = old.bounties.unwrap_or_default();

        // Even an equal sum may be that of other hands.
        if in_log > before.get(&uid).copied().unwrap_or_default() {
            let in_hands = sums.get(&uid).copied().unwrap_or_default();
            let name = Session { id: SessionId(past.number), ..old.clone() }.name();
            plan.outcome.doubts.push(Doubt::OtherBounties { session: uid, name, in_log, in_hands });
        }
    }
    Ok(())
}

fn session_of(summary: &Summary, in_hands: Amount, zone: &TimeZone) -> Result<Session> {
    let mut labels = Labels {
        venue: Some(summary.site.name().into()),
        game: summary.game.map(|game| game.to_string()),
        kind: Some(TOURNAMENT.into()),
        ..Labels::default()
    };
    for (name, value) in [
        (TOURNAMENT, Some(FieldValue::Whole(summary.tournament))),
        ("name", summary.name.clone().map(FieldValue::Text)),
        (PLACE, summary.place.map(|place| FieldValue::Whole(place.into()))),
        (ENTRANTS, summary.entrants.map(|entrants| FieldValue::Whole(entrants.into()))),
        ("ticket", summary.ticket.clone().map(FieldValue::Text)),
    ] {
        set_field(&mut labels.fields, name, value)?;
    }

    let bounties = summary.bounties.unwrap_or_default().max(in_hands);
    let draft = Draft {
        start: Some(When::Instant(summary.start)),
        end: summary.end.filter(|end| *end >= summary.start).map(When::Instant),
        currency: summary.currency,
        buy_in: Some(summary.cost),
        entries: NonZeroU32::new(summary.entries),
        cash_out: Some(summary.prize.plus(bounties)?),
        bounties: Some(bounties).filter(|bounties| *bounties > Amount::ZERO),
        labels,
        ..Draft::default()
    };
    draft.finish(zone)
}

/// Gives whether anything is corrected.
fn plan_correction(
    past: &Past<Session>,
    summary: Option<&Session>,
    in_hands: Amount,
    plan: &mut Plan,
) -> Result<bool> {
    let Some(Correction { old, new, overruled }) = past.correction(summary, in_hands)? else {
        return Ok(false);
    };
    for amounts in overruled {
        let doubt = Doubt::TypedAmounts { session: past.uid, name: old.name(), amounts };
        plan.outcome.doubts.push(doubt);
    }

    if new == old {
        return Ok(false);
    }
    plan.outcome.corrected += 1;
    plan.corrected.push((old, new));
    Ok(true)
}

fn plan_addition(session: Session, plan: &mut Plan) -> Result<()> {
    plan.outcome.tournaments += 1;
    if let Some(currency) = session.currency {
        plan.outcome.add_net(currency, session.net)?;
    }
    plan.new.push(session);
    Ok(())
}
