//! A file's text, and places in it as the protocol counts them: in lines and UTF-16 units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::shell::Language;
use crate::shell::editing::declarations::{Declared, declarations};
use crate::source::Source;

pub struct Document {
    pub source: Source,
    pub language: Language,
    /// None for one that has never been saved.
    pub path: Option<PathBuf>,
    pub version: Json,
    /// The diagnostics that the editor has for this text.
    pub published: Option<Vec<Json>>,
    /// Where each line starts.
    lines: Vec<usize>,
}

fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = percent_decode_str(&rest[rest.find('/')?..]).decode_utf8_lossy();
    // A drive's letter has a slash before it.
    Some(path[usize::from(cfg!(windows))..].into())
}

pub fn uri_of(path: &Path) -> String {
    const SPECIAL: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'~');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), SPECIAL))
}

impl Document {
    pub fn of(source: Source, language: Option<Language>) -> Self {
        let language = Language::of_script(&source, language);
        let text = source.text.clone();
        let (path, version, published, lines) = Default::default();
        let mut document = Self { source, language, path, version, published, lines };
        document.replace(0..text.len(), &text);
        document
    }

    pub fn opened(uri: &str, about: &Json) -> Self {
        let path = path_of(uri);
        let name = path.as_ref().map_or(uri.into(), |path| path.display().to_string());
        let mut source = Source::new(name, about["text"].as_str().unwrap_or_default());
        source.folder.extend(path.as_deref().and_then(Path::parent));
        let named = [("rhai", Language::Rhai), ("clojure", Language::Lisp)];
        let language = named.into_iter().find(|it| about["languageId"] == it.0).map(|it| it.1);
        Self { path, version: about["version"].clone(), ..Self::of(source, language) }
    }

    pub fn globals(&self) -> impl Iterator<Item = Declared> {
        declarations(&self.source.text, self.language).into_iter().filter(|it| !it.is_local)
    }

    pub fn change(&mut self, change: &Json) {
        let [start, end] = ["start", "end"].map(|side| self.offset(&change["range"][side]));
        let is_whole = change["range"].is_null();
        let bytes = if is_whole { 0..self.source.text.len() } else { start..end.max(start) };
        self.replace(bytes, change["text"].as_str().unwrap_or_default());
    }

    fn replace(&mut self, bytes: Range<usize>, new: &str) {
        // A space in the place of a byte order mark leaves all else where it is.
        let new = new.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', " ");
        self.source.text.replace_range(bytes, &new);
        let starts = self.source.text.match_indices('\n').map(|(at, _)| at + 1);
        self.lines = [0].into_iter().chain(starts).collect();
        self.published = None;
    }

    /// A place beyond the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: &Json) -> usize {
        let [line, mut units] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
        let Some(&start) = self.lines.get(line) else { return self.source.text.len() };
        let text = &self.source.text[start..];
        let is_reached = |c: char| {
            c == '\n' || units.checked_sub(c.len_utf16()).map(|rest| units = rest).is_none()
        };
        start + text.find(is_reached).unwrap_or(text.len())
    }

    pub fn range(&self, bytes: &Range<usize>) -> Json {
        let position = |offset: usize| {
            let line = self.lines.partition_point(|start| *start <= offset) - 1;
            json!({"line": line, "character": self.source.text[self.lines[line]..offset].encode_utf16().count()})
        };
        json!({"start": position(bytes.start), "end": position(bytes.end)})
    }
}
