//! Money as a value in scripts. The Lisp calculates with it through these same operators.

use std::any::TypeId;
use std::cmp::Ordering;

use rhai::{Dynamic, Engine, EvalAltResult};

use crate::builtins::{PRINTING, reader};
use crate::track::{Error, Money, Result};

/// One side of an operator, or its result.
#[derive(Clone, Copy)]
enum Operand {
    Amount(Money),
    Whole(i64),
    Float(f64),
}

use Operand::{Amount, Float, Whole};

impl Operand {
    fn of(value: &Dynamic) -> Self {
        if let Some(money) = value.read_lock::<Money>() {
            return Amount(*money);
        }
        value.as_int().map_or_else(|_| Float(value.as_float().unwrap_or(f64::NAN)), Whole)
    }

    fn value(self) -> Dynamic {
        if let Amount(money) = self { Dynamic::from(money) } else { self.float().into() }
    }

    /// A plain number is an amount without a currency.
    fn money(self) -> Result<Money> {
        match self {
            Amount(money) => Ok(money),
            Whole(whole) => Ok(Money::from_whole(whole)),
            Float(float) => Money::from_f64(float),
        }
    }

    fn float(self) -> f64 {
        match self {
            Amount(money) => money.to_f64(),
            Whole(whole) => whole as f64,
            Float(float) => float,
        }
    }

    /// `None` if one side is not a number.
    fn compare(self, other: Self) -> Result<Option<Ordering>> {
        match (self, other) {
            (Amount(a), Amount(b)) => a.compare(b).map(Some),
            _ => Ok(self.float().partial_cmp(&other.float())),
        }
    }

    fn is(self, wanted: fn(Ordering) -> bool, other: Self) -> Result<bool> {
        Ok(self.compare(other)?.is_some_and(wanted))
    }

    fn pick(self, wanted: Ordering, other: Self) -> Result<Self> {
        if other.compare(self)? == Some(wanted) { other } else { self }.money().map(Amount)
    }
}

type Operator<'a, T> = (&'a str, fn(Operand, Operand) -> Result<T>);

const ARITHMETIC: [Operator<Operand>; 8] = [
    ("+", |a, b| a.money()?.plus(b.money()?).map(Amount)),
    ("-", |a, b| a.money()?.minus(b.money()?).map(Amount)),
    ("*", |a, b| match (a, b) {
        // A square of money, as in a variance, is no amount.
        (Amount(a), Amount(b)) => a.compare(b).map(|_| Float(a.to_f64() * b.to_f64())),
        (Amount(money), factor) | (factor, Amount(money)) => {
            money.times(factor.float()).map(Amount)
        }
        _ => Ok(Float(a.float() * b.float())),
    }),
    ("/", |a, b| match b {
        Amount(divisor) => a.money()?.ratio(divisor).map(Float),
        _ => a.money()?.divided_by(b.float()).map(Amount),
    }),
    ("%", |a, b| a.money()?.remainder(b.money()?).map(Amount)),
    ("**", |a, b| Ok(Float(a.float().powf(b.float())))),
    ("min", |a, b| a.pick(Ordering::Less, b)),
    ("max", |a, b| a.pick(Ordering::Greater, b)),
];

const COMPARISONS: [Operator<bool>; 6] = [
    ("==", |a, b| Ok(a.is(Ordering::is_eq, b).unwrap_or(false))),
    ("!=", |a, b| Ok(!a.is(Ordering::is_eq, b).unwrap_or(false))),
    ("<", |a, b| a.is(Ordering::is_lt, b)),
    ("<=", |a, b| a.is(Ordering::is_le, b)),
    (">", |a, b| a.is(Ordering::is_gt, b)),
    (">=", |a, b| a.is(Ordering::is_ge, b)),
];

type Method = (&'static str, fn(Money) -> Result<Dynamic>);

const METHODS: [Method; 12] = [
    ("-", |money| money.times(-1.0).map(Dynamic::from)),
    ("+", |money| Ok(Dynamic::from(money))),
    ("abs", |money| money.times(money.to_f64().signum()).map(Dynamic::from)),
    ("round", |money| rounded(money, f64::round)),
    ("floor", |money| rounded(money, f64::floor)),
    ("ceiling", |money| rounded(money, f64::ceil)),
    ("sign", |money| Ok((money.to_f64().total_cmp(&0.0) as i64).into())),
    ("is_zero", |money| Ok((money.to_f64() == 0.0).into())),
    ("to_float", |money| Ok(money.to_f64().into())),
    ("to_int", |money| Ok((money.to_f64() as i64).into())),
    ("sqrt", |money| Ok(money.to_f64().sqrt().into())),
    ("get$currency", |money| Ok(money.currency.map_or(Dynamic::UNIT, |it| it.code().into()))),
];

fn rounded(money: Money, round: fn(f64) -> f64) -> Result<Dynamic> {
    Money::from_f64(round(money.to_f64()))?.in_currency(money.currency).map(Dynamic::from)
}

fn for_rhai(error: Error) -> Box<EvalAltResult> {
    error.to_string().into()
}

/// Registers `run` for an amount with another, or with a number on either side. `finish` is given
/// the left side and the result.
fn add_operator<T: 'static>(
    engine: &mut Engine,
    (name, run): Operator<T>,
    finish: impl Fn(&mut Dynamic, T) -> Dynamic + Copy + 'static,
) {
    let [money, whole, float] = [TypeId::of::<Money>(), TypeId::of::<i64>(), TypeId::of::<f64>()];
    for types in [[money, money], [money, whole], [money, float], [whole, money], [float, money]] {
        engine.register_raw_fn(name, types, move |_, args| {
            let result = run(Operand::of(args[0]), Operand::of(args[1])).map_err(for_rhai)?;
            Ok(finish(args[0], result))
        });
    }
}

/// An amount is written into its old box, which saves two allocations.
fn assign(target: &mut Dynamic, result: Operand) -> Dynamic {
    if let Amount(new) = result
        && let Some(mut old) = target.write_lock::<Money>()
    {
        *old = new;
    } else {
        *target = result.value();
    }
    Dynamic::UNIT
}

pub fn install(engine: &mut Engine) {
    engine.register_type_with_name::<Money>("money");
    for (name, run) in ARITHMETIC {
        add_operator(engine, (name, run), |_, result| result.value());
        // Without a `+=`, Rhai words an error each time before it turns to `+`.
        if !rhai::is_valid_identifier(name) {
            add_operator(engine, (&format!("{name}="), run), assign);
        }
    }
    for comparison in COMPARISONS {
        add_operator(engine, comparison, |_, holds| holds.into());
    }
    for (name, run) in METHODS {
        reader(engine, name, move |money: &mut Money| run(*money).map_err(for_rhai));
    }
    for name in PRINTING {
        reader(engine, name, |money: &mut Money| money.to_string());
    }
}
