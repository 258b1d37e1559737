//! What is known of the positions that have been searched.
//!
//! A queen whose king is gone is filed as that king, and likewise a ten as its ace. Each such card
//! can move the outcome by one point at most, so the bounds carry over with that much slack.

use super::layout::{Hands, NEARLY_NEXT, Set};

const BITS: u32 = 17;

/// A position at the start of a trick. It is kept whole, so no two are ever confused.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Known {
    /// Two bits for each card tell who has it.
    owners: [Set; 2],
    /// The cards that are filed a rank too high.
    raised: Set,
    leader: u8,
    /// Bounds on the points that the declarer has yet to take.
    pub least: i8,
    pub most: i8,
    /// The place of the lead that last decided it.
    pub lead: u8,
}

pub struct Transpositions(Box<[Known]>);

impl Default for Transpositions {
    fn default() -> Self {
        Self(vec![Known::default(); 1 << BITS].into())
    }
}

impl Known {
    #[inline]
    pub fn new(hands: Hands, leader: usize, points_left: i32) -> Self {
        let all = hands[0] | hands[1] | hands[2];
        let raised = all & NEARLY_NEXT & !(all >> 1);
        let owners = [hands[0] | hands[1], hands[0] | hands[2]].map(|it| it + (it & raised));
        Self {
            owners,
            raised,
            leader: leader as u8,
            least: 0,
            most: points_left as i8,
            lead: u8::MAX,
        }
    }

    /// The first of its two slots.
    #[inline]
    fn slot(&self) -> usize {
        let [low, high] = self.owners.map(u64::from);
        let mixed = (high << 32 | low).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        2 * ((mixed >> (u64::BITS - BITS + 1)) as usize ^ usize::from(self.leader))
    }

    #[inline]
    fn is_like(&self, other: &Self) -> bool {
        self.owners == other.owners && self.leader == other.leader
    }

    fn cards(&self) -> u32 {
        (self.owners[0] | self.owners[1]).count_ones()
    }
}

impl Transpositions {
    #[inline]
    pub fn find(&self, position: &Known) -> Option<Known> {
        let known = *self.0[position.slot()..][..2].iter().find(|it| it.is_like(position))?;
        if known.raised == position.raised {
            return Some(known);
        }
        let cheaper = position.raised & !known.raised;
        let dearer = known.raised & !position.raised;
        let lead = 1u32.checked_shl(known.lead.into()).unwrap_or(0);
        Some(Known {
            least: (known.least - cheaper.count_ones() as i8).max(0),
            most: known.most.saturating_add(dearer.count_ones() as i8).min(position.most),
            lead: known.lead + u8::from(lead & dearer != 0) - u8::from(lead >> 1 & cheaper != 0),
            ..*position
        })
    }

    /// Of two slots, the first keeps the position that would cost more to search again.
    #[inline]
    pub fn keep(&mut self, known: Known) {
        let slot = known.slot();
        let first = self.0[slot];
        if first.is_like(&known) {
            self.0[slot] = known;
        } else if known.cards() >= first.cards() {
            self.0[slot] = known;
            self.0[slot + 1] = first;
        } else {
            self.0[slot + 1] = known;
        }
    }
}
