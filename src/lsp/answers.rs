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
use crate::shell::editing::syntax::{self, Kind};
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
        let document =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.get(uri));
        Some(
            document
                .and_then(|it| answer(Cursor::at(self, it, it.offset(&params["position"]))))
                .into(),
        )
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
    declarations(text, document.language)
        .into_iter()
        .filter(|it| !it.is_local)
        .map(symbol)
        .collect()
}

/// Each token's place is counted from the one before, and none goes beyond its line.
fn colours(document: &Document) -> Json {
    let (mut data, mut lines, mut gap) = (Vec::new(), 0, 0);
    for (style, piece) in syntax::styled(&document.source.text, document.language) {
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                (lines, gap) = (lines + 1, 0);
            }
            let length = part.encode_utf16().count();
            if let Some(colour) = COLOURS.iter().position(|it| it.0 == style && length > 0) {
                data.extend([
                    std::mem::take(&mut lines),
                    std::mem::take(&mut gap),
                    length,
                    colour,
                    0,
                ]);
            }
            gap += length;
        }
    }
    json!({"data": data})
}

impl<'a> Cursor<'a> {
    fn at(server: &'a Server, document: &'a Document, at: usize) -> Self {
        let (text, language) = (&*document.source.text, document.language);
        let is_in_name =
            |c: char| language.pick(syntax::is_rhai_word(c), !ends_word(c) && !"'#".contains(c));
        let start_before = |end: usize| text[..end].trim_end_matches(is_in_name).len();
        let (start, end) =
            (start_before(at), text.len() - text[at..].trim_start_matches(is_in_name).len());
        let module = match language {
            Language::Rhai => {
                text[..start].strip_suffix("::").map(|it| &it[start_before(it.len())..])
            }
            Language::Lisp => {
                text[start..end].split_once('/').map(|it| it.0).filter(|it| !it.is_empty())
            }
        };
        let start =
            start + module.filter(|_| language == Language::Lisp).map_or(0, |it| it.len() + 1);
        Self { server, document, text, language, at, name: start..end, module }
    }

    /// Whether it is in a comment, or in a text that holds no code.
    fn is_in_prose(&self) -> bool {
        let last = syntax::tokens(&self.text[..self.at], self.language)
            .last()
            .filter(|it| it.1.end == self.at);
        last.is_some_and(|(kind, at)| kind == Kind::Comment || self.text[at].starts_with('"'))
    }

    fn is_after_dot(&self) -> bool {
        self.language == Language::Rhai
            && self.text[..self.name.start].ends_with('.')
            && !self.text[..self.name.start].ends_with("..")
    }

    /// The user's names that can stand here, the nearest last: each in this language's spelling, and with its module.
    fn visit_names(&self, mut visit: impl FnMut(&str, &Declared, Option<&Document>)) {
        let files = &self.server.options.platform.files;
        for import in imports(&self.document.source, self.language, files) {
            let may_be_referred = self.module.is_none() && self.language == Language::Lisp;
            let is_named = self.module.is_some()
                && (import.alias.as_deref() == self.module
                    || Some(&self.text[import.place]) == self.module);
            let Some(module) = import.module.filter(|_| is_named || may_be_referred) else {
                continue;
            };
            let module = Document::of(module, None);
            for it in
                declarations(&module.source.text, module.language).iter().filter(|it| !it.is_local)
            {
                let name = &module.source.text[it.name.clone()];
                let name = match (self.language, module.language) {
                    (Language::Rhai, _) => spelling::in_rhai(name),
                    (_, Language::Rhai) => Some(spelling::in_lisp(name)),
                    _ => Some(name.to_owned()),
                };
                name.inspect(|name| visit(name, it, Some(&module)));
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
            let fits = if is_called {
                !it.usages.is_empty() || module.is_some()
            } else {
                !self.is_after_dot()
            };
            found.extend((name == &self.text[self.name.clone()] && fits).then(|| take(it, module)));
        });
        found
    }

    /// The name, with the core's library that its alias stands for.
    fn whole_name(&self) -> String {
        let name = &self.text[self.name.clone()];
        let is_it = |full: &&str| {
            full.split_once('/')
                .zip(self.module)
                .is_some_and(|(it, alias)| it.1 == name && self.is_alias_of(alias, it.0))
        };
        match self.module {
            None => name.to_owned(),
            Some(_) => crate::lisp::core::all()
                .map(|core| core.name)
                .find(is_it)
                .unwrap_or_default()
                .to_owned(),
        }
    }

