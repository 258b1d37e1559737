//! The command line's grammar. release/man.rs compiles it too, so it may import only `phrases`.
//!
//! `flags.rs` says which of the general flags each command takes.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, Subcommand};

use crate::phrases::Tongue;

const EXAMPLES: &str = "\
Examples:
  cardsh                                 start the prompt
  cardsh -e 'rounds(27)'                 run Rhai, and print the value
  cardsh -e '(rounds 27)' --json         run Lisp, and print JSON
  cardsh run tour                        run a bundled script
  cardsh run bid < hands.txt             answer one Skat hand a line
  cardsh lint                            find the slips in your scripts
  cardsh run --dry-run mine              try one, and change nothing
  cardsh learn card-games --lisp         take a course
  cardsh skat Ann Ben Cy                 keep a Skat list
  cardsh import sessions.csv --dry-run   see how a spreadsheet would be read
  cardsh report                          see how your poker is going

Exit status: 0; 1 if a script or a check failed; 2 for wrong usage; 130 after Ctrl-C.
CARDSH_HOME sets the folder for the history, the log and course progress.";

/// A scriptable shell for card players, in Rhai and a Clojure-flavoured Lisp.
#[derive(Debug, Parser)]
#[command(name = "cardsh", version, after_help = EXAMPLES)]
#[command(
    override_usage = "cardsh [OPTIONS]\n       cardsh [OPTIONS] FILE [ARGS]...\n       cardsh [OPTIONS] COMMAND"
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Run this code and print its value; repeat it to run several entries in one shell
    #[arg(short, long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub entries: Vec<String>,

    /// Print values as JSON
    #[arg(long, global = true)]
    pub json: bool,

    /// Read all code as Lisp
    #[arg(long, global = true, conflicts_with = "rhai")]
    pub lisp: bool,

    /// Read all code as Rhai
    #[arg(long, global = true)]
    pub rhai: bool,

    /// Have built-ins show their working
    #[arg(long, global = true)]
    pub explain: bool,

    /// Show each step that your code takes
    #[arg(long, global = true)]
    pub trace: bool,

    /// Speak of Skat in English or German: the drill, the table, scores and advice
    #[arg(long, global = true, value_name = "en|de", default_value = "en", value_parser = tongue)]
    pub lang: Tongue,

    /// Stop any entry or script that runs for longer
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Stop any entry or script that needs more memory
    #[arg(long, global = true, value_name = "MB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    pub max_memory: u32,

    /// Keep the log in this file [default: CARDSH_DB, or log.db in the data folder]
    #[arg(long, global = true, value_name = "FILE")]
    pub db: Option<PathBuf>,

    /// Change neither the log nor any file, and show what would have changed
    #[arg(long, global = true)]
    pub dry_run: bool,

    /// Do without the init scripts and the house rules in the data folder
    #[arg(long, global = true)]
    pub no_init: bool,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run a script by its path or name; alone, list the scripts
    Run {
        /// Run it again, on a copy of the log, whenever it or a file that it has read is saved
        #[arg(long, requires = "words")]
        watch: bool,
        /// The script, then its own arguments; --db and --dry-run are cardsh's, up to --
        #[arg(value_name = "SCRIPT", trailing_var_arg = true)]
        words: Vec<String>,
    },

    /// Run the tests in *_test.rhai and *_test.clj files, each on a throwaway log, with files written only in memory
    Test {
        /// Files, or folders to look in [default: the working folder]
        paths: Vec<PathBuf>,
        /// Run them again on each save
        #[arg(long)]
        watch: bool,
    },

    /// Find the slips in scripts and their modules, without running them
    Lint {
        /// Files, or folders to look in [default: scripts, or else the working folder]
        paths: Vec<PathBuf>,
    },

    /// Serve an editor as a language server, on the standard streams
    Lsp {
        /// Some editors add this
        #[arg(long, hide = true)]
        stdio: bool,
    },

    /// Print the log's figures, bankroll, profit curve and split by venue, or write them as a web page
    Report(Box<Report>),

    /// Add a CSV file, a workbook or a folder of online hands to the log, all or none
    Import(Box<Import>),

    /// Write the log as CSV
    Export {
        /// Where to write it [default: standard output]
        file: Option<PathBuf>,
        /// Write the deposits, withdrawals, expenses and bonuses in place of the sessions
        #[arg(long)]
        transactions: bool,
        /// Write the games of all Skat lists in place of the sessions
        #[arg(long, conflicts_with = "transactions")]
        skat: bool,
        /// Replace the file even if it is not an earlier export of the same kind
        #[arg(long, requires = "file")]
        force: bool,
    },

    /// Write a consistent copy of the log, also while it is in use
    Backup {
        /// A new file, or an earlier backup of this log
        file: PathBuf,
        /// Replace any other file too, except a log that is in use
        #[arg(long)]
        force: bool,
    },

    /// Put a backup in the log's place, and set the present log aside
    Restore {
        /// The backup, which is left as it is
        file: PathBuf,
    },

    /// Save all that is still sound in a damaged log, and name what is lost
    Repair,

    /// Bring in all that has happened in another log
    Merge {
        /// The other log, which is left as it is
        file: PathBuf,
    },

    /// Take a course, step by step; alone, list the courses
    Learn(Learn),

    /// Check a file against every step of a course, or mark a class
    Check(Check),

    /// Prove that a course's starters fail, its solutions pass and its known mistakes are caught
    Verify {
        /// A course's name, or its folder
        course: String,
    },

    /// Keep an evening's Skat list, from the games as they are called; alone, go on with the last
    Skat {
        /// Three or four players, the first dealer first
        names: Vec<String>,
        /// Leave out the tournament bonuses
        #[arg(long, requires = "names")]
        plain: bool,
    },

    /// Practise bidding Skat hands
    Drill {
        /// Deal the same hands as another time
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        /// How many hands to deal
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
        hands: u32,
    },

    /// Print a script that sets up Tab completion in your shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },

    /// Print the function reference, as Markdown
    #[command(hide = true)]
    Reference,

    #[command(external_subcommand)]
    File(Vec<String>),
}

