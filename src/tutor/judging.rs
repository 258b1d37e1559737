//! Which texts become answers, and which steps count as passed: those that the program passes.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::attribution::by_step;
use super::check::Verdict;
use super::course::Code;
use super::lesson::Lesson;
use super::program::Program;
use super::texts::{Texts, defines, differ, is_function, name, parts, reached_by, replaces};
use crate::shell::syntax::outline::Piece;
use crate::shell::{Error, Language, Shell};
use crate::spelling;

/// New texts for some steps, by their indexes.
pub type Tries = BTreeMap<usize, Texts>;
pub type Verdicts = BTreeMap<usize, Verdict>;

/// A try that cannot stand beside the other steps' answers, and why.
pub struct Clash(pub String);

/// What tries came to, once they could be checked at all.
pub type Judgement = Result<Verdicts, Clash>;

impl Lesson {
    pub(super) fn program(&self) -> Program {
        self.program_with(&Tries::new())
    }

    pub(super) fn program_with(&self, tries: &Tries) -> Program {
        Program::assemble(&self.course, &self.answers_with(tries), &self.progress.watched)
    }

    /// What a step is checked with.
    pub(super) fn code_for(&self, index: usize, program: &Program) -> Vec<Code> {
        program.for_step(&self.course, &self.passed()[..index], self.progress.language)
    }

    /// The answers as they would be with `tries`.
    fn answers_with(&self, tries: &Tries) -> Vec<Texts> {
        let new_parts: Vec<_> = tries.values().flat_map(Texts::parts).collect();

        let mut answers = Vec::new();
        for index in 0..self.course.steps.len() {
            if let Some(tried) = tries.get(&index) {
                answers.push(tried.clone());
                continue;
            }

            // A name has one meaning in the program, so other steps give up what the tries define.
            let mut answer = self.work(index).answer;
            answer.remove(|old| {
                self.tried_step_of(old, tries).is_some()
                    || new_parts.iter().any(|new| redefines(new, old))
            });
            answers.push(answer);
        }
        answers
    }

    /// The step among those tried whose function this part is.
    fn tried_step_of(&self, part: &Piece, tries: &Tries) -> Option<usize> {
        tries.keys().copied().find(|&index| defines(part, &self.function(index)))
    }

    /// Makes the tries the answers, unchecked.
    fn install(&mut self, tries: &Tries) {
        for (index, answer) in self.answers_with(tries).into_iter().enumerate() {
            let work = self.work_mut(index);
            // Another step's draft that was its answer changes with it.
            if work.draft == work.answer && !tries.contains_key(&index) {
                work.draft = answer.clone();
            }
            work.answer = answer;
        }
    }

    fn keep_as_drafts(&mut self, tries: Tries) {
        for (index, draft) in tries {
            self.work_mut(index).draft = draft;
        }
    }

    /// Has the next review check every step, for a change that is neither in the course nor in the code.
    pub fn doubt_marks(&mut self) {
        for work in self.progress.steps.values_mut() {
            work.checked.clear();
        }
    }

    /// Checks each step again whose course or code has changed, and gives those verdicts.
    pub(super) fn review(&mut self) -> Result<Verdicts, Error> {
        let program = self.program();
        let written = program.parts();

        let mut verdicts = Verdicts::new();
        // In order, since a step's code depends on which of those before it are passed.
        for index in 0..self.course.steps.len() {
            let function = self.function(index);
            let is_written = written.iter().any(|part| part.mentions(&function));
            if !is_written && !self.has_passed(index) {
                continue;
            }

            let code = self.code_for(index, &program);
            let fingerprint = self.fingerprint(index, &code);
            if self.work(index).checked == fingerprint {
                continue;
            }

            let verdict = self.verdict(index, &code)?;
            let work = self.work_mut(index);
            work.is_passed = verdict.is_passed();
            work.checked = fingerprint;
            verdicts.insert(index, verdict);
        }
        Ok(verdicts)
    }

