//! What each seat did in a hand, from the lines after its header.
//!
//! A line that is not understood is passed over. If it moved money in or out of the pot, the hand
//! then does not balance. If it may have moved a player's money beside the pot, it is unreadable.

mod balance;
mod betting;
mod seat;

use memchr::{memchr, memrchr};

use self::betting::{Action, Payment};
pub use self::seat::Seat;
use self::seat::{first_bytes, seat_in};
use super::header::Terms;
use super::scan::{self, Cents, Lines, after, contains, number};
use super::{PlayedFor, Why, foreign};
use crate::games::cards::Card;

const MOST_SEATS: usize = 10;

/// A hand that balances.
pub struct Deal<'a> {
    pub terms: Terms,
    pub table: &'a [u8],
    /// The number of its seat, which may be empty.
    pub button: Option<i64>,
    /// Clockwise.
    pub seats: Vec<Seat<'a>>,
    /// The index of the seat that posted it live.
    pub small_blind: Option<usize>,
    pub largest_big_blind: Cents,
    pub board: Vec<Card>,
    /// How many of the board's cards had come when the last player acted.
    pub board_at_last_action: usize,
    /// Whether players bet on two boards, which is not to run an all-in twice.
    pub is_played_on_two_boards: bool,
    has_second_board: bool,
    /// The house's money in the pot.
    pub cash_drop: Cents,
    /// What the winners got, or would have but for a cash-out.
    pub paid_out: Cents,
    pub has_cash_out: bool,
    /// After a cash-out at PokerStars, only the summary tells of that player's winnings.
    may_withhold_pot: bool,
    is_after_flop: bool,
    raises_before_flop: u32,
}

impl<'a> Deal<'a> {
    /// `text` is all that follows the header.
    pub fn read(terms: Terms, text: &'a [u8]) -> Result<Self, Why> {
        let mut deal = Self {
            terms,
            table: &[],
            button: None,
            seats: Vec::with_capacity(MOST_SEATS),
            small_blind: None,
            largest_big_blind: 0,
            board: Vec::with_capacity(5),
            board_at_last_action: 0,
            is_played_on_two_boards: false,
            has_second_board: false,
            cash_drop: 0,
            paid_out: 0,
            has_cash_out: false,
            may_withhold_pot: false,
            is_after_flop: false,
            raises_before_flop: 0,
        };

        let mut lines = Lines(text);
        deal.read_seats(&mut lines).ok_or(Why::Unreadable)?;

        while let Some(line) = lines.next() {
            if line.starts_with(b"*** SUMMARY") {
                deal.balance(lines)?;
                return Ok(deal);
            }
            deal.read_line(line).ok_or(Why::Unreadable)?;
        }
        Err(Why::Unreadable)
    }

    pub fn pot(&self) -> Cents {
        self.seats.iter().map(|seat| seat.put_in).sum::<Cents>() + self.cash_drop
    }

    /// Takes the lines up to the last seat's.
    fn read_seats(&mut self, lines: &mut Lines<'a>) -> Option<()> {
        let mut ahead = lines.clone();
        while let Some(line) = ahead.next() {
            if let Some(seat) = seat_in(line) {
                (self.seats.len() < MOST_SEATS).then(|| self.seats.push(seat))?;
            } else if !self.seats.is_empty() {
                return Some(());
            } else if let Some(rest) = line.strip_prefix(b"Table '") {
                self.table = &rest[..memrchr(b'\'', rest).unwrap_or(rest.len())];
                let button = memrchr(b'#', &rest[self.table.len()..]);
                self.button =
                    button.and_then(|at| Some(number(&rest[self.table.len() + at + 1..])?.0));
            }
            *lines = ahead.clone();
        }
        None
    }

    /// None if it cannot be read.
    fn read_line(&mut self, line: &'a [u8]) -> Option<()> {
        if line.ends_with(b"\"") && contains(line, " said, \"") {
            return Some(());
        }

        let Some((index, rest)) = self.seat_named_in(line) else {
            return self.read_announcement(line);
        };
        match rest {
            [b':', b' ', action @ ..] => self.read_action(index, action),
            // A player may be called "Dealt" or "Uncalled".
            _ if is_announcement(line) => self.read_announcement(line),
            _ if rest.starts_with(b" collected ") => {
                self.collect(index, &rest[b" collected ".len()..])
            }
            _ => self.read_event(index, line, rest),
        }
    }

