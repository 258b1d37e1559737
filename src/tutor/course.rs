//! Courses, which are data: one `course.toml` in a folder.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::platform::{Files, Writing};
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::spelling;
use crate::suggest::nearest;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/courses");
pub const FILE: &str = "course.toml";
const TEMPLATE: &str = include_str!("template.toml");

/// The arguments of one call.
pub type Case = Vec<Json>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Course {
    /// What the user calls it: a bundled course's name, or a folder's path.
    #[serde(skip)]
    pub name: String,
    /// What its progress is filed under.
    #[serde(skip)]
    pub key: String,
    /// Where it is, unless it is bundled.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    pub title: String,
    #[serde(default)]
    pub story: String,
    /// Shown when the last step is passed.
    #[serde(default)]
    pub ending: String,
    /// Rhai functions for the steps' `generate` and `valid`.
    #[serde(default)]
    pub helpers: String,
    /// The built-ins that checked code may not call.
    #[serde(default)]
    pub closed: Vec<String>,
    /// A hash of its text.
    #[serde(skip)]
    pub version: u64,
    #[serde(rename = "step", deserialize_with = "steps")]
    pub steps: Vec<Step>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub id: String,
    /// As Lisp spells it.
    function: String,
    /// Whether the built-in of that name is the reference, rather than the solution.
    #[serde(default)]
    pub builtin: bool,
    /// A built-in that takes the same arguments, and whose working explains the answer.
    pub working: Option<String>,
    /// Built-ins that are closed in this step, beside the course's.
    #[serde(default)]
    pub closed: Vec<String>,
    pub task: String,
    pub examples: Vec<Case>,
    /// Rhai that gives one case, using `size`.
    pub generate: Option<String>,
    /// Rhai that says whether the task covers `args`. With it, a failing case can be made smaller.
    pub valid: Option<String>,
    rhai: Option<Version>,
    lisp: Option<Version>,
    #[serde(default, rename = "mistake")]
    pub mistakes: Vec<Mistake>,
    /// A sentence on the idea, shown after a pass.
    #[serde(default)]
    pub takeaway: String,
    /// Why the step cannot be taken. The others still can.
    #[serde(skip)]
    pub fault: Option<String>,
}

fn steps<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Step>, D::Error> {
    let step = |table: toml::Table| {
        let text = |key: &str| table.get(key)?.as_str().map(str::to_owned);
        let id = text("id").ok_or_else(|| D::Error::custom("each step needs an id, in quotes"))?;
        let read = Step::deserialize(table.clone()).map_err(|why| why.to_string());
        Ok(read.and_then(Step::complete).unwrap_or_else(|fault| Step {
            id,
            function: text("function").unwrap_or_default(),
            rhai: Some(Version::default()),
            fault: Some(fault),
            ..Step::default()
        }))
    };
    Vec::deserialize(input)?.into_iter().map(step).collect()
}

/// A step in one language.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    #[serde(default)]
    pub ideas: String,
    pub starter: String,
    #[serde(default)]
    pub hints: Vec<String>,
    pub solution: String,
}

/// A wrong solution. A learner's function that answers as it does gets its hint.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    pub hint: String,
    rhai: Option<String>,
    lisp: Option<String>,
}

/// Some source in a known language.
#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Code {
    pub language: Language,
    /// What error messages call it.
    pub name: String,
    pub text: String,
    /// The line of its file on which the text starts.
    pub first_line: usize,
}

impl Code {
    pub fn new(language: Language, name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { language, name: name.into(), text: text.into(), first_line: 1 }
    }

    pub fn read(options: &Options, path: &Path, pinned: Option<Language>) -> Result<Self, Error> {
        let script = options.read_source(path)?;
        let language = Language::of_script(&script, pinned);
        Ok(Self::new(language, script.name, script.text))
    }

    pub fn source(&self) -> Source {
        Source { first_line: self.first_line, ..Source::new(&self.name, &self.text) }
    }

    /// Stretches of its text, which follow each other there, each as code with its own place.
    pub fn excerpts<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let mut excerpts = Vec::new();
        let mut rest = self.text.as_str();
        let mut line = self.first_line;
        for text in texts {
            let (skipped, after) = rest.split_once(text).unwrap_or(("", rest));
            let first_line = line + skipped.matches('\n').count();
            excerpts.push(Self { first_line, ..Self::new(self.language, &self.name, text) });

            line = first_line + text.matches('\n').count();
            rest = after;
        }
        excerpts
    }
}

impl Step {
    fn complete(self) -> Result<Self, String> {
        let is_spellable = rhai::is_valid_function_name(&self.function(Language::Rhai));
        let needs = [
            (!is_spellable, "a function name that both languages can spell"),
            (self.examples.is_empty(), "an example"),
            (self.versions().next().is_none(), "a [step.rhai] or a [step.lisp] part"),
        ];
        needs.iter().find(|it| it.0).map_or(Ok(self), |it| Err(format!("the step needs {}", it.1)))
    }

