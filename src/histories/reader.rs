//! Going through all the histories under a path, with each hand once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::tz::TimeZone;

use super::cutting::{Cutter, Kind};
use super::deal::{self, Deal};
use super::error::MOST_MILLION_HANDS;
use super::header::{self, Headers};
use super::heroes::Heroes;
use super::left_out::Omissions;
use super::scan::Lines;
use super::seen::Seen;
use super::sources::{Progress, Sources};
use super::time::Zones;
use super::{Error, HandId, LeftOut, OnlineHand, Result, Site, Summary, Why, hero, summary, worth};
use crate::guard;
use crate::platform::Files;
use crate::platform::text::one_line;

pub struct ReadOptions {
    /// The hero. Without one, it is whoever is dealt cards.
    pub player: Option<String>,
    /// The user's, in which GGPoker's times are taken to be.
    pub zone: TimeZone,
    /// Whether all-ins are valued. If not, `worth` is `net`.
    pub wants_worth: bool,
    pub wants_summaries: bool,
}

/// What is known once all the files have been read.
#[derive(Debug)]
pub struct Findings {
    /// The latest copy of each, by site and number.
    pub summaries: Vec<Summary>,
    /// The doubts come first.
    pub left_out: Vec<LeftOut>,
    /// How many hands were given.
    pub hands: usize,
    /// Further copies of hands.
    pub repeated: usize,
    /// Hands and summaries without the hero, and summaries that were not wanted.
    pub passed_over: usize,
    /// The latter alone.
    pub unwanted_summaries: usize,
}

impl Findings {
    /// Why there is nothing to work with, if the path has no history of a kind that cardsh reads.
    pub fn refusal(&self, path: &Path) -> Option<String> {
        let has_own = self.hands + self.passed_over + self.summaries.len() > 0
            || self.left_out.iter().any(|it| !it.why.is_foreign());
        if has_own {
            return None;
        }

        let foreign: Vec<_> = self.left_out.iter().map(LeftOut::to_string).collect();
        let found = match foreign.is_empty() {
            true => "no hand histories".to_owned(),
            false => format!("only {}", foreign.join(" and ")),
        };
        Some(format!(
            "{} holds {found}: cardsh reads hold'em and Omaha from PokerStars and GGPoker, in \
             English. A script can read any other, with list_files, lines and matches",
            one_line(&path.to_string_lossy())
        ))
    }
}

pub struct Reader {
    files: Files,
    path: PathBuf,
    sources: Sources,
    cutter: Option<Cutter>,
    judge: Judge,
}

impl Reader {
    /// `path` is a file, a zip, or a folder with those inside it.
    pub fn open(files: &Files, path: &Path, options: ReadOptions) -> Result<Self> {
        Ok(Self {
            files: files.clone(),
            path: path.to_owned(),
            sources: Sources::open(files, path)?,
            cutter: None,
            judge: Judge::new(options),
        })
    }

    /// Each hand once, in the order of the files. Those for play money come too. A named player's
    /// hands under another site's name come last, since only the end shows that they are theirs.
    pub fn next_hand(&mut self) -> Result<Option<OnlineHand>> {
        let mut hand = self.next_of_any_hero()?;

        // The question names them all, so the rest is read first.
        while hand.is_some() && self.judge.heroes.are_several() {
            self.judge.wants_worth = false;
            hand = self.next_of_any_hero()?;
        }
        self.judge.heroes.check()?;
        Ok(hand)
    }

    fn next_of_any_hero(&mut self) -> Result<Option<OnlineHand>> {
        loop {
            let Some(cutter) = &mut self.cutter else {
                let Some(source) = self.sources.next_source()? else {
                    if !self.judge.turn_to_other_site() {
                        return Ok(None);
                    }
                    self.sources = Sources::open(&self.files, &self.path)?;
                    continue;
                };
                self.judge.begin_file(source.name);
                self.cutter = source.text.map(Cutter::new);
                if self.cutter.is_none() {
                    self.judge.leave_out_file(Why::ZipInZip);
                }
                continue;
            };

            match cutter.next_block() {
                Ok(Some((kind, text))) => {
                    if let Some(hand) = self.judge.take(kind, text)? {
                        return Ok(Some(hand));
                    }
                }
                Ok(None) => self.cutter = None,
                Err(cause) => return Err(self.sources.failure(&self.judge.file, cause)),
            }
        }
    }

    pub fn progress(&self) -> Progress {
        self.sources.progress()
    }

    pub fn finish(self) -> Findings {
        self.judge.finish()
    }
}

/// If it cannot be read: why, and in which file it is.
type SummaryCopy = std::result::Result<Summary, (Why, Rc<str>)>;

/// Decides what becomes of each block of text.
struct Judge {
    wants_worth: bool,
    wants_summaries: bool,
    zones: Zones,
    headers: Headers,
    heroes: Heroes,
    seen: Seen,
    /// Whole, but without the hero. Another copy may have been written for them.
    seen_without_hero: Seen,
    omissions: Omissions,
    /// A copy that can be read wins over one that cannot.
    summaries: BTreeMap<(Site, i64), SummaryCopy>,
    file: Rc<str>,
    is_file_left_out: bool,
    hands: usize,
    repeated: usize,
    /// At each site.
    passed_over: [usize; 2],
    unwanted_summaries: usize,
    /// The site for which the files are being read a second time.
    only_site: Option<Site>,
}

