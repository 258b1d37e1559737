//! A document as one web page that needs no other file and runs no script.

use super::chart::{NARROW, WIDE};
use super::{Align, Block, Document, Figures, Style, Table, Text, escaped};

impl Document {
    pub fn to_html(&self, title: &str) -> String {
        let title = escaped(title);
        let style = include_str!("page.css");
        let body: String = self.blocks.iter().map(|it| block(it) + "\n").collect();
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<h1>{title}</h1>
{body}</html>
"#
        )
    }
}

fn block(block: &Block) -> String {
    let section =
        |heading, body| format!("<section>\n<h2>{}</h2>\n{body}</section>", escaped(heading));
    match block {
        Block::Note(note) => format!("<p>{}</p>", spans(note)),
        Block::Figures { heading, figures } => section(heading, list(figures)),
        // Drawn twice, as a wide chart's letters would shrink with it on a phone.
        Block::Chart(chart) => format!(
            "<figure class=\"wide\">\n{}</figure>\n<figure class=\"narrow\">\n{}</figure>",
            chart.to_svg(WIDE),
            chart.to_svg(NARROW)
        ),
        Block::Table { heading, table } => section(heading, rows(table)),
    }
}

fn list(Figures { rows, caveats }: &Figures) -> String {
    let row = |(name, figure): &(&str, Text)| {
        format!("<div><dt>{name}</dt><dd>{}</dd></div>\n", spans(figure))
    };
    let caveat = |it: &String| format!("<p class=\"warning\">{}</p>\n", escaped(it));
    let rows: String = rows.iter().map(row).collect();
    format!("<dl>\n{rows}</dl>\n{}", caveats.iter().map(caveat).collect::<String>())
}

fn rows(table: &Table) -> String {
    let row = |(place, cells): (usize, &Vec<Text>)| {
        let tag = if place == 0 { "th" } else { "td" };
        let cell = |(cell, align): (&Text, &Align)| {
            let class = if *align == Align::Right { " class=\"number\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", spans(cell))
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&table.aligns).map(cell).collect::<String>())
    };
    let rows: String = table.rows.iter().enumerate().map(row).collect();
    format!("<table>\n{rows}</table>\n")
}

fn spans(text: &Text) -> String {
    let span = |(style, piece): (Style, &str)| {
        let class = match style {
            Style::Faint => "faint",
            Style::Good => "good",
            Style::Bad => "bad",
            Style::Warning => "warning",
            _ => return escaped(piece),
        };
        format!("<span class=\"{class}\">{}</span>", escaped(piece))
    };
    text.pieces().map(span).collect()
}
