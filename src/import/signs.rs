//! Words such as W and L, which say whether an amount was won or lost.

use crate::track::words::{folded, is_among};

/// The words of some languages for a win and for a loss. A letter may mean either, in different ones.
const WORDS: [SignWords; 4] = [
    SignWords(
        "w win wins won winner winning profit gain up plus +",
        "l loss losses lost lose loser losing down minus - −",
    ),
    SignWords("g gewinn gewonnen sieg winst", "v verlust verloren niederlage verlies"),
    SignWords(
        "g v ganada ganado ganancia ganho ganhou lucro vitória victoria gagné gain vinto vincita",
        "p d perdida pérdida perdido perda perdeu prejuízo derrota perdu perte perso perdita",
    ),
    SignWords("勝 勝ち 胜 赢 贏 승 выигрыш", "負 負け 负 输 輸 패 проигрыш"),
];
/// The answers to a header such as "Won?". S and N are also Sieg and Niederlage.
pub const YES_NO: SignWords =
    SignWords("y yes true 1 j ja s si sí sim oui", "n no false 0 nein não non");

/// Those for a win, and those for a loss.
#[derive(Debug, Clone, Copy)]
pub struct SignWords(&'static str, &'static str);

/// Whether `word` is one for a loss, in any language.
pub fn says_loss(word: &str) -> bool {
    word.len() > 1 && WORDS.iter().any(|words| words.is_loss(word) == Some(true))
}

impl SignWords {
    /// The words that most of `cells` are. A lone letter proves nothing without its opposite, be it
    /// in a header such as W/L.
    pub fn of(header: &str, cells: &[&str]) -> Option<Self> {
        WORDS.into_iter().find(|words| {
            let all = || cells.iter().copied().chain(header.split('/'));
            let has = |is_loss| all().any(|it| words.is_loss(it) == Some(is_loss));
            let are_words = cells.iter().all(|cell| cell.chars().count() > 2);
            2 * words.count_in(cells) > cells.len() && (are_words || (has(true) && has(false)))
        })
    }

    /// Those that fit best, for a column that is known to hold signs.
    pub fn best_for(header: &str, cells: &[&str]) -> Self {
        let answers = if says_loss(header) { Self(YES_NO.1, YES_NO.0) } else { YES_NO };
        let all = WORDS.into_iter().chain([answers]).rev();
        all.max_by_key(|words| words.count_in(cells)).unwrap_or(answers)
    }

    fn count_in(self, cells: &[&str]) -> usize {
        cells.iter().filter_map(|cell| self.is_loss(cell)).count()
    }

    /// None for any other word.
    pub fn is_loss(self, cell: &str) -> Option<bool> {
        let word = folded(cell);
        (is_among(&word, self.0) || is_among(&word, self.1)).then(|| is_among(&word, self.1))
    }
}
