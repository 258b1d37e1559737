//! A walk over Rhai's syntax tree that knows each variable, and as far as it can its shape.

mod calls;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{AST, ASTFlags, Expr, FnPtr, ImmutableString, Position};
use rhai::{ScriptFuncDef, Stmt, StmtBlock};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtins::Shape;
use crate::guard;
use crate::lisp::{self, Check, Error};
use crate::shell::bridge::errors;
use crate::shell::rhai::library::is_closure;
use crate::shell::rhai::tree::{self, Link};
use crate::shell::runtime::Loaded;
use crate::shell::runtime::Runtime;
use crate::shell::runtime::vocabulary;
use crate::source::Source;

type Name = ImmutableString;

/// Gives the module that an `import` names, or none if that cannot be known.
pub type Importer<'a> = &'a dyn Fn(&str) -> Option<lisp::Result<Loaded>>;

/// What is true of a whole file. Code may rely on what stands after it, so the walk is repeated.
#[derive(Default)]
pub struct Facts {
    /// Each import's alias and module, unless that is not known.
    modules: FxHashMap<Position, (Name, Option<Loaded>)>,
    /// Its texts, and the keys of its maps. A map may hold a method under any of them.
    words: FxHashSet<Name>,
    /// The fields that it assigns to.
    added: FxHashSet<Name>,
    constants: FxHashSet<Name>,
    pub exported: FxHashSet<Name>,
    pub outermost: Vec<String>,
    /// The functions that are called as `f!()`, and so see their caller's variables.
    unsealed: FxHashSet<Name>,
    has_eval: bool,
    /// Whether it gives `this` a field whose name is not known.
    adds_any_field: bool,
    /// Whether it does more than define things, as a library would not.
    is_program: bool,
    asks_for_names: bool,
    /// The variables that do not keep the shape with which they begin.
    reshaped: FxHashMap<(Position, Name), Shape>,
}

struct Variable {
    key: (Position, Name),
    shape: Shape,
    /// Whether it is a parameter or a loop's variable that no closure has captured.
    is_copy: bool,
    /// The first change that nothing has read since.
    unread_change: Option<Position>,
    last_read: usize,
}

struct Walk<'a> {
    runtime: &'a Runtime,
    source: &'a Rc<Source>,
    importer: Importer<'a>,
    functions: FxHashMap<&'a str, Vec<&'a ScriptFuncDef>>,
    /// Rhai's own and the built-ins, with each number of arguments that they take.
    natives: FxHashSet<(String, usize)>,
    facts: Facts,
    /// Whether this walk has learnt something that changes what it has seen, and whether it is the last.
    has_learnt: bool,
    is_last: bool,
    /// The named function that it is in.
    function: Option<&'a ScriptFuncDef>,
    variables: Vec<Variable>,
    /// How many variables have been read, and how many calls made.
    reads: usize,
    calls: usize,
}

pub fn check(
    runtime: &Runtime,
    source: &Rc<Source>,
    ast: &AST,
    is_module: bool,
    importer: Importer,
) -> Facts {
    let mut functions = FxHashMap::<_, Vec<_>>::default();
    ast.iter_fn_def().for_each(|it| functions.entry(it.name.as_str()).or_default().push(&**it));
    let native = |it: rhai::FuncInfo| Some((it.metadata.name.to_string(), it.metadata.num_params));
    let natives = runtime.rhai().engine().collect_fn_metadata(None, native, true);
    let defines = |it: &Stmt| {
        matches!(it, Stmt::Var(..) | Stmt::Import(..) | Stmt::Export(..) | Stmt::Noop(_))
    };
    let is_program = !is_module && !ast.statements().iter().all(defines);
    let mut walk = Walk {
        runtime,
        source,
        importer,
        functions,
        natives: natives.into_iter().collect(),
        facts: Facts { is_program, ..Facts::default() },
        has_learnt: true,
        is_last: false,
        function: None,
        variables: Vec::new(),
        reads: 0,
        calls: 0,
    };
    let given = if is_module { Vec::new() } else { vocabulary::rhai_variables(runtime) };
    while !walk.is_last && guard::check().is_ok() {
        walk.is_last = !std::mem::take(&mut walk.has_learnt);
        walk.function = None;
        for name in &given {
            walk.declare(name.into(), Position::NONE, Shape::Unknown, false);
        }
        ast.statements().iter().for_each(|statement| walk.statement(statement));
        walk.facts.outermost = walk.variables.drain(..).map(|it| it.key.1.into()).collect();
        for function in ast.iter_fn_def().filter(|it| !is_closure(&it.name)) {
            walk.function = Some(function);
            walk.body(function, 0, None);
        }
    }
    walk.facts
}

