//! Rows of styled cells, laid out in columns.

use unicode_width::UnicodeWidthChar;

use super::{Style, Text};

const GAP: &str = "  ";
const WIDEST_CELL: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

#[derive(Debug, Clone)]
pub struct Table {
    pub aligns: Vec<Align>,
    /// The header comes first.
    pub rows: Vec<Vec<Text>>,
    widest_cell: usize,
}

impl Table {
    /// A cell that would push the others off the screen is cut short.
    pub fn new<S: AsRef<str>>(columns: impl IntoIterator<Item = (S, Align)>) -> Self {
        Self::with_cells_up_to(WIDEST_CELL, columns)
    }

    pub fn uncut<S: AsRef<str>>(columns: impl IntoIterator<Item = (S, Align)>) -> Self {
        Self::with_cells_up_to(usize::MAX, columns)
    }

    pub fn with_cells_up_to<S: AsRef<str>>(
        widest_cell: usize,
        columns: impl IntoIterator<Item = (S, Align)>,
    ) -> Self {
        let (titles, aligns): (Vec<S>, _) = columns.into_iter().unzip();
        let mut table = Self { aligns, rows: Vec::new(), widest_cell };
        table.add_row(titles.iter().map(|title| Text::styled(Style::Strong, title)));
        table
    }

    pub fn add_row(&mut self, cells: impl IntoIterator<Item = Text>) {
        self.rows.push(cells.into_iter().map(|cell| one_line(&cell, self.widest_cell)).collect());
    }

    /// The columns of the screen that the table needs.
    pub fn width(&self) -> usize {
        self.widths().iter().sum::<usize>() + GAP.len() * self.aligns.len().saturating_sub(1)
    }

    fn widths(&self) -> Vec<usize> {
        let widest = |column: usize| {
            self.rows.iter().filter_map(|row| row.get(column)).map(Text::width).max()
        };
        (0..self.aligns.len()).map(|column| widest(column).unwrap_or(0)).collect()
    }

    /// The header, a rule and the rows, without a final line end.
    pub fn to_text(&self) -> Text {
        let widths = self.widths();
        let mut lines: Vec<Text> = self.rows.iter().map(|row| self.line(row, &widths)).collect();
        let rule: Vec<String> = widths.iter().map(|&width| "─".repeat(width)).collect();
        lines.insert(1, Text::styled(Style::Rule, rule.join(GAP)));
        Text::join(lines, "\n")
    }

    fn line(&self, row: &[Text], widths: &[usize]) -> Text {
        let mut line = Text::new();
        // Spaces are written only once something follows them.
        let mut owed = 0;
        for ((cell, width), align) in row.iter().zip(widths).zip(&self.aligns) {
            let spare = width - cell.width();
            let before = if *align == Align::Right { spare } else { 0 };
            owed += before;
            if !cell.is_empty() {
                line.push(Style::Plain, " ".repeat(std::mem::take(&mut owed))).append(cell.clone());
            }
            owed += spare - before + GAP.len();
        }
        line
    }
}

fn one_line(cell: &Text, widest: usize) -> Text {
    let mut room = if cell.width() > widest { widest - 1 } else { usize::MAX };
    let mut fitted = Text::new();
    for (style, piece) in cell.pieces() {
        for c in piece.chars().map(|c| if c.is_control() { ' ' } else { c }) {
            let Some(left) = room.checked_sub(c.width().unwrap_or(0)) else {
                return fitted.with(Style::Faint, "…");
            };
            room = left;
            fitted.push(style, c.encode_utf8(&mut [0; 4]));
        }
    }
    fitted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_whatever_the_cells_hold() {
        let mut table =
            Table::new([("venue", Align::Left), ("net", Align::Right), ("note", Align::Left)]);
        table.add_row(["東京", "5", "a\nb"].map(Text::plain));
        table.add_row(["Bellagio", "-120", ""].map(Text::plain));
        let expected =
            "venue      net  note\n────────  ────  ────\n東京         5  a b\nBellagio  -120";
        assert_eq!(table.to_text().to_string(), expected);
        assert_eq!(table.width(), 20);
    }
}
