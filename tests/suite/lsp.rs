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
        let folder = tempfile::tempdir().unwrap();
        let mut command = common::command_in(folder.path(), common::PROGRAM);
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, replies, folder };
        assert!(editor.ask("initialize", json!({}))["capabilities"]["hoverProvider"] == true);
        editor
    }

    fn send_raw(&mut self, text: &str) {
        self.server.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn send(&mut self, message: Json) {
        let body = message.to_string();
        self.send_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    fn next(&mut self) -> Json {
        let mut header = String::new();
        (0..2).for_each(|_| _ = self.replies.read_line(&mut header).unwrap());
        let mut body = vec![0; header.split_whitespace().nth(1).unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn ask(&mut self, method: &str, params: Json) -> Json {
        self.send(json!({"id": 1, "method": method, "params": params}));
        std::iter::repeat_with(|| self.next()).find(|it| it["id"] == 1).unwrap()["result"].take()
    }

    fn uri(&self, name: &str) -> String {
        let folder = dunce::canonicalize(self.folder.path()).unwrap().display().to_string();
        // A Windows folder, as editors spell it.
        let folder = folder.replace('\\', "/").replace(':', "%3A");
        format!("file:///{}/{name}", folder.trim_start_matches('/'))
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "version": 1, "text": text});
        self.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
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
        let position = json!({"line": before.matches('\n').count(), "character": column});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position});
        self.ask(&format!("textDocument/{what}"), params)
    }

    fn completions(&mut self, name: &str, text: &str) -> String {
        let list = self.at("completion", name, text);
        let labels =
            list["items"].as_array().into_iter().flatten().map(|it| it["label"].as_str().unwrap());
        Vec::from_iter(labels).join(" ")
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
fn no_text_and_no_broken_message_ends_it() {
    let mut editor = Editor::start();
    editor.send_raw("junk Content-Length: 3\r\n\r\n{{{Content-Length: 99999999999999\r\n\r\n");
    editor.send(json!({"method": "textDocument/didOpen", "params": 7}));
    let texts = [
        ("a.rhai", "import \"é\" as l; fn (é) { |x, for ( in `${l::é(}` let"),
        ("a.clj", "(ns a (:require [é :as)) (defn ^ (let [é/ #'x \\( \"é (fn (["),
    ];
    for (name, text) in texts {
        for (end, _) in text.char_indices() {
            editor.open(name, &text[..end]);
            for what in ["completion", "hover", "signatureHelp", "definition", "documentSymbol"] {
                let position = json!({"line": 0, "character": end / 2 * 2});
                let params =
                    json!({"textDocument": {"uri": editor.uri(name)}, "position": position});
                editor.send(
                    json!({"id": 1, "method": format!("textDocument/{what}"), "params": params}),
                );
                let reply =
                    std::iter::repeat_with(|| editor.next()).find(|it| it["id"] == 1).unwrap();
                assert!(reply.get("result").is_some(), "{what} in {}", &text[..end]);
            }
        }
    }
    editor.ask("shutdown", Json::Null);
    editor.send(json!({"method": "exit"}));
    assert!(editor.server.wait().unwrap().success());
}
