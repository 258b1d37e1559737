//! Currencies, by their codes.

use std::fmt;
use std::str::FromStr;

use super::words::{is_among, keyword, plain, quoted};
use super::{Error, Result, refusal};

/// Signs and names, with the code that each stands for.
const ALIASES: [(&str, &str); 17] = [
    ("USD", "$ us$ $us dollar dollars"),
    ("EUR", "€ euro euros"),
    ("GBP", "£ pound pounds"),
    ("JPY", "¥ 円 yen"),
    ("CAD", "c$ ca$"),
    ("AUD", "a$ au$"),
    ("NZD", "nz$"),
    ("HKD", "hk$"),
    ("BRL", "r$"),
    ("INR", "₹"),
    ("KRW", "₩"),
    ("RUB", "₽"),
    ("PHP", "₱"),
    ("PLN", "zł"),
    ("CZK", "kč"),
    ("CHF", "fr sfr"),
    ("CNY", "元 rmb"),
];

/// Codes that are recognised beside an amount, where other letters are a mistake.
const OTHER_CODES: &str = "SEK NOK DKK ISK HUF RON BGN TRY UAH ILS ZAR MXN ARS CLP COP PEN SGD \
                           TWD THB VND MYR IDR MOP AED USDT USDC";

const ISO_4217: &str = "\
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP \
    BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP \
    GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS \
    KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR \
    MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF \
    SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD \
    TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG";

/// A code of capital letters, such as `EUR` or `CHIPS`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Currency([u8; 8]);

impl Currency {
    pub fn code(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }

    /// Any three to eight letters.
    pub fn from_code(code: &str) -> Option<Self> {
        let mut letters = [0; 8];
        letters.get_mut(..code.len())?.copy_from_slice(code.as_bytes());
        letters.make_ascii_uppercase();
        let is_code = code.len() >= 3 && code.bytes().all(|letter| letter.is_ascii_alphabetic());
        is_code.then_some(Self(letters))
    }

    /// The well-known currency that a sign, name or code stands for.
    pub fn from_sign(sign: &str) -> Option<Self> {
        let sign = sign.trim().trim_end_matches('.').to_lowercase();
        let code = sign.to_ascii_uppercase();
        match ALIASES.iter().find(|(known, signs)| *known == code || is_among(&sign, signs)) {
            Some((code, _)) => Self::from_code(code),
            None => is_among(&code, OTHER_CODES).then(|| Self::from_code(&code))?,
        }
    }

    /// The currency that `text` is beyond doubt, as `NLH` and `top` are not.
    pub fn evident_in(text: &str) -> Option<Self> {
        if is_among(text, ISO_4217) { Self::from_code(text) } else { Self::from_sign(text) }
    }

    /// The currency of a sum. An amount without one adds to any.
    pub fn common(a: Option<Self>, b: Option<Self>) -> Result<Option<Self>> {
        match (a, b) {
            (Some(a), Some(b)) if a != b => Err(Error::MixedCurrencies(a, b)),
            _ => Ok(a.or(b)),
        }
    }
}

impl FromStr for Currency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_code = text.len() == 3 && !["YEN", "RMB", "SFR"].contains(&text);
        let as_typed = is_code && text.bytes().all(|letter| letter.is_ascii_uppercase());
        let aliased = if as_typed { None } else { Self::from_sign(&plain(text)) };
        aliased.or_else(|| Self::from_code(&keyword(text))).ok_or_else(|| {
            refusal!("{} is not a currency: write a code such as EUR or USD", quoted(text))
        })
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::track::error::assert_fails;

    #[test]
    fn signs_names_and_codes_agree() {
        for text in ["EUR", "eur", " Eur.", "€", "Euros", "ＥＵＲ"] {
            assert_eq!(text.parse::<Currency>().unwrap().code(), "EUR", "{text}");
        }
        for text in ["", "12", "EU", "much too long", "é€"] {
            assert_fails(text.parse::<Currency>(), "is not a currency");
        }
    }
}
