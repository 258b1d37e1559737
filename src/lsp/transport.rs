//! Messages on the standard streams: each is a header that gives its length, and then JSON-RPC.

use std::io::{self, BufRead, Read, Write};

use gen_lsp_types::json_rpc::{self, Id, RequestObject, ResponseObject};
use gen_lsp_types::{ErrorCodes, LspNotificationMethod, Notification};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::platform::native;
use crate::shell::Error;
use crate::source::MOST_BYTES;

/// Room for the largest source, even if JSON escapes each of its characters.
const MOST_MESSAGE_BYTES: u64 = 8 * MOST_BYTES as u64;

pub enum Incoming {
    Request {
        id: Id,
        method: String,
        params: Json,
    },
    Notification {
        method: String,
        params: Json,
    },
    /// The server asks nothing, so it has no use for one.
    Response,
    /// The id is null unless it could be read.
    Broken {
        id: Id,
        refusal: Refusal,
    },
}

/// Why a message gets no result.
pub struct Refusal {
    code: ErrorCodes,
    message: String,
}

impl Refusal {
    pub fn new(code: ErrorCodes, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl Incoming {
    pub fn is_notification(&self, wanted: LspNotificationMethod) -> bool {
        matches!(self, Self::Notification { method, .. } if method == wanted.as_str())
    }

    fn unreadable(why: impl ToString) -> Self {
        Self::Broken { id: Id::Null, refusal: Refusal::new(ErrorCodes::ParseError, why) }
    }

    fn parse(body: &[u8]) -> Self {
        let json: Json = match serde_json::from_slice(body) {
            Ok(json) => json,
            Err(error) => return Self::unreadable(error),
        };

        let id = Id::deserialize(&json["id"]).unwrap_or(Id::Null);
        if json.get("method").is_none() {
            if json.get("result").is_some() || json.get("error").is_some() {
                return Self::Response;
            }
            let refusal = Refusal::new(ErrorCodes::InvalidRequest, "the message has no method");
            return Self::Broken { id, refusal };
        }

        let (method, id, params) = match serde_json::from_value::<RequestObject>(json) {
            Ok(call) => call.into_parts(),
            Err(error) => {
                let refusal = Refusal::new(ErrorCodes::InvalidRequest, error);
                return Self::Broken { id, refusal };
            }
        };
        let params = params.unwrap_or_default();
        match id {
            Some(id) => Self::Request { id, method, params },
            None => Self::Notification { method, params },
        }
    }
}

/// None at the end of the input.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let Some(announced) = read_header(input)? else { return Ok(None) };
    let length = match announced.parse() {
        Ok(length @ ..=MOST_MESSAGE_BYTES) => length,
        _ => return Ok(Some(Incoming::unreadable(format!("no message has {announced} bytes")))),
    };

    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(Incoming::parse(&body)))
}

/// Reads up to the blank line after the next `Content-Length`, and gives that field's value.
fn read_header(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut length = None;
    loop {
        let mut bytes = Vec::new();
        if input.read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }

        // After a wrong length, the rest of that message stands before the field, on its line.
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = Some(value.trim().to_owned());
        } else if line.trim().is_empty() && length.is_some() {
            return Ok(length);
        }
    }
}

pub fn send(message: &impl Serialize) -> Result<(), Error> {
    let body = serde_json::to_string(message).map_err(Error::new)?;
    let (mut output, _) = native::outputs();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).map_err(Error::new)?;
    output.flush().map_err(Error::new)
}

pub fn notify<N: Notification>(params: N::Params) -> Result<(), Error> {
    send(&RequestObject::from_notification::<N>(params))
}

pub fn refuse(id: Id, refusal: Refusal) -> Result<(), Error> {
    let error = json_rpc::Error { code: refusal.code, message: refusal.message, data: None };
    send(&ResponseObject::from_error(id, error))
}