    /// The seat with the longest name that the text begins with, and what follows that name.
    #[inline]
    fn seat_named_in(&self, text: &'a [u8]) -> Option<(usize, &'a [u8])> {
        // A bit for each seat that may fit. To gather them takes no branch that could be mispredicted.
        let start = first_bytes(text);
        let mut candidates = 0_u32;
        for (index, seat) in self.seats.iter().enumerate() {
            candidates |= u32::from(seat.opening.fits(start)) << index;
        }

        let mut found = None;
        let mut longest = 0;
        while candidates != 0 {
            let index = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;

            let name = self.seats[index].name;
            let is_whole = matches!(text.get(name.len()), Some(b':' | b' ' | b','));
            if is_whole && name.len() > longest && (name.len() <= 8 || text.starts_with(name)) {
                found = Some(index);
                longest = name.len();
            }
        }
        Some((found?, &text[longest..]))
    }

    fn seat_called(&mut self, name: &[u8]) -> Option<&mut Seat<'a>> {
        self.seats.iter_mut().find(|seat| seat.name == name.trim_ascii())
    }

    /// A line that does not begin with a player.
    fn read_announcement(&mut self, line: &'a [u8]) -> Option<()> {
        if let Some(mark) = line.strip_prefix(b"*** ") {
            self.read_street(mark);
        } else if let Some(rest) = line.strip_prefix(b"Dealt to ") {
            // GGPoker has such a line for every seat, but cards only in the hero's.
            if let Some(inside) = rest.strip_suffix(b"]")
                && let Some(bracket) = memrchr(b'[', inside)
                && scan::cards(&inside[bracket..]).next().is_some()
            {
                let seat = self.seat_called(&inside[..bracket])?;
                seat.cards = &inside[bracket + 1..];
                seat.is_dealt_to = true;
            }
        } else if let Some(rest) = line.strip_prefix(b"Uncalled bet (") {
            let (amount, rest) = scan::amount(rest)?;
            let seat = self.seat_called(rest.strip_prefix(b") returned to ")?)?;
            seat.add_live(-amount);
            seat.is_marked_all_in = false;
        } else if let Some(rest) = line.strip_prefix(b"Cash Drop to Pot") {
            self.cash_drop += scan::amount(after(rest, "total ")?)?.0;
        }
        Some(())
    }

    /// `FLOP *** [Kh 7c 2h]`. A second board never has more cards than the first.
    fn read_street(&mut self, mark: &[u8]) {
        self.has_second_board |= mark.starts_with(b"SECOND ");
        let size: usize = match mark.strip_prefix(b"FIRST ").unwrap_or(mark) {
            [b'F', b'L', b'O', b'P', ..] => 3,
            [b'T', b'U', b'R', b'N', ..] => 4,
            [b'R', b'I', b'V', b'E', b'R', ..] => 5,
            _ => return,
        };

        for seat in &mut self.seats {
            seat.live_on_street = 0;
            seat.conduct.saw_flop |= seat.is_left();
        }
        self.is_after_flop = true;

        // The line repeats the cards of earlier streets, each as two letters and a space.
        let cards = &mark[memchr(b'[', mark).unwrap_or(0)..];
        let known = self.board.len();
        let new_cards = cards.get(3 * known..).unwrap_or_default();
        self.board.extend(scan::cards(new_cards).take(size.saturating_sub(known)));
    }

    /// What follows `NAME: `.
    fn read_action(&mut self, index: usize, action: &'a [u8]) -> Option<()> {
        if action.starts_with(b"folds") {
            self.act(index, Action::Fold);
        } else if action.starts_with(b"checks") {
            self.act(index, Action::Check);
        } else if let Some(rest) = action.strip_prefix(b"calls ") {
            self.act(index, Action::Call);
            self.pay(index, rest, Payment::Live)?;
        } else if let Some(rest) = action.strip_prefix(b"bets ") {
            self.act(index, Action::Raise);
            self.pay(index, rest, Payment::Live)?;
        } else if let Some(rest) = action.strip_prefix(b"raises ") {
            self.act(index, Action::Raise);
            self.pay(index, scan::amount(rest)?.1.strip_prefix(b" to ")?, Payment::Total)?;
        } else if let Some(rest) = action.strip_prefix(b"posts ") {
            self.post(index, rest)?;
        } else if let Some(rest) = action.strip_prefix(b"shows ") {
            self.show(index, rest);
        } else {
            self.read_rare_action(index, action)?;
        }
        Some(())
    }

    fn read_rare_action(&mut self, index: usize, action: &'a [u8]) -> Option<()> {
        if action.starts_with(b"straddle ") {
            self.post(index, action)
        } else if action.starts_with(b"Bet & Muck folds") {
            self.read_action(index, b"folds")
        } else if let Some(rest) = action.strip_prefix(b"Bet & Muck ") {
            self.act(index, Action::Raise);
            self.pay(index, rest, Payment::Live).map(drop)
        } else if let Some(rest) = action.strip_prefix(b"collected ") {
            self.collect(index, rest)
        } else if let Some(rest) = action.strip_prefix(b"Receives Cashout (") {
            self.cash_out(index, scan::amount(rest)?.0)
        } else if let Some(rest) = action.strip_prefix(b"Pays Cashout Risk (") {
            self.cash_out(index, -scan::amount(rest)?.0)
        } else if let Some(rest) = action.strip_prefix(b"pay premium of all-in insurance (") {
            self.cash_out(index, -scan::amount(rest)?.0)
        } else if action.starts_with(b"get an all-in insurance") {
            self.cash_out(index, 0)
        } else if action.starts_with(b"Table deposit ") {
            // A top-up is no result.
            Some(())
        } else {
            self.pass_over(action)
        }
    }

    /// A line that begins with a player and has no colon. `rest` is what follows the name.
    fn read_event(&mut self, index: usize, line: &'a [u8], rest: &[u8]) -> Option<()> {
        if let Some(rest) = rest.strip_prefix(b" cashed out the hand for ") {
            self.may_withhold_pot = true;
            return self.cash_out(index, scan::amount(rest)?.0);
        }
        if contains(rest, " split the ") && contains(rest, " bounty ") {
            return self.split_bounty(line);
        }
        if let Some(prize) = rest.strip_prefix(b" wins ")
            && contains(prize, " eliminati")
        {
            // Any later amount is only what the player's own head is now worth.
            let prize = prize.strip_prefix(b"the ").unwrap_or(prize);
            self.seats[index].bounties += scan::amount(prize)?.0;
            return Some(());
        }
        self.pass_over(rest)
    }

    /// Something unknown about a player is harmless, unless it may be about their cash. In a
    /// tournament, prizes and rebuys are taken from the summary.
    fn pass_over(&self, words: &[u8]) -> Option<()> {
        let is_cash = matches!(self.terms.played_for, PlayedFor::Cash(_));
        (!is_cash || !scan::has_money(words)).then_some(())
    }

    /// `Ann, Bob split the $50 bounty for eliminating Cy`. Odd cents go to those named first.
    fn split_bounty(&mut self, line: &'a [u8]) -> Option<()> {
        let mut winners = Vec::new();
        let mut rest = line;
        let bounty = loop {
            let (index, after_name) = self.seat_named_in(rest)?;
            winners.push(index);
            if let Some(bounty) = after_name.strip_prefix(b" split the ") {
                break scan::amount(bounty)?.0;
            }
            rest = after_name.strip_prefix(b", ").or_else(|| after_name.strip_prefix(b" and "))?;
        };

        let count = winners.len() as Cents;
        for (earlier, index) in (0..).zip(winners) {
            self.seats[index].bounties += bounty / count + Cents::from(earlier < bounty % count);
        }
        Some(())
    }

    fn show(&mut self, index: usize, text: &'a [u8]) {
        let cards = scan::bracketed(text).unwrap_or_default();
        // A player may show only some of their cards.
        if scan::cards(cards).count() == self.terms.game.hole_cards() {
            self.seats[index].cards = cards;
            self.seats[index].has_shown = true;
        }
    }

    fn collect(&mut self, index: usize, text: &[u8]) -> Option<()> {
        let (amount, _) = scan::amount(text)?;
        self.seats[index].collected += amount;
        self.paid_out += amount;
        Some(())
    }

    fn cash_out(&mut self, index: usize, gain: Cents) -> Option<()> {
        self.seats[index].beside_pot += gain;
        self.has_cash_out = true;
        Some(())
    }
}

fn is_announcement(line: &[u8]) -> bool {
    let openings = ["*** ", "Dealt to ", "Uncalled bet (", "Cash Drop to Pot"];
    openings.iter().any(|opening| line.starts_with(opening.as_bytes()))
}

/// Why a hand that could not be read is left out, as far as its whole text tells better.
pub fn diagnose(text: &[u8], why: Why) -> Why {
    if why != Why::Unreadable {
        return why;
    }

    let has_line = |start: &str| Lines(text).any(|line| line.starts_with(start.as_bytes()));
    if has_line("Hand cancelled") {
        Why::Cancelled
    } else if has_line("Total pot ") {
        Why::Unreadable
    } else if has_line("*** ") && !has_line("Seat ") {
        foreign::language(text)
    } else {
        Why::CutOff
    }
}
