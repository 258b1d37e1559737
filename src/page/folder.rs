//! The scripts, and the files that scripts read and write.

use std::path::{Path, PathBuf};

use super::protocol::{Download, File, Script, Underline};
use super::{Page, Result};
use crate::guard::Stop;
use crate::platform::Writing;
use crate::prompt::{Echo, Workspace, files_in, scripts};
use crate::shell::editing::lint::{Finding, WHILE_TYPING, lint};
use crate::shell::{Error, Language, Options};
use crate::source::Source;

/// Scripts that cardsh runs by itself, and so looks for in the data folder.
const OWN_STEMS: [&str; 2] = ["init", "rules"];

/// A file's name with no folder before it.
pub fn plain_name(name: &str) -> Result<&str> {
    let is_plain = Path::new(name).file_name().is_some_and(|it| it == name);
    is_plain.then_some(name).ok_or_else(|| {
        Error::new(format!("{name:?} is no name for a file"))
            .with_help("give a name without a folder, such as mine.rhai")
    })
}

impl Page {
    pub(super) fn scripts(&self) -> Result<Vec<Script>> {
        let mut scripts = scripts::available(&self.options.platform);
        let own = OWN_STEMS.iter().flat_map(|it| [format!("{it}.rhai"), format!("{it}.clj")]);
        let own = own.filter(|name| self.files().is_file(&self.home.join(name)));
        scripts.extend(own.map(|name| (name, "cardsh runs this by itself.".to_owned())));
        Ok(scripts.into_iter().map(|(name, about)| Script { name, about }).collect())
    }

    pub(super) fn open_script(&self, name: String) -> Result<String> {
        let path = self.place_of_script(&name)?;
        let script = match self.files().is_file(&path) {
            true => self.options.read_source(&path),
            false => scripts::find(&self.options, &name, Language::Rhai),
        };
        Ok(script?.text)
    }

    pub(super) fn save_script(&self, name: String, text: String, may_replace: bool) -> Result<()> {
        let path = self.place_of_script(&name)?;
        if !may_replace && self.files().is_file(&path) {
            return Err(Error::new(format!("you have a script {name} already"))
                .with_help("choose another name"));
        }
        self.files().make_folder_for(&path)?;
        Ok(self.files().write(&path, text.as_bytes(), Writing::Replace)?)
    }

    /// As `cardsh run` does, and gives the status. `args` are separated by spaces, and may be in quotes.
    pub(super) fn run_script(
        &self,
        name: String,
        text: String,
        args: String,
        input: String,
    ) -> Result<u8> {
        self.screen.feed(&input);
        let options = Options { args: words(&args), ..self.options.clone() };
        match Workspace::new(options, None, Echo::Plain).run_program(self.script(name, text)) {
            Err(error) if matches!(error.stop(), Some(Stop::Exit(_))) => Ok(error.exit_status()),
            ran => ran.map(|()| 0),
        }
    }

    pub(super) fn lint_script(&self, name: String, text: String) -> Result<Vec<Underline>> {
        self.underlines(&[], self.script(name, text))
    }

    /// The editor's text, which finds its modules among the saved scripts.
    fn script(&self, name: String, text: String) -> Source {
        Source { folder: self.home.join(scripts::FOLDER), ..Source::new(name, text) }
    }

    pub(super) fn underlines(
        &self,
        earlier: &[(Language, &str)],
        source: Source,
    ) -> Result<Vec<Underline>> {
        let name = source.name.clone();
        let findings =
            lint(&self.options.clone().timeout(WHILE_TYPING), earlier, source, None)?.findings;
        let underline = |it: &Finding| {
            let units = |offset: usize| it.span.source.text[..offset].encode_utf16().count();
            let (from, to) = (units(it.span.bytes.start), units(it.span.bytes.end));
            Underline { from, to, is_warning: it.error.is_warning(), message: it.message() }
        };
        Ok(findings.iter().filter(|it| it.span.source.name == name).map(underline).collect())
    }

    pub(super) fn list_files(&self) -> Result<Vec<File>> {
        let described = |path: PathBuf| {
            let size = self.files().about(&path).ok()?.size;
            Some(File { path: path.strip_prefix(&self.home).ok()?.to_str()?.into(), size })
        };
        Ok(self.users_files()?.into_iter().filter_map(described).collect())
    }

    pub(super) fn keep_upload(&self, name: String) -> Result<()> {
        let path = self.home.join(plain_name(&name)?);
        if self.files().kind(&path).is_some() {
            return Err(Error::new(format!("there is a {name} already"))
                .with_help("delete that one first, or rename yours"));
        }
        Ok(self.files().write(&path, &self.upload, Writing::Create)?)
    }

    pub(super) fn download_file(&self, path: String) -> Result<Download> {
        let name = path.rsplit('/').next().unwrap_or_default();
        self.offer(name, self.files().read_bytes(&self.users_file(&path)?, u64::MAX)?)
    }

    pub(super) fn delete_file(&self, path: String) -> Result<()> {
        let files = self.files().for_keeping_logs();
        Ok(files.rename(&self.users_file(&path)?, &self.passing("deleted")?)?)
    }

    fn place_of_script(&self, name: &str) -> Result<PathBuf> {
        let file = Path::new(plain_name(name)?);
        if Language::of_file(file).is_none() {
            return Err(Error::new(format!("{name} does not say which language it is in"))
                .with_help("end the name in .rhai or .clj"));
        }
        let is_own = OWN_STEMS.iter().any(|&own| file.file_stem().is_some_and(|stem| stem == own));
        Ok(if is_own { self.home.join(file) } else { self.home.join(scripts::FOLDER).join(file) })
    }

    /// Every file but the log and the progress, which have screens of their own.
    fn users_files(&self) -> Result<Vec<PathBuf>> {
        let mut found = files_in(self.files(), std::slice::from_ref(&self.home), |_| true)?;
        let progress = self.home.join("progress");
        found.retain(|path| !self.files().is_protected(path) && !path.starts_with(&progress));
        Ok(found)
    }

    fn users_file(&self, path: &str) -> Result<PathBuf> {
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
