//! Reading the files, and keeping of each hand what the log needs.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::tz::TimeZone;

use super::tournaments::identity;
use crate::histories::{self, Findings, Game, OnlineHand, PlayedFor, Progress, ReadOptions};
use crate::histories::{Reader, Series, Site, Stakes};
use crate::platform::Files;
use crate::store::Bounty;
use crate::track::online::Dealt;
use crate::track::words::quoted;
use crate::track::{Amount, Currency, refusal};

/// After so many hands, the progress is told.
const HANDS_BETWEEN_REPORTS: usize = 512;

pub(super) struct CashHand {
    pub site: Site,
    pub currency: Currency,
    pub sort: (Series, Game, Stakes),
    pub dealt: Dealt,
}

/// All that the files under one path hold for the log.
pub struct Histories {
    pub(super) name: String,
    pub(super) player: Option<String>,
    pub(super) zone: TimeZone,
    /// In the order of their sites, currencies and times.
    pub(super) cash: Vec<CashHand>,
    /// How many hands there are of each tournament.
    pub(super) tournament_hands: BTreeMap<(Site, i64), usize>,
    pub(super) bounties: Vec<Bounty>,
    /// How many hands.
    pub(super) play_money: usize,
    pub(super) findings: Findings,
}

impl Histories {
    /// `path` is a file, a zip or a folder. `zone` is the user's.
    pub fn read(
        files: &Files,
        path: &Path,
        player: Option<String>,
        zone: &TimeZone,
        on_progress: &mut dyn FnMut(Progress),
    ) -> histories::Result<Self> {
        let options = ReadOptions {
            player: player.clone(),
            zone: zone.clone(),
            wants_worth: false,
            wants_summaries: true,
        };
        let mut reader = Reader::open(files, path, options)?;

        let mut cash = Vec::new();
        let mut tournament_hands = BTreeMap::new();
        let mut bounties = Vec::new();
        let mut play_money = 0;
        for count in 1_usize.. {
            let Some(hand) = reader.next_hand()? else { break };
            match hand.played_for {
                PlayedFor::Cash(currency) => cash.push(CashHand::of(&hand, currency)),
                PlayedFor::Tournament { number, is_play_money: false } => {
                    *tournament_hands.entry((hand.id.site, number)).or_default() += 1;
                    bounties.extend(bounty_in(&hand, number));
                }
                _ => play_money += 1,
            }
            if count.is_multiple_of(HANDS_BETWEEN_REPORTS) {
                on_progress(reader.progress());
            }
        }
        cash.sort_unstable_by_key(|hand| (hand.site, hand.currency, hand.dealt.second));

        let findings = reader.finish();
        if let Some(why) = findings.refusal(path) {
            return Err(refusal!("{why}").into());
        }

        // It may be a slip in the name, which must not pass for a night without news.
        let has_none = findings.hands == 0 && findings.summaries.is_empty();
        if let Some(player) = player.as_ref().filter(|_| has_none && findings.passed_over > 0) {
            return Err(refusal!("{} played in none of these hands", quoted(player)).into());
        }

        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let zone = zone.clone();
        Ok(Self { name, player, zone, cash, tournament_hands, bounties, play_money, findings })
    }
}

impl CashHand {
    fn of(hand: &OnlineHand, currency: Currency) -> Self {
        let second = hand.time.as_second();
        Self {
            site: hand.id.site,
            currency,
            sort: (hand.id.series, hand.game, hand.stakes),
            dealt: Dealt { number: hand.id.number, second, cents: hand.net.cents() },
        }
    }
}

fn bounty_in(hand: &OnlineHand, tournament: i64) -> Option<Bounty> {
    (hand.bounties > Amount::ZERO).then(|| Bounty {
        tournament: identity(hand.id.site, tournament),
        hand: hand.id.number,
        amount: hand.bounties,
    })
}
