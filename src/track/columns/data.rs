//! Short ways to make a column's [`Datum`].

use std::borrow::Cow;

use super::Datum::{self, Empty, Number, Whole};
use super::Viewpoint;
use crate::track::time::Moment;
use crate::track::{Amount, Cards, Currency, Money};

pub fn money(
    amount: Option<Amount>,
    currency: Option<Currency>,
    from: &Viewpoint,
) -> Datum<'static> {
    amount.map_or(Empty, |amount| Datum::Money(Money::new(amount, currency.or(from.home))))
}

pub fn cards(cards: Option<&Cards>) -> Datum<'_> {
    cards.map_or(Empty, |cards| Datum::Cards(Cow::Borrowed(cards)))
}

pub fn moment(moment: &Option<Moment>) -> Datum<'_> {
    moment.as_ref().map_or(Empty, |moment| Datum::Moment(Cow::Borrowed(moment)))
}

pub fn text(text: &str) -> Datum<'_> {
    Datum::Text(text.into())
}

pub fn label(label: &Option<String>) -> Datum<'_> {
    label.as_deref().map_or(Empty, text)
}

pub fn written(value: impl ToString) -> Datum<'static> {
    Datum::Text(value.to_string().into())
}

pub fn number(number: Option<f64>) -> Datum<'static> {
    number.map_or(Empty, Number)
}

pub fn count(count: usize) -> Datum<'static> {
    Whole(count as i64)
}
