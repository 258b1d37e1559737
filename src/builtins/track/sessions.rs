//! The log afterwards: adding, correcting, listing, importing and exporting sessions.

use std::path::Path;

use rhai::{Array, Dynamic, FnPtr};

use super::live::answer;
use super::records::{self, SESSION_KEYS};
use crate::builtins::keys::{Given, count, list_of, map_of};
use crate::builtins::{Builtin, Call, Example, Fields, InLisp, Record, Reply};
use crate::guard;
use crate::report::{Style, Text};
use crate::track::import::{Options, Summary};
use crate::track::{Draft, Error, Filter, Log, Place, export};

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "add_session",
        params: &["session"],
        in_lisp: InLisp::Plain,
        doc: "Adds a session that was not tracked live. The map needs a `date`, and a `net` or both `buy_in` and \
              `cash_out`; it may have any other key of a session's record.",
        example: Example {
            rhai: r#"add_session(#{date: "2026-01-31", start: "22:30", end: "01:15", net: 200}).hours"#,
            lisp: r#"(:hours (add-session {:date "2026-01-31" :start "22:30" :end "01:15" :net 200}))"#,
            gives: "2.75",
        },
        run: |call| {
            let mut draft = Draft::default();
            call.given(0).describe(&SESSION_KEYS, &mut draft)?;
            answer(call, call.log().add(draft, call.now().time_zone())?)
        },
    },
    Builtin {
        name: "edit_session",
        params: &["id", "changes"],
        in_lisp: InLisp::Plain,
        doc: "Changes a session's keys to those in the map; an empty value clears one. Its net and hours follow.",
        example: Example {
            rhai: r#"let s = add_session(#{date: "2026-01-02", buy_in: 50, cash_out: 800}); edit_session(s.id, #{cash_out: 80}).net"#,
            lisp: r#"(let [s (add-session {:date "2026-01-02" :buy-in 50 :cash-out 800})] (:net (edit-session (:id s) {:cash-out 80})))"#,
            gives: "30",
        },
        run: |call| {
            let id = call.given(0).session_id()?;
            if call.given(1).session_id().is_ok_and(|other| other != id) && call.value(1).is_map() {
                return Err("a session's `id` cannot be changed: leave it out".into());
            }
            let change = |draft: &mut Draft| {
                call.given(1)
                    .describe(&SESSION_KEYS, draft)
                    .map_err(|error| Error::Refused(error.to_string()))
            };
            answer(call, call.log().edit(id, call.now().time_zone(), change)?)
        },
    },
    Builtin {
        name: "delete_session",
        params: &["id"],
        in_lisp: InLisp::Plain,
        doc: "Removes a session, and gives its record with the `state` \"deleted\".",
        example: Example {
            rhai: r#"delete_session(add_session(#{date: "2026-01-02", net: 5}).id).state"#,
            lisp: r#"(:state (delete-session (:id (add-session {:date "2026-01-02" :net 5}))))"#,
            gives: r#""deleted""#,
        },
        run: |call| {
            let mut record = answer(call, call.log().delete(call.given(0).session_id()?)?)?;
            record.as_map_mut()?.insert("state".into(), "deleted".into());
            Ok(record)
        },
    },
    Builtin {
        name: "undo",
        params: &[],
        in_lisp: InLisp::Plain,
        doc: "Reverses the latest write to the log, and says which it was. It can be repeated, also after a restart.",
        example: Example {
            rhai: r#"sit("Aria", 100); rebuy(500); undo()"#,
            lisp: r#"(do (sit "Aria" 100) (rebuy 500) (undo))"#,
            gives: "Undid the rebuy of 500",
        },
        run: |call| Ok(Record::of(Undone(call.log().undo()?))),
    },
    Builtin {
        name: "sessions",
        params: &["filter?"],
        in_lisp: InLisp::Plain,
        doc: "The finished sessions as records, oldest first. The filter is a map with any of `venue`, `game`, \
              `stakes`, `kind`, `tag`, `currency`, `from` and `to`.",
        example: Example {
            rhai: r#"add_session(#{date: "2026-01-02", net: 5}); sessions(#{from: "2026-01-01"}).map(|s| s.net)"#,
            lisp: r#"(do (add-session {:date "2026-01-02" :net 5}) (map :net (sessions {:from "2026-01-01"})))"#,
            gives: "[5]",
        },
        run: |call| {
            let sessions = call.log().sessions(&filter(call)?)?;
            let now = call.now();
            let records =
                sessions.into_iter().map(|it| guard::check().map(|()| records::session(&it, &now)));
            Ok(records.collect::<Result<Array, _>>()?.into())
        },
    },
    Builtin {
        name: "played_rounds",
        params: &["filter?"],
        in_lisp: InLisp::Plain,
        doc: "The rounds of all sessions, oldest first, the running one included. It takes the filter of `sessions`.",
        example: Example {
            rhai: r#"sit("Aria", 100); played(rounds(27)); contains_round(played_rounds(), 29)"#,
            lisp: r#"(do (sit "Aria" 100) (played (rounds 27)) (contains-round? (played-rounds) 29))"#,
            gives: "true",
        },
        run: |call| {
            let filter = filter(call)?;
            let mut log = call.log();
            let sessions = log
                .sessions(&filter)?
                .into_iter()
                .chain(log.running()?.filter(|it| filter.admits(it)));
            Ok(list_of(sessions.flat_map(|session| session.play.rounds), Dynamic::from))
        },
    },
    Builtin {
        name: "with_scratch_log",
        params: &["function"],
        in_lisp: InLisp::Plain,
        doc: "Calls the function with an empty throwaway log in place of yours, and gives its value.",
        example: Example {
            rhai: r#"with_scratch_log(|| sit("Aria", 100)); sessions()"#,
            lisp: r#"(do (with-scratch-log #(sit "Aria" 100)) (sessions))"#,
            gives: "[]",
        },
        run: |call| {
            let function = call.value(0).read_lock::<FnPtr>().map(|function| function.clone());
            let function = function.ok_or_else(|| call.wrong(0, "a function"))?;
            let scratch = Log::new(Place::Memory, call.context.platform.files.clone());
            let _own = SetAside { call, log: call.context.log.replace(scratch) };
            Ok(function.call_raw(call.rhai, None, [])?)
        },
    },
    Builtin {
        name: "import_csv",
        params: &["path", "options?"],
        in_lisp: InLisp::Plain,
        doc: "Adds the sessions of a CSV file, all or none, and says how it was read: `columns`, `added`, \
              `already_there`, `skipped`, `warnings`. The options are `player`, `unit`, `dates`, `decimal`, \
              `currency`, `columns` and `dry_run`.",
        example: Example {
            rhai: r#"export_csv("backup.csv"); import_csv("backup.csv", #{dry_run: true}).added"#,
            lisp: r#"(do (export-csv "backup.csv") (:added (import-csv "backup.csv" {:dry-run true})))"#,
            gives: "0",
        },
        run: import_csv,
    },
    Builtin {
        name: "export_csv",
        params: &["path"],
        in_lisp: InLisp::Plain,
        doc: "Writes the finished sessions to a CSV file that imports back as they were, and gives their number.",
        example: Example {
            rhai: r#"export_csv("backup.csv")"#,
            lisp: r#"(export-csv "backup.csv")"#,
            gives: "0",
        },
        run: |call| {
            let path = call.text(0)?;
            let sessions = call.log().sessions(&Filter::default())?;
            call.save_file(&path, &export::to_file(&sessions)?)?;
            Ok(count(sessions.len()))
        },
    },
];

