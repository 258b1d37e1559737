//! The reader from outside, on made-up histories.

mod files;
mod hands;
mod properties;
mod summaries;

use std::path::Path;

use jiff::tz::TimeZone;

use super::{Findings, OnlineHand, ReadOptions, Reader, Result, Why};
use crate::platform::{Files, Writing, native};

/// Wren loses 100 with aces, all in before the flop.
const ALL_IN: &str = "\
PokerStars Hand #7001:  Hold'em No Limit ($0.50/$1.00 USD) - 2026/07/06 20:00:00 CET [2026/07/06 14:00:00 ET]
Table 'Elm' 6-max Seat #1 is the button
Seat 1: wren ($100 in chips)
Seat 2: otter 9 ($80 in chips)
Seat 3: moss ($120 in chips)
otter 9: posts small blind $0.50
moss: posts big blind $1
*** HOLE CARDS ***
Dealt to wren [As Ad]
wren: raises $2 to $3
otter 9: folds
moss: raises $117 to $120 and is all-in
wren: calls $97 and is all-in
Uncalled bet ($20) returned to moss
*** FLOP *** [Kh 7c 2h]
*** TURN *** [Kh 7c 2h] [9c]
*** RIVER *** [Kh 7c 2h 9c] [4h]
*** SHOW DOWN ***
moss: shows [Ks Kd] (three of a kind, Kings)
wren: shows [As Ad] (a pair of Aces)
moss collected $198 from pot
*** SUMMARY ***
Total pot $200.50 | Rake $2.50
Board [Kh 7c 2h 9c 4h]
Seat 1: wren (button) showed [As Ad] and lost with a pair of Aces
Seat 2: otter 9 (small blind) folded before Flop
Seat 3: moss (big blind) showed [Ks Kd] and won ($198) with three of a kind, Kings
";

fn read_path(
    files: &Files,
    path: &Path,
    player: Option<&str>,
) -> Result<(Vec<OnlineHand>, Findings)> {
    let options = ReadOptions {
        player: player.map(str::to_owned),
        zone: TimeZone::UTC,
        wants_worth: true,
        wants_summaries: true,
    };
    let mut reader = Reader::open(files, path, options)?;

    let mut hands = Vec::new();
    while let Some(hand) = reader.next_hand()? {
        hands.push(hand);
    }
    assert_eq!(reader.progress().done, reader.progress().total);
    Ok((hands, reader.finish()))
}

/// From a file that is only in memory.
fn read_as(bytes: impl AsRef<[u8]>, player: Option<&str>) -> Result<(Vec<OnlineHand>, Findings)> {
    let mut files = native::platform().files;
    files.overlay();
    let path = Path::new("made-up.txt");
    files.write(path, bytes.as_ref(), Writing::Replace).unwrap();
    read_path(&files, path, player)
}

fn read(bytes: impl AsRef<[u8]>) -> (Vec<OnlineHand>, Findings) {
    read_as(bytes, None).unwrap()
}

#[track_caller]
fn hand_of(player: &str, text: impl AsRef<[u8]>) -> OnlineHand {
    let (mut hands, findings) = read_as(text, Some(player)).unwrap();
    assert_eq!(hands.len(), 1, "{findings:?}");
    hands.remove(0)
}

fn reasons(bytes: impl AsRef<[u8]>) -> Vec<Why> {
    read(bytes).1.left_out.iter().map(|it| it.why).collect()
}

/// With each of the parts replaced wherever it is. All must be there.
#[track_caller]
fn changed(text: &str, changes: &[(&str, &str)]) -> String {
    let mut text = text.to_owned();
    for (part, new) in changes {
        assert!(text.contains(part), "{part}");
        text = text.replace(part, new);
    }
    text
}
