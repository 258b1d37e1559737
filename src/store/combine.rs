//! The one rule for what an item is, given its versions. It depends on nothing else, so logs with
//! the same changes agree, in whatever order those came.
//!
//! The last version wins. Only a session and a Skat list's heading are combined key by key: each
//! version in turn changes the keys in which it differs from its base, the body that it replaced.

use super::history::Item;
use super::migration::remnants;
use super::rows::{ChangeRow, Role, VersionRow, parsed};
use super::skat::Heading;
use super::weaving::{have_same_hands, weave};
use crate::track::keys::{Figures, Key, List};
use crate::track::online::Fullness;
use crate::track::{Result, Session, State};

/// A version, and the change that made it.
pub struct Made {
    pub row: VersionRow,
    pub by: ChangeRow,
}

/// When a version counts as made. Earlier fields weigh more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    /// By its change's clock, but never before the version that it replaced.
    counted: i64,
    /// Decides among versions that all had to wait for one from the future.
    by_the_clock: i64,
}

impl Made {
    /// Whether it is what a sheet said, which gives way to all that was typed.
    pub fn is_imported(&self) -> bool {
        self.by.role == Role::Import && self.row.base.is_none() && self.row.origin.is_some()
    }

    /// Whether it began the item, other than by an import.
    pub fn is_typed_start(&self) -> bool {
        self.row.base.is_none() && !self.is_imported() && self.by.role != Role::Merge
    }

    /// Whether it counts. A merge's version only repeats what others come to.
    pub fn stands(&self) -> bool {
        self.by.undone.is_none() && self.by.role != Role::Merge
    }

    pub fn time(&self) -> Time {
        Time { counted: self.row.not_before.max(self.by.time), by_the_clock: self.by.time }
    }
}

/// Puts an item's versions in the order in which they count: imports first, then by time.
pub fn put_in_order(versions: &mut [Made]) {
    // The uid breaks a tie alike in every log.
    versions.sort_by_key(|made| (!made.is_imported(), made.time(), made.by.uid));
}

/// What these versions, in their order, come to: the last one, with what the others have changed.
pub fn combined(versions: &[&Made]) -> Result<Option<VersionRow>> {
    let Some(last) = versions.last() else { return Ok(None) };
    let last = last.row.clone();

    let is_deletion = last.body.is_none();
    if versions.len() == 1 || is_deletion {
        return Ok(Some(last));
    }
    if last.kind == Heading::KIND {
        return last.holding(combined_heading(versions)?.as_ref()).map(Some);
    }
    if last.kind != Session::KIND {
        return Ok(Some(last));
    }

    // Where the others add nothing, the stored text is kept, so that no new version is needed.
    let session = combined_session(versions)?.session;
    if session == parsed(last.body.as_deref())? {
        return Ok(Some(last));
    }

    let under = session.as_ref().and_then(Session::under);
    VersionRow { under, ..last }.holding(session.as_ref()).map(Some)
}

fn combined_heading(versions: &[&Made]) -> Result<Option<Heading>> {
    let mut so_far: Option<Heading> = None;
    for Made { row, .. } in versions {
        let Some(new) = parsed(row.body.as_deref())? else { continue };
        match (&mut so_far, parsed(row.base.as_deref())?) {
            (Some(heading), Some(base)) => heading.adopt(&base, new),
            _ => so_far = Some(new),
        }
    }
    Ok(so_far)
}

/// How a session came into the logs.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Typed,
    Sheet,
    /// Typed into one log, exported when it was finished, and imported into another.
    Export,
}

impl Source {
    fn of(versions: &[&Made]) -> Self {
        // Imports come first, so the first version tells whether there is any.
        if !versions[0].is_imported() {
            Self::Typed
        } else if versions.iter().any(|made| made.is_typed_start()) {
            Self::Export
        } else {
            Self::Sheet
        }
    }
}

/// Whether the versions of a session have edited its hands side by side, and all those edits stand.
pub fn are_hands_woven(versions: &[&Made]) -> Result<bool> {
    if versions.last().is_none_or(|last| last.row.kind != Session::KIND || last.row.body.is_none())
    {
        return Ok(false);
    }
    Ok(combined_session(versions)?.hands == HandEdits::Woven)
}

/// How the edits of a session's hands have met. The worst case counts, which is the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum HandEdits {
    InTurn,
    Woven,
    Overruled,
}

struct Combination {
    session: Option<Session>,
    hands: HandEdits,
}

