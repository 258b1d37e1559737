//! A tournament's summary: what the hero paid and won.

mod rows;

use std::borrow::Cow;

use jiff::Timestamp;
use memchr::memrchr;

use super::scan::{self, Lines, after, contains, figure, find, number};
use super::time::Zones;
use super::{Game, Site, Why, header};
use crate::track::{Amount, Currency};

#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub site: Site,
    pub tournament: i64,
    /// Only GGPoker gives one.
    pub name: Option<String>,
    /// None for a mix of games.
    pub game: Option<Game>,
    pub start: Timestamp,
    /// When the hero's play ended, if that is told.
    pub end: Option<Timestamp>,
    /// None for play money.
    pub currency: Option<Currency>,
    /// All the cash paid, with fees, re-entries, rebuys and add-ons.
    pub cost: Amount,
    pub entries: u32,
    /// The cash won beyond `bounties`. GGPoker does not tell the two apart, so there it has both.
    pub prize: Amount,
    /// None if the summary does not tell. They are then those of the tournament's hands.
    pub bounties: Option<Amount>,
    /// A prize that is no cash, as it is written.
    pub ticket: Option<String>,
    pub place: Option<u32>,
    pub entrants: Option<u32>,
}

impl Summary {
    /// A summary is written each time the hero busts, and may be asked for again later.
    pub(super) fn is_later_than(&self, other: &Self) -> bool {
        let progress = |it: &Self| (it.entries, it.cost, it.prize, it.place.is_some(), it.entrants);
        progress(self) > progress(other)
    }
}

/// A summary, and whose it is if it tells.
pub struct Told {
    pub summary: Summary,
    pub hero: Option<String>,
}

pub fn tournament_number(text: &[u8]) -> Option<i64> {
    Some(number(after(text, "#")?)?.0)
}

/// None if it was written for someone who did not play. `hero` is their name, if that is known.
pub fn read(
    site: Site,
    text: &[u8],
    hero: Option<&str>,
    zones: &Zones,
) -> Result<Option<Told>, Why> {
    let text = &*with_plain_spaces(text);
    let mut lines = Lines(text);
    let title = lines.next().and_then(|line| after(line, ",")).ok_or(Why::Unfinished)?;
    let game = match header::game(title) {
        Ok(game) => Some(game).filter(|_| !contains(title, "Mixed")),
        Err(_) if ["-Game", "HORSE", "Mixed"].iter().any(|mix| contains(title, mix)) => None,
        Err(why) => return Err(why),
    };

    let mut reading = Reading::default();
    for line in lines.clone() {
        reading.read_line(line, zones).ok_or(Why::UnclearSummary)?;
    }
    if reading.did_not_play {
        return Ok(None);
    }
    let start = reading.start.filter(|_| reading.has_finished).ok_or(Why::Unfinished)?;

    let hero = match site {
        Site::PokerStars => reading.read_rows(lines, hero),
        Site::GGPoker => reading.read_own_row(lines),
    };
    let hero = hero.ok_or(Why::UnclearSummary)?;
    if reading.is_still_playing {
        return Err(Why::Unfinished);
    }

    let name = match site {
        Site::PokerStars => None,
        Site::GGPoker => memrchr(b',', title).map(|at| scan::text_of(title[..at].trim_ascii())),
    };
    let tournament = tournament_number(text).ok_or(Why::UnclearSummary)?;
    let summary = reading.into_summary(site, tournament, start).ok_or(Why::UnclearSummary)?;
    Ok(Some(Told { summary: Summary { name, game, ..summary }, hero }))
}

/// A copy from an e-mail may have spaces that do not break. No balance would show a sentence that
/// was missed for them.
fn with_plain_spaces(text: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(text) {
        Ok(text) if text.contains('\u{a0}') => text.replace('\u{a0}', " ").into_bytes().into(),
        _ => text.into(),
    }
}

/// What the lines have told so far. Amounts are in thousandths.
#[derive(Default)]
struct Reading {
    /// None until an amount above zero has come, and then None inside for play money.
    currency: Option<Option<Currency>>,
    /// That of the prize pool, for when the hero neither paid nor won.
    pool_currency: Option<Option<Currency>>,
    /// The code after the buy-in, which tells what `$` is.
    code: Option<Currency>,
    buy_in: Option<i64>,
    re_entries: Option<u32>,
    re_entries_cost: Option<i64>,
    /// With add-ons.
    rebuys_cost: Option<i64>,
    prize: Option<i64>,
    bounties: Option<i64>,
    ticket: Option<String>,
    place: Option<u32>,
    entrants: Option<u32>,
    start: Option<Timestamp>,
    tournament_end: Option<Timestamp>,
    elimination: Option<Timestamp>,
    has_finished: bool,
    has_advanced: bool,
    /// With another entry.
    is_still_playing: bool,
    did_not_play: bool,
}

