//! Money as a value in scripts. The Lisp calculates with it through these same operators.

use std::cmp::Ordering;

use rhai::{Dynamic, Engine, EvalAltResult};

use crate::builtins::reader;
use crate::track::{Money, Result};

type Outcome = std::result::Result<Dynamic, Box<EvalAltResult>>;

/// One side of an operator.
#[derive(Clone, Copy)]
enum Operand {
    Amount(Money),
    Whole(i64),
    Float(f64),
}

use Operand::{Amount, Float, Whole};

impl Operand {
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

    fn is(self, wanted: fn(Ordering) -> bool, other: Self) -> Result<Dynamic> {
        Ok(self.compare(other)?.is_some_and(wanted).into())
    }

    fn equals(self, other: Self) -> bool {
        self.compare(other).is_ok_and(|order| order == Some(Ordering::Equal))
    }

    fn pick(self, wanted: Ordering, other: Self) -> Result<Dynamic> {
        if other.compare(self)? == Some(wanted) { other } else { self }.money().map(Dynamic::from)
    }
}

type Operator = (&'static str, fn(Operand, Operand) -> Result<Dynamic>);

const OPERATORS: [Operator; 14] = [
    ("+", |a, b| a.money()?.plus(b.money()?).map(Dynamic::from)),
    ("-", |a, b| a.money()?.minus(b.money()?).map(Dynamic::from)),
    ("*", |a, b| match (a, b) {
        // A square of money, as in a variance, is no amount.
        (Amount(a), Amount(b)) => a.compare(b).map(|_| (a.to_f64() * b.to_f64()).into()),
        (Amount(money), factor) | (factor, Amount(money)) => {
            money.times(factor.float()).map(Dynamic::from)
        }
        _ => Ok((a.float() * b.float()).into()),
    }),
    ("/", |a, b| match b {
        Amount(divisor) => a.money()?.ratio(divisor).map(Dynamic::from),
        _ => a.money()?.divided_by(b.float()).map(Dynamic::from),
    }),
    ("%", |a, b| a.money()?.remainder(b.money()?).map(Dynamic::from)),
    ("**", |a, b| Ok(a.float().powf(b.float()).into())),
    ("==", |a, b| Ok(a.equals(b).into())),
    ("!=", |a, b| Ok((!a.equals(b)).into())),
    ("<", |a, b| a.is(Ordering::is_lt, b)),
    ("<=", |a, b| a.is(Ordering::is_le, b)),
    (">", |a, b| a.is(Ordering::is_gt, b)),
    (">=", |a, b| a.is(Ordering::is_ge, b)),
    ("min", |a, b| a.pick(Ordering::Less, b)),
    ("max", |a, b| a.pick(Ordering::Greater, b)),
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

fn outcome(result: Result<Dynamic>) -> Outcome {
    result.map_err(|error| error.to_string().into())
}

pub fn install(engine: &mut Engine) {
    engine.register_type_with_name::<Money>("money");
    for (name, run) in OPERATORS {
        engine
            .register_fn(name, move |a: Money, b: Money| outcome(run(Amount(a), Amount(b))))
            .register_fn(name, move |a: Money, b: i64| outcome(run(Amount(a), Whole(b))))
            .register_fn(name, move |a: Money, b: f64| outcome(run(Amount(a), Float(b))))
            .register_fn(name, move |a: i64, b: Money| outcome(run(Whole(a), Amount(b))))
            .register_fn(name, move |a: f64, b: Money| outcome(run(Float(a), Amount(b))));
    }
    for (name, run) in METHODS {
        reader(name).register_into_engine(engine, move |money: &mut Money| outcome(run(*money)));
    }
    for name in ["print", "to_string", "debug", "to_debug"] {
        reader(name).register_into_engine(engine, |money: &mut Money| money.to_string());
    }
}
