//! What is true of a whole file. Code may rely on what stands after it, so these are learnt first.

use rhai::Position;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Name;
use crate::builtins::Shape;
use crate::shell::runtime::Loaded;

/// A variable is known by where it is declared, and by its name.
pub type Declaration = (Position, Name);

#[derive(Default)]
pub struct Facts {
    /// Each import's alias and module, unless that is not known.
    pub(super) modules: FxHashMap<Position, (Name, Option<Loaded>)>,
    pub(super) texts: FxHashSet<Name>,
    /// The keys of the maps that it writes out, and the fields that it assigns to.
    pub(super) written: FxHashSet<Name>,
    pub(super) added: FxHashSet<Name>,
    /// The keys that it knows may be absent, as `??`, `in` and `get` show.
    pub(super) asked: FxHashSet<Name>,
    /// The keys whose value it compares with `()`.
    pub(super) probed: FxHashSet<Name>,
    pub(super) constants: FxHashSet<Name>,
    pub exported: FxHashSet<Name>,
    pub outermost: Vec<String>,
    /// The variables that get their value from a module, and so may hold a map with any method.
    pub(super) imported: FxHashSet<Name>,
    /// The functions that are called as `f!()`, and so see their caller's variables.
    pub(super) unsealed: FxHashSet<Name>,
    /// The functions that it calls with a number above 1, and the places of those arguments.
    pub(super) counts: FxHashSet<(Name, usize)>,
    pub(super) has_eval: bool,
    pub(super) has_try: bool,
    /// Whether it gives `this` a field whose name is not known.
    pub(super) adds_any_field: bool,
    /// Whether it does more than define things, as a library would not.
    pub(super) is_program: bool,
    pub(super) asks_for_names: bool,
    /// The variables that may change in any way, and those that get another value altogether.
    pub(super) changed: FxHashSet<Declaration>,
    pub(super) reassigned: FxHashSet<Declaration>,
    /// The variables that do not keep the shape with which they begin.
    pub(super) reshaped: FxHashMap<Declaration, Shape>,
    /// Set if those did not come to rest. Then no variable's shape is trusted.
    pub(super) has_unsettled_shapes: bool,
    /// Where a variable is changed by code that has had a warning already.
    pub(super) told_changes: FxHashSet<Position>,
}

impl Facts {
    /// Whether a map may hold something, such as a method, under this name.
    pub(super) fn may_be_key(&self, name: &Name) -> bool {
        self.texts.contains(name) || self.is_key(name)
    }

    /// Whether some map does.
    pub(super) fn is_key(&self, name: &Name) -> bool {
        self.written.contains(name) || self.added.contains(name)
    }

    /// Whether `is_def_var` or `is_def_fn` may guard its use.
    pub(super) fn is_asked_for(&self, name: &Name) -> bool {
        self.asks_for_names && self.texts.contains(name)
    }

    /// Whether variables may be read or changed by code that does not name them here.
    pub(super) fn has_unseen_uses(&self) -> bool {
        self.has_eval || !self.unsealed.is_empty()
    }
}
