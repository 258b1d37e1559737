//! The home currency and the rates, on the Bankroll screen.

use super::log::stored;
use super::protocol::{ListedRate, RateKey, Receipt};
use super::{Page, Result};
use crate::keeper::{Keeper, Written};
use crate::report::Text;
use crate::track::number::{DecimalMark, Figure};
use crate::track::words::is_among;
use crate::track::{self, Currency, Rate, refusal, refuse};

/// A unit of another currency may cost thousands of these.
const SMALL_UNITS: &str = "AMD AOA ARS BIF CDF CLP COP CRC DJF GNF HUF IDR IQD IRR KHR KMF KRW KZT \
                           LAK LBP LKR MGA MMK MNT MWK NGN PKR PYG RWF SDG SOS SSP SYP TZS UGX UZS \
                           VES VND XAF XOF YER";
/// A unit of these may cost thousands of any other.
const LARGE_UNITS: &str = "BTC XBT ETH BNB XAU XPT";

impl Page {
    /// With `is_correction`, the old home currency was a mistake, and plain amounts do not stay in it.
    pub(super) fn set_home(&self, currency: String, is_correction: bool) -> Result<Receipt> {
        self.keep(|keeper| {
            let currency = currency.trim().parse()?;
            if !is_correction {
                return keeper.set_home_currency(currency).map(stored);
            }

            // An undo would not bring the mistaken one back, so none is offered.
            keeper.correct_home_currency(currency)?;
            let said = format!("Corrected: the home currency is {currency}.");
            Ok(Receipt::of(&Text::plain(said), None))
        })
    }

    /// It takes the place of the `old` one, if there is one.
    pub(super) fn set_rate(
        &self,
        old: Option<RateKey>,
        currency: String,
        price: String,
        date: String,
    ) -> Result<Receipt> {
        self.keep(|keeper| {
            let form = self.session_form(keeper)?;
            let old = old.map(|key| stored_rate(keeper, &key)).transpose()?;
            let currency = currency.trim().parse()?;
            let date = form.day(&date)?;
            let price = read_price(&price, currency, old.map(|old| old.home).or(form.home))?;

            let Written { value, change } = match old {
                Some(old) => keeper.edit_rate(old, Rate { currency, date, price, ..old })?,
                None => keeper.set_rate(currency, price, date)?,
            };
            Ok(Receipt::of(&Text::plain(in_words(&value)), change))
        })
    }

    pub(super) fn delete_rate(&self, key: RateKey) -> Result<Receipt> {
        self.keep(|keeper| {
            let rate = stored_rate(keeper, &key)?;
            let said = format!("Deleted the rate: {}", in_words(&rate));
            Ok(Receipt::of(&Text::plain(said), keeper.delete_rate(rate)?.change))
        })
    }
}

pub fn listed(rate: &Rate) -> ListedRate {
    ListedRate { key: key_of(rate), price: rate.price.to_string(), words: in_words(rate) }
}

fn key_of(Rate { currency, home, date, .. }: &Rate) -> RateKey {
    RateKey { currency: currency.to_string(), home: home.to_string(), date: date.to_string() }
}

fn in_words(Rate { currency, home, date, price }: &Rate) -> String {
    format!("1 {currency} is {price} {home}, from {date}")
}

fn stored_rate(keeper: &Keeper, key: &RateKey) -> track::Result<Rate> {
    let exchange = keeper.log().exchange()?;
    let found = exchange.rates().find(|rate| key_of(rate) == *key).copied();
    found.ok_or_else(|| refusal!("that rate is no longer in the log"))
}

/// Rates often have three decimals, and a keypad may have only a comma. So `1,085` is not thousands,
/// unless the price could be.
fn read_price(typed: &str, currency: Currency, home: Option<Currency>) -> track::Result<f64> {
    let typed = typed.trim();
    let may_be_thousands = is_among(currency.code(), LARGE_UNITS)
        || home.is_some_and(|home| is_among(home.code(), SMALL_UNITS));
    let mark = if typed.contains(',') { DecimalMark::Comma } else { DecimalMark::Point };

    let Some(figure) = Figure::bare(typed).filter(|figure| figure.to_f64(Some(mark)).is_some())
    else {
        refuse!("{typed:?} is no price: write it as in 1.085 or 1,085");
    };
    figure.to_f64((!may_be_thousands).then_some(mark)).ok_or_else(|| {
        let whole = typed.replace([',', '.'], "");
        refusal!("{typed} may be thousands or decimals: write {whole}, or {typed}0")
    })
}
