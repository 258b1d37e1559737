//! The keys of the maps that built-ins take and give, for completion.

use super::track::{bankroll, files as log_files, live, records};
use super::{files, showing, skat, skat_play};
use crate::track::Filter;
use crate::track::import::ImportOptions;

pub fn keys_taken(builtin: &str) -> Vec<&'static str> {
    match builtin {
        "sit" => live::SIT_KEYS.into(),
        "add_session" | "edit_session" => {
            records::SESSION_KEYS.into_iter().filter(|it| !["id", "state"].contains(it)).collect()
        }
        "deposit" | "withdraw" | "expense" | "bonus" => bankroll::KEYS.into(),
        "sessions" | "played_rounds" | "transactions" | "bankroll" | "stats" | "stats_by"
        | "risk_of_ruin" | "plot" | "save_plot" | "report" => {
            [&Filter::KEYS[..], &["fields"]].concat()
        }
        "import_csv" => [&ImportOptions::NAMES[..], &log_files::MORE_OPTIONS].concat(),
        "export_csv" => vec!["transactions"],
        "read_csv" => files::CSV_OPTIONS.into(),
        "chart" | "save_chart" => showing::OPTIONS.into(),
        "skat_score" => skat::SCORE_KEYS.into(),
        "skat_solve" => skat_play::DEAL_KEYS.into(),
        "skat_advice" => vec!["seat"],
        "skat_table" => vec!["scoring"],
        _ => Vec::new(),
    }
}

/// The keys of a built-in's record, and whether it gives a list of such records.
pub fn keys_given(builtin: &str) -> (&'static [&'static str], bool) {
    let keys: &[&str] = match builtin {
        "sit" | "rebuy" | "status" | "cash_out" | "add_session" | "edit_session" | "session"
        | "sessions" => &records::SESSION_KEYS,
        "stats" | "stats_by" => &records::STATS_KEYS,
        "bankroll" => &records::BANKROLL_KEYS,
        "transactions" => &records::TRANSACTION_KEYS,
        _ => &[],
    };
    (keys, matches!(builtin, "sessions" | "stats_by" | "transactions"))
}
