//! Words such as W and L, which say whether an amount was won or lost.

use crate::track::words::{folded, is_among};

/// The words of some languages for a win and for a loss. A letter may mean either, in different ones.
const WORDS: [(&str, &str); 4] = [
    (
        "w win wins won winner winning profit gain up plus +",
        "l loss losses lost lose loser losing down minus - −",
    ),
    ("g gewinn gewonnen sieg winst", "v verlust verloren niederlage verlies"),
    (
        "g v ganada ganado ganancia ganho ganhou lucro vitória victoria gagné gain vinto vincita",
        "p d perdida pérdida perdido perda perdeu prejuízo derrota perdu perte perso perdita",
    ),
    ("勝 勝ち 胜 赢 贏 승 выигрыш", "負 負け 负 输 輸 패 проигрыш"),
];

#[derive(Debug, Clone, Copy)]
pub struct SignWords {
    wins: &'static str,
    losses: &'static str,
}

impl SignWords {
    pub const ENGLISH: Self = Self { wins: WORDS[0].0, losses: WORDS[0].1 };

    /// The words that most of `cells` are. A lone letter proves nothing without its opposite.
    pub fn of(cells: &[&str]) -> Option<Self> {
        WORDS.into_iter().map(|(wins, losses)| Self { wins, losses }).find(|words| {
            let count =
                |is_loss| cells.iter().filter(|it| words.is_loss(it) == Some(is_loss)).count();
            let (wins, losses) = (count(false), count(true));
            let are_words = || cells.iter().all(|cell| cell.chars().count() > 2);
            2 * (wins + losses) > cells.len() && (wins.min(losses) > 0 || are_words())
        })
    }

    /// None for any other word.
    pub fn is_loss(self, cell: &str) -> Option<bool> {
        let word = folded(cell);
        (is_among(&word, self.wins) || is_among(&word, self.losses))
            .then(|| is_among(&word, self.losses))
    }
}
