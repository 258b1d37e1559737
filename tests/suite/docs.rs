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
