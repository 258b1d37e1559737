//! A language server on the standard streams. It knows nothing that the prompt and `lint` do not.
//!
//! `transport` reads and writes messages, and `server` decides what each one gets. `open_files`
//! holds the editor's text, from which `diagnostics` and the `answers` are made.

mod answers;
mod capabilities;
mod cursor;
mod diagnostics;
mod document;
mod open_files;
mod server;
mod transport;
mod uri;

use std::io::BufReader;

use gen_lsp_types::LspNotificationMethod::{Exit, TextDocumentDidChange};

use self::server::Server;
use self::transport::{Incoming, receive, refuse};
use crate::platform::native;
use crate::shell::{Error, Options};

/// Gives the exit status, once the editor says so or goes away.
pub fn serve(options: &Options) -> Result<u8, Error> {
    let mut server = Server::new(options);
    let mut input = BufReader::new(native::input());

    while let Ok(Some(message)) = receive(&mut input) {
        // Of the changes that come at once, only the last is worth a check.
        if !message.is_notification(TextDocumentDidChange) {
            server.publish_diagnostics()?;
        }
        if message.is_notification(Exit) {
            break;
        }

        match message {
            Incoming::Request { id, method, params } => server.respond(id, &method, params)?,
            Incoming::Notification { method, params } => server.take_notice(&method, params)?,
            Incoming::Broken { id, refusal } => refuse(id, refusal)?,
            Incoming::Response => {}
        }

        if input.buffer().is_empty() {
            server.publish_diagnostics()?;
        }
    }

    Ok(if server.is_shut_down() { 0 } else { 1 })
}
