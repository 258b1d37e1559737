//! The solver against a search of every line of play, which shares none of its code.

use super::*;
use crate::games::cards::Rank;
use crate::games::random::Random;
use crate::games::skat::{Deal, deck};
use crate::guard::{Interrupt, Limits};

/// The declarer's points; in Null, minus the declarer's tricks.
fn brute_force(
    game: Game,
    hands: &mut [Vec<Card>; 3],
    declarer: usize,
    player: usize,
    trick: &[(usize, Card)],
) -> i32 {
    let trumps = game.trumps();
    let suit = |card: &Card| (!trumps.contains(card)).then_some(card.suit);
    if let [(_, led), _, _] = trick {
        let power = |(_, card): &&(usize, Card)| match trumps.iter().position(|it| it == card) {
            Some(place) => 1000 - place as i32,
            None if suit(card) != suit(led) => -1,
            None if game == Game::Null => card.rank as i32,
            None => 20 * card.points() + card.rank as i32,
        };
        let winner = trick.iter().max_by_key(power).unwrap().0;
        let worth =
            if game == Game::Null { -1 } else { trick.iter().map(|(_, card)| card.points()).sum() };
        return i32::from(winner == declarer) * worth
            + brute_force(game, hands, declarer, winner, &[]);
    }
    let follows = |card: &Card| trick.first().is_some_and(|(_, led)| suit(led) == suit(card));
    let must_follow = hands[player].iter().any(follows);
    let places: Vec<usize> = (0..hands[player].len())
        .filter(|&at| !must_follow || follows(&hands[player][at]))
        .collect();
    let outcomes = places.into_iter().map(|at| {
        let card = hands[player].remove(at);
        let outcome = brute_force(
            game,
            hands,
            declarer,
            (player + 1) % 3,
            &[trick, &[(player, card)]].concat(),
        );
        hands[player].insert(at, card);
        outcome
    });
    if player == declarer { outcomes.max() } else { outcomes.min() }.unwrap_or(0)
}

#[test]
fn short_endings_come_out_as_by_brute_force() {
    let mut random = Random::seeded(1);
    // One solver for all, so that a wrong entry in its table would show too.
    let mut solver = Solver::default();
    for turn in 0..600 {
        let mut cards = deck().to_vec();
        // Few suits make for long ones, and for endings that resemble each other.
        cards.retain(|card| card.rank == Rank::Jack || card.suit as usize >= turn % 3);
        random.shuffle(&mut cards);
        let size = if turn % 4 == 0 { 4 } else { 3 };
        let dealt = [0, 1, 2].map(|seat| &cards[seat * size..][..size]);
        let open =
            OpenGame { game: Game::ALL[random.below(6)], hands: dealt, declarer: random.below(3) };
        let right = brute_force(open.game, &mut dealt.map(<[Card]>::to_vec), open.declarer, 0, &[]);
        match open.game {
            Game::Null => assert_eq!(solver.wins_null(&open), Ok(right == 0), "{dealt:?}"),
            game => assert_eq!(solver.points(&open), Ok(right), "{game} {dealt:?}"),
        }
    }
}

#[test]
fn an_interrupt_stops_it_and_spoils_nothing() {
    let deal = Deal::seeded(3);
    let open = OpenGame {
        game: Game::Grand,
        hands: [0, 1, 2].map(|seat| &deal.hands[seat][..7]),
        declarer: 0,
    };
    let interrupt = Interrupt::default();
    let mut solver = Solver::default();
    let stopped = crate::platform::native::platform().watch(Limits::default(), &interrupt, || {
        interrupt.raise();
        solver.points(&open)
    });
    assert_eq!(stopped, Err(Stop::Interrupted));
    assert_eq!(solver.points(&open), Solver::default().points(&open));
}
