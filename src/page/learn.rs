//! The Learn screen. Each request names its course and step, so a new engine can carry on.

use std::path::{Path, PathBuf};

use super::protocol::{
    self, AddedCourse, Again, CourseSummary, Download, Ending, Passed, Position, Receipt, StepMark,
    Trace, TraceLine, Unchecked, Underline, Verdict,
};
use super::receipt::Contents;
use super::{Page, Result, wire};
use crate::platform::Writing;
use crate::report::{Console, Text};
use crate::shell::{Error, Options};
use crate::source::Source;
use crate::store::Place;
use crate::trace::TraceStep;
use crate::tutor::bench::Bench;
use crate::tutor::course::{self, Course, Step};
use crate::tutor::lesson::{Lesson, Traced};
use crate::tutor::progress::{self, Progress};
use crate::tutor::retaking::Record;
use crate::tutor::{editing, feedback};

/// Where the courses that teachers gave are kept.
pub const FOLDER: &str = "courses";

impl Page {
    pub(super) fn courses(&self) -> Result<Vec<CourseSummary>> {
        Ok(self.course_names().map(|name| self.summary(name)).collect())
    }

    pub(super) fn reset_course(&mut self, course: String) -> Result<Receipt> {
        let course = self.course(&course)?;
        let files = self.without_progress(&course)?;
        self.change_files(["Restarted", "restarting"], &course.title, files)
    }

    pub(super) fn remove_course(&mut self, course: String) -> Result<Receipt> {
        let mut files = vec![(self.home.join(&course).join(course::FILE), None)];
        // A course that cannot be read has no progress to be found by.
        let read = self.course(&course).ok();
        if let Some(read) = &read {
            files.extend(self.without_progress(read)?);
        }
        self.change_files(["Removed", "removing"], &read.map_or(course, |it| it.title), files)
    }

    /// The progress is set aside, as the terminal does it.
    fn without_progress(&mut self, course: &Course) -> Result<Vec<(PathBuf, Contents)>> {
        self.lesson = None;
        let path = progress::path(&self.options.platform, course)?;
        Ok(vec![(progress::place_aside(&path), self.contents(&path)?), (path, None)])
    }

    /// Saves all progress in the present format, in which it can be merged.
    pub(super) fn migrate_progress(&self) {
        let is_old =
            |it: &Course| Progress::load(&self.options.platform, it).is_ok_and(|it| it.is_old());
        for course in self.course_names().filter_map(|it| self.course(&it).ok()).filter(is_old) {
            // What cannot be opened stays as it is.
            let _ = Lesson::resume(course, None, false, self.options.clone())
                .and_then(|mut it| it.save());
        }
    }

    /// Without a step or a language, it goes on where the learner was.
    pub(super) fn open_lesson(
        &mut self,
        course: String,
        step: Option<usize>,
        ending: Option<Ending>,
    ) -> Result<protocol::Lesson> {
        let is_move = step.is_some() || ending.is_some();
        self.lesson.take_if(|_| !is_move);
        let lesson = self.lesson(&course, step)?;
        if let Some(language) = ending.and_then(|ending| ending.language())
            && lesson.step().versions().count() > 1
        {
            let is_other_time = lesson.switch(language)?;
            if is_other_time && !lesson.progress.has_passed(lesson.step()) {
                lesson.move_to_first_open();
            }
        }
        if is_move {
            lesson.save()?;
        }
        view(lesson)
    }

    pub(super) fn check(&mut self, at: Position, text: String) -> Result<Verdict> {
        let lesson = self.lesson_at(at)?;
        let (is_passed, verdict) = lesson.submit(&text)?;
        lesson.save()?;
        Ok(Verdict { is_passed, verdict: wire::text(&verdict), progress: progress(lesson) })
    }

    pub(super) fn lint_answer(&mut self, at: Position, text: String) -> Result<Vec<Underline>> {
        let name = format!("answer.{}", at.ending.language().unwrap_or_default().ending());
        let code = self.lesson_at(at)?.surroundings_of(&text);
        let earlier: Vec<_> = code.iter().map(|it| (it.language, it.text.as_str())).collect();
        self.underlines(&earlier, Source::new(name, text))
    }

