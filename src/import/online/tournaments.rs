//! Summaries as sessions. A tournament is known by its site and its number, which give its uid.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use super::outcome::Doubt;
use super::{Histories, Known, Plan};
use crate::guard;
use crate::histories::{Site, Summary};
use crate::store::{Bounty, Past};
use crate::track::identity::Fingerprint;
use crate::track::keys::{Figures, Key};
use crate::track::online::{ENTRANTS, Fullness, PLACE};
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
    let mut bounties = bounties_in_hands(histories, known, plan)?;

    let mut summarised = BTreeSet::new();
    for summary in &histories.findings.summaries {
        guard::check()?;
        summarised.insert((summary.site, summary.tournament));
        if summary.currency.is_none() {
            plan.outcome.play_money_tournaments += 1;
            continue;
        }

        let uid = identity(summary.site, summary.tournament);
        let in_hands = bounties.remove(&uid).unwrap_or_default();
        let session = Session { uid, ..session_of(summary, in_hands, &histories.zone)? };
        let is_news = match pasts.get(&uid) {
            Some(past) => plan_correction(past, &session, plan),
            None => plan_addition(session, plan)?,
        };

        if let Some(ticket) = summary.ticket.clone().filter(|_| is_news) {
            plan.outcome.doubts.push(Doubt::Ticket { tournament: summary.tournament, ticket });
        }
    }

    for (&(site, tournament), &hands) in &histories.tournament_hands {
        if summarised.contains(&(site, tournament)) {
            continue;
        }

        let uid = identity(site, tournament);
        match (pasts.get(&uid), bounties.get(&uid)) {
            (Some(past), Some(&in_hands)) => plan_late_bounties(past, in_hands, plan)?,
            (Some(_), None) => {}
            (None, _) => {
                plan.outcome.without_summary += hands;
                plan.outcome.doubts.push(Doubt::NoSummary { site, tournament });
            }
        }
    }
    Ok(())
}

/// The sum for each tournament, over the hands of this import and all earlier ones.
fn bounties_in_hands(
    histories: &Histories,
    known: &Known,
    plan: &mut Plan,
) -> Result<BTreeMap<Uid, Amount>> {
    let mut all: BTreeSet<Bounty> = known.notes.bounties.iter().copied().collect();
    plan.notes.bounties = histories.bounties.iter().copied().filter(|it| all.insert(*it)).collect();

    let mut sums = BTreeMap::<Uid, Amount>::new();
    for bounty in all {
        let sum = sums.entry(bounty.tournament).or_default();
        *sum = sum.plus(bounty.amount)?;
    }
    Ok(sums)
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

    let bounties = summary.bounties.unwrap_or(in_hands);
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

/// Always news.
fn plan_addition(session: Session, plan: &mut Plan) -> Result<bool> {
    plan.outcome.tournaments += 1;
    if let Some(currency) = session.currency {
        plan.outcome.add_net(currency, session.net)?;
    }
    plan.new.push(session);
    Ok(true)
}

/// If `told` is later than all that the log was told before, it corrects the keys that nobody has
/// edited. Gives whether there are any.
fn plan_correction(past: &Past<Session>, told: &Session, plan: &mut Plan) -> bool {
    let Some(current) = past.forms.last().filter(|_| !past.is_deleted) else {
        plan.outcome.deleted_tournaments += 1;
        return false;
    };

    let old = Session { id: SessionId(past.number), ..current.clone() };
    let mut new = old.clone();
    if is_later(told, past) {
        for key in Key::all_of([told, &old]) {
            let is_unedited = as_told(past).any(|earlier| !key.differs(earlier, &old));
            let is_told = key.value(told).is_some() || key == Key::Field("ticket".into());
            if is_unedited && is_told && !would_lose_something(&key, &old, told) {
                key.copy(told, &mut new);
            }
        }
    }

    if new == old {
        plan.outcome.known_tournaments += 1;
        return false;
    }
    plan.outcome.corrected += 1;
    plan.corrected.push((old, new));
    true
}

fn is_later(told: &Session, past: &Past<Session>) -> bool {
    // An export does not say which of its amounts were typed.
    let is_from_export = past.origin != Some(past.uid.0);
    let fullness = |session: &Session| match is_from_export {
        true => Fullness::of(session).without_amounts(),
        false => Fullness::of(session),
    };
    as_told(past).all(|earlier| fullness(told) > fullness(earlier))
}

/// A log that came from an export knows bounties whose hands it has never seen.
fn would_lose_something(key: &Key, old: &Session, told: &Session) -> bool {
    *key == Key::Figures(Figures::Amounts) && told.bounties < old.bounties
}

/// For hands that come without their summary, which the log has from an earlier import.
fn plan_late_bounties(past: &Past<Session>, in_hands: Amount, plan: &mut Plan) -> Result<()> {
    let Some(latest) = as_told(past).max_by_key(|form| Fullness::of(form)) else { return Ok(()) };
    let more = in_hands.minus(latest.bounties.unwrap_or_default())?;
    if more > Amount::ZERO {
        let told = Session {
            bounties: Some(in_hands),
            cash_out: Some(latest.cash_out.unwrap_or_default().plus(more)?),
            net: latest.net.plus(more)?,
            ..latest.clone()
        };
        plan_correction(past, &told, plan);
    }
    Ok(())
}

/// The forms that imports have given a session.
fn as_told(past: &Past<Session>) -> impl Iterator<Item = &Session> {
    past.forms.iter().zip(&past.imports).filter_map(|(form, import)| import.map(|_| form))
}
