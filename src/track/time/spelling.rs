//! The many ways in which people and spreadsheets write dates, times and durations.

use std::sync::LazyLock;

use jiff::civil::{Date, Time, date};
use jiff::tz::Offset;
use jiff::{SignedDuration, Span, Timestamp};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Moment, When, from_hours};
use crate::track::number::{DecimalMark, Figure};
use crate::track::words::{is_among, plain, quoted};
use crate::track::{Result, refusal, refuse};

/// The months in English, German, French, Italian and Spanish. Three letters of a name will do.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier gennaio enero",
    "february februar février febbraio febrero",
    "march märz mrz mars marzo",
    "april avril aprile abril",
    "may mai maggio mayo",
    "june juni juin giugno junio",
    "july juli juillet luglio julio",
    "august août agosto",
    "september septembre settembre septiembre",
    "october oktober octobre ottobre octubre",
    "november novembre noviembre",
    "december dezember décembre dicembre diciembre",
];

/// Words that may stand in a date without changing it, whole or cut short.
const FILLERS: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag \
                       mittwoch donnerstag freitag samstag sonntag st nd rd of de at um \
                       年 月 日 火 水 木 金 土 년 월 일";

/// A time of day at the end of a text, with its offset if it has one.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?:^|[\s,t]) (?<hour>[0-9]{1,2})
        (?: [:h時](?<minute>[0-9]{2})分? (?::(?<second>[0-9]{2})(?:[.,][0-9]+)?)?
            \s*(?:(?<half>[ap])\.?(?:m\.?)?|uhr|h)?
          | (?:\.(?<dotted>[0-9]{2}))? \s*(?:(?<bare_half>[ap])\.?m\.?|uhr|h) )
        \s*(?<utc>z|utc|gmt)? (?<offset>[+-][0-9]{2}(?::?[0-9]{2})?)? $";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// How to read a date such as 03/04/24.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

/// A day as it was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Day {
    Known {
        year: u32,
        month: u32,
        day: u32,
    },
    /// Three numbers whose order the text does not give.
    Unordered([u32; 3]),
}

impl Day {
    pub fn of(date: Date) -> Self {
        let [year, month, day] = [date.year(), date.month().into(), date.day().into()];
        Day::Known { year: year as u32, month: month as u32, day: day as u32 }
    }

