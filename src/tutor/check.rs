//! Checking a function by what it does: the examples, then generated cases, against the reference.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value as Json;

use super::bench::Bench;
use super::course::{Case, Code, Mistake};
use super::notation::MOST_ITEMS;
use super::sandbox::Sandbox;
use super::shrink::{shrink, size, vagueness};
use crate::guard::Stop;
use crate::report::Text;
use crate::shell::{Error, Language};

const GENERATED: usize = 240;
const LARGEST_SIZE: usize = 8;
/// Code that fails on so many cases from the first is not tried on the others.
const ONLY_ERRORS: usize = 12;
/// For all the calls of one step together.
const TIME_FOR_STEP: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub enum Verdict {
    Passed {
        cases: usize,
    },
    Undefined,
    /// An error while loading has kept it from being defined.
    Unloaded,
    /// It cannot be called with the step's number of arguments.
    Parameters,
    /// It is defined under this name, which differs only in its capitals and underscores.
    Miscased(String),
    Failed(Box<Failure>),
    /// The course's step cannot be used.
    Faulty(Error),
}

#[derive(Clone)]
pub struct Failure {
    /// The language in which the function is written.
    pub language: Language,
    pub case: Case,
    pub expected: Json,
    pub got: Result<Json, Error>,
    /// A Lisp answer as it is written there, if as plain data it would be mistaken for text.
    pub written: Option<String>,
    /// What the learner's code printed on this case.
    pub printed: String,
    /// The reference's.
    pub working: Text,
    pub hint: Option<String>,
}

impl Verdict {
    pub fn is_passed(&self) -> bool {
        matches!(self, Verdict::Passed { .. })
    }
}

/// One step's cases, with the right answers. Its methods take the bench that made it.
pub struct Checker {
    index: usize,
    function: String,
    /// Holds the reference and the course's generator.
    reference: Sandbox,
    /// The examples come first.
    cases: Vec<(Case, Json)>,
    /// What each known mistake answers, by its code, since a class makes the same ones many times.
    mistaken: RefCell<HashMap<String, Vec<Result<Json, Error>>>>,
}

impl Checker {
    pub fn new(bench: &Bench, index: usize) -> Result<Self, Error> {
        let mut checker = Self {
            index,
            function: bench.function(index),
            reference: reference(bench, index),
            cases: Default::default(),
            mistaken: Default::default(),
        };

        let id = &bench.course.steps[index].id;
        let whose = format!("the fault is in the step {id} of the course, not in your code");
        checker.cases = checker.make_cases(bench).map_err(|error| {
            if error.stop() == Some(Stop::Interrupted) { error } else { error.with_help(whose) }
        })?;
        Ok(checker)
    }

    fn make_cases(&self, bench: &Bench) -> Result<Vec<(Case, Json)>, Error> {
        let step = &bench.course.steps[self.index];
        if let Some(fault) = &step.fault {
            return Err(Error::new(fault.trim_end()));
        }
        if let Some((_, error)) = self.reference.loaded.errors.first() {
            return Err(error.clone());
        }

        let mut generated = Vec::new();
        for turn in (0..GENERATED).filter(|_| step.generate.is_some()) {
            let size = 1 + turn * LARGEST_SIZE / GENERATED;
            let Json::Array(case) = bench.call(&self.reference, "generate_case", &[size.into()])?
            else {
                return Err(Error::new("`generate` must give a list of the function's arguments"));
            };
            if !generated.contains(&case) && !step.examples.contains(&case) {
                generated.push(case);
            }
        }
        generated.sort_by_key(|case| size(case));

        let cases = step.examples.iter().cloned().chain(generated);
        cases.map(|case| self.expected(bench, &case).map(|answer| (case, answer))).collect()
    }

    fn expected(&self, bench: &Bench, case: &Case) -> Result<Json, Error> {
        bench.call(&self.reference, &self.function, case)
    }

    pub fn examples(&self, bench: &Bench) -> &[(Case, Json)] {
        &self.cases[..bench.course.steps[self.index].examples.len()]
    }

    fn is_valid(&self, bench: &Bench, case: &Case) -> bool {
        let answer = bench.call(&self.reference, "is_valid_case", &[case.clone().into()]);
        matches!(answer, Ok(Json::Bool(true)))
    }

    /// A case that the step's own `valid` refuses, which no learner should be held to.
    pub fn case_out_of_bounds(&self, bench: &Bench) -> Option<&Case> {
        bench.course.steps[self.index].valid.as_ref()?;
        self.cases.iter().map(|(case, _)| case).find(|case| !self.is_valid(bench, case))
    }

