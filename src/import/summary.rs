//! What an import did or would do, and how it read the file.

use super::describing::{self, Part};
use super::fields::Field;
use super::questions::{Question, Questions};
use super::reading::Reading;
use super::remarks::{Remarks, name_lines};
use super::sheet::Sheet;
use super::total::Total;
use crate::platform::text::one_line;
use crate::report::{Align, Style, Table, Text, count_of, with_thousands};
use crate::track::words::{listed, quoted};

/// How many corrections, and how many deletions, are named.
const MOST_DETAILS: usize = 10;
/// How many of a question's offers are named with their flags.
pub(super) const MOST_OFFERS: usize = 20;

#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub dry_run: bool,
    /// All the sheet's headers.
    pub headers: Vec<String>,
    /// Each field that has columns, after their headers.
    pub columns: Vec<(String, &'static str)>,
    /// The same for fields of the player's own.
    pub fields: Vec<(String, String)>,
    /// The headers of the other columns that hold something.
    pub unused: Vec<String>,
    /// The conventions that were worked out from the file.
    pub notes: Vec<String>,
    pub parts: Vec<Part>,
    /// How the result is worked out, and what the sheet comes to. None while a choice is open.
    pub reading: Option<(String, Total)>,
    /// What the log holds from the sheet afterwards.
    pub held: Option<Total>,
    /// How many sessions.
    pub added: usize,
    pub transactions: usize,
    pub already_there: usize,
    /// For each row that corrects the log, from what to what.
    pub corrections: Vec<String>,
    /// The items that went with their rows, or stayed without them.
    pub deleted: Vec<String>,
    pub kept: usize,
    /// Tables of the file's rows and totals, with their titles.
    pub preview: Vec<(&'static str, Table)>,
    /// Of the doubts, those that were not accepted before, or with a yes, all.
    pub questions: Questions,
    /// What is to become of the rows that are gone.
    pub gone: Option<Question>,
    pub(super) remarks: Remarks,
}

impl Summary {
    /// As far as the reading tells by itself.
    pub(super) fn of(sheet: &Sheet, reading: &Reading, notes: Vec<String>) -> Self {
        let columns = &reading.columns;
        let mut fields: Vec<Field> = Field::all().filter(|field| columns.has(*field)).collect();
        fields.sort_by_key(|field| columns.get(*field));

        let spare = columns.spare(sheet).filter(|&column| sheet.column(column).next().is_some());
        let aside =
            sheet.aside.iter().map(|row| row.cell(0).to_owned()).filter(|title| !title.is_empty());
        let mut summary = Self {
            headers: (0..sheet.width()).map(|column| sheet.handle(column)).collect(),
            columns: fields
                .iter()
                .map(|it| (columns.sum(*it).in_words(sheet), it.name()))
                .collect(),
            unused: spare.map(|column| sheet.title(column)).chain(aside).collect(),
            notes: notes_on(sheet).into_iter().chain(notes).collect(),
            parts: describing::parts(sheet, reading),
            ..Self::default()
        };
        if let Some(player) = reading.player.as_ref().filter(|_| columns.is_wide()) {
            summary.columns.push((player.clone(), Field::Net.name()));
        }
        summary
    }

    /// How many rows change the log.
    pub fn news(&self) -> usize {
        self.added + self.transactions + self.corrections.len() + self.deleted.len()
    }

    pub fn skips(&self) -> impl Iterator<Item = (&'static str, &[usize])> {
        self.remarks.skips()
    }

    pub fn skipped(&self) -> usize {
        self.skips().map(|(_, lines)| lines.len()).sum()
    }

    /// The causes of the doubts, and all else that is worth a look.
    pub fn warnings(&self) -> Vec<String> {
        let open = self.questions.doubts.iter().chain(&self.gone);
        let causes = open.map(|question| one_line(&question.cause).into_owned());
        causes.chain(self.other_warnings()).collect()
    }

    pub fn other_warnings(&self) -> Vec<String> {
        self.remarks.warnings()
    }

    /// "result = Prize − Buy-in: 1,359 sessions, +4,248.95 EUR".
    pub fn sentence(&self) -> Option<String> {
        let (formula, total) = self.reading.as_ref()?;
        Some(format!("{}: {total}", one_line(formula)))
    }

    /// "3 sessions and 1 transaction".
    fn what_was_added(&self) -> String {
        let sessions = count_of(self.added, "session");
        let transactions = count_of(self.transactions, "transaction");
        match (self.added, self.transactions) {
            (_, 0) => sessions,
            (0, _) => transactions,
            _ => format!("{sessions} and {transactions}"),
        }
    }

    /// What an undo calls it.
    pub(super) fn action(&self, name: &str) -> String {
        if self.news() == 0 {
            return format!("noting how {name} is read");
        }
        let mut action = format!("the import of {} from {name}", self.what_was_added());
        for (count, noun) in
            [(self.corrections.len(), "correction"), (self.deleted.len(), "deletion")]
        {
            if count > 0 {
                action += &format!(", with {}", count_of(count, noun));
            }
        }
        action
    }

    /// "Added 2 sessions and corrected 1; 5 already there, 0 skipped.", and what the log now holds.
    pub fn outcome(&self) -> Text {
        let [add, correct, delete] = match self.dry_run {
            true => ["Dry run: would add", "correct", "delete"],
            false => ["Added", "corrected", "deleted"],
        };
        let count = |number: usize| with_thousands(&number.to_string());
        let mut done = format!("{add} {}", self.what_was_added());
        for (verb, number) in [(correct, self.corrections.len()), (delete, self.deleted.len())] {
            if number > 0 {
                done += &format!(" and {verb} {}", count(number));
            }
        }

        let rest = format!(
            "; {} already there, {} skipped.",
            count(self.already_there),
            count(self.skipped())
        );
        let mut lines = vec![Text::styled(Style::Strong, done).with(Style::Plain, rest)];
        lines.extend(
            self.details().iter().map(|detail| Text::plain(format!("  {}", one_line(detail)))),
        );
        if let Some(((_, sheet), held)) = self.reading.as_ref().zip(self.held.as_ref()) {
            let holds = if self.dry_run { "would hold" } else { "now holds" };
            let held = if held == sheet { "the same".into() } else { held.to_string() };
            lines.push(Text::plain(format!(
                "The sheet has {sheet}. From it, the log {holds} {held}."
            )));
        }
        Text::join(lines, "\n")
    }

    fn details(&self) -> Vec<String> {
        let deleted: Vec<_> =
            self.deleted.iter().map(|item| format!("{item}: its row is gone")).collect();
        let mut details = Vec::new();
        for (all, noun) in [(&self.corrections, "more correction"), (&deleted, "more deletion")] {
            details.extend(all.iter().take(MOST_DETAILS).cloned());
            if all.len() > MOST_DETAILS {
                details.push(format!("and {}", count_of(all.len() - MOST_DETAILS, noun)));
            }
        }
        if self.kept > 0 {
            details.push(format!(
                "{} gone from the sheet, and kept in the log",
                count_of(self.kept, "row")
            ));
        }
        details.extend(
            self.skips()
                .map(|(why, lines)| format!("{}: {why}", name_lines(lines.iter().copied()))),
        );
        details.extend(self.remarks.notes());
        details
    }

    /// Which column is which field, and the first and last rows as that makes them.
    pub fn proposal(&self) -> Text {
        let mut table = Table::new([("column", Align::Left), ("read as", Align::Left)]);
        for (header, field) in &self.columns {
            table.add_row([Text::plain(header), Text::styled(Style::Keyword, field)]);
        }
        for (header, name) in &self.fields {
            table.add_row([Text::plain(header), Text::plain(format!("fields.{name}"))]);
        }

        let mut lines = vec![table.to_text()];
        if !self.unused.is_empty() {
            lines.push(Text::styled(Style::Faint, format!("Not used: {}", listed(&self.unused))));
        }
        lines.extend(self.notes.iter().map(|note| Text::plain(one_line(note))));
        for (title, table) in &self.preview {
            lines.extend([Text::plain(format!("\n{title}:")), table.to_text()]);
        }
        Text::join(lines, "\n")
    }

    /// Everything but the warnings.
    pub fn to_text(&self) -> Text {
        let sentence =
            self.sentence().map(|it| Text::styled(Style::Strong, it)).unwrap_or_default();
        Text::join([self.proposal(), Text::new(), sentence, self.outcome()], "\n")
    }

    /// Why nothing was stored, with the flags that would change that.
    pub fn refusal(&self, file: &str) -> String {
        let mut lines =
            vec![format!("nothing was imported from {}, as it leaves this open:", one_line(file))];
        lines.extend(self.open_in_flags());
        if let Some(sentence) = self.sentence() {
            lines.push(format!("It is read as {sentence}"));
        }
        if !self.questions.doubts.is_empty() && self.questions.choices.is_empty() {
            lines.push("If that is right, add --yes.".into());
        }
        lines.join("\n")
    }

    /// Each question, and below it the flags that answer it with what they would give.
    pub fn open_in_flags(&self) -> Vec<String> {
        let doubts = self.questions.doubts.iter().filter(|_| self.reading.is_some());
        let mut lines = Vec::new();
        for question in self.questions.choices.iter().chain(doubts).chain(&self.gone) {
            lines.push(format!("  - {}", one_line(&question.cause)));
            lines.extend(in_flags(question).iter().map(|line| format!("      {}", one_line(line))));
        }
        lines
    }
}

fn in_flags(question: &Question) -> Vec<String> {
    let offers = &question.offers[..question.offers.len().min(MOST_OFFERS)];
    let flags: Vec<String> = offers.iter().map(|offer| offer.as_flags()).collect();
    let width = flags.iter().map(|flags| flags.chars().count()).max().unwrap_or(0).min(40);

    let mut lines = Vec::new();
    for (offer, flags) in offers.iter().zip(flags) {
        lines.push(match &offer.total {
            Some(total) => format!("{flags:width$}  gives {total}"),
            None => flags,
        });
    }
    if question.offers.len() > MOST_OFFERS {
        lines.push(format!("and {} more", question.offers.len() - MOST_OFFERS));
    }
    if let Some(blank) = question.blank.filter(|it| {
        offers.iter().all(|offer| offer.answers[0].option != it.option) || it.option == "column"
    }) {
        lines.push(format!("--{} {}", blank.option, blank.placeholder));
    }
    lines
}

fn notes_on(sheet: &Sheet) -> Vec<String> {
    let mut notes = Vec::new();
    match (&sheet.name, &sheet.others[..]) {
        (Some(name), []) => notes.push(format!("The sheet {} is read.", quoted(name))),
        (Some(name), others) => {
            notes.push(format!("The sheet {} is read, and not {}.", quoted(name), listed(others)))
        }
        (None, _) => {}
    }
    if let Some(encoding) = sheet.encoding.filter(|encoding| *encoding != encoding_rs::UTF_8) {
        notes.push(format!(
            "The text is read as {}; if its letters look wrong, name its encoding.",
            encoding.name()
        ));
    }
    if !sheet.has_header {
        notes.push("There is no header, so columns go by number.".into());
    }
    notes
}
