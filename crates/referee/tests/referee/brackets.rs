//! A knockout, from its draw to its winner.

use std::collections::{HashMap, HashSet};

use deepsix_protocol::{MatchId, PlayerId, TieDecision};
use deepsix_referee::{
    time::MINUTE,
    tournament::{
        GameResult::{self, *},
        bracket::{Bracket, Presence},
    },
};
use deepsix_rules::Seat;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use uuid::Uuid;

const RESULTS: [[GameResult; 2]; 7] = [
    [Won, Lost],
    [Lost, Won],
    [Drawn, Drawn],
    [Void, Void],
    [Forfeited, StoodUp],
    [StoodUp, Forfeited],
    [Forfeited, Forfeited],
];

fn player(seed: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(seed as u128))
}

fn draw(size: usize, best_of: u8) -> Bracket {
    Bracket::draw((0..size).map(player).collect(), best_of).unwrap()
}

/// Plays the next battle of a bracket of two, and returns who opened it.
fn play(bracket: &mut Bracket, results: [GameResult; 2]) -> Seat {
    let (fixture, id) = (bracket.call(|_| Presence::Free, 0)[0], MatchId::random());
    let opener = bracket.opener(&fixture, Seat::One);
    bracket.begin(&fixture, id);
    bracket.count(id, results, [false; 2]);
    opener
}

fn call(bracket: &mut Bracket, presence: [Presence; 2], minutes: i64) -> Option<(Seat, TieDecision)> {
    bracket.call(|id| presence[usize::from(id != player(0))], minutes * MINUTE);
    decision(bracket)
}

fn decision(bracket: &Bracket) -> Option<(Seat, TieDecision)> {
    bracket.rounds()[0][0].decision
}

#[test]
fn the_top_seeds_get_the_byes_and_meet_last() {
    let seeds =
        |bracket: &Bracket, round: usize| -> Vec<_> { bracket.rounds()[round].iter().map(|tie| tie.seeds).collect() };
    let five = draw(5, 1);
    assert_eq!(seeds(&five, 0), [[Some(0), None], [Some(3), Some(4)], [Some(1), None], [Some(2), None]]);
    assert_eq!(seeds(&five, 1), [[Some(0), None], [Some(1), Some(2)]]);
    assert!([1, 257].iter().all(|&size| Bracket::draw((0..size).map(player).collect(), 1).is_none()));
}

#[test]
fn the_opener_alternates_and_a_replay_keeps_its_own() {
    let mut bracket = draw(2, 3);
    let openers = [[Lost, Won], [Void, Void], [Won, Lost], [Lost, Won]].map(|results| play(&mut bracket, results));
    assert_eq!(openers, [Seat::One, Seat::Zero, Seat::Zero, Seat::One]);
    assert_eq!((decision(&bracket), bracket.winner()), (Some((Seat::One, TieDecision::Battles)), Some(player(1))));
}

#[test]
fn after_three_replays_the_higher_seed_goes_on() {
    let mut bracket = draw(2, 1);
    for results in [[Drawn, Drawn], [Void, Void], [Drawn, Drawn], [Drawn, Drawn]] {
        assert_eq!(decision(&bracket), None);
        play(&mut bracket, results);
    }
    assert_eq!(decision(&bracket), Some((Seat::Zero, TieDecision::Seed)));
}

#[test]
fn one_who_is_not_ready_forfeits_the_whole_tie() {
    let mut bracket = draw(2, 5);
    play(&mut bracket, [Won, Lost]);
    play(&mut bracket, [Forfeited, StoodUp]);
    assert_eq!(decision(&bracket), Some((Seat::One, TieDecision::Forfeit)));
}

#[test]
fn three_minutes_offline_forfeit_and_a_return_or_an_outage_starts_them_afresh() {
    use Presence::*;
    let mut bracket = draw(2, 1);
    for (presence, minutes) in [([Offline, Busy], 0), ([Busy, Busy], 2), ([Offline, Busy], 3), ([Offline, Free], 5)] {
        assert_eq!(call(&mut bracket, presence, minutes), None);
    }
    assert_eq!(bracket.rounds()[0][0].deadline(), Some(6 * MINUTE));
    bracket.forget_waits();
    assert_eq!(call(&mut bracket, [Offline, Free], 60), None);
    assert_eq!(call(&mut bracket, [Offline, Free], 63), Some((Seat::One, TieDecision::Forfeit)));

    let mut deserted = draw(2, 1);
    call(&mut deserted, [Offline, Free], 0);
    let decisions = [1, 3, 4].map(|minutes| call(&mut deserted, [Offline, Offline], minutes));
    assert_eq!(decisions, [None, None, Some((Seat::Zero, TieDecision::Seed))]);
}

