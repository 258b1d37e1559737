//! What was found but not read, and why.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use super::HandId;
use crate::platform::text::one_line;

/// So many places are kept for each reason.
const MOST_PLACES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    /// What went into the pot is not what came out.
    Unbalanced,
    /// A hand's header, seats or cards make no sense, or a line that moves money.
    Unreadable,
    /// A summary does not tell what the hero paid and won.
    UnclearSummary,
    /// No file has the rest of the hand.
    CutOff,
    Cancelled,
    /// A summary was written while the hero was still playing, or is cut off.
    Unfinished,
    OtherGame(&'static str),
    /// This and those below count files.
    OtherSite(&'static str),
    OtherLanguage(&'static str),
    ZipInZip,
}

impl Why {
    /// Whether the hero's money may be missing from a total for no good reason.
    pub fn is_doubt(self) -> bool {
        matches!(self, Self::Unbalanced | Self::Unreadable | Self::UnclearSummary | Self::ZipInZip)
    }

    /// Whether it is a sound history of a kind that cardsh does not read.
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::OtherGame(_) | Self::OtherSite(_) | Self::OtherLanguage(_))
    }
}

/// It prints as `#260000000001 in a.txt`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// For one in a zip, the zip's path and then its own.
    pub file: Rc<str>,
    /// The hand's or the tournament's, with its letters.
    pub number: Option<String>,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = &self.number {
            write!(out, "#{number} in ")?;
        }
        out.write_str(&one_line(&self.file))
    }
}

/// All that was left out for one reason. It prints as
/// `1 hand that does not balance (#260000000001 in a.txt)`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeftOut {
    pub why: Why,
    pub count: usize,
    /// The first few.
    pub places: Vec<Place>,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([one, many], name) = match self.why {
            Why::Unbalanced => (["hand that does not balance", "hands that do not balance"], ""),
            Why::Unreadable => (["hand that cannot be read", "hands that cannot be read"], ""),
            Why::UnclearSummary => {
                (["summary whose result is unclear", "summaries whose results are unclear"], "")
            }
            Why::CutOff => (["hand that is cut off", "hands that are cut off"], ""),
            Why::Cancelled => (["cancelled hand", "cancelled hands"], ""),
            Why::Unfinished => (["unfinished summary", "unfinished summaries"], ""),
            Why::OtherGame(game) => (["history of ", "histories of "], game),
            Why::OtherSite(site) => (["file from ", "files from "], site),
            Why::OtherLanguage(language) => (["file in ", "files in "], language),
            Why::ZipInZip => (["zip inside a zip", "zips inside a zip"], ""),
        };
        let what = if self.count == 1 { one } else { many };
        let places: Vec<_> = self.places.iter().map(Place::to_string).collect();
        let more = if self.count > places.len() { ", …" } else { "" };
        write!(out, "{} {what}{name} ({}{more})", self.count, places.join(", "))
    }
}

/// Counts what is left out. A broken hand waits, since another file may have it whole.
#[derive(Default)]
pub(super) struct Omissions {
    counted: Vec<LeftOut>,
    broken: BTreeMap<HandId, (Why, Rc<str>)>,
}

impl Omissions {
    pub fn count(&mut self, why: Why, file: &Rc<str>, number: Option<String>) {
        let index = self.counted.partition_point(|it| it.why < why);
        if self.counted.get(index).is_none_or(|it| it.why != why) {
            self.counted.insert(index, LeftOut { why, count: 0, places: Vec::new() });
        }

        let left_out = &mut self.counted[index];
        left_out.count += 1;
        if left_out.places.len() < MOST_PLACES {
            left_out.places.push(Place { file: Rc::clone(file), number });
        }
    }

    /// Of two broken copies, the one that is not merely cut off tells more.
    pub fn note_broken(&mut self, id: HandId, why: Why, file: &Rc<str>) {
        if why != Why::CutOff || !self.broken.contains_key(&id) {
            self.broken.insert(id, (why, Rc::clone(file)));
        }
    }

    pub fn note_whole(&mut self, id: HandId) {
        self.broken.remove(&id);
    }

    /// The doubts come first.
    pub fn finish(mut self) -> Vec<LeftOut> {
        for (id, (why, file)) in std::mem::take(&mut self.broken) {
            self.count(why, &file, Some(id.to_string()));
        }
        self.counted
    }
}
