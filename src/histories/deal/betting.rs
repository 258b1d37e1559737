//! Blinds, bets and folds.

use super::{Deal, Seat};
use crate::histories::hand::Betting;
use crate::histories::scan::{self, Cents};
use crate::track::Amount;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Fold,
    Check,
    Call,
    /// Or a bet.
    Raise,
}

#[derive(Clone, Copy)]
pub enum Payment {
    Dead,
    Live,
    /// The amount is all that the player then has live on this street.
    Total,
}

impl Deal<'_> {
    /// This comes before the action's money is paid.
    pub(super) fn act(&mut self, index: usize, action: Action) {
        if !self.is_after_flop {
            self.note_before_flop(index, action);
        }
        self.board_at_last_action = self.board.len();
        self.is_played_on_two_boards = self.has_second_board;

        let seat = &mut self.seats[index];
        seat.is_playing = true;
        seat.has_acted = true;
        seat.has_folded |= action == Action::Fold;
    }

    fn note_before_flop(&mut self, index: usize, action: Action) {
        let is_raise = action == Action::Raise;
        let may_three_bet = self.raises_before_flop == 1 && (is_raise || self.may_raise(index));
        self.raises_before_flop += u32::from(is_raise);

        let conduct = &mut self.seats[index].conduct;
        if may_three_bet && !conduct.pfr {
            conduct.three_bet = Some(is_raise);
        }
        conduct.vpip |= is_raise || action == Action::Call;
        conduct.pfr |= is_raise;
    }

    /// Whether the player has more than a call takes, and so has someone else who is still in.
    fn may_raise(&self, index: usize) -> bool {
        let to_match = self.seats.iter().map(|seat| seat.live).max().unwrap_or(0);
        let has_more =
            |seat: &Seat| !seat.has_folded && seat.stack - seat.put_in + seat.live > to_match;
        has_more(&self.seats[index]) && self.seats.iter().filter(|seat| has_more(seat)).count() > 1
    }

    /// What follows `posts `.
    pub(super) fn post(&mut self, index: usize, what: &[u8]) -> Option<()> {
        self.seats[index].is_playing = true;

        if let Some(rest) = what.strip_prefix(b"small blind ") {
            let is_live = self.is_small_blinds_turn(index);
            if is_live {
                self.small_blind = Some(index);
            }
            self.pay(index, rest, if is_live { Payment::Live } else { Payment::Dead })?;
        } else if let Some(rest) = what.strip_prefix(b"big blind ") {
            self.seats[index].has_posted_big_blind = true;
            let amount = self.pay(index, rest, Payment::Live)?;
            self.largest_big_blind = self.largest_big_blind.max(amount);
        } else if let Some(rest) = what.strip_prefix(b"small & big blinds ") {
            let amount = self.pay(index, rest, Payment::Dead)?;
            let live = amount.min(self.big_blind().cents());
            self.seats[index].put_in -= live;
            self.seats[index].add_live(live);
        } else if let Some(rest) = what.strip_prefix(b"button blind ") {
            self.pay(index, rest, Payment::Live)?;
        } else if let Some(rest) = what.strip_prefix(b"straddle ") {
            self.pay(index, rest, Payment::Total)?;
        } else {
            let rest =
                what.strip_prefix(b"the ante ").or_else(|| what.strip_prefix(b"missed blind "));
            self.pay(index, rest?, Payment::Dead)?;
        }
        Some(())
    }

    /// Any other small blind is one that a player had missed, and is dead.
    fn is_small_blinds_turn(&self, index: usize) -> bool {
        let next = &self.seats[(index + 1) % self.seats.len()];
        self.small_blind.is_none() && (self.largest_big_blind == 0 || next.has_posted_big_blind)
    }

    /// With a fixed limit, the stakes are the small and the big bet, and the big blind is the small.
    pub fn big_blind(&self) -> Amount {
        let stakes = self.terms.stakes;
        let has_limit = self.terms.game.betting == Betting::FixedLimit;
        let is_small_bet = has_limit && self.largest_big_blind != stakes.big.cents();
        stakes.small.filter(|_| is_small_bet).unwrap_or(stakes.big)
    }

    /// Pays the amount that `text` begins with, and gives it.
    #[inline]
    pub(super) fn pay(&mut self, index: usize, text: &[u8], payment: Payment) -> Option<Cents> {
        let (amount, rest) = scan::amount(text)?;
        let seat = &mut self.seats[index];
        match payment {
            Payment::Dead => seat.put_in += amount,
            Payment::Live => seat.add_live(amount),
            Payment::Total => seat.add_live(amount - seat.live_on_street),
        }
        seat.is_marked_all_in = rest.ends_with(b"all-in") || rest.ends_with(b" cap");
        Some(amount)
    }
}
