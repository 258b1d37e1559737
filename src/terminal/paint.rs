//! What each style looks like.

use colored::{Color, Colorize};
use console::Term;

use crate::report::{Style, Text};

/// Whether colour is wanted on a stream, by the conventions that programs share.
pub fn wants_colour(is_terminal: bool) -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    is_terminal && !is_dumb && !is_refused && (!cfg!(windows) || turn_on_escape_codes())
}

/// The classic Windows console prints escape codes raw until it is asked whether it has colours.
fn turn_on_escape_codes() -> bool {
    [Term::stdout(), Term::stderr()].iter().any(|stream| stream.features().colors_supported())
}

/// The piece with its escape codes. Whether to use them is the caller's decision.
pub fn painted(style: Style, piece: &str) -> String {
    const RAINBOW: [u8; 7] = [196, 208, 178, 34, 33, 63, 129];
    colored::control::set_override(true);
    match style {
        Style::Plain | Style::Fold => return piece.to_owned(),
        Style::Strong | Style::BlackSuit => piece.bold(),
        Style::Faint | Style::Rule => piece.dimmed(),
        Style::Good => piece.green().bold(),
        Style::Bad => piece.red(),
        Style::RedSuit => piece.red().bold(),
        Style::Warning => piece.yellow(),
        Style::Number => piece.cyan(),
        Style::Quoted => piece.green(),
        Style::Keyword => piece.magenta(),
        Style::Code => piece.bright_blue(),
        Style::Marked => piece.bold().underline(),
        Style::Rainbow(band) => piece.color(Color::AnsiColor(RAINBOW[band % RAINBOW.len()])),
    }
    .to_string()
}

pub fn paint(text: &Text, in_colour: bool) -> String {
    if in_colour {
        text.pieces().map(|(style, piece)| painted(style, piece)).collect()
    } else {
        text.to_string()
    }
}
