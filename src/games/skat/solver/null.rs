//! The search for Null, which ends with the declarer's first trick.

use rustc_hash::FxHashMap;

use super::layout::{DECLARER, Hands, Set, above, after, closed_up, each, playable};
use crate::guard;

const SUITS: [Set; 4] = [0xff, 0xff << 8, 0xff << 16, 0xff << 24];
/// Without points, every card but an ace is as good as the next higher one.
const LIKE_NEXT: Set = 0x7f7f_7f7f;

/// None once the guard has stopped the search.
pub fn is_won(hands: Hands, leader: usize) -> Option<bool> {
    Search::default().lead(hands, leader)
}

/// How far the cards of a suit fall short of a holding that can get under any lead, as 7 9 J can.
fn exposure(own: Set, others: Set) -> u32 {
    let lack = |(lower_own, card): (u32, u32)| {
        (others & !above(card)).count_ones().saturating_sub(lower_own)
    };
    (0..).zip(each(own)).map(lack).sum()
}

fn suit_of(card: u32) -> Set {
    0xff << (card & !7)
}

#[derive(Default)]
struct Search {
    known: FxHashMap<(Hands, usize), bool>,
}

impl Search {
    fn lead(&mut self, hands: Hands, leader: usize) -> Option<bool> {
        let is_safe =
            |suit: &Set| exposure(hands[DECLARER] & suit, (hands[1] | hands[2]) & suit) == 0;
        if hands[DECLARER] == 0 || (leader != DECLARER && SUITS.iter().all(is_safe)) {
            return Some(true);
        }
        let hands = closed_up(hands, LIKE_NEXT);
        if let Some(&is_won) = self.known.get(&(hands, leader)) {
            return Some(is_won);
        }
        guard::check().ok()?;
        let is_won = self.play(hands, leader, leader, None)?;
        self.known.insert((hands, leader), is_won);
        Some(is_won)
    }

    /// `best` is the card that is winning the trick, and its player.
    fn play(
        &mut self,
        hands: Hands,
        leader: usize,
        player: usize,
        best: Option<(u32, usize)>,
    ) -> Option<bool> {
        let cards = best.map_or(hands[player], |(card, _)| playable(hands[player], suit_of(card)));
        let cards = cards & !(cards >> 1 & LIKE_NEXT);
        let mut ranked = [(0, 0); 10];
        let ranked = &mut ranked[..cards.count_ones() as usize];
        for (slot, card) in ranked.iter_mut().zip(each(cards)) {
            *slot = (-promise(hands, player, best, card), card);
        }
        ranked.sort_unstable();
        for &(_, card) in &*ranked {
            let mut rest = hands;
            rest[player] ^= 1 << card;
            let best = best
                .filter(|&(best, _)| card < best || suit_of(card) != suit_of(best))
                .unwrap_or((card, player));
            let is_won = match after(player) {
                next if next != leader => self.play(rest, leader, next, Some(best))?,
                _ => best.1 != DECLARER && self.lead(rest, best.1)?,
            };
            if is_won == (player == DECLARER) {
                return Some(is_won);
            }
        }
        Some(player != DECLARER)
    }
}

fn promise(hands: Hands, player: usize, best: Option<(u32, usize)>, card: u32) -> i32 {
    let suit = suit_of(card);
    let rank = (card % 8) as i32;
    let weakness = exposure(hands[DECLARER] & suit, (hands[1] | hands[2]) & suit).min(3) as i32;
    match best {
        None if player == DECLARER => -rank,
        None => 8 * weakness.min(1) - rank,
        Some((best, _)) if suit_of(best) != suit => 8 * weakness + rank,
        Some((best, _)) if card < best => 8 + rank,
        Some((_, winner)) if [winner, player, after(player)].contains(&DECLARER) => -rank,
        Some(_) => 8 + rank,
    }
}
