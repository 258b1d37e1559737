//! Which of two hands is the better, as one small number.

use super::{CardSet, singles, suits};

/// Greater for a better hand, and above zero. It has gaps, so that it takes no search to work out.
pub type Score = i16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    HighCard,
    Pair,
    TwoPair,
    Trips,
    Straight,
    Flush,
    FullHouse,
    Quads,
    StraightFlush,
}

/// The ways to take three of thirteen ranks. A pair has no more kickers than that.
const KICKERS: Score = 286;
const SCORES_OF_KIND: Score = 13 * KICKERS;

/// For each set of ranks, how many sets of its size are lower.
static PLACES: [Score; 1 << 13] = {
    let mut places = [0; 1 << 13];
    let mut lower = [0; 14];
    let mut ranks = 0_usize;
    while ranks < places.len() {
        places[ranks] = lower[ranks.count_ones() as usize];
        lower[ranks.count_ones() as usize] += 1;
        ranks += 1;
    }
    places
};

impl Kind {
    pub fn of(score: Score) -> Self {
        use Kind::*;
        let all =
            [HighCard, Pair, TwoPair, Trips, Straight, Flush, FullHouse, Quads, StraightFlush];
        all[(score / SCORES_OF_KIND) as usize]
    }

    /// The `main` ranks count first, and then the `rest`.
    fn score(self, main: u16, rest: u16) -> Score {
        let width = if self == Kind::TwoPair { 13 } else { KICKERS };
        let place = |ranks: u16| PLACES[usize::from(ranks & 0x1fff)];
        self as Score * SCORES_OF_KIND + place(main) * width + place(rest)
    }
}

fn highest(ranks: u16) -> u16 {
    0x8000_u16.checked_shr(ranks.leading_zeros()).unwrap_or(0)
}

fn top(ranks: u16, count: u32) -> u16 {
    (0..count).fold(0, |taken, _| taken | highest(ranks ^ taken))
}

/// The top rank of the best straight, or 0. The ace also counts below the two.
fn straight(ranks: u16) -> u16 {
    let ranks = ranks << 1 | ranks >> 12;
    highest((ranks & ranks << 1 & ranks << 2 & ranks << 3 & ranks << 4) >> 1)
}

/// That of the ranks in one suit; 0 if they are too few.
pub fn flush(ranks: u16) -> Score {
    match straight(ranks) {
        0 if top(ranks, 4) == ranks => 0,
        0 => Kind::Flush.score(0, top(ranks, 5)),
        end => Kind::StraightFlush.score(0, end),
    }
}

/// Cards without their suits. Each rank fills the suits of a [`CardSet`] from the first one on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ranks(pub CardSet);

impl Ranks {
    pub fn of(cards: CardSet) -> Self {
        Self::default().with(cards)
    }

    pub fn with(self, cards: CardSet) -> Self {
        let add = |set: CardSet, ranks: u16| {
            set | (set << 16 | 0xffff) & (u64::from(ranks) * 0x0001_0001_0001_0001)
        };
        Self(suits(cards).into_iter().fold(self.0, add))
    }

    /// That of the best five, if they are no flush.
    pub fn score(self) -> Score {
        let [all, pairs, trips, quads] = suits(self.0);
        let best_trips = highest(trips);
        let end = straight(all);
        match () {
            _ if quads != 0 => Kind::Quads.score(quads, highest(all ^ quads)),
            _ if trips != 0 && pairs != best_trips => {
                Kind::FullHouse.score(best_trips, highest(pairs ^ best_trips))
            }
            _ if end != 0 => Kind::Straight.score(0, end),
            _ if trips != 0 => Kind::Trips.score(trips, top(all ^ trips, 2)),
            _ if pairs == 0 => Kind::HighCard.score(0, top(all, 5)),
            _ if pairs.is_power_of_two() => Kind::Pair.score(pairs, top(all ^ pairs, 3)),
            _ => Kind::TwoPair.score(top(pairs, 2), highest(all ^ top(pairs, 2))),
        }
    }
}

/// That of the best five of five to seven cards.
pub fn score(cards: CardSet) -> Score {
    suits(cards).into_iter().map(flush).fold(Ranks::of(cards).score(), Score::max)
}

/// Omaha's rule: every two of the hole cards, with every three of the board.
pub fn two_and_three(hole: CardSet, board: CardSet) -> impl Iterator<Item = (CardSet, CardSet)> {
    threes(board).flat_map(move |three| twos(hole).map(move |two| (two, three)))
}

/// Every two of the set. Unlike `subsets`, it allocates nothing.
pub fn twos(set: CardSet) -> impl Iterator<Item = CardSet> {
    singles(set).flat_map(move |top| singles(set & (top - 1)).map(move |low| top | low))
}

fn threes(set: CardSet) -> impl Iterator<Item = CardSet> {
    singles(set).flat_map(move |top| twos(set & (top - 1)).map(move |two| top | two))
}

#[cfg(test)]
mod tests {
    use super::super::{DECK, subsets};
    use super::*;

    #[test]
    #[ignore = "it takes minutes unless it is optimised"]
    fn all_seven_card_hands_have_the_known_count_of_each_kind() {
        let mut counts = [0; 9];
        for high in subsets(DECK, 4) {
            for low in subsets(DECK & ((1 << high.trailing_zeros()) - 1), 3) {
                counts[Kind::of(score(high | low)) as usize] += 1;
            }
        }
        assert_eq!(counts[..5], [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020]);
        assert_eq!(counts[5..], [4_047_644, 3_473_184, 224_848, 41_584]);
    }
}
