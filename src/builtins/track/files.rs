//! The log and other files: import, export, backup and merge.

use std::path::Path;

use rhai::Dynamic;

use crate::builtins::values::{count, list_of, map_of};
use crate::builtins::{Call, CallResult, Record, RecordType, bail, builtins};
use crate::import::{ImportOptions, Imported, Summary};
use crate::keeper::Exportable;
use crate::keeper::output::Output;
use crate::report::{Style, Text, count_of};
use crate::store::Merged;
use crate::track::export;

builtins! {
    /// Adds the sessions and transactions of a CSV file or a workbook, all or none, and says how it
    /// was read: `reading`, `columns`, `fields`, `added`, `transactions`, `corrected`, `deleted`,
    /// `already_there`, `skipped`, `warnings`. A reading that is in doubt is refused, unless the option
    /// `yes` is true. The other options are `player`, `unit`, `dates`, `decimal`, `currency`, `sheet`,
    /// `encoding`, `date`, `year`, `results`, `zeros`, `gone`, `columns`, `no_fields` and `dry_run`.
    import_csv("path", "options?"),
        keys: &[&ImportOptions::NAMES, &["columns", "dry_run", "no_fields", "yes"]];
    > r#"export_csv("backup.csv"); import_csv("backup.csv", #{dry_run: true}).added"#
    > r#"(do (export-csv "backup.csv") (:added (import-csv "backup.csv" {:dry-run true})))"# = "0"
    import_csv;

    /// Writes the finished sessions to a CSV file that imports back as they were, and gives their
    /// number. With the option `transactions: true`, it writes those instead. It replaces only an
    /// earlier export of the same kind, unless `force` is true.
    export_csv("path", "options?"), keys: &[&["transactions", "force"]];
    > r#"export_csv("backup.csv")"# > r#"(export-csv "backup.csv")"# = "0"
    |call| {
        let options = call.given(1).keyed()?;
        let of_transactions = options.is_set("transactions")?;
        let path = call.given(0).text()?;
        let what = if of_transactions { Exportable::Transactions } else { Exportable::Sessions };
        let exported = call.keeper().export(what)?;
        let csv = export::marked(&exported.csv);
        call.save_output(Output::Export(what), &path, &csv, options.force()?)?;
        Ok(count(exported.rows))
    };

    /// Writes a consistent copy of the whole log, and gives the file's name. It replaces only an
    /// earlier backup of this log, unless the option `force` is true.
    backup_log("path", "options?"), keys: &[&["force"]];
    > r#"deposit(500); backup_log("safe.db")"#
    > r#"(do (deposit 500) (backup-log "safe.db"))"# = r#""safe.db""#
    |call| {
        let path = call.given(0).text()?;
        let force = call.given(1).keyed()?.force()?;
        call.log().backup(Path::new(&path), force)?;
        Ok(path.into())
    };

    /// Brings in all that has happened in another log, and says what it `added`, `changed` and
    /// `deleted`, with any `conflicts` and `warnings`.
    merge_log("path");
    > r#"deposit(500); backup_log("other.db"); with_scratch_log(|| merge_log("other.db").added)"#
    > r#"(do (deposit 500) (backup-log "other.db") (with-scratch-log #(:added (merge-log "other.db"))))"#
    = r#"#{"transaction": 1}"#
    |call| {
        let merged = call.keeper().merge(Path::new(&call.given(0).text()?))?.value;
        if !merged.conflicts.is_empty() {
            let count = count_of(merged.conflicts.len(), "conflict");
            call.context.console.warn(&format!("the merge had {count}, in which values may have been replaced: see its `conflicts`"));
        }
        Ok(Record::of(merged))
    };
}

