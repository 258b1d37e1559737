//! Checking a function by what it does: the examples, then generated cases, against the reference.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value as Json;

use super::course::{Case, Code, Course, Mistake, Step};
use super::notation::MOST_ITEMS;
use super::sandbox::Sandbox;
use super::shrink::{shrink, size, vagueness};
use super::texts::parts;
use crate::guard::{self, Limits, Stop};
use crate::report::Text;
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::trace::{self, Trace};

const GENERATED: usize = 240;
const LARGEST_SIZE: usize = 8;
/// Code that fails on so many cases from the first is not tried on the others.
const ONLY_ERRORS: usize = 12;
/// For all the calls of one step together.
const TIME_FOR_STEP: Duration = Duration::from_secs(10);

pub enum Verdict {
    Passed {
        cases: usize,
    },
    /// With the error that kept it from loading, if there was one.
    Undefined(Option<Error>),
    /// It cannot be called with the step's number of arguments.
    Parameters,
    /// It is defined under this name, which differs only in its capitals and underscores.
    Miscased(String),
    Failed(Box<Failure>),
    /// The course's step cannot be used.
    Faulty(Error),
}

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
    /// An error only if the user interrupts.
    pub fn of(checker: &Result<Checker, Error>, code: &[Code]) -> Result<Self, Error> {
        match checker {
            Ok(checker) => checker.check(code),
            Err(error) if error.stop() == Some(Stop::Interrupted) => Err(error.clone()),
            Err(error) => Ok(Verdict::Faulty(error.clone())),
        }
    }

    pub fn is_passed(&self) -> bool {
        matches!(self, Verdict::Passed { .. })
    }
}

/// One step's cases, with the right answers.
pub struct Checker<'a> {
    course: &'a Course,
    index: usize,
    pub step: &'a Step,
    function: String,
    /// Holds the reference and the course's generator.
    reference: Sandbox,
    /// The examples come first.
    cases: Vec<(Case, Json)>,
    /// What each known mistake answers, by its code, since a class makes the same ones many times.
    mistaken: RefCell<HashMap<String, Vec<Result<Json, Error>>>>,
    options: &'a Options,
}

impl<'a> Checker<'a> {
    pub fn new(course: &'a Course, index: usize, options: &'a Options) -> Result<Self, Error> {
        let step = &course.steps[index];
        let generate = step.generate.as_deref().unwrap_or("()");
        let valid = step.valid.as_deref().unwrap_or("false");
        let tools = format!(
            "{}\nfn generate_case(size) {{\n{generate}\n}}\nfn is_valid_case(args) {{\n{valid}\n}}",
            course.helpers
        );
        let mut code = if step.builtin {
            Vec::new()
        } else {
            course.after_solutions(index, step.solution(Language::Rhai))
        };
        code.push(Code::new(Language::Rhai, format!("the generator of {}", step.id), tools));
        let function = step.function(Language::Rhai);
        let reference = Sandbox::new(&code, None, options);
        let mut checker = Self {
            course,
            index,
            step,
            function,
            reference,
            cases: Default::default(),
            mistaken: Default::default(),
            options,
        };
        let whose = format!("the fault is in the step {} of the course, not in your code", step.id);
        checker.cases = checker.make_cases().map_err(|error| {
            if error.stop() == Some(Stop::Interrupted) { error } else { error.with_help(whose) }
        })?;
        Ok(checker)
    }

    fn make_cases(&self) -> Result<Vec<(Case, Json)>, Error> {
        if let Some(fault) = &self.step.fault {
            return Err(Error::new(fault.trim_end()));
        }
        // An earlier step's fault matters here only if the reference runs into it.
        let is_own = |source: &Source| source.name.ends_with(&format!(" of {}", self.step.id));
        if let Some((_, error)) = self.reference.load_errors.iter().find(|it| is_own(&it.0)) {
            return Err(error.clone());
        }
        let mut generated = Vec::new();
        for turn in (0..GENERATED).filter(|_| self.step.generate.is_some()) {
            let size = 1 + turn * LARGEST_SIZE / GENERATED;
            let Json::Array(case) = self.reference.call("generate_case", &[size.into()])? else {
                return Err(Error::new("`generate` must give a list of the function's arguments"));
            };
            if !generated.contains(&case) && !self.step.examples.contains(&case) {
                generated.push(case);
            }
        }
        generated.sort_by_key(|case| size(case));
        let cases = self.step.examples.iter().cloned().chain(generated);
        cases.map(|case| self.expected(&case).map(|answer| (case, answer))).collect()
    }

    fn expected(&self, case: &Case) -> Result<Json, Error> {
        self.reference.call(&self.function, case)
    }

    pub fn examples(&self) -> &[(Case, Json)] {
        &self.cases[..self.step.examples.len()]
    }

    fn is_valid(&self, case: &Case) -> bool {
        matches!(self.reference.call("is_valid_case", &[case.clone().into()]), Ok(Json::Bool(true)))
    }

    /// A case that the step's own `valid` refuses, which no learner should be held to.
    pub fn case_out_of_bounds(&self) -> Option<&Case> {
        let mut cases = self.cases.iter().map(|(case, _)| case);
        cases.find(|case| self.step.valid.is_some() && !self.is_valid(case))
    }

    /// Tells the time since this call.
    fn stopwatch(&self) -> impl Fn() -> Duration {
        let clock = &self.options.platform.clock;
        let began = clock.elapsed();
        move || clock.elapsed() - began
    }

