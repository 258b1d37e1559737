//! The one way to mark: each step by itself, in a shell of its own.
//!
//! Another step that it calls runs in that step's shell if it passes. If not, the course's solution
//! stands in for it. Steps that call each other in a circle are tried together.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::bench::Bench;
use super::check::{Verdict, is_miscased};
use super::course::Case;
use super::program::{Program, Scope, words_in};
use super::sandbox::{Fittings, Loaded, Sandbox};
use crate::builtins;
use crate::guard::{self, Limits, Stop};
use crate::shell::linking::Callee;
use crate::shell::{Error, Language, Shell};
use crate::trace::{self, Trace};

/// How a step did.
#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Those of the section that holds its function.
    pub load_errors: Vec<Error>,
}

pub struct Examiner<'a> {
    bench: &'a Bench<'a>,
    program: &'a Program,
    /// For each step, the ways in which its code can be meant. There are none if it has no code.
    readings: Vec<Rc<[Scope]>>,
    /// For each step, whether it passes, once that is known.
    pub marks: Vec<Option<bool>>,
    outcomes: Vec<Option<Outcome>>,
    /// The sandbox of each step that has passed.
    passing: Vec<Option<Rc<Sandbox>>>,
}

/// One way to load a step.
#[derive(Clone, Copy, Default)]
struct Manner {
    reading: usize,
    /// Whether solutions stand in for the steps that call this one back. A later one that passes is
    /// left as it is, so that two steps which only call each other do not earn both marks.
    breaks_circle: bool,
}

/// The steps that are being loaded together, since they call each other.
type Circle = Vec<(usize, Callee)>;

impl<'a> Examiner<'a> {
    pub fn new(bench: &'a Bench<'a>, program: &'a Program) -> Self {
        let count = bench.course.steps.len();
        let mut readings = Vec::new();
        for index in 0..count {
            let function = bench.function(index);
            let home = program.home(index, &function);
            let found = home.map(|it| program.readings(bench.course, &bench.reader, it, &function));
            readings.push(found.unwrap_or_default().into());
        }

        Self {
            bench,
            program,
            readings,
            marks: vec![None; count],
            outcomes: vec![None; count],
            passing: vec![None; count],
        }
    }

    pub fn has_code(&self, index: usize) -> bool {
        !self.readings[index].is_empty()
    }

    /// A hash of all on which a step's verdict depends.
    pub fn fingerprint(&self, index: usize) -> String {
        let mut hasher = DefaultHasher::new();
        env!("CARGO_PKG_VERSION").hash(&mut hasher);
        self.bench.course.version.hash(&mut hasher);
        for step in [index].into_iter().chain(self.reached_from(index)) {
            self.readings[step].hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }

    /// The other steps that a step's code calls, perhaps by way of each other.
    fn reached_from(&self, index: usize) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![index];
        while let Some(step) = waiting.pop() {
            let called = self.readings[step].iter().flat_map(|scope| &scope.called);
            waiting.extend(called.filter(|&&other| other != index && reached.insert(other)));
        }
        reached
    }

    /// An error only if the user interrupts.
    pub fn examine(&mut self, index: usize) -> Result<Outcome, Error> {
        let options = &self.bench.options;
        // One watch around all the calls keeps a Ctrl-C that falls between two of them.
        options.platform.watch(Limits::default(), &options.interrupt, || {
            let outcome = self.outcome(index);
            guard::check()?;
            match &outcome.verdict {
                Verdict::Faulty(error) if error.stop() == Some(Stop::Interrupted) => {
                    Err(error.clone())
                }
                _ => Ok(outcome),
            }
        })
    }

    fn outcome(&mut self, index: usize) -> Outcome {
        if let Some(known) = &self.outcomes[index] {
            return known.clone();
        }

        let outcome = self.judge(index);
        self.marks[index] = Some(outcome.verdict.is_passed());
        self.outcomes[index] = Some(outcome.clone());
        outcome
    }

