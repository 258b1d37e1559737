//! Which file's names a closure sees.
//!
//! Rhai looks a name up in the innermost module that is running. A closure that crosses into or out
//! of a module is therefore bound to the functions, imports and constants around it at that moment.

use rhai::{Dynamic, Expr, GlobalRuntimeState, Position};

/// How deep in lists and maps a closure is looked for.
const MOST_DEPTH: usize = 8;

/// Whether a module's code is running.
pub fn is_in_module(global: &GlobalRuntimeState) -> bool {
    global.source().is_some()
}

/// Binds each function in `value` that is not bound yet.
pub fn bind_functions(value: &mut Dynamic, global: &GlobalRuntimeState) {
    bind_within(value, global, MOST_DEPTH);
}

fn bind_within(value: &mut Dynamic, global: &GlobalRuntimeState, depth: usize) {
    if value.is_fnptr() {
        // Rhai binds a function only as it evaluates a constant.
        let constant = Expr::DynamicConstant(value.flatten_clone().into(), Position::NONE);
        *value = constant.get_literal_value(Some(global)).unwrap_or_default();
        return;
    }
    let Some(depth) = depth.checked_sub(1) else { return };

    if let Ok(mut items) = value.as_array_mut() {
        items.iter_mut().for_each(|item| bind_within(item, global, depth));
        return;
    }
    if let Ok(mut map) = value.as_map_mut() {
        map.values_mut().for_each(|item| bind_within(item, global, depth));
    }
}
