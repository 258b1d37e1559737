//! One import of a sheet, from its bytes to the log.

use std::path::Path;

use jiff::tz::TimeZone;

use super::offers::Trials;
use super::options::{Gone, ImportOptions};
use super::propose::sheets::Found;
use super::propose::{Known, propose};
use super::questions::Question;
use super::read::{Arrivals, Reader};
use super::reading::Reading;
use super::recognising::Upload;
use super::reconcile::notes::{Note, Notes};
use super::reconcile::{Delivery, Holdings, Plan, Span};
use super::sheet::Sheet;
use super::summary::{MOST_OFFERS, Summary};
use super::table::source;
use super::{OnProgress, describing, preview, weigh};
use crate::guard;
use crate::platform::Country;
use crate::store::{Log, Role};
use crate::track::identity::Fingerprint;
use crate::track::words::folded;
use crate::track::{Error, Result, refusal};

const IN_THE_FUTURE: &str = "this is in the future; check the order of the dates, and the year";

#[derive(Debug)]
pub enum Imported {
    /// Stored, or in a dry run, shown.
    Done(Summary),
    /// Nothing was stored, since its questions are open.
    Open(Summary),
}

impl Log {
    /// Adds the sessions and transactions of a file, all or none. Times without a zone are in `here`.
    pub fn import(
        &mut self,
        path: &Path,
        options: &ImportOptions,
        here: &TimeZone,
        on_progress: OnProgress,
    ) -> Result<Imported> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let imported = source::bytes_of(&self.platform.files, path).and_then(|bytes| {
            Upload { name: &name, bytes: &bytes, options, here }.import(self, on_progress)
        });
        imported.map_err(|error| match error {
            Error::Refused(why) => refusal!("nothing was imported from {}: {why}", path.display()),
            other => other,
        })
    }
}

impl Upload<'_> {
    pub fn import(&self, log: &mut Log, on_progress: OnProgress) -> Result<Imported> {
        // On a copy, a dry run can really write, and so meets whatever the log would refuse.
        let mut copy = log.copy_if_unopened().filter(|_| self.options.dry_run);
        let may_write = !self.options.dry_run || copy.is_some();
        let log = copy.as_mut().unwrap_or(log);

        let notes = log.read(Notes::of)?;
        let (found, note) = self.recognise(log, &notes)?;
        let mut known = Known { options: self.options, earlier: None, home: log.home_currency()? };
        let sheet = match found {
            Found::One(sheet) => sheet,
            Found::Several(question, sheets) => {
                let country = log.platform.files.country();
                return self.which_sheet(question, sheets, known, country);
            }
        };

        let earlier = note.and_then(|note| note.reading.as_ref()?.moved_to(&sheet));
        known.earlier = earlier.as_ref();
        let (reading, findings) = propose(&sheet, known)?;
        let mut summary = Summary::of(&sheet, &reading, findings.notes);
        summary.questions = findings.questions;
        summary.dry_run = self.options.dry_run;

        let mut import =
            SheetImport { upload: self, sheet: &sheet, reading: &reading, known, note, summary };
        let is_done = import.summary.questions.choices.is_empty()
            && import.run(log, may_write, on_progress)?;
        if !is_done || self.options.dry_run {
            import.add_totals()?;
        }
        Ok(if is_done { Imported::Done(import.summary) } else { Imported::Open(import.summary) })
    }

    /// `sheets` are those that are read already, as a hidden one is not.
    fn which_sheet(
        &self,
        mut question: Question,
        mut sheets: Vec<Sheet>,
        known: Known,
        country: Option<Country>,
    ) -> Result<Imported> {
        let mut trials = Trials::new(known, self.here);
        for offer in question.offers.iter_mut().take(MOST_OFFERS) {
            let place = sheets.iter().position(|sheet| sheet.name.as_ref() == Some(&offer.label));
            let sheet = match place {
                Some(place) => Some(sheets.swap_remove(place)),
                None => self.sheet_named(&offer.label, country),
            };
            offer.total = sheet.and_then(|sheet| trials.total(&sheet, &[], true).ok()?);
            guard::check()?;
        }

        let mut summary = Summary::default();
        summary.questions.ask(question);
        Ok(Imported::Open(summary))
    }
}

