//! `clojure.math`, which also serves as `Math`.

use super::{Definition, constant, plain};
use crate::lisp::{Operator, Result, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("clojure.math/floor", "x", "The nearest whole float at or below x.", |args| on_float(args, f64::floor)),
    plain("clojure.math/ceil", "x", "The nearest whole float at or above x.", |args| on_float(args, f64::ceil)),
    plain("clojure.math/round", "x", "The nearest integer; a half goes up.", round),
    plain("clojure.math/rint", "x", "The nearest whole float; a half goes to the even one.", |args| on_float(args, f64::round_ties_even)),
    plain("clojure.math/signum", "x", "-1.0, 0.0 or 1.0.", |args| on_float(args, |x| if x == 0.0 { x } else { x.signum() })),
    plain("clojure.math/floor-div", "x divisor", "The quotient of two integers, rounded down.", floor_div),
    plain("clojure.math/floor-mod", "x divisor", "The same as `mod`.", |args| Operator::Mod.apply(&args[0], &args[1])),
    plain("clojure.math/sqrt", "x", "The square root.", |args| on_float(args, f64::sqrt)),
    plain("clojure.math/cbrt", "x", "The cube root.", |args| on_float(args, f64::cbrt)),
    plain("clojure.math/pow", "x power", "x to the power, as a float.", |args| on_floats(args, f64::powf)),
    plain("clojure.math/hypot", "x y", "The square root of x² + y².", |args| on_floats(args, f64::hypot)),
    plain("clojure.math/exp", "x", "e to the power x.", |args| on_float(args, f64::exp)),
    plain("clojure.math/log", "x", "The natural logarithm.", |args| on_float(args, f64::ln)),
    plain("clojure.math/log10", "x", "The logarithm to base ten.", |args| on_float(args, f64::log10)),
    plain("clojure.math/log1p", "x", "The natural logarithm of 1 + x.", |args| on_float(args, f64::ln_1p)),
    plain("clojure.math/sin", "angle", "The sine.", |args| on_float(args, f64::sin)),
    plain("clojure.math/cos", "angle", "The cosine.", |args| on_float(args, f64::cos)),
    plain("clojure.math/tan", "angle", "The tangent.", |args| on_float(args, f64::tan)),
    plain("clojure.math/asin", "x", "The angle with this sine.", |args| on_float(args, f64::asin)),
    plain("clojure.math/acos", "x", "The angle with this cosine.", |args| on_float(args, f64::acos)),
    plain("clojure.math/atan", "x", "The angle with this tangent.", |args| on_float(args, f64::atan)),
    plain("clojure.math/atan2", "y x", "The angle of the point (x, y).", |args| on_floats(args, f64::atan2)),
    plain("clojure.math/tanh", "x", "The hyperbolic tangent.", |args| on_float(args, f64::tanh)),
    plain("clojure.math/to-radians", "degrees", "The angle in radians.", |args| on_float(args, f64::to_radians)),
    plain("clojure.math/to-degrees", "radians", "The angle in degrees.", |args| on_float(args, f64::to_degrees)),
    super::with_lisp("clojure.math/random", "", "The same as `(rand)`.", |lisp, _| Ok(lisp.host()?.random().fraction().into())),
    constant("clojure.math/PI", "π.", |_| Ok(Value::from(std::f64::consts::PI))),
    constant("clojure.math/E", "The base of the natural logarithm.", |_| Ok(Value::from(std::f64::consts::E))),
];

fn round(args: &mut [Value]) -> Result<Value> {
    let x = args[0].as_float()?;
    Ok(Value::Int(if x - x.floor() == 0.5 { x.ceil() } else { x.round() } as i64))
}

fn floor_div(args: &mut [Value]) -> Result<Value> {
    let [x, divisor] = [Value::Int(args[0].truncated()?), Value::Int(args[1].truncated()?)];
    let quotient = Operator::Quot.apply(&x, &divisor)?.as_int()?;
    let is_cut_upwards = Operator::Rem.apply(&x, &divisor)?.as_int()?
        != Operator::Mod.apply(&x, &divisor)?.as_int()?;
    Ok(Value::Int(quotient - i64::from(is_cut_upwards)))
}

pub fn on_float(args: &[Value], function: fn(f64) -> f64) -> Result<Value> {
    Ok(Value::from(function(args[0].as_float()?)))
}

fn on_floats(args: &[Value], function: fn(f64, f64) -> f64) -> Result<Value> {
    Ok(Value::from(function(args[0].as_float()?, args[1].as_float()?)))
}
