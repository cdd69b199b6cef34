//! People come at random, search, and are paired or give up.

use std::collections::{HashSet, VecDeque};

use deepsix_protocol::UnixMs;
use deepsix_referee::{
    pairing::{CASUAL_AFTER_MS, Candidate, Queue, pair, queues_of},
    time::HOUR,
};
use rand::{SeedableRng, rngs::StdRng};

use crate::people::{Help, Person, exponential};

const WAVE_MS: i64 = 250;
/// The lobby is up to a second old, and a page asks for it every five.
const LOBBY_LAG_MS: i64 = 6_000;

#[derive(Debug, PartialEq)]
pub struct Figures {
    /// The share of searches.
    pub in_a_battle: f64,
    /// The mean and the 95th percentile, of those. The median is near nothing, since one of each pair has just come.
    pub waits_seconds: [f64; 2],
}

pub fn simulate(searches: usize, an_hour: u32, help: Help, seed: u64) -> Figures {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut time = 0;
    let arrive = |_| {
        time += (exponential(rng) * HOUR as f64 / f64::from(an_hour)) as i64;
        (time, Person::random(rng))
    };
    let mut arrivals: VecDeque<_> = (0..searches).map(arrive).collect();

    let mut now = 0;
    // Each with the time at which its player gives up.
    let mut waiting: Vec<(Candidate, UnixMs)> = Vec::new();
    let mut waits_seconds = Vec::new();
    while !arrivals.is_empty() || waiting.len() > 1 {
        now += WAVE_MS;
        if let Some(&(next, _)) = arrivals.front().filter(|_| waiting.len() < 2) {
            now = now.max(next - next % WAVE_MS + WAVE_MS);
        }
        waiting.retain(|&(_, gives_up)| gives_up > now);
        while let Some((since, person)) = arrivals.pop_front_if(|(time, _)| *time <= now) {
            let ticket = person.ticket(help, &occupied(&waiting, since), since);
            waiting.push((ticket, since + person.patience_ms(help)));
        }
        let tickets: Vec<_> = waiting.iter().map(|(ticket, _)| ticket.clone()).collect();
        for index in pair(&tickets, &HashSet::new(), now).iter().flat_map(|pairing| pairing.tickets) {
            waits_seconds.push((now - tickets[index].since) as f64 / 1000.0);
            waiting.retain(|(ticket, _)| ticket.player != tickets[index].player);
        }
    }
    waits_seconds.sort_by(f64::total_cmp);
    let paired = waits_seconds.len();
    Figures {
        in_a_battle: paired as f64 / searches as f64,
        waits_seconds: [waits_seconds.iter().sum::<f64>() / paired as f64, waits_seconds[(paired - 1) * 95 / 100]],
    }
}

/// The queues in which the lobby shows someone, the longest waiting first.
fn occupied(waiting: &[(Candidate<'static>, UnixMs)], now: UnixMs) -> Vec<Queue<'static>> {
    let as_of = now - LOBBY_LAG_MS;
    let mut queues = Vec::new();
    for (ticket, _) in waiting.iter().filter(|(ticket, _)| ticket.since <= as_of) {
        let falls_back = ticket.or_casual && as_of - ticket.since >= CASUAL_AFTER_MS;
        queues.extend(ticket.choices.iter().flat_map(|choice| queues_of(choice.ruleset, ticket.rated, falls_back)));
    }
    queues
}
