//! Proves a course sound: every starter fails, every solution passes, every known mistake is caught.

use super::check::{Checker, Verdict};
use super::course::{Code, Course};
use crate::guard::Stop;
use crate::shell::{Error, Options};

/// What is wrong with the course; nothing if it is sound.
pub fn faults(course: &Course, options: &Options) -> Result<Vec<String>, Error> {
    let mut faults = Vec::new();
    for (index, step) in course.steps.iter().enumerate() {
        let checker = match Checker::new(course, index, options) {
            Err(error) if error.stop() != Some(Stop::Interrupted) => {
                faults.push(format!("{}: {}", step.id, error.report()));
                continue;
            }
            checker => checker?,
        };
        let check = |code: Code| checker.check(&course.after_solutions(index, code));
        let mut note = |fault: String| faults.push(format!("{}: {fault}", step.id));
        if let Some(case) = checker.case_out_of_bounds() {
            note(format!("`valid` refuses the case {}", serde_json::Value::from(case.clone())));
        }
        for (language, version) in step.versions() {
            let name = language.name();
            let told = |verdict: Verdict| verdict.to_text(step, language);
            match check(Code::new(language, "the starter", &version.starter))? {
                Verdict::Failed(_) => {}
                Verdict::Passed { .. } => note(format!("the {name} starter passes")),
                other => note(format!("the {name} starter does not load\n{}", told(other))),
            }
            let verdict = check(step.solution(language))?;
            if !verdict.is_passed() {
                note(format!("the {name} solution fails\n{}", told(verdict)));
            }
        }
        for (number, mistake) in (1..).zip(&step.mistakes) {
            for code in mistake.codes() {
                let language = code.language.name();
                let fault = match check(code)? {
                    Verdict::Failed(it) if it.hint.as_ref() == Some(&mistake.hint) => continue,
                    Verdict::Failed(_) => "does not get its own hint",
                    Verdict::Passed { .. } => "is not caught",
                    _ => "does not load",
                };
                note(format!("mistake {number} in {language} {fault}"));
            }
        }
    }
    Ok(faults)
}
