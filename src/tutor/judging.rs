//! Which texts become answers, and which steps count as passed: those that the program passes.

use std::collections::BTreeMap;

use super::attribution::by_step;
use super::bench::Bench;
use super::course::Code;
use super::examiner::{Examiner, Outcome};
use super::lesson::Lesson;
use super::program::Program;
use super::texts::{Texts, is_lasting, name, parts, reached_by};
use crate::shell::syntax::outline::Piece;
use crate::shell::{Error, Shell};

/// New texts for some steps, by their indexes.
pub type Tries = BTreeMap<usize, Texts>;
pub type Outcomes = BTreeMap<usize, Outcome>;

impl Lesson {
    pub(super) fn bench(&self) -> Bench<'_> {
        Bench::new(&self.course, &self.options)
    }

    /// The answers as they would be with `tries`, each after what its step keeps of others' code.
    pub(super) fn codes_with(&self, tries: &Tries) -> Vec<(usize, Code)> {
        let mut codes = Vec::new();
        for (index, step) in self.course.steps.iter().enumerate() {
            let work = self.work(index);
            let answer = tries.get(&index).unwrap_or(&work.answer);
            for (language, text) in self.still_needed(index, &work.kept, answer).each() {
                codes.push((
                    index,
                    Code::new(language, format!("kept.{}", language.ending()), text),
                ));
            }
            for (language, text) in answer.each() {
                codes.push((index, Code::new(language, step.file(language), text)));
            }
        }
        codes
    }

    pub(super) fn program_with(&self, tries: &Tries, reader: &Shell) -> Program {
        let mut program = Program::default();
        for (index, code) in self.codes_with(tries) {
            program.add(Some(index), &code, reader);
        }
        program
    }

    /// Those of the `kept` parts that a step's `answer` uses, and does not have itself.
    fn still_needed(&self, index: usize, kept: &Texts, answer: &Texts) -> Texts {
        let mut kept = kept.clone();
        if kept.is_blank() {
            return kept;
        }

        let own = answer.parts();
        let is_of_other_step = |it: &str| self.course.step_called(it).is_some_and(|it| it != index);
        kept.remove(|part| {
            own.contains(part)
                || name(part).is_some_and(|it| answer.defines(it) || is_of_other_step(it))
        });

        let all = [kept.parts(), own].concat();
        let reached = reached_by(&self.function(index), &all);
        kept.remove(|part| !is_lasting(part) && !reached.contains(&part));
        kept
    }

    /// An examiner who knows the marks that still hold for `program`.
    pub(super) fn examiner<'a>(&self, bench: &'a Bench, program: &'a Program) -> Examiner<'a> {
        let mut examiner = Examiner::new(bench, program);
        for index in 0..self.course.steps.len() {
            let work = self.work(index);
            if work.checked == examiner.fingerprint(index) {
                examiner.marks[index] = Some(work.is_passed);
            }
        }
        examiner
    }

    /// How a step would do with `tries`. Nothing is kept.
    pub(super) fn outcome_with(&self, index: usize, tries: &Tries) -> Result<Outcome, Error> {
        let bench = self.bench();
        let program = self.program_with(tries, &bench.reader);
        self.examiner(&bench, &program).examine(index)
    }

    /// Checks each step again whose course or code has changed, and gives those outcomes.
    pub(super) fn review(&mut self) -> Result<Outcomes, Error> {
        let mut outcomes = Outcomes::new();
        for (index, fingerprint, outcome) in self.examine_changed()? {
            let work = self.work_mut(index);
            work.is_passed = outcome.verdict.is_passed();
            work.checked = fingerprint;
            outcomes.insert(index, outcome);
        }
        Ok(outcomes)
    }

    fn examine_changed(&self) -> Result<Vec<(usize, String, Outcome)>, Error> {
        let bench = self.bench();
        let program = self.program_with(&Tries::new(), &bench.reader);
        let mut examiner = self.examiner(&bench, &program);

        let mut changed: Vec<_> = (0..self.course.steps.len()).collect();
        changed.retain(|&index| {
            examiner.marks[index].is_none() && (examiner.has_code(index) || self.has_passed(index))
        });

        let mut examined = Vec::new();
        for index in changed {
            examined.push((index, examiner.fingerprint(index), examiner.examine(index)?));
        }
        Ok(examined)
    }

    /// Makes the tries the answers, unchecked.
    fn install(&mut self, tries: &Tries) {
        for (&index, answer) in tries {
            let kept = self.still_needed(index, &self.work(index).kept, answer);
            let work = self.work_mut(index);
            work.answer = answer.clone();
            work.kept = kept;
        }
    }

    fn keep_as_drafts(&mut self, tries: Tries) {
        for (index, draft) in tries {
            self.work_mut(index).draft = draft;
        }
    }

    /// Makes the tries the answers, but for wrong ones at steps that are passed. Gives their
    /// outcomes, and those of the other steps whose marks they change, as far as there are new ones.
    pub(super) fn attempt(&mut self, tries: &Tries) -> Result<Outcomes, Error> {
        let before = self.progress.steps().clone();
        let attempted = self.judge_tries(tries);
        if attempted.is_err() {
            *self.progress.steps_mut() = before;
        }
        attempted
    }

    fn judge_tries(&mut self, tries: &Tries) -> Result<Outcomes, Error> {
        let work_before: Vec<_> = (0..self.course.steps.len()).map(|it| self.work(it)).collect();
        let program_before = self.program_with(&Tries::new(), &self.bench().reader);
        self.install(tries);
        let mut outcomes = self.review()?;

        let mut is_taken_back = false;
        for &index in tries.keys() {
            if work_before[index].is_passed && !self.has_passed(index) {
                *self.work_mut(index) = work_before[index].clone();
                is_taken_back = true;
            }
        }
        if is_taken_back {
            outcomes.extend(self.review()?.into_iter().filter(|it| !tries.contains_key(&it.0)));
        }

        for (index, before) in work_before.iter().enumerate() {
            if before.is_passed && !self.has_passed(index) {
                self.keep_borrowed(index, &program_before)?;
            }
        }

        outcomes.retain(|&index, _| {
            tries.contains_key(&index) || self.has_passed(index) != work_before[index].is_passed
        });
        Ok(outcomes)
    }

    /// A step that has failed since another changed a helper gets a copy of what it had borrowed.
    fn keep_borrowed(&mut self, index: usize, before: &Program) -> Result<(), Error> {
        let function = self.function(index);
        let Some(home) = before.home(index, &function) else { return Ok(()) };
        let readings = before.readings(&self.course, &self.bench().reader, home, &function);
        let without_copy = self.work(index);

        for scope in readings {
            let mut loaded = Texts::default();
            for code in &scope.codes {
                parts(&code.text, code.language).iter().for_each(|part| loaded.define(part));
            }

            self.work_mut(index).kept = self.still_needed(index, &loaded, &without_copy.answer);
            self.review()?;
            if self.has_passed(index) {
                return Ok(());
            }
        }
        *self.work_mut(index) = without_copy;
        Ok(())
    }

    /// The parts of `code`, each after the index of its step. What belongs to no step in particular
    /// goes to the `present` one.
    pub(super) fn attributed(&self, code: &Code, present: usize) -> Vec<(usize, Piece)> {
        let reader = self.bench().reader;
        by_step(&self.course, &Program::of_file(&self.course, code, &reader), &reader, present)
    }

    /// Takes code that has run at the prompt.
    pub fn take(&mut self, code: &Code) -> Result<Outcomes, Error> {
        let mut parts = self.attributed(code, self.index);
        parts.splice(0..0, self.typed_here_for_earlier(&parts));

        let tries = texts_with(&parts, |index| self.work(index).draft);
        let outcomes = self.attempt(&tries)?;
        self.keep_as_drafts(tries);
        self.share_helpers(&parts)?;
        Ok(outcomes)
    }

    /// An earlier step's function that is typed here takes along the helpers that it has met here.
    fn typed_here_for_earlier(&self, typed: &[(usize, Piece)]) -> Vec<(usize, Piece)> {
        let mut helpers = self.work(self.index).draft.parts();
        helpers.retain(|part| name(part).is_some_and(|it| self.course.step_called(it).is_none()));

        let mut taken = Vec::new();
        for index in 0..self.index {
            let own = self.work(index).draft;
            let mut all = helpers.clone();
            all.retain(|part| name(part).is_some_and(|it| !own.defines(it)));
            all.extend(typed.iter().filter(|it| it.0 == index).map(|(_, part)| part.clone()));

            // In the order in which they were typed, since one may be made from another.
            let used = reached_by(&self.function(index), &all);
            taken.extend(
                helpers.iter().filter(|it| used.contains(it)).map(|it| (index, it.clone())),
            );
        }
        taken
    }

    /// A helper that was typed beside a wrong draft has gone into that draft only. This adds it to
    /// the step's answer too, so that it is there for the later steps.
    fn share_helpers(&mut self, typed: &[(usize, Piece)]) -> Result<(), Error> {
        let new = texts_with(typed, |_| Texts::default());
        let mut tries = texts_with(typed, |index| self.work(index).answer);
        tries.retain(|index, _| {
            let work = self.work(*index);
            work.draft != work.answer && !new[index].defines(&self.function(*index))
        });

        if !tries.is_empty() {
            self.attempt(&tries)?;
        }
        Ok(())
    }

    /// Turns the history that progress format 1 kept into a text for each step.
    pub(super) fn migrate(&mut self) {
        for written in std::mem::take(&mut self.progress.code) {
            let written_at = self.index_of(&written.step).unwrap_or(0);
            let parts = self.attributed(&Code::new(written.language, "", written.text), written_at);

            // A name had one meaning in that history, which was its latest.
            let mut all = parts.clone();
            for index in 0..self.course.steps.len() {
                let answer = self.work(index).answer;
                let replacing =
                    parts.iter().filter(|it| name(&it.1).is_some_and(|it| answer.defines(it)));
                all.extend(replacing.map(|(_, part)| (index, part.clone())));
            }

            let tries = texts_with(&all, |index| self.work(index).answer);
            self.install(&tries);
            self.keep_as_drafts(tries);
        }
    }
}

/// For each step that has some of the `parts`, its `earlier` texts with those added.
pub fn texts_with(parts: &[(usize, Piece)], earlier: impl Fn(usize) -> Texts) -> Tries {
    let mut tries = Tries::new();
    for (index, part) in parts {
        tries.entry(*index).or_insert_with(|| earlier(*index)).define(part);
    }
    tries
}
