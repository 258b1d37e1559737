//! Whether all that went into the pot came out of it.

use memchr::memrchr;

use super::Deal;
use crate::histories::Why;
use crate::histories::scan::{self, Cents, Lines, after, contains, number};

impl Deal<'_> {
    /// Checks the pot against the lines after `*** SUMMARY ***`.
    pub(super) fn balance(&mut self, mut lines: Lines) -> Result<(), Why> {
        let pot_line = lines.find(|line| line.starts_with(b"Total pot ")).ok_or(Why::Unreadable)?;
        let mut may_be_cut = lines.0.is_empty();

        if self.may_withhold_pot {
            let seats_told = self.add_pots_not_awarded(lines.clone());
            let playing = self.seats.iter().filter(|seat| seat.is_playing).count();
            may_be_cut |= seats_told < playing || !matches!(lines.0, [.., b'\n' | b'\r']);
        }

        // GGPoker's tax leaves the pot in most hands, but not in all.
        let kept = self.pot() - self.paid_out;
        match fees(pot_line) {
            Some(Fees { all, tax }) if kept == all || kept == all - tax => Ok(()),
            _ if may_be_cut => Err(Why::CutOff),
            _ => Err(Why::Unbalanced),
        }
    }

    /// At PokerStars, the house keeps what a player wins after cashing out. Gives the number of
    /// seats that the summary tells of.
    fn add_pots_not_awarded(&mut self, summary: Lines) -> usize {
        let mut seats_told = 0;
        for line in summary {
            let Some((number, mut rest)) = line.strip_prefix(b"Seat ").and_then(number) else {
                continue;
            };
            seats_told += 1;

            let seat = self.seats.iter().find(|seat| seat.number == number);
            let Some(seat) = seat.filter(|_| contains(rest, "cashed out)")) else { continue };
            let mut won = 0;
            while let Some((amount, more)) = after(rest, " won (").and_then(scan::amount) {
                won += amount;
                rest = more;
            }
            self.paid_out += (won - seat.collected).max(0);
        }
        seats_told
    }
}

struct Fees {
    all: Cents,
    tax: Cents,
}

/// Those of `Total pot $6.17 | Rake $0.15 | Jackpot $0.07 | Tax $0.02`.
fn fees(pot_line: &[u8]) -> Option<Fees> {
    let mut fees = Fees { all: 0, tax: 0 };
    for part in pot_line.split(|byte| *byte == b'|').skip(1) {
        let part = part.trim_ascii();
        let (amount, _) = scan::amount(&part[memrchr(b' ', part)? + 1..])?;
        fees.all += amount;
        if part.starts_with(b"Tax") {
            fees.tax += amount;
        }
    }
    Some(fees)
}