impl Judge {
    fn new(options: ReadOptions) -> Self {
        Self {
            wants_worth: options.wants_worth,
            wants_summaries: options.wants_summaries,
            zones: Zones::new(options.zone),
            headers: Headers::default(),
            heroes: Heroes::new(options.player),
            seen: Seen::default(),
            seen_without_hero: Seen::default(),
            omissions: Omissions::default(),
            summaries: BTreeMap::new(),
            file: "".into(),
            is_file_left_out: false,
            hands: 0,
            repeated: 0,
            passed_over: [0; 2],
            unwanted_summaries: 0,
            only_site: None,
        }
    }

    fn begin_file(&mut self, name: Rc<str>) {
        self.file = name;
        // The first reading has counted it.
        self.is_file_left_out = self.only_site.is_some();
    }

    /// Gives whether the files are to be read again.
    fn turn_to_other_site(&mut self) -> bool {
        let Some(site) = self.heroes.turn_to_other_site() else { return false };
        self.only_site = Some(site);
        self.passed_over[site as usize] = 0;
        true
    }

    fn leave_out_file(&mut self, why: Why) {
        if !self.is_file_left_out {
            self.is_file_left_out = true;
            self.omissions.count(why, &self.file, None);
        }
    }

    fn take(&mut self, kind: Kind, text: &[u8]) -> Result<Option<OnlineHand>> {
        guard::check()?;
        match kind {
            Kind::Hand(site) | Kind::Summary(site)
                if self.only_site.is_some_and(|only| only != site) => {}
            Kind::Hand(site) => return self.take_hand(site, text),
            Kind::Summary(site) if self.wants_summaries => self.take_summary(site, text),
            Kind::Summary(_) => self.unwanted_summaries += usize::from(self.only_site.is_none()),
            Kind::Foreign(why) => self.leave_out_file(why),
        }
        Ok(None)
    }

    fn take_hand(&mut self, site: Site, text: &[u8]) -> Result<Option<OnlineHand>> {
        let mut lines = Lines(text);
        let Some((id, rest)) = lines.next().and_then(|line| header::id(site, line)) else {
            return Ok(None);
        };
        let is_repeated = self.seen.contains(id);

        let header = self.headers.read(id, rest, &self.zones);
        let read = header.and_then(|header| Ok((Deal::read(header.terms, lines.0)?, header)));
        let (deal, header) = match read {
            Ok(read) => read,
            Err(_) if is_repeated || self.seen_without_hero.contains(id) => return Ok(None),
            Err(why) => {
                self.leave_out_hand(id, deal::diagnose(text, why));
                return Ok(None);
            }
        };
        self.omissions.note_whole(id);

        // A copy is looked at too, since it may be that of a second hero at the same table.
        let Some(seat) = self.heroes.seat_in(site, &deal) else {
            self.seen_without_hero.insert(id);
            self.passed_over[site as usize] += 1;
            return Ok(None);
        };
        if is_repeated {
            self.repeated += 1;
            return Ok(None);
        }

        let Some(mut hand) = hero::view(&header, &deal, seat) else {
            self.leave_out_hand(id, Why::Unreadable);
            return Ok(None);
        };
        if self.wants_worth {
            hand.worth = worth::of_all_in(&deal, seat)?.unwrap_or(hand.worth);
        }

        self.seen.insert(id);
        self.hands += 1;
        if self.hands > MOST_MILLION_HANDS * 1_000_000 {
            return Err(Error::TooManyHands);
        }
        Ok(Some(hand))
    }

    fn leave_out_hand(&mut self, id: HandId, why: Why) {
        match why {
            Why::OtherLanguage(_) => self.leave_out_file(why),
            // No other copy can be any better.
            Why::Cancelled | Why::OtherGame(_) => {
                self.seen.insert(id);
                self.omissions.note_whole(id);
                self.omissions.count(why, &self.file, Some(id.to_string()));
            }
            _ => self.omissions.note_broken(id, why, &self.file),
        }
    }

    fn take_summary(&mut self, site: Site, text: &[u8]) {
        let Some(number) = summary::tournament_number(text) else { return };

        let copy = match summary::read(site, text, self.heroes.name_at(site), &self.zones) {
            Ok(Some(told)) if self.heroes.admit(site, told.hero.as_deref()) => Ok(told.summary),
            Ok(_) => {
                self.passed_over[site as usize] += 1;
                return;
            }
            Err(why) => Err((why, Rc::clone(&self.file))),
        };

        let is_better = match (&copy, self.summaries.get(&(site, number))) {
            (Ok(copy), Some(Ok(known))) => copy.is_later_than(known),
            (Err(_), Some(Ok(_))) => false,
            _ => true,
        };
        if is_better {
            self.summaries.insert((site, number), copy);
        }
    }

    fn finish(mut self) -> Findings {
        let mut summaries = Vec::new();
        for ((site, number), copy) in self.summaries {
            match copy {
                // One that names nobody is that of whoever has the files.
                Ok(_) if site == Site::GGPoker && self.heroes.is_opponent() => {
                    self.passed_over[site as usize] += 1;
                }
                Ok(summary) => summaries.push(summary),
                Err((why, file)) => self.omissions.count(why, &file, Some(number.to_string())),
            }
        }

        Findings {
            summaries,
            left_out: self.omissions.finish(),
            hands: self.hands,
            repeated: self.repeated,
            passed_over: self.passed_over.iter().sum::<usize>() + self.unwanted_summaries,
            unwanted_summaries: self.unwanted_summaries,
        }
    }
}
