//! The slips that running code shows, and the words for them.

pub mod keys;
pub mod numerals;
mod site;
pub mod values;

pub use site::Site;

use super::token::{Kind, tokens};
use super::{Value, literal};
use crate::source::Span;

/// Where a keyword, a text or a number stands in a form. The reader keeps no place for those.
pub fn place_in(whole: &Span, part: &Value) -> Span {
    let text = &whole.source.text[whole.bytes.clone()];
    let wanted = part.glimpse();
    let start = whole.bytes.start;

    for (kind, at) in tokens(text) {
        let token = &text[at.clone()];
        // A text may be written otherwise than it prints, as over several lines.
        let is_it = match (kind, part) {
            (Kind::Quoted, Value::Str(wanted)) if token.starts_with('"') => {
                let read = literal::string(&token[1..token.len() - 1]);
                matches!(read, Ok(Value::Str(text)) if text == *wanted)
            }
            _ => token == wanted,
        };
        if is_it {
            return Span::new(&whole.source, start + at.start..start + at.end);
        }
    }
    whole.clone()
}
