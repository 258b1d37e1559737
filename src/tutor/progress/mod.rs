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

const FORMAT: u32 = 3;
/// The first format with a text for each step. Later ones have only gained keys.
const FIRST_WITH_STEPS: u32 = 2;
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
    /// The first time through the course.
    #[serde(rename = "steps")]
    first: Steps,
    /// The second time, after it was finished. It is the present one while the language is its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub again: Option<Again>,
    /// What format 1 had instead: every entry, in the order in which it was written.
    #[serde(skip_serializing)]
    pub code: Vec<Written>,
    /// The file as it was last read or written.
    #[serde(skip)]
    seen: Option<About>,
}

pub type Steps = BTreeMap<String, Work>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Again {
    #[serde(with = "Stored")]
    pub language: Language,
    pub steps: Steps,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// What was written last.
    pub draft: Texts,
    /// What is in the program. Once it passes, only a draft that passes takes its place.
    pub answer: Texts,
    /// Copies of what the answer had borrowed from other steps, before those changed it.
    #[serde(skip_serializing_if = "Texts::is_blank")]
    pub kept: Texts,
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
        self.first = saved.first;
        self.again = saved.again;
        self.code = saved.code;
        self.seen = saved.seen;
        Ok(())
    }

    pub fn save(&mut self, platform: &Platform, course: &Course) -> Result<(), Error> {
        self.format = FORMAT;
        self.steps_mut().retain(|_, work| *work != Work::default());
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

    /// Whether it was read from a file in a format that cannot be merged.
    pub fn is_old(&self) -> bool {
        self.seen.is_some() && self.format < FIRST_WITH_STEPS
    }

    /// A progress file that has gained the steps which only `other` has, or has passed. None if
    /// that changes nothing, or one of them cannot be understood.
    pub fn merged(own: &[u8], other: &[u8]) -> Option<Vec<u8>> {
        let mut own = Self::with_steps(own)?;
        let other = Self::with_steps(other)?;

        let mut has_gained = gain(&mut own.first, other.first);
        if let Some(Again { language, steps }) = other.again {
            let again = own.again.get_or_insert(Again { language, steps: Steps::new() });
            has_gained |= again.language == language && gain(&mut again.steps, steps);
        }

        own.format = FORMAT;
        if has_gained { serde_json::to_vec_pretty(&own).ok() } else { None }
    }

    fn with_steps(bytes: &[u8]) -> Option<Self> {
        let progress: Self = serde_json::from_slice(bytes).ok()?;
        (FIRST_WITH_STEPS..=FORMAT).contains(&progress.format).then_some(progress)
    }

    /// Whether the course is being taken for the second time.
    pub fn is_again(&self) -> bool {
        self.again.as_ref().is_some_and(|again| again.language == self.language)
    }

    /// The work of the present time through the course.
    pub fn steps(&self) -> &Steps {
        match &self.again {
            Some(again) if again.language == self.language => &again.steps,
            _ => &self.first,
        }
    }

    pub fn steps_mut(&mut self) -> &mut Steps {
        match &mut self.again {
            Some(again) if again.language == self.language => &mut again.steps,
            _ => &mut self.first,
        }
    }

    pub fn clear(&mut self) {
        self.first.clear();
        self.again = None;
    }

    pub fn has_passed(&self, step: &Step) -> bool {
        self.steps().get(&step.id).is_some_and(|work| work.is_passed)
    }
}

/// Takes the steps that only `theirs` has, or has passed, and says whether there were any.
fn gain(ours: &mut Steps, theirs: Steps) -> bool {
    let mut has_gained = false;
    for (id, work) in theirs {
        if ours.get(&id).is_none_or(|own| work.is_passed && !own.is_passed) {
            ours.insert(id, work);
            has_gained = true;
        }
    }
    has_gained
}

/// `███░░░░ 3/7`, a block for each step.
pub fn bar(passed: &[bool]) -> Text {
    let mut bar = Text::new();
    for &is_passed in passed {
        if is_passed {
            bar.push(Style::Good, "█");
        } else {
            bar.push(Style::Faint, "░");
        }
    }
    let count = passed.iter().filter(|is_passed| **is_passed).count();
    bar.with(Style::Plain, format!(" {count}/{}", passed.len()))
}

fn unusable(course: &Course, path: &Path, why: &str) -> Error {
    let reset = terminal_or_page("`cardsh learn {} --reset`", "Start again, under Learn,");
    let advice =
        format!("{} sets the file aside and starts again", reset.replace("{}", &course.name));
    Error::new(format!("the progress in {} {why}", path.display())).with_help(advice)
}
