//! The scripts, and the files that scripts read and write.

use std::path::{Path, PathBuf};

use super::protocol::{Download, File, Receipt, Script, Underline};
use super::receipt::Contents;
use super::{LOG, PASSING, Page, Result, learn, wire};
use crate::guard::Stop;
use crate::prompt::{Echo, Workspace, scripts};
use crate::report::Text;
use crate::shell::lint::{Finding, WHILE_TYPING, lint};
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::tutor::progress;

/// Whether cardsh runs this script by itself, and so looks for it in the data folder.
pub fn is_own(script: &Path) -> bool {
    script.file_stem().is_some_and(|stem| stem == "init" || stem == "rules")
}

/// A file's name with no folder before it.
pub fn plain_name(name: &str) -> Result<&str> {
    let is_plain = Path::new(name).file_name().is_some_and(|it| it == name);
    is_plain.then_some(name).ok_or_else(|| {
        Error::new(format!("{name:?} is no name for a file"))
            .with_help("give a name without a folder, such as mine.rhai")
    })
}

impl Page {
    /// Those that come with cardsh, and all that are among the files.
    pub(super) fn scripts(&self) -> Result<Vec<Script>> {
        let mut scripts = scripts::available(&self.options.platform);
        for path in self.users_files()? {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if self.place_of_script(&name).is_ok_and(|place| place == path) {
                let about = if is_own(&path) { "cardsh runs this by itself." } else { "" };
                scripts.entry(name).or_insert(about.into());
            }
        }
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

    /// `base` is the text that the editor began with. If another is stored under this name, nothing
    /// is written, and there is no receipt.
    pub(super) fn save_script(
        &mut self,
        name: String,
        text: String,
        base: Option<String>,
    ) -> Result<Option<Receipt>> {
        let path = self.place_of_script(&name)?;
        let stored =
            self.files().is_file(&path).then(|| self.open_script(name.clone())).transpose()?;
        if stored.is_some_and(|it| it != text && Some(it) != base) {
            return Ok(None);
        }
        self.change_files(["Saved", "saving"], &name, vec![(path, Some(text.into()))]).map(Some)
    }

    /// The verb is given as in "Saved it", and as in "undo saving it".
    pub(super) fn change_files(
        &mut self,
        [done, doing]: [&str; 2],
        what: &str,
        files: Vec<(PathBuf, Contents)>,
    ) -> Result<Receipt> {
        let change = Some(self.replace(files, format!("{doing} {what}"), None)?);
        Ok(Receipt { said: wire::text(&Text::plain(format!("{done} {what}."))), change })
    }

    /// As `cardsh run` does, and gives the status. `args` are separated by spaces, and may be in quotes.
    /// A script that `is_shared` runs in an engine whose log is not the user's.
    pub(super) fn run_script(
        &self,
        name: String,
        text: String,
        args: String,
        input: String,
        is_shared: bool,
    ) -> Result<u8> {
        self.screen.feed(&input);
        let options =
            Options { args: words(&args), is_log_for_show: is_shared, ..self.options.clone() };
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
        let findings = lint(&self.options.clone().timeout(WHILE_TYPING), earlier, source, None)?;
        let underline = |it: &Finding| {
            let units = |offset: usize| it.span.source.text[..offset].encode_utf16().count();
            let from = units(it.span.bytes.start);
            let to = units(it.span.bytes.end);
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

    /// The upload is these files, one after another, each of the size that is given.
    pub(super) fn keep_upload(&mut self, sizes: Vec<(String, usize)>) -> Result<Receipt> {
        let mut files = Vec::new();
        let mut rest = &self.upload[..];
        for (name, size) in &sizes {
            let path = self.home.join(plain_name(name)?);
            if [LOG, PASSING, scripts::FOLDER, learn::FOLDER, progress::FOLDER]
                .contains(&name.as_str())
            {
                return Err(Error::new(format!(
                    "the name {name} is cardsh's own, so nothing was added"
                ))
                .with_help("rename yours; a log is merged under Backup"));
            } else if self.files().kind(&path).is_some() {
                return Err(Error::new(format!("there is a {name} already, so nothing was added"))
                    .with_help("delete that one first, or rename yours"));
            }
            files.push((path, rest.split_off(..*size).map(<[u8]>::to_vec)));
        }
        let names = sizes.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        self.change_files(["Added", "adding"], &names, files)
    }

    pub(super) fn download_file(&self, path: String) -> Result<Download> {
        let name = path.rsplit('/').next().unwrap_or_default();
        self.offer(name, self.files().read_bytes(&self.users_file(&path)?, u64::MAX)?)
    }

    pub(super) fn delete_file(&mut self, path: String) -> Result<Receipt> {
        self.change_files(["Deleted", "deleting"], &path, vec![(self.users_file(&path)?, None)])
    }

    /// In the scripts' folder, unless it is only among the files already, or must be.
    fn place_of_script(&self, name: &str) -> Result<PathBuf> {
        let file = Path::new(plain_name(name)?);
        if Language::of_file(file).is_none() {
            return Err(Error::new(format!("{name} does not say which language it is in"))
                .with_help("end the name in .rhai or .clj"));
        }
        let [outer, inner] = [self.home.clone(), self.home.join(scripts::FOLDER)];
        let has_it = |folder: &Path| {
            self.files().list(folder).is_ok_and(|it| it.contains(&folder.join(file)))
        };
        Ok(if is_own(file) || has_it(&outer) && !has_it(&inner) { outer } else { inner }.join(file))
    }

    /// Every file but the log, in order.
    pub(super) fn all_files(&self) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        let mut folders = vec![self.home.clone()];
        while let Some(folder) = folders.pop() {
            for path in self.files().list(&folder)? {
                if self.files().is_file(&path) { &mut found } else { &mut folders }.push(path);
            }
        }
        found.retain(|it| {
            !self.files().is_protected(it) && !it.starts_with(self.home.join(PASSING))
        });
        found.sort();
        Ok(found)
    }

    /// Progress has a screen of its own.
    fn users_files(&self) -> Result<Vec<PathBuf>> {
        let progress = progress::folder(&self.options.platform)?;
        Ok(self.all_files()?.into_iter().filter(|path| !path.starts_with(&progress)).collect())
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
