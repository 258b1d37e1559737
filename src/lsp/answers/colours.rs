//! The prompt's colours, as the protocol's semantic tokens.

use gen_lsp_types::{
    Position, SemanticToken, SemanticTokenTypes, SemanticTokens, SemanticTokensLegend,
};
use line_index::WideEncoding;

use crate::lsp::document::Document;
use crate::report::Style;
use crate::shell::syntax;

/// A token names its type by its index in this list.
static COLOURS: [(Style, SemanticTokenTypes); 5] = [
    (Style::Faint, SemanticTokenTypes::Comment),
    (Style::Quoted, SemanticTokenTypes::String),
    (Style::Number, SemanticTokenTypes::Number),
    (Style::Keyword, SemanticTokenTypes::Keyword),
    (Style::Code, SemanticTokenTypes::Function),
];

pub fn legend() -> SemanticTokensLegend {
    let token_types = COLOURS.iter().map(|(_, token_type)| token_type.to_string()).collect();
    SemanticTokensLegend { token_types, token_modifiers: Vec::new() }
}

pub fn colours(document: &Document) -> SemanticTokens {
    let mut tokens = Vec::new();
    let mut here = Position::default();
    let mut previous = Position::default();

    for (style, piece) in syntax::styled(document.text(), document.language) {
        let colour = COLOURS.iter().position(|(coloured, _)| *coloured == style);

        // Not every editor can show a token that goes beyond its line.
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                here = Position { line: here.line + 1, character: 0 };
            }

            let length = WideEncoding::Utf16.measure(part) as u32;
            if let Some(colour) = colour
                && length > 0
            {
                tokens.push(token(previous, here, length, colour as u32));
                previous = here;
            }
            here.character += length;
        }
    }
    SemanticTokens { result_id: None, data: tokens }
}

/// Its start is counted from that of the `previous` token.
fn token(previous: Position, start: Position, length: u32, token_type: u32) -> SemanticToken {
    let delta_line = start.line - previous.line;
    let origin = if delta_line == 0 { previous.character } else { 0 };
    let delta_start = start.character - origin;
    SemanticToken { delta_line, delta_start, length, token_type, token_modifiers_bitset: 0 }
}
