//! The scripts, and the files that scripts read and write.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Page, Reply};
use crate::guard::Stop;
use crate::platform::Writing;
use crate::prompt::{Echo, Workspace, files_in, scripts};
use crate::shell::{Error, Language, Options};
use crate::source::Source;

/// Scripts that cardsh runs by itself, and so looks for in the data folder.
const OWN_STEMS: [&str; 2] = ["init", "rules"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    Scripts {},
    Open {
        name: String,
    },
    Save {
        name: String,
        text: String,
        may_replace: bool,
    },
    /// As `cardsh run` does. `args` are separated by spaces, and may be in quotes.
    Run {
        name: String,
        text: String,
        args: String,
        input: String,
    },
    Files {},
    Upload {
        name: String,
    },
    Download {
        path: String,
    },
    Delete {
        path: String,
    },
}

/// A file's name with no folder before it.
pub fn plain_name(name: &str) -> Result<&str, Error> {
    let is_plain = Path::new(name).file_name().is_some_and(|it| it == name);
    is_plain.then_some(name).ok_or_else(|| {
        Error::new(format!("{name:?} is no name for a file"))
            .with_help("give a name without a folder, such as mine.rhai")
    })
}

impl Page {
    pub(super) fn in_folder(&self, action: Action) -> Reply {
        let files = self.files();
        match action {
            Action::Scripts {} => {
                let mut scripts = scripts::available(&self.options.platform);
                let own =
                    OWN_STEMS.iter().flat_map(|it| [format!("{it}.rhai"), format!("{it}.clj")]);
                let own = own.filter(|name| files.is_file(&self.home.join(name)));
                scripts.extend(own.map(|name| (name, "cardsh runs this by itself.".to_owned())));
                Ok(scripts
                    .iter()
                    .map(|(name, about)| json!({ "name": name, "about": about }))
                    .collect())
            }
            Action::Open { name } => {
                let path = self.place_of_script(&name)?;
                let script = match files.is_file(&path) {
                    true => self.options.read_source(&path),
                    false => scripts::find(&self.options, &name, Language::Rhai),
                };
                Ok(script?.text.into())
            }
            Action::Save { name, text, may_replace } => {
                let path = self.place_of_script(&name)?;
                if !may_replace && files.is_file(&path) {
                    return Err(Error::new(format!("you have a script {name} already"))
                        .with_help("choose another name"));
                }
                files.make_folder_for(&path)?;
                files.write(&path, text.as_bytes(), Writing::Replace)?;
                Ok(Json::Null)
            }
            Action::Run { name, text, args, input } => {
                self.screen.feed(&input);
                let options = Options { args: words(&args), ..self.options.clone() };
                let script =
                    Source { folder: self.home.join(scripts::FOLDER), ..Source::new(name, text) };
                match Workspace::new(options, None, Echo::Plain).run_program(script) {
                    Err(error) if matches!(error.stop(), Some(Stop::Exit(_))) => {
                        Ok(error.exit_status().into())
                    }
                    ran => ran.map(|()| 0.into()),
                }
            }
            Action::Files {} => {
                let described = |path: PathBuf| {
                    let size = files.about(&path).ok()?.size;
                    Some(json!({ "path": path.strip_prefix(&self.home).ok()?, "size": size }))
                };
                Ok(self.users_files()?.into_iter().filter_map(described).collect())
            }
            Action::Upload { name } => {
                let path = self.home.join(plain_name(&name)?);
                if files.kind(&path).is_some() {
                    return Err(Error::new(format!("there is a {name} already"))
                        .with_help("delete that one first, or rename yours"));
                }
                files.write(&path, &self.upload, Writing::Create)?;
                Ok(Json::Null)
            }
            Action::Download { path } => {
                let name = path.rsplit('/').next().unwrap_or_default();
                self.offer(name, files.read_bytes(&self.users_file(&path)?, u64::MAX)?)
            }
            Action::Delete { path } => {
                files
                    .for_keeping_logs()
                    .rename(&self.users_file(&path)?, &self.passing("deleted")?)?;
                Ok(Json::Null)
            }
        }
    }

    fn place_of_script(&self, name: &str) -> Result<PathBuf, Error> {
        let file = Path::new(plain_name(name)?);
        if Language::of_file(file).is_none() {
            return Err(Error::new(format!("{name} does not say which language it is in"))
                .with_help("end the name in .rhai or .clj"));
        }
        let is_own = OWN_STEMS.iter().any(|&own| file.file_stem().is_some_and(|stem| stem == own));
        Ok(if is_own { self.home.join(file) } else { self.home.join(scripts::FOLDER).join(file) })
    }

    /// Every file but the log and the progress, which have screens of their own.
    fn users_files(&self) -> Result<Vec<PathBuf>, Error> {
        let mut found = files_in(self.files(), std::slice::from_ref(&self.home), |_| true)?;
        let progress = self.home.join("progress");
        found.retain(|path| !self.files().is_protected(path) && !path.starts_with(&progress));
        Ok(found)
    }

    fn users_file(&self, path: &str) -> Result<PathBuf, Error> {
        let wanted = self.home.join(path);
        let found = self.users_files()?.into_iter().find(|it| *it == wanted);
        found.ok_or_else(|| Error::new(format!("there is no file {path}")))
    }
}

fn words(line: &str) -> Vec<String> {
    let parts = line.split(['"', '“', '”']).enumerate();
    let words = parts.flat_map(|(index, part)| match index % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    words.map(str::to_owned).collect()
}
