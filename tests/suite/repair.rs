//! Logs that are damaged at random. Whatever a repair brings back must be as it was.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common;

const PAGE: usize = 4096;

/// What the backup holds: plain amounts under two home currencies, an import, and hands.
const EARLIER: &str = r#"
    home_currency("USD");
    for n in 1..=30 { add_session(#{date: add_days("2025-01-01", n), net: 7 * n - 90, venue: `Room ${n}`}); }
    deposit(500);
    home_currency("EUR");
    set_rate("USD", 0.9, "2025-01-01");
    set_rate("JPY", 0.006, "2025-01-01");
    import_csv("sheet.csv", #{yes: true});
    for n in 1..=10 {
        add_session(#{date: add_days("2025-06-01", n), net: 1000 * n, currency: "JPY"});
        sit(#{venue: `Club ${n}`, buy_in: 100, at: add_days("2025-07-01", n) + " 19:00"});
        for round in 1..=4 { record_hand(round, "As Kd"); }
        cash_out(90 + 5 * n, "23:00");
    }
    for id in [2, 9, 33, 40] { edit_session(id, #{note: "seen"}); }
    delete_session(5);
    add_session(#{date: "2025-08-01", net: 666}); undo();
    backup_log("backup.db");"#;

/// What has happened since.
const LATER: &str = r#"
    for id in [2, 3, 14, 35, 50, 71] { edit_session(id, #{net: 1234 + id}); }
    for id in [7, 20, 41, 60] { delete_session(id); }
    for n in 1..=20 { add_session(#{date: add_days("2025-09-01", n), net: n, note: `late ${n}`}); }
    edit_session(11, #{net: 666}); undo();
    import_csv("wrong.csv", #{yes: true}); undo();
    edit_session(2, #{venue: "Elsewhere"});"#;

/// All that a session says, by its id.
type Sessions = BTreeMap<i64, Value>;

/// What the program printed on both streams. It must succeed.
fn run(folder: &Path, args: &[&str]) -> [String; 2] {
    let output = common::command_in(folder, common::PROGRAM).args(args).output().unwrap();
    let printed = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{args:?}: {}", printed[1]);
    printed
}

fn sessions(folder: &Path, log: &str) -> Sessions {
    let entry = r#"let home = home_currency();
        sessions().map(|s| { s.currency = s.currency ?? home; s })"#;
    let [json, _] = run(folder, &["--db", log, "--json", "-e", entry]);
    let all: Vec<Value> = serde_json::from_str(&json).unwrap();
    all.into_iter().map(|session| (session["id"].as_i64().unwrap(), session)).collect()
}

fn write_sheet(path: &Path, month: u8, rows: u8) {
    let mut sheet = String::from("date,net,venue\n");
    for row in 0..rows {
        let net = i32::from(row) * 3 - 50;
        sheet += &format!("2024-{month:02}-{:02},{net},Hall {row}\n", row % 28 + 1);
    }
    fs::write(path, sheet).unwrap();
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    OneFlip,
    ThreeFlips,
    ZeroedPage,
    Cut,
}

/// SplitMix64.
struct Chance(u64);

impl Chance {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    /// Most zeros are unused space, where a flip would prove nothing.
    fn flip(&mut self, bytes: &mut [u8]) {
        let used: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
        bytes[used[self.below(used.len())]] ^= 1 << self.below(8);
    }

    fn harm(&mut self, harm: Harm, bytes: &mut Vec<u8>) {
        match harm {
            Harm::OneFlip => self.flip(bytes),
            Harm::ThreeFlips => (0..3).for_each(|_| self.flip(bytes)),
            Harm::ZeroedPage => {
                let start = PAGE * self.below(bytes.len() / PAGE);
                bytes[start..start + PAGE].fill(0);
            }
            Harm::Cut => bytes.truncate(PAGE + self.below(bytes.len() - PAGE)),
        }
    }
}

#[derive(Debug, Default)]
struct Tally {
    logs: usize,
    sessions: usize,
    /// Of those, how many came back just as they were.
    repaired: usize,
    /// How many came back without some of their hands, which the repair said.
    lacking_hands: usize,
    /// How many were as they had been, once the backup was merged too.
    merged: usize,
}

fn without(session: &Value, keys: &[&str]) -> Value {
    let mut session = session.clone();
    session.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
    session
}

/// Repairs the `bytes`, merges the backup into them, and counts what came back.
fn try_one(folder: &Path, bytes: &[u8], truth: &Sessions, backed_up: &Sessions, tally: &mut Tally) {
    let name = "log.db";
    fs::write(folder.join(name), bytes).unwrap();
    let [report, _] = run(folder, &["--db", name, "repair"]);
    tally.logs += 1;
    tally.sessions += truth.len();

    let repaired = sessions(folder, name);
    for (id, session) in &repaired {
        let right = truth.get(id).unwrap_or_else(|| panic!("{session} is revived: {report}"));
        if session == right {
            tally.repaired += 1;
            continue;
        }
        let parts = ["hands", "rounds"];
        assert_eq!(without(session, &parts), without(right, &parts), "{report}");
        let is_told = report.contains("a hand") || report.contains("perhaps more");
        assert!(is_told, "{session} is not {right}: {report}");
        tally.lacking_hands += 1;
    }
    assert!(repaired.len() == truth.len() || report.contains("Lost:"), "{report}");

    // Now a session may also be as the backup has it, or have another id.
    run(folder, &["--db", name, "merge", "backup.db"]);
    let merged = sessions(folder, name);
    let right: Vec<_> = truth.values().map(|it| without(it, &["id"])).collect();
    let older: Vec<_> = backed_up.values().map(|it| without(it, &["id"])).collect();
    let mut seen = Vec::new();
    for (id, session) in &merged {
        let session = without(session, &["id"]);
        let may_be_older = !repaired.contains_key(id) && older.contains(&session);
        assert!(right.contains(&session) || may_be_older, "{session} after a merge: {report}");
        assert!(!seen.contains(&session), "{session} is there twice: {report}");
        tally.merged += usize::from(right.contains(&session));
        seen.push(session);
    }
}

fn try_many(count: usize) -> BTreeMap<Harm, Tally> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_sheet(&folder.join("sheet.csv"), 3, 40);
    write_sheet(&folder.join("wrong.csv"), 5, 60);
    run(folder, &["--db", "log.db", "-e", EARLIER, "-e", LATER]);

    let sound = fs::read(folder.join("log.db")).unwrap();
    let truth = sessions(folder, "log.db");
    let backed_up = sessions(folder, "backup.db");

    let mut chance = Chance(1);
    let mut tallies = BTreeMap::<Harm, Tally>::new();
    let harms = [Harm::OneFlip, Harm::OneFlip, Harm::ThreeFlips, Harm::ZeroedPage, Harm::Cut];
    for harm in harms.into_iter().cycle().take(count) {
        let mut bytes = sound.clone();
        chance.harm(harm, &mut bytes);

        let place = tempfile::tempdir().unwrap();
        fs::copy(folder.join("backup.db"), place.path().join("backup.db")).unwrap();
        try_one(place.path(), &bytes, &truth, &backed_up, tallies.entry(harm).or_default());
    }
    tallies
}

#[test]
fn nothing_comes_back_wrong() {
    let flips = &try_many(15)[&Harm::OneFlip];
    assert!(flips.repaired + flips.logs >= flips.sessions, "a flip costs one record: {flips:?}");
}

#[test]
#[ignore = "it takes minutes, and gives the figures in docs/log.md"]
fn of_500_damaged_logs() {
    println!("{:#?}", try_many(500));
}