    /// How the step's function does, which the `learner` has defined with the right parameters.
    pub fn judge(&self, bench: &Bench, learner: &Sandbox) -> Verdict {
        let language = learner.shell.definer_of(&self.function).unwrap_or_default();
        let mut answers = self.answers(bench, learner);
        let is_wrong = |&index: &usize| !gives(&answers[index], &self.cases[index].1);
        let has_empty_list = |&index: &usize| vagueness(&self.cases[index].0).0 > 0;
        let Some(first_wrong) = (0..answers.len()).filter(is_wrong).min_by_key(has_empty_list)
        else {
            return Verdict::Passed { cases: self.cases.len() };
        };

        // Code that ran into a limit was called last, and is not called on that case again.
        let was_stopped = answers.last().is_some_and(is_stopped);
        let mut printed = bench.take_printed();

        let hint = self.recognise(bench, &answers, language);
        let (mut case, mut expected) = self.cases[first_wrong].clone();
        let mut got = answers.swap_remove(first_wrong);
        // Trying more cases on code that runs into a limit would take too long.
        if !was_stopped {
            let spent = stopwatch(bench);
            case = shrink(case, |smaller| {
                let is_worth_trying = spent() < TIME_FOR_STEP / 5 && self.is_valid(bench, smaller);
                let Some(Ok(right)) = is_worth_trying.then(|| self.expected(bench, smaller)) else {
                    return false;
                };
                let answer = bench.call(learner, &self.function, smaller);
                let fails_alike = answer.is_ok() == got.is_ok() && !gives(&answer, &right);
                if fails_alike {
                    expected = right;
                    got = answer;
                }
                fails_alike
            });
        }
        if !is_stopped(&got) {
            let _ = bench.call(learner, &self.function, &case);
            printed = bench.take_printed();
        }

        let is_disguised = language == Language::Lisp
            && got.as_ref().is_ok_and(|it| !it.is_object() && it.to_string().contains('"'));
        let written = is_disguised
            .then(|| learner.shell.call(&self.function, &case)?.start_of_text(MOST_ITEMS))
            .and_then(Result::ok);

        let step = &bench.course.steps[self.index];
        let builtin = step.working.as_ref().or(step.builtin.then_some(&self.function));
        let working = builtin.map(|builtin| bench.working(builtin, &case)).unwrap_or_default();
        let failure = Failure { language, case, expected, got, written, printed, working, hint };
        Verdict::Failed(Box::new(failure))
    }

    /// The answer to each case, up to the first that runs into a limit, or until it is hopeless.
    fn answers(&self, bench: &Bench, sandbox: &Sandbox) -> Vec<Result<Json, Error>> {
        let spent = stopwatch(bench);
        let mut answers = Vec::new();
        for (case, _) in &self.cases {
            answers.push(if spent() > TIME_FOR_STEP {
                Err(Stop::Time(TIME_FOR_STEP).into())
            } else {
                bench.call(sandbox, &self.function, case)
            });
            let is_hopeless = answers.len() == ONLY_ERRORS && answers.iter().all(Result::is_err);
            if is_hopeless || answers.last().is_some_and(is_stopped) {
                break;
            }
        }
        answers
    }

    /// The hint of the known mistake that answers as the learner does, wherever it answers at all.
    fn recognise(
        &self,
        bench: &Bench,
        answers: &[Result<Json, Error>],
        language: Language,
    ) -> Option<String> {
        let is_made = |code: Code| {
            let mut mistaken = self.mistaken.borrow_mut();
            let wrong = mistaken.entry(code.text.clone()).or_insert_with(|| {
                let sandbox = bench.load_own(self.index, &[code], bench.sandbox_for(self.index));
                self.answers(bench, &sandbox)
            });
            let pairs = wrong.iter().zip(answers);
            let mut matches =
                pairs.filter_map(|(wrong, own)| Some(gives(own, wrong.as_ref().ok()?)));
            matches.next() == Some(true) && matches.all(|is_same| is_same)
        };
        let fits = |mistake: &&Mistake| {
            mistake.codes().filter(|code| code.language == language).any(is_made)
        };
        let mistakes = bench.course.steps[self.index].mistakes.iter();
        let mut mistakes = mistakes.filter(|_| answers.len() == self.cases.len());
        mistakes.find(fits).map(|mistake| mistake.hint.clone())
    }
}

/// A sandbox with what gives a step's right answers, and with its `generate` and `valid`.
fn reference(bench: &Bench, index: usize) -> Sandbox {
    let step = &bench.course.steps[index];
    let generate = step.generate.as_deref().unwrap_or("()");
    let valid = step.valid.as_deref().unwrap_or("false");
    let tools = format!(
        "{}\nfn generate_case(size) {{\n{generate}\n}}\nfn is_valid_case(args) {{\n{valid}\n}}",
        bench.course.helpers
    );

    let mut codes = Vec::new();
    if !step.builtin {
        codes.push(step.solution(Language::Rhai));
    }
    codes.push(Code::new(Language::Rhai, format!("the generator of {}", step.id), tools));
    bench.load_own(index, &codes, Sandbox::new(bench.options.clone()))
}

/// Tells the time since this call.
fn stopwatch(bench: &Bench) -> impl Fn() -> Duration {
    let clock = &bench.options.platform.clock;
    let began = clock.elapsed();
    move || clock.elapsed() - began
}

pub fn is_miscased(name: &str, wanted: &str) -> bool {
    name != wanted && name.replace('_', "").eq_ignore_ascii_case(&wanted.replace('_', ""))
}

fn gives(answer: &Result<Json, Error>, expected: &Json) -> bool {
    answer.as_ref().is_ok_and(|answer| same(answer, expected))
}

/// Whether the call ran into a limit, or was interrupted.
fn is_stopped(answer: &Result<Json, Error>) -> bool {
    answer.as_ref().is_err_and(|error| error.stop().is_some())
}

/// Equal, but for how a number is written or rounded.
fn same(a: &Json, b: &Json) -> bool {
    let is_close = |(a, b): (f64, f64)| (a - b).abs() <= 1e-6 * b.abs().max(1.0);
    match (a, b) {
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ if a.is_f64() || b.is_f64() => a.as_f64().zip(b.as_f64()).is_some_and(is_close),
        _ => a == b,
    }
}
