//! How far a learner has come in a course, and the code that they wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::course::{Course, Step};
use super::lesson::Lesson;
use super::texts::Texts;
use crate::platform::{About, Platform, Writing, terminal_or_page};
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};

const FORMAT: u32 = 2;
pub const FOLDER: &str = "progress";

/// Steps are named by their ids, so a course may gain, lose or reorder them.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    format: u32,
    #[serde(with = "Stored")]
    pub language: Language,
    /// Where the course is, unless it is bundled.
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    pub current: Option<String>,
    /// The folder of the file that was last watched, where its modules are.
    pub watched: PathBuf,
    pub steps: BTreeMap<String, Work>,
    /// What format 1 had instead: every entry, in the order in which it was written.
    #[serde(skip_serializing)]
    pub code: Vec<Written>,
    /// The file as it was last read or written.
    #[serde(skip)]
    seen: Option<About>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// What was written last.
    pub draft: Texts,
    /// What is in the program. Once it passes, only a draft that passes takes its place.
    pub answer: Texts,
    pub is_passed: bool,
    /// A hash of the course and the code for which that holds.
    pub checked: String,
}

#[derive(Debug, Deserialize)]
pub struct Written {
    pub step: String,
    #[serde(with = "Stored")]
    pub language: Language,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Language", rename_all = "lowercase")]
enum Stored {
    Rhai,
    Lisp,
}

pub fn folder(platform: &Platform) -> Result<PathBuf, Error> {
    Ok(platform.home.as_ref().map_err(Error::new)?.join(FOLDER))
}

pub fn path(platform: &Platform, course: &Course) -> Result<PathBuf, Error> {
    Ok(folder(platform)?.join(format!("{}.json", course.key)))
}

/// Where the progress in `path` is kept after a reset.
pub fn place_aside(path: &Path) -> PathBuf {
    path.with_extension("json.old")
}

impl Progress {
    /// A file that cannot be understood is an error, so that it is never written over.
    pub fn load(platform: &Platform, course: &Course) -> Result<Self, Error> {
        let path = path(platform, course)?;
        let bytes = match platform.files.read_bytes(&path, u64::MAX) {
            Err(error) if error.is_absence() => return Ok(Self::default()),
            read => read?,
        };
        let unusable = |why: &str| {
            let reset = terminal_or_page("`cardsh learn {} --reset`", "Start again, under Learn,");
            let advice =
                reset.replace("{}", &course.name) + " sets the file aside and starts again";
            Error::new(format!("the progress in {} {why}", path.display())).with_help(advice)
        };
        let json: serde_json::Value =
            serde_json::from_slice(&bytes).map_err(|_| unusable("is damaged"))?;
        if json["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(unusable("was saved by a newer cardsh"));
        }
        let progress = serde_json::from_value(json).map_err(|_| unusable("is damaged"))?;
        Ok(Self { seen: platform.files.about(&path).ok(), ..progress })
    }

    /// Takes the steps and the code from the file, if that has changed since it was last seen.
    pub fn catch_up(&mut self, platform: &Platform, course: &Course) -> Result<(), Error> {
        if path(platform, course).is_ok_and(|path| platform.files.about(&path).ok() != self.seen) {
            let Self { steps, code, seen, .. } = Self::load(platform, course)?;
            (self.steps, self.code, self.seen) = (steps, code, seen);
        }
        Ok(())
    }

    pub fn save(&mut self, platform: &Platform, course: &Course) -> Result<(), Error> {
        self.format = FORMAT;
        self.steps.retain(|_, work| *work != Work::default());
        self.folder = course.folder.as_ref().map(|folder| folder.display().to_string());
        let path = path(platform, course)?;
        let text = serde_json::to_string_pretty(self).map_err(Error::new)?;
        platform.files.make_folder_for(&path)?;
        platform.files.write(&path, text.as_bytes(), Writing::Replace)?;
        self.seen = platform.files.about(&path).ok();
        Ok(())
    }

    /// Starts the course again. The old file is kept beside the new one, until the next reset.
    pub fn set_aside(platform: &Platform, course: &Course) -> Result<(), Error> {
        let path = path(platform, course)?;
        if platform.files.kind(&path).is_some() {
            platform.files.rename(&path, &place_aside(&path))?;
        }
        Ok(())
    }

    pub fn is_old(&self) -> bool {
        self.seen.is_some() && self.format < FORMAT
    }

    /// A progress file that has gained the steps which only `other` has, or has passed. None if
    /// that changes nothing, or one of them cannot be understood.
    pub fn merged(own: &[u8], other: &[u8]) -> Option<Vec<u8>> {
        let read =
            |bytes| serde_json::from_slice::<Self>(bytes).ok().filter(|it| it.format == FORMAT);
        let mut own = read(own)?;
        let mut gained = read(other)?.steps;
        gained
            .retain(|id, work| own.steps.get(id).is_none_or(|it| work.is_passed && !it.is_passed));
        let has_gained = !gained.is_empty();
        own.steps.extend(gained);
        serde_json::to_vec_pretty(&own).ok().filter(|_| has_gained)
    }

    pub fn has_passed(&self, step: &Step) -> bool {
        self.steps.get(&step.id).is_some_and(|work| work.is_passed)
    }

    /// `███░░░░ 3/7`, a block for each step.
    pub fn bar(&self, course: &Course) -> Text {
        let blocks = course.steps.iter().map(|step| match self.has_passed(step) {
            true => Text::styled(Style::Good, "█"),
            false => Text::styled(Style::Faint, "░"),
        });
        let count = course.steps.iter().filter(|step| self.has_passed(step)).count();
        Text::join(blocks, "").with(Style::Plain, format!(" {count}/{}", course.steps.len()))
    }
}

/// Every bundled course and every other that was begun, with the learner's progress in it.
pub fn listing(options: &Options) -> Result<Text, Error> {
    let platform = &options.platform;
    let line = |name: &str, course: Course| {
        let title = course.title.clone();
        let bar = Lesson::resume(course, None, false, options.clone()).map_or_else(
            |error| Text::styled(Style::Bad, error.to_string()),
            |lesson| lesson.progress.bar(&lesson.course),
        );
        let gap = " ".repeat(12usize.saturating_sub(bar.width()));
        let name = Text::styled(Style::Strong, format!("{name:11}"));
        Text::join([name, bar, Text::plain(gap + title.as_str())], " ")
    };
    let mut lines = Vec::new();
    for course in Course::bundled_names().filter_map(Course::bundled) {
        lines.push(course.map(|course| line(&course.name.clone(), course))?);
    }
    let files = &platform.files;
    let mut saved = folder(platform).ok().and_then(|it| files.list(&it).ok()).unwrap_or_default();
    saved.sort();
    for path in saved {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = file.strip_prefix("own-").and_then(|it| it.strip_suffix(".json")) else {
            continue;
        };
        let bytes = files.read_bytes(&path, u64::MAX).unwrap_or_default();
        let place = serde_json::from_slice::<Progress>(&bytes).ok().and_then(|it| it.folder);
        let lost =
            |why: &str| Text::styled(Style::Strong, format!("{name:11} ")).with(Style::Faint, why);
        lines.push(match place.map(|place| (Course::open(files, &place), place)) {
            Some((Ok(course), place)) => {
                line(name, course).with(Style::Faint, format!("\n{:12}in {place}", ""))
            }
            Some((Err(_), place)) => lost(&format!("begun, but {place} cannot be opened now")),
            None => lost("begun; give its folder to go on"),
        });
    }
    Ok(Text::join(lines, "\n"))
}
