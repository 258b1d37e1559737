//! A run of fields and indexes, such as `.hands[0].net`, followed through a value without copying it.

use rhai::{Dynamic, EvalContext, Expr, ImmutableString, Position};

use super::Guards;
use super::evident::is_repeatable;
use super::keys::{Absence, KeySite};
use crate::shell::rhai::interpreter::RhaiResult;
use crate::shell::rhai::tree::{self, Link};

/// What a path begins with.
enum Root {
    Variable(ImmutableString),
    This,
    /// The first of the computed values.
    Computed,
}

enum Index {
    Written(Dynamic),
    /// Its place among the computed values.
    Computed(usize),
}

struct Step {
    index: Index,
    is_optional: bool,
    key: KeySite,
}

pub struct Path {
    root: Root,
    steps: Vec<Step>,
}

/// Where following a path has ended.
pub enum Reached<T> {
    Value(T),
    /// At a key that a map lacks, or at an empty value before `?.`.
    Nothing,
    /// At what only Rhai can index, such as text, or at an error that Rhai will word.
    Unusual,
}

/// Whether Rhai works on this root in place, and not on a copy.
pub fn is_place(root: &Expr) -> bool {
    matches!(root, Expr::ThisPtr(_)) || matches!(root, Expr::Variable(it, ..) if it.2.is_empty())
}

impl Guards<'_> {
    /// The path of a chain without methods. What must be computed is taken out of the chain and
    /// given back, in the order of the source.
    fn path(&self, root: &mut Expr, links: &mut [Link], absence: Absence) -> (Path, Vec<Expr>) {
        let mut computed = Vec::new();
        let root = match root {
            Expr::Variable(named, ..) if named.2.is_empty() => Root::Variable(named.1.clone()),
            Expr::ThisPtr(_) => Root::This,
            _ => {
                computed.push(tree::take_out(root));
                Root::Computed
            }
        };

        let mut steps = Vec::new();
        for place in 0..links.len() {
            // A key may be absent if the next link is written `?.`.
            let absence = match links.get(place + 1) {
                Some(next) if next.is_optional() => Absence::Defaulted,
                Some(_) => Absence::Unexpected,
                None => absence,
            };
            let link = &mut links[place];
            let site = self.site(link.operand.start_position());
            let key = KeySite::new(site, link, absence);
            let index = match &mut link.operand {
                Expr::Property(names, _) => Index::Written(names.2.clone().into()),
                Expr::StringConstant(text, _) => Index::Written(text.clone().into()),
                Expr::IntegerConstant(whole, _) => Index::Written((*whole).into()),
                index if index.is_constant() => Index::Written(Dynamic::UNIT),
                index => {
                    computed.push(tree::take_out(index));
                    Index::Computed(computed.len() - 1)
                }
            };
            steps.push(Step { index, is_optional: link.is_optional(), key });
        }
        (Path { root, steps }, computed)
    }

    /// A node that reads what a chain without methods does, and minds its keys.
    pub(super) fn reading(&self, mut root: Expr, mut links: Vec<Link>, absence: Absence) -> Expr {
        let at = root.start_position();
        let field = field_of_variable(&root, &links);
        let (path, computed) = self.path(&mut root, &mut links, absence);
        let shell = tree::chain(root, links);

        // `s.net` is by far the commonest path, so its value is tried for first.
        if let Some((variable, key)) = field {
            return tree::native_node(Vec::new(), at, move |context, _| {
                if let Some(Ok(map)) = unshared(context, &variable).map(Dynamic::as_map_ref)
                    && let Some(value) = map.get(key.as_str())
                {
                    return Ok(value.flatten_clone());
                }
                path.read(context, &shell, Vec::new())
            });
        }

        let inputs = [shell.clone()].into_iter().chain(computed).collect();
        tree::native_node(inputs, at, move |context, inputs| {
            // Rhai computes a chain's indexes from the last to the first, and then its root.
            let mut values = Vec::with_capacity(inputs.len() - 1);
            for input in inputs[1..].iter().rev() {
                values.push(context.eval_expression_tree(input)?.flatten());
            }
            values.reverse();
            path.read(context, &shell, values)
        })
    }

    /// A look at what a variable's chain leads to, before Rhai works on it. There is none if an
    /// index cannot be computed twice.
    pub(super) fn look_at(&self, root: &Expr, links: &[Link], absence: Absence) -> Option<Look> {
        if !is_place(root) || !links.iter().all(|link| is_repeatable(&link.operand)) {
            return None;
        }
        let (path, indexes) = self.path(&mut root.clone(), &mut links.to_vec(), absence);
        Some(Look { path, indexes })
    }
}

