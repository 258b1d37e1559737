//! The answers to an editor's requests.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::Server;
use super::document::{Document, uri_of};
use crate::lisp::token::ends_word;
use crate::prompt::{Assistant, callee};
use crate::report::Style;
use crate::shell::Language;
use crate::shell::editing::declarations::{Declared, declarations, imports};
use crate::shell::syntax::{self, Kind, Tokens};
use crate::spelling;

const COLOURS: [(Style, &str); 5] = [
    (Style::Faint, "comment"),
    (Style::Quoted, "string"),
    (Style::Number, "number"),
    (Style::Keyword, "keyword"),
    (Style::Code, "function"),
];
/// The protocol's numbers for the kinds of a symbol.
const FUNCTION: u8 = 12;
const VARIABLE: u8 = 13;

/// A place in a document, and the name that stands there.
struct Cursor<'a> {
    server: &'a Server,
    document: &'a Document,
    text: &'a str,
    language: Language,
    at: usize,
    /// Without the `lib` of `lib::name` or `lib/name`.
    name: Range<usize>,
    module: Option<&'a str>,
}

impl Server {
    /// None if the method is not known.
    pub(super) fn answer(&self, method: &str, params: &Json) -> Option<Json> {
        let answer: fn(Cursor) -> Option<Json> = match method {
            "initialize" => return Some(capabilities()),
            "shutdown" => return Some(Json::Null),
            "textDocument/completion" => |it| it.completion(),
            "textDocument/hover" => |it| it.hover(),
            "textDocument/signatureHelp" => |it| it.signatures(),
            "textDocument/definition" => |it| it.definition(),
            "textDocument/documentSymbol" => |it| Some(outline(it.document)),
            "textDocument/semanticTokens/full" => |it| Some(colours(it.document)),
            _ => return None,
        };
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let cursor =
            self.documents.get(uri).map(|it| Cursor::at(self, it, it.offset(&params["position"])));
        Some(cursor.and_then(answer).into())
    }
}

fn capabilities() -> Json {
    let legend = json!({"tokenTypes": COLOURS.map(|it| it.1), "tokenModifiers": []});
    json!({
        "serverInfo": {"name": "cardsh", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "completionProvider": {"triggerCharacters": [".", ":", "/"]},
            "hoverProvider": true,
            "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "semanticTokensProvider": {"legend": legend, "full": true},
        },
    })
}

fn outline(document: &Document) -> Json {
    let text = &document.source.text;
    let symbol = |it: Declared| {
        let kind = if it.usages.is_empty() { VARIABLE } else { FUNCTION };
        let [range, name] = [&it.extent, &it.name].map(|bytes| document.range(bytes));
        json!({"name": text[it.name], "detail": it.usages.join(" "), "kind": kind, "range": range, "selectionRange": name})
    };
    document.globals().map(symbol).collect()
}

/// Each token's place is counted from the one before, and none goes beyond its line.
fn colours(document: &Document) -> Json {
    let mut data = Vec::new();
    let mut lines = 0;
    let mut gap = 0;
    for (style, piece) in syntax::styled(&document.source.text, document.language) {
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                (lines, gap) = (lines + 1, 0);
            }
            let length = part.encode_utf16().count();
            if let Some(colour) = COLOURS.iter().position(|it| it.0 == style && length > 0) {
                data.extend([lines, gap, length, colour, 0]);
                (lines, gap) = (0, 0);
            }
            gap += length;
        }
    }
    json!({"data": data})
}

impl<'a> Cursor<'a> {
    fn at(server: &'a Server, document: &'a Document, at: usize) -> Self {
        let text = &*document.source.text;
        let language = document.language;
        let is_in_name =
            |c: char| language.pick(syntax::is_rhai_word(c), !ends_word(c) && !"'#".contains(c));
        let start_before = |end: usize| text[..end].trim_end_matches(is_in_name).len();
        let mut name =
            start_before(at)..text.len() - text[at..].trim_start_matches(is_in_name).len();
        let mut module = None;
        if language == Language::Rhai {
            module = text[..name.start].strip_suffix("::").map(|it| &it[start_before(it.len())..]);
        } else if let Some(slash @ 1..) = text[name.clone()].find('/') {
            module = Some(&text[name.start..name.start + slash]);
            name.start += slash + 1;
        }
        Self { server, document, text, language, at, name, module }
    }

