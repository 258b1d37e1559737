//! What `:help` says by itself. It fits on a screen of 80 × 24.

use crate::platform::terminal_or_page;
use crate::report::{Style, Text};

const ENTRIES: &str = "Type Rhai, as in `rounds(27)`, or Lisp, as in `(rounds 27)`. The last result is \
                       `ans`. Tab completes; an open bracket carries an entry on; Ctrl-C drops or stops one.";

/// For whom, what to type here, and where else to go.
#[rustfmt::skip]
const BEGINNINGS: [(&str, &str, &str); 4] = [
    ("Poker", ":help table, :help poker", terminal_or_page("cardsh import, cardsh report", "the Log screen")),
    ("Skat", ":help skat", terminal_or_page("cardsh drill, cardsh skat Ann Ben Cy", "the Skat screen")),
    ("Learning", ":learn", terminal_or_page("cardsh learn", "the Learn screen")),
    ("Teaching", ":help exercises", terminal_or_page("cardsh learn --new, cardsh check", "your course file, under Learn")),
];

const MORE_HELP: [(&str, &str); 3] = [
    (":help functions", "all the functions, by topic"),
    (":help commands", "what each command does"),
    (":help NAME", "one function, topic or command"),
];

pub fn overview(commands: &[&str]) -> Text {
    let beginnings = BEGINNINGS.map(|(who, here, elsewhere)| {
        let here = Text::plain(format!("  {who:10}")).with(Style::Keyword, here);
        here.with(Style::Plain, format!("; or {elsewhere}"))
    });
    let more_help = MORE_HELP.map(|(usage, about)| {
        Text::styled(Style::Keyword, format!("  {usage:17}")).with(Style::Plain, about)
    });
    let commands = Text::prose(&commands.join(" ")).indented(Style::Plain, "  ");

    let parts = [
        headed("Where to begin", beginnings.into()),
        Text::prose(ENTRIES),
        headed("More help", more_help.into()),
        headed("Commands", vec![commands]),
    ];
    Text::join(parts, "\n\n")
}

fn headed(title: &str, lines: Vec<Text>) -> Text {
    Text::join([Text::styled(Style::Strong, title), Text::join(lines, "\n")], "\n")
}
