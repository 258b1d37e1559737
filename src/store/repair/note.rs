//! What a repair leaves in the log for later merges. Its names in serde are part of the log's format.

use serde::{Deserialize, Serialize};

use super::super::history::Item;
use crate::track::Uid;

/// It reaches other logs, and tells them that a change may lack some of its versions. All its ids
/// and numbers are those of the log that was repaired.
#[derive(Serialize, Deserialize)]
pub struct LossNote {
    /// The repair's own change, which only that log has.
    pub repair: Uid,
    /// The change that holds the versions which the repair has made.
    pub mending: i64,
    pub items: Vec<LostItem>,
    /// The changes that stand in for lost ones.
    pub stand_ins: Vec<i64>,
    /// Whether no change's own row was lost.
    pub has_all_changes: bool,
    /// Whether a lost change without a stand-in is known to have been undone.
    pub are_others_undone: bool,
}

#[derive(Serialize, Deserialize)]
pub struct LostItem {
    pub kind: String,
    pub number: i64,
    /// The change that had written it last.
    pub last: Option<i64>,
    pub is_deleted: bool,
}

impl Item for LossNote {
    const KIND: &'static str = "loss";
}
