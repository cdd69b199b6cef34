//! A knockout as a state machine: results and who is there go in, and the battles to start come out.

use std::ops::RangeInclusive;

use deepsix_protocol::{MatchId, PlayerId, TieDecision, UnixMs};
use deepsix_rules::Seat;
use serde::{Deserialize, Serialize};

use super::{GameResult, Score, Tie};

pub const SIZES: RangeInclusive<usize> = 2..=256;

/// Its caller [calls](Self::call) the [awaited](Self::awaited) players over and over, [begins](Self::begin) each battle
/// that comes of it, and [counts](Self::count) each result. Whatever the players do, it then comes to a winner.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bracket {
    best_of: u8,
    /// By seed.
    players: Vec<PlayerId>,
    /// The winners of ties 2n and 2n + 1 take the seats of the next round's tie n.
    rounds: Vec<Vec<Tie>>,
}

/// Where a player is whom a tie waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Free,
    /// Online, in a battle that can't be set aside.
    Busy,
    Offline,
    /// They will never come.
    Gone,
}

/// A battle that can start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fixture {
    /// By seat.
    pub players: [PlayerId; 2],
    round: usize,
    tie: usize,
}

/// How one player has done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placing {
    pub player: PlayerId,
    /// Its points are the battles won.
    pub score: Score,
    /// 0 while they are in, 1 if they lost the final, 2 if a semi-final, and so on.
    pub rounds_short: u32,
    pub live_match: Option<MatchId>,
}

/// The seeds in their places in the first round, such that the best meet last.
fn seeds_in_order(places: usize) -> Vec<usize> {
    let mut seeds = vec![0];
    while seeds.len() < places {
        let last = seeds.len() * 2 - 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    seeds
}

impl Bracket {
    /// From its players, best first. `None` if there are too few or too many.
    pub fn draw(players: Vec<PlayerId>, best_of: u8) -> Option<Bracket> {
        if !SIZES.contains(&players.len()) {
            return None;
        }
        let places = players.len().next_power_of_two();
        let opening_tie = |seeds: &[usize]| {
            let mut tie = Tie::between([seeds[0], seeds[1]].map(|seed| (seed < players.len()).then_some(seed)));
            if tie.seeds[Seat::One].is_none() {
                tie.decide(Seat::Zero, TieDecision::Bye);
            }
            tie
        };
        let mut rounds = vec![seeds_in_order(places).chunks(2).map(opening_tie).collect()];
        rounds.extend((2..=places.ilog2()).map(|halvings| vec![Tie::default(); places >> halvings]));
        let mut bracket = Bracket { best_of, players, rounds };
        bracket.advance_winners();
        Some(bracket)
    }

    /// By seed.
    pub fn players(&self) -> &[PlayerId] {
        &self.players
    }

    pub fn rounds(&self) -> &[Vec<Tie>] {
        &self.rounds
    }

    pub fn winner(&self) -> Option<PlayerId> {
        Some(self.players[self.rounds.last()?.first()?.winner()?])
    }

    /// The players of the ties that need a battle.
    pub fn awaited(&self) -> Vec<PlayerId> {
        self.rounds.iter().flatten().filter_map(Tie::awaited).flatten().map(|seed| self.players[seed]).collect()
    }

    /// Notes where the awaited players are, which may decide their ties. Returns the battles that can start.
    pub fn call(&mut self, presence_of: impl Fn(PlayerId) -> Presence, now: UnixMs) -> Vec<Fixture> {
        let mut fixtures = Vec::new();
        for (round, ties) in self.rounds.iter_mut().enumerate() {
            for (index, tie) in ties.iter_mut().enumerate() {
                let Some(seeds) = tie.awaited() else { continue };
                let players = seeds.map(|seed| self.players[seed]);
                if tie.call(players.map(&presence_of), now) {
                    fixtures.push(Fixture { players, round, tie: index });
                }
            }
        }
        self.advance_winners();
        fixtures
    }

    /// Has every wait start afresh at the next call, since the players may have been kept away.
    pub fn forget_waits(&mut self) {
        self.rounds.iter_mut().flatten().for_each(Tie::forget_wait);
    }

    /// Who opens that battle. `toss` decides it for a tie's first.
    pub fn opener(&mut self, fixture: &Fixture, toss: Seat) -> Seat {
        self.rounds[fixture.round][fixture.tie].opener(toss)
    }

    pub fn begin(&mut self, fixture: &Fixture, id: MatchId) {
        self.rounds[fixture.round][fixture.tie].begin(id);
    }

    /// Counts a match, unless that has been done. `results` and `gone` are by seat.
    pub fn count(&mut self, id: MatchId, results: [GameResult; 2], gone: [bool; 2]) {
        if let Some(tie) = self.rounds.iter_mut().flatten().find(|tie| tie.live_match() == Some(id)) {
            tie.count(results, gone, self.best_of);
            self.advance_winners();
        }
    }

    /// By seed.
    pub fn placings(&self) -> Vec<Placing> {
        let unplayed = |&player| Placing { player, score: Score::default(), rounds_short: 0, live_match: None };
        let mut placings: Vec<_> = self.players.iter().map(unplayed).collect();
        for (rounds_short, ties) in (1..).zip(self.rounds.iter().rev()) {
            for (tie, seat) in ties.iter().flat_map(|tie| Seat::BOTH.map(|seat| (tie, seat))) {
                let Some(seed) = tie.seeds[seat] else { continue };
                let placing = &mut placings[seed];
                placing.score.points += u32::from(tie.wins[seat]);
                placing.score.games += u32::from(tie.wins[0] + tie.wins[1] + tie.draws);
                placing.live_match = placing.live_match.or(tie.live_match());
                if tie.winner().is_some_and(|winner| winner != seed) {
                    placing.rounds_short = rounds_short;
                }
            }
        }
        placings
    }

    fn advance_winners(&mut self) {
        for round in 1..self.rounds.len() {
            for index in 0..self.rounds[round].len() {
                let feeders = [2 * index, 2 * index + 1].map(|feeder| self.rounds[round - 1][feeder].winner());
                self.rounds[round][index].seeds = feeders;
            }
        }
    }
}
