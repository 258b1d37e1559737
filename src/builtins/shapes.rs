//! The keys of the maps that built-ins take and give, for completion.

use super::track::records;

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
