//! The times in headers and summaries.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::scan::{contains, number};

/// The zones in which the sites write their times.
pub struct Zones {
    local: TimeZone,
    /// New York's rules are spelt out, since a machine may have no database of zones.
    eastern: TimeZone,
    eastern_before_2007: TimeZone,
}

impl Zones {
    pub fn new(local: TimeZone) -> Self {
        let fixed = |rule| TimeZone::posix(rule).expect("the rule is fixed");
        Self {
            local,
            eastern: fixed("EST5EDT,M3.2.0,M11.1.0"),
            eastern_before_2007: fixed("EST5EDT,M4.1.0,M10.5.0"),
        }
    }

    /// `2026/02/06 20:00:00`, which may be followed by `ET`, or by a zone and then ET in brackets.
    /// That zone's name is not to be trusted.
    pub fn read(&self, text: &[u8]) -> Option<Timestamp> {
        let (mut clock, mut label) = clock_reading(text)?;
        if let Some(bracket) = label.iter().position(|byte| *byte == b'[') {
            (clock, label) = clock_reading(&label[bracket + 1..])?;
        }

        let zone = match label.trim_ascii_start() {
            [b'E', b'T', ..] | [b'(', b'E', b'T', ..] if clock.year() < 2007 => {
                &self.eastern_before_2007
            }
            [b'E', b'T', ..] | [b'(', b'E', b'T', ..] => &self.eastern,
            label if contains(label, "UTC") => &TimeZone::UTC,
            _ => &self.local,
        };
        zone.to_timestamp(clock).ok()
    }
}

/// Six numbers from the year to the second, whatever is between them, and what follows.
fn clock_reading(mut text: &[u8]) -> Option<(DateTime, &[u8])> {
    let mut parts = [0; 6];
    for part in &mut parts {
        let gap = text.iter().take(4).position(u8::is_ascii_digit)?;
        (*part, text) = number(&text[gap..])?;
    }

    let small = |index: usize| i8::try_from(parts[index]).ok();
    let year = i16::try_from(parts[0]).ok().filter(|year| (1990..3000).contains(year))?;
    let clock = DateTime::new(year, small(1)?, small(2)?, small(3)?, small(4)?, small(5)?, 0);
    Some((clock.ok()?, text))
}
