//! Whose hands these are.

use super::deal::Deal;
use super::scan::text_of;
use super::{Error, Result, Site};

/// So many are named in the question.
const MOST_NAMES: usize = 20;

pub struct Heroes {
    /// The one that the user has named.
    player: Option<String>,
    /// Whether that player has played at each site.
    has_played: [bool; 2],
    /// Whether any history was written for that player, who is otherwise an opponent.
    is_own: bool,
    /// Those who were dealt cards at each site.
    found: [Vec<String>; 2],
}

impl Heroes {
    pub fn new(player: Option<String>) -> Self {
        Self { player, has_played: [false; 2], is_own: false, found: Default::default() }
    }

    /// The index of the hero's seat, if they played in the hand.
    pub fn seat_in(&mut self, site: Site, deal: &Deal) -> Option<usize> {
        let mut playing = deal.seats.iter().enumerate().filter(|(_, seat)| seat.is_playing);

        let mut dealt_to = None;
        for (index, seat) in playing.clone() {
            // GGPoker deals others' cards face up in some games, but always calls the hero Hero.
            if seat.is_dealt_to
                && (site != Site::GGPoker || seat.name == b"Hero" || !has_hero(deal))
            {
                self.note(site, seat.name);
                dealt_to = Some(index);
            }
        }
        let Some(player) = &self.player else { return dealt_to };

        let exact = playing.clone().find(|(_, seat)| seat.name == player.as_bytes());
        let (index, _) =
            exact.or_else(|| playing.find(|(_, seat)| is_called(seat.name, player)))?;
        self.has_played[site as usize] = true;
        self.is_own |= dealt_to == Some(index);
        Some(index)
    }

    /// Whether a summary is the hero's, by the name in it if it has one.
    pub fn admit(&mut self, site: Site, name: Option<&str>) -> bool {
        let Some(name) = name else { return true };
        self.note(site, name.as_bytes());

        let Some(player) = &self.player else { return true };
        let is_players = is_called(name.as_bytes(), player);
        self.has_played[site as usize] |= is_players;
        self.is_own |= is_players;
        is_players
    }

    pub fn name_at(&self, site: Site) -> Option<&str> {
        self.player.as_ref().or(self.found[site as usize].first()).map(String::as_str)
    }

    /// Whether the named player has only sat in the hands of others.
    pub fn is_opponent(&self) -> bool {
        self.has_played.contains(&true) && !self.is_own
    }

    /// People have another name at each site. So if the player is a hero at one, and never occurs at
    /// the other, the one hero there is the same person. Gives that site, and forgets the player.
    pub fn turn_to_other_site(&mut self) -> Option<Site> {
        let is_left =
            |site: &Site| !self.has_played[*site as usize] && self.found[*site as usize].len() == 1;
        let site = Site::ALL.into_iter().find(is_left).filter(|_| self.is_own)?;

        let hero = std::mem::take(&mut self.found[site as usize]);
        *self = Self::new(None);
        self.found[site as usize] = hero;
        Some(site)
    }

    fn note(&mut self, site: Site, name: &[u8]) {
        let found = &mut self.found[site as usize];
        if found.len() < MOST_NAMES && !found.iter().any(|known| is_called(name, known)) {
            found.push(text_of(name));
        }
    }

    pub fn are_several(&self) -> bool {
        self.player.is_none() && self.found.iter().any(|names| names.len() > 1)
    }

    /// Several at one site are a question.
    pub fn check(&self) -> Result<()> {
        for site in Site::ALL {
            let names = &self.found[site as usize];
            if self.player.is_none() && names.len() > 1 {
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