/// An import whose sheet has a reading.
struct SheetImport<'a> {
    upload: &'a Upload<'a>,
    sheet: &'a Sheet,
    reading: &'a Reading,
    known: Known<'a>,
    /// Of the import that the earlier reading is from.
    note: Option<&'a Note>,
    summary: Summary,
}

/// What is to be done with a plan.
enum Verdict {
    Hold,
    Nothing,
    /// With the marks of the doubts that then stand accepted.
    Store(Vec<i64>),
}

impl SheetImport<'_> {
    /// Says whether nothing stands in the way.
    fn run(&mut self, log: &mut Log, may_write: bool, on_progress: OnProgress) -> Result<bool> {
        // Reading is the first half of the work, and storing the second.
        let half = self.sheet.rows.len();
        let (arrivals, span) = self.read(&mut |done, _| on_progress(done, 2 * half))?;
        if !self.summary.questions.choices.is_empty() {
            return Ok(false);
        }

        let now = log.platform.clock.now();
        for row in arrivals.sessions.iter().filter(|it| it.item.in_the_future(&now).is_some()) {
            self.summary.remarks.warn_of(row.line, IN_THE_FUTURE);
        }

        let note = self.new_note();
        let former = self.former_arrivals(&note)?;
        let options = self.upload.options;
        let had_reading = self.known.earlier.is_some();
        let delivery = Delivery {
            arrivals: &arrivals,
            former: &former,
            span,
            note: &note,
            options,
            had_reading,
            other_sheets: &self.sheet.others,
        };

        // A write would create the log, even if nothing came of it.
        let is_in_doubt = !self.new_doubts().is_empty() && !options.accepts_doubts;
        if !may_write || is_in_doubt || span.is_none() {
            let (holdings, notes) = log.read(|log| Ok((Holdings::of(log)?, Notes::of(log)?)))?;
            let plan = Plan::of(&delivery, &holdings, &notes, &mut self.summary.remarks)?;
            let verdict = self.judge(&plan, &arrivals)?;
            return Ok(options.dry_run || !matches!(verdict, Verdict::Hold));
        }

        log.write_as(Role::Import, |change| {
            let holdings = Holdings::of(change)?;
            let notes = Notes::of(change)?;
            let plan = Plan::of(&delivery, &holdings, &notes, &mut self.summary.remarks)?;
            let verdict = self.judge(&plan, &arrivals)?;
            let is_done = options.dry_run || !matches!(verdict, Verdict::Hold);
            if let Verdict::Store(accepted) = verdict {
                plan.store(change, accepted, &mut |done, all| {
                    on_progress(half + done * half / all, 2 * half)
                })?;
            }
            Ok((self.summary.action(self.upload.name), is_done))
        })
    }

    fn read(&mut self, on_progress: OnProgress) -> Result<(Arrivals, Option<Span>)> {
        let Self { sheet, summary, .. } = self;
        let reader = Reader::new(sheet, self.reading, self.upload.here)?;
        let mut rows = reader.read(on_progress)?;
        weigh::weigh(&reader, &mut rows, &mut summary.questions)?;

        if !self.upload.options.no_fields {
            for (column, name) in reader.add_own_fields(&mut rows.entries)? {
                summary.unused.retain(|unused| *unused != sheet.title(column));
                summary.fields.push((sheet.title(column), name));
            }
        }

        let arrivals = reader.finish(rows.entries)?;
        summary.remarks = rows.remarks;
        summary.preview = preview::of(&arrivals)?;
        summary.reading = Some((describing::formula(sheet, self.reading), arrivals.total()?));

        let mut days = rows.days_skipped;
        days.extend(arrivals.all().map(|row| row.item.date));
        let span = days.iter().copied().min().zip(days.iter().copied().max());
        Ok((arrivals, span))
    }

    fn new_note(&self) -> Note {
        Note {
            name: self.upload.name.into(),
            fingerprint: Fingerprint::new()
                .bytes(self.upload.bytes)
                .text(self.sheet.name.as_ref())
                .finish(),
            player: self.reading.player.as_deref().map(folded),
            reading: Some(self.reading.clone()),
            ..Note::default()
        }
    }

    /// What the rows give under the earlier reading, if that was another.
    fn former_arrivals(&self, new_note: &Note) -> Result<Arrivals> {
        let Some(mut former) = self.known.earlier.cloned() else { return Ok(Arrivals::default()) };

        // Another file with another --date is another night.
        if self.note.is_some_and(|note| note.fingerprint != new_note.fingerprint) {
            former.conventions.date = self.reading.conventions.date;
        }
        if former == *self.reading {
            return Ok(Arrivals::default());
        }

        let arrivals =
            Reader::new(self.sheet, &former, self.upload.here).and_then(Reader::readable_arrivals);
        guard::check()?;
        Ok(arrivals.unwrap_or_default())
    }

    /// Those that were not accepted for this sheet before.
    fn new_doubts(&self) -> Vec<Question> {
        let accepted = self.note.map(|note| &note.accepted[..]).unwrap_or_default();
        let is_new = |doubt: &&Question| {
            doubt.marks.iter().any(|mark| accepted.binary_search(mark).is_err())
        };
        self.summary.questions.doubts.iter().filter(is_new).cloned().collect()
    }

    /// Enters the plan in the summary, and decides what becomes of it.
    fn judge(&mut self, plan: &Plan, arrivals: &Arrivals) -> Result<Verdict> {
        let options = self.upload.options;
        let summary = &mut self.summary;
        summary.added = plan.sessions.added();
        summary.transactions = plan.transactions.added();
        summary.corrections = plan.corrections().map(|it| it.in_words.clone()).collect();
        summary.already_there = arrivals.all().count()
            - summary.added
            - summary.transactions
            - summary.corrections.len();
        match options.gone {
            Some(Gone::Delete) => summary.deleted = plan.gone(),
            Some(Gone::Keep) => summary.kept = plan.gone().len(),
            None => summary.gone = plan.question()?,
        }
        summary.held = Some(plan.held(options.gone)?);
        summary.questions.doubts.extend(plan.doubts(&mut summary.remarks));

        let mut marks: Vec<i64> =
            summary.questions.doubts.iter().flat_map(|it| &it.marks).copied().collect();
        marks.sort_unstable();
        let new_doubts = self.new_doubts();
        let is_in_doubt = !new_doubts.is_empty();
        if !options.accepts_doubts {
            self.summary.questions.doubts = new_doubts;
        }

        let changes_log = self.summary.news() + self.summary.kept > 0;
        // A flag or a yes is worth keeping even where the log has all the rows.
        let is_told_anew = is_in_doubt
            || (options.has_reading_flags() && self.known.earlier != Some(self.reading));
        let has_rows = arrivals.all().next().is_some() && !self.reading.columns.is_guarded();
        Ok(match (self.summary.gone.is_some(), is_in_doubt && !options.accepts_doubts) {
            (true, _) => Verdict::Hold,
            (_, true) if changes_log => Verdict::Hold,
            (_, false) if changes_log || (is_told_anew && has_rows) => Verdict::Store(marks),
            _ => Verdict::Nothing,
        })
    }

    fn add_totals(&mut self) -> Result<()> {
        let mut trials = Trials::new(self.known, self.upload.here);
        let shows_doubts = self.summary.reading.is_some();
        let questions = &mut self.summary.questions;
        for question in
            questions.choices.iter_mut().chain(questions.doubts.iter_mut().filter(|_| shows_doubts))
        {
            trials.add_totals(self.sheet, question)?;
        }
        Ok(())
    }
}
