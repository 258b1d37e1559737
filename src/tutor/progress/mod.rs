//! How far a learner has come in a course, and the code that they wrote.

mod listing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::listing::listing;
use super::course::{Course, Step};
use super::texts::Texts;
use crate::platform::{About, Platform, Writing, terminal_or_page};
use crate::report::{Style, Text};
use crate::shell::{Error, Language};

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

/// An entry of format 1's history.
#[derive(Debug, Deserialize)]
pub struct Written {
    pub step: String,
    #[serde(with = "Stored")]
    pub language: Language,
    pub text: String,
}

/// How a language is spelt in the file.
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

        // The format is looked at first, since a newer one need not fit these types.
        let Ok(json) = serde_json::from_slice::<serde_json::Value>(&bytes) else {
            return Err(unusable(course, &path, "is damaged"));
        };
        if json["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(unusable(course, &path, "was saved by a newer cardsh"));
        }
        let Ok(progress) = serde_json::from_value(json) else {
            return Err(unusable(course, &path, "is damaged"));
        };

        Ok(Self { seen: platform.files.about(&path).ok(), ..progress })
    }

    /// Takes the steps and the code from the file, if that has changed since it was last seen.
    /// The language and the present step stay, since each terminal has its own.
    pub fn catch_up(&mut self, platform: &Platform, course: &Course) -> Result<(), Error> {
        let Ok(path) = path(platform, course) else { return Ok(()) };
        if platform.files.about(&path).ok() == self.seen {
            return Ok(());
        }

        let saved = Self::load(platform, course)?;
        self.steps = saved.steps;
        self.code = saved.code;
        self.seen = saved.seen;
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

    /// Whether it was read from a file in an earlier format.
    pub fn is_old(&self) -> bool {
        self.seen.is_some() && self.format < FORMAT
    }

    /// A progress file that has gained the steps which only `other` has, or has passed. None if
    /// that changes nothing, or one of them cannot be understood.
    pub fn merged(own: &[u8], other: &[u8]) -> Option<Vec<u8>> {
        let mut own = Self::in_present_format(own)?;
        let other = Self::in_present_format(other)?;

        let mut has_gained = false;
        for (id, theirs) in other.steps {
            let is_gain = own.steps.get(&id).is_none_or(|ours| theirs.is_passed && !ours.is_passed);
            if is_gain {
                own.steps.insert(id, theirs);
                has_gained = true;
            }
        }

        if has_gained { serde_json::to_vec_pretty(&own).ok() } else { None }
    }

    fn in_present_format(bytes: &[u8]) -> Option<Self> {
        let progress: Self = serde_json::from_slice(bytes).ok()?;
        (progress.format == FORMAT).then_some(progress)
    }

    pub fn has_passed(&self, step: &Step) -> bool {
        self.steps.get(&step.id).is_some_and(|work| work.is_passed)
    }

    /// `███░░░░ 3/7`, a block for each step.
    pub fn bar(&self, course: &Course) -> Text {
        let mut bar = Text::new();
        let mut passed = 0;
        for step in &course.steps {
            if self.has_passed(step) {
                bar.push(Style::Good, "█");
                passed += 1;
            } else {
                bar.push(Style::Faint, "░");
            }
        }
        bar.with(Style::Plain, format!(" {passed}/{}", course.steps.len()))
    }
}

fn unusable(course: &Course, path: &Path, why: &str) -> Error {
    let reset = terminal_or_page("`cardsh learn {} --reset`", "Start again, under Learn,");
    let advice =
        format!("{} sets the file aside and starts again", reset.replace("{}", &course.name));
    Error::new(format!("the progress in {} {why}", path.display())).with_help(advice)
}
