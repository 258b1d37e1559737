//! A shell on a platform that has no threads, no files and a clock of its own.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::{About, Clock, Disk, FileKind, Files, Platform, Writing};
use crate::{Options, Shell};

/// Each look at it takes a millisecond.
#[derive(Default)]
struct SlowClock(Cell<Duration>);

impl Clock for SlowClock {
    fn now(&self) -> jiff::ZonedDateTime {
        jiff::ZonedDateTime::new("2026-03-06T19:00Z".parse().unwrap(), jiff::tz::TimeZone::UTC)
    }

    fn elapsed(&self) -> Duration {
        self.sleep(Duration::from_millis(1));
        self.0.get()
    }

    fn sleep(&self, time: Duration) {
        self.0.set(self.0.get() + time);
    }
}

#[derive(Default)]
struct Shelf(RefCell<BTreeMap<PathBuf, Vec<u8>>>);

impl Shelf {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.borrow().get(path).cloned().ok_or(ErrorKind::NotFound.into())
    }
}

impl Disk for Shelf {
    fn about(&self, path: &Path) -> io::Result<About> {
        let size = self.bytes(path)?.len() as u64;
        Ok(About { kind: FileKind::File, size, modified: None, identity: None })
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn open(&self, path: &Path, _: u64) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(io::Cursor::new(self.bytes(path)?)))
    }

    fn write(&self, path: &Path, bytes: &[u8], _: Writing) -> io::Result<()> {
        self.0.borrow_mut().insert(path.to_owned(), bytes.to_vec());
        Ok(())
    }

    fn list(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
        Err(ErrorKind::Unsupported.into())
    }

    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}

thread_local! {
    static NESTINGS: Cell<usize> = const { Cell::new(0) };
}

fn nested(work: &mut dyn FnMut()) {
    NESTINGS.set(NESTINGS.get() + 1);
    work();
}

fn options() -> Options {
    let platform = Platform {
        files: Files::new(Rc::new(Shelf::default())),
        home: Err("there is no home".into()),
        user_folder: None,
        clock: Rc::new(SlowClock::default()),
        entropy: || 1,
        stack: |work| work(1 << 20),
        more_stack: Some(nested),
        most_megabytes: 64,
        lookout: None,
    };
    Options { platform, ..Options::default() }
}

fn outcome(entries: &[&str]) -> String {
    let mut shell = Shell::new(options().timeout(Duration::from_secs(1)));
    let outcomes = entries.iter().map(|entry| shell.eval(entry).and_then(|answer| answer.text()));
    outcomes.last().unwrap().unwrap_or_else(|error| error.to_string())
}

#[test]
fn files_time_and_chance_are_the_platforms() {
    let module = r#"(spit "house.rhai" "export const RAKE = 4;")"#;
    assert_eq!(outcome(&[module, r#"import "house" as house; house::RAKE"#]), "4");
    let sheet = r#"(spit "a.csv" "date,net\n2026-01-02,5")"#;
    assert_eq!(
        outcome(&[sheet, r#"[import_csv("a.csv").added, lines("a.csv").to_array().len()]"#]),
        "[1, 2]"
    );
    assert!(outcome(&[r#"(slurp "Cargo.toml")"#]).starts_with("cannot read Cargo.toml"));
    assert_eq!(outcome(&[r#"sit("Aria", 5).start"#]), r#""2026-03-06 19:00""#);
    assert_eq!(
        outcome(&["random_int(1, 1000000)"]),
        outcome(&["seed_random(1); random_int(1, 1000000)"])
    );
}

#[test]
fn the_limits_hold_without_threads() {
    for endless in ["loop {}", "(count (range))", "sleep(1000)"] {
        assert_eq!(outcome(&[endless]), "the time limit of 1 s was reached");
        assert_eq!(outcome(&[endless, "1 + 1"]), "2");
    }
    assert!(outcome(&["(defn f [] (inc (f))) (f)"]).contains("stack limit"));
    assert_eq!(outcome(&["blob(100000000)"]), "the memory limit of 64 MB was reached");
}

#[test]
fn each_call_of_a_scripts_function_may_change_stacks() {
    let rhai = "fn down(n) { if n == 0 { return 0; } 1 + down(n - 1) }";
    let module = format!("write_text(`house.rhai`, `{rhai}`)");
    let closure = "let down; down = |n| if n == 0 { 0 } else { 1 + call(down, n - 1) }; 0";
    let lisp = "(defn down [n] (if (zero? n) 0 (inc (down (dec n)))))";
    for entries in [
        [rhai, "down(9)"],
        [&module, "import `house` as house; house::down(9)"],
        [closure, "call(down, 9)"],
        [lisp, "(down 9)"],
    ] {
        NESTINGS.set(0);
        assert_eq!(outcome(&entries), "9");
        assert!(NESTINGS.get() >= 10, "{entries:?}");
    }
}

#[test]
fn a_tower_of_lazy_sequences_is_freed_on_a_small_stack() {
    let tower = "(first (reduce (fn [below _] (map inc below)) [1] (range 200000)))";
    assert!(Shell::new(options()).eval(tower).unwrap_err().to_string().contains("stack limit"));
}
