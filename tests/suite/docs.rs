//! The examples in the README and in docs/ are true, and the reference is up to date.

use crate::common;

use std::fs;

fn output(args: &[&str], stdin: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let mut command =
        assert_cmd::Command::from_std(common::command_in(folder.path(), common::PROGRAM));
    let done = command.args(args).write_stdin(stdin).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if done.status.success() { Ok(text(&done.stdout)) } else { Err(text(&done.stderr)) }
}

/// Every fenced block with this tag, outside the reference. Fewer than expected means a broken scrape.
fn blocks(wanted: &str, at_least: usize) -> Vec<String> {
    let pages =
        fs::read_dir("docs").unwrap().map(|page| page.unwrap().path()).chain(["README.md".into()]);
    let pages =
        pages.filter(|page| page.extension().unwrap() == "md" && !page.ends_with("reference.md"));
    let text: String = pages.map(|page| fs::read_to_string(page).unwrap()).collect();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let found: Vec<String> =
        fenced.filter(|(tag, _)| *tag == wanted).map(|(_, block)| block.to_owned()).collect();
    assert!(found.len() >= at_least, "only {} {wanted} blocks were found", found.len());
    found
}

/// A line that ends in `// => value` or `; => value` gives that value, after the lines above it.
#[test]
fn code_gives_what_its_comments_say() {
    let mut results = 0;
    for (tag, flag, marker) in [("rhai", "--rhai", "// => "), ("clojure", "--lisp", "; => ")] {
        for block in blocks(tag, 1) {
            output(&[flag, "-e", &block], "").unwrap_or_else(|error| panic!("{block}\n{error}"));
            for (at, _) in block.match_indices(marker) {
                let wanted = block[at + marker.len()..].lines().next().unwrap();
                let got = output(&[flag, "-e", &block[..at]], "").unwrap();
                assert_eq!(got.lines().last(), Some(wanted), "{block}");
                results += 1;
            }
        }
    }
    assert!(results >= 38, "only {results} results were found");
}

#[test]
fn transcripts_are_what_the_shell_prints() {
    for block in blocks("console", 3) {
        let (typed, printed): (Vec<&str>, Vec<&str>) =
            block.lines().partition(|line| line.starts_with("> "));
        let input: String = typed.iter().flat_map(|line| [&line[2..], "\n"]).collect();
        assert_eq!(output(&[], &input), Ok(printed.join("\n")), "{block}");
    }
}

/// The examples of the docs and the reference, and each course's solutions, with their files' endings.
fn right_programs() -> Vec<(String, &'static str)> {
    let mut sources = Vec::new();
    for (tag, ending) in [("rhai", "rhai"), ("clojure", "clj")] {
        sources.extend(blocks(tag, 1).into_iter().map(|block| (block, ending)));
    }
    for example in output(&["reference"], "").unwrap().split("```text\n> ").skip(1) {
        let mut lines = example.lines().map(|line| line.trim_start_matches("> ").to_owned());
        sources.extend(["clj", "rhai"].map(|ending| (lines.next().unwrap(), ending)));
    }
    for course in fs::read_dir("courses").unwrap() {
        let text = fs::read_to_string(course.unwrap().path().join("course.toml")).unwrap();
        let course: toml::Table = text.parse().unwrap();
        for (key, ending) in [("rhai", "rhai"), ("lisp", "clj")] {
            let steps = course["step"].as_array().unwrap().iter();
            let solutions =
                Vec::from_iter(steps.filter_map(|it| it.get(key)?["solution"].as_str()));
            assert!(!solutions.is_empty());
            sources.push((solutions.join("\n"), ending));
        }
    }
    sources
}

#[test]
fn lint_finds_nothing_in_the_scripts_the_solutions_and_the_examples() {
    let sources = right_programs();
    let folder = tempfile::tempdir().unwrap();
    for (number, (text, ending)) in sources.iter().enumerate() {
        fs::write(folder.path().join(format!("{number}.{ending}")), text).unwrap();
    }
    let mut lint = common::command_in(folder.path(), common::PROGRAM);
    let done = lint.args(["lint", ".", concat!(env!("CARGO_MANIFEST_DIR"), "/scripts")]).output();
    let said = String::from_utf8(done.unwrap().stdout).unwrap();
    assert!(said.ends_with(": 0 errors, 0 warnings\n") && sources.len() > 200, "{said}");
}

/// The warnings that a run gives about its code. Unlike those about data, they have a place.
fn warnings_about_code(args: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut command =
        assert_cmd::Command::from_std(common::command_in(folder.path(), common::PROGRAM));
    let done = command.args(args).write_stdin("").output().unwrap();

    let said = String::from_utf8_lossy(&done.stderr);
    let placed = regex::Regex::new(r"(?m)^warning: .*\n *--> .*\n").unwrap();
    placed.find_iter(&said).map(|warning| warning.as_str()).collect()
}

#[test]
fn running_the_solutions_and_the_examples_gives_no_warning() {
    for (text, ending) in right_programs() {
        let language = if ending == "rhai" { "--rhai" } else { "--lisp" };
        assert_eq!(warnings_about_code(&[language, "-e", &text]), "", "{text}");
    }
}

#[test]
fn running_the_scripts_and_their_tests_gives_no_warning() {
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
    for script in fs::read_dir(scripts).unwrap() {
        let path = script.unwrap().path();
        assert_eq!(warnings_about_code(&[path.to_str().unwrap()]), "", "{path:?}");
    }
    assert_eq!(warnings_about_code(&["test", scripts]), "");
}

#[test]
fn the_sample_course_is_sound() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("course.toml"), &blocks("toml", 1)[0]).unwrap();
    assert!(output(&["verify", folder.path().to_str().unwrap()], "").unwrap().starts_with('✓'));
}

#[test]
fn the_reference_is_up_to_date() {
    let is_current = output(&["reference"], "").unwrap()
        == fs::read_to_string("docs/reference.md").unwrap().trim();
    assert!(is_current, "run `cargo run -- reference > docs/reference.md`");
}

#[test]
fn every_builtin_example_gives_its_result_in_both_languages() {
    let reference = output(&["reference"], "").unwrap();
    let examples: Vec<&str> = reference
        .split("```text\n> ")
        .skip(1)
        .map(|rest| rest.split("\n```").next().unwrap())
        .collect();
    assert!(examples.len() >= 60, "only {} examples were found", examples.len());
    assert_eq!(examples.len(), reference.matches("\n### `").count());
    for example in examples {
        let (lisp, rest) = example.split_once("\n> ").unwrap();
        let (rhai, gives) = rest.split_once('\n').unwrap_or((rest, ""));
        let run =
            |args: &[&str]| output(args, "").unwrap_or_else(|error| panic!("{example}\n{error}"));
        let (in_rhai, in_lisp) =
            (run(&["--rhai", "--json", "-e", rhai]), run(&["--lisp", "--json", "-e", lisp]));
        if !gives.is_empty() {
            assert_eq!(run(&["--rhai", "-e", rhai]), gives, "{rhai}");
            assert_eq!(in_lisp, in_rhai, "{lisp}");
        }
    }
}
