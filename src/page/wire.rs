//! Text, tables, documents and cards as the page receives them.

use super::protocol::{self, Ending};
use crate::games::cards::Card;
use crate::phrases::Tongue;
use crate::report::chart::{NARROW, WIDE};
use crate::report::{Align, Block, Document, Style, Table, Text};
use crate::shell::Language;

/// The pixels that a letter of code takes up, roughly.
const LETTER: f64 = 8.5;

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

impl From<protocol::Tongue> for Tongue {
    fn from(tongue: protocol::Tongue) -> Self {
        match tongue {
            protocol::Tongue::En => Self::English,
            protocol::Tongue::De => Self::German,
        }
    }
}

impl Ending {
    pub fn of(language: Language) -> Self {
        language.pick(Self::Rhai, Self::Clj)
    }

    pub fn language(&self) -> Option<Language> {
        match self {
            Self::Rhai => Some(Language::Rhai),
            Self::Clj => Some(Language::Lisp),
            Self::Unknown => None,
        }
    }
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

pub fn text(text: &Text) -> protocol::Text {
    protocol::Text(text.pieces().map(|(style, piece)| (class(style), piece.to_owned())).collect())
}

pub fn table(table: &Table) -> protocol::Grid {
    protocol::Grid {
        are_numbers: table.aligns.iter().map(|&align| align == Align::Right).collect(),
        rows: table.rows.iter().map(|row| row.iter().map(text).collect()).collect(),
    }
}

pub fn document(document: &Document, columns: usize) -> Vec<protocol::Block> {
    let block = |block: &Block| match block {
        Block::Note(note) => protocol::Block::Note { note: text(note) },
        Block::Figures { heading, figures } => protocol::Block::Figures {
            heading: heading.clone(),
            figures: figures.rows.iter().map(|(name, it)| (*name, text(it))).collect(),
            caveats: figures.caveats.clone(),
        },
        Block::Chart(chart) => {
            let width = (columns as f64 * LETTER).round().clamp(NARROW, WIDE);
            protocol::Block::Chart { svg: chart.to_svg(width) }
        }
        Block::Table { heading, table: rows } => {
            protocol::Block::Table { heading: heading.clone(), table: table(rows) }
        }
    };
    document.blocks.iter().map(block).collect()
}

pub fn card(card: &Card, tongue: Tongue) -> protocol::Card {
    let rank = card.rank.label_in(tongue);
    let suit = card.suit;
    let name = format!("{} {rank}", suit.name_in(tongue));
    let code = card.to_string();
    protocol::Card { code, name, rank, suit: suit.symbol(), is_red: suit.is_red() }
}
