//! All that the simulation assumes of people. None of it is measured.

use deepsix_protocol::{PlayerId, UnixMs};
use deepsix_referee::pairing::{Candidate, Choice, Queue};
use rand::{RngExt, rngs::StdRng};
use uuid::Uuid;

/// Each rule set, with the percentage of people whose favourite it is.
const FAVOURITES: [(&str, u32); 5] =
    [("classic", 50), ("ten_ships", 15), ("salvo", 15), ("advanced", 10), ("weekly", 10)];
const GUESTS: f64 = 0.4;
const NEWCOMERS: f64 = 0.3;
const LIKES_ANOTHER_SET: f64 = 0.5;
const ALLOWS_CASUAL: f64 = 0.6;
const TAPS_ON_SOMEONE_WAITING: f64 = 0.5;
const PLAYS_THE_COMPUTER: f64 = 0.6;
/// Medians. At any moment a person is as likely to give up as at any other.
const PATIENCE_AT_A_TIMER_S: f64 = 60.0;
const PATIENCE_WITH_THE_COMPUTER_S: f64 = 300.0;

/// What a searcher has. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Help {
    OneQueue,
    SeveralSets,
    OrCasual,
    Lobby,
    Computer,
}

impl Help {
    pub const ALL: [Help; 5] = [Help::OneQueue, Help::SeveralSets, Help::OrCasual, Help::Lobby, Help::Computer];
}

/// The same people come whatever help there is, so that only the help differs between runs.
pub struct Person {
    player: PlayerId,
    is_guest: bool,
    /// Every set, the favourite first, with whether they would tick it.
    sets: Vec<(Choice<'static>, bool)>,
    allows_casual: bool,
    taps: bool,
    plays_the_computer: bool,
    /// In medians.
    patience: f64,
}

/// With a mean of 1.
pub fn exponential(rng: &mut StdRng) -> f64 {
    -(1.0 - rng.random::<f64>()).ln()
}

impl Person {
    pub fn random(rng: &mut StdRng) -> Person {
        let is_guest = rng.random_bool(GUESTS);
        let is_new = rng.random_bool(NEWCOMERS) || is_guest;
        let skill = 1500.0 + rng.random_range(-250.0..250.0) + rng.random_range(-250.0..250.0);
        let mut by_popularity =
            FAVOURITES.iter().flat_map(|&(set, percent)| std::iter::repeat_n(set, percent as usize));
        let favourite = by_popularity.nth(rng.random_range(0..100)).unwrap();
        let mut sets = Vec::new();
        for (ruleset, _) in FAVOURITES {
            let settled = (skill + rng.random_range(-100.0..100.0), 70.0);
            let (rating, deviation) = if is_new || ruleset == "weekly" { (1500.0, 350.0) } else { settled };
            sets.push((Choice { ruleset, rating, deviation }, rng.random_bool(LIKES_ANOTHER_SET)));
        }
        sets.sort_by_key(|(choice, _)| choice.ruleset != favourite);
        Person {
            player: PlayerId(Uuid::from_u128(rng.random())),
            is_guest,
            sets,
            allows_casual: rng.random_bool(ALLOWS_CASUAL),
            taps: rng.random_bool(TAPS_ON_SOMEONE_WAITING),
            plays_the_computer: rng.random_bool(PLAYS_THE_COMPUTER),
            patience: exponential(rng) / 2_f64.ln(),
        }
    }

    pub fn patience_ms(&self, help: Help) -> i64 {
        let is_occupied = help >= Help::Computer && self.plays_the_computer;
        let median_s = if is_occupied { PATIENCE_WITH_THE_COMPUTER_S } else { PATIENCE_AT_A_TIMER_S };
        (self.patience * median_s * 1000.0) as i64
    }

    /// The ticket that they take. `occupied` are the queues in which the lobby shows someone waiting.
    pub fn ticket(&self, help: Help, occupied: &[Queue], now: UnixMs) -> Candidate<'static> {
        let may_join = |queue: &&Queue| !queue.rated || !self.is_guest;
        let tapped = occupied.iter().find(may_join).filter(|_| help >= Help::Lobby && self.taps);
        let is_chosen = |place: usize, choice: &Choice, is_liked: bool| match tapped {
            Some(queue) => choice.ruleset == queue.ruleset,
            None => place == 0 || (help >= Help::SeveralSets && is_liked),
        };
        let chosen =
            self.sets.iter().enumerate().filter(|(place, (choice, is_liked))| is_chosen(*place, choice, *is_liked));
        let choices: Vec<_> = chosen.map(|(_, (choice, _))| *choice).collect();
        let has_a_ranked_set = choices.iter().any(|choice| choice.ruleset != "weekly");
        let rated = tapped.map_or(!self.is_guest && has_a_ranked_set, |queue| queue.rated);
        Candidate {
            player: self.player,
            bot: false,
            choices,
            rated,
            or_casual: rated && help >= Help::OrCasual && self.allows_casual,
            since: now,
            last_opponent: None,
            suspect: false,
        }
    }
}
