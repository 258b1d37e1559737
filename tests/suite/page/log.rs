//! The requests of the log, its imports and its backups.

use serde_json::{Value as Json, json};

use super::{Tab, assert_has, tab, words};

#[test]
fn a_session_is_played_under_the_house_rules() {
    let (mut tab, _home) = tab();
    let rules = r#"on("rebuy", |s| if s.buy_in > 500 { throw "go home" });"#;
    tab.ask("folder.save", json!({ "name": "rules.rhai", "text": rules }));
    let typed = json!({ "venue": "Aria", "stakes": "", "buy_in": "300 €" });
    assert_has(words(&tab.ask("log.sit", json!({ "typed": typed }))["said"]), "Stored: sitting");
    assert_has(tab.refusal("log.rebuy", json!({ "amount": "300" })), "go home");
    assert_has(tab.refusal("log.rebuy", json!({ "amount": "£5" })), "the currency here is EUR");
    tab.ask("log.rebuy", json!({ "amount": "12,50" }));
    tab.ask("log.pause", json!({}));
    assert_eq!(tab.ask("log.table", json!({}))["isPaused"], true);
    tab.ask("log.resume", json!({}));
    let receipt = tab.ask("log.cashOut", json!({ "amount": "400", "typed": {}, "isSure": false }));
    assert_has(words(&receipt["said"]), "+87.50 EUR");
    assert_eq!(
        tab.ask("log.table", json!({})),
        json!({ "venues": ["Aria"], "stakes": [], "currencies": ["EUR"] })
    );
}

#[test]
fn a_forgotten_session_asks_for_its_times() {
    let (mut tab, _home) = tab();
    tab.ask("log.sit", json!({ "typed": { "buy_in": "100", "start": "2020-01-02 19:00" } }));
    assert_eq!(tab.ask("log.table", json!({}))["needsTime"], true);

    assert_has(tab.refusal("log.pause", json!({ "at": "" })), "over 24 hours ago");
    tab.ask("log.pause", json!({ "at": "20:00" }));
    tab.ask("log.resume", json!({ "at": "21:00" }));

    let now = json!({ "amount": "150", "typed": {}, "isSure": true });
    assert_has(tab.refusal("log.cashOut", now), "over 24 hours ago");
    let timed = json!({ "amount": "150", "typed": { "end": "23:30" }, "isSure": false });
    assert_has(words(&tab.ask("log.cashOut", timed)["said"]), "3h 30m");
}

#[test]
fn a_form_gives_back_what_was_typed_into_it() {
    let (mut tab, _home) = tab();
    let typed = json!({
        "date": "2026-03-06", "venue": "Aria", "buy_in": "100", "cash_out": "150.50", "net": "50.50",
        "currency": "EUR", "start": "2026-03-06 01:00", "end": "2026-03-06 23:00", "hours": "4",
        "break_minutes": "1080", "game": "NLH", "stakes": "1/3", "kind": "cash", "tags": "a, b", "note": "ok",
        "entries": "2", "bounties": "25",
    });
    tab.ask("log.save", json!({ "typed": typed, "isSure": true }));
    let fields = tab.ask("log.form", json!({ "id": 1 }));
    let entry = |it: &Json| (it["key"].as_str().unwrap().to_owned(), it["text"].clone());
    assert_eq!(Json::Object(fields.as_array().unwrap().iter().map(entry).collect()), typed);

    let edited = tab.ask(
        "log.save",
        json!({ "id": 1, "typed": { "cash_out": "90", "venue": "" }, "isSure": false }),
    );
    assert_eq!(
        words(&edited["said"]),
        "Session 1 on 2026-03-06 (1/3) · -10 EUR · 4h 00m · 2 entries · 25 EUR in bounties"
    );
    assert_has(
        tab.refusal("log.save", json!({ "id": 1, "typed": { "hours": "long" }, "isSure": false })),
        "2:30",
    );
    assert_eq!(tab.ask("log.report", json!({}))["years"], json!([2026]));
    assert_has(words(&tab.ask("log.delete", json!({ "id": 1 }))["said"]), "Deleted session 1");
    assert_eq!(tab.ask("log.sessions", json!({ "count": 5 }))["total"], 0);
}

