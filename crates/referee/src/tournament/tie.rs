use deepsix_protocol::{MatchId, TieDecision, UnixMs};
use deepsix_rules::Seat;
use serde::{Deserialize, Serialize};

use super::{GameResult, bracket::Presence};
use crate::time::MINUTE;

const ABSENCE_MS: i64 = 3 * MINUTE;
const OTHER_BATTLE_MS: i64 = 15 * MINUTE;
/// For two who come and go, and never meet.
const LONGEST_WAIT_MS: i64 = OTHER_BATTLE_MS + ABSENCE_MS;
const MOST_REPLAYS: u8 = 3;

/// Two players' meeting in a bracket. It is stored as JSON, so a new field needs a default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tie {
    /// By seat, counted from 0. `None` for a bye, or a player not yet known.
    pub seeds: [Option<usize>; 2],
    pub wins: [u8; 2],
    pub draws: u8,
    pub matches: Vec<MatchId>,
    pub decision: Option<(Seat, TieDecision)>,
    /// The last of its matches has not been counted.
    is_live: bool,
    replays: u8,
    first_opener: Option<Seat>,
    wait: Option<Wait>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Wait {
    since: UnixMs,
    absent_since: [Option<UnixMs>; 2],
    busy: [bool; 2],
}

impl Wait {
    /// Who forfeits when, if nothing changes. One who is absent loses only to one who is there, or else by seed.
    fn next_forfeit(self) -> (UnixMs, [bool; 2]) {
        let absent = self.absent_since.map(|since| since.is_some());
        let for_absence = self.absent_since.into_iter().flatten().max().map(|since| (since + ABSENCE_MS, absent));
        let for_other_battle = self.busy.contains(&true).then_some((self.since + OTHER_BATTLE_MS, self.busy));
        let at_the_latest = (self.since + LONGEST_WAIT_MS, self.missing());
        [for_absence, for_other_battle].into_iter().flatten().fold(at_the_latest, std::cmp::min)
    }

    fn missing(self) -> [bool; 2] {
        Seat::BOTH.map(|seat| self.busy[seat] || self.absent_since[seat].is_some())
    }
}

impl Tie {
    pub(super) fn between(seeds: [Option<usize>; 2]) -> Tie {
        Tie { seeds, ..Tie::default() }
    }

    pub fn live_match(&self) -> Option<MatchId> {
        self.matches.last().copied().filter(|_| self.is_live)
    }

    /// When someone forfeits, if they are still missing.
    pub fn deadline(&self) -> Option<UnixMs> {
        self.wait.map(|wait| wait.next_forfeit().0)
    }

    /// The seats that it is waiting for.
    pub fn missing(&self) -> Vec<Seat> {
        Seat::BOTH.into_iter().filter(|&seat| self.wait.is_some_and(|wait| wait.missing()[seat])).collect()
    }

    pub(super) fn winner(&self) -> Option<usize> {
        self.seeds[self.decision?.0]
    }

    /// Its seeds, if it needs a battle.
    pub(super) fn awaited(&self) -> Option<[usize; 2]> {
        let seeds = [self.seeds[0]?, self.seeds[1]?];
        (self.decision.is_none() && !self.is_live).then_some(seeds)
    }

    /// Notes where the players of an awaited tie are, which may decide it. Says whether its battle can start.
    pub(super) fn call(&mut self, presence: [Presence; 2], now: UnixMs) -> bool {
        if presence == [Presence::Free; 2] {
            return true;
        }
        if presence.contains(&Presence::Gone) {
            self.forfeit(presence.map(|each| each == Presence::Gone));
            return false;
        }
        let wait = self.wait.get_or_insert(Wait { since: now, absent_since: [None; 2], busy: [false; 2] });
        for seat in Seat::BOTH {
            let since = wait.absent_since[seat].unwrap_or(now);
            wait.absent_since[seat] = (presence[seat] == Presence::Offline).then_some(since);
        }
        wait.busy = presence.map(|each| each == Presence::Busy);
        let (deadline, late) = wait.next_forfeit();
        if now >= deadline {
            self.forfeit(late);
        }
        false
    }

    pub(super) fn forget_wait(&mut self) {
        self.wait = None;
    }

    /// Who opens its next battle. A replay has the same opener. `toss` counts only before the first.
    pub(super) fn opener(&mut self, toss: Seat) -> Seat {
        let first = *self.first_opener.get_or_insert(toss);
        if (self.wins[0] + self.wins[1]).is_multiple_of(2) { first } else { first.other() }
    }

    pub(super) fn begin(&mut self, id: MatchId) {
        self.matches.push(id);
        self.is_live = true;
        self.wait = None;
    }

    /// Counts its live match. One who is `gone` can't win it.
    pub(super) fn count(&mut self, results: [GameResult; 2], gone: [bool; 2], best_of: u8) {
        self.is_live = false;
        let winner = Seat::BOTH.into_iter().find(|&seat| results[seat] == GameResult::Won);
        match winner {
            Some(seat) => self.wins[seat] += 1,
            None => self.replays += 1,
        }
        self.draws += u8::from(results[0] == GameResult::Drawn);
        let champion = winner.filter(|&seat| self.wins[seat] > best_of / 2 && !gone[seat]);
        let forfeits = Seat::BOTH.map(|seat| gone[seat] || results[seat] == GameResult::Forfeited);
        if let Some(seat) = champion {
            self.decide(seat, TieDecision::Battles);
        } else if forfeits.contains(&true) {
            self.forfeit(forfeits);
        } else if self.replays > MOST_REPLAYS {
            self.decide_by_seed();
        }
    }

    fn forfeit(&mut self, by: [bool; 2]) {
        match Seat::BOTH.into_iter().find(|&seat| !by[seat]) {
            Some(seat) => self.decide(seat, TieDecision::Forfeit),
            None => self.decide_by_seed(),
        }
    }

    fn decide_by_seed(&mut self) {
        self.decide(if self.seeds[0] < self.seeds[1] { Seat::Zero } else { Seat::One }, TieDecision::Seed);
    }

    pub(super) fn decide(&mut self, winner: Seat, by: TieDecision) {
        self.decision = Some((winner, by));
        self.wait = None;
    }
}
