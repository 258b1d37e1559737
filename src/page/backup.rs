//! A backup of everything: a log that also holds the files, so that any cardsh can merge it.

use std::path::{Component, Path, PathBuf};

use super::protocol::{Download, Receipt, TakenIn};
use super::receipt::Contents;
use super::{LOG, PASSING, Page, Result, wire};
use crate::builtins::RecordType;
use crate::keeper::Keeper;
use crate::report::{Style, Text, count_of};
use crate::store::{Logged, Repair};
use crate::track::{self, Error, StoreFault};
use crate::tutor::progress::{self, Progress};

/// The editors' unsaved texts, which only the screens understand.
const DRAFTS: &str = ".passing/drafts.json";

impl Page {
    pub(super) fn backup(&self, drafts: String) -> Result<Download> {
        self.migrate_progress();
        let mut files = vec![(DRAFTS.to_owned(), drafts.into_bytes())];
        for path in self.all_files()? {
            let name = path.strip_prefix(&self.home).unwrap_or(&path).to_string_lossy();
            files.extend(self.contents(&path)?.map(|bytes| (name.into(), bytes)));
        }
        let bytes = self.keep(|keeper| keeper.log().packed_with(&files))?;
        self.offer(&format!("cardsh-{}.db", self.options.platform.clock.now().date()), bytes)
    }

    /// Whether the request that has just ended found the log damaged.
    pub(super) fn has_found_damage(&self) -> bool {
        let Some(shell) = self.shell.get() else { return false };
        let found = shell.keep(|keeper| Ok(std::mem::take(&mut keeper.log().was_found_damaged)));
        found.unwrap_or(false)
    }

    pub(super) fn repair(&self) -> Result<Receipt> {
        let said = self.keep(|keeper| keeper.repair())?.in_words(Path::new(LOG));
        Ok(Receipt::of(&Text::plain(said), None))
    }

    /// Nothing that is here is replaced, but for a file in the log's place that cannot be repaired.
    pub(super) fn merge(&mut self, name: String) -> Result<TakenIn> {
        let path = self.uploaded(&name)?;
        let mut packed = self.keep(|keeper| keeper.log().files_in(&path))?;
        let drafts = packed.remove(DRAFTS).and_then(|it| String::from_utf8(it).ok());
        self.migrate_progress();
        let mut files = Vec::new();
        for (name, bytes) in packed {
            files.extend(self.taken_in(Path::new(&name), bytes)?);
        }
        let (mut said, change) = self.keep(|keeper| merge_or_restore(keeper, &path))?;
        if !files.is_empty() {
            let names = files.iter().map(|(it, _)| it.strip_prefix(&self.home).unwrap_or(it));
            let names = names.map(Path::to_string_lossy).collect::<Vec<_>>().join(", ");
            said.push(
                Style::Plain,
                format!("\nTook in {}: {names}.", count_of(files.len(), "file")),
            );
        }
        let is_news = change.is_some() || !files.is_empty();
        let change = is_news.then(|| self.replace(files, format!("the merge of {name}"), change));
        Ok(TakenIn {
            receipt: Receipt { said: wire::text(&said), change: change.transpose()? },
            drafts,
        })
    }

    /// Where a backup's file goes, and as what, unless it is here already. One that differs from
    /// the file of its name is kept beside that.
    fn taken_in(&self, name: &Path, bytes: Vec<u8>) -> Result<Option<(PathBuf, Contents)>> {
        let mut path = self.home.join(name);
        let is_inside = name.components().all(|it| matches!(it, Component::Normal(_)));
        if !is_inside || name.starts_with(PASSING) || self.files().is_protected(&path) {
            return Ok(None);
        }
        let is_progress = path.starts_with(progress::folder(&self.options.platform)?);
        loop {
            match self.contents(&path)? {
                Some(own) if own == bytes || name == Path::new("history") => return Ok(None),
                Some(own) if is_progress => {
                    return Ok(Progress::merged(&own, &bytes).map(|it| (path, Some(it))));
                }
                None if self.files().kind(&path).is_none() => return Ok(Some((path, Some(bytes)))),
                _ => path.set_file_name(format!(
                    "backup_{}",
                    path.file_name().unwrap_or_default().display()
                )),
            }
        }
    }
}

/// A damaged log is repaired first, since it may hold what is newer than the backup.
fn merge_or_restore(keeper: &Keeper, backup: &Path) -> track::Result<(Text, Option<Logged>)> {
    let mut said = Text::new();
    match keeper.repair() {
        Ok(Repair::NoLog | Repair::Sound) => {}
        Ok(repair) => said = Text::plain(repair.in_words(Path::new(LOG)) + "\n"),
        Err(Error::Store { fault: StoreFault::Foreign | StoreFault::Unreadable(_), .. }) => {
            let words = "The backup took the damaged log's place. That one is under Files.";
            return keeper.restore(backup).map(|_| (Text::plain(words), None));
        }
        Err(error) => return Err(error),
    }

    let merged = keeper.merge(backup)?;
    said.append(merged.value.view());
    Ok((said, merged.change))
}
