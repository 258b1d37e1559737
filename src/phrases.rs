//! All that is said about Skat, in English and in German.

use std::fmt::{Display, Write};

/// A human language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Tongue {
    #[default]
    English,
    German,
}

/// In the order of the tongues. Each `{}` stands for a value, and both have them in one order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Phrase([&'static str; 2]);

impl Tongue {
    pub const BOTH: [Tongue; 2] = [Tongue::English, Tongue::German];

    pub fn word(self, phrase: Phrase) -> &'static str {
        phrase.0[self as usize]
    }

    pub fn say(self, phrase: Phrase, values: &[&dyn Display]) -> String {
        let mut parts = self.word(phrase).split("{}");
        let mut said = parts.next().unwrap_or_default().to_owned();
        for (value, part) in values.iter().zip(parts) {
            let _ = write!(said, "{value}{part}");
        }
        said
    }

    /// "1 trick", "3 tricks". The noun has its forms for one, for many and perhaps for none, between bars.
    pub fn count(self, count: impl Into<i64>, noun: Phrase) -> String {
        let count = count.into();
        match (count, &self.word(noun).split('|').collect::<Vec<_>>()[..]) {
            (0, [_, _, none]) => (*none).to_owned(),
            (1, [form, ..]) | (_, [_, form, ..] | [form]) => format!("{count} {form}"),
            (_, []) => count.to_string(),
        }
    }
}

macro_rules! phrases {
    ($($name:ident: $english:literal, $german:literal;)*) => {
        $(pub const $name: Phrase = Phrase([$english, $german]);)*
        #[cfg(test)]
        const ALL: &[Phrase] = &[$($name),*];
    };
}