    /// A failure is told as it comes about in the likeliest manner.
    fn judge(&mut self, index: usize) -> Outcome {
        let checker = match self.bench.checker(index) {
            Ok(checker) => checker,
            Err(fault) => return Outcome { verdict: Verdict::Faulty(fault), load_errors: vec![] },
        };

        let mut failure = None;
        for manner in self.manners(index) {
            let sandbox = self.load(index, manner, &mut Circle::new());
            let verdict = match self.unfitness(index, &sandbox) {
                Some(verdict) => verdict,
                None => checker.judge(self.bench, &sandbox),
            };

            let load_errors = sandbox.loaded.errors.iter().map(|(_, it)| it.clone()).collect();
            let outcome = Outcome { verdict, load_errors };
            if outcome.verdict.is_passed() {
                self.passing[index] = Some(Rc::new(sandbox));
                return outcome;
            }
            failure.get_or_insert(outcome);
        }
        failure.unwrap_or_else(|| Outcome { verdict: self.absence(index), load_errors: vec![] })
    }

    fn manners(&self, index: usize) -> Vec<Manner> {
        let has_circle = self.reached_from(index).into_iter().any(|it| self.calls(it, index));

        let mut manners = Vec::new();
        for reading in 0..self.readings[index].len() {
            manners.push(Manner { reading, breaks_circle: false });
            manners.extend(has_circle.then_some(Manner { reading, breaks_circle: true }));
        }
        manners
    }

    fn calls(&self, caller: usize, other: usize) -> bool {
        self.reached_from(caller).contains(&other)
    }

    /// Why the step's function cannot even be called.
    fn unfitness(&self, index: usize, sandbox: &Sandbox) -> Option<Verdict> {
        let function = self.bench.function(index);
        if sandbox.shell.definer_of(&function).is_some() {
            let count = self.bench.course.steps[index].parameters();
            return (!sandbox.shell.accepts(&function, count)).then_some(Verdict::Parameters);
        }

        let home = self.program.home(index, &function);
        let is_own = home.is_some_and(|home| self.program.sections[home].step == Some(index));
        let mut failed = sandbox.loaded.errors.iter().map(|(code, _)| code);
        if failed.any(|code| is_own || words_in(&code.text, code.language).contains(&function)) {
            return Some(Verdict::Unloaded);
        }
        Some(self.absence(index))
    }

    fn absence(&self, index: usize) -> Verdict {
        let function = self.bench.function(index);
        let mut names = self.program.parts().filter_map(|part| part.name());
        match names.find(|name| is_miscased(name, &function)) {
            Some(name) => Verdict::Miscased(name.to_owned()),
            None => Verdict::Undefined,
        }
    }

    fn load(&mut self, index: usize, manner: Manner, circle: &mut Circle) -> Sandbox {
        let sandbox = self.bench.sandbox_for(index);
        circle.push((index, sandbox.shell.callee(&self.bench.function(index))));

        let readings = Rc::clone(&self.readings[index]);
        let scope = &readings[manner.reading];
        let language = self.language_of(index).unwrap_or_default();
        let closed = self.bench.closings(index, language);
        let mut fittings = Fittings { closed, ..Fittings::default() };

        let (first, _) = circle[0];
        for other in self.bench.linked(index, scope) {
            let is_called = scope.called.contains(&other);
            let known = circle.iter().find(|(step, _)| *step == other).filter(|_| is_called);
            if let Some((_, callee)) = known {
                fittings.links.push(self.bench.link(other, callee.clone(), self.program));
                continue;
            }

            let lender = if !is_called {
                None
            } else if !self.calls(other, first) {
                self.lender(other)
            } else if manner.breaks_circle && (other < first || self.lender(other).is_none()) {
                None
            } else {
                self.load_in_circle(other, manner, circle)
            };
            self.connect(&mut fittings, [index, other], lender, language);
        }
        sandbox.with(scope, &fittings)
    }