    /// What errors and traces call the learner's text for it.
    pub fn file(&self, language: Language) -> String {
        format!("{}.{}", self.id, language.ending())
    }

    pub fn function(&self, language: Language) -> String {
        language.pick(spelling::in_rhai(&self.function).unwrap_or_default(), self.function.clone())
    }

    /// The function's name in each language.
    pub fn spellings(&self) -> [String; 2] {
        [Language::Rhai, Language::Lisp].map(|language| self.function(language))
    }

    pub fn parameters(&self) -> usize {
        self.examples.first().map_or(0, Vec::len)
    }

    /// Whether a file still holds this step's starter as it was given.
    pub fn has_starter_in(&self, file: &str) -> bool {
        let file = file.replace("\r\n", "\n");
        self.fault.is_none() && self.versions().any(|(_, it)| file.contains(it.starter.trim()))
    }

    pub fn versions(&self) -> impl Iterator<Item = (Language, &Version)> {
        let both = [(Language::Rhai, &self.rhai), (Language::Lisp, &self.lisp)];
        both.into_iter().filter_map(|(language, version)| Some((language, version.as_ref()?)))
    }

    /// The step in `wanted`, or in the other language if it has only that.
    pub fn version(&self, wanted: Language) -> (Language, &Version) {
        let nearest = self.versions().min_by_key(|(language, _)| *language != wanted);
        nearest.expect("even a faulty step has a version")
    }

    pub fn solution(&self, wanted: Language) -> Code {
        let (language, version) = self.version(wanted);
        Code::new(language, format!("the solution of {}", self.id), &version.solution)
    }
}

impl Mistake {
    pub fn codes(&self) -> impl Iterator<Item = Code> {
        let both = [(Language::Rhai, &self.rhai), (Language::Lisp, &self.lisp)];
        both.into_iter().filter_map(|(language, text)| {
            Some(Code::new(language, "a known mistake", text.as_ref()?))
        })
    }
}

impl Course {
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED.dirs().filter_map(|folder| folder.path().to_str())
    }

    pub fn bundled(name: &str) -> Option<Result<Self, Error>> {
        // As a path among the bundled files, the folder `poker/` would be found too.
        let name = Self::bundled_names().find(|bundled| *bundled == name)?;
        let text = BUNDLED.get_file(format!("{name}/{FILE}"))?.contents_utf8()?;
        Some(Self::parse(name, name.to_owned(), text))
    }

    /// Writes a small course that is sound already, and gives its file.
    pub fn start(files: &Files, folder: &Path) -> Result<PathBuf, Error> {
        let file = folder.join(FILE);
        if files.kind(&file).is_some() {
            return Err(Error::new(format!("{} exists already", file.display()))
                .with_help("choose another folder"));
        }
        files.make_folder_for(&file)?;
        files.write(&file, TEMPLATE.as_bytes(), Writing::Create)?;
        Ok(file)
    }

    /// A bundled course by its name, or a teacher's by its folder. Where a name is both, it is the
    /// bundled one, and `./name` is the folder.
    pub fn open(files: &Files, name: &str) -> Result<Self, Error> {
        if let Some(bundled) = Self::bundled(name) {
            return bundled;
        }

        let folder =
            Path::new(if name == FILE { "." } else { name.strip_suffix(FILE).unwrap_or(name) });
        if files.kind(folder).is_none() {
            let names: Vec<&str> = Self::bundled_names().collect();
            let listed = names.join(", ");
            let other = crate::platform::terminal_or_page(
                "give a folder that holds a",
                "under Learn, open a",
            );
            let help = format!("the courses are {listed}; or {other} {FILE}");
            let error = Error::new(format!("there is no course called {name}"));
            return Err(error.suggesting(nearest(name, &names)).with_help(help));
        }
        let real = files.real_path(folder);
        let key = format!("own-{}", real.file_name().unwrap_or_default().display());
        let course = Self::parse(name, key, &Source::read(files, &folder.join(FILE))?.text)?;
        Ok(Self { folder: Some(real), ..course })
    }

    pub fn parse(name: &str, key: String, text: &str) -> Result<Self, Error> {
        let faulty =
            |why: &str| Error::new(format!("the course {name} cannot be used: {}", why.trim_end()));
        let read: Self = toml::from_str(text).map_err(|why| faulty(&why.to_string()))?;
        let version = BuildHasherDefault::<DefaultHasher>::new().hash_one(text);
        let course = Self { name: name.to_owned(), key, version, ..read };
        let mut ids = BTreeSet::new();
        if let Some(step) = course.steps.iter().find(|step| !ids.insert(&step.id)) {
            return Err(faulty(&format!("the step {} has the same id as an earlier one", step.id)));
        }
        if ids.is_empty() { Err(faulty("it has no steps")) } else { Ok(course) }
    }

    /// The step whose function has this Rhai name.
    pub fn step_called(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.function(Language::Rhai) == name)
    }
}
