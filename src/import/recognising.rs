//! Opening a file, and finding the earlier import whose reading it keeps.

use jiff::tz::TimeZone;

use super::options::ImportOptions;
use super::propose::sheets::{self, Found};
use super::reconcile::notes::{Note, Notes};
use super::reconcile::{Holdings, known};
use super::sheet::Sheet;
use super::table::workbook;
use crate::guard;
use crate::platform::Country;
use crate::store::Log;
use crate::track::Result;
use crate::track::words::folded;

/// How many earlier sheets of a file's name are tried, each of which means opening the file again.
const MOST_NAMESAKES: usize = 4;

pub struct Upload<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub options: &'a ImportOptions,
    /// For times without a zone.
    pub here: &'a TimeZone,
}

impl Upload<'_> {
    /// A sheet is known if it has the columns of an earlier import, and its name, one of its rows or
    /// one of its start times.
    pub fn recognise<'n>(
        &self,
        log: &mut Log,
        notes: &'n Notes,
    ) -> Result<(Found, Option<&'n Note>)> {
        let country = log.platform.files.country();
        let open = |note: Option<&Note>| {
            sheets::find(self.bytes, self.options, note.and_then(|it| it.reading.as_ref()), country)
        };

        for note in self.namesakes(notes).into_iter().take(MOST_NAMESAKES) {
            if let Ok(Found::One(sheet)) = open(Some(note))
                && note.reading.as_ref().is_some_and(|reading| reading.fits(&sheet))
            {
                return Ok((Found::One(sheet), Some(note)));
            }
        }

        let found = open(None)?;
        let sheets = match &found {
            Found::One(sheet) => std::slice::from_ref(sheet),
            Found::Several(_, sheets) => sheets,
        };
        let [(sheet, note)] = self.known_by_rows(log, notes, sheets)?[..] else {
            return Ok((found, None));
        };

        // The earlier reading may have named another encoding, or one of several sheets.
        let reading = note.reading.as_ref();
        let is_read_so =
            reading.is_none_or(|it| it.encoding.as_deref() == sheet.encoding.map(|it| it.name()));
        if matches!(found, Found::One(_)) && is_read_so {
            return Ok((found, Some(note)));
        }
        Ok(open(Some(note)).map_or((found, None), |again| (again, Some(note))))
    }

    /// One of a workbook's sheets, if it can be read.
    pub(super) fn sheet_named(&self, name: &str, country: Option<Country>) -> Option<Sheet> {
        let options = ImportOptions { sheet: Some(name.to_owned()), ..self.options.clone() };
        match sheets::find(self.bytes, &options, None, country).ok()? {
            Found::One(sheet) => Some(sheet),
            Found::Several(..) => None,
        }
    }

    /// The likeliest first. None where a workbook has had several of its sheets imported, and none is named.
    fn namesakes<'n>(&self, notes: &'n Notes) -> Vec<&'n Note> {
        let named: Vec<_> =
            notes.iter().filter(|(_, it)| it.has_name(self.name)).map(|it| it.0).collect();
        let latest =
            notes.latest().filter(|(family, _)| named.contains(family)).map(|(_, note)| note);
        let mut namesakes: Vec<&Note> =
            latest.filter(|it| it.reading.is_some() && !it.is_of_export()).collect();

        let sheet_of =
            |note: &Note| note.reading.as_ref().and_then(|it| it.sheet.as_deref()).map(folded);
        let sheet = self.options.sheet.as_deref().map(folded);
        let has_several = namesakes.windows(2).any(|pair| sheet_of(pair[0]) != sheet_of(pair[1]));
        if has_several && sheet.is_none() && workbook::is_one(self.bytes) {
            return Vec::new();
        }

        let player = self.options.player.as_deref().map(folded);
        namesakes.sort_by_key(|note| {
            (sheet.is_some() && sheet_of(note) != sheet, player.is_some() && note.player != player)
        });
        namesakes
    }

    fn known_by_rows<'s, 'n>(
        &self,
        log: &mut Log,
        notes: &'n Notes,
        sheets: &'s [Sheet],
    ) -> Result<Vec<(&'s Sheet, &'n Note)>> {
        let mut known = Vec::new();
        for sheet in sheets {
            let candidates = known::fitting(notes, sheet);
            if !candidates.is_empty() {
                let holdings = log.read(Holdings::of)?;
                let note = known::by_rows(&candidates, notes, &holdings, sheet, self.here);
                known.extend(note.map(|note| (sheet, note)));
            }
        }
        guard::check()?;
        Ok(known)
    }
}
