//! The prompt, in a real pseudo-terminal.

#![cfg(unix)]

use crate::common;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rexpect::process::PtyProcess;

struct Prompt {
    _process: PtyProcess,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    bytes: Vec<u8>,
}

impl Prompt {
    fn open(folder: &Path, env: &[(&str, &str)]) -> Self {
        let mut command = common::command_in(folder, common::PROGRAM);
        command.env("TERM", "xterm").envs(env.iter().copied());
        Self::start(command, "\n>")
    }

    fn start(command: std::process::Command, ending: &str) -> Self {
        let process = PtyProcess::new(command).unwrap();
        let (mut display, keyboard) =
            (process.get_file_handle().unwrap(), process.get_file_handle().unwrap());
        let (send, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = display.read(&mut buffer)
                && send.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        let mut prompt = Self {
            _process: process,
            keyboard,
            output,
            screen: vt100::Parser::new(200.try_into().unwrap(), 80.try_into().unwrap(), 0),
            bytes: Vec::new(),
        };
        prompt.wait_for(ending);
        prompt
    }

    fn text(&self) -> String {
        self.screen.screen().contents().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
    }

    /// Waits until the screen ends with `ending`.
    #[track_caller]
    fn wait_for(&mut self, ending: &str) {
        while !self.text().trim_end().ends_with(ending) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("no {ending:?} at the end of:\n{}", self.text())
            };
            self.screen.process(&bytes);
            self.bytes.extend(bytes);
        }
    }

    #[track_caller]
    fn press(&mut self, keys: &str, ending: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.wait_for(ending);
    }

    fn has_colour(&self) -> bool {
        regex::bytes::Regex::new(r"\x1b\[[0-9;]*m").unwrap().is_match(&self.bytes)
    }
}

fn prompt() -> (Prompt, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Prompt::open(folder.path(), &[]), folder)
}

#[test]
fn entries_span_lines_with_indentation_and_there_is_a_way_out() {
    let (mut prompt, _folder) = prompt();
    prompt.press("fn f(x) {\rx + 1\r}\r", "> fn f(x) {\n    x + 1\n  }\n>");
    prompt.press("(f\r41)\r", "> (f\n    41)\n42\n>");
    prompt.press("[1,\r\r\r", "^\n>");
    prompt.press("(f", "(f x)");
    prompt.press("\x03", "\n>");
    prompt.press("ans\r", "42\n>");
    assert!(prompt.has_colour());
}

#[test]
fn a_paste_runs_entry_by_entry_and_cards_get_their_symbols() {
    let (mut prompt, _folder) = prompt();
    prompt.press(
        "\x1b[200~let a = 1\n(def b\n  (inc a))\n:rhai\n[b, \"JC\"]\x1b[201~\r",
        "[2, J♣]\nrhai>",
    );
}

#[test]
fn a_pasted_transcript_runs_without_its_labels_and_answers() {
    let (mut prompt, _folder) = prompt();
    prompt.press("\x1b[200~> let a = 20\n> a + 1\nexit(3)\n> (* 2 ans)\n0\x1b[201~\r", "21\n42\n>");
}

#[test]
fn what_an_editor_gives_is_run_and_can_be_recalled() {
    let folder = tempfile::tempdir().unwrap();
    let mut prompt = Prompt::open(folder.path(), &[("VISUAL", "echo 6 '*' 7 >")]);
    prompt.press(":edit\r", "42\n>");
    prompt.press("\x1b[A", "> 6 * 7");
}

#[test]
fn lines_that_are_typed_ahead_all_run() {
    let (mut prompt, _folder) = prompt();
    prompt.press("5 + 5\r6 + 6\r", "10\n> 6 + 6\n12\n>");
}

#[test]
fn tab_completes_in_the_spelling_of_the_language_and_a_call_shows_its_signature() {
    let (mut prompt, _folder) = prompt();
    prompt.press("let my_hand = [7]\r", "[7]\n>");
    prompt.press("(approx\t my-h\t", "> (approx-average? my-hand   (approx-average? hand)");
    prompt.press(")\r", "true\n>");
    prompt.press("contains_r\t(", "> contains_round(   contains_round(played, round)");
    prompt.press("\x15:va\t\r", "my_hand = [7]\n>");
}

#[test]
fn a_pass_stays_on_the_screen_until_enter_is_pressed() {
    let (mut prompt, _folder) = prompt();
    prompt.press(":learn card-games\r", "}\nlearn>");
    prompt.press("fn rounds(n) { [n, 1 + n, 2 + n] }\r", "Press Enter to go on to step 2.\nlearn>");
    assert!(prompt.text().contains("[n, n + 1, n + 2]") && !prompt.text().contains("Step 2"));

    prompt.press("rounds(4)\r", "[4, 5, 6]\nPress Enter to go on to step 2.\nlearn>");
    prompt.press("\r", "}\nlearn>");
    assert!(prompt.text().contains("Step 2: concat_rounds in Rhai"));

    prompt.press("\r6 * 7\r", "42\nlearn>");
    assert_eq!(prompt.text().matches("Step 2").count(), 1);
}

