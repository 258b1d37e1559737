//! Rhai's functions of floats, for whole numbers too. Each gives what it gives for the same float.

use std::any::TypeId;

use rhai::{Dynamic, Engine};

const OF_ONE: &str = "sqrt exp ln log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh \
    to_radians to_degrees";
/// These may also be written as fields: `x.floor`.
const PROPERTIES: &str = "floor ceiling round int fraction is_nan is_finite is_infinite";
const OF_TWO: &str = "log atan hypot";

pub fn install(engine: &mut Engine) {
    let whole = TypeId::of::<i64>();
    let float = TypeId::of::<f64>();
    let mut add = |name: &str, of_floats: &'static str, types: &[TypeId]| {
        engine.register_raw_fn(name, types, move |rhai, args| {
            let as_float =
                |arg: &Dynamic| arg.as_int().map_or(arg.clone(), |it| (it as f64).into());
            let mut floats: Vec<Dynamic> = args.iter().map(|arg| as_float(arg)).collect();
            rhai.call_native_fn_raw(of_floats, false, &mut floats.iter_mut().collect::<Vec<_>>())
        });
    };
    OF_ONE.split(' ').chain(PROPERTIES.split(' ')).for_each(|name| add(name, name, &[whole]));
    PROPERTIES.split(' ').for_each(|name| add(&format!("get${name}"), name, &[whole]));
    for types in [[whole, whole], [whole, float], [float, whole]] {
        OF_TWO.split(' ').for_each(|name| add(name, name, &types));
    }
}