fn combined_session(versions: &[&Made]) -> Result<Combination> {
    let source = Source::of(versions);

    let mut hands = HandEdits::InTurn;
    let mut so_far = None;
    for made in versions {
        // A deletion that is not the last version has lost to a later edit.
        let Some(mut new) = parsed::<Session>(made.row.body.as_deref())? else { continue };

        // An export's lists hold what the other log has as parts, and that must not count twice.
        let is_export = source == Source::Export && made.is_imported();
        if is_export || remnants::may_repeat_parts(&made.row, &new) {
            new.covered = new.play.clone().boxed();
        }

        // The export is of the finished session, so it is newer than any running version.
        let is_outdated = source == Source::Export && new.state != State::Finished;
        let is_edit = made.row.base.is_some() && !remnants::replaces_every_key(&made.row);
        if is_outdated && !is_edit {
            continue;
        }

        if let Some(session) = &mut so_far
            && made.is_imported()
            && adopt_from_histories(session, &new, &made.row)?
        {
            continue;
        }

        match (&mut so_far, base_of(&made.row, source)?) {
            (Some(session), Some(base)) => {
                let has_lost_hands = session.online.is_some() && new.online.is_none();
                if !is_outdated && !has_lost_hands {
                    adopt_figures(session, &base, &new);
                }
                adopt_labels(session, &base, &new);
                hands = hands.max(adopt_lists(session, &base, &new, source));
            }
            (Some(_), None) => {
                hands = HandEdits::Overruled;
                so_far = Some(new);
            }
            (None, _) => so_far = Some(new),
        }
    }
    Ok(Combination { session: so_far, hands })
}

/// Meets a further import of what came from hand histories. Gives whether that is all to be done.
fn adopt_from_histories(session: &mut Session, new: &Session, row: &VersionRow) -> Result<bool> {
    match (&mut session.online, &new.online) {
        // An export has the hands of all of its session's stretches.
        (Some(play), Some(more)) => {
            **play = play.with(more)?;
            Ok(false)
        }
        // An export that has lost its hands has their money in its net, which must not count again.
        (Some(_), None) => Ok(true),
        (None, Some(_)) => {
            session.clone_from(new);
            Ok(true)
        }
        (None, None) => Ok(row.key().is_own_origin() && Fullness::of(new) < Fullness::of(session)),
    }
}

/// What a version is held against, to tell which keys it changed. None if it replaces them all.
fn base_of(row: &VersionRow, source: Source) -> Result<Option<Session>> {
    match &row.base {
        Some(_) if remnants::replaces_every_key(row) => Ok(None),
        Some(base) => parsed(Some(base)),
        // After an import, a first version replaces only the keys that it has itself.
        None if source != Source::Typed => Ok(Some(Session::default())),
        None => Ok(None),
    }
}

/// Takes over the amounts and the times, as far as `new` has changed them since `base`.
fn adopt_figures(session: &mut Session, base: &Session, new: &Session) {
    // A cash-out is an amount and a time. So between a running and a finished session neither goes
    // alone, which would leave a result without an end, or an end without a result.
    let is_across = (session.state == State::Finished) != (new.state == State::Finished);
    let takes_all = is_across && Figures::ALL.iter().any(|figures| figures.differs(base, new));

    for figures in Figures::ALL {
        if takes_all || figures.differs(base, new) {
            figures.copy(new, session);
        }
    }
}

/// The same for the labels and the fields of one's own.
fn adopt_labels(session: &mut Session, base: &Session, new: &Session) {
    for key in Key::all_of([base, new]) {
        if matches!(key, Key::Label(_) | Key::Field(_)) && key.differs(base, new) {
            key.copy(new, session);
        }
    }
}

/// The same for the lists. Each goes together with its note of the parts that it covers.
fn adopt_lists(session: &mut Session, base: &Session, new: &Session, source: Source) -> HandEdits {
    // An export's hands may have the edit in them already.
    let may_weave = source != Source::Export;
    let hands = if have_same_hands(base, new) || have_same_hands(base, session) {
        HandEdits::InTurn
    } else if may_weave && weave(session, base, new) {
        HandEdits::Woven
    } else {
        HandEdits::Overruled
    };

    let covered_by_base = base.covered.clone().unwrap_or_default();
    let covered_by_new = new.covered.clone().unwrap_or_default();
    let mut covered = session.covered.take().unwrap_or_default();

    for list in List::ALL.iter().filter(|list| **list != List::Hands || hands != HandEdits::Woven) {
        if list.differs(&base.play, &new.play) || list.differs(&covered_by_base, &covered_by_new) {
            list.copy(&new.play, &mut session.play);
            list.copy(&covered_by_new, &mut covered);
        }
    }
    session.covered = covered.boxed();
    hands
}
