//! A language server on the standard streams. It knows nothing that the prompt and `lint` do not.

mod answers;
mod document;

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use self::document::Document;
use crate::platform::{Overlay, native};
use crate::shell::lint::{WHILE_TYPING, lint};
use crate::shell::{Error, Options, Shell};
use crate::source::MOST_BYTES;

const CHANGE: &str = "textDocument/didChange";

struct Server {
    /// Its files hold the editor's unsaved text, so that a module is seen as it is on the screen.
    options: Options,
    unsaved: Rc<Overlay>,
    /// It knows the built-in names, and runs nothing.
    shell: Shell,
    /// By their URIs.
    documents: BTreeMap<String, Document>,
    is_stale: bool,
    is_shut_down: bool,
}

/// Gives the exit status, once the editor says so or goes away.
pub fn serve(options: &Options) -> Result<u8, Error> {
    let mut options = options.clone().timeout(WHILE_TYPING);
    let unsaved = options.platform.files.overlay();
    let shell = Shell::new(options.clone());
    let (documents, is_stale, is_shut_down) = Default::default();
    let mut server = Server { options, unsaved, shell, documents, is_stale, is_shut_down };
    let mut input = BufReader::new(native::input());
    loop {
        if input.buffer().is_empty() {
            server.publish()?;
        }
        let message = match next_message(&mut input) {
            Err(error) if error.kind() == ErrorKind::InvalidData => continue,
            Ok(Some(message)) => message,
            Ok(None) | Err(_) => break,
        };
        // Of the changes that come at once, only the last is worth a check.
        if !matches!(&message, Message::Notification(it) if it.method == CHANGE) {
            server.publish()?;
        }
        match message {
            Message::Request(request) => send(server.respond(request))?,
            Message::Notification(it) if it.method == "exit" => break,
            Message::Notification(it) => server.take(&it.method, &it.params)?,
            Message::Response(_) => {}
        }
    }
    Ok(u8::from(!server.is_shut_down))
}

/// It looks for the header itself, since `lsp_server` would never find it again after a broken message.
fn next_message(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        let header = String::from_utf8_lossy(&line).to_lowercase();
        let size = header.rsplit_once("content-length:").and_then(|it| it.1.trim().parse().ok());
        if let Some(size) = size.filter(|size: &usize| *size < 8 * MOST_BYTES) {
            let header = format!("Content-Length: {size}\r\n");
            return Message::read(&mut header.as_bytes().chain(input));
        }
        line.clear();
    }
    Ok(None)
}

fn send(message: impl Into<Message>) -> Result<(), Error> {
    message.into().write(&mut native::outputs().0).map_err(Error::new)
}

fn send_diagnostics(uri: &str, version: &Json, diagnostics: &[Json]) -> Result<(), Error> {
    let params = json!({"uri": uri, "version": version, "diagnostics": diagnostics});
    send(Notification::new("textDocument/publishDiagnostics".into(), params))
}

impl Server {
    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        self.is_shut_down |= method == "shutdown";
        let (code, message) = match catch_unwind(AssertUnwindSafe(|| self.answer(&method, &params)))
        {
            Ok(Some(result)) => return Response::new_ok(id, result),
            Ok(None) => (ErrorCode::MethodNotFound, format!("cardsh has no {method}")),
            Err(_) => (ErrorCode::InternalError, "internal error".into()),
        };
        Response::new_err(id, code as i32, message)
    }

    fn take(&mut self, method: &str, params: &Json) -> Result<(), Error> {
        let about = &params["textDocument"];
        let uri = about["uri"].as_str().unwrap_or_default();
        match method {
            "textDocument/didOpen" => {
                _ = self.documents.insert(uri.into(), Document::opened(uri, about))
            }
            CHANGE if let Some(document) = self.documents.get_mut(uri) => {
                let changes = params["contentChanges"].as_array().into_iter().flatten();
                changes.for_each(|change| document.change(change));
                document.version = about["version"].clone();
            }
            "textDocument/didClose" if self.documents.remove(uri).is_some() => {
                send_diagnostics(uri, &Json::Null, &[])?
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return Ok(()),
        }
        let files = &self.options.platform.files;
        let held = |it: &Document| {
            Some((files.real_path(it.path.as_ref()?), Some(it.source.text.clone().into_bytes())))
        };
        self.unsaved.files.replace(self.documents.values().filter_map(held).collect());
        self.is_stale = true;
        Ok(())
    }

    /// Checks every open file, since any may import the one that has changed.
    fn publish(&mut self) -> Result<(), Error> {
        let is_stale = std::mem::take(&mut self.is_stale);
        for (uri, document) in self.documents.iter_mut().filter(|_| is_stale) {
            let linted =
                lint(&self.options, &[], document.source.clone(), Some(document.language))?;
            let own =
                linted.findings.iter().filter(|it| it.span.source.name == document.source.name);
            let diagnostics: Vec<_> = own.map(|it| {
                let range = document.range(&it.span.bytes);
                let severity = 1 + u8::from(it.error.is_warning());
                json!({"range": range, "severity": severity, "source": "cardsh", "message": it.message()})
            }).collect();
            if document.published.as_ref() != Some(&diagnostics) {
                send_diagnostics(uri, &document.version, document.published.insert(diagnostics))?;
            }
        }
        Ok(())
    }
}