#[test]
fn one_who_is_in_another_battle_has_15_minutes() {
    let mut bracket = draw(2, 1);
    let decisions = [0, 14, 15].map(|minutes| call(&mut bracket, [Presence::Busy, Presence::Free], minutes));
    assert_eq!(decisions, [None, None, Some((Seat::One, TieDecision::Forfeit))]);
}

#[test]
fn a_blink_costs_nothing_late_in_a_wait_but_two_who_never_meet_cannot_stall() {
    use Presence::*;
    let mut bracket = draw(2, 1);
    for (presence, minutes) in [([Busy, Free], 0), ([Free, Offline], 15), ([Offline, Free], 17)] {
        assert_eq!(call(&mut bracket, presence, minutes), None);
    }
    assert_eq!(call(&mut bracket, [Free, Offline], 18), Some((Seat::Zero, TieDecision::Forfeit)));
}

/// A bracket that was stored by this release must stay readable.
#[test]
fn the_stored_form_is_read_back() {
    let stored = r#"{"best_of":3,"players":["00000000-0000-0000-0000-000000000000","00000000-0000-0000-0000-000000000001"],
        "rounds":[[{"seeds":[0,1],"wins":[0,1],"draws":0,"matches":[],"decision":null,"is_live":false,"replays":0,
        "first_opener":1,"wait":{"since":0,"absent_since":[0,null],"busy":[false,false]}}]]}"#;
    let mut bracket: Bracket = serde_json::from_str(stored).unwrap();
    assert_eq!(bracket.rounds()[0][0].deadline(), Some(3 * MINUTE));
    assert_eq!(play(&mut bracket, [Lost, Won]), Seat::Zero);
    assert_eq!(bracket.winner(), Some(player(1)));
}

/// A minute passes in each round of this, in which anyone may be anywhere, leave for good, or end a battle anyhow.
#[test]
fn every_bracket_ends_with_one_winner_whoever_leaves() {
    for size in 2..=256 {
        let mut rng = StdRng::seed_from_u64(size as u64);
        let mut bracket = draw(size, *[1, 3, 5].choose(&mut rng).unwrap());
        let flakiness = *[0.0, 0.05, 0.5, 1.0].choose(&mut rng).unwrap();
        let mut gone = HashSet::new();
        let mut live: Vec<(MatchId, [PlayerId; 2])> = Vec::new();
        let mut tally = HashMap::<PlayerId, (u32, u32)>::new();
        for minute in 0.. {
            assert!(minute < 2_000, "a bracket of {size} has stalled");
            if bracket.winner().is_some() {
                break;
            }
            let mut presence = HashMap::new();
            for id in bracket.awaited() {
                gone.extend(rng.random_bool(flakiness / 10.0).then_some(id));
                let elsewhere =
                    rng.random_bool(flakiness).then(|| *[Presence::Busy, Presence::Offline].choose(&mut rng).unwrap());
                presence
                    .insert(id, if gone.contains(&id) { Presence::Gone } else { elsewhere.unwrap_or(Presence::Free) });
            }
            for fixture in bracket.call(|id| presence[&id], minute * MINUTE) {
                let is_playing = |id| live.iter().any(|(_, players)| players.contains(id));
                assert!(!fixture.players.iter().any(is_playing), "one of {size} is in two battles at once");
                live.push((MatchId::random(), fixture.players));
                bracket.begin(&fixture, live[live.len() - 1].0);
            }
            for (id, players) in live.extract_if(.., |_| rng.random_bool(0.5)).collect::<Vec<_>>() {
                let results = *RESULTS[..if rng.random_bool(0.3) { 7 } else { 2 }].choose(&mut rng).unwrap();
                gone.extend(players.into_iter().filter(|_| rng.random_bool(flakiness / 10.0)));
                // The second count must change nothing.
                for _ in 0..2 {
                    bracket.count(id, results, players.map(|id| gone.contains(&id)));
                }
                for (id, result) in players.into_iter().zip(results) {
                    let (wins, games) = tally.entry(id).or_default();
                    *wins += u32::from(result == Won);
                    *games += u32::from(result.is_played());
                }
            }
        }
        assert!(live.is_empty());
        let placings = bracket.placings();
        let still_in: Vec<_> = placings.iter().filter(|each| each.rounds_short == 0).map(|each| each.player).collect();
        assert_eq!(still_in, [bracket.winner().unwrap()]);
        for placing in placings {
            assert_eq!((placing.score.points, placing.score.games), tally.remove(&placing.player).unwrap_or_default());
        }
        assert_eq!(serde_json::from_value::<Bracket>(serde_json::json!(bracket)).unwrap(), bracket);
    }
}