fn import_csv(call: &Call) -> CallResult {
    let mut options = ImportOptions::default();
    let clock = &*call.context.platform.clock;
    for (key, given) in call.given(1).keyed()?.entries() {
        match key {
            _ if given.value.is_unit() => {}
            "dry_run" => options.dry_run = given.bool()?,
            "yes" => options.accepts_doubts = given.bool()?,
            "no_fields" => options.no_fields = given.bool()?,
            "columns" => {
                given.entries(|field, header| Ok(options.map_column(field, &header.label()?)?))?;
            }
            "date" => options.answer(key, &given.text()?, clock)?,
            _ => options.answer(key, &given.label()?, clock)?,
        }
    }
    let path = call.given(0).text()?;
    let summary = match call.keeper().import(Path::new(&path), &options, &mut |_, _| ())?.value {
        Imported::Done(summary) => summary,
        Imported::Open(summary) => {
            let example = r#"#{yes: true, player: "Ann", columns: #{net: "Result - Rake"}}"#;
            bail!("{}\nIn a script, flags are options: {example}", summary.refusal(&path));
        }
    };
    Ok(Record::of(summary))
}

impl RecordType for Summary {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let skip = |(reason, lines): (&str, &[usize])| {
            map_of([("reason", reason.into()), ("lines", list_of(lines, |&line| count(line)))])
        };
        let fields = self.fields.iter().map(|(header, name)| (name.as_str(), header.into()));
        vec![
            ("reading", self.sentence().unwrap_or_default().into()),
            ("columns", map_of(self.columns.iter().map(|(header, field)| (*field, header.into())))),
            ("unused", list_of(&self.unused, |header| header.into())),
            ("added", count(self.added)),
            ("transactions", count(self.transactions)),
            ("fields", map_of(fields)),
            ("corrected", count(self.corrections.len())),
            ("deleted", count(self.deleted.len())),
            ("already_there", count(self.already_there)),
            ("skipped", count(self.skipped())),
            ("reasons", list_of(self.skips(), skip)),
            ("notes", list_of(&self.notes, |note| note.into())),
            ("warnings", list_of(self.warnings(), Dynamic::from)),
            ("dry_run", self.dry_run.into()),
        ]
    }

    fn view(&self) -> Text {
        let warning = |it| Text::styled(Style::Warning, format!("warning: {it}"));
        Text::join([self.to_text()].into_iter().chain(self.warnings().iter().map(warning)), "\n")
    }
}

impl Merged {
    fn counts(&self) -> [(&'static str, &[(&'static str, usize)]); 3] {
        [("added", &self.added), ("changed", &self.changed), ("deleted", &self.deleted)]
    }
}

impl RecordType for Merged {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let by_kind = |counts: &[(&str, usize)]| {
            let key = |noun: &str| noun.to_lowercase().replace(' ', "_");
            let entries = counts.iter().map(|(noun, number)| (key(noun).into(), count(*number)));
            Dynamic::from_map(entries.collect())
        };
        let texts = [("conflicts", &self.conflicts), ("warnings", &self.warnings)];
        let texts = texts.map(|(key, texts)| (key, list_of(texts, |text| text.into())));
        self.counts().map(|(key, counts)| (key, by_kind(counts))).into_iter().chain(texts).collect()
    }

    fn view(&self) -> Text {
        let mut deeds = Vec::new();
        for (verb, counts) in self.counts().into_iter().filter(|(_, counts)| !counts.is_empty()) {
            let counts: Vec<_> = counts.iter().map(|(noun, it)| count_of(*it, noun)).collect();
            deeds.push(format!("{verb} {}", counts.join(", ")));
        }
        let deeds = if deeds.is_empty() { "nothing new".into() } else { deeds.join("; ") };
        let mut text = Text::styled(Style::Strong, format!("Merged: {deeds}."));
        if !self.conflicts.is_empty() {
            text.push(Style::Warning, "\nChanged on both sides, where the later change wins:");
        }
        for conflict in &self.conflicts {
            text.push(Style::Plain, format!("\n  {conflict}"));
        }
        text
    }
}
