//! Whose hands these are.

use super::deal::Deal;
use super::scan::text_of;
use super::{Error, Result, Site};

/// So many are named in the question.
const MOST_NAMES: usize = 20;

pub struct Heroes {
    /// The one that the user has named.
    player: Option<String>,
    /// Otherwise, those who were dealt cards at each site.
    found: [Vec<String>; 2],
}

impl Heroes {
    pub fn new(player: Option<String>) -> Self {
        Self { player, found: Default::default() }
    }

    /// The index of the hero's seat, if they played in the hand.
    pub fn seat_in(&mut self, site: Site, deal: &Deal) -> Option<usize> {
        let mut playing = deal.seats.iter().enumerate().filter(|(_, seat)| seat.is_playing);
        if let Some(player) = &self.player {
            let exact = playing.clone().find(|(_, seat)| seat.name == player.as_bytes());
            let found = exact.or_else(|| playing.find(|(_, seat)| is_called(seat.name, player)));
            return found.map(|(index, _)| index);
        }

        let mut hero = None;
        for (index, seat) in playing {
            // GGPoker deals others' cards face up in some games, but always calls the hero Hero.
            if seat.is_dealt_to
                && (site != Site::GGPoker || seat.name == b"Hero" || !has_hero(deal))
            {
                self.note(site, seat.name);
                hero = Some(index);
            }
        }
        hero
    }

    /// Whether a summary is the hero's, by the name in it if it has one.
    pub fn admit(&mut self, site: Site, name: Option<&str>) -> bool {
        let Some(name) = name else { return true };
        if let Some(player) = &self.player {
            return is_called(name.as_bytes(), player);
        }
        self.note(site, name.as_bytes());
        true
    }

    pub fn name_at(&self, site: Site) -> Option<&str> {
        self.player.as_ref().or(self.found[site as usize].first()).map(String::as_str)
    }

    fn note(&mut self, site: Site, name: &[u8]) {
        let found = &mut self.found[site as usize];
        if found.len() < MOST_NAMES && !found.iter().any(|known| is_called(name, known)) {
            found.push(text_of(name));
        }
    }

    pub fn are_several(&self) -> bool {
        self.found.iter().any(|names| names.len() > 1)
    }

    /// Several at one site are a question.
    pub fn check(&self) -> Result<()> {
        for site in [Site::PokerStars, Site::GGPoker] {
            let names = &self.found[site as usize];
            if names.len() > 1 {
                return Err(Error::SeveralHeroes { site, names: names.clone() });
            }
        }
        Ok(())
    }
}

fn has_hero(deal: &Deal) -> bool {
    deal.seats.iter().any(|seat| seat.name == b"Hero")
}

/// In any letter case, and in either encoding.
fn is_called(written: &[u8], name: &str) -> bool {
    written.eq_ignore_ascii_case(name.as_bytes())
        || (!written.is_ascii()
            && !name.is_ascii()
            && text_of(written).to_lowercase() == name.to_lowercase())
}
