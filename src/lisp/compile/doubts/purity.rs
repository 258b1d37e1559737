//! Which code does nothing but give a value.

use crate::guard;
use crate::lisp::compile::analyze::Analyzer;
use crate::lisp::{Meaning, Value};

/// What a call of a core function does beside giving its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    /// Nothing. Its value is a changed copy of a collection.
    Copying,
    /// Nothing.
    Computing,
    /// Nothing yet: its work waits until its items are asked for.
    Lazy,
    /// It computes items of a lazy sequence, which may be what it is called for.
    Forcing,
    /// What its first argument does.
    Calling,
}

const COPYING: &str = "conj cons assoc assoc-in dissoc disj update update-in update-vals \
    update-keys merge pop subvec select-keys rest butlast reverse sort sort-by filterv shuffle";
const COMPUTING: &str = "+ - * / +' -' *' quot rem mod inc dec max min abs = not= == < > <= >= \
    compare not boolean int long double float str subs format name keyword symbol list vector \
    hash-map hash-set get get-in keys vals key val find peek zipmap group-by frequencies identity \
    parse-long parse-double re-matches pr-str partial comp juxt complement constantly max-key min-key";
const LAZY: &str = "map mapcat map-indexed pmap keep keep-indexed filter remove take drop \
    take-while drop-while take-nth drop-last distinct dedupe flatten partition partition-all \
    partition-by reductions concat interleave interpose range repeat repeatedly iterate cycle";
const FORCING: &str = "first second last nth next count seq vec set into empty? take-last";
const CALLING: &str = "reduce apply mapv some every? not-any? not-every?";
const PURE_LIBRARIES: [&str; 4] = ["clojure.string/", "clojure.set/", "clojure.math/", "Math/"];
/// The forms that only choose or name a value.
const CHOOSING: &str = "if if-not when when-not cond case and or let do fn for -> ->>";

fn is_among(name: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

pub fn nature_of(core: &str) -> Option<Nature> {
    let lists = [
        (COPYING, Nature::Copying),
        (COMPUTING, Nature::Computing),
        (LAZY, Nature::Lazy),
        (FORCING, Nature::Forcing),
        (CALLING, Nature::Calling),
    ];
    let listed = lists.into_iter().find(|(list, _)| is_among(core, list));
    let is_pure = core.ends_with('?') || PURE_LIBRARIES.iter().any(|it| core.starts_with(it));
    listed.map(|(_, nature)| nature).or(is_pure.then_some(Nature::Computing))
}

impl Analyzer<'_> {
    /// Whether running `form` surely has no effect, nor calling any function that it names.
    pub(super) fn is_inert(&self, form: &Value) -> bool {
        if guard::check().is_err() {
            return false;
        }
        match form {
            Value::Symbol(_) => match self.global_meaning(form) {
                Some(Meaning::Var(var)) if var.holds_data() => true,
                Some(_) => self.is_inert_function(form),
                None => true,
            },
            Value::Seq(_) => match form.items().as_deref() {
                Ok([]) => true,
                Ok([head, _]) if head.symbol_name() == Some("quote") => true,
                Ok([head, args @ ..]) => self.is_inert_call(head, args),
                Err(_) => false,
            },
            _ => form.parts().is_ok_and(|parts| parts.iter().all(|part| self.is_inert(part))),
        }
    }

    pub(super) fn is_inert_call(&self, head: &Value, args: &[Value]) -> bool {
        let Some(name) = self.core_name(head) else {
            return self.is_inert_function(head) && args.iter().all(|arg| self.is_inert(arg));
        };
        let nature = nature_of(name);

        // A local in a function's place may do anything.
        let calls_first =
            nature == Some(Nature::Calling) || is_among(name, "map mapcat keep filter");
        let calls_unknown = calls_first && !args.first().is_some_and(|f| self.is_inert_function(f));
        (nature.is_some() || is_among(name, CHOOSING))
            && !calls_unknown
            && args.iter().all(|arg| self.is_inert(arg))
    }

    /// Whether calling what `form` stands for surely has no effect.
    pub(super) fn is_inert_function(&self, form: &Value) -> bool {
        match (form, self.global_meaning(form)) {
            (Value::Symbol(_), Some(Meaning::Core(core))) => nature_of(core.name).is_some(),
            (Value::Symbol(_), Some(Meaning::Var(var))) => {
                var.is_borrowed.get()
                    && self.lisp.host().is_ok_and(|it| it.is_pure(var.name.as_str()))
            }
            (Value::Symbol(_), None) => false,
            (Value::Seq(_), _) => {
                let items = form.items().unwrap_or_default();
                items.first().and_then(|head| self.core_name(head)) == Some("fn")
                    && self.is_inert(form)
            }
            _ => true,
        }
    }
}
