//! What a number's format says beyond its value: that it is money, a percentage, or big blinds.

use std::collections::BTreeSet;

use crate::track::Currency;
use crate::track::number::is_dollar;

/// The locales whose `$` or `¥` is not the usual one, by their ids in a format such as `[$$-1009]`.
const LOCALES: [(&str, u32, &str); 11] = [
    ("$", 0x1009, "CAD"),
    ("$", 0x0c0c, "CAD"),
    ("$", 0x0c09, "AUD"),
    ("$", 0x1409, "NZD"),
    ("$", 0x1004, "SGD"),
    ("$", 0x4809, "SGD"),
    ("$", 0x080a, "MXN"),
    ("$", 0x2c0a, "ARS"),
    ("$", 0x340a, "CLP"),
    ("$", 0x240a, "COP"),
    ("¥", 0x0804, "CNY"),
];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Percent,
    /// Which are no money, however a result is counted in them.
    BigBlinds,
    /// With this sign or code.
    Money(String),
}

impl Format {
    /// Of an Excel format such as `[$€-407]#,##0.00`. Its first section is for positive numbers.
    pub fn of_code(code: &str) -> Option<Self> {
        let mut rest = code.split(';').next()?;
        let mut shown = String::new();

        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            match first {
                '%' => return Some(Self::Percent),
                '[' => {
                    let (inside, after) = rest.split_once(']')?;
                    if let Some(sign) = inside.strip_prefix('$').and_then(sign_in_brackets) {
                        return Some(Self::Money(sign));
                    }
                    rest = after;
                }
                // These only pad, by the width of the character after them.
                '_' | '*' => rest = rest.get(rest.chars().next()?.len_utf8()..)?,
                '"' | '\\' => {}
                _ => shown.push(first),
            }
        }
        Self::of_shown(&shown)
    }

    /// Of a number as it is shown, such as `-1.200,50 €`.
    pub fn of_shown(text: &str) -> Option<Self> {
        let is_frame =
            |c: char| c.is_ascii_digit() || c.is_whitespace() || "#?.,'+-−()".contains(c);
        let sign = text.split(is_frame).find(|piece| !piece.is_empty())?;
        if sign.eq_ignore_ascii_case("bb") {
            return Some(Self::BigBlinds);
        }
        let is_currency = Currency::evident_in(sign).is_some() || sign == "kr";
        is_currency.then(|| Self::Money(sign.to_owned()))
    }
}

/// None for a bare locale, as in `[$-409]`.
fn sign_in_brackets(inside: &str) -> Option<String> {
    let (sign, locale) = inside.split_once('-').unwrap_or((inside, ""));
    let locale = u32::from_str_radix(locale, 16).unwrap_or(0) & 0xffff;
    let sign = sign.replace('￥', "¥");
    let named = LOCALES.iter().find(|(own, id, _)| *own == sign && *id == locale);
    (!sign.is_empty()).then(|| named.map_or(sign.clone(), |(.., code)| (*code).to_owned()))
}

/// The signs of money in one sheet, which decide together how each is spelt.
pub struct Signs<'a>(BTreeSet<&'a str>);

impl<'a> Signs<'a> {
    pub fn among(formats: impl Iterator<Item = &'a Format>) -> Self {
        let mut signs = BTreeSet::new();
        for format in formats {
            if let Format::Money(sign) = format {
                signs.insert(sign.as_str());
            }
        }
        Self(signs)
    }

    /// None where an unknown sign is the only one, and so can be left out with no harm.
    pub fn spelling(&self, sign: &'a str) -> Option<&'a str> {
        let is_other_dollar =
            |other: &&str| *other != "$" && Currency::evident_in(other).is_some_and(is_dollar);
        if sign == "$" && self.0.iter().any(is_other_dollar) {
            return Some("US$");
        }
        (self.0.len() > 1 || Currency::from_sign(sign).is_some()).then_some(sign)
    }
}

/// Whether an .xls has a format such as `[$€-407]#,##0`. calamine cannot tell which cells have it.
pub fn may_hide_currencies(xls: &[u8]) -> bool {
    const NEAR: usize = 24;
    // Without its NULs, UTF-16 reads as the other kind of text does.
    let bytes: Vec<u8> = xls.iter().copied().filter(|byte| *byte != 0).collect();

    let is_sign = |start: &[u8]| start.starts_with(b"[$") && start[2] != b'-';
    let mut signs = bytes.windows(3).enumerate().filter(|(_, start)| is_sign(start));
    signs.any(|(at, _)| {
        let around = &bytes[at.saturating_sub(NEAR)..bytes.len().min(at + NEAR)];
        around.windows(3).any(|piece| piece == b"##0")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_names_its_currency_in_any_of_excels_ways() {
        for (code, sign) in [
            (r##""$"#,##0.00"##, "$"),
            (r##"_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)"##, "$"),
            (r##"#,##0.00\ "€";[Red]\-#,##0.00\ "€""##, "€"),
            ("[$€-407]#,##0.00", "€"),
            ("[Green][$$-1009]#,##0", "CAD"),
            ("[$￥-804]#,##0", "CNY"),
            (r"#,##0\ [$CHF]", "CHF"),
        ] {
            assert_eq!(Format::of_code(code), Some(Format::Money(sign.into())), "{code}");
        }
        assert_eq!(Format::of_code("0.0%"), Some(Format::Percent));
        assert_eq!(Format::of_code(r#"0" bb""#), Some(Format::BigBlinds));
        for code in ["General", "[$-409]0.00", r#"#,##0.00\ _€"#, r#"0"%""#] {
            assert!(!matches!(Format::of_code(code), Some(Format::Money(_))), "{code}");
        }
    }

    #[test]
    fn a_sign_is_spelt_so_that_it_stays_apart_from_the_others() {
        let formats = ["$", "CAD", "₺"].map(|sign| Format::Money(sign.into()));
        let all = Signs::among(formats.iter());
        assert_eq!([all.spelling("$"), all.spelling("₺")], [Some("US$"), Some("₺")]);
        assert_eq!(Signs::among(formats[..1].iter()).spelling("$"), Some("$"));
        assert_eq!(Signs::among(formats[2..].iter()).spelling("₺"), None);
    }
}
