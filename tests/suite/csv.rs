//! Import and export from the command line, on a file of each layout.

use std::fs;
use std::path::Path;

use crate::common;

/// All that the command says, and its exit status if that is not 0.
fn cardsh(folder: &Path, line: &str) -> String {
    let mut command = common::command_in(folder, common::PROGRAM);
    command.env("CARDSH_HOME", folder).env("TZ", "UTC0");
    let output = command.args(line.split(' ')).output().unwrap();
    let status =
        output.status.code().filter(|code| *code != 0).map(|code| format!("[exit {code}]\n"));
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        + status.unwrap_or_default().as_str()
}

#[test]
fn each_layout_shows_how_it_was_read_and_is_imported_once() {
    for (name, flags) in [
        ("ambiguous_dates", " --dates dmy"),
        ("daymonth_minimal", ""),
        ("home_long_italian", " --player elyse --currency EUR"),
        ("home_wide", " --player Elyse"),
        ("pbt_export", ""),
        ("personal_log", ""),
        ("pokernow_ledger", " --player Elyse --unit cents"),
        ("sheet_with_totals", " --currency CAD"),
        ("short_headers", " --column venue=game"),
        ("two_currencies", ""),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let sample = format!("{}/tests/fixtures/import/{name}.csv", env!("CARGO_MANIFEST_DIR"));
        fs::copy(sample, folder.path().join("in.csv")).unwrap();
        let import = format!("import in.csv{flags}");
        let bare = flags.contains("--dates") || flags.contains("--player");
        let lines = bare.then_some("import in.csv").into_iter().chain([import.as_str(), "export"]);
        let transcript =
            lines.map(|line| format!("$ cardsh {line}\n{}", cardsh(folder.path(), line)));
        insta::assert_snapshot!(name, transcript.collect::<String>());
        assert!(cardsh(folder.path(), &import).contains("Added 0 sessions"), "{name}");
    }
}

#[test]
fn a_dry_run_or_a_refusal_creates_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.csv"), "date,net\n2026-01-02,10\n").unwrap();
    fs::File::create(folder.path().join("huge.csv")).unwrap().set_len(65 << 20).unwrap();
    assert!(cardsh(folder.path(), "import a.csv --dry-run --json").contains(r#""added":1"#));
    assert!(cardsh(folder.path(), "import huge.csv").contains("the limit is 64 MB"));
    assert!(cardsh(folder.path(), "import a.csv --column nett=net").contains("did you mean net?"));
    assert!(!folder.path().join("log.db").exists());
}

#[test]
fn an_export_opens_in_a_spreadsheet_and_harms_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    cardsh(folder.path(), r#"-e add_session(#{date:"2026-01-02",net:-5,venue:"=1+1"})"#);
    assert_eq!(cardsh(folder.path(), "export out.csv"), "Exported 1 session to out.csv\n");
    let exported = read("out.csv");
    assert!(exported.starts_with("\u{feff}date,") && exported.contains(",'=1+1,"), "{exported}");

    assert!(cardsh(folder.path(), "export log.db").contains("must not be overwritten"));
    fs::write(folder.path().join("broken.db"), "no log").unwrap();
    assert!(cardsh(folder.path(), "export out.csv --db broken.db").contains("not a cardsh log"));
    assert_eq!(read("out.csv"), exported);
}
