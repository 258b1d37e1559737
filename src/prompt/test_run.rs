//! `cardsh test`: finding test files, running each test in a shell of its own, and telling how it went.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::guard::Stop;
use crate::platform::{FileKind, Files};
use crate::report::{Style, Text, count_of};
use crate::shell::testing::Test;
use crate::shell::{Error, Language, Options, Shell, Told};
use crate::store::Place;

/// Folders of other people's files and of what was built.
const PASSED_OVER: [&str; 2] = ["target", "node_modules"];
/// How many of the last lines that a failed test printed are shown.
const MOST_LINES: usize = 20;

pub fn is_test_file(path: &Path) -> bool {
    let stem = path.file_stem().map(|stem| stem.to_string_lossy());
    Language::of_file(path).is_some() && stem.is_some_and(|stem| stem.ends_with("_test"))
}

/// The files among `paths`, and the test files in the folders; with no path, in the working folder.
pub fn test_files(files: &Files, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    files_in(files, paths, is_test_file)
}

/// The files among `paths`, and in order of name those in its folders that are wanted.
pub fn files_in(
    files: &Files,
    paths: &[PathBuf],
    is_wanted_file: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    let mut pending: Vec<PathBuf> = paths.iter().rev().cloned().collect();
    pending.extend(paths.is_empty().then(|| ".".into()));
    let mut found = Vec::new();
    // Links may lead to one place twice, or round in a circle.
    let mut seen = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if !seen.insert(files.real_path(&path)) {
            continue;
        }
        if files.about(&path)?.kind != FileKind::Folder {
            found.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
            continue;
        }
        let is_wanted = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            !name.starts_with('.')
                && match files.kind(path) {
                    Some(FileKind::Folder) => !PASSED_OVER.contains(&&*name),
                    kind => kind == Some(FileKind::File) && is_wanted_file(path),
                }
        };
        let mut inside: Vec<PathBuf> = files.list(&path)?.into_iter().filter(is_wanted).collect();
        inside.sort_by(|a, b| b.cmp(a));
        pending.extend(inside);
    }
    Ok(found)
}

/// How one test went, or the loading of a file that failed.
struct Verdict {
    file: String,
    test: Option<String>,
    faults: Vec<Error>,
    printed: String,
}

pub struct TestRun<'a> {
    options: &'a Options,
    as_json: bool,
    verdicts: Vec<Verdict>,
    /// Each test loads its file anew, but a warning is shown only once.
    told: RefCell<Told>,
}

impl<'a> TestRun<'a> {
    /// Runs the tests, telling of each file as it ends. Gives whether all have passed.
    pub fn run(options: &'a Options, paths: &[PathBuf], as_json: bool) -> Result<bool, Error> {
        let mut run = Self { options, as_json, verdicts: Vec::new(), told: RefCell::default() };
        for file in test_files(&options.platform.files, paths)? {
            run.file(&file)?;
        }
        if run.verdicts.is_empty() {
            return Err(Error::new("no test was found").with_help(
                "a test is a `fn test_…()` in a file NAME_test.rhai, or a `deftest` in NAME_test.clj",
            ));
        }
        let failed = run.verdicts.iter().filter(|verdict| !verdict.faults.is_empty()).count();
        let passed = run.verdicts.len() - failed;
        options.console.say(&if as_json {
            let tests: Vec<Json> = run.verdicts.iter().map(Verdict::to_json).collect();
            Text::plain(json!({ "passed": passed, "failed": failed, "tests": tests }).to_string())
        } else {
            let style = if failed == 0 { Style::Good } else { Style::Bad };
            Text::styled(style, format!("\n{passed} passed, {failed} failed"))
        });
        Ok(failed == 0)
    }

    fn file(&mut self, path: &Path) -> Result<(), Error> {
        let file = path.display().to_string();
        let first = self.verdicts.len();
        let mut tests = Vec::new();
        let loading = self.attempt(path, None, |_, found| {
            tests = found;
            Vec::new()
        })?;
        self.verdicts.extend(Some(loading).filter(|loading| !loading.faults.is_empty()));
        for test in tests {
            if test.is_runnable {
                let verdict =
                    self.attempt(path, Some(&test.name), |shell, _| shell.run_test(&test))?;
                self.verdicts.push(verdict);
            } else {
                let warning = format!("{file}: {} has parameters, so it is not run", test.name);
                self.options.console.warn(&warning);
            }
        }
        let verdicts = &self.verdicts[first..];
        let failures: Vec<Text> = verdicts.iter().filter_map(Verdict::failure).collect();
        let count = format!("  {}", count_of(verdicts.len(), "test"));
        let text = match (verdicts.len(), failures.len()) {
            (0, _) => Text::styled(Style::Warning, format!("- {file}  has no test")),
            (_, 0) => {
                Text::styled(Style::Good, "✓ ").with(Style::Plain, file).with(Style::Faint, count)
            }
            _ => Text::join(failures, "\n"),
        };
        if !self.as_json {
            self.options.console.say(&text);
            self.options.console.finish_line();
        }
        Ok(())
    }

    /// Loads the file into a new shell with a throwaway log, and does `work` there.
    fn attempt(
        &self,
        path: &Path,
        test: Option<&str>,
        work: impl FnOnce(&Shell, Vec<Test>) -> Vec<Error>,
    ) -> Result<Verdict, Error> {
        // What it writes to files stays in memory, and goes with the shell.
        let mut options = Options { log: Place::Memory, ..self.options.clone() };
        options.platform.files.overlay();

        let mut shell = Shell::new(options);
        shell.told().swap(&self.told);
        let (faults, printed) = shell.capturing(|shell| {
            match self.options.read_source(path).and_then(|source| shell.load_tests(source)) {
                Ok(tests) => work(shell, tests),
                Err(error) => vec![error],
            }
        });
        shell.told().swap(&self.told);

        if let Some(interrupt) = faults.iter().find(|it| it.stop() == Some(Stop::Interrupted)) {
            return Err(interrupt.clone());
        }
        let file = path.display().to_string();
        Ok(Verdict { file, test: test.map(str::to_owned), faults, printed })
    }
}

impl Verdict {
    fn failure(&self) -> Option<Text> {
        let title = match &self.test {
            Some(test) => format!("{}: {test}", self.file),
            None => format!("{} does not load", self.file),
        };
        let title = Text::styled(Style::Bad, "✗ ").with(Style::Strong, title);
        let lines: Vec<&str> = self.printed.lines().collect();
        let last = lines[lines.len().saturating_sub(MOST_LINES)..].join("\n");
        let label =
            if lines.len() > MOST_LINES { "it printed, at the end:" } else { "it printed:" };
        let printed = (!lines.is_empty()).then(|| {
            let quoted = Text::plain(last).indented(Style::Faint, "│ ");
            Text::join([Text::styled(Style::Faint, label), quoted], "\n")
        });
        let details = Text::join(self.faults.iter().map(Error::to_text).chain(printed), "\n");
        (!self.faults.is_empty())
            .then(|| Text::join([title, details.indented(Style::Plain, "  ")], "\n"))
    }

    fn to_json(&self) -> Json {
        let faults: Vec<String> = self.faults.iter().map(Error::report).collect();
        json!({ "file": self.file, "test": self.test, "passed": faults.is_empty(), "errors": faults })
    }
}
