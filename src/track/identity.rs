//! Permanent identities, and the fingerprints by which a row is known again.
//!
//! Both are stored, so neither the hash nor what it is fed may ever change.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::{Amount, Session, Transaction};

/// What an item is known by in every log and export.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Uid(pub i64);

impl Uid {
    /// The identity of the `nth` item that came from `source`. It is the same on every machine.
    pub fn derived(source: i64, nth: i64) -> Self {
        Self(Fingerprint::new().number(Some(source)).number(Some(nth)).finish())
    }

    pub fn read(text: &str) -> Option<Self> {
        let digits = text.strip_prefix(['u', 'U']).filter(|digits| digits.len() == 16)?;
        u64::from_str_radix(digits, 16).ok().map(|bits| Self(bits as i64))
    }
}

/// The letter keeps a spreadsheet from taking it for a number.
impl fmt::Display for Uid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "u{:016x}", self.0)
    }
}

/// FNV-1a.
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        self
    }

    pub fn number(&mut self, number: Option<i64>) -> &mut Self {
        self.bytes(&number.unwrap_or(i64::MIN).to_le_bytes())
    }

    pub fn text(&mut self, text: Option<impl fmt::Display>) -> &mut Self {
        let _ = text.map(|text| write!(self, "{text}"));
        // No UTF-8 holds this byte, so texts cannot run into each other.
        self.bytes(&[0xff])
    }

    pub fn finish(&self) -> i64 {
        self.0 as i64
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}

impl Session {
    /// Of all but its own fields, which an import may leave out.
    pub fn fingerprint(&self) -> i64 {
        let Session { labels, play, .. } = self;
        let mut print = Fingerprint::new();
        print.text(Some(self.date));
        for moment in [&self.start, &self.end] {
            print.text(moment.as_ref().map(|moment| moment.local));
        }
        for length in [self.played, Some(self.breaks)] {
            print.number(length.map(|length| length.as_secs()));
        }
        for amount in [self.buy_in, self.cash_out, Some(self.net)] {
            print.number(amount.map(Amount::cents));
        }
        print.text(self.currency);
        for label in [&labels.venue, &labels.game, &labels.stakes, &labels.kind, &labels.note] {
            print.text(label.as_ref());
        }
        for names in [&labels.tags, &play.tables] {
            print.number(Some(names.len() as i64));
            for name in names {
                print.text(Some(name));
            }
        }
        for &round in &play.rounds {
            print.number(Some(round));
        }
        for hand in &play.hands {
            print.text(Some(&hand.cards)).number(hand.round);
            // A hand without these has the fingerprint that it had before there were any.
            if hand.board.is_some() || hand.against.is_some() || hand.position.is_some() {
                print.text(Some(hand.name()));
            }
            print.number(hand.net.map(Amount::cents)).text(hand.note.as_ref());
        }
        print.finish()
    }
}

impl Transaction {
    pub fn fingerprint(&self) -> i64 {
        let mut print = Fingerprint::new();
        print.text(Some(self.kind.name())).text(Some(self.date)).number(Some(self.amount.cents()));
        print.text(self.currency).text(self.note.as_ref()).text(Some(self.tags.join(",")));
        print.finish()
    }
}
