//! Proves a course sound: every starter fails, every solution passes, every known mistake is caught.

use super::check::{Checker, Verdict};
use super::course::{Code, Course};
use crate::shell::{Error, Options};

/// What is wrong with the course; nothing if it is sound.
pub fn faults(course: &Course, options: &Options) -> Result<Vec<String>, Error> {
    let mut faults = Vec::new();
    for (index, step) in course.steps.iter().enumerate() {
        let checker = Checker::new(course, index, options)?;
        let check = |code: Code| checker.check(&course.after_solutions(index, code));
        let mut note = |fault: String| faults.push(format!("{}: {fault}", step.id));
        if let Some(case) = checker.case_out_of_bounds() {
            note(format!("`valid` refuses the case {}", serde_json::Value::from(case.clone())));
        }
        for (language, version) in step.versions() {
            match check(Code::new(language, "the starter", &version.starter))? {
                Verdict::Failed(_) => {}
                Verdict::Passed { .. } => note(format!("the {} starter passes", language.name())),
                undefined => note(format!(
                    "the {} starter does not load\n{}",
                    language.name(),
                    undefined.to_text(step, language)
                )),
            }
            let verdict = check(step.solution(language))?;
            if !verdict.is_passed() {
                note(format!(
                    "the {} solution fails\n{}",
                    language.name(),
                    verdict.to_text(step, language)
                ));
            }
        }
        for (number, mistake) in (1..).zip(&step.mistakes) {
            for code in mistake.codes() {
                let which = format!("mistake {number} in {}", code.language.name());
                match check(code)? {
                    Verdict::Failed(failure) if failure.hint.as_ref() == Some(&mistake.hint) => {}
                    Verdict::Failed(_) => note(format!("{which} does not get its own hint")),
                    Verdict::Passed { .. } => note(format!("{which} is not caught")),
                    Verdict::Undefined(_) | Verdict::Parameters => {
                        note(format!("{which} does not load"))
                    }
                }
            }
        }
    }
    Ok(faults)
}