impl Reading {
    /// None if it cannot be read.
    fn read_line(&mut self, line: &[u8], zones: &Zones) -> Option<()> {
        if let Some(rest) = line.strip_prefix(b"Buy-In:").or_else(|| line.strip_prefix(b"Buy-in:"))
        {
            self.read_buy_in(rest.trim_ascii())?;
        } else if line.starts_with(b"Freeroll") {
            self.buy_in = Some(0);
        } else if let Some(rest) = line.strip_prefix(b"Total Prize Pool: ") {
            let pool =
                figure(as_dollars(rest)).filter(|it| !it.sign.is_empty() || it.rest.is_empty());
            self.code = self.code.or_else(|| scan::currency_code(pool?.rest));
            self.pool_currency =
                pool.map(|it| self.code.or_else(|| scan::currency_of_sign(it.sign)));
        } else if let Some(rest) = line.strip_prefix(b"Tournament started") {
            self.start = zones.read(rest);
        } else if let Some(rest) = line.strip_prefix(b"Tournament finished") {
            self.tournament_end = zones.read(rest);
        } else if line.starts_with(b"You ") {
            self.read_sentences(line)?;
        } else if line.starts_with(b"There are no personal statistics") {
            self.did_not_play = true;
        } else if let Some(count) =
            figure(line).filter(|it| it.rest.eq_ignore_ascii_case(b" players"))
        {
            self.entrants = u32::try_from(count.thousandths / 1000).ok();
        }

        // The time of the elimination may have a line of its own.
        if self.has_finished {
            let time = after(line, "(eliminated at ").unwrap_or(line);
            self.elimination = self.elimination.or_else(|| zones.read(time));
        }
        Some(())
    }

    /// `$9.80/$1.20 USD`, `$2.1+$0.4+$2.5`, `100 FPP` or `Free`.
    fn read_buy_in(&mut self, text: &[u8]) -> Option<()> {
        if text.starts_with(b"Free") || is_points(text) {
            self.buy_in = Some(0);
            return Some(());
        }
        self.code = scan::currency_code(&text[memrchr(b' ', text).unwrap_or(0)..]);

        let mut sum = 0_i64;
        for part in text.split(|byte| matches!(byte, b'/' | b'+')) {
            sum = sum.checked_add(self.cash(as_dollars(part.trim_ascii()))?.0)?;
        }
        self.buy_in = Some(sum);
        Some(())
    }

    /// One line may have several. An amount that is not understood might be the hero's money.
    fn read_sentences(&mut self, line: &[u8]) -> Option<()> {
        let mut rest = line;
        while !rest.is_empty() {
            let end = find(&rest[1..], "You ").map_or(rest.len(), |at| at + 1);
            self.read_sentence(&rest[..end])?;
            rest = &rest[end..];
        }
        Some(())
    }

    fn read_sentence(&mut self, sentence: &[u8]) -> Option<()> {
        let sentence = sentence.trim_ascii();
        self.has_advanced |= contains(sentence, "advanced to");
        self.has_finished |= self.has_advanced;
        if sentence.starts_with(b"You finished") {
            self.has_finished = true;
            let place = after(sentence, " in ").and_then(figure);
            self.place =
                self.place.or(place.and_then(|it| u32::try_from(it.thousandths / 1000).ok()));
        }

        if let Some(count) = count_of_re_entries(sentence) {
            self.re_entries = Some(u32::try_from(count).ok().filter(|count| *count < 10_000)?);
        }

        if let Some(total) = after(sentence, "for a total of ") {
            let amount = if is_points(total) { 0 } else { self.cash(total)?.0 };
            let sum = if contains(sentence, "bount") {
                &mut self.bounties
            } else if contains(sentence, "re-ent") {
                &mut self.re_entries_cost
            } else {
                &mut self.rebuys_cost
            };
            *sum = Some(sum.unwrap_or(0).checked_add(amount)?);
        } else if let Some(prize) = prize_in(sentence) {
            self.has_finished = true;
            self.read_prize(prize)?;
        } else if scan::has_money(sentence) || contains(sentence, "USD") {
            return None;
        }
        Some(())
    }

    /// `$13.72 (35%)`, `0 chips`, `$10 Entry`, `$0 Entry$7.02` or `Sunday Million ticket`.
    fn read_prize(&mut self, text: &[u8]) -> Option<()> {
        let text = text.trim_ascii();
        let text = text.strip_suffix(b".").unwrap_or(text);
        if text.is_empty() || text == b"still playing" || text.ends_with(b" chips") {
            self.prize.get_or_insert(0);
            return Some(());
        }

        // Cash may follow a ticket, which GGPoker writes as `$0 Entry` for a day 2.
        if let Some(rest) = after(text, " Entry") {
            let ticket = &text[..text.len() - rest.len()];
            let rest = rest.strip_prefix(b" +").unwrap_or(rest).trim_ascii();
            if figure(ticket).is_some_and(|it| it.thousandths == 0) {
                self.has_advanced = true;
            } else {
                self.ticket = Some(scan::text_of(ticket));
            }
            return self.read_prize(rest);
        }

        if is_cash(text) {
            self.prize = Some(self.cash(text)?.0);
        } else {
            self.prize.get_or_insert(0);
            self.ticket = Some(scan::text_of(text));
        }
        Some(())
    }

