//! `cardsh learn`, `check`, `verify` and `drill`.

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::Program;
use super::args::Learn;
use crate::games::random::Random;
use crate::report::{Style, Text, count_of};
use crate::shell::Error;
use crate::terminal::{drill, learn};
use crate::tutor::check::check_all;
use crate::tutor::course::{Code, Course};
use crate::tutor::drill::Drill;
use crate::tutor::progress::Progress;
use crate::tutor::verify;

fn status(is_success: bool) -> ExitCode {
    if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Program<'_> {
    pub(super) fn learn(&self, Learn { course, list, watch, reset }: &Learn) -> Result<(), Error> {
        let Some(name) = course.as_ref().filter(|_| !list) else {
            return learn::listing("cardsh learn").map(|text| self.terminal.say(&text));
        };
        let (course, session) = (Course::open(name)?, self.session(self.options.clone()));
        if *reset {
            Progress::set_aside(&course)?;
        }
        match watch {
            Some(file) => learn::watch(&session, course, file),
            None => learn::at_prompt(&session, course),
        }
    }

    pub(super) fn check(&self, course: &str, file: &Path) -> Result<ExitCode, Error> {
        let (course, code) = (Course::open(course)?, Code::read(file, self.pinned)?);
        let verdicts = check_all(&course, &code, &self.options.interrupt)?;
        let steps = || {
            course.steps.iter().zip(&verdicts).map(|(step, verdict)| {
                (step, verdict.is_passed(), verdict.to_text(step, code.language))
            })
        };
        let (passed, total) =
            (verdicts.iter().filter(|verdict| verdict.is_passed()).count(), verdicts.len());
        self.terminal.say(&if self.args.json {
            let steps = steps().map(|(step, passed, text)| json!({ "id": step.id, "passed": passed, "message": text.to_string() }));
            Text::plain(json!({ "passed": passed, "total": total, "steps": steps.collect::<Vec<_>>() }).to_string())
        } else {
            Text::join(steps().map(|(.., text)| text), "\n").with(Style::Strong, format!("\n\n{passed}/{total} steps passed"))
        });
        Ok(status(passed == total))
    }

    pub(super) fn verify(&self, course: &str) -> Result<ExitCode, Error> {
        let course = Course::open(course)?;
        let faults = verify::faults(&course, &self.options.interrupt)?;
        faults.iter().for_each(|fault| {
            self.terminal.say(&Text::styled(Style::Bad, "✗ ").with(Style::Plain, fault))
        });
        if faults.is_empty() {
            let steps = count_of(course.steps.len(), "step");
            self.terminal.say(&Text::styled(
                Style::Good,
                format!(
                    "✓ {steps}: every starter fails, every solution passes, every mistake is caught"
                ),
            ));
        }
        Ok(status(faults.is_empty()))
    }

    pub(super) fn drill(&self, seed: Option<u64>, hands: u32) -> Result<(), Error> {
        drill::run(
            self.terminal,
            Drill::new(seed.map_or_else(Random::unpredictable, Random::seeded)),
            hands,
        )
    }
}
