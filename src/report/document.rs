//! A report as data, for a terminal or a web page.

use super::chart::Chart;
use super::{Style, Table, Text};

#[derive(Debug, Clone, Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
pub enum Block {
    Note(Text),
    Figures {
        heading: String,
        figures: Figures,
    },
    Chart(Chart),
    /// A terminal leaves the heading out, since the first column's title says as much.
    Table {
        heading: String,
        table: Table,
    },
}

/// Figures by their names, and what to bear in mind about them.
#[derive(Debug, Clone)]
pub struct Figures {
    pub rows: Vec<(&'static str, Text)>,
    pub caveats: Vec<String>,
}

impl Figures {
    /// A figure that is not known is left out.
    pub fn new(
        rows: impl IntoIterator<Item = (&'static str, Option<Text>)>,
        caveats: impl IntoIterator<Item = String>,
    ) -> Self {
        let rows = rows.into_iter().filter_map(|(name, figure)| Some((name, figure?)));
        Self { rows: rows.collect(), caveats: caveats.into_iter().collect() }
    }

    pub fn to_text(&self) -> Text {
        let lines = self.rows.iter().map(|(name, figure)| {
            Text::join([Text::styled(Style::Faint, format!("{name:<14}")), figure.clone()], "  ")
        });
        let caveats = self.caveats.iter().map(|caveat| Text::styled(Style::Warning, caveat));
        Text::join(lines.chain(caveats), "\n")
    }
}

impl Document {
    pub fn to_text(&self, width: usize) -> Text {
        let text = |block: &Block| match block {
            Block::Note(note) => note.clone(),
            Block::Figures { heading, figures } => {
                Text::join([Text::styled(Style::Strong, heading), figures.to_text()], "\n")
            }
            Block::Chart(chart) => chart.to_text(width),
            Block::Table { table, .. } => table.to_text(),
        };
        Text::join(self.blocks.iter().map(text), "\n\n")
    }
}
