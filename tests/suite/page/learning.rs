//! The requests of the courses.

use serde_json::{Value as Json, json};

use super::{Tab, assert_has, tab, words};

#[test]
fn a_lesson_is_tried_passed_handed_in_and_started_again() {
    let (mut tab, _home) = tab();
    let lesson = tab.ask("learn.open", json!({ "course": "card-games" }));
    let at = json!({ "course": "card-games", "step": lesson["step"], "ending": lesson["ending"] });
    let wrong = json!({ "at": at, "text": "fn rounds(n) { [n] } rounds(4)" });
    assert_eq!(words(&tab.ask("learn.run", wrong.clone())), "[4]");
    assert_eq!(tab.ask("learn.trace", wrong.clone())["steps"][0]["depth"], 0);
    assert_eq!(tab.ask("learn.check", wrong)["isPassed"], false);
    let right = "fn rounds(n) { [n, n + 1, n + 2] }";
    let verdict = tab.ask("learn.check", json!({ "at": at, "text": right }));
    assert_eq!((&verdict["isPassed"], &verdict["progress"]["next"]), (&json!(true), &json!(1)));
    assert_eq!(tab.ask("learn.handIn", json!({ "at": at, "unchecked": [] })), "card-games.rhai");
    assert_has(String::from_utf8_lossy(&tab.download), right);

    assert_eq!(tab.ask("learn.courses", json!({}))[0]["passed"][0], true);
    tab.ask("learn.reset", json!({ "course": "card-games" }));
    assert_eq!(tab.ask("learn.courses", json!({}))[0]["passed"][0], false);
    tab.upload = include_bytes!("../../../courses/rainbow/course.toml").into();
    let own = tab.ask("learn.add", json!({ "isNew": false }))["name"].clone();
    assert_eq!(tab.ask("learn.open", json!({ "course": own, "ending": "clj" }))["ending"], "clj");
}

fn add_course(tab: &mut Tab, text: &str, answer: Json) -> Json {
    tab.upload = text.into();
    tab.ask("learn.add", answer)
}

#[test]
fn a_file_that_is_like_a_course_is_asked_about_and_a_new_version_is_checked_again() {
    let (mut tab, _home) = tab();
    let (first, unasked) =
        (include_str!("../../../src/tutor/template.toml"), json!({ "isNew": false }));
    let name = add_course(&mut tab, first, unasked.clone())["name"].clone();
    let at = json!({ "course": name, "step": 0, "ending": "rhai" });
    tab.ask("learn.check", json!({ "at": at, "text": "fn split_pot(pot) { pot / 2 }" }));
    let passed = |tab: &mut Tab| {
        let all = tab.ask("learn.courses", json!({}));
        Json::from_iter(
            all.as_array()
                .unwrap()
                .iter()
                .filter(|it| it["isBundled"] == false)
                .map(|it| it["passed"].clone()),
        )
    };
    assert_eq!(add_course(&mut tab, first, unasked.clone())["name"], name);

    let (retitled, as_version) =
        (first.replace("Pots", "Chips"), json!({ "versionOf": name, "isNew": false }));
    assert_eq!(add_course(&mut tab, &retitled, unasked)["alike"][0]["name"], name);
    add_course(&mut tab, &retitled, as_version.clone());
    assert_eq!(passed(&mut tab), json!([[true]]));
    tab.upload = retitled.replace("random_int", "randon_int").into();
    assert_has(tab.refusal("learn.add", as_version.clone()), "is kept");
    assert_eq!(passed(&mut tab), json!([[true]]));

    let thirds = retitled.replace("pot / 2 }", "pot / 3 }");
    let other = add_course(&mut tab, &thirds, json!({ "isNew": true }))["name"].clone();
    assert_eq!(passed(&mut tab).as_array().unwrap().len(), 2);
    tab.ask("learn.remove", json!({ "course": other }));
    add_course(&mut tab, &thirds, as_version);
    assert_eq!(passed(&mut tab), json!([[false]]));
}

#[test]
fn an_editors_text_is_all_that_is_kept_of_its_step() {
    let (mut tab, _home) = tab();
    let at = |step: usize, ending: &str| json!({ "course": "card-games", "step": step, "ending": ending });
    let check = |tab: &mut Tab, at: Json, text: &str| {
        tab.ask("learn.check", json!({ "at": at, "text": text }))
    };
    let right = "fn rounds(n) { [n, n + 1, n + 2] }";
    let endless = check(&mut tab, at(0, "rhai"), &format!("{right} loop {{}}"));
    assert_has(words(&endless["verdict"]), "time limit");
    assert_eq!(check(&mut tab, at(0, "rhai"), &format!("{right} print(77);"))["isPassed"], true);
    check(&mut tab, at(1, "rhai"), "fn concat_rounds(a, b) { a + b }");
    check(&mut tab, at(0, "rhai"), right);
    for wrong in ["", "(defn rounds [n] [n])", "(defn round [n] n)", "(defn rounds ["] {
        let verdict = check(&mut tab, at(0, "clj"), wrong);
        assert_eq!(
            [&verdict["isPassed"], &verdict["progress"]["steps"][0]["isPassed"]],
            [false, true]
        );
    }
    assert_eq!(tab.ask("learn.open", at(0, "rhai"))["draft"], format!("{right}\n"));
    tab.ask("learn.handIn", json!({ "at": at(0, "rhai"), "unchecked": [] }));
    let file = String::from_utf8_lossy(&tab.download);
    assert!(
        file.contains(right) && file.contains("// (defn rounds [") && !file.contains("77"),
        "{file}"
    );
}

#[test]
fn a_helper_is_its_own_steps_and_no_text_is_changed_by_another_pass() {
    let (mut tab, _home) = tab();
    let at = |step: usize| json!({ "course": "card-games", "step": step, "ending": "clj" });
    let texts = [
        "(def more 2) ; mine\n(defn rounds [n]   [n (inc n) (+ n more)])\n",
        "(def more [])\n(defn concat-rounds [a b] (concat a b more))\n",
    ];
    for (step, text) in texts.iter().enumerate() {
        assert_eq!(
            tab.ask("learn.check", json!({ "at": at(step), "text": text }))["isPassed"],
            true
        );
    }

    for (step, text) in texts.iter().enumerate() {
        let lesson = tab.ask("learn.open", at(step));
        assert_eq!([&lesson["draft"], &lesson["passed"]["text"]], [text, text]);
    }
}

#[test]
fn a_hand_in_takes_what_was_typed_and_not_checked() {
    let (mut tab, _home) = tab();
    let at = json!({ "course": "card-games", "step": 4, "ending": "rhai" });
    assert_has(
        tab.refusal("learn.handIn", json!({ "at": at, "unchecked": [] })),
        "written nothing",
    );

    let unchecked = json!([
        { "step": 0, "ending": "rhai", "text": "fn rounds(n) { [n, n + 1, n + 2] }" },
        { "step": 1, "ending": "clj", "text": "(defn concat-rounds [a b] (concat b a))" },
        { "step": 99, "ending": "rhai", "text": "fn gone() {}" },
    ]);
    tab.ask("learn.handIn", json!({ "at": at, "unchecked": unchecked }));
    assert_has(String::from_utf8_lossy(&tab.download), "(concat b a)");

    let passed = tab.ask("learn.courses", json!({}))[0]["passed"].take();
    assert_eq!([&passed[0], &passed[1]], [true, false]);
}
