//! Functions that are registered with Rhai by their types, unlike the declared built-ins.

use rhai::{Engine, EvalAltResult, FuncRegistration, RhaiNativeFunc, Variant};

pub type RhaiResult<T = ()> = Result<T, Box<EvalAltResult>>;

/// The names by which Rhai asks for a value as text.
pub const PRINTING: [&str; 4] = ["print", "to_string", "debug", "to_debug"];

/// Registers a function that borrows its first argument and leaves it as it is.
pub fn reader<A: 'static, const N: usize, const X: bool, R: Variant + Clone, const F: bool>(
    engine: &mut Engine,
    name: &str,
    function: impl RhaiNativeFunc<A, N, X, R, F> + 'static,
) {
    registration(name).with_purity(true).register_into_engine(engine, function);
}

/// Registers a function that changes its first argument.
pub fn changer<A: 'static, const N: usize, const X: bool, R: Variant + Clone, const F: bool>(
    engine: &mut Engine,
    name: &str,
    function: impl RhaiNativeFunc<A, N, X, R, F> + 'static,
) {
    registration(name).with_purity(false).register_into_engine(engine, function);
}

/// Unless it is given some, Rhai spends time at start-up on wording the parameters.
fn registration(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_params_info([""])
}
