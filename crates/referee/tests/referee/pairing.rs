use std::collections::HashSet;

use deepsix_protocol::PlayerId;
use deepsix_referee::pairing::{Candidate, Choice, Pairing, pair};
use proptest::prelude::*;
use uuid::Uuid;

const NOW: i64 = 1_000_000;

fn player(index: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(index as u128))
}

/// Settled players, from their ratings and the seconds that they have waited.
fn queue(tickets: &[(f64, i64)]) -> Vec<Candidate<'static>> {
    let candidate = |(index, &(rating, waited)): (usize, &(f64, i64))| Candidate {
        player: player(index),
        bot: false,
        choices: vec![Choice { ruleset: "classic", rating, deviation: 60.0 }],
        rated: true,
        or_casual: false,
        since: NOW - waited * 1000,
        last_opponent: None,
        suspect: false,
    };
    tickets.iter().enumerate().map(candidate).collect()
}

fn pairs(candidates: &[Candidate]) -> Vec<[usize; 2]> {
    pair(candidates, &HashSet::new(), NOW).iter().map(|pairing| pairing.tickets).collect()
}

/// Rated tickets that have waited that many seconds, from each one's rule sets and its ratings in them.
fn searching(waited: i64, tickets: &[&[(&'static str, f64)]]) -> Vec<Candidate<'static>> {
    let mut candidates = queue(&vec![(0.0, waited); tickets.len()]);
    for (candidate, ticket) in candidates.iter_mut().zip(tickets) {
        candidate.choices =
            ticket.iter().map(|&(ruleset, rating)| Choice { ruleset, rating, deviation: 60.0 }).collect();
    }
    candidates
}

fn described(candidates: &[Candidate]) -> Vec<String> {
    let describe = |Pairing { mut tickets, queue }: Pairing| {
        tickets.sort_unstable();
        format!("{tickets:?} {} {}", if queue.rated { "rated" } else { "casual" }, queue.ruleset)
    };
    pair(candidates, &HashSet::new(), NOW).into_iter().map(describe).collect()
}

#[test]
fn a_ticket_is_paired_once_in_the_set_that_gives_the_best_match() {
    let wide: &[_] = &[("classic", 1500.0), ("salvo", 1500.0)];
    let wanted_twice = searching(0, &[wide, &[("classic", 1560.0)], &[("salvo", 1510.0)]]);
    assert_eq!(described(&wanted_twice), ["[0, 2] rated salvo"]);
    assert_eq!(described(&searching(0, &[wide, &[("classic", 1600.0), ("salvo", 1520.0)]])), ["[0, 1] rated salvo"]);
    assert_eq!(described(&searching(0, &[wide, wide])), ["[0, 1] rated classic"]);
}

#[test]
fn a_rated_ticket_settles_for_the_weekly_event_only_for_want_of_a_rated_match() {
    let ticket = |rating| [("weekly", 1500.0), ("classic", rating)];
    assert_eq!(described(&searching(0, &[&ticket(1500.0), &ticket(1600.0)])), ["[0, 1] rated classic"]);
    assert_eq!(described(&searching(0, &[&ticket(1500.0), &ticket(2600.0)])), ["[0, 1] casual weekly"]);
}

#[test]
fn or_casual_meets_a_casual_ticket_after_20_seconds_unless_a_rated_one_will_do() {
    let outcome = |waited, or_casual, others: &[(f64, bool)]| {
        let mut candidates = queue(&[(1500.0, waited)]);
        candidates[0].or_casual = or_casual;
        for (index, &(rating, rated)) in others.iter().enumerate() {
            let other = queue(&[(rating, waited)]).remove(0);
            candidates.push(Candidate { player: player(index + 1), rated, or_casual: rated, ..other });
        }
        described(&candidates)
    };
    assert!(outcome(19, true, &[(1500.0, false)]).is_empty() && outcome(99, false, &[(1500.0, false)]).is_empty());
    assert_eq!(outcome(20, true, &[(2500.0, false)]), ["[0, 1] casual classic"]);
    assert_eq!(outcome(20, true, &[(1500.0, false), (1700.0, true)]), ["[0, 2] rated classic"]);
    assert!(outcome(59, true, &[(2500.0, true)]).is_empty());
    assert_eq!(outcome(60, true, &[(2500.0, true)]), ["[0, 1] rated classic"]);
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
        two.iter_mut().zip(deviations).for_each(|(candidate, deviation)| candidate.choices[0].deviation = deviation);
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

fn any_queue(most: usize) -> impl Strategy<Value = Vec<Candidate<'static>>> {
    let choice = |ruleset| {
        (500.0..2500.0, 45.0..200.0).prop_map(move |(rating, deviation)| Choice { ruleset, rating, deviation })
    };
    let choices = (choice("classic"), choice("salvo"), 0..3usize).prop_map(|(one, other, which)| match which {
        0 => vec![one],
        1 => vec![other],
        _ => vec![one, other],
    });
    let flags = [0.1, 0.1, 0.8, 0.3].map(prop::bool::weighted);
    prop::collection::vec((choices, 0..70i64, 0..most, flags), 0..most).prop_map(|tickets| {
        let candidate =
            |(index, (choices, waited, last, [suspect, bot, rated, or_casual])): (usize, (_, i64, _, [bool; 4]))| {
                Candidate {
                    player: player(index),
                    bot,
                    choices,
                    rated,
                    or_casual,
                    since: NOW - waited * 1000,
                    last_opponent: Some(player(last)),
                    suspect,
                }
            };
        tickets.into_iter().enumerate().map(candidate).collect()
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
        for Pairing { tickets: [a, b], queue } in pair(&candidates, &blocks, NOW) {
            prop_assert!(seen.insert(a) && seen.insert(b));
            prop_assert!(!blocks.contains(&(player(a), player(b))) && !blocks.contains(&(player(b), player(a))));
            let two = [candidates[a].clone(), candidates[b].clone()];
            prop_assert_eq!(pairs(&two).len(), 1);
            prop_assert_eq!(two[0].bot, two[1].bot);
            for ticket in two {
                prop_assert!(ticket.choices.iter().any(|choice| choice.ruleset == queue.ruleset));
                prop_assert!(ticket.rated == queue.rated || (ticket.rated && ticket.or_casual));
            }
        }
    }

    #[test]
    fn no_two_who_fit_are_left_waiting(candidates in any_queue(250)) {
        let paired: HashSet<usize> = pairs(&candidates).into_iter().flatten().collect();
        let left: Vec<_> = (0..candidates.len()).filter(|index| !paired.contains(index)).collect();
        for (place, &a) in left.iter().enumerate() {
            for &b in &left[place + 1..] {
                prop_assert!(pairs(&[candidates[a].clone(), candidates[b].clone()]).is_empty());
            }
        }
    }
}
