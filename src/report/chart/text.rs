//! Charts for the terminal.

use unicode_width::UnicodeWidthStr;

use super::{Bars, Curve, extremes, figure, fitted};
use crate::report::{Style, Text};

const WIDEST: usize = 100;
const NARROWEST_PLOT: usize = 10;
const USUAL_HEIGHT: usize = 12;
const BLANK_BRAILLE: u32 = 0x2800;
/// The bit of each dot in a Braille character, by column and then by row from the top.
const DOTS: [[u8; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];

fn heading(title: &str) -> Option<Text> {
    (!title.is_empty()).then(|| Text::styled(Style::Strong, title))
}

impl Curve {
    pub(super) fn to_text(&self, width: usize) -> Text {
        let axis = self.axis(5.0);
        let labels: Vec<String> = axis.ticks().rev().map(figure).collect();
        let margin = labels.iter().map(String::len).max().unwrap_or(0);
        let columns = width.min(WIDEST).saturating_sub(margin + 2).max(NARROWEST_PLOT);
        let rows_per_step = (USUAL_HEIGHT / axis.steps()).clamp(2, 6);
        let height = axis.steps() * rows_per_step;

        // A tick is level with the second dot of its row.
        let dot_row =
            |value| ((1.0 - axis.place(value)) * (4 * height) as f64).round() as usize + 1;
        let zero_row = (axis.first..=axis.last).contains(&0).then(|| dot_row(0.0) / 4);
        let mut cells = vec![vec![(0u8, Style::Plain); columns]; height + 1];
        for (line, (name, values)) in self.lines.iter().enumerate() {
            for (x, (low, high)) in self.envelope(values, 2 * columns).enumerate() {
                for y in dot_row(high)..=dot_row(low) {
                    let is_loss = zero_row.map_or(axis.last < 0, |zero_row| y / 4 > zero_row);
                    let by_sign = if is_loss { Style::Bad } else { Style::Good };
                    let (dots, style) = &mut cells[y / 4][x / 2];
                    *dots |= DOTS[x % 2][y % 4];
                    *style =
                        if name.is_empty() { by_sign } else { Style::Rainbow(Self::band(line)) };
                }
            }
        }

        let mut lines: Vec<_> = heading(&self.title).into_iter().collect();
        for (row, dots) in cells.iter().enumerate() {
            let (label, edge) = match row % rows_per_step {
                0 => (labels[row / rows_per_step].as_str(), '┤'),
                _ => ("", '│'),
            };
            let mut line = Text::styled(Style::Faint, format!("{label:>margin$} {edge}"));
            let drawn = dots.iter().rposition(|&(dots, _)| dots != 0 || Some(row) == zero_row);
            for &(dots, style) in &dots[..drawn.map_or(0, |last| last + 1)] {
                let braille = char::from_u32(BLANK_BRAILLE + u32::from(dots)).unwrap_or(' ');
                match dots {
                    0 if Some(row) == zero_row => line.push(Style::Faint, "┈"),
                    0 => line.push(Style::Plain, " "),
                    _ => line.push(style, braille.to_string()),
                };
            }
            lines.push(line);
        }
        let [first, last] = self.ends.each_ref().map(|end| fitted(end, (columns / 2).max(10)));
        let room = columns.saturating_sub(first.width() + 1 + last.width());
        let indent = " ".repeat(margin);
        let rule = "─".repeat(columns);
        let foot = format!("{indent} └{rule}\n{indent}  {first} {:room$}{last}", "");
        lines.push(Text::styled(Style::Faint, foot));
        lines.extend(self.legend().into_iter().map(|(line, words)| {
            Text::styled(Style::Rainbow(Self::band(line)), format!("{indent}  ⠶⠶ "))
                .with(Style::Plain, words)
        }));
        Text::join(lines, "\n")
    }
}

impl Bars {
    pub(super) fn to_text(&self, width: usize) -> Text {
        let width = width.min(WIDEST);
        let labels = self.bars.iter().map(|(label, _)| fitted(label, (width / 3).max(8)));
        let rows: Vec<_> =
            labels.zip(&self.bars).map(|(it, (_, value))| (it, figure(*value), *value)).collect();
        let label_width = rows.iter().map(|(label, ..)| label.width()).max().unwrap_or(0);
        let figure_width = rows.iter().map(|(_, figure, _)| figure.len()).max().unwrap_or(0);
        // Each side may round up by a cell.
        let room = width.saturating_sub(label_width + figure_width + 7).max(NARROWEST_PLOT);
        let (low, high) = extremes(self.bars.iter().map(|(_, value)| *value).chain([0.0]));
        let length = |value: f64| (value.abs() / (high - low) * room as f64).ceil() as usize;

        let lines = rows.iter().map(|(label, figure, value)| {
            let loss = length(value.min(0.0));
            let gain = length(value.max(0.0));
            let padding = label_width - label.width();
            let indent = length(low) - loss;
            Text::plain(format!("{label}{:padding$}  {figure:>figure_width$}  {:indent$}", "", ""))
                .with(Style::Bad, "█".repeat(loss))
                .with(Style::Faint, "│")
                .with(Style::Good, "█".repeat(gain))
        });
        Text::join(heading(&self.title).into_iter().chain(lines), "\n")
    }
}
