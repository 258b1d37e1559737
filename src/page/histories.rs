//! Bringing in hand histories, from several files or zips at once.

use std::path::PathBuf;

use super::protocol::{self, HistoriesPreview, Receipt, Upload};
use super::{PASSING, Page, Result, folder, hand_figures, log, wire};
use crate::histories::{self, ReadOptions, Reader, holds_histories};
use crate::import::online::{Outcome, Storing, Verdict};
use crate::keeper::Written;
use crate::platform::Writing;
use crate::report::{Console, Text, count_of};
use crate::shell::Error;
use crate::track::{self, refusal, refuse};

impl Page {
    /// Nothing if none of the files is a history.
    pub(super) fn preview_histories(&self, upload: Upload) -> Result<Option<HistoriesPreview>> {
        let (whole, files) = self.unpack(&upload)?;
        if !files.iter().any(|file| holds_histories(self.files(), file)) {
            return Ok(None);
        }

        self.keep(|keeper| {
            let read = match keeper.read_histories(&whole, upload.player, &mut |_| ()) {
                Ok(read) => read,
                Err(histories::Error::SeveralHeroes { names, .. }) => {
                    return Ok(Some(HistoriesPreview::Whose { names }));
                }
                Err(error) => return Err(as_refusal(error)),
            };
            let outcome = keeper.import_histories(&read, Storing::Never)?.value.outcome();
            Ok(Some(self.preview_of(&outcome)))
        })
    }

    fn preview_of(&self, outcome: &Outcome) -> HistoriesPreview {
        let shown = |text: Text| self.naming_uploads(wire::text(&text));
        let doubts: Vec<_> = outcome.doubts().into_iter().map(Text::plain).map(shown).collect();
        // Hands without their summary are a doubt, and their bounties are kept for when it comes.
        let has_news = outcome.hands + outcome.tournaments + outcome.corrected + doubts.len() > 0;
        HistoriesPreview::Read { summary: shown(outcome.to_text()), doubts, has_news }
    }

    /// `is_accepted` says that the person has seen the doubts.
    pub(super) fn store_histories(&self, upload: Upload, is_accepted: bool) -> Result<Receipt> {
        let (whole, _) = self.unpack(&upload)?;
        let storing = Storing::of(false, is_accepted);

        self.keep(|keeper| {
            let read = keeper.read_histories(&whole, upload.player, &mut |_| ());
            let written = keeper.import_histories(&read.map_err(as_refusal)?, storing)?;
            match written.value {
                Verdict::Done(value) => Ok(log::stored(Written { value, change: written.change })),
                Verdict::InDoubt(_) => refuse!(
                    "nothing was imported, as the log has changed since this was shown: choose the \
                     files again"
                ),
            }
        })
    }

    /// Of all the cash hands in the files, whether the log has them or not.
    pub(super) fn figures_of_histories(&self, upload: Upload) -> Result<Vec<protocol::Block>> {
        let (whole, _) = self.unpack(&upload)?;

        self.keep(|keeper| {
            let zone = keeper.now()?.time_zone().clone();
            let options = ReadOptions {
                player: upload.player,
                zone: zone.clone(),
                wants_worth: true,
                wants_summaries: false,
            };
            let document = Reader::open(self.files(), &whole, options)
                .and_then(|reader| hand_figures::document(reader, &zone));
            Ok(wire::document(&document.map_err(as_refusal)?, self.screen.width()))
        })
    }

    /// Makes files of the request's bytes. Gives the one path that holds them all, and each one's.
    fn unpack(&self, Upload { sizes, .. }: &Upload) -> Result<(PathBuf, Vec<PathBuf>)> {
        let folder = self.home.join(PASSING).join(count_of(sizes.len(), "file"));
        let mut rest = &self.upload[..];
        let mut files = Vec::new();

        for (name, size) in sizes {
            let name = folder::plain_name(name)?;
            let mut path = if sizes.len() == 1 { self.passing(name)? } else { folder.join(name) };
            // Files from two folders may have one name.
            if files.contains(&path) {
                path = folder.join(files.len().to_string()).join(name);
            }

            let cut_short = || Error::new(format!("{name} was cut short: choose it again"));
            let bytes = rest.split_off(..*size).ok_or_else(cut_short)?;
            self.files().make_folder_for(&path)?;
            self.files().for_keeping_logs().write(&path, bytes, Writing::Replace)?;
            files.push(path);
        }

        let whole = if let [only] = &files[..] { only.clone() } else { folder };
        Ok((whole, files))
    }
}

fn as_refusal(error: histories::Error) -> track::Error {
    match error {
        histories::Error::Stopped(stop) => stop.into(),
        _ => refusal!("{error}"),
    }
}
