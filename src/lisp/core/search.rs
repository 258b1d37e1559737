//! A search by a regular expression that the limits can stop.
//!
//! With look-around, one search can take quadratic time, and the engine has no way to be told to
//! stop. But it keeps asking for its text, and the text can leave by unwinding.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fancy_regex::{Input, Regex};

use crate::guard::{self, Stop};

/// Where the whole match is, then each group.
pub type Spans = Vec<Option<Range<usize>>>;

pub fn search(
    regex: &Regex,
    text: &str,
    from: usize,
) -> Result<fancy_regex::Result<Option<Spans>>, Stop> {
    let text = Watched(text);
    let found = catch_unwind(AssertUnwindSafe(|| {
        let found = regex.captures_from_pos(&text, from)?;
        Ok(found.map(|found| (0..found.len()).map(|group| found.get(group)).collect()))
    }));
    found.map_err(|cause| cause.downcast().map_or_else(|panic| resume_unwind(panic), |stop| *stop))
}

struct Watched<'a>(&'a str);

impl Input for Watched<'_> {
    type Match<'t>
        = Range<usize>
    where
        Self: 't;

    fn as_bytes(&self) -> &[u8] {
        if cfg!(panic = "unwind")
            && let Err(stop) = guard::check()
        {
            resume_unwind(Box::new(stop));
        }
        self.0.as_bytes()
    }

    fn len(&self) -> usize {
        self.as_bytes().len()
    }

    fn is_char_boundary(&self, at: usize) -> bool {
        self.0.is_char_boundary(at)
    }

    fn is_ascii(&self) -> bool {
        self.0.is_ascii()
    }

    fn prev_codepoint_ix(&self, at: usize) -> usize {
        self.0.prev_codepoint_ix(at)
    }

    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }

    fn advance_position(&self, at: usize) -> usize {
        self.0.advance_position(at)
    }
}
