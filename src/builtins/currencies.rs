//! Keeping amounts of different currencies apart in a file, where each is only a number.

use std::collections::BTreeSet;

use rhai::{Dynamic, Map};

use crate::guard::{self, Stop};
use crate::track::{Currency, Money};

/// The key under which a record names the currency of its amounts.
const KEY: &str = "currency";

/// `None` stands for amounts without a currency.
type Currencies = BTreeSet<Option<Currency>>;

/// If the columns `keys` mix currencies, makes the records name them. Gives the columns to write.
///
/// The amounts stay numbers, so that a spreadsheet can calculate with them.
pub fn name_in_sheet(records: &mut [Map], keys: Vec<String>) -> Result<Vec<String>, Stop> {
    let mut of_rows = Vec::new();
    for record in records.iter() {
        of_rows.push(currencies_in(keys.iter().filter_map(|key| record.get(key.as_str())))?);
    }
    if of_rows.iter().flatten().collect::<BTreeSet<_>>().len() < 2 {
        return Ok(keys);
    }

    let has_column = keys.iter().any(|key| key == KEY);
    let mut rows = records.iter().zip(&of_rows);
    if !rows.all(|(record, own)| own.len() < 2 && (!has_column || can_name(record, own))) {
        return name_by_column(records, &keys);
    }

    for (record, own) in records.iter_mut().zip(&of_rows) {
        if let Some(&currency) = own.first() {
            record.insert(KEY.into(), code(currency));
        }
    }
    Ok(if has_column { keys } else { [keys, vec![KEY.to_owned()]].concat() })
}

/// Whether the record's own `currency` is free, or says the same as its amounts.
fn can_name(record: &Map, own: &Currencies) -> bool {
    match (record.get(KEY).filter(|named| !named.is_unit()), own.first()) {
        (Some(named), Some(&currency)) => named.to_string() == code(currency).to_string(),
        _ => true,
    }
}

/// Where one row has several currencies, each column of amounts is followed by one of its own.
fn name_by_column(records: &mut [Map], keys: &[String]) -> Result<Vec<String>, Stop> {
    let mut columns = Vec::new();
    for key in keys {
        let mut added = format!("{key}_{KEY}");
        while keys.contains(&added) {
            added.push('_');
        }

        let mut has_amounts = false;
        for record in records.iter_mut() {
            let Some(cell) = record.get_mut(key.as_str()) else { continue };
            if let Some(money) = amount(cell) {
                record.insert(added.as_str().into(), code(money.currency));
                has_amounts = true;
            } else {
                spell_out(cell, None)?;
            }
        }

        columns.push(key.clone());
        columns.extend(has_amounts.then_some(added));
    }
    Ok(columns)
}

/// If the value mixes currencies, makes text such as "5000 JPY" of each amount whose record does
/// not name its currency.
pub fn name_in_value(value: &mut Dynamic) -> Result<(), Stop> {
    if currencies_in([&*value])?.len() > 1 { spell_out(value, None) } else { Ok(()) }
}

/// `named` is the currency that the record around the value names.
fn spell_out(value: &mut Dynamic, named: Option<Currency>) -> Result<(), Stop> {
    guard::check()?;
    // A value that a closure shares with the script must not be changed under it.
    *value = value.take().flatten();

    if let Some(money) = amount(value) {
        if money.currency.is_some() && money.currency != named {
            *value = money.to_string().into();
        }
    } else if value.is_array() {
        for item in value.as_array_mut().iter_mut().flat_map(|items| items.iter_mut()) {
            spell_out(item, named)?;
        }
    } else if let Ok(mut map) = value.as_map_mut() {
        let own = map.get(KEY).and_then(|code| code.to_string().parse().ok());
        for item in map.values_mut() {
            spell_out(item, own.or(named))?;
        }
    }
    Ok(())
}

fn currencies_in<'a>(values: impl IntoIterator<Item = &'a Dynamic>) -> Result<Currencies, Stop> {
    let mut found = Currencies::new();
    for value in values {
        gather(value, &mut found)?;
    }
    Ok(found)
}

fn gather(value: &Dynamic, found: &mut Currencies) -> Result<(), Stop> {
    guard::check()?;
    if let Some(money) = amount(value) {
        found.insert(money.currency);
    } else if let Ok(items) = value.as_array_ref() {
        items.iter().try_for_each(|item| gather(item, found))?;
    } else if let Ok(map) = value.as_map_ref() {
        map.values().try_for_each(|item| gather(item, found))?;
    }
    Ok(())
}

fn amount(value: &Dynamic) -> Option<Money> {
    value.read_lock::<Money>().map(|money| *money)
}

fn code(currency: Option<Currency>) -> Dynamic {
    currency.map_or(Dynamic::UNIT, |currency| currency.code().into())
}