#[test]
fn undo_never_takes_back_another_tabs_edit() {
    let (mut tab, home) = tab();
    let mut other = Tab::on(home.path());
    let edit = |net| json!({ "id": 1, "typed": { "net": net }, "isSure": false });
    tab.ask("log.save", json!({ "typed": { "net": "1", "date": "today" }, "isSure": false }));
    let ours = tab.ask("log.save", edit("2"))["change"].take();
    let theirs = other.ask("log.save", edit("3"))["change"].take();
    assert_eq!(ours["words"], theirs["words"]);
    assert_has(tab.refusal("undo", json!({ "change": ours })), "nothing was undone");

    other.ask("undo", json!({ "change": theirs }));
    assert_eq!(tab.ask("log.sessions", json!({ "count": 5 }))["lastChange"], ours);
    tab.ask("undo", json!({ "change": ours }));
    assert_has(other.refusal("putBack", json!({ "change": theirs })), "nothing was undone");
    assert_eq!(words(&tab.ask("log.sessions", json!({ "count": 5 }))["rows"][0]["amount"]), "+1");
}

#[test]
fn the_bankroll_is_exported_backed_up_and_merged() {
    let ((mut tab, _home), (mut other, _elsewhere)) = (tab(), tab());
    for (kind, date) in [("deposit", "2026-01-02"), ("withdrawal", "")] {
        tab.ask(
            "log.transact",
            json!({ "kind": kind, "amount": "50", "currency": "", "date": date, "note": "" }),
        );
    }
    tab.ask("log.deleteTransaction", json!({ "id": 2 }));
    tab.ask("log.export", json!({ "what": "transactions" }));
    assert_has(String::from_utf8_lossy(&tab.download), "\n2026-01-02,deposit,50,");
    tab.ask("log.backup", json!({ "drafts": "{}" }));
    other.upload = tab.download.clone();
    assert_has(
        words(&other.ask("log.merge", json!({ "name": "a.db" }))["receipt"]["said"]),
        "added 1 transaction",
    );
    assert_eq!(other.ask("log.transactions", json!({}))["rows"][0]["what"], "deposit");
}

#[test]
fn rates_make_one_bankroll_of_two_currencies() {
    let (mut tab, _home) = tab();
    for currency in ["eur", "USD"] {
        let deposit = json!({ "kind": "deposit", "amount": "1000", "currency": currency, "date": "", "note": "" });
        tab.ask("log.transact", deposit);
    }
    tab.ask("log.setHome", json!({ "currency": "USD", "isCorrection": false }));
    let rate = |price| json!({ "currency": "EUR", "price": price, "date": "2026-01-01" });
    assert_has(tab.refusal("log.setRate", rate("1,0,8")), "no price");
    tab.ask("log.setRate", rate("1,085"));
    let bankroll = tab.ask("log.transactions", json!({}));
    assert_eq!(bankroll["rates"][0]["words"], "1 EUR is 1.085 USD, from 2026-01-01");
    assert_has(bankroll["balance"].to_string(), "2,085");

    let key = json!({ "key": bankroll["rates"][0]["key"] });
    tab.ask("log.deleteRate", key.clone());
    assert_has(tab.refusal("log.deleteRate", key), "no longer in the log");
    tab.ask("log.setHome", json!({ "currency": "KRW", "isCorrection": false }));
    assert_has(tab.refusal("log.setRate", rate("1,450")), "write 1450, or 1,4500");
}

fn merge_into(tab: &mut Tab, from: &mut Tab) {
    from.ask("log.backup", json!({ "drafts": "" }));
    tab.upload = from.download.clone();
    tab.ask("log.merge", json!({ "name": "other.db" }));
}

fn value_of(tab: &mut Tab, code: &str) -> String {
    tab.ask("prompt.open", json!({}));
    tab.printed();
    tab.ask("prompt.enter", json!({ "text": code }));
    tab.printed().trim().into()
}

