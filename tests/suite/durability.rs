//! The log's promise: what was acknowledged is never lost, and nothing is left half done.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common;

/// A session of several rows, so that half of one would show.
const ADD: &str = r#"add_session(#{date: "2026-01-02", net: 1, rounds: [1, 2, 3, 4, 5]}).id"#;

fn start(folder: &Path, args: &[&str]) -> Child {
    common::command_in(folder, common::PROGRAM)
        .env("CARDSH_DB", "log.db")
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn ask(folder: &Path, entry: &str) -> Value {
    let output = start(folder, &["--json", "-e", entry]).wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The ids in the log, once it is known to be sound and each session to be whole.
fn stored_ids(folder: &Path) -> BTreeSet<i64> {
    assert_eq!(ask(folder, "sessions().all(|s| s.rounds == [1, 2, 3, 4, 5])"), true);
    let db = rusqlite::Connection::open(folder.join("log.db")).unwrap();
    assert_eq!(
        db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(),
        "ok"
    );
    serde_json::from_value(ask(folder, "sessions().map(|s| s.id)")).unwrap()
}

#[test]
fn a_kill_loses_nothing_that_was_acknowledged() {
    let folder = tempfile::tempdir().unwrap();
    let mut acknowledged = BTreeSet::new();
    for attempt in 0..15 {
        let mut child = start(folder.path(), &[]);
        let mut input = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for _ in 0..attempt % 3 {
            writeln!(input, "{ADD}").unwrap();
            acknowledged.insert(answers.next().unwrap().unwrap().parse().unwrap());
        }
        writeln!(input, "loop {{ {ADD}; }}").unwrap();
        std::thread::sleep(Duration::from_micros(attempt * 1700));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(stored_ids(folder.path()).is_superset(&acknowledged), "attempt {attempt}");
    }
}

const ROWS: usize = 20_000;

fn write_large_sheet(folder: &Path) {
    let row = format!("2026-02-01,5,{}\n", "a long note ".repeat(20));
    fs::write(folder.join("big.csv"), format!("date,net,note\n{}", row.repeat(ROWS))).unwrap();
}

/// Kills the command once it has changed the log's file, and proves that it had not ended.
fn kill_midway(folder: &Path, args: &[&str]) {
    let written = || fs::metadata(folder.join("log.db")).unwrap().modified().unwrap();
    let before = written();
    // The file changes when a write outgrows SQLite's cache, well before it commits.
    let mut child = start(folder, args);
    while written() == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(written() != before, "{args:?} had not begun to write");
    assert!(folder.join("log.db-journal").exists(), "{args:?} had already ended");
}

#[test]
#[cfg_attr(windows, ignore = "an open file's time of change may lag there")]
fn a_kill_in_the_middle_of_an_import_or_a_merge_leaves_none_of_it() {
    let folder = tempfile::tempdir().unwrap();
    write_large_sheet(folder.path());
    assert!(
        start(folder.path(), &["--db", "big.db", "import", "big.csv"]).wait().unwrap().success()
    );
    ask(folder.path(), ADD);
    for command in [["import", "big.csv"], ["merge", "big.db"]] {
        kill_midway(folder.path(), &command);
        assert_eq!(ask(folder.path(), "[stats().sessions, changes().len()]"), json!([1, 1]));
    }
}

#[test]
#[cfg_attr(windows, ignore = "an open file's time of change may lag there")]
fn a_kill_in_the_middle_of_the_migration_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.db");
    fs::write(&path, include_bytes!("../fixtures/log_v1.db")).unwrap();
    let more = format!(
        "INSERT INTO changes VALUES (100, 'the import of many');
         UPDATE last_session SET id = 100 + {ROWS};
         WITH RECURSIVE ids (id) AS (VALUES (101) UNION ALL SELECT id + 1 FROM ids LIMIT {ROWS})
         INSERT INTO sessions (id, running, date, break_seconds, net, note, added)
         SELECT id, 0, '2026-02-01', 0, 500, hex(zeroblob(100)), 100 FROM ids"
    );
    rusqlite::Connection::open(&path).unwrap().execute_batch(&more).unwrap();
    let old = fs::read(&path).unwrap();
    kill_midway(folder.path(), &["report"]);
    assert_eq!(ask(folder.path(), "sessions().len()"), ROWS + 4);
    assert!(fs::read(folder.path().join("log.db.v1")).unwrap() == old);
}

#[test]
#[cfg_attr(windows, ignore = "an open file's time of change may lag there")]
fn an_old_journal_is_not_played_into_a_log_that_has_taken_its_place() {
    let folder = tempfile::tempdir().unwrap();
    write_large_sheet(folder.path());
    ask(folder.path(), ADD);
    ask(folder.path(), r#"backup_log("other.db")"#);
    assert!(start(folder.path(), &["--db", "other.db", "-e", ADD]).wait().unwrap().success());

    kill_midway(folder.path(), &["import", "big.csv"]);
    fs::rename(folder.path().join("other.db"), folder.path().join("log.db")).unwrap();
    assert_eq!(stored_ids(folder.path()), BTreeSet::from([1, 2]));
}

#[test]
#[cfg_attr(windows, ignore = "a file that is open cannot be replaced there")]
fn a_write_that_waited_while_the_log_was_replaced_goes_into_the_new_one() {
    let folder = tempfile::tempdir().unwrap();
    ask(folder.path(), ADD);
    ask(folder.path(), r#"backup_log("other.db")"#);

    // As a restore does it.
    let restorer = rusqlite::Connection::open(folder.path().join("log.db")).unwrap();
    restorer.execute_batch("BEGIN IMMEDIATE").unwrap();
    let writer = start(folder.path(), &["-e", ADD]);
    std::thread::sleep(Duration::from_millis(500));
    fs::rename(folder.path().join("other.db"), folder.path().join("log.db")).unwrap();
    drop(restorer);

    let output = writer.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(stored_ids(folder.path()), BTreeSet::from([1, 2]));
}

#[test]
fn a_log_in_wal_mode_is_copied_with_all_that_it_holds() {
    let folder = tempfile::tempdir().unwrap();
    ask(folder.path(), ADD);

    // While this is open, the log stays in that mode, and the next write is in the WAL alone.
    let tool = rusqlite::Connection::open(folder.path().join("log.db")).unwrap();
    tool.execute_batch("PRAGMA journal_mode = WAL").unwrap();
    tool.query_row("SELECT count(*) FROM changes", [], |_| Ok(())).unwrap();
    ask(folder.path(), ADD);
    assert!(fs::metadata(folder.path().join("log.db-wal")).unwrap().len() > 0);

    let count = ["-e", "sessions().len()"];
    for (args, part) in [
        (&["backup", "backup.db"][..], "Backed up"),
        (&["--db", "backup.db", count[0], count[1]], "2"),
        (&["--db", "merged.db", "merge", "log.db"], "2 sessions"),
        (&["--db", "restored.db", "restore", "log.db"], "Restored"),
        (&["--db", "restored.db", count[0], count[1]], "2"),
        (&["--dry-run", count[0], count[1]], "2"),
        (&["repair"], "is sound"),
    ] {
        let output = start(folder.path(), args).wait_with_output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(part), "{args:?}: {output:?}");
    }

    drop(tool);
    ask(folder.path(), ADD);
    assert_eq!(fs::read(folder.path().join("log.db")).unwrap()[18], 1, "it is still in WAL mode");
}

#[test]
fn a_backup_during_writes_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    ask(folder.path(), ADD);
    let mut writer = start(folder.path(), &["-e", &format!("loop {{ {ADD}; sleep(0.002); }}")]);
    for _ in 0..5 {
        let copy = tempfile::tempdir().unwrap();
        ask(folder.path(), &format!("backup_log({:?})", copy.path().join("log.db")));
        let ids = stored_ids(copy.path());
        assert_eq!(ids.last(), Some(&(ids.len() as i64)));
    }
    writer.kill().unwrap();
    writer.wait().unwrap();
}

#[test]
fn processes_share_the_log_from_its_very_first_use() {
    for _ in 0..3 {
        let folder = tempfile::tempdir().unwrap();
        let mut children: Vec<Child> = (0..6).map(|_| start(folder.path(), &[])).collect();
        for child in &mut children {
            let work = format!("for i in 0..5 {{ stats(); print({ADD}); }}");
            writeln!(child.stdin.take().unwrap(), "{work}").unwrap();
        }
        let mut acknowledged = BTreeSet::new();
        for output in children.into_iter().map(|child| child.wait_with_output().unwrap()) {
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            acknowledged
                .extend(output.stdout.lines().map(|id| id.unwrap().parse::<i64>().unwrap()));
        }
        assert_eq!(acknowledged.len(), 30);
        assert_eq!(stored_ids(folder.path()), acknowledged);
    }
}

#[test]
fn of_several_who_sit_down_at_once_one_is_seated() {
    let folder = tempfile::tempdir().unwrap();
    let children: Vec<Child> =
        (0..6).map(|_| start(folder.path(), &["-e", r#"sit("Aria", 5)"#])).collect();
    let outputs: Vec<_> =
        children.into_iter().map(|child| child.wait_with_output().unwrap()).collect();
    let refused =
        outputs.iter().filter(|it| String::from_utf8_lossy(&it.stderr).contains("already seated"));
    assert_eq!(refused.count(), 5);
}

#[test]
fn the_time_limit_ends_the_wait_for_a_locked_log() {
    let folder = tempfile::tempdir().unwrap();
    ask(folder.path(), ADD);
    let other = rusqlite::Connection::open(folder.path().join("log.db")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let output = start(folder.path(), &["--timeout", "0.2", "-e", ADD]).wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("time limit"));
}

#[test]
fn a_log_saved_in_format_1_is_read_continued_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    let ask = |entry: &str| ask(folder.path(), entry);
    fs::write(folder.path().join("log.db"), include_bytes!("../fixtures/log_v1.db")).unwrap();
    fs::write(
        folder.path().join("old.csv"),
        include_bytes!("../fixtures/import/two_currencies.csv"),
    )
    .unwrap();

    assert_eq!(ask("sessions().map(|s| s.net)"), json!([22.7, -5, -11.25, 515.25]));
    let night = ask("let s = sessions()[3]; [s.start, s.hours, s.tables, s.rounds, s.hands]");
    let hand = json!({"round": 28, "cards": ["AS", "10D"], "net": 40.5, "note": "top pair",
        "board": null, "against": null, "position": null, "pot": null});
    assert_eq!(night, json!(["2025-11-01 22:00", 6.0, [12], [27, 28, 29], [hand]]));
    assert_eq!(ask("skat_standings().map(|p| p.total)"), json!([40, 40, -104]));
    // Its first session was edited after the import, so only the stored fingerprint can match.
    // The one correction gives it the entries and bounties, which that format lacked.
    let imported = ask(r#"let it = import_csv("old.csv"); [it.added, it.corrected]"#);
    assert_eq!(imported, json!([0, 1]));
    assert_eq!(ask(r#"cash_out(150, "21:00").hours"#), 1.0);
    assert_eq!(
        ask("for i in 0..12 { undo(); } sessions().map(|s| s.note)"),
        json!([null, null, null])
    );
}

#[test]
fn a_dry_run_leaves_an_older_log_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let old = include_bytes!("../fixtures/log_v2.db");
    fs::write(folder.path().join("log.db"), old).unwrap();
    fs::write(folder.path().join("a.csv"), "date,net\n2026-01-01,5\n").unwrap();

    for args in [
        ["import", "a.csv", "--dry-run"],
        ["--dry-run", "-e", r#"deposit(1); backup_log("b.db")"#],
        ["--json", "-e", r#"import_csv("a.csv", #{dry_run: true})"#],
    ] {
        assert!(start(folder.path(), &args).wait_with_output().unwrap().status.success());
        assert!(fs::read(folder.path().join("log.db")).unwrap() == old, "{args:?}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "{args:?}");
    }
}
