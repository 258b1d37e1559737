//! Finding a script: by its path, in ./scripts or the data folder's, or among those that come with cardsh.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::is_test_file;
use crate::platform::{FileKind, Platform, terminal_or_page};
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::suggest::nearest;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
pub const FOLDER: &str = "scripts";

/// Where the user's scripts are, the one that comes first at the start.
fn folders(platform: &Platform) -> Vec<PathBuf> {
    [FOLDER.into()].into_iter().chain(platform.home.iter().map(|home| home.join(FOLDER))).collect()
}

/// The script called `name`. Where there is one in each language, `preferred` decides.
pub fn find(options: &Options, name: &str, preferred: Language) -> Result<Source, Error> {
    let platform = &options.platform;
    let as_path = Path::new(name);
    if looks_like_path(name) && is_script(platform, as_path) {
        return options.read_source(as_path);
    }

    let endings = preferred.pick(["", ".rhai", ".clj"], ["", ".clj", ".rhai"]);
    let files = endings.map(|ending| format!("{name}{ending}"));
    for folder in folders(platform) {
        for file in &files {
            let path = folder.join(file);
            if is_script(platform, &path) {
                return options.read_source(&path);
            }
        }
    }
    if let Some(script) = files.iter().find_map(|file| bundled(file)) {
        return Ok(script);
    }

    // A bare word is a file only now, so that notes which are called `tour` never run as the tour.
    if is_script(platform, as_path) {
        return options.read_source(as_path);
    }
    Err(no_script(platform, name))
}

/// Whether a word has an ending or a folder, as no command and no script's name has.
pub fn looks_like_path(word: &str) -> bool {
    word.contains(['.', '/', std::path::MAIN_SEPARATOR])
}

/// A pipe will do as well as a file.
fn is_script(platform: &Platform, path: &Path) -> bool {
    platform.files.kind(path).is_some_and(|kind| kind != FileKind::Folder)
}

fn no_script(platform: &Platform, name: &str) -> Error {
    let files = available(platform);
    let names = files.keys().filter_map(|file| Some(file.rsplit_once('.')?.0));
    Error::new(format!("there is no script {name}"))
        .suggesting(nearest(name, names))
        .with_help(terminal_or_page("`cardsh run` lists the scripts", "it may be under Files"))
}

fn bundled(file: &str) -> Option<Source> {
    Some(Source::new(file, BUNDLED.get_file(file)?.contents_utf8()?))
}

/// Each script's file name, with the first line of its opening comment. The user's own come out on top.
pub fn available(platform: &Platform) -> BTreeMap<String, String> {
    let files = &platform.files;
    let ours = BUNDLED.files().filter_map(|file| bundled(file.path().to_str()?));
    let paths = folders(platform).into_iter().rev().filter_map(|it| files.list(&it).ok()).flatten();
    let theirs = paths
        .filter(|path| Language::of_file(path).is_some() && files.is_file(path))
        .filter_map(|path| Source::read(files, &path).ok());
    let scripts = ours.chain(theirs).filter(|script| !is_test_file(Path::new(&script.name)));
    let described = scripts.filter_map(|script| {
        let first = script.text.lines().find(|line| !line.starts_with("#!"));
        let comment = first.filter(|line| line.starts_with(['/', ';']));
        let about = comment.unwrap_or("").trim_start_matches(['/', ';', '!', ' ']).to_owned();
        Some((Path::new(&script.name).file_name()?.to_str()?.to_owned(), about))
    });
    described.collect()
}

pub fn listing(platform: &Platform) -> Text {
    let scripts = available(platform);
    let width = scripts.keys().map(|file| file.chars().count()).max().unwrap_or(0);
    let lines = scripts.iter().map(|(file, about)| {
        Text::styled(Style::Strong, format!("{file:width$}  ")).with(Style::Plain, about)
    });
    let advice = "\nRun one with `cardsh run NAME`. Your own go in ./scripts, or in scripts/ in the data folder.";
    Text::join(lines.chain([Text::styled(Style::Faint, advice)]), "\n")
}