    /// The only order in which the numbers make a date, if there is just one.
    pub fn evident_order(self) -> Option<DateOrder> {
        match self {
            Day::Unordered([32..=99, 1..=12, 1..=31]) => Some(DateOrder::Ymd),
            Day::Unordered([13..=31, 1..=12, _]) => Some(DateOrder::Dmy),
            Day::Unordered([1..=12, 13..=31, _]) => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    pub fn is_ambiguous(self) -> bool {
        matches!(self, Day::Unordered([a @ 1..=12, b @ 1..=12, _]) if a != b)
    }

    pub fn to_date(self, order: DateOrder) -> Option<Date> {
        let (year, month, day) = match (self, order) {
            (Day::Known { year, month, day }, _)
            | (Day::Unordered([day, month, year]), DateOrder::Dmy)
            | (Day::Unordered([month, day, year]), DateOrder::Mdy)
            | (Day::Unordered([year, month, day]), DateOrder::Ymd) => (year, month, day),
        };
        let year = match year {
            0..70 => year + 2000,
            70..100 => year + 1900,
            1900..3000 => year,
            _ => return None,
        };
        Date::new(year as i16, month.try_into().ok()?, day.try_into().ok()?).ok()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Zone {
    Utc,
    Offset(Offset),
    Named(Box<Moment>),
}

/// A day, a time of day, or both.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Written {
    pub day: Option<Day>,
    pub time: Option<Time>,
    zone: Option<Zone>,
}

impl Written {
    pub fn read(text: &str) -> Option<Self> {
        let text = plain(text);
        let text = text.trim();
        if text.ends_with(']') || text.contains('T') && text.ends_with(|c: char| c != 'Z') {
            let exact = text.parse::<Moment>().ok().filter(|moment| moment.local.year() >= 1900);
            if let Some(moment) = exact {
                let day = Some(Day::of(moment.local.date()));
                let time = Some(moment.local.time());
                return Some(Self { day, time, zone: Some(Zone::Named(moment.into())) });
            }
        }
        if let Some(written) = Self::from_number(text) {
            return Some(written);
        }
        if text.bytes().all(|c| c.is_ascii_digit() || b"-/.".contains(&c)) {
            return Some(Self { day: Some(read_day(text)?), ..Self::default() });
        }
        let text = text.to_lowercase().replace("midnight", "0:00").replace("noon", "12:00");
        // Browsers end a time with the name of its zone: GMT-0800 (Pacific Standard Time).
        let text = match text.split_once(" (") {
            Some((before, _)) if before.contains("gmt") => before.to_owned(),
            _ => text,
        };
        let text = time_last(text);
        let Some(found) = TIME.captures(&text) else {
            return Some(Self { day: Some(read_day(&text)?), ..Self::default() });
        };
        let part = |name| found.name(name).map(|part| part.as_str());
        let number = |name| part(name).and_then(|digits| digits.parse::<i8>().ok());
        let hour = match (number("hour")?, part("half").or(part("bare_half"))) {
            (hour @ 1..=12, Some(half)) => hour % 12 + if half == "p" { 12 } else { 0 },
            (24, None) if found.get(0)?.start() == 0 => 0,
            (hour, _) => hour,
        };
        let minute = number("minute").or(number("dotted")).unwrap_or(0);
        let time = Time::new(hour, minute, number("second").unwrap_or(0), 0).ok()?;
        let zone = match part("offset") {
            Some(offset) => Some(Zone::Offset(read_offset(offset)?)),
            None => part("utc").map(|_| Zone::Utc),
        };
        let before = text[..found.get(0)?.start()].trim();
        let day = if before.is_empty() { None } else { Some(read_day(before)?) };
        Some(Self { day, time: Some(time), zone })
    }

    /// What a bare number means where a date or time is expected.
    fn from_number(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
        if !whole.bytes().chain(fraction.bytes()).all(|c| c.is_ascii_digit()) {
            return None;
        }
        let number: i64 = whole.parse().ok()?;
        let clock = |hour: i64, minute: i64| Time::new(hour as i8 % 24, minute as i8, 0, 0).ok();
        let (day, time) = match (whole.len(), fraction.len()) {
            (1, 3..) if number == 0 => (None, Some(part_of_day(fraction)?)),
            (1 | 2, 0) if number <= 24 => (None, Some(clock(number, 0)?)),
            (1 | 2, 2) if number <= 24 => (None, Some(clock(number, fraction.parse().ok()?)?)),
            (4, 0) if number <= 2400 => (None, Some(clock(number / 100, number % 100)?)),
            // A spreadsheet counts days from the end of 1899.
            (5, _) if (25_569..73_051).contains(&number) => {
                let day = date(1899, 12, 30).checked_add(Span::new().days(number)).ok()?;
                (Some(Day::of(day)), if fraction.is_empty() { None } else { part_of_day(fraction) })
            }
            (12 | 14, 0) => {
                let time = Time::strptime("%H%M%S", format!("{:0<6}", &whole[8..])).ok()?;
                (Self::from_number(&whole[..8])?.day, Some(time))
            }
            (8, 0) => {
                let [year, month, day] = [number / 10_000, number / 100 % 100, number % 100];
                (Some(Day::Known { year: year as u32, month: month as u32, day: day as u32 }), None)
            }
            (10 | 13, _) => {
                let instant = Timestamp::from_second(whole[..10].parse().ok()?).ok()?;
                let utc = Offset::UTC.to_datetime(instant);
                let day = Some(Day::of(utc.date()));
                let time = Some(utc.time());
                return Some(Self { day, time, zone: Some(Zone::Utc) });
            }
            _ => return None,
        };
        Some(Self { day, time, zone: None })
    }

    /// The time, on its own day if it has one. `None` if there is no time or no such day.
    pub fn to_when(&self, order: DateOrder) -> Option<When> {
        let Some(day) = self.day else { return self.time.map(When::Clock) };
        let local = day.to_date(order)?.to_datetime(self.time?);
        Some(match &self.zone {
            None => When::Local(local),
            Some(Zone::Utc) => When::Instant(Offset::UTC.to_timestamp(local).ok()?),
            Some(Zone::Offset(offset)) => {
                When::Exact(Moment { local, offset: *offset, zone: None })
            }
            Some(Zone::Named(moment)) => When::Exact(Moment::clone(moment)),
        })
    }
}

/// The time that the decimals of a day stand for. Spreadsheets round them, so seconds would be noise.
pub fn part_of_day(decimals: &str) -> Option<Time> {
    let minutes =
        (format!("0.{decimals}").parse::<f64>().ok()? * 1440.0).round().min(1439.0) as i64;
    Time::new((minutes / 60) as i8, (minutes % 60) as i8, 0, 0).ok()
}

/// `21:04 2024-08-15` as `2024-08-15 21:04`.
fn time_last(text: String) -> String {
    let is_part_of_time = |(place, word): &(usize, &str)| match place {
        0 => {
            word.contains(':')
                && word.starts_with(|c: char| c.is_ascii_digit())
                && !word.contains(['-', '/', 't'])
        }
        _ => is_among(&word.replace(['.', ','], ""), "am pm uhr utc gmt"),
    };
    let words: Vec<&str> = text.split(' ').collect();
    let length = words.iter().copied().enumerate().take_while(is_part_of_time).count();
    let (time, day) = words.split_at(length);
    if time.is_empty() || read_day(&day.join(" ")).is_none() {
        return text;
    }
    format!("{} {}", day.join(" "), time.join(" ").trim_end_matches(','))
}

fn read_offset(text: &str) -> Option<Offset> {
    let digits = format!("{:0<4}", text[1..].replace(':', "")).parse::<i32>().ok()?;
    let seconds = digits / 100 * 3600 + digits % 100 * 60;
    Offset::from_seconds(if text.starts_with('-') { -seconds } else { seconds }).ok()
}

/// The runs of `text` whose characters are all `wanted`.
fn runs(text: &str, wanted: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |c| !wanted(c)).filter(|run| !run.is_empty())
}

fn begins_one(word: &str, names: &str) -> bool {
    names.split(' ').any(|name| name.starts_with(word))
}

pub fn month_named(word: &str) -> Option<i8> {
    (1..).zip(MONTHS).find(|(_, names)| word.len() >= 3 && begins_one(word, names)).map(|it| it.0)
}

fn read_day(text: &str) -> Option<Day> {
    if text.len() == 8 && text.bytes().all(|digit| digit.is_ascii_digit()) {
        return Written::from_number(text)?.day;
    }
    let mut month = None;
    for word in runs(text, char::is_alphabetic) {
        match month_named(word) {
            Some(number) if month.is_none() => month = Some(number as u32),
            _ if word.len() >= 2 && begins_one(word, FILLERS) => {}
            _ => return None,
        }
    }
    let mut numbers = runs(text, |c| c.is_ascii_digit()).map(str::parse::<u32>);
    let first = numbers.next()?.ok()?;
    let second = numbers.next()?.ok()?;
    let third = numbers.next().transpose().ok()?;
    match (month, third) {
        _ if numbers.next().is_some() => None,
        (Some(month), None) if first > 31 => Some(Day::Known { year: first, month, day: second }),
        (Some(month), None) => Some(Day::Known { year: second, month, day: first }),
        (None, Some(day)) if first > 99 => Some(Day::Known { year: first, month: second, day }),
        (None, Some(_)) if ends_in_a_count(text) => None,
        (None, Some(third)) => Some(Day::Unordered([first, second, third])),
        _ => None,
    }
}

/// Whether the last of three numbers is one digit that is set apart otherwise, as in `2/17 -1`.
fn ends_in_a_count(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut marks =
        text.trim_start_matches(|c| !is_digit(c)).split(is_digit).filter(|it| !it.is_empty());
    let is_short =
        text.rsplit(|c| !is_digit(c)).find(|it| !it.is_empty()).is_some_and(|it| it.len() == 1);
    is_short && text.is_ascii() && marks.next().map(str::trim) != marks.next().map(str::trim)
}

/// The order for a date that stands alone, as in a script.
fn own_order(day: Option<Day>, text: &str) -> Result<DateOrder> {
    if day.is_some_and(Day::is_ambiguous) {
        refuse!("{} could be two different days: write it as year-month-day", quoted(text));
    }
    let order = day.and_then(Day::evident_order).unwrap_or(DateOrder::Dmy);
    if day.is_some_and(|day| day.to_date(order).is_none()) {
        refuse!("{} is not a date: there is no such day", quoted(text));
    }
    Ok(order)
}

/// A date that stands alone, and the time after it if there is one.
pub fn parse_date(text: &str) -> Result<(Date, Option<When>)> {
    let written = Written::read(text).unwrap_or_default();
    let order = own_order(written.day, text)?;
    let date = written.day.and_then(|day| day.to_date(order));
    let date = date.ok_or_else(|| refusal!("{} is not a date: write 2026-03-06", quoted(text)))?;
    Ok((date, written.to_when(order)))
}

/// A time that stands alone, with or without its day.
pub fn parse_when(text: &str) -> Result<When> {
    let written = Written::read(text).unwrap_or_default();
    written.to_when(own_order(written.day, text)?).ok_or_else(|| {
        refusal!("{} is not a time: write \"19:30\" or \"2026-03-06 19:30\"", quoted(text))
    })
}

/// How many hours the unit of time called `word` is.
pub fn hours_in(word: &str) -> Option<f64> {
    let units = [
        (24.0, "d day days"),
        (1.0, "h hr hrs hour hours std stunde stunden ore 時間"),
        (1.0 / 60.0, "m min mins minute minutes minuten 分"),
        (1.0 / 3600.0, "s sec secs second seconds"),
    ];
    units.into_iter().find(|(_, names)| is_among(word, names)).map(|(hours, _)| hours)
}

/// Reads `2.5`, `2:30`, `2h 30m` or `150 min`. A bare number counts in units of `bare_hours`.
/// Only the `usual` mark can settle `1,080 min`.
pub fn read_duration(
    text: &str,
    bare_hours: f64,
    usual: Option<DecimalMark>,
) -> Option<SignedDuration> {
    const WEEK: f64 = 168.0;
    let in_hours = |count: &str, unit: f64| {
        let figure = Figure::bare(count)?;
        let thousands = figure.mark_for_thousands();
        // Nobody plays for 4.333 thousand hours.
        let is_too_long = figure.to_f64(Some(thousands))? * unit > WEEK;
        Some(figure.to_f64(if is_too_long { Some(thousands.other()) } else { usual })? * unit)
    };
    if let Some(hours) = in_hours(text.trim(), bare_hours) {
        return from_hours(hours).ok();
    }
    let text = plain(text).to_lowercase();
    let text = text.trim().strip_prefix('p').map(|iso| iso.replacen('t', "", 1)).unwrap_or(text);
    let mut rest = text.trim().trim_end_matches('.');
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    let mut hours = None;
    let mut unit = bare_hours;
    while !rest.is_empty() {
        let (count, after) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (word, after) = after.split_at(after.find(char::is_numeric).unwrap_or(after.len()));
        match word.trim_matches([' ', ',', '.']) {
            ":" if hours.is_none() => unit = 1.0,
            ":" | "" => {}
            _ if hours.is_some() && text.contains(':') => {}
            word => unit = hours_in(word)?,
        }
        hours = Some(hours.unwrap_or(0.0) + in_hours(count, unit)?);
        // What follows hours without a unit is minutes, as in 2h30.
        rest = after;
        unit /= 60.0;
    }
    from_hours(hours?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::track::error::assert_fails;

    #[test]
    fn every_usual_spelling_gives_the_same_day() {
        let spellings = "2024-01-31|2024/1/31|31.01.2024|1/31/24|31 Jan 2024|31-Jan-24|20240131|202401311930|20240131193005|20240131 19:30|\
                         Wed, January 31st, 2024|31. Januar 2024|2024年1月31日|45322|45322.0|\
                         Wed Jan 31 2024 19:30:00 GMT-0800 (Pacific Standard Time)|\
                         2024-01-31T00:00:00|1/31/2024 9:30 PM|9:30 PM, 1/31/2024|21:04:10 2024-01-31|３１/０１/２０２４";
        for text in spellings.split('|') {
            assert_eq!(parse_date(text).unwrap().0, date(2024, 1, 31), "{text}");
        }
        assert_fails(parse_date("03/04/24"), "two different days");
        for text in ["2026-02-30", "31 Jan", "soon", "1-2-3-4", "0202-01-31", ""] {
            assert_fails(parse_date(text), "is not a date");
        }
    }

    #[test]
    fn every_usual_spelling_gives_the_same_time() {
        let half_past_nine = When::Clock(Time::constant(21, 30, 0, 0));
        for text in "21:30|9:30 PM|9:30p.m.|9.30pm|21.30|21h30|2130|21:30 Uhr|0.895833".split('|') {
            assert_eq!(parse_when(text).unwrap(), half_past_nine, "{text}");
        }
        assert_eq!(parse_when("12 am").unwrap(), When::Clock(Time::midnight()));
        assert_eq!(parse_when("Midnight").unwrap(), When::Clock(Time::midnight()));
        assert_eq!(parse_when("noon").unwrap(), When::Clock(Time::constant(12, 0, 0, 0)));
        assert_fails(parse_when("25:00"), "is not a time");
    }

    #[test]
    fn every_usual_spelling_gives_the_same_duration() {
        for text in
            "2.5|2,5|2:30|02:30:00|2:30 h|2h 30m|2h30|150 min|2.5 hrs|PT2H30M|P0DT2H30M".split('|')
        {
            assert_eq!(
                read_duration(text, 1.0, None),
                Some(SignedDuration::from_mins(150)),
                "{text}"
            );
        }
        for text in ["-1", "long", "2 weeks", "NaN", "inf", "2 ½"] {
            assert_eq!(read_duration(text, 1.0, None), None, "{text}");
        }
        let minutes = |text, usual| Some(read_duration(text, 1.0, usual)?.as_mins());
        assert_eq!(minutes("1,080 min", Some(DecimalMark::Point)), Some(1080));
        assert_eq!(
            ["1,080 min", "2.500", "2,500"].map(|it| minutes(it, None)),
            [None, Some(150), Some(150)]
        );
    }
}
