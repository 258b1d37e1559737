//! Which texts become answers, and which steps count as passed: those that the program passes.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::check::Verdict;
use super::course::Code;
use super::lesson::Lesson;
use super::program::{Program, by_step};
use super::progress::Work;
use super::texts::{Texts, differ, is_function, name, parts, reached_by, replaces};
use crate::shell::syntax::outline::Piece;
use crate::shell::{Error, Language, Shell};
use crate::source::Source;
use crate::spelling;

/// New texts for some steps, by their indexes.
pub type Tries = BTreeMap<usize, Texts>;
pub type Verdicts = BTreeMap<usize, Verdict>;

/// A try that cannot stand beside the other steps' answers, and why.
pub struct Clash(pub String);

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

    /// The answers as they would be with `tries`. No other step's text defines their names otherwise.
    fn answers_with(&self, tries: &Tries) -> Vec<Texts> {
        let new: Vec<_> = tries.values().flat_map(Texts::parts).collect();
        let functions: Vec<_> = tries.keys().map(|&index| self.function(index)).collect();
        let is_outdated = |old: &Piece| {
            functions.iter().any(|it| name(old) == Some(it)) || new.iter().any(|it| clash(it, old))
        };
        let answer = |index: usize| {
            tries.get(&index).cloned().unwrap_or_else(|| {
                let mut answer = self.work(index).answer;
                answer.remove(is_outdated);
                answer
            })
        };
        (0..self.course.steps.len()).map(answer).collect()
    }

    /// Makes the tries the answers. A draft that was the answer changes with it.
    fn install(&mut self, tries: &Tries) {
        for (index, answer) in self.answers_with(tries).into_iter().enumerate() {
            let work = self.work_mut(index);
            if work.draft == work.answer && !tries.contains_key(&index) {
                work.draft = answer.clone();
            }
            work.answer = answer;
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
        let mut verdicts = Verdicts::new();
        let written = program.parts();
        for index in 0..self.course.steps.len() {
            let code = self.code_for(index, &program);
            let parts: Vec<_> = code.iter().flat_map(|it| parts(&it.text, it.language)).collect();
            let reached = reached_by(&self.function(index), &parts);
            let grounds = reached.into_iter().chain(parts.iter().filter(|it| is_setting(it)));
            let mut hasher = DefaultHasher::new();
            (self.course.version, &self.progress.watched, &self.passed()[..index])
                .hash(&mut hasher);
            grounds.for_each(|part| part.text.hash(&mut hasher));
            let checked = format!("{:x}", hasher.finish());
            let is_written = written.iter().any(|it| it.mentions(&self.function(index)));
            if !is_written && !self.work(index).is_passed || self.work(index).checked == checked {
                continue;
            }
            let verdict = self.verdict(index, &code)?;
            let work = self.work_mut(index);
            (work.is_passed, work.checked) = (verdict.is_passed(), checked);
            verdicts.insert(index, verdict);
        }
        Ok(verdicts)
    }

    /// Makes the tries the answers, as far as no pass is lost by it. Gives their verdicts, and
    /// those of the other steps whose marks they change, as far as there are new ones.
    pub(super) fn attempt(&mut self, tries: Tries) -> Result<Result<Verdicts, Clash>, Error> {
        if let Some(clash) = self.clash_in(&tries) {
            return Ok(Err(clash));
        }
        let before = self.progress.steps.clone();
        let passed = self.passed();
        self.install(&tries);
        let reviewed = self.review();
        let now = self.passed();
        let parts = self.program().parts();
        // A step that fails with another's right answer had only passed with the solution.
        let calls_right_try = |index: usize| {
            let is_right = |part: &&Piece| {
                tries.keys().any(|&it| now[it] && name(part) == Some(&self.function(it)))
            };
            !tries.contains_key(&index)
                && reached_by(&self.function(index), &parts).iter().any(is_right)
        };
        let is_lost = |&index: &usize| passed[index] && !now[index] && !calls_right_try(index);
        let lost: Vec<_> = (0..passed.len()).filter(is_lost).collect();
        if reviewed.is_err() || !lost.is_empty() {
            self.progress.steps = before;
        }
        let mut verdicts = reviewed?;
        verdicts.retain(|index, _| tries.contains_key(index) || now[*index] != passed[*index]);
        if lost.iter().any(|index| tries.contains_key(index)) {
            // A wrong try at a step that is passed stays a draft.
            verdicts.retain(|index, _| tries.contains_key(index));
            let rest = tries.into_iter().filter(|(index, _)| !lost.contains(index));
            return Ok(self
                .attempt(rest.collect())?
                .map(|rest| verdicts.into_iter().chain(rest).collect()));
        }
        Ok(lost.first().map_or(Ok(verdicts), |&index| {
            let step = self.step_name(index);
            Err(Clash(format!(
                "With this code, {step} would no longer pass. Give other names to what you define here."
            )))
        }))
    }

    /// A name that a try defines, and that another step needs as it is.
    fn clash_in(&self, tries: &Tries) -> Option<Clash> {
        let others = (0..self.course.steps.len()).filter(|index| !tries.contains_key(index));
        let all = self.program().parts();
        let is_own = |new: &Piece| tries.keys().any(|&it| name(new) == Some(&self.function(it)));
        let new: Vec<_> = tries.values().flat_map(Texts::parts).filter(|it| !is_own(it)).collect();
        for index in others {
            let needed = reached_by(&self.function(index), &all);
            let step = self.step_name(index);
            let mut written = self.work(index).answer.parts();
            written.retain(|old| is_function(old) && needed.contains(&old));
            if let Some(new) = new.iter().find(|new| written.iter().any(|old| clash(new, old))) {
                let name = name(new)?;
                let name = new.language.pick(name.to_owned(), spelling::in_lisp(name));
                return Some(Clash(format!(
                    "`{name}` is taken: your answer to {step} has its own. Choose another name, or change it there."
                )));
            }
        }
        None
    }

    /// The drafts of the steps to which `code` adds something, with that added.
    fn drafts_with(&self, code: &Code, mut drafts: impl FnMut(usize) -> Texts) -> Tries {
        let mut tries = Tries::new();
        let reader = Shell::new(self.options.clone());
        for (index, part) in by_step(&self.course, code, &reader, self.index) {
            tries.entry(index).or_insert_with(|| drafts(index)).define(&part);
        }
        tries
    }

    /// Takes code that has run at the prompt.
    pub fn take(&mut self, code: &Code) -> Result<Result<Verdicts, Clash>, Error> {
        let tries = self.drafts_with(code, |index| self.work(index).draft);
        let verdicts = self.attempt(tries.clone())?;
        if verdicts.is_ok() {
            tries.into_iter().for_each(|(index, draft)| self.work_mut(index).draft = draft);
            // A helper is there for the other steps, even if it was typed beside a wrong draft.
            let mut helpers = self.drafts_with(code, |index| self.work(index).answer);
            let new = parts(&code.text, code.language);
            helpers.retain(|&index, _| {
                let Work { draft, answer, .. } = self.work(index);
                draft != answer && new.iter().all(|it| name(it) != Some(&self.function(index)))
            });
            _ = self.attempt(helpers)?;
        }
        Ok(verdicts)
    }

    /// Takes a watched file's texts as they are, right or wrong, unless it has a syntax error.
    /// Where it has nothing, or only a starter, the step keeps its draft.
    pub(super) fn adopt(&mut self, file: &Code) -> Result<(), Error> {
        let reader = Shell::new(self.options.clone());
        let files = self.platform().files.clone();
        let is_read = |(it, language): &(Source, Option<Language>)| {
            reader.can_read(&it.text, language.unwrap_or(file.language))
        };
        if !file.entries(&files).iter().all(is_read) {
            return Ok(());
        }
        self.progress.watched = files.absolute(&file.folder.join("."));
        let mut tries = self.drafts_with(file, |_| Texts::default());
        for index in 0..self.course.steps.len() {
            let answer = tries.remove(&index).unwrap_or_default();
            let is_own = |(_, text): (_, &str)| !self.course.steps[index].has_starter_in(text);
            let draft =
                if answer.each().any(is_own) { answer.clone() } else { self.work(index).draft };
            let work = self.work_mut(index);
            (work.draft, work.answer) = (draft, answer);
        }
        self.review().map(drop)
    }

    /// Turns the history that format 1 kept into a text for each step.
    pub(super) fn migrate(&mut self) {
        let present = self.index;
        for written in std::mem::take(&mut self.progress.code) {
            let index = self.course.steps.iter().position(|step| step.id == written.step);
            self.index = index.unwrap_or(0);
            let code = Code::new(written.language, "", written.text);
            let tries = self.drafts_with(&code, |index| self.work(index).answer);
            self.install(&tries);
            tries.into_iter().for_each(|(index, draft)| self.work_mut(index).draft = draft);
        }
        self.index = present;
    }

    /// A step's function, as Rhai spells it.
    pub(super) fn function(&self, index: usize) -> String {
        self.course.steps[index].function(Language::Rhai)
    }
}

/// Whether it is a statement that may change what functions do.
fn is_setting(part: &Piece) -> bool {
    name(part).is_none() && (part.language == Language::Lisp || part.mentions("import"))
}

fn clash(new: &Piece, old: &Piece) -> bool {
    replaces(new, old)
        && (new.language != old.language || differ(&new.text, &old.text, new.language))
}
