//! A session that was typed in, or came from a sheet, may hold the very money that an import adds.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::outcome::Doubt;
use super::tournaments::identity;
use super::{Known, Plan};
use crate::histories::Site;
use crate::track::session::TOURNAMENT;
use crate::track::words::{is_among, keyword, words_of};
use crate::track::{FieldValue, Session, SessionId};

pub(super) fn doubt(known: &Known, plan: &mut Plan) {
    let mut by_day = FxHashMap::<_, Vec<&Session>>::default();
    let mut by_number = FxHashMap::default();
    for new in &plan.new {
        let last_day = new.end.as_ref().map_or(new.date, |end| end.local.date());
        for day in BTreeSet::from([new.date, last_day]) {
            by_day.entry(day).or_default().push(new);
        }
        by_number.extend(tournament_number(new).map(|number| (number, new)));
    }

    for past in known.pasts.iter().filter(|past| !past.is_deleted) {
        let Some(old) = past.forms.last().filter(|old| old.online.is_none()) else { continue };

        let number = tournament_number(old);
        if number.is_some_and(|it| Site::ALL.iter().any(|site| identity(*site, it) == past.uid)) {
            continue;
        }

        let namesake = number.and_then(|number| by_number.get(&number));
        let mut of_that_day = by_day.get(&old.date).into_iter().flatten();
        if namesake.is_some_and(|new| may_share_site(old, new))
            || of_that_day.any(|new| may_be_one(old, new))
        {
            let name = Session { id: SessionId(past.number), ..old.clone() }.name();
            plan.outcome.doubts.push(Doubt::TypedToo { session: past.uid, name });
        }
    }
}

fn tournament_number(session: &Session) -> Option<i64> {
    match session.labels.fields.get(TOURNAMENT) {
        Some(FieldValue::Whole(number)) if session.is_tournament() => Some(*number),
        _ => None,
    }
}

/// Of two that are on one day.
fn may_be_one(old: &Session, new: &Session) -> bool {
    // A tournament may have been typed without its kind.
    let has_same_amount = old.net == new.net || old.buy_in.is_some() && old.buy_in == new.buy_in;
    let is_same_kind =
        old.is_tournament() == new.is_tournament() || new.is_tournament() && has_same_amount;

    is_same_kind && may_share_site(old, new) && !is_after(old, new) && !is_after(new, old)
}

fn is_after(one: &Session, other: &Session) -> bool {
    let times = one.start.as_ref().zip(other.end.as_ref());
    times.is_some_and(|(start, end)| start.since(end).is_positive())
}

fn may_share_site(old: &Session, new: &Session) -> bool {
    let is_open = old.labels.venue.as_deref().is_none_or(|venue| keyword(venue) == "online");
    is_open || Site::ALL.into_iter().any(|site| is_at(old, site) && is_at(new, site))
}

/// By the site's name, or what players call it.
pub(super) fn is_at(session: &Session, site: Site) -> bool {
    let Some(venue) = &session.labels.venue else { return false };
    let short_names = match site {
        Site::PokerStars => "stars pstars ps",
        Site::GGPoker => "gg ggp ggnetwork natural8 n8",
    };
    keyword(venue).contains(&keyword(site.name()))
        || words_of(venue).iter().any(|word| is_among(word, short_names))
}
