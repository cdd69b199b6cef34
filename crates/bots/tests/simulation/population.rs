//! Players of known skill in the real queue, under the real ratings.

use std::collections::{BinaryHeap, HashSet};

use deepsix_protocol::PlayerId;
use deepsix_referee::{
    pairing::{Candidate, Choice, pair},
    ratings::{StoredRating, aged, newcomer, rate},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use uuid::Uuid;

use crate::skill::{Skill, battle};

const WAVE_MS: i64 = 250;
/// Five minutes a match among 1,000 players. Fewer must finish sooner to keep the queue as busy.
const MATCH_MS_PER_PLAYER: i64 = 300;

pub struct Population {
    rng: StdRng,
    now: i64,
    skills: Vec<Skill>,
    ratings: Vec<StoredRating>,
    last_opponents: Vec<Option<usize>>,
}

/// Each is the median, the 95th percentile and the largest.
#[derive(Debug, PartialEq)]
pub struct Figures {
    pub waits_seconds: [f64; 3],
    pub gaps: [f64; 3],
}

impl Population {
    pub fn new(players: usize, seed: u64) -> Population {
        let mut rng = StdRng::seed_from_u64(seed);
        let skills = (0..players).map(|_| Skill::random(&mut rng)).collect();
        Population { rng, now: 0, skills, ratings: vec![newcomer(0); players], last_opponents: vec![None; players] }
    }

    /// Plays that many matches a player on average, with rests such that one joins the queue about every `gap_ms`.
    pub fn play(&mut self, matches_each: usize, gap_ms: i64) -> Figures {
        let players = self.skills.len();
        let match_ms = MATCH_MS_PER_PLAYER * players as i64;
        let longest_rest = 2 * (gap_ms * players as i64 - match_ms);
        // Times are negated, which makes the heap give the earliest first.
        let mut returns: BinaryHeap<(i64, usize)> =
            (0..players).map(|index| (-self.now - self.rng.random_range(0..longest_rest), index)).collect();
        let mut queue = Vec::new();
        let mut waits_seconds = Vec::new();
        let mut gaps = Vec::new();
        while gaps.len() < matches_each * players / 2 {
            self.now += WAVE_MS;
            while returns.peek().is_some_and(|&(time, _)| -time <= self.now) {
                queue.extend(returns.pop().map(|(time, index)| (index, -time)));
            }
            let candidates: Vec<_> = queue.iter().map(|&(index, since)| self.candidate(index, since)).collect();
            let pairs: Vec<_> = pair(&candidates, &HashSet::new(), self.now).iter().map(|made| made.tickets).collect();
            for &[a, b] in &pairs {
                gaps.push((candidates[a].choices[0].rating - candidates[b].choices[0].rating).abs());
                self.play_match([queue[a].0, queue[b].0]);
                for (index, since) in [queue[a], queue[b]] {
                    waits_seconds.push((self.now - since) as f64 / 1000.0);
                    returns.push((-self.now - match_ms - self.rng.random_range(0..longest_rest), index));
                }
            }
            let mut places = 0..;
            queue.retain(|_| !pairs.as_flattened().contains(&places.next().unwrap()));
        }
        Figures { waits_seconds: spread(waits_seconds), gaps: spread(gaps) }
    }

    /// Spearman's, between skill and rating.
    pub fn rank_correlation(&self) -> f64 {
        let skills = ranks(self.skills.iter().map(|skill| skill.0).collect());
        let ratings = ranks(self.ratings.iter().map(|rating| rating.rating).collect());
        let squares: f64 = skills.iter().zip(&ratings).map(|(skill, rating)| (skill - rating).powi(2)).sum();
        let players = skills.len() as f64;
        1.0 - 6.0 * squares / (players * (players * players - 1.0))
    }

    fn candidate(&self, index: usize, since: i64) -> Candidate<'static> {
        let StoredRating { rating, deviation, .. } = aged(&self.ratings[index], self.now);
        let last_opponent = self.last_opponents[index].map(player);
        let choices = vec![Choice { ruleset: "classic", rating, deviation }];
        Candidate {
            player: player(index),
            bot: false,
            choices,
            rated: true,
            or_casual: false,
            since,
            last_opponent,
            suspect: false,
        }
    }

    fn play_match(&mut self, [a, b]: [usize; 2]) {
        let winner = battle([self.skills[a], self.skills[b]], &mut self.rng);
        [self.ratings[a], self.ratings[b]] = rate(&[self.ratings[a], self.ratings[b]], winner, self.now);
        self.last_opponents[a] = Some(b);
        self.last_opponents[b] = Some(a);
    }
}

fn player(index: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(index as u128))
}

fn ranks(values: Vec<f64>) -> Vec<f64> {
    values.iter().map(|value| values.iter().filter(|&other| other < value).count() as f64).collect()
}

fn spread(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [50, 95, 100].map(|percent| values[(values.len() - 1) * percent / 100])
}