    /// Gives the last value, if there is one.
    pub(super) fn try_out(&mut self, at: Position, text: String) -> Result<Option<protocol::Text>> {
        Ok(self.lesson_at(at)?.try_out(&text)?.as_ref().map(wire::text))
    }

    pub(super) fn trace(&mut self, at: Position, text: String) -> Result<Trace> {
        let lesson = self.lesson_at(at)?;
        let Traced { trace, conclusion } = lesson.trace_attempt(&text)?;
        let editor = lesson.step().file(lesson.language());
        let steps = trace.first.iter().chain(&trace.last).map(|it| step(it, &editor)).collect();
        Ok(Trace { steps, length: trace.length, conclusion: wire::text(&conclusion) })
    }

    /// What is `unchecked` in the editors is checked first. Also says how the file will be marked.
    pub(super) fn hand_in(&mut self, at: Position, unchecked: Vec<Unchecked>) -> Result<Download> {
        let lesson = self.lesson_at(at)?;
        let mut texts = Vec::new();
        for Unchecked { step, ending, text } in unchecked {
            let language = ending.language().unwrap_or_default();
            texts.push(editing::Unchecked { index: step, language, text });
        }
        texts.retain(|it| it.index < lesson.course.steps.len());
        let left = lesson.take_unchecked(texts)?;
        lesson.save()?;

        let language = lesson.progress.language;
        let stem = lesson.course.name.rsplit('/').next().unwrap_or_default();
        let name = format!("{stem}.{}", language.ending());
        let hand_in = lesson.handed_in(Path::new(&name), left)?;
        let words = Text::join([Text::plain(format!("Downloaded {name}.")), hand_in.forecast], " ");
        self.screen.show(&words).map_err(Error::new)?;
        self.offer(&name, hand_in.text)
    }

    fn course_names(&self) -> impl Iterator<Item = String> {
        let mut own: Vec<PathBuf> = self.files().list(&self.home.join(FOLDER)).unwrap_or_default();
        own.retain(|folder| self.files().is_file(&folder.join(course::FILE)));
        own.sort();
        let name = |folder: PathBuf| Some(format!("{FOLDER}/{}", folder.file_name()?.to_str()?));
        Course::bundled_names().map(str::to_owned).chain(own.into_iter().filter_map(name))
    }

    fn course(&self, name: &str) -> Result<Course> {
        Course::bundled(name).unwrap_or_else(|| {
            let course = Course::open(self.files(), &self.home.join(name).to_string_lossy())?;
            Ok(Course { name: name.to_owned(), ..course })
        })
    }

    fn summary(&self, name: String) -> CourseSummary {
        let (title, Record { first, again }) = self
            .record(&name)
            .unwrap_or_else(|error| (error.to_string(), Record { first: Vec::new(), again: None }));
        let again = again.map(|(language, passed)| Again { ending: Ending::of(language), passed });
        CourseSummary { is_bundled: !name.starts_with(FOLDER), name, title, passed: first, again }
    }

    /// A course's title, and how far the learner is.
    fn record(&self, name: &str) -> Result<(String, Record)> {
        let mut lesson = Lesson::resume(self.course(name)?, None, false, self.options.clone())?;
        let record = lesson.record()?;
        Ok((lesson.course.title, record))
    }

    /// A file that is like a course here may be its new version, which only the learner can say.
    pub(super) fn add_course(
        &mut self,
        version_of: Option<String>,
        is_new: bool,
    ) -> Result<AddedCourse> {
        let text = Source::read(self.files(), &self.uploaded(course::FILE)?)?.text;
        let new = Course::parse("in that file", String::new(), &text)?;
        let own = self.course_names().filter(|name| name.starts_with(FOLDER));
        let mut alike: Vec<_> = own.filter_map(|name| self.course(&name).ok()).collect();
        let shares_step =
            |old: &Course| old.steps.iter().any(|it| new.steps.iter().any(|to| it.id == to.id));
        alike
            .retain(|old| old.title.to_lowercase() == new.title.to_lowercase() || shares_step(old));
        let is_meant =
            |old: &&Course| old.version == new.version || Some(&old.name) == version_of.as_ref();
        let fault = |course: &Course| Bench::new(course, &self.options).fault();
        let name = match alike.iter().find(is_meant) {
            Some(old) => match fault(&new).filter(|_| fault(old).is_none()) {
                Some(fault) => return Err(fault.with_help("the version that you have is kept")),
                None => old.name.clone(),
            },
            None if is_new || alike.is_empty() => self.free_name(&new.title),
            None => {
                let alike = alike.into_iter().map(|old| self.summary(old.name)).collect();
                return Ok(AddedCourse { name: None, alike });
            }
        };
        let path = self.home.join(&name).join(course::FILE);
        self.files().make_folder_for(&path)?;
        self.files().write(&path, text.as_bytes(), Writing::Replace)?;
        self.lesson = None;
        Ok(AddedCourse { name: Some(name), alike: Vec::new() })
    }

