//! An arena's points and pairing.

use std::collections::HashSet;

use deepsix_protocol::PlayerId;
use deepsix_referee::tournament::{
    GameResult::{self, *},
    Score,
    arena::{Candidate, pair},
};
use proptest::{collection::vec, option, prelude::*};
use uuid::Uuid;

const NOW: i64 = 1_000_000;

fn player(place: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(place as u128))
}

/// Each has their last opponent's place, and the seconds since that battle.
fn field(last_battles: &[Option<(usize, i64)>]) -> Vec<Candidate> {
    let candidate = |(place, last): (usize, &Option<(usize, i64)>)| Candidate {
        player: player(place),
        last_opponent: last.map(|(opponent, _)| player(opponent)),
        idle_since: last.map(|(_, seconds)| NOW - seconds * 1000),
        stood_up: false,
    };
    last_battles.iter().enumerate().map(candidate).collect()
}

fn pairs(candidates: &[Candidate], blocks: &[(usize, usize)]) -> Vec<[usize; 2]> {
    let blocks = blocks.iter().map(|&(one, other)| (player(one), player(other))).collect();
    let mut pairs = pair(candidates, &blocks, NOW);
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    pairs
}

fn score(results: &[GameResult]) -> (u32, u32, u32) {
    let Score { points, games, streak } = results.iter().fold(Score::default(), |score, &result| score.after(result));
    (points, games, streak)
}

#[test]
fn points_are_doubled_after_two_straight_wins() {
    assert_eq!(score(&[Won, Won, Won, Won]), (12, 4, 4));
    assert_eq!(score(&[Won, Won, Drawn, Won]), (8, 4, 1));
    assert_eq!(score(&[Won, Drawn, Won, Lost, Won]), (7, 5, 1));
    assert_eq!(score(&[Won, Won, Forfeited, Won]), (6, 3, 1));
    assert_eq!(score(&[Won, StoodUp, Won, Void, Won]), (8, 3, 3));
}

#[test]
fn equal_points_go_to_fewer_games() {
    let key = |points, games| Score { points, games, streak: 0 }.sort_key();
    assert!(key(3, 900) < key(2, 1) && key(2, 1) < key(2, 2));
}

#[test]
fn neighbours_in_the_standings_meet_once_they_have_rested() {
    assert_eq!(pairs(&field(&[None; 6]), &[]), [[0, 1], [2, 3], [4, 5]]);
    assert_eq!(pairs(&field(&[Some((9, 5)), Some((9, 4)), None]), &[]), [[0, 2]]);
}

#[test]
fn the_odd_one_out_has_waited_least_and_was_not_stood_up() {
    let mut three = field(&[Some((9, 60)), Some((9, 6)), Some((9, 30))]);
    assert_eq!(pairs(&three, &[]), [[0, 2]]);
    three[1] = Candidate { idle_since: Some(NOW), stood_up: true, ..three[1] };
    assert_eq!(pairs(&three, &[]), [[0, 1]]);
}

#[test]
fn a_rematch_waits_15_seconds_and_for_there_to_be_nobody_else() {
    let two = |seconds| [Some((1, seconds)), Some((0, seconds))];
    assert!(pairs(&field(&two(14)), &[]).is_empty());
    assert_eq!(pairs(&field(&two(15)), &[]), [[0, 1]]);
    let with_a_third = |seconds| field(&[&two(60)[..], &[Some((9, seconds))]].concat());
    assert!(pairs(&with_a_third(2), &[]).is_empty());
    assert_eq!(pairs(&with_a_third(5), &[]), [[0, 2]]);
    assert_eq!(pairs(&with_a_third(2), &[(2, 0), (2, 1)]), [[0, 1]]);
}

#[test]
fn two_who_have_just_met_split_another_pair_rather_than_wait() {
    assert_eq!(pairs(&field(&[None, None, Some((3, 6)), Some((2, 6))]), &[]), [[0, 2], [1, 3]]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn nobody_is_paired_twice_or_with_a_block_and_no_two_who_suit_are_left(
        last_battles in vec(option::of((0..12_usize, 0..30_i64)), 0..12),
        blocks in vec((0..12_usize, 0..12_usize), 0..20),
    ) {
        let made = pairs(&field(&last_battles), &blocks);
        let paired: HashSet<_> = made.iter().flatten().copied().collect();
        prop_assert_eq!(paired.len(), 2 * made.len());

        let waited = |place: usize| last_battles[place].map_or(i64::MAX, |(_, seconds)| seconds);
        let has_just_met = |one: usize, other| last_battles[one].is_some_and(|(last, _)| last == other);
        let is_rematch = |one, other| has_just_met(one, other) || has_just_met(other, one);
        let is_blocked = |one, other| blocks.contains(&(one, other)) || blocks.contains(&(other, one));
        for &[one, other] in &made {
            prop_assert!(!is_blocked(one, other));
            let least_wait = if is_rematch(one, other) { 15 } else { 5 };
            prop_assert!(waited(one).min(waited(other)) >= least_wait);
        }
        let left: Vec<_> = (0..last_battles.len()).filter(|place| !paired.contains(place) && waited(*place) >= 5).collect();
        for (&one, &other) in left.iter().flat_map(|one| left.iter().map(move |other| (one, other))) {
            prop_assert!(one == other || is_blocked(one, other) || is_rematch(one, other), "{one} and {other} idle");
        }
    }
}
