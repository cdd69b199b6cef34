//! Who plays whom: a pure function of one queue's tickets and the time.

use std::collections::HashSet;

use deepsix_protocol::{PlayerId, UnixMs};

use crate::ratings::is_provisional;

/// The rating gap that is always allowed, and how it grows with both deviations and with waiting.
const BASE_GAP: f64 = 50.0;
const GAP_PER_DEVIATION: f64 = 0.75;
const GAP_PER_SECOND: f64 = 8.0;
const SECONDS_UNTIL_ANYONE: f64 = 60.0;

/// What a pairing's other merits are worth, in rating points.
const WORTH_OF_A_SECOND: f64 = 5.0;
const COST_OF_A_REPEAT: f64 = 150.0;
const COST_OF_A_SUSPECT: f64 = 5_000.0;

/// In a crowd each ticket is weighed against this many neighbours in rating, which keeps a wave near linear.
const NEIGHBOURS: usize = 6;
const CROWD: usize = 128;
const ROUNDS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub player: PlayerId,
    pub rating: f64,
    pub deviation: f64,
    pub since: UnixMs,
    pub last_opponent: Option<PlayerId>,
    /// Keeps aborting matches, and so is paired with other suspects if anyone.
    pub suspect: bool,
}

/// Pairs of indices into `candidates`, best first. `blocks` holds who has blocked whom.
pub fn pair(candidates: &[Candidate], blocks: &HashSet<(PlayerId, PlayerId)>, now: UnixMs) -> Vec<[usize; 2]> {
    let mut unpaired: Vec<usize> = (0..candidates.len()).collect();
    unpaired.sort_by(|&a, &b| {
        candidates[a].rating.total_cmp(&candidates[b].rating).then(candidates[a].since.cmp(&candidates[b].since))
    });
    let mut pairs = Vec::new();
    let mut taken = vec![false; candidates.len()];
    // Those whom a round leaves over become each other's neighbours in the next.
    for _ in 0..ROUNDS {
        let reach = if unpaired.len() > CROWD { NEIGHBOURS } else { CROWD };
        let mut options = Vec::new();
        for (place, &a) in unpaired.iter().enumerate() {
            let neighbours = unpaired[place + 1..].iter().take(reach);
            options.extend(neighbours.filter_map(|&b| Some((cost(&candidates[a], &candidates[b], now)?, a, b))));
        }
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        let paired_before = pairs.len();
        for (_, a, b) in options {
            let (first, second) = (candidates[a].player, candidates[b].player);
            if !taken[a] && !taken[b] && !blocks.contains(&(first, second)) && !blocks.contains(&(second, first)) {
                taken[a] = true;
                taken[b] = true;
                pairs.push([a, b]);
            }
        }
        if pairs.len() == paired_before {
            break;
        }
        unpaired.retain(|&index| !taken[index]);
    }
    pairs
}

/// Lower is better. `None` if the two may not meet yet.
fn cost(a: &Candidate, b: &Candidate, now: UnixMs) -> Option<f64> {
    let waited = |candidate: &Candidate| (now - candidate.since).max(0) as f64 / 1000.0;
    let gap = (a.rating - b.rating).abs();
    let longest_wait = waited(a).max(waited(b));
    let fits = longest_wait >= SECONDS_UNTIL_ANYONE
        || (is_provisional(a.deviation) && is_provisional(b.deviation))
        || gap <= BASE_GAP + GAP_PER_DEVIATION * (a.deviation + b.deviation) + GAP_PER_SECOND * longest_wait;
    let mixed = a.suspect != b.suspect;
    if !fits || (mixed && waited(if a.suspect { b } else { a }) < SECONDS_UNTIL_ANYONE) {
        return None;
    }
    let repeat = a.last_opponent == Some(b.player) || b.last_opponent == Some(a.player);
    Some(
        gap + COST_OF_A_REPEAT * f64::from(repeat) + COST_OF_A_SUSPECT * f64::from(mixed)
            - WORTH_OF_A_SECOND * (waited(a) + waited(b)),
    )
}
