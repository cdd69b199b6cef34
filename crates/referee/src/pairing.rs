//! Who plays whom, and under which rules: a pure function of the tickets and the time.

use std::collections::{BTreeMap, HashSet};

use deepsix_protocol::{PlayerId, UnixMs, WEEKLY_RULESET};

use crate::{ratings::is_provisional, time::SECOND};

/// How long a rated ticket with `or_casual` waits before it may meet a casual one.
pub const CASUAL_AFTER_MS: i64 = 20 * SECOND;

/// The rating gap that is always allowed, and how it grows with both deviations and with waiting.
const BASE_GAP: f64 = 50.0;
const GAP_PER_DEVIATION: f64 = 0.75;
const GAP_PER_SECOND: f64 = 8.0;
const SECONDS_UNTIL_ANYONE: f64 = 60.0;

/// What a pairing's other merits are worth, in rating points.
const WORTH_OF_A_SECOND: f64 = 5.0;
const COST_OF_A_LATER_CHOICE: f64 = 1.0;
const COST_OF_A_REPEAT: f64 = 150.0;
const COST_OF_SETTLING_FOR_UNRATED: f64 = 1_000.0;
const COST_OF_A_SUSPECT: f64 = 5_000.0;

/// In a crowd each ticket is weighed against this many neighbours in rating, which keeps a wave near linear.
const NEIGHBOURS: usize = 6;
const CROWD: usize = 128;
const ROUNDS: usize = 8;

/// A ticket.
#[derive(Debug, Clone)]
pub struct Candidate<'a> {
    pub player: PlayerId,
    pub bot: bool,
    /// In the player's order.
    pub choices: Vec<Choice<'a>>,
    pub rated: bool,
    pub or_casual: bool,
    pub since: UnixMs,
    pub last_opponent: Option<PlayerId>,
    /// Keeps aborting matches, and so is paired with other suspects if anyone.
    pub suspect: bool,
}

/// A rule set that a ticket is for, with its player's rating there.
#[derive(Debug, Clone, Copy)]
pub struct Choice<'a> {
    pub ruleset: &'a str,
    pub rating: f64,
    pub deviation: f64,
}

/// Tickets meet only within one queue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Queue<'a> {
    pub ruleset: &'a str,
    pub rated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pairing<'a> {
    /// Indices into the candidates.
    pub tickets: [usize; 2],
    pub queue: Queue<'a>,
}

/// A ticket's place in one queue.
struct Place<'a> {
    ticket: usize,
    candidate: &'a Candidate<'a>,
    choice: Choice<'a>,
    /// What it costs the player to be paired here, and not in their first choice.
    reluctance: f64,
    /// A rated ticket in a casual queue.
    is_fallback: bool,
}

/// The queues of one rule set in which a ticket can be met. `falls_back` is for `or_casual`, once its time has come.
pub fn queues_of(ruleset: &str, rated: bool, falls_back: bool) -> impl Iterator<Item = Queue<'_>> {
    let rated = rated && ruleset != WEEKLY_RULESET;
    let fallback = (rated && falls_back).then_some(Queue { ruleset, rated: false });
    [Queue { ruleset, rated }].into_iter().chain(fallback)
}

/// Best first, and no ticket twice. `blocks` holds who has blocked whom.
pub fn pair<'a>(
    candidates: &'a [Candidate<'a>],
    blocks: &HashSet<(PlayerId, PlayerId)>,
    now: UnixMs,
) -> Vec<Pairing<'a>> {
    let mut pools = pools(candidates, now);
    let mut pairings = Vec::new();
    let mut taken = vec![false; candidates.len()];
    // Those whom a round leaves over become each other's neighbours in the next.
    for _ in 0..ROUNDS {
        let mut options = Vec::new();
        for ((queue, _), unpaired) in &pools {
            let reach = if unpaired.len() > CROWD { NEIGHBOURS } else { CROWD };
            for (index, a) in unpaired.iter().enumerate() {
                let option = |b: &Place| Some((cost(a, b, queue.rated, now)?, [a.ticket, b.ticket], queue));
                options.extend(unpaired[index + 1..].iter().take(reach).filter_map(option));
            }
        }
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        let paired_before = pairings.len();
        for (_, [a, b], &queue) in options {
            let (first, second) = (candidates[a].player, candidates[b].player);
            if !taken[a] && !taken[b] && !blocks.contains(&(first, second)) && !blocks.contains(&(second, first)) {
                taken[a] = true;
                taken[b] = true;
                pairings.push(Pairing { tickets: [a, b], queue });
            }
        }
        if pairings.len() == paired_before {
            break;
        }
        pools.values_mut().for_each(|unpaired| unpaired.retain(|place| !taken[place.ticket]));
    }
    pairings
}

/// Each queue's places by rating, those of bot accounts apart from people's.
fn pools<'a>(candidates: &'a [Candidate<'a>], now: UnixMs) -> BTreeMap<(Queue<'a>, bool), Vec<Place<'a>>> {
    let mut pools = BTreeMap::<_, Vec<Place>>::new();
    for (ticket, candidate) in candidates.iter().enumerate() {
        let falls_back = candidate.or_casual && now - candidate.since >= CASUAL_AFTER_MS;
        for (order, &choice) in candidate.choices.iter().enumerate() {
            for (index, queue) in queues_of(choice.ruleset, candidate.rated, falls_back).enumerate() {
                let settles = candidate.rated && !queue.rated;
                let reluctance =
                    COST_OF_A_LATER_CHOICE * order as f64 + COST_OF_SETTLING_FOR_UNRATED * f64::from(settles);
                let place = Place { ticket, candidate, choice, reluctance, is_fallback: index > 0 };
                pools.entry((queue, candidate.bot)).or_default().push(place);
            }
        }
    }
    for places in pools.values_mut() {
        places.sort_by(|a, b| {
            a.choice.rating.total_cmp(&b.choice.rating).then(a.candidate.since.cmp(&b.candidate.since))
        });
    }
    pools
}

/// Lower is better. `None` if the two may not meet here yet.
fn cost(one: &Place, other: &Place, rated: bool, now: UnixMs) -> Option<f64> {
    let (a, b) = (one.candidate, other.candidate);
    let waited = |candidate: &Candidate| (now - candidate.since).max(0) as f64 / 1000.0;
    let gap = (one.choice.rating - other.choice.rating).abs();
    let deviations = [one.choice.deviation, other.choice.deviation];
    let longest_wait = waited(a).max(waited(b));
    // With nothing at stake, a close rating is preferred but never waited for.
    let fits = !rated
        || longest_wait >= SECONDS_UNTIL_ANYONE
        || deviations.into_iter().all(is_provisional)
        || gap <= BASE_GAP + GAP_PER_DEVIATION * (deviations[0] + deviations[1]) + GAP_PER_SECOND * longest_wait;
    // They will soon be allowed the rated match that both would rather have.
    let both_fall_back = one.is_fallback && other.is_fallback;
    let mixed = a.suspect != b.suspect;
    if !fits || both_fall_back || (mixed && waited(if a.suspect { b } else { a }) < SECONDS_UNTIL_ANYONE) {
        return None;
    }
    let repeat = a.last_opponent == Some(b.player) || b.last_opponent == Some(a.player);
    let drawbacks =
        one.reluctance + other.reluctance + COST_OF_A_REPEAT * f64::from(repeat) + COST_OF_A_SUSPECT * f64::from(mixed);
    Some(gap + drawbacks - WORTH_OF_A_SECOND * (waited(a) + waited(b)))
}
