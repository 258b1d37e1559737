//! Text, tables, documents and cards as the page receives them.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::games::cards::Card;
use crate::phrases;
use crate::report::chart::{NARROW, WIDE};
use crate::report::{Align, Block, Document, Style, Table, Text};
use crate::shell;

/// The pixels that a letter of code takes up, roughly.
const LETTER: f64 = 8.5;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tongue {
    En,
    De,
}

impl From<Tongue> for phrases::Tongue {
    fn from(tongue: Tongue) -> Self {
        match tongue {
            Tongue::En => Self::English,
            Tongue::De => Self::German,
        }
    }
}

/// A language, by the ending of its files.
pub fn language(ending: &str) -> Option<shell::Language> {
    [shell::Language::Rhai, shell::Language::Lisp].into_iter().find(|it| it.ending() == ending)
}

/// The style's class in the page's style sheet.
pub fn class(style: Style) -> &'static str {
    match style {
        Style::Plain | Style::BlackSuit => "",
        Style::Strong => "strong",
        Style::Faint => "faint",
        Style::Good => "good",
        Style::Bad | Style::RedSuit => "bad",
        Style::Warning => "warning",
        Style::Number => "number",
        Style::Quoted => "quoted",
        Style::Keyword => "keyword",
        Style::Code => "code",
        Style::Marked => "marked",
        Style::Fold => "fold",
        Style::Rule => "rule",
        Style::Rainbow(band) => {
            ["band0", "band1", "band2", "band3", "band4", "band5", "band6"][band % 7]
        }
    }
}

/// `[[class, piece], …]`.
pub fn text(text: &Text) -> Json {
    text.pieces().map(|(style, piece)| json!([class(style), piece])).collect()
}

pub fn table(table: &Table) -> Json {
    let are_numbers: Json = table.aligns.iter().map(|&align| align == Align::Right).collect();
    let rows: Json = table.rows.iter().map(|row| row.iter().map(text).collect::<Json>()).collect();
    json!({ "areNumbers": are_numbers, "rows": rows })
}

pub fn document(document: &Document, columns: usize) -> Json {
    let block = |block: &Block| match block {
        Block::Note(note) => json!({ "note": text(note) }),
        Block::Figures { heading, figures } => {
            let rows: Json =
                figures.rows.iter().map(|(name, it)| json!([name, text(it)])).collect();
            json!({ "heading": heading, "figures": rows, "caveats": figures.caveats })
        }
        Block::Chart(chart) => {
            json!({ "svg": chart.to_svg((columns as f64 * LETTER).round().clamp(NARROW, WIDE)) })
        }
        Block::Table { heading, table: rows } => {
            json!({ "heading": heading, "table": table(rows) })
        }
    };
    document.blocks.iter().map(block).collect()
}

pub fn card(card: &Card, tongue: phrases::Tongue) -> Json {
    let rank = card.rank.label_in(tongue);
    json!({
        "code": card.to_string(),
        "name": format!("{} {rank}", card.suit.name_in(tongue)),
        "rank": rank,
        "suit": card.suit.symbol(),
        "isRed": card.suit.is_red(),
    })
}
