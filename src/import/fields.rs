//! What a column can mean, and the headers under which each meaning is seen.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::table::cells::has_bare_dollar;
use crate::track::time::spelling::hours_in;
use crate::track::words::{choices, is_among, keyword, plain, quoted};
use crate::track::{Currency, Error, Result, refusal};

/// Declares each field once: its name, then its headers as keywords, the most trusted first.
macro_rules! fields {
    ($($field:ident $name:literal $headers:literal)+) => {
        /// Its names are part of the log's format.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(into = "&'static str", try_from = "String")]
        pub enum Field { $($field),+ }

        pub const FIELDS: &[(Field, &str, &str)] = &[$((Field::$field, $name, $headers)),+];
    };
}

fields! {
    Date "date" "date sessiondate datetime dateandtime playedon dateplayed gamedate startdate \
        datum data fecha 日付 日時 day spieltag when timestamp rowlabels zeilenbeschriftungen"
    Start "start" "start starttime sessionstartat sessionstart startat startedat started \
        startdatetime timestarted timestart timein clockin playedat begin beginn startzeit inizio \
        inicio début 開始 開始時間 from von time uhrzeit"
    End "end" "end endtime sessionendat sessionend endat endedat ended enddatetime timeended \
        timeend timeout clockout finishtime finishedat ende endzeit fine fin 終了 終了時間 to bis \
        finish stop"
    EndDate "end_date" "enddate"
    Hours "hours" "hours hoursplayed totalhours sessionhours hrs duration sessionduration \
        sessionlength length timeplayed playtime playingtime totaltime dauer stunden spielzeit \
        durata ore duración horas durée heures プレイ時間 時間"
    Minutes "minutes" "playingminutes minutes minutesplayed durationminutes mins minuten"
    Breaks "break_minutes" "breakminutes breaktime breaks break pause pausen"
    BuyIn "buy_in" "buyin totalbuyin buyintotal buyinamount buyins buy boughtin initialstack \
        startingstack cashin moneyin invested einsatz バイイン entryfee in"
    RebuyCost "rebuy_cost" "rebuycosts rebuycost rebuyamount rebuytotal totalrebuys rebuys rebuy \
        topup topups"
    RebuyCount "rebuy_count" "rebuycount numberofrebuys reentries"
    AddOnCost "addon_cost" "addoncosts addoncost addonamount addon addons"
    Entries "entries" "entries bullets"
    CashOut "cash_out" "cashout cashedout totalcashout cashoutamount buyout endingstack endstack \
        finalstack moneyout prize prizemoney prizewon payout auszahlung 賞金 キャッシュアウト cash \
        cashed out"
    Stack "stack" "stack"
    Bounty "bounty" "bounty bountywon bountieswon bountywinnings"
    Net "net" "net netprofit netresult netwinnings netamount netwin profit profitloss \
        profitandloss pl pnl winloss wonlost gainloss netgainloss netgain netprofitloss netwinloss netpl \
        totalgainloss totalprofitloss totalwinloss result profitto gewinn gewinnverlust \
        ergebnis netto risultato resultado ganancia résultat 純利益 収支 winnings won"
    Loss "loss" "loss"
    Sign "sign" "sign"
    Currency "currency" "currency currencycode ccy währung valuta moneda devise 通貨"
    Venue "venue" "venue location casino cardroom pokerroom room site club ort spielort luogo \
        lugar lieu 場所 会場 店舗 where place"
    Game "game" "game spiel gioco juego"
    Stakes "stakes" "stakes stake blinds レート"
    SmallBlind "small_blind" "smallblind sb"
    BigBlind "big_blind" "bigblind bb"
    Kind "kind" "kind variant gametype gameformat sessiontype format type"
    Note "note" "note sessionnote sessionnotes notes comments comment remarks memo notiz notizen \
        kommentar bemerkung メモ 備考"
    Tags "tags" "tags tag"
    Player "player" "playernickname playername player username nickname spieler giocatore jugador \
        joueur プレイヤー 名前 name"
    PlayerId "player_id" "playerid"
    Tables "tables" "tables"
    Rounds "rounds" "rounds"
    Hands "hands" "hands"
    OnlineHands "online_hands" "onlinehands"
    Uid "uid" "uid"
}

impl Field {
    pub const AMOUNTS: [Field; 8] = {
        use Field::*;
        [BuyIn, RebuyCost, AddOnCost, CashOut, Stack, Bounty, Net, Loss]
    };

    pub fn all() -> impl Iterator<Item = Field> {
        FIELDS.iter().map(|(field, ..)| *field)
    }

    pub fn is_amount(self) -> bool {
        Self::AMOUNTS.contains(&self)
    }

