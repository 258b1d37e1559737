//! `--watch`: what starts a run, and what must not.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::common;

/// Only a test that fails waits so long.
const DEADLINE: Duration = Duration::from_secs(60);
/// A run that should not start would usually have done so by then.
const QUIET: Duration = Duration::from_millis(600);

struct Watch {
    folder: tempfile::TempDir,
    program: Child,
    /// Those of both output streams.
    lines: Receiver<String>,
}

impl Watch {
    fn start(args: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }

        let (output, writer) = std::io::pipe().unwrap();
        let mut command = common::command_in(folder.path(), common::PROGRAM);
        command.args(args.split(' ')).stdin(Stdio::piped());
        let program = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();

        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { folder, program, lines }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// As many editors do it: a new file is renamed over the old.
    fn save(&self, name: &str, text: &str) {
        let draft = self.path(&format!("{name}~"));
        fs::write(&draft, text).unwrap();
        fs::rename(draft, self.path(name)).unwrap();
    }

    /// What is shown, up to the first line that has these words.
    fn until(&self, words: &str) -> String {
        let mut shown = String::new();
        while !shown.contains(words) {
            let line = self.lines.recv_timeout(DEADLINE);
            shown += &line.unwrap_or_else(|_| panic!("no {words:?} in {shown:?}"));
            shown += "\n";
        }
        shown
    }

    #[track_caller]
    fn expect_run(&self, words: &str) {
        let shown = self.until("Waiting for a save");
        assert!(shown.contains(words), "no {words:?} in {shown:?}");
    }

    #[track_caller]
    fn expect_no_run(&self) {
        assert_eq!(self.lines.recv_timeout(QUIET).ok(), None);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.program.kill();
        let _ = self.program.wait();
    }
}

#[test]
fn a_script_runs_once_for_each_save_and_outlasts_its_removal() {
    let watch = Watch::start("run --watch a.rhai", &[("a.rhai", "print(`one`)")]);
    watch.expect_run("one");

    watch.save("a.rhai", "print(`two`)");
    watch.expect_run("two");
    watch.expect_no_run();

    fs::remove_file(watch.path("a.rhai")).unwrap();
    watch.expect_run("there is no script a.rhai");
    watch.save("a.rhai", "print(`three`)");
    watch.expect_run("three");
}

#[test]
fn a_module_is_noticed_before_it_or_its_folder_exists() {
    let script = "import `lib/deep/b` as b; print(b::N)";
    let watch = Watch::start("run --watch a.rhai", &[("a.rhai", script)]);
    watch.expect_run("lib/deep/b");

    fs::create_dir_all(watch.path("lib/deep")).unwrap();
    watch.save("lib/deep/b.rhai", "export const N = 4711;");
    watch.expect_run("4711");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_also_when_it_is_pointed_elsewhere() {
    let files = [("a.rhai", "print(read_text(`link`))"), ("x/n", "one"), ("y/n", "three")];
    let watch = Watch::start("run --watch a.rhai", &files);
    watch.expect_run("cannot read link");

    std::os::unix::fs::symlink("x/n", watch.path("link")).unwrap();
    watch.expect_run("one");
    watch.save("x/n", "two");
    watch.expect_run("two");

    std::os::unix::fs::symlink("y/n", watch.path("new")).unwrap();
    fs::rename(watch.path("new"), watch.path("link")).unwrap();
    watch.expect_run("three");
}

#[test]
fn reads_and_the_scripts_own_writes_start_no_run() {
    let script =
        "write_text(`n`, read_text(`n`) + `x`); write_text(`out`, ``); deposit(1); print(`ran`)";
    for args in ["run --watch a.rhai", "--dry-run run --watch a.rhai"] {
        let watch = Watch::start(args, &[("a.rhai", script), ("n", ""), ("out", "old")]);
        watch.expect_run("ran\n");

        fs::read(watch.path("a.rhai")).unwrap();
        fs::remove_file(watch.path("out")).unwrap();
        watch.save("unrelated.rhai", "1");
        watch.expect_no_run();
    }
}

#[test]
fn a_save_during_a_run_starts_the_next() {
    let script = "print(`begun`); while read_text(`gate`) == `` {}";
    let watch = Watch::start("run --watch a.rhai", &[("a.rhai", script), ("gate", "")]);
    watch.until("begun");

    watch.save("a.rhai", "print(`second`)");
    watch.save("gate", "open");
    watch.until("Waiting for a save");
    watch.expect_run("second");
    watch.expect_no_run();
}

#[test]
fn tests_run_again_for_a_test_in_a_new_folder_and_for_nothing_else_there() {
    let watch = Watch::start("test --watch", &[("a_test.rhai", "fn test_a() {}")]);
    watch.expect_run("1 passed");

    fs::create_dir(watch.path("more")).unwrap();
    watch.save("more/notes.txt", "");
    watch.expect_no_run();

    watch.save("more/b_test.rhai", "fn test_b() {}");
    watch.expect_run("2 passed");
    fs::remove_dir_all(watch.path("more")).unwrap();
    watch.expect_run("1 passed");
}

#[test]
fn a_lesson_reads_no_module_and_is_finished_by_mending_its_file() {
    let course = "title = 'Twice'\n[[step]]\nid = 'twice'\nfunction = 'twice'\ntask = ''\n\
        examples = [[4]]\nrhai = { starter = '', solution = 'fn twice(n) { 2 * n }' }";
    let files = [
        ("own/course.toml", course),
        ("mine.rhai", "fn twice(n) { import \"lib\" as lib; lib::FACTOR * n }"),
        ("lib.rhai", "export const FACTOR = 2;"),
    ];
    let watch = Watch::start("learn ./own --watch mine.rhai", &files);
    watch.until("twice is not right");

    watch.save("mine.rhai", "fn twice(n) { n + n }");
    watch.until("You have finished the course");
}
