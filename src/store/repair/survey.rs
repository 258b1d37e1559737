//! Which of a file's pages belong to the log, and which of its tables and indexes are complete.
//!
//! A page that is no longer in use may still hold rows that were undone, so being readable is not
//! enough. The log's checksum decides where it can: rows that add up to it are all there, and right.

use std::collections::{BTreeSet, HashSet};

use super::pages::{Image, Page};
use super::record::Shape;
use crate::guard;
use crate::track::Result;

/// No sound tree is nearly as deep.
const MOST_DEPTH: usize = 30;

pub struct Survey {
    /// By their numbers.
    pub pages: Vec<Page>,
    /// The pages that are in use.
    pub live: BTreeSet<usize>,
    /// Those that may be in use or not.
    pub doubtful: BTreeSet<usize>,
    /// The tables and indexes of which no page and no row is missing.
    pub complete: HashSet<Shape>,
    /// The leaves of `versions`, in the order of their keys, up to the first gap.
    pub leading_versions: Vec<usize>,
    /// The pages that a tree points to, but that are not whole.
    pub faulty: Vec<usize>,
    /// Whether the live rows add up to the log's checksum.
    pub is_proven: bool,
}

impl Survey {
    pub fn of(image: Image) -> Result<Self> {
        let mut pages = Vec::new();
        for number in 0..=image.page_count() {
            guard::check()?;
            pages.push(image.page(number));
        }

        let mut survey = Self {
            pages,
            live: BTreeSet::new(),
            doubtful: BTreeSet::new(),
            complete: HashSet::new(),
            leading_versions: Vec::new(),
            faulty: Vec::new(),
            is_proven: false,
        };
        for (shape, name) in Shape::ALL {
            if let Some(root) = survey.root(shape, image.root_of(name)) {
                survey.complete.insert(shape);
                survey.walk(shape, root, 0);
            }
        }

        survey.add_unreached(image.free_pages());
        Ok(survey)
    }

    /// Where the first page is no help, the roots are still the pages that were made first.
    fn root(&self, shape: Shape, named: Option<usize>) -> Option<usize> {
        let shape_at = |number: usize| self.pages.get(number).map(|page| page.shape);
        let fitting = named.filter(|&it| shape_at(it) == Some(Some(shape)));
        let early = (2..2 + Shape::ALL.len()).find(|&it| shape_at(it) == Some(Some(shape)));

        // An empty or a damaged root has no shape.
        let shapeless = named.filter(|&it| shape_at(it) == Some(None));
        fitting.or(shapeless).or(early)
    }

    fn walk(&mut self, shape: Shape, number: usize, depth: usize) {
        // Only a root can be empty, and so without a shape.
        let fits = self.pages.get(number).is_some_and(|page| match page.shape {
            Some(own) => own == shape,
            None => depth == 0 || !page.is_whole,
        });
        if !fits || depth > MOST_DEPTH || !self.live.insert(number) {
            self.complete.remove(&shape);
            return;
        }

        let page = &self.pages[number];
        if !page.is_whole {
            self.complete.remove(&shape);
            self.faulty.push(number);
        }
        if shape == Shape::Versions && page.children.is_empty() && self.complete.contains(&shape) {
            self.leading_versions.push(number);
        }

        for child in page.children.clone() {
            self.walk(shape, child, depth + 1);
        }
    }

    /// Decides about the pages that no tree leads to, as happens below a page that is lost.
    fn add_unreached(&mut self, free: Option<HashSet<usize>>) {
        let all: BTreeSet<usize> = (2..self.pages.len()).collect();
        let mut in_use = all.clone();
        in_use.retain(|number| free.as_ref().is_none_or(|free| !free.contains(number)));

        // The trees may be at fault, or the list of free pages.
        let candidates = [&self.live, &in_use, &all];
        let proven = candidates.into_iter().find(|it| self.balance(it) == Some(0)).cloned();
        if let Some(proven) = proven {
            self.live = proven;
            self.is_proven = true;
            return;
        }

        if free.is_some() && self.live.is_subset(&in_use) {
            self.live = in_use;
        } else {
            self.live.retain(|number| in_use.contains(number));
            self.doubtful = &all - &self.live;
        }
    }

    /// Zero if the pages' rows add up to the checksum. None if that is not among them.
    pub fn balance(&self, numbers: &BTreeSet<usize>) -> Option<i64> {
        let mut has_sum = false;
        let mut balance = 0_i64;
        for record in numbers.iter().flat_map(|&number| self.pages[number].records()) {
            has_sum |= record.stored_sum().is_some();
            balance = balance.wrapping_add(record.share());
        }
        has_sum.then_some(balance)
    }
}
