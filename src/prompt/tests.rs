//! A whole front end, without a terminal.

use std::rc::Rc;

use super::*;
use crate::report::Transcript;

fn prompt(home: &tempfile::TempDir) -> (Prompt, Rc<Transcript>) {
    let screen = Rc::new(Transcript::default());
    let mut options = Options { console: screen.clone(), ..Options::default() };
    options.platform.home = Ok(home.path().to_owned());
    (Prompt::new(options, None, Echo::Prompt), screen)
}

fn enter(prompt: &mut Prompt, typed: &str) -> Flow {
    let entry = prompt.entry(typed);
    prompt.enter(entry).unwrap()
}

#[test]
fn a_course_is_entered_passed_and_left() {
    let home = tempfile::tempdir().unwrap();
    let (mut prompt, screen) = prompt(&home);
    enter(&mut prompt, "let kept = 7");
    enter(&mut prompt, ":learn card-games");
    assert_eq!(prompt.label(), "learn> ");
    enter(&mut prompt, "fn rounds(n) { [n, n + 1, n + 2] }");
    assert!(screen.take().contains("✓ rounds is right"));
    assert_eq!(enter(&mut prompt, ":quit"), Flow::Continue);
    enter(&mut prompt, "kept");
    assert_eq!(screen.take(), "7\n");
    assert_eq!(enter(&mut prompt, ":quit"), Flow::Quit);
}

#[test]
fn typing_is_completed_hinted_and_indented() {
    let home = tempfile::tempdir().unwrap();
    let (prompt, _) = prompt(&home);
    let words = |start, word: &str| Completion::Words { start, words: vec![word.to_owned()] };
    assert_eq!(prompt.assistant().complete("(approx", 7), words(1, "approx-average?"));
    assert_eq!(prompt.assistant().complete(":va", 3), words(0, ":vars"));
    assert_eq!(prompt.assistant().complete(":load sc", 8), Completion::Path);
    assert_eq!(prompt.assistant().hint("rounds(").as_deref(), Some("   rounds(round)"));
    assert!(!prompt.typing().is_finished("fn f() {"));
    assert_eq!(prompt.typing().indentation("fn f() {\n  if true {", 0), Some(4));
}

#[test]
fn fields_and_keys_are_completed() {
    let home = tempfile::tempdir().unwrap();
    let (mut prompt, _) = prompt(&home);
    enter(&mut prompt, "let trips = [#{place: #{city: 1}, price: 2}]");
    enter(&mut prompt, "(def seat {:chip-count 1})");
    for (typed, wanted) in [
        ("trips[0].p", &["place", "price"][..]),
        ("trips[0].place.", &["city"]),
        ("trips.filter(|trip| trip.price > 1 && trip.pl", &["place"]),
        ("trips.pu", &["push"]),
        ("seat.", &["chip_count"]),
        ("stats().hourl", &["hourly"]),
        ("sessions().filter(|s| s.ne", &["net"]),
        ("sessions().filte", &["filter"]),
        (":trace sit(#{venue: 1, buy", &["buy_in"]),
        ("(sit {:buy", &[":buy-in"]),
        ("sit(#{venue: rainb", &["rainbow"]),
    ] {
        let Completion::Words { words, .. } = prompt.assistant().complete(typed, typed.len())
        else {
            panic!("{typed}")
        };
        assert_eq!(words, wanted, "{typed}");
    }
}

#[test]
fn the_drill_asks_until_its_hands_are_dealt() {
    let screen = Rc::new(Transcript::default());
    let options = Options { console: screen.clone(), ..Options::default() }.seed(1);
    let mut quiz = Quiz::start(&options, 2);
    let flows = ["what", "pass", "pass"].map(|typed| quiz.enter(typed));
    assert_eq!(flows, [Flow::Continue, Flow::Continue, Flow::Quit]);
    let shown = screen.take();
    assert!(shown.contains("Type a number and a suit") && shown.ends_with("/2\n"), "{shown}");
}