#[derive(Debug, clap::Args)]
pub struct Report {
    /// Write one self-contained web page, with more splits
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Replace that file even if it is not an earlier report
    #[arg(long, requires = "html")]
    pub force: bool,

    /// From this day on
    #[arg(long, value_name = "DATE")]
    pub from: Option<String>,

    /// Up to and including this day
    #[arg(long, value_name = "DATE")]
    pub to: Option<String>,

    /// Only this year
    #[arg(long)]
    pub year: Option<String>,

    /// Only this month, such as 2026-03, or 3 in any year
    #[arg(long)]
    pub month: Option<String>,

    /// Only this venue
    #[arg(long)]
    pub venue: Option<String>,

    /// Only this game
    #[arg(long)]
    pub game: Option<String>,

    /// Only these stakes, such as 1/3
    #[arg(long)]
    pub stakes: Option<String>,

    /// Only this kind, such as cash or tournament
    #[arg(long)]
    pub kind: Option<String>,

    /// Only what has this tag
    #[arg(long)]
    pub tag: Option<String>,

    /// Only what is in this currency, unconverted
    #[arg(long, value_name = "CODE")]
    pub currency: Option<String>,

    /// Only where a field of your own has this value, as in mood=tired; can be repeated
    #[arg(long = "field", value_name = "NAME=VALUE", value_parser = assignment)]
    pub fields: Vec<(String, String)>,
}

#[derive(Debug, clap::Args)]
pub struct Import {
    /// A CSV file or a workbook (.xlsx, .xls, .ods): your own sheet, a tracker's export, a ledger or a group's.
    /// Or hand histories from PokerStars or GGPoker: a file, a folder or a zip
    pub file: PathBuf,

    /// Accept the reading in spite of its doubts, and ask nothing
    #[arg(long, short)]
    pub yes: bool,

    /// Leave out the columns that would become fields of your own
    #[arg(long)]
    pub no_fields: bool,

    /// Whose results to take from a group's file, or whose online hands
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub player: Option<String>,

    /// Whether 4000 means 40.00 or 4,000
    #[arg(long, value_parser = ["cents", "whole"], ignore_case = true)]
    pub unit: Option<String>,

    /// The order of day, month and year in a date such as 03/04/24
    #[arg(long, value_name = "ORDER", value_parser = ["dmy", "mdy", "ymd"], ignore_case = true)]
    pub dates: Option<String>,

    /// The decimal mark in an amount such as 1.234
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"], ignore_case = true)]
    pub decimal: Option<String>,

    /// The currency of rows that name none, such as EUR
    #[arg(long, value_name = "CODE")]
    pub currency: Option<String>,

    /// Which sheet of a workbook to read, by its name or number
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,

    /// The encoding of the text, such as windows-1251 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,

    /// The day of all the rows, in one night's file without dates
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub date: Option<String>,

    /// The year of the first date, where the dates have none
    #[arg(long)]
    pub year: Option<String>,

    /// Whether each result is a session's own, or the total so far
    #[arg(long, value_parser = ["each", "running"], ignore_case = true)]
    pub results: Option<String>,

    /// Whether a row on which nothing was paid or won is a session
    #[arg(long, value_parser = ["keep", "skip"], ignore_case = true)]
    pub zeros: Option<String>,

    /// What becomes of the sessions whose rows the sheet no longer has
    #[arg(long, value_parser = ["delete", "keep"], ignore_case = true)]
    pub gone: Option<String>,

    /// Read a column or a sum as a field, as in 'net=Result - Rake'; can be repeated
    #[arg(long = "column", value_name = "FIELD=HEADER", value_parser = assignment)]
    pub columns: Vec<(String, String)>,
}

#[derive(Debug, clap::Args)]
pub struct Learn {
    /// A course's name, or its folder
    pub course: Option<String>,

    /// List the courses, with your progress in each
    #[arg(long, conflicts_with_all = ["course", "watch", "reset"])]
    pub list: bool,

    /// Work in this file, and have it checked on each save
    #[arg(long, value_name = "FILE", requires = "course")]
    pub watch: Option<PathBuf>,

    /// Start the course again
    #[arg(long, requires = "course")]
    pub reset: bool,

    /// Start a course of your own in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["course", "list", "watch", "reset"])]
    pub new: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("written").args(["csv", "feedback"]).multiple(true)))]
pub struct Check {
    /// A course's name, or its folder
    pub course: String,

    /// A .rhai or .clj file; for a class, several, or their folder
    #[arg(required = true)]
    pub files: Vec<PathBuf>,

    /// Also write the marks to this file
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,

    /// Also write each pupil's feedback to a file in this folder
    #[arg(long, value_name = "FOLDER")]
    pub feedback: Option<PathBuf>,

    /// Replace those files even if they are not as cardsh wrote them
    #[arg(long, requires = "written")]
    pub force: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (field, header) = text.split_once('=').ok_or("write a name, then =, then its value")?;
    Ok((field.to_owned(), header.to_owned()))
}

fn tongue(code: &str) -> Result<Tongue, String> {
    match code {
        "en" => Ok(Tongue::English),
        "de" => Ok(Tongue::German),
        _ => Err("give en or de".to_owned()),
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|it| !it.is_zero()).ok_or("give a number of seconds above zero".to_owned())
}
