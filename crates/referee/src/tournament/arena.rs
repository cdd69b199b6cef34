//! Pairing an arena's free players.

use std::collections::HashSet;

use deepsix_protocol::{PlayerId, Tournament, UnixMs};

use crate::time::{MINUTE, SECOND};

/// To look at the last battle's result.
const REST_MS: i64 = 5 * SECOND;
const REMATCH_AFTER_MS: i64 = 15 * SECOND;

/// An entrant who is online and free.
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub player: PlayerId,
    pub last_opponent: Option<PlayerId>,
    /// When their last battle ended.
    pub idle_since: Option<UnixMs>,
    /// Their last opponent forfeited, so they go first.
    pub stood_up: bool,
}

/// Two places in the list of candidates.
type Pair = [usize; 2];

/// `None` unless it is an arena.
pub fn end_of_pairing(tournament: &Tournament) -> Option<UnixMs> {
    tournament.minutes.map(|minutes| tournament.starts + i64::from(minutes) * MINUTE)
}

/// Pairs candidates who are listed in the order of the standings. A block is `(player, blocked)`.
pub fn pair(candidates: &[Candidate], blocks: &HashSet<(PlayerId, PlayerId)>, now: UnixMs) -> Vec<Pair> {
    let field = Field { candidates, blocks, now };
    let (mut ready, resting): (Vec<_>, Vec<_>) =
        (0..candidates.len()).partition(|&place| candidates[place].stood_up || field.has_waited(place, REST_MS));

    let odd_one = field.least_owed(&ready).filter(|_| ready.len() % 2 == 1);
    ready.retain(|&place| Some(place) != odd_one);
    let (mut pairs, mut left) = pair_neighbours(ready, |one, other| field.suit(one, other));

    left.extend(odd_one);
    left.sort_by_key(|&place| field.turn_of(place));
    let (more, left) = pair_neighbours(left, |one, other| field.suit(one, other));
    pairs.extend(more);

    let mut left = field.fit_in(left, &mut pairs);
    left.retain(|&place| {
        field.has_waited(place, REMATCH_AFTER_MS) && !resting.iter().any(|&other| field.suit(place, other))
    });
    pairs.extend(pair_neighbours(left, |one, other| !field.are_blocked(one, other)).0);
    pairs
}

/// Gives each, in turn, the next one who `may_meet` them. Returns the pairs, and those who are left.
fn pair_neighbours(places: Vec<usize>, may_meet: impl Fn(usize, usize) -> bool) -> (Vec<Pair>, Vec<usize>) {
    let mut pairs = Vec::new();
    let mut left = Vec::new();
    for place in places {
        match left.iter().position(|&earlier| may_meet(earlier, place)) {
            Some(found) => pairs.push([left.remove(found), place]),
            None => left.push(place),
        }
    }
    (pairs, left)
}

struct Field<'a> {
    candidates: &'a [Candidate],
    blocks: &'a HashSet<(PlayerId, PlayerId)>,
    now: UnixMs,
}

impl Field<'_> {
    fn has_waited(&self, place: usize, span_ms: i64) -> bool {
        self.candidates[place].idle_since.is_none_or(|since| self.now - since >= span_ms)
    }

    /// The lowest is owed a battle most.
    fn turn_of(&self, place: usize) -> (bool, Option<UnixMs>) {
        let Candidate { stood_up, idle_since, .. } = self.candidates[place];
        (!stood_up, idle_since)
    }

    fn least_owed(&self, places: &[usize]) -> Option<usize> {
        places.iter().copied().max_by_key(|&place| self.turn_of(place))
    }

    fn are_blocked(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|place| self.candidates[place].player);
        self.blocks.contains(&(one, other)) || self.blocks.contains(&(other, one))
    }

    /// Whether they may meet, and it would be no rematch for either.
    fn suit(&self, one: usize, other: usize) -> bool {
        let has_just_met =
            |own: usize, opponent: usize| self.candidates[own].last_opponent == Some(self.candidates[opponent].player);
        !has_just_met(one, other) && !has_just_met(other, one) && !self.are_blocked(one, other)
    }

    /// Two who don't suit each other can still split the nearest pair between them. Returns those who are left.
    fn fit_in(&self, places: Vec<usize>, pairs: &mut Vec<Pair>) -> Vec<usize> {
        let mut left: Vec<usize> = Vec::new();
        for place in places {
            let split = |(waiting, &earlier)| Some((waiting, self.pair_to_split([earlier, place], pairs)?));
            match left.iter().enumerate().find_map(split) {
                Some((waiting, (index, [one, other]))) => {
                    pairs[index] = [left.remove(waiting), one];
                    pairs.push([place, other]);
                }
                None => left.push(place),
            }
        }
        left
    }

    /// The pair's index, and its players in the order of the two whom they suit.
    fn pair_to_split(&self, [first, second]: Pair, pairs: &[Pair]) -> Option<(usize, Pair)> {
        let either_way = |(index, &[one, other]): (usize, &Pair)| [(index, [one, other]), (index, [other, one])];
        let ways = pairs.iter().enumerate().flat_map(either_way);
        let ways = ways.filter(|&(_, [one, other])| self.suit(first, one) && self.suit(second, other));
        ways.min_by_key(|&(_, [one, other])| first.abs_diff(one) + second.abs_diff(other))
    }
}
