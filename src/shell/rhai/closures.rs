//! Two ways in which closures here differ from Rhai's own.
//!
//! A closure sees the functions and constants of the time when it is called. Rhai's keeps those of
//! the time when it was made, and would miss what a later entry defines. Only where modules are
//! involved is it bound; see [`binding`].
//!
//! A closure may use the variable whose method it is given to: `xs.filter(|x| x > mean(xs))`. Rhai
//! locks a captured variable until the whole chain that begins with it has ended. Here the lock ends
//! with the chain's first method. If that method's own closure needs the variable, the method gets a
//! constant copy of its receiver, and so fails if it tries to change that.

use rhai::EvalAltResult::{
    ErrorAssignmentToConstant, ErrorDataRace, ErrorNonPureMethodCallOnConstant,
};
use rhai::{
    AST, ASTNode, Array, Dynamic, EvalContext, Expr, Expression, FnPtr, ImmutableString, Map,
    Position, Scope, Stmt,
};
use rustc_hash::FxHashSet;

use super::binding;
use super::interpreter::RhaiResult;
use super::tree::{self, Link, Rewrite, chain, evaluate, variable};
use crate::builtins;

/// The variable that holds the copy, and then the method's value. No script can write its name.
const HELD: &str = "held value";
/// Rhai's methods that call their closure, and leave the receiver as it is.
const READERS: &str =
    "map filter reduce reduce_rev some all find find_map index_of zip order order_by for_each";
/// How many closures, and how many items of a list or map, are searched for a captured variable.
const MOST_SEARCHED: usize = 64;

/// Rewrites the closures, and the calls on each variable that one captures, here or in `scope`.
pub fn adapted(ast: AST, scope: Option<&Scope>) -> AST {
    let variables = scope.into_iter().flat_map(Scope::iter_raw);
    let shared = variables.filter(|(.., value)| value.is_shared());
    let mut captured = Captured(shared.map(|(name, ..)| name.into()).collect());
    let mut has_closures = !captured.0.is_empty();
    tree::walk_all(&ast, &mut |node| match node {
        ASTNode::Stmt(Stmt::Share(variables)) => {
            captured.0.extend(variables.iter().map(|(variable, _)| variable.name.clone()));
        }
        ASTNode::Expr(Expr::DynamicConstant(value, _)) => has_closures |= value.is_fnptr(),
        _ => {}
    });
    if !has_closures {
        return ast;
    }
    let functions = tree::with_bodies(&ast, |it| captured.rewritten(tree::body(it).clone()));
    AST::new(captured.rewritten(tree::block_of(ast.statements().iter().cloned())), functions)
}

struct Captured(FxHashSet<ImmutableString>);

impl Rewrite for Captured {
    /// Rhai binds a closure to its surroundings when it evaluates the constant.
    fn constant(&self, value: Box<Dynamic>, at: Position) -> Expr {
        if !value.is_fnptr() {
            return Expr::DynamicConstant(value, at);
        }
        tree::native_node(Vec::new(), at, move |context, _| {
            let mut closure = Dynamic::clone(&value);
            if binding::is_in_module(context.global_runtime_state()) {
                binding::bind_functions(&mut closure, context.global_runtime_state());
            }
            Ok(closure)
        })
    }

    fn chain(&self, root: Expr, mut links: Vec<Link>) -> Expr {
        let first_method = links.iter().enumerate().find_map(|(place, link)| match &link.operand {
            Expr::MethodCall(call, at) => Some((place, call.name.clone(), *at)),
            _ => None,
        });
        let (name, (place, method, at)) = match (&root, first_method) {
            (Expr::Variable(it, ..), Some(method)) if it.2.is_empty() && self.0.contains(&it.1) => {
                (it.1.to_string(), method)
            }
            _ => return chain(root, links),
        };
        // The arguments are computed once, in Rhai's order, into variables of their own.
        let start = root.position();
        let mut inputs = vec![root];
        let mut args = Vec::new();
        for (index, link) in links.iter_mut().enumerate() {
            for arg in link.args().iter_mut().filter(|arg| !arg.is_constant()) {
                let name = format!("argument {}", args.len());
                inputs.push(std::mem::replace(arg, variable(&name, arg.start_position())));
                args.push((name, index == place));
            }
        }
        if args.is_empty() && method != "call" {
            return chain(inputs.remove(0), links);
        }
        inputs[0] = chain(std::mem::take(&mut inputs[0]), links.clone());
        let rest = links.split_off(place + 1);
        let call = MethodCall {
            is_reader: READERS.split(' ').any(|it| it == method)
                || builtins::find(&method).is_some(),
            is_optional: links.iter().any(Link::is_optional),
            in_place: chain(variable(&name, start), links.clone()),
            on_copy: chain(variable(HELD, start), links.split_off(place)),
            receiver: chain(variable(&name, start), links),
            rest: (!rest.is_empty()).then(|| chain(variable(HELD, start), rest)),
            variable: name,
            method,
            args,
        };
        tree::native_node(inputs, start, move |context, inputs| {
            call.run(context, &inputs[1..]).map_err(|mut error| {
                if matches!(*error, ErrorDataRace(_, at) if at.is_none()) {
                    error.set_position(at);
                }
                error
            })
        })
    }
}