impl Walk<'_> {
    fn check(&self) -> &RefCell<Check> {
        self.runtime.lisp().check.get_or_init(RefCell::default)
    }

    fn slip(&self, at: Position, error: impl FnOnce() -> Option<Error>) {
        if self.is_last
            && let Some(error) = error()
        {
            let span = crate::shell::rhai::span(Some(self.source), at);
            self.check().borrow_mut().slips.push(error.at(span.as_ref()));
        }
    }

    fn declare(&mut self, name: Name, at: Position, shape: Shape, is_copy: bool) {
        let key = (at, name);
        let shape = self.facts.reshaped.get(&key).map_or(shape, |other| shape.or(*other));
        self.variables.push(Variable { key, shape, is_copy, unread_change: None, last_read: 0 });
    }

    fn variable(&mut self, name: &str) -> Option<&mut Variable> {
        self.variables.iter_mut().rfind(|variable| variable.key.1 == name)
    }

    fn variable_names(&self) -> Vec<String> {
        self.variables.iter().map(|variable| variable.key.1.to_string()).collect()
    }

    /// Walks over `work`, and then forgets its variables.
    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.variables.len();
        work(self);
        let copies = self.variables.split_off(outer).into_iter().filter(|it| it.is_copy);
        let lost = copies.filter_map(|it| Some((it.key.1, it.unread_change?)));
        for (name, at) in lost.filter(|_| !self.facts.has_eval) {
            let help = "a function gets a copy of each argument, and a loop of each item:\n\
                        return the changed value, use `map`, or change the list by its index";
            let warning = Error::doubt(format!("this changes `{name}`, a copy that is never used"));
            self.slip(at, || Some(warning.with_help(help)));
        }
    }

    /// What is read anywhere in a loop may be read after any change in it.
    fn repeated(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.reads;
        self.scoped(work);
        let read = self.variables.iter_mut().filter(|it| it.last_read > before);
        read.for_each(|it| it.unread_change = None);
    }

    /// The first parameters of a closure are what it has `captured`. One of the others may be `given`.
    fn body(&mut self, function: &ScriptFuncDef, captured: usize, given: Option<(usize, Shape)>) {
        let body = tree::body(function);
        self.scoped(|this| {
            for (place, name) in function.params.iter().skip(captured).enumerate() {
                let shape = given.filter(|it| it.0 == place).map_or(Shape::Unknown, |it| it.1);
                this.declare(name.clone(), body.position(), shape, true);
            }
            this.block(body);
        });
    }

    /// Walks over expressions whose shapes do not matter.
    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| _ = self.expr(expr));
    }

    fn block(&mut self, block: &StmtBlock) {
        self.scoped(|this| block.iter().for_each(|statement| this.statement(statement)));
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::If(flow, _) => {
                self.expr(&flow.expr);
                self.block(&flow.body);
                self.block(&flow.branch);
            }
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => self.repeated(|this| {
                this.expr(&flow.expr);
                this.block(&flow.body);
            }),
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                let shape = self.expr(&flow.expr).item();
                self.repeated(|this| {
                    if let Some(counter) = counter {
                        this.declare(counter.name.clone(), counter.pos, Shape::Unknown, true);
                    }
                    this.declare(item.name.clone(), item.pos, shape, true);
                    this.block(&flow.body);
                });
            }
            Stmt::Switch(parts, _) => {
                self.expr(&parts.0);
                self.all(parts.1.expressions.iter().flat_map(|it| [&it.lhs, &it.rhs]));
            }
            Stmt::TryCatch(flow, _) => {
                self.block(&flow.body);
                self.scoped(|this| {
                    if let Expr::Variable(caught, _, at) = &flow.expr {
                        this.declare(caught.1.clone(), *at, Shape::Unknown, false);
                    }
                    this.block(&flow.branch);
                });
            }
            Stmt::Var(parts, flags, _) => {
                let shape = self.expr(&parts.1);
                let name = &parts.0.name;
                self.declare(name.clone(), parts.0.pos, shape, false);
                let name_if = |flag| flags.contains(flag).then(|| name.clone());
                self.facts.constants.extend(name_if(ASTFlags::CONSTANT));
                self.facts.exported.extend(name_if(ASTFlags::EXPORTED));
            }
            Stmt::Export(parts, _) => {
                let (own, alias) = &**parts;
                self.read(&own.name, own.pos);
                let exported = if alias.name.is_empty() { own } else { alias };
                self.facts.exported.insert(exported.name.clone());
            }
            Stmt::Import(parts, _) => self.import(&parts.0, &parts.1.name),
            Stmt::Assignment(parts) => {
                self.assign(&parts.1.lhs, &parts.1.rhs, parts.0.is_op_assignment())
            }
            Stmt::FnCall(call, at) => _ = self.call(call, *at),
            Stmt::Block(block) => self.block(block),
            Stmt::Expr(expr) | Stmt::Return(Some(expr), ..) | Stmt::BreakLoop(Some(expr), ..) => {
                self.expr(expr);
            }
            _ => {}
        }
    }

    fn import(&mut self, path: &Expr, alias: &Name) {
        self.expr(path);
        let at = path.position();
        if self.facts.modules.contains_key(&at) {
            return;
        }
        let loaded = match path {
            Expr::StringConstant(name, _) => (self.importer)(name),
            _ => None,
        };
        if let Some(Err(error)) = &loaded
            && error.stop.is_none()
        {
            let span = crate::shell::rhai::span(Some(self.source), at);
            self.check().borrow_mut().slips.push(error.clone().at(span.as_ref()));
        }
        self.facts.modules.insert(at, (alias.clone(), loaded.and_then(Result::ok)));
    }

    fn assign(&mut self, target: &Expr, value: &Expr, is_operator: bool) {
        let (root, mut links) = tree::unchain(target.clone());
        let name = if let Expr::Variable(it, ..) = &root { it.1.as_str() } else { "" };
        let calls = self.calls;
        let before = self.variable(name).map(|it| (it.unread_change, it.last_read));
        let shape = self.expr(value);
        // In `n = n + 1`, the old value is read only for the change.
        if let Some(before) = before.filter(|_| self.calls == calls)
            && let Some(own) = self.variable(name)
        {
            (own.unread_change, own.last_read) = before;
        }
        let is_whole = links.is_empty();
        let key = links.last().and_then(key_of).map(|(key, _)| key.clone());
        let is_by_key = key.is_some();
        let new_field = key.filter(|_| !is_operator);
        links.truncate(links.len() - usize::from(new_field.is_some()));
        self.facts.added.extend(new_field);
        self.facts.adds_any_field |= matches!(root, Expr::ThisPtr(_)) && !is_by_key;
        let old = self.change(&root, |old| match (is_whole, is_operator) {
            (true, false) => old.or(shape),
            _ if is_by_key => old,
            _ => old.filled(),
        });
        self.follow(old, &links);
    }

    /// Notes a change to what a chain begins with, and gives its shape.
    fn change(&mut self, root: &Expr, reshape: impl FnOnce(Shape) -> Shape) -> Shape {
        let Some((variable, at)) = self.root_variable(root) else { return self.expr(root) };
        variable.unread_change.get_or_insert(at);
        self.reshape(root, reshape)
    }

    fn root_variable(&mut self, root: &Expr) -> Option<(&mut Variable, Position)> {
        let Expr::Variable(named, _, at) = root else { return None };
        Some((self.variable(&named.1).filter(|_| named.2.is_empty())?, *at))
    }

    fn reshape(&mut self, root: &Expr, reshape: impl FnOnce(Shape) -> Shape) -> Shape {
        let Some((variable, _)) = self.root_variable(root) else { return Shape::Unknown };
        let old = variable.shape;
        let key = variable.key.clone();
        variable.shape = reshape(old);
        let new = variable.shape;
        if new != old {
            self.has_learnt |= self.facts.reshaped.insert(key, new) != Some(new);
        }
        old
    }

    fn read(&mut self, name: &Name, at: Position) -> Shape {
        self.reads += 1;
        let now = self.reads;
        if let Some(variable) = self.variable(name) {
            (variable.unread_change, variable.last_read) = (None, now);
            return variable.shape;
        }
        let is_unsealed = self.function.is_some_and(|it| self.facts.unsealed.contains(&it.name));
        let is_function = self.functions.contains_key(name.as_str())
            || self.runtime.names().definer(name).is_some();
        if !(is_unsealed || is_function || self.facts.has_eval || self.is_asked_for(name)) {
            let is_outside =
                self.function.is_some() && self.facts.outermost.iter().any(|it| it == name);
            self.slip(at, || {
                Some(errors::no_variable(self.runtime, name, is_outside, &self.variable_names()))
            });
        }
        Shape::Unknown
    }

    /// Whether `is_def_var` or `is_def_fn` may guard its use.
    fn is_asked_for(&self, name: &Name) -> bool {
        self.facts.asks_for_names && self.facts.words.contains(name)
    }

    /// Walks over `expr` if it is a closure.
    fn closure(&mut self, expr: &Expr, given: Option<(usize, Shape)>) -> Option<()> {
        let (pointer, captured) = match expr {
            Expr::Stmt(block) => match block.statements() {
                [Stmt::Share(names), Stmt::Expr(curry)]
                    if let Expr::FnCall(curry, _) = &**curry =>
                {
                    (curry.args.first()?, &names[..])
                }
                _ => return None,
            },
            _ => (expr, &[][..]),
        };
        let Expr::DynamicConstant(pointer, _) = pointer else { return None };
        let name = pointer.read_lock::<FnPtr>()?.fn_name().to_owned();
        let function = *self.functions.get(name.as_str()).filter(|_| is_closure(&name))?.first()?;
        for (name, _) in captured {
            self.variable(&name.name).into_iter().for_each(|variable| variable.is_copy = false);
        }
        self.body(function, captured.len(), given);
        Some(())
    }

    fn expr(&mut self, expr: &Expr) -> Shape {
        if guard::check().is_err() || self.closure(expr, None).is_some() {
            return Shape::Unknown;
        }
        match expr {
            Expr::Variable(named, _, at) if named.2.is_empty() => return self.read(&named.1, *at),
            Expr::Variable(named, _, at) => self.member(&named.2, &named.1, None, *at),
            Expr::FnCall(call, at) => return self.call(call, *at),
            Expr::Dot(..) | Expr::Index(..) => {
                let (root, links) = tree::unchain(expr.clone());
                let shape = self.receiver(&root, &links);
                return self.follow(shape, &links);
            }
            Expr::Stmt(block) => self.block(block),
            Expr::StringConstant(text, _) => _ = self.facts.words.insert(text.clone()),
            Expr::Map(parts, _) => {
                self.facts.words.extend(parts.1.keys().map(|key| Name::from(key.as_str())));
                self.all(parts.0.iter().map(|(_, value)| value));
            }
            Expr::Array(parts, _) | Expr::InterpolatedString(parts, _) => self.all(parts.iter()),
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => {
                self.all(parts.iter())
            }
            _ => {}
        }
        if let Expr::Array(..) = expr { Shape::AnyList } else { Shape::Unknown }
    }

    fn follow(&mut self, shape: Shape, links: &[Link]) -> Shape {
        links.iter().fold(shape, |shape, link| match &link.operand {
            _ if let Some((key, at)) = key_of(link) => self.field(shape, key, at),
            Expr::MethodCall(call, at) if !link.is_index => self.method(shape, call, *at),
            index => {
                self.expr(index);
                let is_range = matches!(index, Expr::FnCall(it, _) if it.name.starts_with(".."));
                if is_range { Shape::Unknown } else { shape.item() }
            }
        })
    }

    fn field(&self, shape: Shape, key: &Name, at: Position) -> Shape {
        let is_known = match shape.is_list() {
            true => self.natives.contains(&(format!("get${key}"), 1)),
            false => self.facts.adds_any_field || self.facts.added.contains(key),
        };
        let field = if is_known { Ok(Shape::Unknown) } else { shape.field(key, str::to_owned) };
        field.map_err(|slip| self.slip(at, || Some(slip))).unwrap_or(Shape::Unknown)
    }
}

/// The key in `.net` or `["net"]`.
fn key_of(link: &Link) -> Option<(&Name, Position)> {
    match &link.operand {
        Expr::Property(names, at) => Some((&names.2, *at)),
        Expr::StringConstant(key, at) => Some((key, *at)),
        _ => None,
    }
}
