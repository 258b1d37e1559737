//! `cardsh learn`, `check`, `verify` and `drill`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::args::{Check, Learn};
use super::{Program, force_flag, kept, status};
use crate::guard::Stop;
use crate::keeper::output::Output;
use crate::platform::native::watcher::Watcher;
use crate::platform::{FileKind, native};
use crate::prompt::{self, FileLesson, Prompt, Quiz};
use crate::report::{Console, Style, Text, count_of};
use crate::shell::{Error, Language, Options};
use crate::tutor::course::Course;
use crate::tutor::marks::{self, Class, Marker, Marks};
use crate::tutor::progress::Progress;
use crate::tutor::verify;

/// On all cores, each with a shell of its own. Ctrl-C ends the program, so they need not hear of it.
fn mark_all(course: &Course, files: &[PathBuf], pinned: Option<Language>) -> Option<Vec<Marks>> {
    // Each thread takes the next file that is free, and files its marks by the file's place.
    let next = AtomicUsize::new(0);
    let marked = Mutex::new(BTreeMap::new());

    native::stack::run_on_cores(files.len(), || {
        let options = Options::default();
        let marker = Marker::new(course, &options);
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(file) = files.get(index)
        {
            let marks = marker.mark_file(file, pinned).ok();
            marked.lock().unwrap_or_else(PoisonError::into_inner).insert(index, marks);
        }
    });

    marked.into_inner().ok()?.into_values().collect()
}

impl Program<'_> {
    pub(super) fn learn(&self, learn: &Learn) -> Result<(), Error> {
        let Learn { course, watch, reset, new, .. } = learn;
        let options = &self.options;
        if let Some(folder) = new {
            return self.start_course(folder);
        }
        let Some(name) = course else {
            self.terminal.say(&prompt::listing(options, "cardsh learn")?);
            return Ok(());
        };

        let course = self.course(name)?;
        if *reset {
            Progress::set_aside(&options.platform, &course)?;
        }
        if let Some(file) = watch {
            let mut options = options.clone();
            let watcher = Watcher::of(&mut options.platform.files);
            let lesson = FileLesson::open(&options, course, file, self.pinned)?;
            return self.terminal.check_each_save(lesson, &watcher);
        }

        self.terminal.open_prompt();
        let mut prompt = kept(Prompt::for_course(options.clone(), course, self.pinned)?);
        self.terminal.converse(&mut prompt, &options.platform)
    }

    fn start_course(&self, folder: &Path) -> Result<(), Error> {
        let file = Course::start(&self.options.platform.files, folder)?;

        // A bare name might be a bundled course's.
        let folder = Path::new(".").join(folder.strip_prefix(".").unwrap_or(folder));
        let next = format!("  cardsh verify {0}\n  cardsh learn {0}", folder.display());
        self.terminal.say_plain(&format!("Wrote {}. Edit it, and then:\n{next}", file.display()));
        Ok(())
    }

    fn course(&self, name: &str) -> Result<Course, Error> {
        Course::open(&self.options.platform.files, name)
    }

    pub(super) fn check(&self, check: &Check) -> Result<u8, Error> {
        let Check { course, files, csv, feedback, force } = check;
        let disk = &self.options.platform.files;
        // In `--csv *.rhai`, the first pupil's file would be taken for the place of the marks.
        if let Some(csv) = csv.as_ref().filter(|csv| Language::of_file(csv).is_some()) {
            let csv = csv.display();
            let error = Error::new(format!("the marks would be written over {csv}, which is code"));
            return Err(error.with_help("give --csv a name of its own, as in --csv marks.csv"));
        }

        if let Some(folder) = feedback.as_ref().filter(|folder| disk.is_file(folder)) {
            let error = Error::new(format!("{} is a file, and no folder", folder.display()));
            return Err(error.with_help("give --feedback a folder, as in --feedback notes"));
        }

        // Marking a class takes a while, so a wrong name is refused first.
        let force = force_flag(*force);
        if let Some(csv) = csv {
            Output::Marks.check_place(disk, csv, force).map_err(Error::new)?;
        }

        let course = self.course(course)?;
        let is_class = files.len() > 1 || disk.kind(&files[0]) == Some(FileKind::Folder);
        let files = self.pupils_files(files, csv.as_deref())?;
        let marker = Marker::new(&course, &self.options);

        let pupils = if is_class {
            if let Some(fault) = marker.bench.fault() {
                prompt::report(&**self.terminal, &fault);
            }
            mark_all(&course, &files, self.pinned).ok_or(Stop::Interrupted)?
        } else {
            // In a class, a file that cannot be read only loses its marks. Alone, it is an error.
            vec![marker.mark(&marker.read(&files[0], self.pinned)?)?]
        };
        let class = Class { course: &course, pupils };

        self.terminal.say(&self.marks_as_text(&class, is_class));
        if let Some(csv) = csv {
            Output::Marks.write(disk, csv, &class.to_csv()?, force).map_err(Error::new)?;
        }
        if let Some(folder) = feedback {
            class.write_feedback(disk, folder, force)?;
        }
        Ok(status(class.pupils.iter().all(Marks::is_full)))
    }

    fn marks_as_text(&self, class: &Class, is_class: bool) -> Text {
        match (is_class, self.args.json) {
            (true, true) => Text::plain(class.to_json().to_string()),
            (true, false) => class.to_text(),
            (false, true) => Text::plain(class.pupils[0].to_json().to_string()),
            (false, false) => class.pupils[0].to_text(),
        }
    }

    /// The named files, with a folder's files in the folder's place. The `sheet` of marks may lie there too.
    fn pupils_files(&self, paths: &[PathBuf], sheet: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
        let disk = &self.options.platform.files;
        let sheet = sheet.map(|sheet| disk.real_path(sheet));

        let mut found = Vec::new();
        for path in paths {
            if disk.kind(path) != Some(FileKind::Folder) {
                found.push(path.clone());
                continue;
            }

            let mut inside = marks::files_in(disk, path)?;
            inside.retain(|file| Some(disk.real_path(file)) != sheet);
            if inside.is_empty() {
                let folder = path.display();
                return Err(Error::new(format!("there is no .rhai or .clj file in {folder}")));
            }
            found.extend(inside);
        }

        // A file that is named twice is one pupil's, and no copy of itself.
        let mut seen = BTreeSet::new();
        found.retain(|file| seen.insert(disk.absolute(file)));
        Ok(found)
    }

    pub(super) fn verify(&self, course: &str) -> Result<u8, Error> {
        let course = self.course(course)?;
        let faults = verify::faults(&course, &self.options)?;

        for fault in &faults {
            self.terminal.say(&Text::styled(Style::Bad, "✗ ").with(Style::Plain, fault));
        }
        for weakness in verify::weaknesses(&course) {
            self.terminal.warn(&weakness);
        }
        if faults.is_empty() {
            let steps = count_of(course.steps.len(), "step");
            let proof = "every starter fails, every solution passes, every mistake is caught";
            self.terminal.say(&Text::styled(Style::Good, format!("✓ {steps}: {proof}")));
        }
        Ok(status(faults.is_empty()))
    }

    pub(super) fn drill(&self, seed: Option<u64>, hands: u32) -> Result<(), Error> {
        self.terminal.drill(Quiz::start(&Options { seed, ..self.options.clone() }, hands))
    }
}