    fn load(&self, code: &[Code]) -> Sandbox {
        Sandbox::new(code, Some(self.function.clone()), self.options)
    }

    /// An error only if the user interrupts.
    pub fn check(&self, code: &[Code]) -> Result<Verdict, Error> {
        // One watch around all the calls keeps a Ctrl-C that falls between two of them.
        self.options.platform.watch(Limits::default(), &self.options.interrupt, || {
            let verdict = self.judge(code);
            guard::check().map(|()| verdict).map_err(Error::from)
        })
    }

    /// The account of one call of the learner's function, and its answer.
    pub fn trace(&self, code: &[Code], case: &Case) -> (Result<Json, Error>, Trace) {
        // Loading under a trace keeps Rhai's optimiser away.
        let (learner, _) = trace::record(|| self.load(code));
        trace::record(|| learner.call(&self.function, case))
    }

    fn judge(&self, code: &[Code]) -> Verdict {
        let learner = self.load(code);
        let Some(language) = learner.shell.definer_of(&self.function) else {
            let names = self.step.spellings();
            let mut errors = learner.load_errors.into_iter();
            let about_it = errors.find(|(it, _)| names.iter().any(|name| it.text.contains(name)));
            let parts = code.iter().flat_map(|it| parts(&it.text, it.language));
            let mut defined = parts.filter_map(|it| Some(it.function?.name));
            return match defined.find(|it| is_miscased(it, &self.function)) {
                Some(name) if about_it.is_none() => Verdict::Miscased(name),
                _ => Verdict::Undefined(about_it.map(|(_, error)| error)),
            };
        };
        if !learner.shell.accepts(&self.function, self.step.parameters()) {
            return Verdict::Parameters;
        }
        let mut answers = self.answers(&learner);
        let is_wrong = |&index: &usize| !gives(&answers[index], &self.cases[index].1);
        let has_empty_list = |&index: &usize| vagueness(&self.cases[index].0).0 > 0;
        let Some(first_wrong) = (0..answers.len()).filter(is_wrong).min_by_key(has_empty_list)
        else {
            return Verdict::Passed { cases: self.cases.len() };
        };
        let was_stopped = answers.last().is_some_and(is_stopped);

        let hint = self.recognise(&answers, language);
        let (mut case, mut expected) = self.cases[first_wrong].clone();
        let mut got = answers.swap_remove(first_wrong);
        // Trying more cases on code that runs into a limit would take too long.
        if !was_stopped {
            let spent = self.stopwatch();
            case = shrink(case, |smaller| {
                let is_worth_trying = spent() < TIME_FOR_STEP / 5 && self.is_valid(smaller);
                let Some(Ok(right)) = is_worth_trying.then(|| self.expected(smaller)) else {
                    return false;
                };
                let answer = learner.call(&self.function, smaller);
                let fails_alike = answer.is_ok() == got.is_ok() && !gives(&answer, &right);
                if fails_alike {
                    expected = right;
                    got = answer;
                }
                fails_alike
            });
        }
        // Code that ran into a limit was called last, so its printing is still there.
        if !is_stopped(&got) {
            let _ = learner.call(&self.function, &case);
        }
        let printed = learner.take_printed();
        let is_disguised = language == Language::Lisp
            && got.as_ref().is_ok_and(|it| !it.is_object() && it.to_string().contains('"'));
        let written = is_disguised
            .then(|| learner.shell.call(&self.function, &case)?.start_of_text(MOST_ITEMS))
            .and_then(Result::ok);
        let builtin = self.step.working.as_ref().or(self.step.builtin.then_some(&self.function));
        let working =
            builtin.map(|builtin| self.reference.working(builtin, &case)).unwrap_or_default();
        let failure = Failure { language, case, expected, got, written, printed, working, hint };
        Verdict::Failed(Box::new(failure))
    }

    /// The answer to each case, up to the first that runs into a limit, or until it is hopeless.
    fn answers(&self, sandbox: &Sandbox) -> Vec<Result<Json, Error>> {
        let spent = self.stopwatch();
        let mut answers = Vec::new();
        for (case, _) in &self.cases {
            answers.push(if spent() > TIME_FOR_STEP {
                Err(Stop::Time(TIME_FOR_STEP).into())
            } else {
                sandbox.call(&self.function, case)
            });
            let is_hopeless = answers.len() == ONLY_ERRORS && answers.iter().all(Result::is_err);
            if is_hopeless || answers.last().is_some_and(is_stopped) {
                break;
            }
        }
        answers
    }

    /// The hint of the known mistake that answers as the learner does, wherever it answers at all.
    fn recognise(&self, answers: &[Result<Json, Error>], language: Language) -> Option<String> {
        let is_made = |code: Code| {
            let mut mistaken = self.mistaken.borrow_mut();
            let wrong = mistaken.entry(code.text.clone()).or_insert_with(|| {
                self.answers(&self.load(&self.course.after_solutions(self.index, code)))
            });
            let pairs = wrong.iter().zip(answers);
            let mut matches =
                pairs.filter_map(|(wrong, own)| Some(gives(own, wrong.as_ref().ok()?)));
            matches.next() == Some(true) && matches.all(|is_same| is_same)
        };
        let fits = |mistake: &&Mistake| {
            mistake.codes().filter(|code| code.language == language).any(is_made)
        };
        let mut mistakes = self.step.mistakes.iter().filter(|_| answers.len() == self.cases.len());
        mistakes.find(fits).map(|mistake| mistake.hint.clone())
    }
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
