//! Proves a course sound: every starter fails, every solution passes, every known mistake is caught.

use super::bench::Bench;
use super::check::Verdict;
use super::course::{Code, Course};
use super::examiner::{Examiner, Outcome};
use crate::guard::Stop;
use crate::shell::{Error, Options};

/// What is wrong with the course; nothing if it is sound.
pub fn faults(course: &Course, options: &Options) -> Result<Vec<String>, Error> {
    let bench = Bench::new(course, options);
    let mut faults = unknown_closings(&bench, &course.closed);
    for (index, step) in course.steps.iter().enumerate() {
        let mut found = unknown_closings(&bench, &step.closed);
        found.extend(faults_of_step(&bench, index)?);
        faults.extend(found.iter().map(|fault| format!("{}: {fault}", step.id)));
    }
    Ok(faults)
}

/// What makes a sound course unfit to grade with.
pub fn weaknesses(course: &Course) -> Vec<String> {
    let mut found = Vec::new();
    for step in course.steps.iter().filter(|step| step.fault.is_none() && step.generate.is_none()) {
        let id = &step.id;
        found.push(format!("{id} has no `generate`, so code that knows only its examples passes"));
    }
    found
}

/// A misspelt name would leave its built-in open.
fn unknown_closings(bench: &Bench, closed: &[String]) -> Vec<String> {
    let unknown = closed.iter().filter(|name| !bench.reader.can_close(name));
    unknown.map(|name| format!("`closed` names `{name}`, but there is no such built-in")).collect()
}

fn faults_of_step(bench: &Bench, index: usize) -> Result<Vec<String>, Error> {
    let step = &bench.course.steps[index];
    let checker = match bench.checker(index) {
        Err(error) if error.stop() != Some(Stop::Interrupted) => return Ok(vec![error.report()]),
        checker => checker?,
    };

    let mut faults = Vec::new();
    if let Some(case) = checker.case_out_of_bounds(bench) {
        faults.push(format!("`valid` refuses the case {}", serde_json::Value::from(case.clone())));
    }

    for (language, version) in step.versions() {
        let name = language.name();
        let starter = examine(bench, index, Code::new(language, "the starter", &version.starter))?;
        match starter.verdict {
            Verdict::Failed(_) => {}
            Verdict::Passed { .. } => faults.push(format!("the {name} starter passes")),
            _ => {
                let told = starter.to_text(step, language);
                faults.push(format!("the {name} starter does not load\n{told}"));
            }
        }

        let solution = examine(bench, index, step.solution(language))?;
        if !solution.verdict.is_passed() || !solution.load_errors.is_empty() {
            faults.push(format!("the {name} solution fails\n{}", solution.to_text(step, language)));
        }
    }

    for (number, mistake) in (1..).zip(&step.mistakes) {
        for code in mistake.codes() {
            let language = code.language.name();
            // A mistake only has to answer as a learner would, so nothing is closed to it.
            let sandbox = bench.load_own(index, &[code], bench.sandbox_for(index));
            let is_defined = sandbox.shell.definer_of(&bench.function(index)).is_some();

            let fault = match is_defined.then(|| checker.judge(bench, &sandbox)) {
                Some(Verdict::Failed(it)) if it.hint.as_ref() == Some(&mistake.hint) => continue,
                Some(Verdict::Passed { .. }) => "is not caught",
                Some(_) => "does not get its own hint",
                None => "does not load",
            };
            faults.push(format!("mistake {number} in {language} {fault}"));
        }
    }
    Ok(faults)
}

/// Marks `code` as a learner's answer to the step.
fn examine(bench: &Bench, index: usize, code: Code) -> Result<Outcome, Error> {
    let program = bench.after_solutions(index, &[code]);
    let mut examiner = Examiner::new(bench, &program);
    // The earlier solutions are only to stand in, and are proved with their own steps.
    examiner.marks[..index].fill(Some(false));
    examiner.examine(index)
}
