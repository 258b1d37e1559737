//! What each seat did in a hand, from the lines after its header.
//!
//! A line that is not understood is passed over. If it moved money in or out of the pot, the hand
//! then does not balance. If it may have moved a player's money beside the pot, it is unreadable.

use memchr::{memchr, memrchr};

use super::header::Terms;
use super::scan::{self, Cents, Lines, after, contains, find_last, number};
use super::{Conduct, PlayedFor, Why, foreign};
use crate::games::cards::Card;

const MOST_SEATS: usize = 10;

#[derive(Default)]
pub struct Seat<'a> {
    pub name: &'a [u8],
    pub number: i64,
    stack: Cents,
    pub put_in: Cents,
    /// The part of `put_in` that others had to match, unlike an ante.
    pub live: Cents,
    live_on_street: Cents,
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
    is_marked_all_in: bool,
    pub conduct: Conduct,
}

impl Seat<'_> {
    pub fn is_all_in(&self) -> bool {
        self.is_marked_all_in || self.put_in >= self.stack
    }

    pub fn is_left(&self) -> bool {
        self.is_playing && !self.has_folded
    }

    fn add_live(&mut self, amount: Cents) {
        self.put_in += amount;
        self.live += amount;
        self.live_on_street += amount;
    }
}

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
    /// The house's money in the pot.
    pub cash_drop: Cents,
    /// What the winners got, or would have but for a cash-out.
    pub paid_out: Cents,
    pub has_cash_out: bool,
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
            cash_drop: 0,
            paid_out: 0,
            has_cash_out: false,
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
        let mut found = None;
        let mut longest = 0;
        for (index, seat) in self.seats.iter().enumerate() {
            let length = seat.name.len();
            if text.first() == seat.name.first()
                && matches!(text.get(length), Some(b':' | b' ' | b','))
                && length > longest
                && text.starts_with(seat.name)
            {
                found = Some(index);
                longest = length;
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
        let mark = mark.strip_prefix(b"FIRST ").unwrap_or(mark);
        if !(mark.starts_with(b"FLOP") || mark.starts_with(b"TURN") || mark.starts_with(b"RIVER")) {
            return;
        }

        for seat in &mut self.seats {
            seat.live_on_street = 0;
            seat.conduct.saw_flop |= seat.is_left();
        }
        self.is_after_flop = true;

        // The line repeats the cards of earlier streets, each as two letters and a space.
        let cards = &mark[memchr(b'[', mark).unwrap_or(0)..];
        let known = self.board.len();
        let new_cards = cards.get(3 * known..).unwrap_or_default();
        self.board.extend(scan::cards(new_cards).take(5 - known));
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
        } else {
            self.pass_over(action)
        }
    }

    /// A line that begins with a player and has no colon. `rest` is what follows the name.
    fn read_event(&mut self, index: usize, line: &'a [u8], rest: &[u8]) -> Option<()> {
        if let Some(rest) = rest.strip_prefix(b" cashed out the hand for ") {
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

    /// This comes before the action's money is paid.
    fn act(&mut self, index: usize, action: Action) {
        if !self.is_after_flop {
            self.note_before_flop(index, action);
        }
        self.board_at_last_action = self.board.len();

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
    fn post(&mut self, index: usize, what: &[u8]) -> Option<()> {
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
    pub fn big_blind(&self) -> crate::track::Amount {
        let stakes = self.terms.stakes;
        let has_limit = self.terms.game.betting == super::hand::Betting::FixedLimit;
        let is_small_bet = has_limit && self.largest_big_blind != stakes.big.cents();
        stakes.small.filter(|_| is_small_bet).unwrap_or(stakes.big)
    }

    /// Pays the amount that `text` begins with, and gives it.
    #[inline]
    fn pay(&mut self, index: usize, text: &[u8], payment: Payment) -> Option<Cents> {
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

    /// Checks the pot against the lines after `*** SUMMARY ***`.
    fn balance(&mut self, mut lines: Lines) -> Result<(), Why> {
        let pot_line = lines.find(|line| line.starts_with(b"Total pot ")).ok_or(Why::Unreadable)?;
        let mut may_be_cut = lines.0.is_empty();

        if self.has_cash_out {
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Fold,
    Check,
    Call,
    /// Or a bet.
    Raise,
}

#[derive(Clone, Copy)]
enum Payment {
    Dead,
    Live,
    /// The amount is all that the player then has live on this street.
    Total,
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

/// `Seat 2: Rage (LOM) ($2.23 in chips, $1 bounty) is sitting out`. A name may hold anything, so
/// this is read from the right.
#[inline]
fn seat_in(line: &[u8]) -> Option<Seat<'_>> {
    let (number, rest) = number(line.strip_prefix(b"Seat ")?)?;
    let rest = rest.strip_prefix(b": ")?;

    let rest = match rest.strip_suffix(b" in chips)") {
        Some(rest) => rest,
        None => &rest[..find_last(rest, " in chips")?],
    };
    let bracket = rest.iter().rposition(|byte| *byte == b'(')?;
    let (stack, _) = scan::amount(&rest[bracket + 1..])?;
    Some(Seat { name: rest[..bracket].trim_ascii(), number, stack, ..Seat::default() })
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
