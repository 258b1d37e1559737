//! Words such as W and L, which say whether an amount was won or lost.

use serde::{Deserialize, Serialize};

use crate::track::words::{folded, is_among};

/// One set of words for a win and for a loss. A letter may mean either, in different languages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignWords {
    English,
    Germanic,
    Romance,
    OtherScripts,
    /// The answers to a header such as "Won?". S and N are also Sieg and Niederlage.
    YesForWin,
    YesForLoss,
}

const WORDS: [SignWords; 4] =
    [SignWords::English, SignWords::Germanic, SignWords::Romance, SignWords::OtherScripts];
const YES: &str = "y yes true 1 j ja s si sí sim oui";
const NO: &str = "n no false 0 nein não non";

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
        let answers = if says_loss(header) { Self::YesForLoss } else { Self::YesForWin };
        let all = WORDS.into_iter().chain([answers]).rev();
        all.max_by_key(|words| words.count_in(cells)).unwrap_or(answers)
    }

    fn count_in(self, cells: &[&str]) -> usize {
        cells.iter().filter_map(|cell| self.is_loss(cell)).count()
    }

    /// None for any other word.
    pub fn is_loss(self, cell: &str) -> Option<bool> {
        let word = folded(cell);
        let (wins, losses) = self.words();
        let is_loss = is_among(&word, losses);
        (is_loss || is_among(&word, wins)).then_some(is_loss)
    }

    /// Those for a win, and those for a loss.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::English => (
                "w win wins won winner winning profit gain up plus +",
                "l loss losses lost lose loser losing down minus - −",
            ),
            Self::Germanic => {
                ("g gewinn gewonnen sieg winst", "v verlust verloren niederlage verlies")
            }
            Self::Romance => (
                "g v ganada ganado ganancia ganho ganhou lucro vitória victoria gagné gain vinto vincita",
                "p d perdida pérdida perdido perda perdeu prejuízo derrota perdu perte perso perdita",
            ),
            Self::OtherScripts => ("勝 勝ち 胜 赢 贏 승 выигрыш", "負 負け 负 输 輸 패 проигрыш"),
            Self::YesForWin => (YES, NO),
            Self::YesForLoss => (NO, YES),
        }
    }
}
