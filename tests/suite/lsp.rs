//! The language server, as an editor talks to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value as Json, json};

use crate::common;

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    folder: tempfile::TempDir,
}

impl Editor {
    fn start() -> Self {
        let mut editor = Self::uninitialized();
        let result = editor.ask("initialize", json!({"capabilities": {}}));
        assert_eq!(result["capabilities"]["hoverProvider"], true);
        editor.tell("initialized", json!({}));
        editor
    }

    fn uninitialized() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = common::command_in(folder.path(), common::PROGRAM);
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self { server, replies, folder }
    }

    fn send_raw(&mut self, text: &str) {
        self.server.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn send(&mut self, body: &str) {
        self.send_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    fn tell(&mut self, method: &str, params: Json) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn request(&mut self, method: &str, params: Json) {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.send(&message.to_string());
    }

    fn next(&mut self) -> Json {
        let mut header = String::new();
        for _ in 0..2 {
            self.replies.read_line(&mut header).unwrap();
        }
        let mut body = vec![0; header.split_whitespace().nth(1).unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    /// The request's result, which it must have.
    fn ask(&mut self, method: &str, params: Json) -> Json {
        self.request(method, params);
        let reply = std::iter::repeat_with(|| self.next()).find(|it| it["id"] == 1).unwrap();
        reply.get("result").unwrap_or_else(|| panic!("{method}: {reply}")).clone()
    }

    /// The next message must be an error with this id and code, and these words in its message.
    fn expect_error(&mut self, id: Json, code: i32, words: &str) {
        let reply = self.next();
        assert_eq!(reply.get("id"), Some(&id), "{reply}");
        assert_eq!(reply["error"]["code"], code, "{reply}");
        assert!(reply["error"]["message"].as_str().unwrap().contains(words), "{reply}");
    }

    fn exit(&mut self) -> Option<i32> {
        self.tell("exit", Json::Null);
        self.server.wait().unwrap().code()
    }

    fn uri(&self, name: &str) -> String {
        let folder = dunce::canonicalize(self.folder.path()).unwrap();
        format!("{}{name}", url::Url::from_directory_path(folder).unwrap())
    }

    fn open(&mut self, name: &str, text: &str) {
        self.open_uri(&self.uri(name), text);
    }

    fn open_uri(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    fn change(&mut self, name: &str, change: Json) {
        let document = json!({"uri": self.uri(name), "version": 2});
        let params = json!({"textDocument": document, "contentChanges": [change]});
        self.tell("textDocument/didChange", params);
    }

    fn ask_at(&mut self, what: &str, name: &str, line: usize, character: usize) -> Json {
        let position = json!({"line": line, "character": character});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position});
        self.ask(&format!("textDocument/{what}"), params)
    }

    fn diagnostics(&mut self, name: &str) -> Json {
        let uri = self.uri(name);
        let found = std::iter::repeat_with(|| self.next()).find(|it| it["params"]["uri"] == uri);
        found.unwrap()["params"]["diagnostics"].take()
    }

    /// The answer at the `‸` in the text.
    fn at(&mut self, what: &str, name: &str, text: &str) -> Json {
        let (before, after) = text.split_once('‸').unwrap();
        self.open(name, &[before, after].concat());
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.ask_at(what, name, before.matches('\n').count(), column)
    }

    fn completions(&mut self, name: &str, text: &str) -> String {
        let list = self.at("completion", name, text);
        let labels =
            list["items"].as_array().into_iter().flatten().map(|it| it["label"].as_str().unwrap());
        labels.collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

#[test]
fn findings_are_placed_in_utf16_and_follow_an_unsaved_module() {
    let mut editor = Editor::start();
    editor.open("lib.rhai", "fn tip(net) { net }");
    editor.open("my%20night.rhai", "import \"lib\" as lib;\r\nprint(\"🂡\"); lib::rake(1);");
    let found = editor.diagnostics("my%20night.rhai");
    assert_eq!(found[0]["range"]["start"], json!({"line": 1, "character": 18}));
    editor.open("lib.rhai", "fn rake(net) { net }");
    assert_eq!(editor.diagnostics("my%20night.rhai"), json!([]));
}

#[test]
fn unfinished_code_is_completed() {
    let mut editor = Editor::start();
    editor.open("lib.clj", "(defn big-tip [n] n)");
    for (name, text, words) in [
        ("a.rhai", "for s in sessions() {\n  s.ca‸", "cash_out"),
        ("a.rhai", "let st = stats();\nlet all = sessions();\nst.pr‸", "profit"),
        ("a.rhai", "sit(#{ve‸", "venue"),
        ("a.rhai", "fn f(wager) { let wages = 1; wag‸", "wager wages"),
        ("a.rhai", "fn f(wager) { }\nwag‸", ""),
        ("a.rhai", "import \"lib\" as l;\nl::‸", "big_tip"),
        ("a.rhai", "// card_av‸", ""),
        ("a.clj", "(sit {:buy‸", ":buy-in"),
        ("a.clj", "(require '[clojure.string :as s] '[lib :as l])\n(s/joi‸", "join"),
        ("a.clj", "(require '[lib :as l])\n(l/‸", "big-tip"),
    ] {
        assert_eq!(editor.completions(name, text), words, "{text}");
    }
}

#[test]
fn a_name_leads_to_its_help_and_its_definition() {
    let mut editor = Editor::start();
    std::fs::write(editor.folder.path().join("lib.rhai"), "\n// A share.\nfn tip(net, rate) { 1 }")
        .unwrap();
    let text = "(require '[lib :as l])\n(l/ti‸p 1";
    assert_eq!(editor.at("hover", "a.clj", text)["contents"]["value"], "tip(net, rate)\nA share.");
    let place = editor.at("definition", "a.clj", text);
    assert_eq!(
        (&place["uri"], &place["range"]["start"]["line"]),
        (&editor.uri("lib.rhai").into(), &2.into())
    );
    let shadowed = editor.at("definition", "a.rhai", "let n = 1;\nfn f(n) {\n  n‸ }");
    assert_eq!(shadowed["range"]["start"], json!({"line": 1, "character": 5}));
    assert_eq!(editor.at("hover", "a.rhai", "s.cash_o‸ut"), Json::Null);
    let help = editor.at("signatureHelp", "a.rhai", "rainbow(f(1, 2), [3, ‸");
    assert_eq!(
        (&help["signatures"][0]["label"], &help["activeParameter"]),
        (&"rainbow(size, list)".into(), &1.into())
    );
    let outline =
        editor.at("documentSymbol", "a.clj", "‸(def ^:private a 1) (defn b ([] 1) ([x] (let [c 1]");
    assert_eq!(
        (&outline[0]["name"], &outline[1]["detail"], &outline[2]),
        (&"a".into(), &"(b) (b x)".into(), &Json::Null)
    );
    let colours = editor.at("semanticTokens/full", "a.rhai", "‸/* a\nb */ 12");
    assert_eq!(colours["data"], json!([0, 0, 4, 0, 0, 1, 0, 4, 0, 0, 0, 5, 2, 2, 0]));
}

#[test]
fn unfinished_text_always_gets_an_answer() {
    let mut editor = Editor::start();
    let texts = [
        ("a.rhai", "import \"é\" as l; fn (é) { |x, for ( in `${l::é(}` let"),
        ("a.clj", "(ns a (:require [é :as)) (defn ^ (let [é/ #'x \\( \"é (fn (["),
    ];
    for (name, text) in texts {
        for (end, _) in text.char_indices() {
            editor.open(name, &text[..end]);
            for what in ["completion", "hover", "signatureHelp", "definition"] {
                editor.ask_at(what, name, 0, end / 2 * 2);
            }
            assert!(editor.ask_at("documentSymbol", name, 0, 0).is_array(), "{}", &text[..end]);
        }
    }
}

#[test]
fn nothing_is_served_before_initialize() {
    let mut editor = Editor::uninitialized();
    editor.open("a.rhai", "fn early() { rebuyy(1) }");
    for method in ["textDocument/hover", "shutdown", "nonsense"] {
        editor.request(method, json!({}));
        editor.expect_error(json!(1), -32002, "initialize must come first");
    }

    editor.ask("initialize", json!({"capabilities": {}}));
    assert_eq!(editor.ask_at("documentSymbol", "a.rhai", 0, 0), Json::Null);

    editor.request("initialize", json!({"capabilities": {}}));
    editor.expect_error(json!(1), -32600, "already initialized");
}

#[test]
fn nothing_is_served_after_shutdown() {
    let mut editor = Editor::start();
    assert_eq!(editor.ask("shutdown", Json::Null), Json::Null);

    editor.open("a.rhai", "rebuyy(1)");
    for method in ["textDocument/hover", "shutdown", "initialize"] {
        editor.request(method, json!({}));
        editor.expect_error(json!(1), -32600, "shut down");
    }
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn an_exit_without_shutdown_is_a_failure() {
    assert_eq!(Editor::uninitialized().exit(), Some(1));
    assert_eq!(Editor::start().exit(), Some(1));
}

#[test]
fn a_broken_message_gets_an_error_and_the_next_is_served() {
    let mut editor = Editor::start();
    editor.send("{{{");
    editor.expect_error(Json::Null, -32700, "line 1 column 2");
    editor.send_raw("junk Content-Length: 99999999999999\r\n\r\n");
    editor.expect_error(Json::Null, -32700, "99999999999999 bytes");
    editor.send("[1]");
    editor.expect_error(Json::Null, -32600, "no method");
    editor.send(r#"{"jsonrpc": "2.0", "id": "x", "method": 7}"#);
    editor.expect_error(json!("x"), -32600, "expected a string");

    // Neither a notification nor a response is answered.
    editor.tell("textDocument/didOpen", json!(7));
    editor.send(r#"{"jsonrpc": "2.0", "id": 9, "result": null}"#);

    editor.request("textDocument/hover", json!({"textDocument": {"uri": "file:///a"}}));
    editor.expect_error(json!(1), -32602, "position");
    editor.request("nonsense", json!({}));
    editor.expect_error(json!(1), -32601, "cardsh has no nonsense");
    assert_eq!(editor.completions("a.rhai", "card_av‸"), "card_average");
}

#[test]
fn closing_a_file_clears_its_findings_and_uncovers_the_disk() {
    let mut editor = Editor::start();
    std::fs::write(editor.folder.path().join("lib.rhai"), "fn tip(net) { net }").unwrap();
    editor.open("lib.rhai", "fn rake(net) { rebuyy(net) }");
    assert!(editor.diagnostics("lib.rhai").to_string().contains("rebuyy"));
    editor.open("a.rhai", "import \"lib\" as lib; lib::tip(1);");
    assert!(editor.diagnostics("a.rhai").to_string().contains("tip"));

    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("lib.rhai")}}));
    assert_eq!(editor.diagnostics("lib.rhai"), json!([]));
    assert_eq!(editor.diagnostics("a.rhai"), json!([]));
}

#[test]
fn every_kind_of_line_end_counts_as_one() {
    let mut editor = Editor::start();
    editor.open("a.rhai", "");
    assert_eq!(editor.diagnostics("a.rhai"), json!([]));

    editor.change(
        "a.rhai",
        json!({"text": "\u{feff}print(1);\rprint(2);\r\nprint(3);\n rebuyy(1);\r"}),
    );
    let found = editor.diagnostics("a.rhai");
    assert_eq!(found[0]["range"]["start"], json!({"line": 3, "character": 1}));

    let range = json!({"start": {"line": 3, "character": 5}, "end": {"line": 3, "character": 6}});
    editor.change("a.rhai", json!({"range": range, "text": ""}));
    assert_eq!(editor.diagnostics("a.rhai"), json!([]));
}

#[test]
fn a_position_that_is_no_place_goes_to_the_nearest() {
    let mut editor = Editor::start();
    editor.open("a.clj", "(def 🂡a 1)\n🂡a\r\n(inc 🂡a");
    let far = u32::MAX as usize;
    for (line, character, reached) in [
        (1, 1, json!({"line": 1, "character": 0})),
        (1, 900, json!({"line": 1, "character": 3})),
        (1, far, json!({"line": 1, "character": 3})),
        (far, far, json!({"line": 2, "character": 8})),
    ] {
        let list = editor.ask_at("completion", "a.clj", line, character);
        assert_eq!(list["items"][0]["textEdit"]["range"]["end"], reached, "{line}:{character}");
    }
}

#[test]
fn any_uri_is_checked_and_keeps_its_spelling() {
    let mut editor = Editor::start();
    let odd = editor.uri("%ff%00%.rhai");
    for uri in ["untitled:Untitled-1", "notes://x/a.rhai", "file:", "no uri", "", &odd] {
        editor.open_uri(uri, "rebuyy(1);");
        let published = editor.next();
        assert_eq!(published["params"]["uri"], uri);
        assert!(published["params"]["diagnostics"].to_string().contains("rebuyy"), "{uri}");
    }
}

#[test]
fn a_module_is_found_in_a_folder_with_spaces_and_accents() {
    let mut editor = Editor::start();
    let folder = editor.folder.path().join("my Łódź");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("lib.rhai"), "fn tip(net) { net }").unwrap();

    for name in ["my%20%c5%81%c3%b3d%c5%ba/a.rhai", "my Łódź/b.rhai"] {
        let place = editor.at("definition", name, "import \"lib\" as lib; lib::t‸ip(1);");
        assert_eq!(place["uri"], editor.uri("my%20%C5%81%C3%B3d%C5%BA/lib.rhai"));
    }
}
