//! Each screen's requests, as the browser sends them, but with no browser.

mod learning;
mod log;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use cardsh::page::{Page, Platform, native_platform};
use serde_json::{Value as Json, json};

struct Tab {
    page: Page,
    shown: Rc<RefCell<Vec<Json>>>,
    tongue: &'static str,
    upload: Vec<u8>,
    download: Vec<u8>,
}

impl Tab {
    fn on(home: &Path) -> Self {
        let shown = Rc::<RefCell<Vec<Json>>>::default();
        let pieces = Rc::clone(&shown);
        let platform = Platform { home: Ok(home.into()), ..native_platform() };
        let emit = move |it: String| pieces.borrow_mut().push(serde_json::from_str(&it).unwrap());
        Self {
            page: Page::new(platform, emit),
            shown,
            tongue: "en",
            upload: vec![],
            download: vec![],
        }
    }

    fn reply(&mut self, name: &str, args: Json) -> Json {
        let envelope = json!({ "columns": 80, "tongue": self.tongue, "name": name, "args": args });
        let (reply, download) = self.page.handle(&envelope.to_string(), self.upload.clone());
        self.download = download.unwrap_or_default();
        serde_json::from_str(&reply).unwrap()
    }

    #[track_caller]
    fn ask(&mut self, name: &str, args: Json) -> Json {
        let reply = self.reply(name, args);
        reply.get("ok").unwrap_or_else(|| panic!("{name}: {}", words(&reply["error"]))).clone()
    }

    fn refusal(&mut self, name: &str, args: Json) -> String {
        words(&self.reply(name, args)["error"])
    }

    fn printed(&self) -> String {
        let pieces = self.shown.take();
        pieces.iter().map(|piece| words(&piece["text"]) + words(&piece["block"]).as_str()).collect()
    }
}

fn words(text: &Json) -> String {
    text.as_array().into_iter().flatten().map(|piece| piece[1].as_str().unwrap()).collect()
}

fn tab() -> (Tab, tempfile::TempDir) {
    let home = tempfile::tempdir().unwrap();
    (Tab::on(home.path()), home)
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{:?} lacks {part:?}", text.as_ref());
}

#[test]
fn the_prompt_runs_completes_and_remembers() {
    let (mut tab, home) = tab();
    assert_eq!(tab.ask("prompt.open", json!({}))["state"]["ending"], "");
    tab.ask("prompt.remember", json!({ "text": "rounds(27)" }));
    tab.ask("prompt.enter", json!({ "text": "rounds(27)" }));
    assert_has(tab.printed(), "[27, 28, 29]");
    let completions = tab.ask("prompt.complete", json!({ "text": "transactions()[0].am" }));
    assert_eq!(completions, json!({ "typed": "am", "words": ["amount"] }));
    assert_eq!(tab.ask("prompt.hint", json!({ "text": "rebuy(" })), "rebuy(amount)");
    assert_eq!(tab.ask("prompt.enter", json!({ "text": ":lisp" }))["ending"], "clj");
    assert_eq!(
        Tab::on(home.path()).ask("prompt.open", json!({}))["history"],
        json!(["rounds(27)"])
    );
}

#[test]
fn scripts_and_files_are_kept_run_and_deleted() {
    let (mut tab, _home) = tab();
    let text = "for line in lines() { print(line + args()[0]) } exit(3)";
    tab.ask("folder.save", json!({ "name": "mine.rhai", "text": text }));
    let stale = json!({ "name": "mine.rhai", "text": "2", "base": "1" });
    assert_eq!(tab.ask("folder.save", stale), Json::Null);
    assert_eq!(tab.ask("folder.open", json!({ "name": "mine.rhai" })), text);
    assert_has(tab.ask("folder.scripts", json!({})).to_string(), "tour.rhai");
    let run = json!({ "name": "mine.rhai", "text": text, "args": "\" of clubs\"", "input": "ace", "isShared": false });
    assert_eq!((tab.ask("folder.run", run), tab.printed()), (json!(3), "ace of clubs\n".into()));

    tab.upload = b"1AS KD".into();
    tab.ask("folder.upload", json!({ "sizes": [[".a_test.clj", 1], ["hand.txt", 5]] }));
    assert_has(tab.ask("folder.scripts", json!({})).to_string(), ".a_test.clj");
    assert_has(tab.refusal("folder.upload", json!({ "sizes": [["log.db", 1]] })), "Backup");
    assert_eq!(tab.ask("folder.download", json!({ "path": "hand.txt" })), "hand.txt");
    assert_eq!(tab.download, b"AS KD");
    tab.ask("folder.delete", json!({ "path": ".a_test.clj" }));
    let deleted = tab.ask("folder.delete", json!({ "path": "scripts/mine.rhai" }));
    assert_eq!(tab.ask("folder.files", json!({})), json!([{ "path": "hand.txt", "size": 5 }]));
    tab.ask("undo", deleted.clone());
    assert_eq!(tab.ask("folder.open", json!({ "name": "mine.rhai" })), text);
    tab.ask("folder.save", json!({ "name": "mine.rhai", "text": "2", "base": text }));
    assert_has(tab.refusal("putBack", deleted), "nothing was undone");
}