fn filter(call: &Call) -> Reply<Filter> {
    Ok(call.if_given(0).map(Given::filter).transpose()?.unwrap_or_default())
}

/// The user's log, which goes back to its place however the function ends.
struct SetAside<'a> {
    call: &'a Call<'a>,
    log: Log,
}

impl Drop for SetAside<'_> {
    fn drop(&mut self) {
        std::mem::swap(&mut *self.call.log(), &mut self.log);
    }
}

fn import_csv(call: &Call) -> Reply {
    let mut options = Options::default();
    if let Some(given) = call.if_given(1) {
        given.keys(
            &[&Options::NAMES[..], &["columns", "column", "dry_run"]].concat(),
            |key, given| match key {
                _ if given.value.is_unit() => Ok(()),
                "dry_run" => given.bool().map(|dry_run| options.dry_run = dry_run),
                "columns" | "column" => {
                    given.entries(|field, header| Ok(options.map_column(field, &header.label()?)?))
                }
                _ => Ok(options.set(key, &given.label()?)?),
            },
        )?;
    }
    let path = call.text(0)?;
    let summary = call.log().import(
        Path::new(path.as_str()),
        &options,
        call.now().time_zone(),
        &mut |_, _| (),
    );
    summary.map(Record::of).map_err(|error| match error {
        Error::Ambiguous(_) => {
            let how = r#"in a script, flags are options: #{player: "Ann", dates: "dmy", columns: #{net: "Won"}}"#;
            format!("{error}\n{how}").into()
        }
        other => other.into(),
    })
}

/// The words for what `undo` reversed.
struct Undone(String);

impl Fields for Undone {
    fn text(&self) -> String {
        format!("Undid {}", self.0)
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        vec![("undone", self.0.as_str().into())]
    }
}

impl Fields for Summary {
    fn text(&self) -> String {
        self.view().to_string()
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let skip = |(reason, lines): (&str, &[usize])| {
            map_of([("reason", reason.into()), ("lines", list_of(lines, |&line| count(line)))])
        };
        vec![
            ("columns", map_of(self.columns.iter().map(|(header, field)| (*field, header.into())))),
            ("unused", list_of(&self.unused, |header| header.into())),
            ("added", count(self.added)),
            ("already_there", count(self.already_there)),
            ("skipped", count(self.skipped())),
            ("reasons", list_of(self.skips(), skip)),
            ("notes", list_of(&self.notes, |note| note.into())),
            ("warnings", list_of(self.warnings(), Dynamic::from)),
            ("dry_run", self.dry_run.into()),
        ]
    }

    fn view(&self) -> Text {
        let warnings = self
            .warnings()
            .into_iter()
            .map(|it| Text::styled(Style::Warning, format!("warning: {it}")));
        Text::join([self.to_text()].into_iter().chain(warnings), "\n")
    }
}
