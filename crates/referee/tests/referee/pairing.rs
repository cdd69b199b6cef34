use std::collections::HashSet;

use deepsix_protocol::PlayerId;
use deepsix_referee::pairing::{Candidate, pair};
use proptest::prelude::*;
use uuid::Uuid;

const NOW: i64 = 1_000_000;

fn player(index: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(index as u128))
}

/// Settled players, from their ratings and the seconds that they have waited.
fn queue(tickets: &[(f64, i64)]) -> Vec<Candidate> {
    let candidate = |(index, &(rating, waited)): (usize, &(f64, i64))| Candidate {
        player: player(index),
        rating,
        deviation: 60.0,
        since: NOW - waited * 1000,
        last_opponent: None,
        suspect: false,
    };
    tickets.iter().enumerate().map(candidate).collect()
}

fn pairs(candidates: &[Candidate]) -> Vec<[usize; 2]> {
    pair(candidates, &HashSet::new(), NOW)
}

#[test]
fn close_ratings_long_waits_and_fresh_opponents_are_preferred() {
    assert_eq!(pairs(&queue(&[(1400.0, 0), (1500.0, 0), (1520.0, 0)])), [[1, 2]]);
    assert_eq!(pairs(&queue(&[(1400.0, 30), (1500.0, 0), (1520.0, 0)])), [[0, 1]]);
    let mut met_before = queue(&[(1400.0, 0), (1500.0, 0), (1520.0, 0)]);
    met_before[2].last_opponent = Some(player(1));
    assert_eq!(pairs(&met_before), [[0, 1]]);
    assert_eq!(pairs(&met_before[1..]), [[0, 1]]);
}

#[test]
fn the_gap_allowed_grows_with_waiting_and_with_both_deviations() {
    let meet = |gap: f64, waited, deviations: [f64; 2]| {
        let mut two = queue(&[(1000.0, waited), (1000.0 + gap, 0)]);
        [two[0].deviation, two[1].deviation] = deviations;
        !pairs(&two).is_empty()
    };
    assert!(!meet(300.0, 0, [60.0; 2]) && meet(300.0, 20, [60.0; 2]) && meet(300.0, 0, [60.0, 350.0]));
    assert!(!meet(2000.0, 59, [60.0; 2]) && meet(2000.0, 60, [60.0; 2]) && meet(2000.0, 0, [110.0; 2]));
}

#[test]
fn a_suspect_meets_others_only_when_they_have_waited_and_have_nobody_else() {
    let with_suspect = |tickets: &[(f64, i64)]| {
        let mut candidates = queue(tickets);
        candidates[0].suspect = true;
        pairs(&candidates)
    };
    assert!(with_suspect(&[(1500.0, 300), (1500.0, 59)]).is_empty());
    assert_eq!(with_suspect(&[(1500.0, 300), (1500.0, 60)]), [[0, 1]]);
    assert_eq!(with_suspect(&[(1500.0, 300), (1500.0, 60), (2500.0, 0)]), [[1, 2]]);
}

fn any_queue(most: usize) -> impl Strategy<Value = Vec<Candidate>> {
    let ticket = ((500.0..2500.0, 0..70i64), 45.0..200.0, 0..most, prop::bool::weighted(0.1));
    prop::collection::vec(ticket, 0..most).prop_map(|tickets| {
        let mut candidates = queue(&tickets.iter().map(|ticket| ticket.0).collect::<Vec<_>>());
        for (candidate, (_, deviation, last, suspect)) in candidates.iter_mut().zip(tickets) {
            candidate.deviation = deviation;
            candidate.last_opponent = Some(player(last));
            candidate.suspect = suspect;
        }
        candidates
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn each_plays_once_and_only_with_one_who_fits(
        candidates in any_queue(250),
        blocks in prop::collection::hash_set((0..20usize, 0..20usize), 0..150),
    ) {
        let blocks: HashSet<_> = blocks.into_iter().map(|(a, b)| (player(a), player(b))).collect();
        let mut seen = HashSet::new();
        for [a, b] in pair(&candidates, &blocks, NOW) {
            prop_assert!(seen.insert(a) && seen.insert(b));
            prop_assert!(!blocks.contains(&(player(a), player(b))) && !blocks.contains(&(player(b), player(a))));
            prop_assert_eq!(pairs(&[candidates[a], candidates[b]]).len(), 1);
        }
    }

    #[test]
    fn no_two_who_fit_are_left_waiting(candidates in any_queue(250)) {
        let paired: HashSet<usize> = pairs(&candidates).into_iter().flatten().collect();
        let left: Vec<_> = (0..candidates.len()).filter(|index| !paired.contains(index)).collect();
        for (place, &a) in left.iter().enumerate() {
            for &b in &left[place + 1..] {
                prop_assert!(pairs(&[candidates[a], candidates[b]]).is_empty());
            }
        }
    }
}