#[test]
fn a_corrected_home_currency_reaches_other_logs_and_spares_earlier_ones() {
    let (mut other, _elsewhere) = tab();
    let (mut tab, _home) = tab();
    value_of(&mut tab, r#"home_currency("GBP"); deposit(1); home_currency("AUD"); deposit(2)"#);
    merge_into(&mut other, &mut tab);

    tab.ask("log.setHome", json!({ "currency": "USD", "isCorrection": true }));
    let amounts = "print(transactions().map(|it| it.amount.to_string()))";
    assert_eq!(value_of(&mut tab, amounts), r#"["1 GBP", "2 USD"]"#);

    merge_into(&mut tab, &mut other);
    merge_into(&mut other, &mut tab);
    for side in [&mut tab, &mut other] {
        assert_eq!(value_of(side, amounts), r#"["1 GBP", "2 USD"]"#);
    }
}

#[test]
fn what_is_put_back_stands_in_a_log_that_has_learnt_of_its_undo() {
    let (mut other, _elsewhere) = tab();
    let (mut tab, _home) = tab();
    let session = json!({ "typed": { "net": "50", "date": "today" }, "isSure": false });
    let saved = tab.ask("log.save", session);
    merge_into(&mut other, &mut tab);
    tab.ask("undo", saved.clone());
    merge_into(&mut other, &mut tab);
    assert_eq!(value_of(&mut other, "sessions().len()"), "0");

    tab.ask("putBack", saved);
    merge_into(&mut tab, &mut other);
    merge_into(&mut other, &mut tab);
    for side in [&mut tab, &mut other] {
        assert_eq!(value_of(side, "stats().profit"), "50");
    }
}

#[test]
fn a_hand_is_corrected_only_while_it_is_the_one_that_was_opened() {
    let (mut tab, _home) = tab();
    tab.ask("log.save", json!({ "typed": { "net": "1", "date": "today" }, "isSure": false }));
    let hand = |own: [&str; 2], won: &str| {
        let piles = json!({ "own": own, "board": [], "against": ["QD", "QC"] });
        json!({ "piles": piles, "won": won, "lost": "20", "pot": "", "position": "", "note": "" })
    };
    let both = json!({ "session": 1, "typed": hand(["AS", "KD"], "5") });
    assert_has(tab.refusal("hands.save", both), "either won or lost");
    for own in [["AS", "KD"], ["7H", "2C"]] {
        tab.ask("hands.save", json!({ "session": 1, "typed": hand(own, "") }));
    }

    let first = tab.ask("hands.list", json!({ "session": 1 }))[0].take();
    assert_eq!(first["form"], hand(["AS", "KD"], ""));
    assert_eq!(words(&first["result"]), "-20");
    let equities =
        tab.ask("hands.equities", json!({ "piles": first["form"]["piles"], "range": "" }));
    assert_eq!(equities["streets"][0]["equity"], "43.2%");

    tab.ask("hands.delete", json!({ "session": 1, "at": first["at"] }));
    let stale = json!({ "session": 1, "at": first["at"], "typed": first["form"] });
    assert_has(tab.refusal("hands.save", stale), "hands have changed");
}

#[test]
fn a_time_that_looks_like_a_slip_is_asked_about() {
    let (mut tab, _home) = tab();
    tab.ask("log.sit", json!({ "typed": { "start": "2026-03-06 19:00", "buy_in": "100" } }));
    let leave = |typed: &Json| json!({ "amount": "150", "typed": typed, "isSure": false });
    let doubt = tab.ask("log.cashOut", leave(&json!({ "end": "12:30" })));
    assert_eq!(doubt["readings"][0][1]["end"], "2026-03-07 00:30");
    let doubt = tab.ask("log.cashOut", leave(&json!({ "end": "11:30" })));
    assert_has(doubt["question"].to_string(), "16.5 h");
    assert_eq!(doubt["readings"].as_array().unwrap().len(), 1);
    assert_has(words(&tab.ask("log.cashOut", leave(&doubt["readings"][0][1]))["said"]), "4h 30m");

    let save = |typed, is_sure| json!({ "id": 1, "typed": typed, "isSure": is_sure });
    let far = json!({ "date": "2999-01-01" });
    assert_has(tab.ask("log.save", save(&far, false))["question"].to_string(), "in the future");
    assert!(tab.ask("log.save", save(&far, true))["change"].is_object());
    let note = json!({ "note": "no time was typed" });
    assert!(tab.ask("log.save", save(&note, false))["change"].is_object());
}

#[test]
fn a_backup_brings_files_and_progress_and_replaces_nothing() {
    let ((mut tab, _home), (mut other, elsewhere)) = (tab(), tab());
    let pass = |tab: &mut Tab, step: usize, text: &str| {
        let at = json!({ "course": "card-games", "step": step, "ending": "rhai" });
        tab.ask("learn.check", json!({ "at": at, "text": text }));
        tab.ask("folder.save", json!({ "name": "mine.rhai", "text": text }));
    };
    pass(&mut tab, 0, "fn rounds(n) { [n, n + 1, n + 2] }");
    pass(&mut other, 1, "fn concat_rounds(a, b) { a + b }");
    tab.ask("log.save", json!({ "typed": { "net": "1", "date": "today" }, "isSure": false }));
    tab.ask("log.backup", json!({ "drafts": "unsaved" }));
    let backup = tab.download.clone();
    let state = |tab: &mut Tab| {
        let files = tab.ask("folder.files", json!({}));
        let passed = tab.ask("learn.courses", json!({}))[0]["passed"].take();
        let sessions = tab.ask("log.sessions", json!({ "count": 1 }))["total"].take();
        json!([files[0]["path"], files[1]["path"], passed[0], passed[1], sessions])
    };
    let (before, name) = (state(&mut other), json!({ "name": "a.db" }));
    let at = backup.windows(7).position(|it| it == b"unsaved").unwrap();
    other.upload = [&backup[..at], b"U", &backup[at + 1..]].concat();
    assert!(other.refusal("log.merge", name.clone()).starts_with("error: a.db is damaged"));

    other.upload = backup;
    let taken = other.ask("log.merge", name.clone());
    let after = json!(["scripts/backup_mine.rhai", "scripts/mine.rhai", true, true, 1]);
    assert_eq!((state(&mut other), &taken["drafts"]), (after.clone(), &json!("unsaved")));
    for (request, expected) in [("undo", &before), ("putBack", &after)].repeat(2) {
        other.ask(request, taken["receipt"].clone());
        assert_eq!(state(&mut other), *expected);
    }
    assert_eq!(other.ask("log.merge", name.clone())["receipt"]["change"], Json::Null);

    std::fs::write(elsewhere.path().join("log.db"), [7; 4096]).unwrap();
    other.ask("log.merge", name);
    assert_eq!(other.ask("log.sessions", json!({ "count": 1 }))["total"], 1);
    other.ask("log.backup", json!({ "drafts": "" }));
}

#[test]
fn an_import_asks_shows_and_stores() {
    let (mut tab, _home) = tab();
    assert_has(tab.ask("import.options", json!({})).to_string(), "\"date\"");
    tab.upload = b"date,net\n01/02/2026,5\n".into();
    let asked = tab.ask("import.preview", json!({ "name": "a.csv", "answers": [] }));
    assert_eq!(asked["choices"][0]["offers"][0]["answers"], json!([["dates", "dmy"]]));

    tab.upload = b"venue,net\nAria,5\n".into();
    let mut tonight = json!({ "name": "a.csv", "answers": [["date", "today"]] });
    assert_eq!(tab.ask("import.preview", tonight.clone())["hasNews"], true);
    tonight["isAccepted"] = false.into();
    assert_has(words(&tab.ask("import.store", tonight.clone())["said"]), "a.csv");
    assert_eq!(tab.ask("import.store", tonight)["change"], Json::Null);
}

#[test]
fn a_damaged_log_is_repaired_and_a_backup_brings_back_the_rest() {
    let (mut tab, home) = tab();
    for venue in ["Aria", "Wynn"] {
        let typed = json!({ "net": "1", "date": "2026-01-02", "venue": venue });
        tab.ask("log.save", json!({ "typed": typed, "isSure": false }));
    }
    assert_has(words(&tab.ask("log.repair", json!({}))["said"]), "is sound");
    tab.ask("log.backup", json!({ "drafts": "" }));
    let backup = tab.download.clone();

    let path = home.path().join("log.db");
    let mut damaged = std::fs::read(&path).unwrap();
    let at = damaged.windows(6).position(|it| it == b"\"Wynn\"").unwrap();
    damaged[at + 1] ^= 1;
    std::fs::write(&path, &damaged).unwrap();

    let all = json!({ "count": 9 });
    assert_has(words(&tab.reply("log.sessions", all.clone())["damage"]), "session 2");
    assert_has(words(&tab.ask("log.repair", json!({}))["said"]), "session 2 on 2026-01-02");
    assert_eq!(tab.ask("log.sessions", all.clone())["total"], 1);
    assert_eq!(std::fs::read(home.path().join("log.db.damaged")).unwrap(), damaged);

    tab.upload = backup;
    tab.ask("log.merge", json!({ "name": "a.db" }));
    assert_eq!(tab.ask("log.sessions", all)["total"], 2);
}
