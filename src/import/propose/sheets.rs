//! Which of a file's sheets holds the results.

use super::top::{self, Hints};
use super::{Known, columns};
use crate::guard;
use crate::import::fields::Field;
use crate::import::options::ImportOptions;
use crate::import::questions::{Question, Questions};
use crate::import::reading::Reading;
use crate::import::sheet::Sheet;
use crate::import::table::source::{ONLY_HIDDEN, Opening, SEVERAL_SHEETS, Source};
use crate::import::table::workbook::{Numbers, Workbook};
use crate::platform::Country;
use crate::platform::text::encoding_named;
use crate::track::{Result, refusal};

pub enum Found {
    One(Sheet),
    /// With those of them that could be read.
    Several(Question, Vec<Sheet>),
}

/// Opens the file as the options say, and else as it was opened for an `earlier` reading.
pub fn find(
    bytes: &[u8],
    options: &ImportOptions,
    earlier: Option<&Reading>,
    country: Option<Country>,
) -> Result<Found> {
    let opening = Opening {
        sheet: options.sheet.as_deref().or(earlier.and_then(|it| it.sheet.as_deref())),
        encoding: options.encoding,
        country,
        numbers: Numbers::AsFormatted,
    };
    let mut source = Source::of(bytes, opening);

    // A sheet that has since been saved as UTF-8 says so itself.
    let earlier_encoding = earlier.and_then(|it| encoding_named(it.encoding.as_ref()?).ok());
    let is_settled = match &source {
        Ok(Source::Text(_, decoding)) => decoding.doubt().is_none(),
        Ok(Source::Workbook(_)) => true,
        Err(_) => false,
    };
    if !is_settled && options.encoding.is_none() && earlier_encoding.is_some() {
        source = Source::of(bytes, Opening { encoding: earlier_encoding, ..opening });
    }

    let hints = Hints::of(options, earlier);
    match source? {
        Source::Text(text, decoding) => {
            let sheet = top::in_text(&text, &hints)?;
            Ok(Found::One(Sheet { encoding: Some(decoding.encoding), ..sheet }))
        }
        Source::Workbook(book) => in_workbook(book, options, &hints),
    }
}

/// The only sheet with results, or else the only sheet.
fn in_workbook(book: Workbook, options: &ImportOptions, hints: &Hints) -> Result<Found> {
    let names: Vec<String> = book.sheets.iter().map(|(name, _)| name.clone()).collect();

    let mut with_results = Vec::new();
    let mut without = Vec::new();
    for (name, rows) in book.sheets {
        let sheet = top::among(rows, hints).map(|sheet| Sheet {
            others: names
                .iter()
                .chain(&book.passed_over)
                .filter(|it| **it != name)
                .cloned()
                .collect(),
            name: Some(name),
            is_from_1904: book.is_from_1904,
            may_hide_currencies: book.may_hide_currencies,
            ..sheet
        });
        match sheet {
            Ok(sheet) if holds_results(&sheet, options) => with_results.push(sheet),
            other => without.push(other),
        }
        guard::check()?;
    }

    if with_results.len() > 1 {
        let names: Vec<_> = with_results.iter().filter_map(|sheet| sheet.name.as_ref()).collect();
        let question = Question::new(SEVERAL_SHEETS).offering_each("sheet", &names);
        return Ok(Found::Several(question, with_results));
    }
    if let Some(sheet) = with_results.pop() {
        return Ok(Found::One(sheet));
    }
    if book.hidden.is_empty() && without.len() <= 1 {
        let only = without.pop().ok_or_else(|| refusal!("there is no table in it: it is empty"))?;
        return only.map(Found::One);
    }

    let why = if book.hidden.is_empty() { SEVERAL_SHEETS } else { ONLY_HIDDEN };
    let question = Question::new(why).offering_each("sheet", &[book.hidden, names].concat());
    Ok(Found::Several(question, without.into_iter().flatten().collect()))
}

/// Whether the columns could make sessions, be it with the help of an option.
fn holds_results(sheet: &Sheet, options: &ImportOptions) -> bool {
    let known = Known { options, earlier: None, home: None };
    let player = options.player.as_deref();
    let Ok(columns) = columns::map(sheet, known, player, &mut Questions::default()) else {
        return false;
    };
    let has_days = columns.has(Field::Date) || columns.has(Field::Start) || options.date.is_some();
    !sheet.rows.is_empty() && has_days && (columns.has_result() || columns.is_wide())
}
