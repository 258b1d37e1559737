//! What marking needs of a course, whoever is marked: its cases, its solutions, and what it closes.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::check::Checker;
use super::course::{Code, Course};
use super::program::{Program, Scope, words_in};
use super::sandbox::{Fittings, Link, Recorder, Sandbox, shut_in};
use super::texts::{defines, joined, parts};
use crate::builtins;
use crate::report::{Console, Text};
use crate::shell::linking::Callee;
use crate::shell::{Error, Language, Options, Shell};

pub struct Bench<'a> {
    pub course: &'a Course,
    /// Those of every sandbox.
    pub options: Options,
    /// A shell in which nothing is defined.
    pub reader: Shell,
    recorder: Rc<Recorder>,
    checkers: Vec<OnceCell<Result<Checker, Error>>>,
    solutions: RefCell<HashMap<(usize, Language), Rc<Sandbox>>>,
}

impl<'a> Bench<'a> {
    pub fn new(course: &'a Course, outer: &Options) -> Self {
        let recorder = Rc::new(Recorder::default());
        let options = shut_in(outer, recorder.clone());
        Self {
            course,
            reader: Shell::new(options.clone()),
            options,
            recorder,
            checkers: course.steps.iter().map(|_| OnceCell::new()).collect(),
            solutions: RefCell::default(),
        }
    }

    /// A step's cases, or why it has none.
    pub fn checker(&self, index: usize) -> Result<&Checker, Error> {
        let checker = self.checkers[index].get_or_init(|| Checker::new(self, index));
        checker.as_ref().map_err(Error::clone)
    }

    /// Why a step cannot be checked, if there is such a step.
    pub fn fault(&self) -> Option<Error> {
        (0..self.course.steps.len()).find_map(|index| self.checker(index).err())
    }

    /// A step's function, as Rhai spells it.
    pub fn function(&self, index: usize) -> String {
        self.course.steps[index].function(Language::Rhai)
    }

    pub fn call(&self, sandbox: &Sandbox, function: &str, args: &[Json]) -> Result<Json, Error> {
        self.take_printed();
        sandbox.call(function, args)
    }

    /// What the last call printed.
    pub fn take_printed(&self) -> String {
        self.recorder.printed.take()
    }

    /// Ends the checking. The sandboxes that outlive it print on `console`.
    pub fn relay_to(self, console: &Rc<dyn Console>) {
        self.recorder.relay.get_or_init(|| Rc::clone(console));
    }

    /// What a built-in shows of its working for these arguments.
    pub fn working(&self, builtin: &str, args: &[Json]) -> Text {
        let sandbox = Sandbox::new(self.options.clone());
        sandbox.shell.context().explains.set(true);
        self.recorder.working.take();
        let _ = self.call(&sandbox, builtin, args);
        Text::join(self.recorder.working.take(), "\n")
    }

    /// An empty sandbox for an answer to a step. It lacks the built-in of the step's name.
    pub fn sandbox_for(&self, index: usize) -> Sandbox {
        Sandbox::new(Options { hidden: Some(self.function(index)), ..self.options.clone() })
    }

    /// `codes` as the answer to a step, after the course's solutions of those before it.
    pub fn after_solutions(&self, index: usize, codes: &[Code]) -> Program {
        let mut program = Program::default();
        for (earlier, step) in self.course.steps[..index].iter().enumerate() {
            program.add(Some(earlier), &step.solution(codes[0].language), &self.reader);
        }
        for code in codes {
            program.add(Some(index), code, &self.reader);
        }
        program
    }

    /// Loads the course's own code for a step. Nothing is closed to that.
    pub fn load_own(&self, index: usize, codes: &[Code], sandbox: Sandbox) -> Sandbox {
        let program = self.after_solutions(index, codes);
        let home = program.sections.len() - 1;
        let scope = program.scope(self.course, &self.reader, home, &self.function(index));

        let mut fittings = Fittings::default();
        for &earlier in scope.called.union(&scope.named).filter(|&&other| other < index) {
            self.lend(&mut fittings, earlier, self.solution(earlier, codes[0].language), &program);
        }
        sandbox.with(&scope, &fittings)
    }

    fn solution(&self, index: usize, language: Language) -> Rc<Sandbox> {
        if let Some(known) = self.solutions.borrow().get(&(index, language)) {
            return Rc::clone(known);
        }

        let code = self.course.steps[index].solution(language);
        let sandbox = Rc::new(self.load_own(index, &[code], Sandbox::new(self.options.clone())));
        self.solutions.borrow_mut().insert((index, language), Rc::clone(&sandbox));
        sandbox
    }