    pub fn name(self) -> &'static str {
        FIELDS[self as usize].1
    }

    /// As people call it.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Net => "result",
            Self::BuyIn => "buy-in",
            Self::CashOut => "cash-out",
            Self::RebuyCost => "cost of rebuys",
            Self::RebuyCount => "number of rebuys",
            Self::AddOnCost => "cost of add-ons",
            Self::Entries => "number of your entries",
            Self::Hours => "length in hours",
            Self::Minutes => "length in minutes",
            other => other.name(),
        }
    }

    fn recognise(word: &str) -> Option<(Field, usize)> {
        FIELDS.iter().find_map(|(field, _, headers)| {
            Some((*field, headers.split(' ').position(|header| header == word)?))
        })
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = FIELDS.iter().find(|(_, name, _)| keyword(name) == keyword(text));
        found.map(|(field, ..)| *field).ok_or_else(|| {
            let names: Vec<&str> = FIELDS.iter().map(|(_, name, _)| *name).collect();
            refusal!("there is no field {}: {}", quoted(text), choices(text, &names))
        })
    }
}

impl From<Field> for &'static str {
    fn from(field: Field) -> Self {
        field.name()
    }
}

impl TryFrom<String> for Field {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

/// What a header says of its column.
#[derive(Debug, Clone, Default)]
pub struct Header {
    pub text: String,
    /// The name without its unit, as a keyword.
    pub word: String,
    /// The field, and how far down its list of headers this one is.
    pub meaning: Option<(Field, usize)>,
    pub currency: Option<Currency>,
    /// Whether that was named by a `$` alone.
    pub has_bare_dollar: bool,
    pub is_in_cents: bool,
    /// The unit of time that the header names, in hours.
    pub hours: Option<f64>,
}

impl Header {
    /// Reads a name that may be followed by a unit: `Profit (€)`, `Duration in min`, `net_usd`.
    pub fn read(text: &str) -> Self {
        let mut header = Self { text: text.to_owned(), ..Self::default() };
        if text.len() > 100 {
            return header;
        }
        let text = plain(text);
        let mut name = text.trim();
        if let Some((before, unit)) = name.trim_end_matches([')', ']']).rsplit_once(['(', '[']) {
            // Any other unit, such as (bb), makes it another quantity, which is not recognised.
            let is_format = unit.contains([':', '/', '-']) || is_among(&keyword(unit), "utc local");
            if header.take_unit(unit) || is_format {
                name = before;
            }
        } else if let Some((before, unit)) = name.rsplit_once([' ', '_', ','])
            && header.take_unit(unit)
        {
            if Field::recognise(&keyword(name)).is_none() {
                name = before.strip_suffix(" in").unwrap_or(before);
            }
        } else {
            header.take_unit(name.trim_matches(|c: char| c.is_alphanumeric() || " -/".contains(c)));
        }
        // Per cent and per hour are other quantities too.
        header.word = if name.trim() == "+/-" { "net".into() } else { keyword(name) };
        header.meaning = Field::recognise(&header.word).filter(|_| !name.contains('%'));
        if header.hours.is_some() {
            header.meaning = match header.word.as_str() {
                "time" => Field::recognise("duration"),
                _ => header.meaning.filter(|(field, _)| !field.is_amount()),
            };
        }
        header
    }

    /// Notes the unit that `text` names, if it names one.
    pub fn take_unit(&mut self, text: &str) -> bool {
        let word = keyword(text);
        let currency = Currency::from_sign(text);
        let hours = hours_in(&word);
        let is_in_cents = is_among(&word, "cent cents");
        self.currency = currency.or(self.currency);
        self.has_bare_dollar |= currency.is_some() && has_bare_dollar(text);
        self.hours = hours.or(self.hours);
        self.is_in_cents |= is_in_cents;
        currency.is_some() || hours.is_some() || is_in_cents
    }

    pub fn field(&self) -> Option<Field> {
        self.meaning.map(|(field, _)| field)
    }

    /// Whether `typed` names this column.
    pub fn is_called(&self, typed: &str) -> bool {
        let word = keyword(typed);
        self.text == typed || (!word.is_empty() && word == keyword(&self.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field_of(text: &str) -> Option<Field> {
        Header::read(text).field()
    }

    #[test]
    fn every_header_is_a_keyword_with_one_meaning() {
        for (field, _, headers) in FIELDS {
            for header in headers.split(' ') {
                assert_eq!(field_of(header), Some(*field), "{header}");
            }
        }
    }

    #[test]
    fn a_unit_is_read_and_another_quantity_is_not_mistaken() {
        for text in ["Profit (€)", "P/L €", "net_eur", "Gewinn in Euro", "Net€", "€ Result"]
        {
            let header = Header::read(text);
            assert_eq!(
                (field_of(text), header.currency),
                (Some(Field::Net), "EUR".parse().ok()),
                "{text}"
            );
        }
        for text in ["Profit (bb)", "Profit %", "Profit/hr", "Profit per hour", "Net (hr)"] {
            assert_eq!(field_of(text), None, "{text}");
        }
        assert_eq!(Header::read("Duration (min)").hours, Some(1.0 / 60.0));
    }
}