    /// Whether it is in a comment, or in a text that holds no code.
    fn is_in_prose(&self) -> bool {
        let last = syntax::tokens(&self.text[..self.at], self.language).last();
        let last = last.filter(|(_, at)| at.end == self.at);
        last.is_some_and(|(kind, at)| kind == Kind::Comment || self.text[at].starts_with('"'))
    }

    fn is_after_dot(&self) -> bool {
        let before = &self.text[..self.name.start];
        self.language == Language::Rhai && before.ends_with('.') && !before.ends_with("..")
    }

    /// The user's names that can stand here, the nearest last: each in this language's spelling, and with its module.
    fn visit_names(&self, mut visit: impl FnMut(&str, &Declared, Option<&Document>)) {
        let files = &self.server.options.platform.files;
        for import in imports(&self.document.source, self.language, files) {
            let is_wanted = match self.module {
                Some(it) => import.alias.as_deref() == Some(it) || self.text[import.place] == *it,
                None => self.language == Language::Lisp,
            };
            let Some(module) = import.module.filter(|_| is_wanted) else { continue };
            let module = Document::of(module, None);
            for it in module.globals() {
                let name = &module.source.text[it.name.clone()];
                let name = match (self.language, module.language) {
                    (Language::Rhai, _) => spelling::in_rhai(name),
                    (_, Language::Rhai) => Some(spelling::in_lisp(name)),
                    _ => Some(name.to_owned()),
                };
                name.inspect(|name| visit(name, &it, Some(&module)));
            }
        }
        let mut own = declarations(self.text, self.language);
        own.retain(|it| {
            self.module.is_none_or(|it| it == "global")
                && (!it.is_local || (it.extent.start..=it.extent.end).contains(&self.at))
        });
        own.sort_by_key(|it| (it.is_local, it.name.start <= self.at));
        own.iter().for_each(|it| visit(&self.text[it.name.clone()], it, None));
    }

    /// What `take` makes of each declaration of the name here, the nearest last.
    fn declared<T>(&self, take: impl Fn(&Declared, Option<&Document>) -> T) -> Vec<T> {
        // Rhai keeps functions and variables apart.
        let is_called =
            self.text[self.name.end..].starts_with('(') && self.language == Language::Rhai;
        let mut found = Vec::new();
        self.visit_names(|name, it, module| {
            let is_function = !it.usages.is_empty() || module.is_some();
            let fits = if is_called { is_function } else { !self.is_after_dot() };
            found.extend((name == &self.text[self.name.clone()] && fits).then(|| take(it, module)));
        });
        found
    }

    /// The name, with the core's library that its alias stands for.
    fn whole_name(&self) -> &str {
        let name = &self.text[self.name.clone()];
        let Some(alias) = self.module else { return name };
        let mut all = crate::lisp::core::all().map(|core| core.name);
        all.find(|full| self.member(alias, full) == Some(name)).unwrap_or_default()
    }

    fn hover(&self) -> Option<Json> {
        let is_field = self.is_after_dot() && !self.text[self.name.end..].starts_with('(');
        (!is_field && !self.name.is_empty() && !self.is_in_prose()).then_some(())?;
        let about =
            |it: &Declared| format!("{}\n{}", it.usages.join("   "), it.doc).trim().to_owned();
        let help = || self.server.shell.help(self.whole_name(), Some(self.language)).ok();
        let text = self.declared(|it, _| about(it)).pop().or_else(|| Some(help()?.to_string()));
        let contents = json!({"kind": "plaintext", "value": text.filter(|it| !it.is_empty())?});
        Some(json!({"contents": contents, "range": self.document.range(&self.name)}))
    }