/// A variable's value, unless a closure has captured it. Then a running method may have locked it.
fn unshared<'a>(context: &'a EvalContext, variable: &str) -> Option<&'a Dynamic> {
    context.scope().get(variable).filter(|value| !value.is_shared())
}

/// The variable and the key, if the chain is no more than `variable.key`.
fn field_of_variable(root: &Expr, links: &[Link]) -> Option<(String, String)> {
    match (root, links) {
        (Expr::Variable(named, ..), [Link { operand: Expr::Property(key, _), .. }])
            if is_place(root) =>
        {
            Some((named.1.to_string(), key.2.to_string()))
        }
        _ => None,
    }
}

/// The chain with the values that were computed for it, for Rhai to follow.
#[cold]
fn filled(shell: Expr, values: Vec<Dynamic>) -> Expr {
    let (mut root, mut links) = tree::unchain(shell);
    let parts = [&mut root].into_iter().chain(links.iter_mut().map(|link| &mut link.operand));
    for (part, value) in parts.filter(|part| tree::is_taken_out(part)).zip(values) {
        *part = Expr::DynamicConstant(value.into(), part.position());
    }
    tree::chain(root, links)
}

pub struct Look {
    path: Path,
    indexes: Vec<Expr>,
}

impl Look {
    pub fn at<T>(
        &self,
        context: &mut EvalContext,
        look: impl FnOnce(&Dynamic) -> T,
    ) -> RhaiResult<Reached<T>> {
        let mut values = Vec::with_capacity(self.indexes.len());
        for index in &self.indexes {
            // The chain itself will meet the same error, and word it.
            let Ok(value) = tree::evaluate(context, index) else { return Ok(Reached::Unusual) };
            values.push(value);
        }
        self.path.follow(context, &values, look)
    }

    /// A node that only minds the keys, and has no value.
    pub fn into_check(self, at: Position) -> Expr {
        tree::native_node(Vec::new(), at, move |context, _| {
            self.at(context, |_| ())?;
            Ok(Dynamic::UNIT)
        })
    }
}

impl Path {
    /// The value at the end. `shell` is the chain that it was made from.
    #[inline(never)]
    fn read(&self, context: &mut EvalContext, shell: &Expr, computed: Vec<Dynamic>) -> RhaiResult {
        match self.follow(context, &computed, Dynamic::clone)? {
            Reached::Value(value) => Ok(value),
            Reached::Nothing => Ok(Dynamic::UNIT),
            Reached::Unusual if computed.is_empty() => tree::evaluate(context, shell),
            Reached::Unusual => tree::evaluate(context, &filled(shell.clone(), computed)),
        }
    }

    /// Gives what `look` makes of the value at the end. A key that cannot be meant is an error.
    fn follow<T>(
        &self,
        context: &EvalContext,
        computed: &[Dynamic],
        look: impl FnOnce(&Dynamic) -> T,
    ) -> RhaiResult<Reached<T>> {
        let root = match &self.root {
            Root::Variable(name) => context.scope().get(name),
            Root::This => context.this_ptr(),
            Root::Computed => computed.first(),
        };
        match root {
            Some(root) => follow(context, root, &self.steps, computed, look),
            None => Ok(Reached::Unusual),
        }
    }
}

fn follow<T>(
    context: &EvalContext,
    value: &Dynamic,
    steps: &[Step],
    computed: &[Dynamic],
    look: impl FnOnce(&Dynamic) -> T,
) -> RhaiResult<Reached<T>> {
    // A variable that a closure has captured is a cell, which a running method may have locked.
    if value.is_shared() {
        return match value.read_lock::<Dynamic>() {
            Some(inner) => follow(context, &inner, steps, computed, look),
            None => Ok(Reached::Unusual),
        };
    }
    let Some((step, rest)) = steps.split_first() else { return Ok(Reached::Value(look(value))) };
    let index = match &step.index {
        Index::Written(index) => index,
        Index::Computed(place) => &computed[*place],
    };

    if let (Ok(map), Ok(key)) = (value.as_map_ref(), index.as_immutable_string_ref()) {
        if let Some(found) = map.get(key.as_str()) {
            return follow(context, found, rest, computed, look);
        }
        step.key.mind_absence(context, value, &key)?;
        let ends_here = rest.first().is_none_or(|next| next.is_optional);
        return Ok(if ends_here { Reached::Nothing } else { Reached::Unusual });
    }
    if let (Ok(items), Ok(index)) = (value.as_array_ref(), index.as_int()) {
        let from_start = if index < 0 { index + items.len() as i64 } else { index };
        return match usize::try_from(from_start).ok().and_then(|place| items.get(place)) {
            Some(found) => follow(context, found, rest, computed, look),
            None => Ok(Reached::Unusual),
        };
    }
    Ok(if value.is_unit() && step.is_optional { Reached::Nothing } else { Reached::Unusual })
}