phrases! {
    // Cards
    CLUBS: "Clubs", "Kreuz";
    SPADES: "Spades", "Pik";
    HEARTS: "Hearts", "Herz";
    DIAMONDS: "Diamonds", "Karo";
    JACK_LETTER: "J", "B";
    QUEEN_LETTER: "Q", "D";
    TRUMPS: "trump|trumps", "Trumpf|Trümpfe";
    JACKS: "jack|jacks|no jack", "Buben|Buben|keinen Buben";
    SIDE_ACES: "side ace|side aces|no side ace", "Beiass|Beiasse|kein Beiass";
    ACES: "ace|aces|no ace", "Ass|Asse|kein Ass";
    POINTS: "point|points", "Auge|Augen";
    TRICKS: "trick|tricks", "Stich|Stiche";
    AND: " and ", " und ";
    DID_YOU_MEAN: "did you mean `{}`?", "meinst du `{}`?";

    // The teaching rule and the drill
    PASS: "pass", "passe";
    WITH_SIDE_ACE: "{} in {}, with a side ace", "{} in {}, mit einem Beiass";
    NO_SIDE_ACE: "{} in {}, with no side ace", "{} in {}, ohne Beiass";
    GAME_NEEDS: "a game needs {}: ", "ein Spiel braucht {}: ";
    SO_MANY_TRUMPS: "at least {} trumps", "mindestens {} Trümpfe";
    AN_ACE_OUTSIDE: "an ace outside {}", "ein Ass außerhalb von {}";
    RULE_TRUMP: "1. Trump is your longest suit, not counting jacks. In a tie, take the dearer.",
        "1. Trumpf ist deine längste Farbe, ohne die Buben. Bei Gleichstand die höhere.";
    RULE_PLAY: "2. Play with 6 or more trumps (jacks count) and an ace in another suit.",
        "2. Spiele mit 6 oder mehr Trümpfen (Buben zählen) und einem Ass daneben.";
    RULE_JACKS: "3. The jacks rank ♣ ♠ ♥ ♦. From the top, count how many in a row you have,\n   or how many you lack, and add 1.",
        "3. Die Buben gelten ♣ ♠ ♥ ♦. Zähle von oben, wie viele du in Folge hast\n   oder wie viele dir fehlen, und zähle 1 dazu.";
    RULE_BASE: "4. Multiply by 12 for Clubs, 11 for Spades, 10 for Hearts or 9 for Diamonds.",
        "4. Nimm das mal 12 für Kreuz, 11 für Pik, 10 für Herz oder 9 für Karo.";
    HOW_TO_BID: "Answer like `36 clubs`, `36 c` or `pass`. `hint` helps, and `quit` stops.",
        "Antworte so: `36 Kreuz` oder `passe`. `Tipp` hilft, und `Ende` hört auf.";
    YOUR_BID: "Your bid? ", "Was reizt du? ";
    HAND_NUMBER: "Hand {}", "Blatt {}";
    NO_BID: "Type a number and a suit, like 36 clubs, or type pass or hint.",
        "Tippe eine Zahl und eine Farbe, etwa 36 Kreuz, oder passe oder Tipp.";
    RIGHT: "✓ Right!", "✓ Richtig!";
    NOT_QUITE: "✗ Not quite. The answer is ", "✗ Nicht ganz. Richtig ist ";
    YOUR_SCORE: "Your score: ", "Dein Ergebnis: ";
    HINT_TRUMP: "Hint: Trump is {}. Count those cards and all your jacks: are there {}?",
        "Tipp: Trumpf ist {}. Zähle diese Karten und alle deine Buben: Sind es {}?";
    HINT_PLAY: "Hint: You have {}. A game needs {}, and an ace outside {}.",
        "Tipp: Du hast {}. Ein Spiel braucht {} und ein Ass außerhalb von {}.";
    HINT_VALUE: "Hint: Your jacks make it \"{} {}\". Add 1, and multiply by {}.",
        "Tipp: Nach den Buben spielst du \"{} {}\". Zähle 1 dazu und nimm das mal {}.";

    // Scoring
    WITH: "with", "mit";
    WITHOUT: "without", "ohne";
    GAME: "game", "Spiel";
    HAND_LEVEL: "hand", "Hand";
    ANNOUNCED: "announced", "angesagt";
    WON: "won", "gewonnen";
    LOST: "lost", "verloren";
    BID: "bid", "gereizt";
    FIXED_VALUE: "{} has the fixed value {}", "{} hat den festen Wert {}";
    NO_TRICK: "the declarer took no trick", "der Alleinspieler bekam keinen Stich";
    NULL_ALLOWS_NONE: "{}, but Null allows none", "{}, aber Null erlaubt keinen";
    SCHWARZ_UNTOLD: "Schwarz was announced and needs all 10 tricks, but no tricks were given",
        "Schwarz war angesagt und braucht alle 10 Stiche, aber es sind keine angegeben";
    SCHWARZ_MISSED: "Schwarz was announced and needs all 10 tricks, but {} were taken",
        "Schwarz war angesagt und braucht alle 10 Stiche, aber es waren {}";
    SCHNEIDER_MISSED: "{}, but Schneider was announced and needs 90", "{}, aber Schneider war angesagt und braucht 90";
    TOO_FEW: "{}, but 61 are needed", "{}, aber 61 sind nötig";
    OVERBID: "overbid, as {} is below the bid of {}; it counts as {} × {} = {}",
        "überreizt, denn {} liegt unter dem Gebot von {}; es zählt {} × {} = {}";
    HOUSE_RULE: "{} (house rule): ", "{} (Hausregel): ";

    // Calls that cannot be scored
    NO_SUCH_WORD: "`{}` is no word of a call", "`{}` gehört nicht zu einer Ansage";
    CALL_EXAMPLE: "a call is like `Spades with 2`, `Grand without 1 Hand lost`, `Null` or `Ramsch 68`",
        "eine Ansage lautet etwa `Pik mit 2`, `Grand ohne 1 Hand verloren`, `Null` oder `Ramsch 68`";
    NO_GAME: "the game is missing: {}", "das Spiel fehlt: {}";
    NO_MATADORS: "say `with` or `without` how many, as in `{} with 2`",
        "sage `mit` oder `ohne` wie vielen, etwa `{} mit 2`";
    NO_NUMBER: "`{}` needs a number after it", "nach `{}` fehlt eine Zahl";
    SAID_TWICE: "`{}` repeats or contradicts an earlier word: leave one out",
        "`{}` wiederholt ein früheres Wort oder widerspricht ihm: lass eines weg";
    MISPLACED: "`{}` does not fit here: {}", "`{}` passt hier nicht: {}";
    WRONG_COUNT: "with or without {} is game {}, not game {}", "mit oder ohne {} ist Spiel {}, nicht Spiel {}";
    RE_ALONE: "Re answers a Kontra, and each doubles the value: say both",
        "Re antwortet auf Kontra, und jedes verdoppelt den Wert: sage beides";
    RAMSCH_POINTS: "a Ramsch is lost with 1 to 120 points, and at most two are Jungfrau",
        "einen Ramsch verliert man mit 1 bis 120 Augen, und höchstens zwei sind Jungfrau";
    BID_RANGE: "a bid runs from 18 to 264, so it cannot be {}", "gereizt wird von 18 bis 264, also nicht {}";
    MATADOR_RANGE: "{} is played with or without 1 to {} matadors, not {}",
        "{} spielt man mit oder ohne 1 bis {}, nicht {}";
    SAY_HAND: "only a Hand game can have an announcement: add `Hand`, if the skat was left lying",
        "ansagen kann man nur im Handspiel: füge `Hand` hinzu, wenn der Skat liegen blieb";
    SCHWARZ_WITHOUT: "Schwarz cannot be won without the jack of Clubs, as that trump takes a trick: check `with` and `without`, or add `lost`",
        "ohne den Kreuz-Buben gewinnt niemand Schwarz, denn er macht einen Stich: prüfe `mit` und `ohne`, oder füge `verloren` hinzu";
    NULL_IS_PLAIN: "Null has no matadors, Schneider or Schwarz: leave that out",
        "bei Null gibt es weder Spitzen noch Schneider oder Schwarz: lass das weg";
    NULL_BELOW_BID: "this Null is worth {}, so it cannot be declared after a bid of {}",
        "dieser Null ist {} wert und geht nach einem Gebot von {} nicht mehr";

    // Advice
    ADVISE_PLAY: "Bid up to {}, for {}. It wins {}.", "Reize bis {}, für {}. Das gewinnt {}.";
    ADVISE_PASS: "Pass. Your best game is {}, and it wins {}.", "Passe. Dein bestes Spiel ist {}, und das gewinnt {}.";
    SO_OFTEN: "about {} times in 10", "etwa {} von 10 Mal";
    NEARLY_ALWAYS: "nearly always", "fast immer";
    RARELY: "rarely", "selten";
    YOU_HOLD: "You hold {}, {} among them, and {}.", "Du hast {}, darunter {}, und {}.";
    YOU_HOLD_IN_GRAND: "You hold {} and {}.", "Du hast {} und {}.";
    NULL_SAFE: "In every suit you can stay under whatever is led.",
        "In jeder Farbe kommst du unter jede ausgespielte Karte.";
    NULL_WEAK: "You may have to take a trick in {}.", "In {} musst du vielleicht einen Stich nehmen.";
    LEAVE_SKAT: "Hand means that you leave the skat lying.", "Hand heißt, dass du den Skat liegen lässt.";
    JACK_RISK: "Careful: {} times in 100, a jack in the skat makes it worth less, and then {} is an overbid. Up to {} you are safe.",
        "Vorsicht: In {} von 100 Fällen senkt ein Bube im Skat den Wert, und dann ist {} überreizt. Bis {} bist du sicher.";
    ALSO: "Also possible:", "Auch möglich:";
    OPTION: "{} up to {}, which wins {}", "{} bis {}, gewinnt {}";

    // The list
    LIST_TITLE: "Skat list {} of {}", "Skatliste {} vom {}";
    DATE_FORMAT: "%Y-%m-%d", "%d.%m.%Y";
    DEALER: "dealer", "Geber";
    DECLARER: "declarer", "Spieler";
    CALLED: "called", "Ansage";
    VALUE: "value", "Wert";
    PASSED_IN: "passed in", "eingepasst";
    DEALS_NEXT: "{} deals next.", "{} gibt.";
    SERIES_COMPLETE: "The series is complete. ", "Die Serie ist komplett. ";
    GAME_LINE: "Game {}: ", "Spiel {}: ";
    TOTALS: ". Totals: {}. ", ". Stand: {}. ";
    UNOFFICIAL: "No official game has that value; undo() takes it back.",
        "Kein offizielles Spiel hat diesen Wert; undo() nimmt es zurück.";
    TABLE_SIZE: "a Skat table has three or four players, not {}", "am Skattisch sitzen drei oder vier, nicht {}";
    NAMELESS: "the player in seat {} needs a name", "auf Platz {} fehlt ein Name";
    SEATED_TWICE: "{} is at the table twice: give each player a different name",
        "{} sitzt zweimal am Tisch: jeder braucht einen eigenen Namen";
    NOT_SEATED: "{} is not at this table: {}", "{} sitzt nicht am Tisch: {}";
    PLAYERS_ARE: "the players are {}", "es spielen {}";
    SITS_OUT: "{} deals game {} and sits out, so cannot be its declarer; if a game is missing from the list, enter it first",
        "{} gibt Spiel {} und setzt aus, kann es also nicht spielen; fehlt ein Spiel auf der Liste, trage es zuerst ein";
    WOULD_SIT_OUT: "without this game, {} would deal game {} and be its declarer too: correct it to `passed in`, or delete the later games first",
        "ohne dieses Spiel würde {} Spiel {} geben und zugleich spielen: korrigiere es zu `eingepasst`, oder streiche zuerst die späteren";
    NO_SUCH_VALUE: "no Skat game scores {}: a won game counts at least 18, a lost one minus double, and passed_in() enters one that nobody bid on",
        "kein Skatspiel zählt {}: ein gewonnenes zählt mindestens 18, ein verlorenes das Doppelte minus";
    NO_SUCH_ROW: "the list has no game {}: it has {}", "auf der Liste steht kein Spiel {}: sie hat {}";
    GAMES: "game|games", "Spiel|Spiele";
    UNCLEAR_STAKE: "`{}` is no clear amount: write the stake for a point as in `1 cent` or `0.05 €`, with no mark for thousands",
        "`{}` ist kein eindeutiger Betrag: schreib den Einsatz je Punkt wie `1 Cent` oder `0,05 €`, ohne Tausenderzeichen";
    NO_STAKE: "the stake for a point must be above zero, as in `1 cent`",
        "der Einsatz je Punkt muss über null liegen, etwa `1 Cent`";
    STAKE_WITHOUT_UNIT: "a stake of `{}` needs its unit, as in `1 cent` or `1 €`",
        "beim Einsatz `{}` fehlt die Einheit, etwa `1 Cent` oder `1 €`";
    CENT: "cent", "Cent";
    CENTS: "cents", "Cent";
    STAKE_IS: "The stake is {} a point.", "Der Einsatz ist {} je Punkt.";
    STAKE_IS_OPEN: "The list has no stake.", "Die Liste hat keinen Einsatz.";
    HAS_GAMES: "only a list without games can be taken back: delete its games first",
        "nur eine Liste ohne Spiele lässt sich zurücknehmen: streiche zuerst ihre Spiele";

    // The table
    NO_LIST: "there is no Skat list yet: start one with the players' names, as in `cardsh skat Ann Ben Cy`",
        "es gibt noch keine Skatliste: beginne eine mit den Namen, etwa `cardsh skat Anna Ben Carl`";
    HOW_TO_CALL: "Type each game as it is called, like `{} Spades with 2`. `help` tells more.",
        "Tippe jedes Spiel, wie es angesagt wird: `{} Pik mit 2`. `Hilfe` sagt mehr.";
    HELP_CALLS: "  NAME Spades with 2           a game; also Grand, Null, without 1\n  NAME Grand with 1 Hand lost  add Hand, Schneider, Schwarz, announced,\n                               ouvert, lost or bid 24\n  NAME Ramsch 68               house rules: Ramsch, Jungfrau, Kontra, Re, Bock\n  passed in                    nobody bid",
        "  NAME Pik mit 2                  ein Spiel; auch Grand, Null, ohne 1\n  NAME Grand mit 1 Hand verloren  dazu Hand, Schneider, Schwarz, angesagt,\n                                  ouvert, verloren oder gereizt 24\n  NAME Ramsch 68                  Hausregeln: Ramsch, Jungfrau, Kontra, Re, Bock\n  eingepasst                      niemand hat gereizt";
    HELP_COMMANDS: "  correct 3 NAME Null          put this in the place of game 3\n  delete 3                     remove game 3\n  rename NAME NEW              correct a player's name\n  undo                         take back the last change to the list\n  list                         the whole list\n  stake 1 cent                 keep this stake for a point with the list\n  settle                       who pays whom; also at another stake: settle 0.05\n  quit                         leave; `cardsh skat` goes on with the list",
        "  korrigiere 3 NAME Null          ersetzt Spiel 3\n  lösche 3                        streicht Spiel 3\n  umbenennen NAME NEU             korrigiert einen Namen\n  zurück                          nimmt die letzte Änderung der Liste zurück\n  Liste                           die ganze Liste\n  Einsatz 1 Cent                  merkt sich den Einsatz je Punkt\n  abrechnen                       wer wem was zahlt; auch: abrechnen 0,05\n  Ende                            hört auf; `cardsh skat` führt die Liste fort";
    START_WITH_NAME: "begin with the declarer's name ({})", "beginne mit dem Namen des Spielers ({})";
    NO_ROW_NUMBER: "say which game by its number, as in `delete 3` or `correct 3 NAME Null`",
        "nenne die Nummer des Spiels, etwa `lösche 3` oder `korrigiere 3 NAME Null`";
    NO_NEW_NAME: "give the player's name and then the new one, as in `rename {} Alex`",
        "nenne den bisherigen Namen und dann den neuen, etwa `umbenennen {} Alex`";
    ERROR: "error", "Fehler";
    DECIMAL_MARK: ".", ",";
    NOTHING_STORED: "Nothing was stored.", "Nichts wurde eingetragen.";
    NOTHING_TO_UNDO: "the log's last change was none to this list: use `correct` or `delete`",
        "die letzte Änderung betraf nicht diese Liste: nimm `korrigiere` oder `lösche`";
    SETTLED_BY: "Game points, without bonuses: {}.\nEach pays each the difference; these payments come to the same.",
        "Spielpunkte, ohne Zuschläge: {}.\nJeder zahlt jedem die Differenz; diese Zahlungen ergeben dasselbe.";
    SCRIPT_SAYS: "the script {} says: {}", "das Skript {} meldet: {}";
    STOPPED: "interrupted", "abgebrochen";
    CHANGED_SINCE: "something else was stored since, so nothing was undone or put back",
        "inzwischen wurde etwas anderes gespeichert, darum bleibt alles, wie es ist";
    PAYS: "{} pays {} {}", "{} zahlt an {} {}";
    NOBODY_PAYS: "Nobody has to pay.", "Niemand muss zahlen.";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_tongues_take_the_same_values() {
        for Phrase([english, german]) in ALL {
            for mark in ["{}", "|"] {
                let count = |phrase: &str| phrase.matches(mark).count();
                assert_eq!(count(english), count(german), "{english}");
            }
        }
    }

    #[test]
    fn a_value_is_never_read_as_a_phrase() {
        assert_eq!(Tongue::German.say(PAYS, &[&"{}", &"Ben", &5]), "{} zahlt an Ben 5");
    }
}