    /// None if the step's function does not come to be defined.
    fn load_in_circle(
        &mut self,
        index: usize,
        manner: Manner,
        circle: &mut Circle,
    ) -> Option<Rc<Sandbox>> {
        let length = circle.len();
        let sandbox = self.load(index, Manner { reading: 0, ..manner }, circle);
        if sandbox.shell.definer_of(&self.bench.function(index)).is_none() {
            circle.truncate(length);
            return None;
        }
        Some(Rc::new(sandbox))
    }

    /// Links one step to another, in the learner's `lender` or else in the course's solution.
    fn connect(
        &self,
        fittings: &mut Fittings,
        [caller, other]: [usize; 2],
        lender: Option<Rc<Sandbox>>,
        language: Language,
    ) {
        match lender {
            Some(lender) => self.bench.lend(fittings, other, lender, self.program),
            None => self.bench.stand_in(fittings, [caller, other], language, self.program),
        }
    }

    /// The sandbox of a step that passes.
    fn lender(&mut self, index: usize) -> Option<Rc<Sandbox>> {
        if !self.has_code(index) || self.marks[index] == Some(false) {
            return None;
        }

        if self.passing[index].is_none() {
            // With only one manner, a pass that is known need not be proved again.
            if self.marks[index] == Some(true) && self.manners(index).len() == 1 {
                let sandbox = self.load(index, Manner::default(), &mut Circle::new());
                self.passing[index] = Some(Rc::new(sandbox));
            } else {
                self.outcome(index);
            }
        }
        self.passing[index].clone()
    }

    /// The language in which a step's function is written.
    pub fn language_of(&self, index: usize) -> Option<Language> {
        let function = self.bench.function(index);
        let home = self.program.home(index, &function)?;
        let parts = &self.program.sections[home].parts;
        let part = parts.iter().rfind(|part| part.defines(&function)).or(parts.last());
        part.map(|part| part.code.language)
    }

    /// The errors of the sections that hold no step's function, and so are loaded for no verdict.
    pub fn stray_errors(&mut self) -> Vec<Error> {
        let Bench { course, reader, .. } = self.bench;
        let steps = 0..course.steps.len();
        let homes: Vec<_> =
            steps.map(|it| self.program.home(it, &self.bench.function(it))).collect();

        let mut errors = Vec::new();
        for (place, section) in self.program.sections.iter().enumerate() {
            if homes.contains(&Some(place)) {
                continue;
            }

            let index = section.step.unwrap_or(0);
            let scope = self.program.scope(course, reader, place, "");
            let mut fittings = Fittings::default();
            for other in self.bench.linked(index, &scope) {
                self.connect(&mut fittings, [index, other], None, Language::default());
            }
            let sandbox = Sandbox::new(self.bench.options.clone()).with(&scope, &fittings);
            errors.extend(sandbox.loaded.errors.into_iter().map(|(_, error)| error));
        }
        errors
    }

    /// The account of one call of a step's function, and its error if it fails.
    pub fn trace(&mut self, index: usize, case: &Case) -> (Option<Error>, Trace) {
        // Loading under a trace keeps Rhai's optimiser away.
        let (sandbox, _) =
            trace::record(|| self.load(index, Manner::default(), &mut Circle::new()));
        trace::record(|| self.bench.call(&sandbox, &self.bench.function(index), case).err())
    }

    /// Loads an open scope into a shell in which a learner tries things out. Nothing is closed there.
    pub fn furnish(
        &mut self,
        shell: &mut Shell,
        index: usize,
        scope: &Scope,
        language: Language,
    ) -> Loaded {
        let mut fittings = Fittings::default();
        for other in self.bench.linked(index, scope) {
            let lender = self.lender(other);
            // Until the learner gets there, a later step's built-in can show its working.
            let is_built_in = builtins::find(&self.bench.function(other)).is_some();
            if lender.is_some() || other < index || !is_built_in {
                self.connect(&mut fittings, [index, other], lender, language);
            }
        }
        fittings.load(scope, shell)
    }
}
