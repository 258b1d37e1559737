//! What a merge has done to the sessions of online hands, which their stretches do not tell.

use super::super::history::Item;
use super::super::online::{OnlineSession, OnlineSessions};
use super::Effects;
use crate::track::Session;
use crate::track::keys::Key;

pub fn count_effects(before: &OnlineSessions, after: &OnlineSessions, effects: &mut Effects) {
    for session in after.iter() {
        let counts = match counterpart(session, before) {
            None => &mut effects.added,
            Some(old) if differ(&old.shown, &session.shown) => &mut effects.changed,
            Some(_) => continue,
        };
        *counts.entry(Session::KIND.into()).or_default() += 1;
    }

    for _ in before.iter().filter(|session| counterpart(session, after).is_none()) {
        *effects.deleted.entry(Session::KIND.into()).or_default() += 1;
    }
}

fn counterpart<'s>(of: &OnlineSession, among: &'s OnlineSessions) -> Option<&'s OnlineSession> {
    of.numbers().find_map(|number| among.with_stretch(number))
}

fn differ(one: &Session, other: &Session) -> bool {
    let hands = |session: &Session| session.online.as_ref().map(|play| play.count());
    hands(one) != hands(other) || Key::all_of([one, other]).iter().any(|it| it.differs(one, other))
}