    /// Lets a step's function be called in `lender`.
    pub fn lend(&self, fittings: &mut Fittings, index: usize, lender: Rc<Sandbox>, of: &Program) {
        fittings.links.push(self.link(index, lender.shell.callee(&self.function(index)), of));
        fittings.lenders.push(lender);
    }

    pub fn link(&self, index: usize, callee: Callee, of: &Program) -> Link {
        let name = self.function(index);
        let mut counts = of.counts_of(&name);
        counts.push(self.course.steps[index].parameters());
        Link { name, counts, callee }
    }

    /// Lets the step `caller` call the course's solution of `other`, unless that would do its work.
    pub fn stand_in(
        &self,
        fittings: &mut Fittings,
        [caller, other]: [usize; 2],
        language: Language,
        of: &Program,
    ) {
        let step = &self.course.steps[other];
        let is_closed = self.closed_in(caller).any(|name| step.spellings().contains(name));
        if other < caller || !(is_closed || self.builds_on(other, caller)) {
            return self.lend(fittings, other, self.solution(other, language), of);
        }

        let name = step.function(language);
        let message = format!("`{name}` is closed here, since it would do this step's work");
        let help = format!("it comes later, in step {}", other + 1);
        let mut link = self.link(other, Callee::refusing(&name, message, help), of);
        // A built-in refuses by itself. A function beside it would get a call with a dot the wrong error.
        if builtins::find(&link.name).is_some() {
            link.counts = of.counts_of(&link.name);
        }
        fittings.links.push(link);
    }

    /// Whether a step's solution calls an earlier step's function, perhaps by way of others.
    fn builds_on(&self, later: usize, earlier: usize) -> bool {
        let mut used = vec![self.function(earlier)];
        for index in earlier + 1..=later {
            let calls_one = self.course.steps[index].versions().any(|(language, version)| {
                let words = words_in(&version.solution, language);
                used.iter().any(|function| words.contains(function))
            });
            if calls_one {
                used.push(self.function(index));
            }
        }
        used.contains(&self.function(later))
    }

    /// The steps to which the names in a step's scope lead. One that comes later does not take a
    /// name away from the languages themselves.
    pub fn linked(&self, index: usize, scope: &Scope) -> Vec<usize> {
        let mut others: Vec<_> = scope.called.union(&scope.named).copied().collect();
        others.retain(|&other| {
            let name = self.function(other);
            other < index
                || other > index
                    && (builtins::find(&name).is_some() || !self.reader.can_close(&name))
        });
        others
    }

    /// For lint, the code whose names a section may use: its own, what it borrows, and a function
    /// for each other step.
    pub fn surroundings(&self, program: &Program, home: usize) -> Vec<Code> {
        let section = &program.sections[home];
        let scope = program.scope(self.course, &self.reader, home, "");

        let mut codes = Vec::new();
        for step in self.course.steps.iter().filter(|step| step.fault.is_none()) {
            let solution = step.solution(section.texts[0].language);
            let mut own = parts(&solution.text, solution.language);
            own.retain(|part| defines(part, &step.function(Language::Rhai)));
            codes.push(Code { text: joined(&own), ..solution });
        }
        codes.extend(scope.apart.into_iter().flat_map(|helper| helper.scope.codes));
        codes.extend_from_slice(&scope.codes[..scope.own.start]);
        codes.extend_from_slice(&section.texts);
        codes
    }

    fn closed_in(&self, index: usize) -> impl Iterator<Item = &String> {
        self.course.closed.iter().chain(&self.course.steps[index].closed)
    }

    /// The built-ins that the course closes in a step, and those that are called as its steps are.
    pub fn closings(&self, index: usize, language: Language) -> Vec<(String, Callee)> {
        let mut names: Vec<_> = self.closed_in(index).cloned().collect();
        let functions = (0..self.course.steps.len()).map(|step| self.function(step));
        names.extend(functions.filter(|name| builtins::find(name).is_some()));

        let mut closings = Vec::new();
        for name in names {
            let spelt = match builtins::find(&name) {
                Some(builtin) if language == Language::Lisp => builtin.lisp_name(),
                _ => name.clone(),
            };
            let message = format!("`{spelt}` is closed here, since it would do this step's work");
            let help = "work the answer out with your own code".to_owned();
            closings.push((name, Callee::refusing(&spelt, message, help)));
        }
        closings
    }
}
