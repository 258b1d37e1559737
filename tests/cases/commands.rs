//! The program from outside. The cases are data, in `tests/cases/*.toml`.
//!
//! A case is one run, or several under `run`, in an empty folder that holds its `files`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use libtest_mimic::{Failed, Trial};
use regex::RegexBuilder;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::common;

#[derive(Deserialize)]
struct Suite {
    case: Vec<Run>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Run {
    name: String,
    files: BTreeMap<String, String>,
    run: Vec<Run>,
    /// Elsewhere the case is skipped. One with a shell line needs Unix without saying so.
    /// One that has an encoding guessed needs Linux, where the locale is only the case's own `env`.
    needs: Option<System>,
    /// Arguments, then entries that are each passed with -e; or else a shell line.
    args: Vec<String>,
    e: Vec<String>,
    sh: Option<String>,
    stdin: String,
    env: BTreeMap<String, String>,
    exit: Option<i32>,
    /// All of standard output.
    out: Option<String>,
    /// What --json prints. An object may have more keys.
    json: Option<String>,
    within: Option<f64>,
    /// Patterns in standard output, and not in it.
    has: Vec<String>,
    lacks: Vec<String>,
    /// Patterns in standard error; `fails` also expects status 1.
    warns: Vec<String>,
    #[serde(deserialize_with = "parts_of_a_message")]
    fails: Vec<String>,
}

/// A case that took any error would also pass when it fails for the wrong reason.
fn parts_of_a_message<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let patterns = Vec::<String>::deserialize(input)?;
    // Every message starts with this, so a pattern that it satisfies says nothing.
    if patterns.iter().all(|pattern| is_found(pattern, "error: ")) {
        return Err(D::Error::custom("`fails` must name a part of the message"));
    }
    Ok(patterns)
}

fn is_found(pattern: &str, text: &str) -> bool {
    RegexBuilder::new(pattern).case_insensitive(true).build().unwrap().is_match(text)
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum System {
    Unix,
    Linux,
}

fn can_run_here(run: &Run) -> bool {
    let suits = match run.needs {
        Some(System::Linux) => cfg!(target_os = "linux"),
        Some(System::Unix) => cfg!(unix),
        None => cfg!(unix) || run.sh.is_none(),
    };
    suits && run.run.iter().all(can_run_here)
}

fn fits(got: &Json, want: &Json, within: f64) -> bool {
    match (got, want) {
        (Json::Object(got), Json::Object(want)) => {
            want.iter().all(|(key, want)| got.get(key).is_some_and(|got| fits(got, want, within)))
        }
        (Json::Array(got), Json::Array(want)) => {
            got.len() == want.len()
                && got.iter().zip(want).all(|(got, want)| fits(got, want, within))
        }
        _ => got
            .as_f64()
            .zip(want.as_f64())
            .map_or(got == want, |(got, want)| (got - want).abs() <= within),
    }
}

fn fault(run: &Run, folder: &Path) -> Option<String> {
    let mut command =
        common::command_in(folder, if run.sh.is_some() { "sh" } else { common::PROGRAM });
    command.env("FIXTURES", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
    command.args(run.sh.iter().flat_map(|line| ["-c", line])).args(&run.args).envs(&run.env);
    command
        .args(run.json.as_ref().map(|_| "--json"))
        .args(run.e.iter().flat_map(|entry| ["-e", entry]));
    let done = assert_cmd::Command::from_std(command)
        .write_stdin(run.stdin.clone())
        .timeout(Duration::from_secs(120))
        .output()
        .unwrap();
    let (out, err) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    // A quoted line of source is no message.
    let message = run.e.iter().fold(err.to_string(), |err, entry| err.replace(entry, ""));
    let is_json = |want: &String| {
        serde_json::from_str(&out).is_ok_and(|got| {
            fits(&got, &serde_json::from_str(want).unwrap(), run.within.unwrap_or(1e-9))
        })
    };
    let is_right = done.status.code() == Some(run.exit.unwrap_or(i32::from(!run.fails.is_empty())))
        && run.out.as_ref().is_none_or(|want| out.trim() == want.trim())
        && run.json.as_ref().is_none_or(is_json)
        && run.has.iter().all(|pattern| is_found(pattern, &out))
        && !run.lacks.iter().any(|pattern| is_found(pattern, &out))
        && run.warns.iter().chain(&run.fails).all(|pattern| is_found(pattern, &message))
        && !err.contains("internal error");
    (!is_right)
        .then(|| format!("{:?} {:?}: {}\n{out:.600}\n{err:.600}", run.args, run.e, done.status))
}

fn check(case: &Run) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    for (name, text) in &case.files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    let runs = if case.run.is_empty() { std::slice::from_ref(case) } else { &case.run };
    runs.iter().find_map(|run| fault(run, folder.path())).map_or(Ok(()), |fault| Err(fault.into()))
}

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for path in fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path()) {
        let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml"))
        else {
            continue;
        };
        let suite: Suite = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        trials.extend(suite.case.into_iter().map(|case| {
            let is_skipped = !can_run_here(&case);
            Trial::test(format!("{name}::{}", case.name), move || check(&case))
                .with_ignored_flag(is_skipped)
        }));
    }
    assert!(trials.len() >= 100, "only {} cases were found", trials.len());
    trials
}