    fn definition(&self) -> Option<Json> {
        let files = &self.server.options.platform.files;
        let open = &self.server.documents;
        let location = |document: Option<&Document>, bytes: &Range<usize>| {
            let document = document.unwrap_or(self.document);
            let uri = match open.iter().find(|(_, it)| it.source.name == document.source.name) {
                Some((uri, _)) => uri.clone(),
                None => uri_of(&files.absolute(Path::new(&document.source.name))),
            };
            json!({"uri": uri, "range": document.range(bytes)})
        };
        let imports = imports(&self.document.source, self.language, files);
        match imports.into_iter().find(|it| it.place.contains(&self.at)) {
            Some(import) => Some(location(Some(&Document::of(import.module?, None)), &(0..0))),
            None if self.is_in_prose() => None,
            None => self.declared(|it, module| location(module, &it.name)).pop(),
        }
    }

    fn completion(&self) -> Option<Json> {
        let typed = self.text.get(self.name.start..self.at).filter(|_| !self.is_in_prose())?;
        let vocabulary = self.server.shell.vocabulary();
        let keys =
            Assistant::of(vocabulary.clone()).keys(&self.text[..self.name.start], self.language);
        let mut names: BTreeSet<_> =
            keys.into_iter().filter(|key| key.starts_with(typed)).collect();
        if names.is_empty() {
            self.visit_names(|name, _, _| _ = names.insert(name.to_owned()));
            let library = vocabulary.all(self.language).into_iter();
            names.extend(library.filter_map(|name| match self.module {
                Some(alias) => self.member(alias, &name).map(str::to_owned),
                None => Some(name),
            }));
        }
        let range = self.document.range(&(self.name.start..self.at));
        let names = names.into_iter().filter(|name| name.starts_with(typed));
        let items =
            names.map(|name| json!({"label": name, "textEdit": {"range": range, "newText": name}}));
        Some(json!({"isIncomplete": true, "items": Json::from_iter(items)}))
    }

    /// What follows the library in a `full` name, if `alias` stands for that library.
    fn member<'n>(&self, alias: &str, full: &'n str) -> Option<&'n str> {
        let (library, name) = full.split_once('/')?;
        let is_given = |end| self.text.contains(&format!("[{library} :as {alias}{end}"));
        (alias == library || is_given("]") || is_given(" ")).then_some(name)
    }

    /// Those of the innermost call that has any.
    fn signatures(&self) -> Option<Json> {
        let before = &self.text[..self.at];
        let language = self.language;
        let calls = syntax::open_brackets(before, language).into_iter().rev();
        calls.filter(|open| before[open.clone()].ends_with('(')).take(MOST_CALLS).find_map(|open| {
            let end = language.pick(open.start, open.end + callee(self.text, &open, language).len());
            let function = Self::at(self.server, self.document, end);
            let mut usages = function.declared(|it, _| it.usages.clone()).concat();
            let takes_receiver = usages.is_empty() && function.is_after_dot();
            if usages.is_empty() {
                usages = self.server.shell.vocabulary().usages(function.whole_name(), language);
            }
            let active = arguments_before(&before[open.end..], language) + usize::from(takes_receiver);
            let params = |usage: &str| {
                let words = usage.split(['(', ')', ',', ' ']).filter(|it| !["", "&"].contains(it));
                words.skip(1).map(|word| json!({"label": word})).collect::<Vec<_>>()
            };
            let fitting = usages.iter().position(|usage| params(usage).len() > active).unwrap_or(0);
            let signatures: Vec<_> = usages.iter().map(|it| json!({"label": it, "parameters": params(it)})).collect();
            (!signatures.is_empty()).then(|| json!({"signatures": signatures, "activeSignature": fitting, "activeParameter": active}))
        })
    }
}

/// How many brackets around the cursor are looked at for a signature.
const MOST_CALLS: usize = 10;

/// How many arguments are complete in what follows a call's opening bracket.
fn arguments_before(inside: &str, language: Language) -> usize {
    let tokens = Tokens::of(inside, language);
    let forms = (0..tokens.all.len()).filter(|at| tokens.is_outermost(*at));
    let is_ended = |at: &usize| tokens.bytes(*at, tokens.end_of(*at)).end < inside.len();
    match language {
        Language::Rhai => forms.filter(|at| tokens.word(*at) == ",").count(),
        Language::Lisp => {
            forms.filter(is_ended).filter(|at| tokens.all[*at].0 != Kind::Prefix).skip(1).count()
        }
    }
}