#[test]
fn ctrl_c_stops_an_entry_and_keeps_the_variables() {
    let (mut prompt, _folder) = prompt();
    prompt.press("let kept = 7\r", "= 7\n>");
    for endless in ["print(6 * 7); loop {}", "(do (println (* 6 7)) (count (range)))"] {
        prompt.press(&format!("{endless}\r"), "\n42");
        prompt.press("\x03", "^\n>");
    }
    assert_eq!(prompt.text().matches("error: interrupted").count(), 2);
    prompt.press("(range)\r", "…)\n>");
    prompt.press("kept\r", "\n7\n>");
}

#[test]
fn ctrl_c_takes_back_what_was_written_since_a_person_last_typed() {
    let (mut prompt, _folder) = prompt();
    prompt.press(
        "(do (deposit 1) (println (* 6 7)) (read-line) (deposit 2) (println 7) (count (range)))\r",
        "\n42",
    );
    prompt.press("go\r", "\n7");
    prompt.press("\x03", "1 change to the log was taken back\n>");
    prompt.press("bankroll().balance + 100\r", "\n101\n>");
}

#[test]
fn ctrl_c_twice_still_lets_a_script_take_its_writes_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = common::command_in(folder.path(), common::PROGRAM);
    command.args(["-e", "for n in 1..=50 { deposit(n); } print(6 * 7); loop {}"]);

    let mut script = Prompt::start(command, "42");
    script.press("\x03\x03", "50 changes to the log were taken back");
}

#[test]
fn history_survives_a_kill_and_two_prompts_at_once() {
    let (mut first, folder) = prompt();
    let mut second = Prompt::open(folder.path(), &[]);
    first.press("\"a\\\\n\" +\r1\r", "1\"\n>");
    second.press("print(6 * 7); loop {}\r", "\n42");
    drop((first, second));
    let mut third = Prompt::open(folder.path(), &[]);
    third.press("\x10", "loop {}");
    third.press("\x10", "> \"a\\\\n\" +\n    1");
}

#[test]
fn history_that_cannot_be_written_warns_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut prompt = Prompt::open(folder.path(), &[("CARDSH_HOME", "/dev/null/home")]);
    prompt.press("1 + 1\r", "2\n>");
    prompt.press("1 + 2\r", "3\n>");
    assert_eq!(prompt.text().matches("warning").count(), 1);
}

#[test]
fn the_init_script_runs_and_colour_can_be_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("home")).unwrap();
    std::fs::write(folder.path().join("home/init.clj"), "(def seat 3)").unwrap();
    for setting in [("NO_COLOR", "1"), ("TERM", "dumb")] {
        let mut prompt = Prompt::open(folder.path(), &[setting]);
        prompt.press("oops\r", "^^^^\n>");
        prompt.press("seat + 1\r", "4\n>");
        assert!(!prompt.has_colour(), "{setting:?}");
    }
}

#[test]
fn a_terminal_without_line_editing_takes_entries_of_several_lines() {
    let folder = tempfile::tempdir().unwrap();
    for terminal in ["emacs", "cons25", "dumb"] {
        let mut prompt = Prompt::open(folder.path(), &[("TERM", terminal)]);
        prompt.press("(+ 40\r", ".");
        prompt.press("2)\r", "42\n>");
    }
}

/// The screen as an SVG, a `text` element for each run of one colour.
fn picture(screen: &vt100::Screen, rows: u16) -> String {
    const PALETTE: [&str; 8] =
        ["#8b949e", "#ff7b72", "#7ee787", "#e3b341", "#79c0ff", "#d2a8ff", "#56d4dd", "#e6edf3"];
    let (width, height) = (80 * 9 + 32, rows * 20 + 24);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" \
         font-size=\"15\" xml:space=\"preserve\">\n<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#161b22\"/>\n"
    );
    let colour = |cell: &vt100::Cell| match cell.fgcolor() {
        vt100::Color::Idx(index) => PALETTE[usize::from(index % 8)],
        _ => PALETTE[if cell.dim() { 0 } else { 7 }],
    };
    for row in 0..rows {
        let cells: Vec<_> = (0..80)
            .map(|column| (column, screen.cell(row, column).unwrap()))
            .filter(|(_, cell)| cell.has_contents())
            .collect();
        for run in cells.chunk_by(|a, b| colour(a.1) == colour(b.1)) {
            let text: String = run.iter().map(|(_, cell)| cell.contents()).collect();
            let (x, y, text) = (
                16 + 9 * run[0].0,
                27 + 20 * row,
                text.replace('&', "&amp;").replace('<', "&lt;").replace(' ', "\u{a0}"),
            );
            svg.push_str(&format!(
                "<text x=\"{x}\" y=\"{y}\" fill=\"{}\">{text}</text>\n",
                colour(run[0].1)
            ));
        }
    }
    svg + "</svg>\n"
}