#[test]
fn the_drill_and_the_advice_speak_german() {
    let (mut tab, _home) = tab();
    tab.tongue = "de";
    let hand = tab.ask("drill", json!({ "seed": 7, "bids": [] }));
    assert_eq!(tab.ask("drill", json!({ "seed": 7, "bids": [] })), hand);
    let groups = hand["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|it| it.as_array().unwrap().len()).sum::<usize>(), 10);
    assert_has(hand["hints"][0].to_string(), "Trumpf");
    let over = tab.ask("drill", json!({ "seed": 7, "bids": vec!["pass"; 12] }));
    assert_has(words(&over["score"]), "/10");
    let marked = tab.ask("drill", json!({ "seed": 7, "bids": [hand["pass"]] }));
    assert_eq!((marked["marks"].as_array().unwrap().len(), &marked["score"]), (1, &Json::Null));

    assert_eq!(tab.ask("advice.deck", json!({}))["rows"][0][0]["name"], "Kreuz B");
    let cards = ["JC", "JS", "JH", "JD", "AC", "10C", "AS", "10S", "AH", "AD"];
    let advice = tab.ask("advice.advise", json!({ "cards": cards, "seat": "forehand" }));
    assert_has(words(&advice), "Grand");
}

#[test]
fn a_skat_list_is_kept_corrected_and_settled() {
    let (mut tab, _home) = tab();
    assert_eq!(tab.ask("list.look", json!({})), Json::Null);
    tab.ask("list.start", json!({ "names": ["A", "B", "C", ""], "isPlain": true }));
    tab.ask("list.record", json!({ "call": "A Pik mit 1" }));
    tab.ask("list.record", json!({ "call": "passed in" }));
    tab.ask("list.record", json!({ "row": 1, "call": "A Grand mit 1" }));
    let deleted = tab.ask("list.delete", json!({ "row": 1 }));
    tab.ask("undo", deleted);
    assert_has(tab.refusal("list.record", json!({ "call": "D Null" })), "declarer's name");

    tab.ask("list.start", json!({ "names": ["A", "B", "C", "D"], "isPlain": false }));
    let first = tab.ask("list.look", json!({ "number": 1 }));
    assert_eq!(first["calls"], json!(["A Grand with 1", "passed in"]));
    tab.ask("list.setStake", json!({ "number": 1, "stake": "0,05 €" }));
    let payments = words(&tab.ask("list.look", json!({ "number": 1 }))["settlement"]);
    assert_has(&payments, "A 48, B 0, C 0");
    assert_has(&payments, "2.40 €");
    assert_has(tab.refusal("list.withdraw", json!({ "number": 1 })), "delete its games first");
    let twice = json!({ "number": 1, "names": ["A", "a", "C"] });
    assert_has(tab.refusal("list.rename", twice), "at the table twice");

    tab.tongue = "de";
    tab.ask("list.record", json!({ "call": "B Null" }));
    tab.ask("list.record", json!({ "call": "A Null" }));
    let refusal = tab.refusal("list.delete", json!({ "row": 1 }));
    assert!(refusal.starts_with("Fehler: ohne dieses Spiel würde A Spiel 2 geben"), "{refusal}");
}

#[test]
fn a_request_that_does_not_fit_is_named() {
    let (mut tab, _home) = tab();
    assert_has(tab.refusal("log.sing", json!({})), "log.sing");
    assert_has(tab.refusal("log.delete", json!({ "number": 1 })), "the request's id");
}

#[test]
fn an_editor_gets_the_findings_in_its_own_text() {
    let (mut tab, _home) = tab();
    let found =
        tab.ask("folder.lint", json!({ "name": "a.rhai", "text": "print(\"🂡\"); rebuyy(5)" }));
    assert_eq!((&found[0]["from"], &found[0]["to"]), (&json!(13), &json!(19)));
    // An answer may call an earlier step's function, also one that was skipped.
    let at = json!({ "course": "tracking", "step": 3, "ending": "clj" });
    let found =
        tab.ask("learn.lint", json!({ "at": at, "text": "(defn f [xs] (session-net xs) (nope))" }));
    assert_eq!(found.as_array().unwrap().len(), 1, "{found}");
}