    fn hover(&self) -> Option<Json> {
        let is_field = self.is_after_dot() && !self.text[self.name.end..].starts_with('(');
        (!is_field && !self.name.is_empty() && !self.is_in_prose()).then_some(())?;
        let own = self
            .declared(|it, _| [it.usages.join("   "), it.doc.clone()].join("\n").trim().to_owned())
            .pop();
        let text = own.or_else(|| {
            Some(self.server.shell.help(&self.whole_name(), Some(self.language)).ok()?.to_string())
        });
        let contents = json!({"kind": "plaintext", "value": text.filter(|it| !it.is_empty())?});
        Some(json!({"contents": contents, "range": self.document.range(&self.name)}))
    }

    fn definition(&self) -> Option<Json> {
        let files = &self.server.options.platform.files;
        let location = |document: &Document, bytes: &Range<usize>| {
            let own =
                self.server.documents.iter().find(|(_, it)| it.source.name == document.source.name);
            let uri = own.map_or_else(
                || uri_of(&files.absolute(Path::new(&document.source.name))),
                |it| it.0.clone(),
            );
            json!({"uri": uri, "range": document.range(bytes)})
        };
        match imports(&self.document.source, self.language, files)
            .into_iter()
            .find(|it| it.place.contains(&self.at))
        {
            Some(import) => Some(location(&Document::of(import.module?, None), &(0..0))),
            None if self.is_in_prose() => None,
            None => self
                .declared(|it, module| location(module.unwrap_or(self.document), &it.name))
                .pop(),
        }
    }

    fn completion(&self) -> Option<Json> {
        let typed = self.text.get(self.name.start..self.at).filter(|_| !self.is_in_prose())?;
        let vocabulary = self.server.shell.vocabulary();
        let keys =
            Assistant::of(vocabulary.clone()).keys(&self.text[..self.name.start], self.language);
        let mut names = BTreeSet::from_iter(keys.into_iter().filter(|key| key.starts_with(typed)));
        if names.is_empty() {
            self.visit_names(|name, _, _| _ = names.insert(name.to_owned()));
            let library = vocabulary.all(self.language).into_iter();
            names.extend(library.filter_map(|name| match (self.module, name.split_once('/')) {
                (None, _) => Some(name),
                (Some(alias), Some((library, name))) => {
                    self.is_alias_of(alias, library).then(|| name.to_owned())
                }
                _ => None,
            }));
        }
        let range = self.document.range(&(self.name.start..self.at));
        let names = names.into_iter().filter(|name| name.starts_with(typed));
        let items =
            names.map(|name| json!({"label": name, "textEdit": {"range": range, "newText": name}}));
        Some(json!({"isIncomplete": true, "items": Json::from_iter(items)}))
    }

    fn is_alias_of(&self, alias: &str, library: &str) -> bool {
        let is_given = |end| self.text.contains(&format!("[{library} :as {alias}{end}"));
        alias == library || is_given("]") || is_given(" ")
    }

    /// Those of the innermost call that has any.
    fn signatures(&self) -> Option<Json> {
        let (before, language) = (&self.text[..self.at], self.language);
        let calls = syntax::open_brackets(before, language).into_iter().rev();
        calls.filter(|open| before[open.clone()].ends_with('(')).take(MOST_CALLS).find_map(|open| {
            let end = language.pick(open.start, open.end + callee(self.text, &open, language).len());
            let function = Self::at(self.server, self.document, end);
            let mut usages = function.declared(|it, _| it.usages.clone()).concat();
            let takes_receiver = usages.is_empty() && function.is_after_dot();
            if usages.is_empty() {
                usages = self.server.shell.vocabulary().usages(&function.whole_name(), language);
            }
            let active = arguments_before(&before[open.end..], language) + usize::from(takes_receiver);
            let params = |usage: &str| {
                let words = usage.split(['(', ')', ',', ' ']).filter(|it| !["", "&"].contains(it));
                Vec::from_iter(words.skip(1).map(|word| json!({"label": word})))
            };
            let fitting = usages.iter().position(|usage| params(usage).len() > active).unwrap_or(0);
            let signatures = Vec::from_iter(usages.iter().map(|it| json!({"label": it, "parameters": params(it)})));
            (!signatures.is_empty()).then(|| json!({"signatures": signatures, "activeSignature": fitting, "activeParameter": active}))
        })
    }
}

/// How many brackets around the cursor are looked at for a signature.
const MOST_CALLS: usize = 10;

/// How many arguments are complete in what follows a call's opening bracket.
fn arguments_before(inside: &str, language: Language) -> usize {
    let (mut depth, mut count) = (0_usize, 0_usize);
    for (kind, at) in syntax::tokens(inside, language) {
        depth = (depth + usize::from(kind == Kind::Open))
            .saturating_sub(usize::from(kind == Kind::Close));
        let ends_form = !matches!(kind, Kind::Prefix | Kind::Comment) && at.end < inside.len();
        count += usize::from(depth == 0 && language.pick(&inside[at] == ",", ends_form));
    }
    count.saturating_sub(language.pick(0, 1))
}
