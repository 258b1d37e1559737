//! The one reader of a typed figure: `$1,110.00`, `($785.00)`, `1.255,50 €`, `37.50-`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::words::{is_among, plain, quoted};
use super::{Amount, Currency, Money, Result, refusal};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    /// The mark of the places that pay in a currency, where they agree.
    pub fn customary(currency: Currency) -> Option<Self> {
        match currency.code() {
            "USD" | "GBP" | "JPY" => Some(Self::Point),
            "EUR" => Some(Self::Comma),
            _ => None,
        }
    }

    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// Whether the currency is called a dollar.
pub fn is_dollar(currency: Currency) -> bool {
    let dollars = "USD CAD AUD NZD SGD HKD TWD BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SBD SRD \
                   TTD XCD";
    is_among(currency.code(), dollars)
}

/// Whether `$` is also the sign of this currency.
pub fn has_dollar_sign(currency: Currency) -> bool {
    is_dollar(currency) || is_among(currency.code(), "MXN ARS CLP COP CUP DOP UYU BRL MOP")
}

/// One amount with nothing else to go by, but perhaps its currency. It may be finer than a cent, as
/// a stake of `0,005` is; only [`Money::to_amount`] refuses that.
pub fn read_money(text: &str, currency: Option<Currency>) -> Result<Money> {
    let unreadable = || refusal!("{} is not an amount, such as 12.50 or $1,120", quoted(text));
    let figure = Figure::read(text.trim()).ok_or_else(unreadable)?;
    let is_bare_dollar = text.contains('$') && !text.contains(char::is_alphabetic);
    let own =
        figure.currency.filter(|_| !(is_bare_dollar && currency.is_some_and(has_dollar_sign)));
    let currency = Currency::common(own, currency)?;
    let customary = currency.and_then(DecimalMark::customary);
    let mark = figure.mark(customary.filter(|mark| *mark == figure.mark_for_thousands()));
    let mark = mark.ok_or_else(|| {
        refusal!(
            "{} may be thousands or decimals: write it without a mark, or with two decimals or four",
            quoted(text)
        )
    })?;
    match figure.to_amount(mark, false).ok_or_else(unreadable)? {
        (amount, false) => Ok(Money::new(amount, currency)),
        _ => Money::from_f64(figure.to_f64(Some(mark)).ok_or_else(unreadable)?)?
            .in_currency(currency),
    }
}

/// A number whose decimal mark is still open.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Figure<'a> {
    pub is_negative: bool,
    pub currency: Option<Currency>,
    /// Digits, points and commas.
    digits: Cow<'a, str>,
    exponent: i32,
}

impl<'a> Figure<'a> {
    pub fn read(cell: &'a str) -> Option<Self> {
        let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let unsigned = cell.strip_prefix('-').unwrap_or(cell);
        if unsigned.starts_with(|c: char| c.is_ascii_digit()) && unsigned.chars().all(is_numeric) {
            let is_negative = unsigned.len() < cell.len();
            let digits = unsigned.into();
            return Some(Self { is_negative, currency: None, digits, exponent: 0 });
        }
        let text = plain(cell).replace(['−', '–', '—', '‐', '▲'], "-");
        // Germans write a whole amount as 20,-
        let text =
            text.trim_start_matches('\'').replace(",--", "").replace(",-", "").replace(".-", "");
        let Some(first) = text.find(|c: char| c.is_ascii_digit()) else {
            // Accountants write nothing as $ -
            let currency = Some(Currency::from_sign(text.trim().strip_suffix('-')?)?);
            return Some(Self { is_negative: false, currency, digits: "0".into(), exponent: 0 });
        };
        let has_bare_mark = text[..first]
            .strip_suffix(['.', ','])
            .is_some_and(|before| !before.ends_with(char::is_alphabetic));
        let start = first - usize::from(has_bare_mark);
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        let before = &text[..start];
        let number = &text[start..end];
        let after = &text[end..];
        let (number, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));

