//! `cardsh learn`, `check`, `verify` and `drill`.

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::args::Learn;
use super::{Program, kept, status};
use crate::prompt::{self, Prompt, Quiz, Watcher};
use crate::report::{Console, Style, Text, count_of};
use crate::shell::{Error, Options};
use crate::tutor::check::check_all;
use crate::tutor::course::{Code, Course};
use crate::tutor::progress::Progress;
use crate::tutor::verify;

impl Program<'_> {
    pub(super) fn learn(&self, Learn { course, list, watch, reset }: &Learn) -> Result<(), Error> {
        let options = &self.options;
        let Some(name) = course.as_ref().filter(|_| !list) else {
            self.terminal.say(&prompt::listing(&options.platform, "cardsh learn")?);
            return Ok(());
        };
        let course = self.course(name)?;
        if *reset {
            Progress::set_aside(&options.platform, &course)?;
        }
        if let Some(file) = watch {
            return self.terminal.watch(Watcher::open(options, course, file, self.pinned)?);
        }
        self.terminal.open_prompt();
        let mut prompt = kept(Prompt::for_course(options.clone(), course, self.pinned)?);
        self.terminal.converse(&mut prompt, &options.platform)
    }

    fn course(&self, name: &str) -> Result<Course, Error> {
        Course::open(&self.options.platform.files, name)
    }

    pub(super) fn check(&self, course: &str, file: &Path) -> Result<ExitCode, Error> {
        let course = self.course(course)?;
        let code = Code::read(&self.options, file, self.pinned)?;
        let verdicts = check_all(&course, &code, &self.options)?;
        let steps = || {
            course.steps.iter().zip(&verdicts).map(|(step, verdict)| {
                (step, verdict.is_passed(), verdict.to_text(step, code.language))
            })
        };
        let passed = verdicts.iter().filter(|verdict| verdict.is_passed()).count();
        let total = verdicts.len();
        self.terminal.say(&if self.args.json {
            let steps = steps().map(|(step, passed, text)| json!({ "id": step.id, "passed": passed, "message": text.to_string() }));
            Text::plain(json!({ "passed": passed, "total": total, "steps": steps.collect::<Vec<_>>() }).to_string())
        } else {
            Text::join(steps().map(|(.., text)| text), "\n").with(Style::Strong, format!("\n\n{passed}/{total} steps passed"))
        });
        Ok(status(passed == total))
    }

    pub(super) fn verify(&self, course: &str) -> Result<ExitCode, Error> {
        let course = self.course(course)?;
        let faults = verify::faults(&course, &self.options)?;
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
        self.terminal.drill(Quiz::start(&Options { seed, ..self.options.clone() }, hands))
    }
}
