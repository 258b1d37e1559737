//! The variables that code can see, with their reads and their changes.

use rhai::{Expr, Position};
use rustc_hash::FxHashMap;

use super::chains::variable_name;
use super::facts::Declaration;
use super::walk::Walk;
use super::{Name, Unit};
use crate::builtins::Shape;
use crate::lisp::Error;
use crate::shell::bridge::errors;
use crate::shell::runtime::vocabulary;
use crate::suggest::nearest;

pub struct Variable<'a> {
    pub declaration: Declaration,
    shape: Shape,
    /// The value in its `let`.
    pub start: Option<&'a Expr>,
    pub is_constant: bool,
    /// Whether it is a parameter or a loop's variable that no closure has captured.
    pub is_copy: bool,
    /// Whether it hides a variable from outside its loop or branch.
    pub hides: bool,
    /// How many loops and branches are around it, and how many of those are loops.
    pub depth: usize,
    pub loops: usize,
    /// The first change that nothing has read since.
    pub unread_change: Option<Position>,
    /// The count of all reads at its latest one; zero if it has none.
    pub last_read: usize,
    /// Where its name is first written as a key, and the variable that holds that map.
    pub as_key: Option<(Position, Name)>,
}

impl Variable<'_> {
    pub fn new(name: &Name, at: Position, shape: Shape) -> Self {
        Self {
            declaration: (at, name.clone()),
            shape,
            start: None,
            is_constant: false,
            is_copy: false,
            hides: false,
            depth: 0,
            loops: 0,
            unread_change: None,
            last_read: 0,
            as_key: None,
        }
    }

    pub fn copy(name: &Name, at: Position, shape: Shape) -> Self {
        Self { is_copy: true, ..Self::new(name, at, shape) }
    }

    pub fn name(&self) -> &Name {
        &self.declaration.1
    }

    /// Whether earlier code has left it.
    pub fn is_given(&self) -> bool {
        self.declaration.0.is_none() && !self.is_copy
    }
}

#[derive(Default)]
pub struct Variables<'a> {
    /// The innermost is last.
    stack: Vec<Variable<'a>>,
    /// Where in the stack each name is, and where the copies are. A search would be quadratic.
    places: FxHashMap<Name, Vec<usize>>,
    copies: Vec<usize>,
    /// Those that earlier code has left, once this code has named them.
    given: FxHashMap<Name, Variable<'a>>,
    /// How many loops and branches the walk is in.
    pub depth: usize,
    /// The count of all reads at the start of each loop that it is in. A closure counts as a loop.
    pub loops: Vec<usize>,
}

impl<'a> Variables<'a> {
    pub fn names(&self) -> Vec<String> {
        self.stack.iter().map(|variable| variable.name().to_string()).collect()
    }

    fn push(&mut self, variable: Variable<'a>) {
        let place = self.stack.len();
        self.places.entry(variable.name().clone()).or_default().push(place);
        if variable.is_copy {
            self.copies.push(place);
        }
        self.stack.push(Variable { depth: self.depth, loops: self.loops.len(), ..variable });
    }

    /// Takes away all but the first `count`.
    fn keep(&mut self, count: usize) -> Vec<Variable<'a>> {
        let ended = self.stack.split_off(count);
        for variable in &ended {
            self.places.get_mut(variable.name()).and_then(Vec::pop);
        }
        self.copies.truncate(self.copies.partition_point(|place| *place < count));
        ended
    }

    pub fn each_copy(&mut self, visit: impl Fn(&mut Variable)) {
        for place in &self.copies {
            visit(&mut self.stack[*place]);
        }
    }
}

impl<'a> Walk<'a> {
    pub fn declare(&mut self, mut variable: Variable<'a>) {
        if self.facts.has_unsettled_shapes {
            variable.shape = Shape::Unknown;
        } else if let Some(later) = self.facts.reshaped.get(&variable.declaration) {
            variable.shape = variable.shape.or(*later);
        }
        self.variables.push(variable);
    }

    pub fn variable(&mut self, name: &Name) -> Option<&mut Variable<'a>> {
        let variables = &mut self.variables;
        if let Some(place) = variables.places.get(name).and_then(|places| places.last()) {
            return variables.stack.get_mut(*place);
        }
        if self.function.is_some() {
            return None;
        }

