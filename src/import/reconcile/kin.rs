//! Which of the log's items came from the sheet that is being imported.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Past;
use super::corrections::are_alike;
use super::notes::{Family, Note, Notes};
use super::pairing::Pairing;
use crate::track::Uid;

pub struct Kin<'a> {
    notes: &'a Notes,
    /// The earlier imports of this sheet.
    pub families: BTreeSet<Family>,
    /// Those whose rows may be from anywhere: exports, and imports from before there were notes.
    loose: BTreeSet<Family>,
    /// Whether the sheet is known by its name, and not only by its rows.
    pub has_name: bool,
    /// Whether the last import of it had the same bytes.
    pub is_same_file: bool,
    pub is_other_player: bool,
    /// How many of its rows or start times the log has from it.
    pub shared: usize,
    /// The items that were kept when their rows were gone.
    kept: FxHashSet<Uid>,
}

impl<'a> Kin<'a> {
    /// As far as the file's name and bytes tell.
    pub fn by_name(notes: &'a Notes, file: &Note) -> Self {
        let is_same = |note: &Note| note.fingerprint == file.fingerprint || note.is_namesake(file);
        let named: BTreeSet<_> =
            notes.iter().filter(|(_, note)| is_same(note)).map(|it| it.0).collect();
        let mut latest: Vec<_> =
            notes.latest().filter(|(family, _)| named.contains(family)).collect();
        latest.retain(|(_, note)| !note.is_of_export() && !file.is_of_export());

        let is_other_player = latest.iter().all(|(_, note)| note.is_of_other_player(file));
        latest.retain(|(_, note)| is_other_player || !note.is_of_other_player(file));

        Self {
            notes,
            families: latest.iter().map(|(family, _)| *family).collect(),
            loose: BTreeSet::new(),
            has_name: !latest.is_empty(),
            is_same_file: latest.iter().any(|(_, note)| note.fingerprint == file.fingerprint),
            is_other_player: is_other_player && !latest.is_empty(),
            shared: 0,
            kept: FxHashSet::default(),
        }
    }

    /// Adds the sheets that have one of the file's rows, or one of its start times. One that its
    /// workbook still has beside it is another in any case.
    pub fn widen(&mut self, file: &Note, other_sheets: &[String], pairings: [&Pairing; 2]) {
        if file.is_of_export() {
            return;
        }
        let shared: Vec<&Past> = pairings.into_iter().flat_map(|it| self.shared_in(it)).collect();
        let latest: FxHashMap<Family, &Note> = self.notes.latest().collect();

        // A row that the sheet of this name has too links it to no other.
        let foreign = shared.iter().filter(|past| !self.has(past));
        let linked: BTreeSet<Family> =
            foreign.flat_map(|past| self.notes.families_of(past)).collect();
        for family in linked {
            match latest.get(&family) {
                Some(note) if note.is_of_export() => self.loose.insert(family),
                Some(note) if note.is_of_other_player(file) => continue,
                Some(note) if note.is_of_any(other_sheets) => continue,
                _ => self.families.insert(family),
            };
        }

        if self.families.iter().any(|family| !self.notes.knows(*family)) {
            let unclaimed = pairings.into_iter().flat_map(|it| &it.unclaimed);
            let families = unclaimed.flat_map(|past| self.notes.families_of(past));
            self.loose.extend(families.filter(|family| !self.notes.knows(*family)));
        }

        self.shared = shared.into_iter().filter(|past| self.has(past)).count();
        let own_notes = self.notes.iter().filter(|(family, _)| self.families.contains(family));
        self.kept = own_notes.flat_map(|(_, note)| &note.kept).copied().collect();
    }

    /// Games begin on the hour everywhere, so in a file of another name, a start alone is not enough.
    fn shared_in<'p>(&self, pairing: &Pairing<'p>) -> Vec<&'p Past> {
        let mut shared: Vec<_> = pairing.pairs.iter().map(|(past, _)| *past).collect();

        let mut starts = FxHashMap::<_, Vec<_>>::default();
        for row in pairing.new.iter().filter(|_| !pairing.unclaimed.is_empty()) {
            if let Some(start) = &row.item.start {
                starts.entry(start.local).or_default().push(&*row.item);
            }
        }
        for &past in &pairing.unclaimed {
            let Some(old) = past.last_imported() else { continue };
            let rows = old.start.as_ref().and_then(|start| starts.get(&start.local));
            if rows.is_some_and(|rows| {
                self.has(past) || rows.iter().take(50).any(|new| are_alike(old, new))
            }) {
                shared.push(past);
            }
        }
        shared
    }

    pub fn has(&self, past: &Past) -> bool {
        !self.families.is_empty()
            && self.notes.families_of(past).any(|it| self.families.contains(&it))
    }

    pub fn may_have(&self, past: &Past) -> bool {
        self.notes.families_of(past).any(|family| self.loose.contains(&family))
    }

    pub fn was_kept(&self, past: &Past) -> bool {
        self.kept.contains(&past.uid)
    }
}