        let mut groups = number.split([' ', '\'', '’']);
        let mut digits = groups.next()?.to_owned();
        for group in groups {
            (group.bytes().take_while(u8::is_ascii_digit).count() == 3).then_some(())?;
            digits += group;
        }
        let around = format!("{before} {after}");
        let is_bracketed = before.contains('(') && after.contains(')');
        let is_frame = |c: char| "+- ".contains(c) || (is_bracketed && "()".contains(c));
        let mut currency = None;
        // Several countries pay in kr, so it names no currency.
        for sign in around.split(is_frame).filter(|sign| !["", ".", "kr", "kr."].contains(sign)) {
            // In "$20 CAD", the code says more than the sign.
            let own = Some(Currency::from_sign(sign)?);
            currency = if sign == "$" { currency.or(own) } else { own };
        }
        let is_sound = digits.chars().all(is_numeric) && around.matches(['+', '-']).count() <= 1;
        let is_negative = is_bracketed || around.contains('-');
        let exponent = exponent.parse::<i8>().ok()?.into();
        is_sound.then(|| Self { is_negative, currency, digits: digits.into(), exponent })
    }

    /// A figure without a currency.
    pub fn bare(text: &'a str) -> Option<Self> {
        Self::read(text).filter(|figure| figure.currency.is_none())
    }

    /// The whole part and the fraction, if the digits make a number with this mark.
    fn parts(&self, mark: DecimalMark) -> Option<(&str, &str)> {
        let (whole, fraction) = self.digits.split_once(mark.symbol()).unwrap_or((&self.digits, ""));
        let is_grouped_well = match whole.rsplit_once(mark.other().symbol()) {
            None => true,
            // Groups of two are Indian: 1,25,000.
            Some((front, last)) => {
                let mut front = front.split(mark.other().symbol());
                let first = front.next()?;
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && front.all(|group| (2..=3).contains(&group.len()))
                    && last.len() == 3
                    && self.exponent == 0
            }
        };
        (is_grouped_well && !fraction.contains(['.', ','])).then_some((whole, fraction))
    }

    pub fn has_mark(&self) -> bool {
        self.digits.contains(['.', ','])
    }

    /// The marks under which this is a number, if it holds a mark at all.
    pub fn possible_marks(&self) -> impl Iterator<Item = DecimalMark> {
        let has_mark = self.has_mark();
        let marks = [DecimalMark::Point, DecimalMark::Comma].into_iter();
        marks.filter(move |&mark| has_mark && self.parts(mark).is_some())
    }

    /// The mark by which to read it. `usual` only settles a figure such as 1,200.
    pub fn mark(&self, usual: Option<DecimalMark>) -> Option<DecimalMark> {
        let mut marks = self.possible_marks();
        match (marks.next(), marks.next()) {
            (Some(_), Some(_)) => usual,
            (only, _) => only.or(Some(DecimalMark::Point)),
        }
    }

    /// The decimal mark under which 1,200 or 1.200 is thousands.
    pub fn mark_for_thousands(&self) -> DecimalMark {
        if self.digits.contains(',') { DecimalMark::Point } else { DecimalMark::Comma }
    }

    pub fn is_zero(&self) -> bool {
        !self.digits.contains(|c| ('1'..='9').contains(&c))
    }

    /// Whether it is rather a name than a quantity, as `007` or a long reference number is.
    pub fn is_code(&self) -> bool {
        let whole = self.mark(None).and_then(|mark| self.parts(mark)).unwrap_or_default().0;
        whole.matches(char::is_numeric).count() > 15 || (whole.len() > 1 && whole.starts_with('0'))
    }

    /// None if it is no number, or may be two and there is no `usual` mark.
    pub fn to_f64(&self, usual: Option<DecimalMark>) -> Option<f64> {
        // Most are as Rust writes them, and only a point before three digits could mean more.
        if self.exponent == 0
            && self.digits.bytes().nth_back(3) != Some(b'.')
            && let Ok(plain) = self.digits.parse::<f64>()
        {
            return Some(if self.is_negative { -plain } else { plain });
        }
        let (whole, fraction) = self.parts(self.mark(usual)?)?;
        let whole = whole.replace(['.', ','], "");
        let sign = if self.is_negative { "-" } else { "" };
        format!("{sign}0{whole}.{fraction}e{}", self.exponent).parse().ok()
    }

    /// To the nearest cent, and whether more than float noise was rounded away.
    pub fn to_amount(&self, mark: DecimalMark, is_in_cents: bool) -> Option<(Amount, bool)> {
        let (whole, fraction) = self.parts(mark)?;
        let fraction = &fraction[..fraction.len().min(18)];
        let mut digits = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
        let number = digits.try_fold(0i128, |sum, digit| {
            sum.checked_mul(10)?.checked_add((digit - b'0').into())
        })?;
        let shift = self.exponent - fraction.len() as i32 + if is_in_cents { 0 } else { 2 };
        let (cents, is_rounded) = if shift >= 0 {
            (number.checked_mul(10i128.checked_pow(shift as u32)?)?, false)
        } else {
            let scale = 10i128.pow(shift.unsigned_abs().min(37));
            let rest = number % scale;
            (number / scale + rest * 2 / scale, rest.min(scale - rest) > scale / 10_000)
        };
        Some((Amount::from_cents(if self.is_negative { -cents } else { cents }).ok()?, is_rounded))
    }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    fn cents(cell: &str, mark: DecimalMark) -> Option<i64> {
        Some(Figure::read(cell)?.to_amount(mark, false)?.0.cents())
    }

    #[test]
    fn every_usual_spelling_gives_the_same_loss() {
        let spellings = "-1255.5|($1,255.50)|-$1,255.50|$-1255.50|1,255.50-|−1255.5|-1.2555E+03|\
                         USD -1,255.50|-1'255.50|-1255.4999999999998|－１２５５.５|$ (1,255.50)";
        for cell in spellings.split('|') {
            assert_eq!(cents(cell, Point), Some(-125_550), "{cell}");
        }
        for cell in ["-1.255,50 €", "-1\u{a0}255,5", "€ -1255,50"] {
            assert_eq!(cents(cell, Comma), Some(-125_550), "{cell}");
        }
        assert_eq!([".5", "$ -", "20,-"].map(|cell| cents(cell, Point)), [50, 0, 2000].map(Some));
    }

    #[test]
    fn money_may_be_finer_than_a_cent_but_is_never_guessed() {
        let read = |text| read_money(text, None).map(Money::to_f64).ok();
        let texts = ["0,05 €", "0,005", "0.0025", "$1,000", "1.000 €"];
        assert_eq!(texts.map(read), [0.05, 0.005, 0.0025, 1000.0, 1000.0].map(Some));
        assert_eq!(["1,000", "1.000", "1,000 €"].map(read), [None; 3]);
    }

    #[test]
    fn what_is_no_amount_is_not_read_as_one() {
        let cells = "lots|12abc|1,2|1.2.3|10%|100+50|5 5|--5|(5|NaN|inf|#REF!|1e99|2k|20 bb|1/2|.";
        for cell in cells.split('|') {
            assert_eq!(cents(cell, Point), None, "{cell}");
        }
    }
}
