//! The rows that a sheet no longer has, and the one rule by which a new row corrects such a row:
//! they are the only such pair on their day, or at their start time.

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Past;
use super::kin::Kin;
use super::pairing::Pairing;
use crate::import::read::Arrival;
use crate::track::identity::Fingerprint;
use crate::track::{Session, State};

/// The first and the last day of a file.
pub type Span = (Date, Date);

/// Pairs the rows that are corrections, and gives the other items whose rows are gone. `former` are
/// the rows that the file gives under its earlier reading, if that has changed.
pub fn take<'a>(
    pairing: &mut Pairing<'a>,
    kin: &Kin,
    (first, last): Span,
    former: &[Arrival],
) -> Vec<&'a Past> {
    let is_live = |past: &Past| past.current().is_some_and(|it| it.state == State::Finished);
    let new_days: FxHashSet<Date> = pairing.new.iter().map(|row| row.item.date).collect();
    let former: FxHashSet<i64> = former.iter().map(|row| row.item.fingerprint()).collect();
    let moved = moved_rows(pairing, kin);

    let mut gone = Vec::new();
    let mut strays = Vec::new();
    let mut has_dropped_days = false;
    for &past in pairing.unclaimed.iter().filter(|past| is_live(past)) {
        let Some(old) = past.last_imported() else { continue };
        if !kin.has(past) {
            if new_days.contains(&old.date) && kin.may_have(past) && !kin.was_kept(past) {
                strays.push(past);
            }
            continue;
        }

        // A file may cover only a period, and then says nothing of the rest.
        let is_covered = old.date >= first && (old.date <= last || kin.shared > 0);
        let is_gone =
            is_covered || former.contains(&old.fingerprint()) || moved.contains(&undated(old));
        has_dropped_days |= !is_gone && old.date < first;
        if is_gone && !kin.was_kept(past) {
            gone.push(past);
        }
    }

    // Under another name, a twin by chance must not let one sheet overwrite another.
    let is_same_sheet = kin.shared > 0 && (kin.has_name || kin.shared >= gone.len());
    if is_same_sheet && !kin.is_other_player {
        // A file that begins in the middle of a day has only some of its rows.
        let is_cut = has_dropped_days || has_moved_on(pairing, &gone, first);
        let cut_day = is_cut.then_some(first);
        claim_only_pairs(pairing, &mut gone, |it| moment(it).filter(|_| Some(it.date) != cut_day));
        claim_only_pairs(pairing, &mut gone, |it| day(it).filter(|_| Some(it.date) != cut_day));
    }

    gone.extend(strays);
    gone.sort_by_key(|past| past.current().map(|it| it.date));
    gone
}

/// Whether a gone row of the `day` and a new one stand on different sides of a row that has stayed.
/// A correction keeps its place.
fn has_moved_on(pairing: &Pairing, gone: &[&Past], day: Date) -> bool {
    let old = gone.iter().find(|past| past.last_imported().is_some_and(|it| it.date == day));
    let new = pairing.new.iter().find(|row| row.item.date == day);
    let Some((old, new)) = old.zip(new) else { return false };

    let mut stayed = pairing.pairs.iter().filter(|(_, row)| row.item.date == day);
    stayed.any(|(past, row)| (old.number < past.number) != (new.place < row.place))
}

fn day(session: &Session) -> Option<i64> {
    Some(Fingerprint::new().text(Some(session.date)).finish())
}

fn moment(session: &Session) -> Option<i64> {
    Some(Fingerprint::new().text(Some(session.start.as_ref()?.local)).finish())
}

/// A row but for when it was.
fn undated(session: &Session) -> i64 {
    Session { date: Session::UNDATED, start: None, end: None, ..session.clone() }.fingerprint()
}

/// The new rows among the old ones, each [`undated`]. One of them may be the file's first row with
/// its date corrected, which would otherwise pass for a day that was dropped.
fn moved_rows(pairing: &Pairing, kin: &Kin) -> FxHashSet<i64> {
    let own = pairing.pairs.iter().filter(|(past, _)| kin.has(past));
    let last_known = own.clone().map(|(_, row)| row.item.date).max();
    // Where new rows go to the bottom, one at the top is not new.
    let top =
        own.map(|(_, row)| row.place).min().filter(|_| kin.has_name && !is_newest_first(pairing));

    let is_among_old = |row: &&&Arrival| Some(row.item.date) <= last_known || Some(row.place) < top;
    pairing.new.iter().filter(is_among_old).map(|row| undated(&row.item)).collect()
}

/// Whether the rows that the log has stand with the latest on top. With one day, that is not known.
fn is_newest_first(pairing: &Pairing) -> bool {
    let rows = || pairing.pairs.iter().map(|(_, row)| row);
    let ends = rows().min_by_key(|row| row.place).zip(rows().max_by_key(|row| row.place));
    ends.is_none_or(|(top, bottom)| top.item.date >= bottom.item.date)
}

/// Pairs each gone item with a new row, where they alone have their key.
fn claim_only_pairs<'a>(
    pairing: &mut Pairing<'a>,
    gone: &mut Vec<&'a Past>,
    key: impl Fn(&Session) -> Option<i64>,
) {
    let key_of_item = |past: &Past| past.last_imported().and_then(&key);
    let key_of_row = |row: &Arrival| key(&row.item).filter(|_| row.uid.is_none());

    let mut counts = FxHashMap::<i64, [usize; 2]>::default();
    for key in gone.iter().filter_map(|past| key_of_item(past)) {
        counts.entry(key).or_default()[0] += 1;
    }
    for key in pairing.new.iter().filter(|_| !gone.is_empty()).filter_map(|row| key_of_row(row)) {
        counts.entry(key).or_default()[1] += 1;
    }

    let mut among_gone = Pairing {
        pairs: vec![],
        unclaimed: std::mem::take(gone),
        new: std::mem::take(&mut pairing.new),
    };
    among_gone.claim(
        |past| key_of_item(past).filter(|key| counts[key] == [1, 1]),
        key_of_row,
        |_| true,
    );

    let claimed: FxHashSet<_> = among_gone.pairs.iter().map(|(past, _)| past.uid).collect();
    pairing.unclaimed.retain(|past| !claimed.contains(&past.uid));
    pairing.pairs.extend(among_gone.pairs);
    pairing.new = among_gone.new;
    *gone = among_gone.unclaimed;
}
