//! One player in a hand.

use crate::histories::Conduct;
use crate::histories::scan::{self, Cents, find_last, number};

#[derive(Default)]
pub struct Seat<'a> {
    pub name: &'a [u8],
    pub(super) opening: Opening,
    pub number: i64,
    pub(super) stack: Cents,
    pub put_in: Cents,
    /// The part of `put_in` that others had to match, unlike an ante.
    pub live: Cents,
    pub(super) live_on_street: Cents,
    pub collected: Cents,
    /// From cash-outs and insurance, which stand outside the pot.
    pub beside_pot: Cents,
    pub bounties: Cents,
    /// As they are written; empty if they are not known.
    pub cards: &'a [u8],
    /// Whether the history was written for this player.
    pub is_dealt_to: bool,
    /// A player who sits out has a seat too.
    pub is_playing: bool,
    pub has_posted_big_blind: bool,
    pub has_acted: bool,
    pub has_folded: bool,
    pub has_shown: bool,
    pub(super) is_marked_all_in: bool,
    pub conduct: Conduct,
}

impl Seat<'_> {
    pub fn is_all_in(&self) -> bool {
        self.is_marked_all_in || self.put_in >= self.stack
    }

    pub fn is_left(&self) -> bool {
        self.is_playing && !self.has_folded
    }

    pub(super) fn add_live(&mut self, amount: Cents) {
        self.put_in += amount;
        self.live += amount;
        self.live_on_street += amount;
    }
}

/// `Seat 2: Rage (LOM) ($2.23 in chips, $1 bounty) is sitting out`. A name may hold anything, so
/// this is read from the right.
#[inline]
pub(super) fn seat_in(line: &[u8]) -> Option<Seat<'_>> {
    let (number, rest) = number(line.strip_prefix(b"Seat ")?)?;
    let rest = rest.strip_prefix(b": ")?;

    let rest = match rest.strip_suffix(b" in chips)") {
        Some(rest) => rest,
        None => &rest[..find_last(rest, " in chips")?],
    };
    let bracket = rest.iter().rposition(|byte| *byte == b'(')?;
    let (stack, _) = scan::amount(&rest[bracket + 1..])?;
    let name = rest[..bracket].trim_ascii();
    let opening = Opening::of(name, rest.trim_ascii_start());
    Some(Seat { name, opening, number, stack, ..Seat::default() })
}

/// Up to eight bytes from the start of a name, so that one comparison rules out most seats.
#[derive(Default)]
pub(super) struct Opening {
    bytes: u64,
    mask: u64,
}

impl Opening {
    /// `text` begins with the name.
    fn of(name: &[u8], text: &[u8]) -> Self {
        let mask = if name.len() < 8 { (1 << (8 * name.len())) - 1 } else { u64::MAX };
        Self { bytes: first_bytes(text) & mask, mask }
    }

    pub fn fits(&self, first_bytes: u64) -> bool {
        first_bytes & self.mask == self.bytes
    }
}

/// The first eight, with zeros for any that are missing.
#[inline]
pub(super) fn first_bytes(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => text.iter().rfold(0, |later, byte| later << 8 | u64::from(*byte)),
    }
}