    /// A hash of all on which a step's verdict depends.
    fn fingerprint(&self, index: usize, code: &[Code]) -> String {
        let mut hasher = DefaultHasher::new();
        self.course.version.hash(&mut hasher);
        self.progress.watched.hash(&mut hasher);
        self.passed()[..index].hash(&mut hasher);

        let all: Vec<_> = code.iter().flat_map(|code| parts(&code.text, code.language)).collect();
        for part in reached_by(&self.function(index), &all) {
            part.text.hash(&mut hasher);
        }
        for part in all.iter().filter(|part| is_setting(part)) {
            part.text.hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }

    /// Makes the tries the answers, as far as no pass is lost by it. Gives their verdicts, and
    /// those of the other steps whose marks they change, as far as there are new ones.
    pub(super) fn attempt(&mut self, mut tries: Tries) -> Result<Judgement, Error> {
        if let Some(clash) = self.clash_in(&tries) {
            return Ok(Err(clash));
        }

        let work_before = self.progress.steps.clone();
        let passed_before = self.passed();
        self.install(&tries);
        let mut verdicts = match self.review() {
            Ok(verdicts) => verdicts,
            Err(error) => {
                self.progress.steps = work_before;
                return Err(error);
            }
        };

        let lost = self.lost_passes(&passed_before, &tries);
        let Some(&first_lost) = lost.first() else {
            verdicts.retain(|index, _| {
                tries.contains_key(index) || self.has_passed(*index) != passed_before[*index]
            });
            return Ok(Ok(verdicts));
        };
        self.progress.steps = work_before;

        if !lost.iter().any(|index| tries.contains_key(index)) {
            let step = self.step_name(first_lost);
            return Ok(Err(Clash(format!(
                "With this code, {step} would no longer pass. Give other names to what you define here."
            ))));
        }

        // A wrong try at a step that is passed stays a draft. The other tries get a chance without it.
        verdicts.retain(|index, _| tries.contains_key(index));
        tries.retain(|index, _| !lost.contains(index));
        match self.attempt(tries)? {
            Ok(others) => verdicts.extend(others),
            Err(clash) => return Ok(Err(clash)),
        }
        Ok(Ok(verdicts))
    }

    /// The steps that were passed before the tries were installed, and that those have broken.
    fn lost_passes(&self, passed_before: &[bool], tries: &Tries) -> Vec<usize> {
        let all = self.program().parts();
        let mut lost = Vec::new();
        for (index, &was_passed) in passed_before.iter().enumerate() {
            if !was_passed || self.has_passed(index) {
                continue;
            }

            // A step that fails with another's right answer had only passed with the solution
            // standing in for that, so the try is not to blame.
            let reached = reached_by(&self.function(index), &all);
            let mut called_tries = reached.iter().filter_map(|it| self.tried_step_of(it, tries));
            let calls_right_try = called_tries.any(|tried| self.has_passed(tried));
            if tries.contains_key(&index) || !calls_right_try {
                lost.push(index);
            }
        }
        lost
    }

    /// A helper that a try defines, and that another step needs as it is.
    fn clash_in(&self, tries: &Tries) -> Option<Clash> {
        let all = self.program().parts();
        let mut helpers: Vec<_> = tries.values().flat_map(Texts::parts).collect();
        helpers.retain(|part| self.tried_step_of(part, tries).is_none());

        for index in 0..self.course.steps.len() {
            if tries.contains_key(&index) {
                continue;
            }

            let reached = reached_by(&self.function(index), &all);
            let mut needed = self.work(index).answer.parts();
            needed.retain(|old| is_function(old) && reached.contains(&old));

            for new in &helpers {
                if needed.iter().any(|old| redefines(new, old)) {
                    return self.name_is_taken(new, index);
                }
            }
        }
        None
    }

    fn name_is_taken(&self, part: &Piece, owner: usize) -> Option<Clash> {
        let in_rhai = name(part)?;
        let name = part.language.pick(in_rhai.to_owned(), spelling::in_lisp(in_rhai));
        let step = self.step_name(owner);
        Some(Clash(format!(
            "`{name}` is taken: your answer to {step} has its own. Choose another name, or change it there."
        )))
    }

    /// For each step to which `code` adds something, its `earlier` texts with that added. What
    /// belongs to no step in particular goes to the `present` one.
    pub(super) fn texts_with(
        &self,
        code: &Code,
        present: usize,
        earlier: impl Fn(usize) -> Texts,
    ) -> Tries {
        let reader = Shell::new(self.options.clone());
        let mut tries = Tries::new();
        for (index, part) in by_step(&self.course, code, &reader, present) {
            tries.entry(index).or_insert_with(|| earlier(index)).define(&part);
        }
        tries
    }

    /// Takes code that has run at the prompt.
    pub fn take(&mut self, code: &Code) -> Result<Judgement, Error> {
        let tries = self.texts_with(code, self.index, |index| self.work(index).draft);
        let judgement = self.attempt(tries.clone())?;
        if judgement.is_ok() {
            self.keep_as_drafts(tries);
            self.share_helpers(code)?;
        }
        Ok(judgement)
    }

    /// A helper that was typed beside a wrong draft has gone into that draft only. This adds it to
    /// the step's answer too, so that it is there for the other steps.
    fn share_helpers(&mut self, code: &Code) -> Result<(), Error> {
        let new_parts = parts(&code.text, code.language);
        let mut tries = self.texts_with(code, self.index, |index| self.work(index).answer);
        tries.retain(|&index, _| {
            let work = self.work(index);
            let has_function = new_parts.iter().any(|part| defines(part, &self.function(index)));
            work.draft != work.answer && !has_function
        });

        // After a clash the helper just stays in the draft.
        let _ = self.attempt(tries)?;
        Ok(())
    }

    /// Turns the history that progress format 1 kept into a text for each step.
    pub(super) fn migrate(&mut self) {
        for written in std::mem::take(&mut self.progress.code) {
            let written_at = self.index_of(&written.step).unwrap_or(0);
            let code = Code::new(written.language, "", written.text);
            let tries = self.texts_with(&code, written_at, |index| self.work(index).answer);
            self.install(&tries);
            self.keep_as_drafts(tries);
        }
    }
}

/// Whether it is a statement that may change what functions do.
fn is_setting(part: &Piece) -> bool {
    name(part).is_none() && (part.language == Language::Lisp || part.mentions("import"))
}

/// Whether `new` takes the place of `old`, and is not merely the same code again.
fn redefines(new: &Piece, old: &Piece) -> bool {
    replaces(new, old)
        && (new.language != old.language || differ(&new.text, &old.text, new.language))
}