/// A chain such as `night.hands.map(f).len()`, cut at its first method.
struct MethodCall {
    variable: String,
    method: ImmutableString,
    is_reader: bool,
    is_optional: bool,
    /// The variable for each argument or index, and whether it is for that method.
    args: Vec<(String, bool)>,
    /// `night.hands`
    receiver: Expr,
    /// `night.hands.map(f)`
    in_place: Expr,
    /// `HELD.map(f)`
    on_copy: Expr,
    /// `HELD.len()`
    rest: Option<Expr>,
}

impl MethodCall {
    fn run(&self, context: &mut EvalContext, inputs: &[Expression]) -> RhaiResult {
        let values = inputs.iter().map(|it| context.eval_expression_tree(it).map(Dynamic::flatten));
        let values = values.collect::<RhaiResult<Vec<_>>>()?;
        let own = || values.iter().zip(&self.args).filter(|(_, it)| it.1).map(|(value, _)| value);
        let mut cell = context.scope().get(&self.variable).filter(|it| it.is_shared()).cloned();
        // While the variable is locked, whatever has captured it shows that. A method that is no
        // reader may only store its closure, so for it just the closure's own captures count.
        let is_captured =
            cell.as_mut().and_then(Dynamic::write_lock::<Dynamic>).is_some_and(|_lock| {
                own().any(|arg| {
                    arg.is_locked() || (self.is_reader && reaches_lock(arg, &mut Vec::new()))
                })
            });
        let has_constants = own()
            .filter_map(Dynamic::read_lock::<FnPtr>)
            .any(|closure| closure.iter_curry().any(Dynamic::is_read_only));
        // A closure that is called may call itself.
        let may_recur = self.method == "call"
            && cell.is_some_and(|it| it.is_fnptr() || !matches!(self.receiver, Expr::Variable(..)));

        let frame = &mut context.new_frame().rewind_scope(true);
        for ((name, _), value) in self.args.iter().zip(values) {
            frame.scope_mut().push_dynamic(name, value);
        }
        let copy =
            (is_captured || may_recur).then(|| evaluate(frame, &self.receiver)).transpose()?;
        let value = match copy.filter(|it| it.is_fnptr() || (is_captured && self.can_take(it))) {
            None => evaluate(frame, &self.in_place)?,
            Some(copy) => {
                frame.scope_mut().push_constant_dynamic(HELD, copy);
                evaluate(frame, &self.on_copy).map_err(|error| match error.unwrap_inner() {
                    ErrorNonPureMethodCallOnConstant(..) | ErrorAssignmentToConstant(..)
                        if !has_constants =>
                    {
                        ErrorDataRace(self.variable.clone(), Position::NONE).into()
                    }
                    _ => error,
                })?
            }
        };
        let is_cut_short =
            self.is_optional && value.is_unit() && evaluate(frame, &self.receiver)?.is_unit();
        let Some(rest) = self.rest.as_ref().filter(|_| !is_cut_short) else { return Ok(value) };
        frame.scope_mut().push_dynamic(HELD, value);
        evaluate(frame, rest)
    }

    /// A function that a map holds must get the map itself, which Rhai lets it change.
    fn can_take(&self, copy: &Dynamic) -> bool {
        let is_held = |map: &Map| map.get(self.method.as_str()).is_some_and(Dynamic::is_fnptr);
        !copy.is_unit() && !copy.as_map_ref().is_ok_and(|map| is_held(&map))
    }
}

/// Whether `value` can reach a locked variable through the closures that it holds.
fn reaches_lock(value: &Dynamic, seen: &mut Vec<*const FnPtr>) -> bool {
    let among = |items: &mut dyn Iterator<Item = &Dynamic>, seen: &mut Vec<_>| {
        items.take(MOST_SEARCHED).any(|item| item.is_fnptr() && reaches_lock(item, seen))
    };
    if let Some(closure) = value.read_lock::<FnPtr>() {
        let is_new = seen.len() < MOST_SEARCHED && !seen.contains(&&raw const *closure);
        seen.push(&raw const *closure);
        is_new && closure.iter_curry().any(|captured| reaches_lock(captured, seen))
    } else if let Some(items) = value.read_lock::<Array>() {
        among(&mut items.iter(), seen)
    } else if let Some(map) = value.read_lock::<Map>() {
        among(&mut map.values(), seen)
    } else {
        value.is_locked()
    }
}
