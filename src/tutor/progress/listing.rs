//! The list of courses, with the learner's progress in each.

use std::path::{Path, PathBuf};

use super::{Progress, bar, folder};
use crate::platform::Platform;
use crate::report::{Style, Text};
use crate::shell::{Error, Options};
use crate::tutor::course::Course;
use crate::tutor::lesson::Lesson;
use crate::tutor::retaking::Record;

/// With the space after it.
const NAME_WIDTH: usize = 12;
const BAR_WIDTH: usize = 12;

/// Every bundled course and every other that was begun.
pub fn listing(options: &Options) -> Result<Text, Error> {
    let mut lines = Vec::new();
    for course in Course::bundled_names().filter_map(Course::bundled) {
        let course = course?;
        lines.push(line(options, &course.name.clone(), course));
    }

    for path in progress_files(&options.platform) {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(name) = file.strip_prefix("own-").and_then(|it| it.strip_suffix(".json")) {
            lines.push(own_course(options, name, &path));
        }
    }
    Ok(Text::join(lines, "\n"))
}

fn progress_files(platform: &Platform) -> Vec<PathBuf> {
    let Ok(folder) = folder(platform) else { return Vec::new() };
    let mut paths = platform.files.list(&folder).unwrap_or_default();
    paths.sort();
    paths
}

/// A course that is not bundled can be found only by the folder that its progress names.
fn own_course(options: &Options, name: &str, progress_file: &Path) -> Text {
    let files = &options.platform.files;
    let bytes = files.read_bytes(progress_file, u64::MAX).unwrap_or_default();
    let progress: Progress = serde_json::from_slice(&bytes).unwrap_or_default();
    let Some(place) = progress.folder else {
        return label(name).with(Style::Faint, "begun; give its folder to go on");
    };

    match Course::open(files, &place) {
        Ok(course) => {
            let whereabouts = format!("\n{:NAME_WIDTH$}in {place}", "");
            line(options, name, course).with(Style::Faint, whereabouts)
        }
        Err(_) => {
            label(name).with(Style::Faint, format!("begun, but {place} cannot be opened now"))
        }
    }
}

fn line(options: &Options, name: &str, course: Course) -> Text {
    let title = course.title.clone();
    // The stored marks may be those of an earlier version of the course, and a lesson reviews them.
    let record =
        Lesson::resume(course, None, false, options.clone()).and_then(|mut it| it.record());
    match record {
        Ok(Record { first, again: None }) => row(name, bar(&first), &title),
        Ok(Record { first, again: Some((language, second)) }) => {
            let again = row("", bar(&second), &format!("again in {}", language.name()));
            Text::join([row(name, bar(&first), &title), again], "\n")
        }
        Err(error) => row(name, Text::styled(Style::Bad, error.to_string()), &title),
    }
}

fn row(name: &str, bar: Text, title: &str) -> Text {
    let gap = " ".repeat(BAR_WIDTH.saturating_sub(bar.width()));
    Text::join([label(name), bar, Text::plain(format!(" {gap}{title}"))], "")
}

fn label(name: &str) -> Text {
    let width = NAME_WIDTH - 1;
    Text::styled(Style::Strong, format!("{name:width$}")).with(Style::Plain, " ")
}
