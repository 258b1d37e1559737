//! The Learn screen. Each request names its course and step, so a new engine can carry on.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Page, Reply, wire};
use crate::platform::Writing;
use crate::report::{Console, Text};
use crate::shell::{Error, Options};
use crate::source::Source;
use crate::trace::TraceStep;
use crate::track::Place;
use crate::tutor::course::{self, Code, Course};
use crate::tutor::feedback;
use crate::tutor::lesson::{Lesson, Traced};
use crate::tutor::progress::Progress;

/// Where the courses that teachers gave are kept.
const FOLDER: &str = "courses";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Courses {},
    /// Keeps the file that came with the request.
    Add {},
    Reset {
        course: String,
    },
    /// Without a step or a language, it goes on where the learner was.
    Open {
        course: String,
        step: Option<usize>,
        ending: Option<String>,
    },
    Check {
        at: Position,
        text: String,
    },
    /// Gives the last value, if there is one.
    Run {
        at: Position,
        text: String,
    },
    Trace {
        at: Position,
        text: String,
    },
    HandIn {
        at: Position,
    },
}

#[derive(Deserialize)]
pub struct Position {
    course: String,
    step: Option<usize>,
    ending: Option<String>,
}

impl Page {
    pub(super) fn learn(&mut self, action: Action) -> Reply {
        match action {
            Action::Courses {} => Ok(self.courses().map(|name| self.summary(&name)).collect()),
            Action::Add {} => self.add_course(),
            Action::Reset { course } => {
                self.lesson = None;
                Progress::set_aside(&self.options.platform, &self.course(&course)?)?;
                Ok(Json::Null)
            }
            Action::Open { course, step, ending } => {
                let is_move = step.is_some() || ending.is_some();
                self.lesson.take_if(|_| !is_move);
                let lesson = self.lesson_at(Position { course, step, ending })?;
                if is_move {
                    lesson.save()?;
                }
                view(lesson)
            }
            Action::Check { at, text } => {
                let lesson = self.lesson_at(at)?;
                let (is_passed, verdict) = lesson.submit(&text)?;
                lesson.save()?;
                let verdict = wire::text(&verdict);
                Ok(
                    json!({ "isPassed": is_passed, "verdict": verdict, "progress": progress(lesson) }),
                )
            }
            Action::Run { at, text } => {
                let answer = self.lesson_at(at)?.try_out(&text)?;
                let value = (!answer.is_nothing()).then(|| answer.view(self.screen.width()));
                Ok(value.transpose()?.as_ref().map(wire::text).into())
            }
            Action::Trace { at, text } => {
                let lesson = self.lesson_at(at)?;
                let Traced { trace, conclusion } = lesson.trace_attempt(&text)?;
                let editor = lesson.editor_name();
                let steps: Json =
                    trace.first.iter().chain(&trace.last).map(|it| step(it, &editor)).collect();
                Ok(
                    json!({ "steps": steps, "length": trace.length, "conclusion": wire::text(&conclusion) }),
                )
            }
            Action::HandIn { at } => self.hand_in(at),
        }
    }

    /// Also says how the file will be marked.
    fn hand_in(&mut self, at: Position) -> Reply {
        let lesson = self.lesson_at(at)?;
        let language = lesson.progress.language;
        let stem = lesson.course.name.rsplit('/').next().unwrap_or_default();
        let name = format!("{stem}.{}", language.ending());
        let text = lesson.handed_in(Path::new(&name))?;
        let count = lesson.steps_passed_by(Code::new(language, &name, &text))?;
        let words = format!("Downloaded {name}, which passes {count} steps.");
        self.screen.show(&Text::plain(words)).map_err(Error::new)?;
        self.offer(&name, text)
    }

    fn courses(&self) -> impl Iterator<Item = String> {
        let mut own: Vec<PathBuf> = self.files().list(&self.home.join(FOLDER)).unwrap_or_default();
        own.retain(|folder| self.files().is_file(&folder.join(course::FILE)));
        own.sort();
        let own = own
            .into_iter()
            .filter_map(|it| Some(format!("{FOLDER}/{}", it.file_name()?.to_str()?)));
        Course::bundled_names().map(str::to_owned).chain(own)
    }

