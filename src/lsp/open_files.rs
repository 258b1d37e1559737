//! The files that are open in the editor. Their text counts, whatever the disk has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gen_lsp_types::TextDocumentContentChangeEvent::{
    TextDocumentContentChangePartial as Partial, TextDocumentContentChangeWholeDocument as Whole,
};
use gen_lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, Uri};

use super::document::Document;
use super::uri::{path_of, uri_of};
use crate::platform::{Files, Overlay};
use crate::shell::Language;
use crate::source::Source;

pub struct OpenFile {
    pub uri: Uri,
    pub version: i32,
    pub document: Document,
    /// None for a buffer that is no file on the disk.
    path: Option<PathBuf>,
}

pub struct OpenFiles {
    by_uri: BTreeMap<String, OpenFile>,
    files: Files,
    unsaved: Rc<Overlay>,
}

impl OpenFiles {
    /// From now on, whoever reads one of the open files through `files` gets the editor's text.
    pub fn over(files: &mut Files) -> Self {
        let unsaved = files.overlay();
        Self { by_uri: BTreeMap::new(), files: files.clone(), unsaved }
    }

    pub fn all(&self) -> impl Iterator<Item = &OpenFile> {
        self.by_uri.values()
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.by_uri.get(uri.as_ref()).map(|file| &file.document)
    }

    /// In the editor's own spelling, if it has that source open.
    pub fn uri_for(&self, source: &Source) -> Option<Uri> {
        match self.all().find(|file| file.document.source.name == source.name) {
            Some(file) => Some(file.uri.clone()),
            None => uri_of(&self.files.absolute(Path::new(&source.name))),
        }
    }

    /// Gives the file's URI.
    pub fn open(&mut self, params: DidOpenTextDocumentParams) -> Uri {
        let item = params.text_document;
        let path = path_of(&item.uri);

        let mut source = Source::new(item.uri.to_string(), item.text);
        if let Some(path) = &path {
            source.name = path.display().to_string();
            source.folder = path.parent().unwrap_or(path).to_owned();
        }
        let language = match item.language_id.as_str() {
            "rhai" => Some(Language::Rhai),
            "clojure" => Some(Language::Lisp),
            _ => None,
        };

        let document = Document::new(source, language);
        let file = OpenFile { uri: item.uri.clone(), version: item.version, document, path };
        self.by_uri.insert(item.uri.to_string(), file);
        self.cover_disk();
        item.uri
    }

    /// Gives the file's URI.
    pub fn change(&mut self, params: DidChangeTextDocumentParams) -> Uri {
        let uri = params.text_document.text_document_identifier.uri;
        let Some(file) = self.by_uri.get_mut(uri.as_ref()) else { return uri };

        file.version = params.text_document.version;
        for change in params.content_changes {
            match change {
                Partial(change) => file.document.replace(Some(change.range), &change.text),
                Whole(change) => file.document.replace(None, &change.text),
            }
        }
        self.cover_disk();
        uri
    }

    pub fn close(&mut self, uri: &Uri) {
        self.by_uri.remove(uri.as_ref());
        self.cover_disk();
    }

    /// The overlay is made afresh, so that a file which was closed is read from the disk again.
    fn cover_disk(&self) {
        let mut texts = BTreeMap::new();
        for file in self.all() {
            if let Some(path) = &file.path {
                texts.insert(self.files.real_path(path), Some(file.document.text().into()));
            }
        }
        self.unsaved.files.replace(texts);
    }
}
