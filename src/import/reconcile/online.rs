//! An export's sessions of online hands, which may have grown since the log got them.

use super::Past;
use super::corrections::Correction;
use super::pairing::Pair;
use crate::report::count_of;
use crate::track::online::{OnlinePlay, without};
use crate::track::{Result, Session};

/// The rows that bring hands which the log has never had.
pub fn extend<'a>(pairs: &[Pair<'a>], pasts: &[Past]) -> Result<Vec<Correction<'a>>> {
    let mut differing = Vec::new();
    let mut plays = Vec::new();
    for &(past, row) in pairs {
        let Some(old) = past.current().filter(|old| old.online.is_some()) else { continue };
        if let Some(play) = row.item.online.as_deref().filter(|_| row.item.online != old.online) {
            differing.push((past, old, row));
            plays.push(play);
        }
    }
    if plays.is_empty() {
        return Ok(Vec::new());
    }

    let known: Vec<&OnlinePlay> =
        pasts.iter().filter_map(|past| past.forms.last()?.online.as_deref()).collect();

    let mut corrections = Vec::new();
    for ((past, old, row), further) in differing.into_iter().zip(without(&plays, &known)?) {
        let Some(further) = further else { continue };
        let hands = count_of(further.count(), "more hand");
        let in_words =
            format!("line {}, session {} of {}: {hands}", row.line, past.number, old.date);

        let net = old.net.plus(further.net()?)?;
        let new = Session { net, online: Some(further.into()), ..old.clone() };
        corrections.push(Correction { past, old, new, in_words });
    }
    Ok(corrections)
}

/// Whether both are made of online hands, and the player has typed the same into them.
pub fn differ_only_in_hands(past: &Past, row: &Session) -> bool {
    let typed =
        |session: &Session| Some(session.online.as_ref()?.typed_in(session).ok()?.fingerprint());
    past.current().and_then(typed).is_some_and(|print| typed(row) == Some(print))
}