    /// `$1.50` or `USD 1.50`. None if it is in another currency than the earlier amounts.
    fn cash<'t>(&mut self, text: &'t [u8]) -> Option<(i64, &'t [u8])> {
        let leading_code = scan::currency_code(text);
        let figure = figure(if leading_code.is_some() { text.get(4..)? } else { text })?;
        if figure.thousandths == 0 {
            return Some((0, figure.rest));
        }

        let currency = match (leading_code, figure.sign) {
            (Some(code), _) => Some(code),
            (None, []) => self.code,
            (None, sign) => Some(self.code.or_else(|| scan::currency_of_sign(sign))?),
        };
        (*self.currency.get_or_insert(currency) == currency)
            .then_some((figure.thousandths, figure.rest))
    }

    fn into_summary(self, site: Site, tournament: i64, start: Timestamp) -> Option<Summary> {
        let buy_in = self.buy_in?;
        let re_entries = self.re_entries.unwrap_or(0);
        let re_entries_cost = self.re_entries_cost.or(buy_in.checked_mul(re_entries.into()))?;
        let cost =
            buy_in.checked_add(re_entries_cost)?.checked_add(self.rebuys_cost.unwrap_or(0))?;

        let mut prize = self.prize.unwrap_or(0);
        let mut bounties = self.bounties;
        if self.has_advanced && bounties.is_none() && prize > 0 {
            bounties = Some(prize);
            prize = 0;
        }

        let has_won = self.place == Some(1);
        Some(Summary {
            site,
            tournament,
            name: None,
            game: None,
            start,
            end: self.elimination.or(self.tournament_end.filter(|_| has_won)),
            currency: self.currency.or(self.pool_currency).unwrap_or(Currency::from_code("USD")),
            cost: to_the_cent(cost)?,
            entries: 1 + re_entries,
            prize: to_the_cent(prize)?,
            bounties: match bounties {
                Some(bounties) => Some(to_the_cent(bounties)?),
                None => None,
            },
            ticket: self.ticket,
            place: self.place,
            entrants: self.entrants,
        })
    }
}

/// PokerStars' loyalty points, which are no cash.
fn is_points(amount: &[u8]) -> bool {
    ["FPP", " SC", "StarsCoin"].iter().any(|unit| contains(amount, unit))
}

/// GGPoker's `T$` and `C$` buy as much as dollars do.
fn as_dollars(amount: &[u8]) -> &[u8] {
    match amount {
        [b'T' | b'C', b'$', ..] => &amount[1..],
        _ => amount,
    }
}

fn to_the_cent(thousandths: i64) -> Option<Amount> {
    Amount::try_from(thousandths.checked_add(5)? / 10).ok()
}

/// `You made 2 re-entries` or `You have re-entered 2 times`.
fn count_of_re_entries(sentence: &[u8]) -> Option<i64> {
    let count = match after(sentence, "re-entered ") {
        Some(count) => count,
        None => sentence[..find(sentence, " re-entr")?].rsplit(|byte| *byte == b' ').next()?,
    };
    Some(number(count)?.0)
}

/// That of `… received a total of $20.`, `… and received $20.` or `… A USD 20 award has been …`.
fn prize_in(sentence: &[u8]) -> Option<&[u8]> {
    if let Some(end) = find(sentence, " award has been credited") {
        return after(&sentence[..end], ". A ");
    }
    let prize = after(sentence, "received ").filter(|_| !contains(sentence, "ount"))?;
    Some(prize.strip_prefix(b"a total of ").unwrap_or(prize))
}

/// Whether it is an amount and no more, but for its code or its share of the pool. GGPoker's `T$`
/// and `C$` can only be played with.
fn is_cash(prize: &[u8]) -> bool {
    let amount = if scan::currency_code(prize).is_some() { prize.get(4..) } else { Some(prize) };
    let Some(figure) = amount.and_then(figure) else { return false };

    let rest = figure.rest.trim_ascii();
    let is_share = rest.starts_with(b"(") && rest.ends_with(b"%)");
    let is_code = rest.len() == 3 && rest != b"FPP" && scan::currency_code(rest).is_some();
    !matches!(figure.sign, b"T$" | b"C$") && (rest.is_empty() || is_share || is_code)
}