    fn free_name(&self, title: &str) -> String {
        let title = title.to_lowercase();
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let stem =
            Some(words.into_iter().collect::<Vec<_>>().join("-")).filter(|it| !it.is_empty());
        let first = format!("{FOLDER}/{}", stem.as_deref().unwrap_or("course"));
        let mut names = [first.clone()].into_iter().chain((2..).map(|it| format!("{first}-{it}")));
        names.find(|name| self.course_names().all(|taken| taken != *name)).unwrap_or_default()
    }

    fn lesson_at(&mut self, at: Position) -> Result<&mut Lesson> {
        let lesson = self.lesson(&at.course, Some(at.step))?;
        if let Some(language) = at.ending.language() {
            lesson.choose(at.step, language)?;
        }
        Ok(lesson)
    }

    fn lesson(&mut self, course: &str, step: Option<usize>) -> Result<&mut Lesson> {
        let lesson = match self.lesson.take().filter(|lesson| lesson.course.name == course) {
            Some(lesson) => lesson,
            None => {
                let options = Options { log: Place::Memory, ..self.options.clone() };
                Lesson::resume(self.course(course)?, None, false, options)?
            }
        };
        let lesson = self.lesson.insert(lesson);
        lesson.catch_up()?;
        if let Some(step) = step {
            if step >= lesson.course.steps.len() {
                return Err(Error::new("the course has no such step").with_help("open it again"));
            }
            lesson.move_to(step);
        }
        Ok(lesson)
    }
}

fn view(lesson: &Lesson) -> Result<protocol::Lesson> {
    let [task, ideas] = lesson.statement()?;
    let (language, version) = lesson.step().version(lesson.progress.language);
    let story = if lesson.index() == 0 { lesson.course.story.as_str() } else { "" };
    Ok(protocol::Lesson {
        title: lesson.course.title.clone(),
        story: wire::text(&Text::prose(story)),
        step: lesson.index(),
        ending: Ending::of(language),
        endings: lesson.step().versions().map(|(language, _)| Ending::of(language)).collect(),
        task: wire::text(&task),
        ideas: wire::text(&ideas),
        hints: version.hints.iter().map(|hint| wire::text(&Text::prose(hint))).collect(),
        solution: wire::text(&feedback::code(&version.solution, language)),
        starter: format!("{}\n", version.starter.trim()),
        draft: lesson.draft(),
        passed: lesson
            .passed_answer()
            .map(|code| Passed { ending: Ending::of(code.language), text: code.text }),
        which_time: lesson.progress.again.as_ref().map(|_| wire::text(&lesson.which_time())),
        progress: progress(lesson),
    })
}

fn progress(lesson: &Lesson) -> protocol::Progress {
    let mark = |step: &Step| StepMark {
        id: step.id.clone(),
        function: step.function(step.version(lesson.progress.language).0),
        is_passed: lesson.progress.has_passed(step),
    };
    protocol::Progress {
        steps: lesson.course.steps.iter().map(mark).collect(),
        next: lesson.next_open(),
        praise: lesson.is_finished().then(|| wire::text(&lesson.ending())),
    }
}

fn step(step: &TraceStep, editor: &str) -> TraceLine {
    let (style, words) = step.words();
    let span = step.span.as_ref().filter(|span| span.source.name == editor);
    let line = span.map(|span| span.line_and_column().0);
    let words = wire::text(&Text::styled(style, words));
    TraceLine { number: step.number, depth: step.depth, words, line }
}