        if !variables.given.contains_key(name) && self.code.is_given(name) {
            let given = Variable::new(name, Position::NONE, Shape::Unknown);
            variables.given.insert(name.clone(), given);
        }
        variables.given.get_mut(name)
    }

    pub fn root_variable(&mut self, root: &Expr) -> Option<&mut Variable<'a>> {
        self.variable(variable_name(root)?)
    }

    /// The value in the `let` of a variable that never changes.
    pub fn steady_value(&mut self, expr: &Expr) -> Option<&'a Expr> {
        let variable = self.root_variable(expr)?;
        let start = variable.start?;
        let declaration = variable.declaration.clone();
        let may_change = self.facts.changed.contains(&declaration) || self.facts.has_unseen_uses();
        (!may_change).then_some(start)
    }

    pub fn variable_names(&self) -> Vec<String> {
        let mut names = self.variables.names();
        if self.function.is_none() && self.code.unit != Unit::Module {
            names.extend(vocabulary::rhai_variables(self.code.runtime));
        }
        names
    }

    /// Walks over `work`, and then forgets its variables.
    pub fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.variables.stack.len();
        work(self);

        for variable in self.variables.keep(outer) {
            self.lost_change(&variable);
            if variable.last_read == 0 && !self.facts.has_unseen_uses() {
                self.hidden_in_vain(&variable);
                self.taken_for_key(&variable);
            }
        }
    }

    /// The same, for code that may not run.
    pub fn branch(&mut self, work: impl FnOnce(&mut Self)) {
        self.variables.depth += 1;
        self.scoped(work);
        self.variables.depth -= 1;
    }

    /// The same, for code that may run many times.
    pub fn repeated(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.reads;
        self.variables.loops.push(before);
        self.branch(work);
        self.variables.loops.pop();

        // What is read anywhere in a loop may be read after any change in it.
        self.variables.each_copy(|variable| {
            if variable.last_read > before {
                variable.unread_change = None;
            }
        });
    }

    fn lost_change(&self, variable: &Variable) {
        let Some(at) = variable.unread_change.filter(|_| variable.is_copy) else { return };
        if self.facts.has_eval || self.facts.told_changes.contains(&at) {
            return;
        }

        let message = format!("this changes `{}`, a copy that is never used", variable.name());
        let help = "a function gets a copy of each argument, and a loop of each item:\n\
                    return the changed value, use `map`, or change the list by its index";
        self.slip(at, || Some(Error::doubt(message).with_help(help)));
    }

    /// Notes a change to what a chain begins with, and gives its shape.
    pub fn change(&mut self, root: &'a Expr, reshape: impl FnOnce(Shape) -> Shape) -> Shape {
        let Some(variable) = self.root_variable(root) else { return self.expr(root) };
        variable.unread_change.get_or_insert(root.position());
        self.reshape(root, reshape)
    }

    /// Notes that it may change, and gives the shape that it had.
    pub fn reshape(&mut self, root: &Expr, reshape: impl FnOnce(Shape) -> Shape) -> Shape {
        let Some(variable) = self.root_variable(root) else { return Shape::Unknown };
        let declaration = variable.declaration.clone();
        let old = variable.shape;
        let new = reshape(old);
        variable.shape = new;

        if new != old {
            self.has_learnt |= self.facts.reshaped.insert(declaration.clone(), new) != Some(new);
        }
        self.facts.changed.insert(declaration);
        old
    }

    pub fn note_reassigned(&mut self, root: &Expr) {
        let declaration = self.root_variable(root).map(|it| it.declaration.clone());
        self.facts.reassigned.extend(declaration);
    }

    pub fn read(&mut self, name: &Name, at: Position) -> Shape {
        self.reads += 1;
        let now = self.reads;
        if let Some(variable) = self.variable(name) {
            variable.unread_change = None;
            variable.last_read = now;
            return variable.shape;
        }

        if !self.may_exist(name) {
            self.slip(at, || {
                let is_outside = self.is_outside(name);
                Some(errors::no_variable(
                    self.code.runtime,
                    name,
                    is_outside,
                    &self.variable_names(),
                ))
            });
        }
        Shape::Unknown
    }

    /// Whether a name that is no known variable may still mean something when it is reached.
    fn may_exist(&self, name: &Name) -> bool {
        self.function.is_some_and(|function| self.facts.unsealed.contains(&function.name))
            || self.code.is_own(name)
            || self.facts.has_eval
            || self.facts.is_asked_for(name)
    }

    /// Whether the walk is in a function, and a variable of this name outside it.
    fn is_outside(&self, name: &Name) -> bool {
        self.function.is_some()
            && (self.facts.outermost.iter().any(|it| it == name) || self.code.is_given(name))
    }

    /// Whether an argument may name a function that a later entry defines, as in `xs.map(later)`.
    pub fn may_be_later_function(&mut self, argument: &Expr) -> bool {
        let Some(name) = variable_name(argument) else { return false };
        self.may_run_later()
            && self.variable(name).is_none()
            && !self.is_outside(name)
            && nearest(name, self.variables.names()).is_none()
    }
}