    fn course(&self, name: &str) -> Result<Course, Error> {
        Course::bundled(name).unwrap_or_else(|| {
            let course = Course::open(self.files(), &self.home.join(name).to_string_lossy())?;
            Ok(Course { name: name.to_owned(), ..course })
        })
    }

    fn summary(&self, name: &str) -> Json {
        let summary = self.course(name).and_then(|course| {
            let passed = Progress::load(&self.options.platform, &course)?.passed;
            let steps: Json = course.steps.iter().map(|step| passed.contains(&step.id)).collect();
            Ok(json!({ "name": name, "title": course.title, "passed": steps }))
        });
        summary.unwrap_or_else(
            |error| json!({ "name": name, "title": error.to_string(), "passed": [] }),
        )
    }

    /// A course is filed by its title, so a teacher's new version keeps the learner's progress.
    fn add_course(&mut self) -> Reply {
        let text = Source::read(self.files(), &self.uploaded(course::FILE)?)?.text;
        let title = Course::parse("in that file", String::new(), &text)?.title.to_lowercase();
        let words: Vec<&str> =
            title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let name = format!(
            "{FOLDER}/{}",
            if words.is_empty() { "course".into() } else { words.join("-") }
        );
        let path = self.home.join(&name).join(course::FILE);
        self.files().make_folder_for(&path)?;
        self.files().write(&path, text.as_bytes(), Writing::Replace)?;
        self.lesson = None;
        Ok(name.into())
    }

    fn lesson_at(&mut self, at: Position) -> Result<&mut Lesson, Error> {
        let lesson = match self.lesson.take().filter(|lesson| lesson.course.name == at.course) {
            Some(lesson) => lesson,
            None => {
                let options = Options { log: Place::Memory, ..self.options.clone() };
                Lesson::resume(self.course(&at.course)?, None, false, options)?
            }
        };
        let lesson = self.lesson.insert(lesson);
        lesson.catch_up()?;
        if let Some(language) = at.ending.as_deref().and_then(wire::language) {
            lesson.progress.language = language;
        }
        match at.step {
            Some(step) if step >= lesson.course.steps.len() => {
                return Err(Error::new("the course has no such step").with_help("open it again"));
            }
            Some(step) => lesson.move_to(step),
            None => {}
        }
        Ok(lesson)
    }
}

fn view(lesson: &Lesson) -> Reply {
    let [task, ideas] = lesson.statement()?;
    let (language, version) = lesson.step().version(lesson.progress.language);
    let hints: Json = version.hints.iter().map(|hint| wire::text(&Text::prose(hint))).collect();
    let endings: Json = lesson.step().versions().map(|(language, _)| language.ending()).collect();
    Ok(json!({
        "title": lesson.course.title,
        "story": wire::text(&Text::prose(if lesson.index() == 0 { &lesson.course.story } else { "" })),
        "step": lesson.index(),
        "ending": language.ending(),
        "endings": endings,
        "task": wire::text(&task),
        "ideas": wire::text(&ideas),
        "hints": hints,
        "solution": wire::text(&feedback::code(&version.solution, language)),
        "draft": lesson.draft(),
        "progress": progress(lesson),
    }))
}

fn progress(lesson: &Lesson) -> Json {
    let Lesson { course, progress, .. } = lesson;
    let steps = course.steps.iter();
    let steps: Json = steps
        .map(|it| json!({ "id": it.id, "isPassed": progress.passed.contains(&it.id) }))
        .collect();
    let praise = lesson.is_finished().then(|| wire::text(&lesson.ending()));
    json!({ "steps": steps, "next": lesson.next_open(), "praise": praise })
}

/// It has a line only if it happened in the editor's text.
fn step(step: &TraceStep, editor: &str) -> Json {
    let (style, words) = step.words();
    let span = step.span.as_ref().filter(|span| span.source.name == editor);
    json!({
        "number": step.number,
        "depth": step.depth,
        "words": wire::text(&Text::styled(style, words)),
        "line": span.map(|span| span.line_and_column().0),
    })
}