#[test]
fn the_picture_in_the_readme_is_a_real_run() {
    let (mut prompt, _folder) = prompt();
    prompt.press("let hand = [2, 3, 4, 8, 8]\r", "8]\n>");
    prompt.press("(approx-average? hand)\r", "true\n>");
    prompt.press("deal(1).hands[1]\r", "]\n>");
    prompt.press(":explain game_value(ans)\r", "Clubs\n>");
    prompt.press(
        "add_session(#{date: \"2026-03-06\", venue: \"Aria\", hours: 4, net: 315}).net\r",
        "315\n>",
    );
    prompt.press("(rainbow 2", "(rainbow 2   (rainbow size list)");
    let svg = picture(prompt.screen.screen(), prompt.text().trim_end().lines().count() as u16);
    if std::env::var_os("UPDATE_PICTURE").is_some() {
        std::fs::write("docs/prompt.svg", &svg).unwrap();
    }
    assert!(
        std::fs::read_to_string("docs/prompt.svg").unwrap() == svg,
        "run this test with UPDATE_PICTURE=1"
    );
}

fn import_at_terminal(folder: &Path, flags: &[&str], ending: &str) -> Prompt {
    let mut command = common::command_in(folder, common::PROGRAM);
    command.args(["import", "a.csv"]).args(flags);
    Prompt::start(command, ending)
}

fn stored_sessions(folder: &Path) -> String {
    let mut command = common::command_in(folder, common::PROGRAM);
    command.args(["-e", "for s in sessions() { print(`${s.date} ${s.net}`) }"]);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn an_import_asks_each_choice_and_then_names_the_flags() {
    let folder = tempfile::tempdir().unwrap();
    let sheet = "Day,Player,Net\n03/04,Ann Lee,20\n03/04,Ben,-20\n";
    std::fs::write(folder.path().join("a.csv"), sheet).unwrap();

    let mut asked = import_at_terminal(folder.path(), &[], "The month comes first\nWhich?");
    asked.press("3\r", "Ctrl-D to leave.\nWhich?");
    asked.press("2\r", "The year of the first date:");
    asked.press("2025\r", "Your name …\nWhich?");
    assert!(asked.text().contains("Ann Lee: 1 session, +20"), "{}", asked.text());
    asked.press("ann lee\r", "--player 'Ann Lee'");
    assert!(asked.text().contains("--dates mdy --year 2025"));
    assert_eq!(stored_sessions(folder.path()), "2025-03-04 20\n");
}

#[test]
fn a_reading_in_doubt_is_shown_changed_and_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let write = |rows: &str| {
        let sheet = format!("Date,Result,Rake,Table\n2026-01-02,50,4,7\n{rows}");
        std::fs::write(folder.path().join("a.csv"), sheet).unwrap();
    };
    let review = "Store it so? [y/N, a number, or c to change it]";
    write("2026-01-09,-20,6,3\n2026-01-16,5,1,7\n");

    let mut declined = import_at_terminal(folder.path(), &[], review);
    assert!(declined.text().contains("result = Result: 3 sessions, +35"), "{}", declined.text());
    assert!(declined.text().contains("1. The result is Result − Rake: 3 sessions, +24"));
    declined.press("\r", "nothing was imported");
    import_at_terminal(folder.path(), &[], review).press("\x03", "interrupted");
    assert_eq!(stored_sessions(folder.path()), "");

    let mut asked = import_at_terminal(folder.path(), &[], review);
    asked.press("c\r", "Which?");
    asked.press("result\r", "or none):");
    asked.press("Result - Rakke\r", review);
    assert!(asked.text().contains("did you mean Rake?"), "{}", asked.text());
    asked.press("1\r", &format!("result = Result − Rake: 3 sessions, +24\n{review}"));
    asked.press("y\r", "--column 'net=Result - Rake' --yes");
    assert_eq!(stored_sessions(folder.path()), "2026-01-02 46\n2026-01-09 -26\n2026-01-16 4\n");

    write("2026-01-10,-20,6,3\n2026-01-16,5,1,7\n");
    let mut again =
        import_at_terminal(folder.path(), &[], "Keep in the log: 4 sessions, -2\nWhich?");
    again.press("1\r", "--gone delete");
    assert_eq!(stored_sessions(folder.path()), "2026-01-02 46\n2026-01-10 -26\n2026-01-16 4\n");
}
