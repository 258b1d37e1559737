//! What a release says about itself.

use crate::common;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn the_version_names_the_schema_that_a_new_log_has() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str]| {
        let done = common::command_in(folder.path(), common::PROGRAM).args(args).output().unwrap();
        assert!(done.status.success(), "{args:?}");
        String::from_utf8(done.stdout).unwrap()
    };
    run(&["--db", "new.db", "-e", "deposit(1)"]);
    let log = rusqlite::Connection::open(folder.path().join("new.db")).unwrap();
    let schema: i64 = log.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap();
    for flag in ["--version", "-V"] {
        assert_eq!(run(&[flag]), format!("cardsh {VERSION} (log schema {schema})\n"));
    }
}
