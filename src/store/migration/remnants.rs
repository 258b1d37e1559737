//! What the earlier formats still mean in a log of the present one.
//!
//! A migration cannot remove these. The old files never held what is missing, and a version must
//! read the same in every log that has it, also in those that were migrated by an earlier release.
//! So the rest of the store asks here, and knows nothing else of those formats.

use super::super::rows::VersionRow;
use crate::track::{Session, Uid};

/// The first format kept no times, so its changes got numbers below this, which only order them.
const FIRST_REAL_TIME: i64 = 1 << 49;

/// Whether a change's time, or an item's rank, is from the first format.
pub fn is_from_first_format(time: i64) -> bool {
    time < FIRST_REAL_TIME
}

/// The earlier formats did not keep which keys an edit changed, so it wins or loses as a whole.
pub fn replaces_every_key(row: &VersionRow) -> bool {
    row.is_whole
}

/// Whether the row's base is the migration's guess at what its author saw.
pub fn has_guessed_base(row: &VersionRow) -> bool {
    row.is_whole && row.base.is_some()
}

/// Whether the session's lists may hold what another log has as parts, without saying so. The
/// second format did not note that when an imported session was edited.
pub fn may_repeat_parts(row: &VersionRow, session: &Session) -> bool {
    row.is_whole && row.origin.is_some() && session.parts_group.is_none()
}

/// What a session's parts are stored under: its uid, unless an earlier format has edited its lists.
/// That dropped all the parts so far, by naming a new group for the later ones.
pub fn group_of_parts(session: &Session) -> Uid {
    session.parts_group.unwrap_or(session.uid)
}
