//! The review of a battle: each shot's chance and grade, and each side's accuracy and luck.
//!
//! A move is judged from a [`Sight`], so by nothing that its shooter couldn't know. Only [`peeking`] looks at a fleet.
//! The events must be ones that the rules gave, as a server's are, and a file's once it has been verified.

mod excuses;
mod judge;
mod moves;
mod odds;
mod pattern;
pub mod peeking;
mod summary;
mod volley;

use deepsix_protocol::{
    Event,
    http::{Analysis, BestMove, HeatMap, Position, ScanAnalysis, ShotAnalysis, SquareChance},
};
use deepsix_rules::{Board, Rules, Seat, Shot, ShotReport, Square, Strike, Weapon};
use judge::{Choice, Judge};
use moves::{Act, PastMove, Sights, moves};
use odds::Odds;
use summary::Totals;
use volley::mark_volley;

use crate::Sight;

/// Rises when the same replay would get another review, so that those which were kept are made again.
pub const METHOD: u32 = 1;

/// A review under way. One on a crowded grid takes seconds, and so a server makes it in spells.
pub struct Review {
    sights: Sights,
    events_read: usize,
    totals: [Totals; 2],
    shots: Vec<ShotAnalysis>,
    scans: Vec<ScanAnalysis>,
}

pub fn analyse(rules: &Rules, events: &[Event]) -> Analysis {
    Review::new(rules).finish(events)
}

impl Review {
    pub fn new(rules: &Rules) -> Review {
        Review {
            sights: Sights::new(rules),
            events_read: 0,
            totals: Default::default(),
            shots: Vec::new(),
            scans: Vec::new(),
        }
    }

    /// Goes on through the battle's events, until `should_pause` says so after one. True once all are read.
    pub fn advance(&mut self, events: &[Event], should_pause: impl Fn() -> bool) -> bool {
        // These can be large, and so don't outlast a spell.
        let mut latest = [LatestOdds::default(), LatestOdds::default()];
        for event in events.iter().skip(self.events_read) {
            for PastMove { seq, seat, sight, act } in self.sights.read(event) {
                let latest = &mut latest[seat];
                match act {
                    Act::Lock => {}
                    Act::Scan(at) => self.add_scan(seq, seat, &sight, latest.at(&sight), at),
                    Act::Fire(strike) => self.add_volley(seq, &sight, latest.at(&sight), strike),
                    Act::MineReply(strike) => self.add_reply(latest.at(&sight), strike),
                }
            }
            self.events_read += 1;
            if should_pause() {
                break;
            }
        }
        self.events_read >= events.len()
    }

    pub fn finish(mut self, events: &[Event]) -> Analysis {
        self.advance(events, || false);
        summary::sum_up(self.totals, self.shots, self.scans, events)
    }

    fn add_scan(&mut self, seq: u32, seat: Seat, sight: &Sight, odds: &Odds, at: Square) {
        let mark = Judge::new(sight, odds).mark_scan(at);
        self.totals[seat].add_mark(mark);
        let chance = shown_chance(odds.chance_of_a_count(sight, at), mark.is_wasted);
        let best = best_move(sight, odds, mark.best);
        self.scans.push(ScanAnalysis::new(seq, seat, at, chance, percent(mark.quality.into()), mark.grade(), best));
    }

    fn add_volley(&mut self, seq: u32, sight: &Sight, odds: &Odds, strike: &Strike) {
        let seat = strike.seat;
        let volley: Vec<Shot> = strike.shots.iter().map(ShotReport::shot).collect();
        let judged = odds.of_volley(sight, &volley).into_iter().zip(mark_volley(sight, odds, &volley));
        for (report, (forecast, mark)) in strike.shots.iter().zip(judged) {
            self.totals[seat].add_mark(mark);
            self.totals[seat].add_hits(hits_of(report), forecast.hits);
            let chance = shown_chance(forecast.chance, mark.is_wasted);
            let best = best_move(sight, odds, mark.best);
            let mut shot =
                ShotAnalysis::new(seq, seat, report.at, chance, percent(mark.quality.into()), mark.grade(), best);
            shot.weapon = beyond_the_cannon(report.weapon);
            shot.hits = hits_of(report);
            shot.expected_hits = rounded(forecast.hits, 4).max(chance);
            self.shots.push(shot);
        }
    }

    fn add_reply(&mut self, odds: &Odds, strike: &Strike) {
        strike
            .shots
            .iter()
            .for_each(|report| self.totals[strike.seat].add_hits(hits_of(report), odds.chance(report.at)));
    }
}

/// The enemy's grid as the shooters of that event saw it, or `None` if it is no move.
pub fn position(rules: &Rules, events: &[Event], seq: u32) -> Option<Position> {
    let until = moves(rules, events).take_while(|past| past.seq <= seq);
    let chosen = until.filter(|past| past.seq == seq && !matches!(past.act, Act::MineReply(_)));
    let shooters: Vec<HeatMap> = chosen.filter_map(|past| heat_map(&past)).collect();
    (!shooters.is_empty()).then(|| Position::new(seq, shooters))
}

fn heat_map(PastMove { seat, sight, .. }: &PastMove) -> Option<HeatMap> {
    let odds = Odds::of(sight);
    let judge = Judge::new(sight, &odds);
    let squares = sight.open.squares().map(|at| {
        let mark = judge.mark_cannon(at);
        SquareChance::new(at, shown_chance(odds.chance(at), mark.is_wasted), mark.grade())
    });
    let best = best_move(sight, &odds, Choice::Shot(Shot::cannon(judge.best_square()?)));
    Some(HeatMap::new(*seat, best, squares.collect()))
}

/// A seat can spend hundreds of moves at closed squares, and learn nothing.
#[derive(Default)]
struct LatestOdds(Option<((Board, usize), Odds)>);

impl LatestOdds {
    fn at(&mut self, sight: &Sight) -> &Odds {
        let known = (sight.open, sight.scans.len());
        self.0.take_if(|(then, _)| *then != known);
        &self.0.get_or_insert_with(|| (known, Odds::of(sight))).1
    }
}

fn best_move(sight: &Sight, odds: &Odds, choice: Choice) -> BestMove {
    let (Choice::Scan(at) | Choice::Shot(Shot { at, .. })) = choice;
    let mut best = BestMove::new(at, 0.0);
    match choice {
        Choice::Scan(_) => {
            best.chance = rounded(odds.chance_of_a_count(sight, at), 4);
            best.radar = Some(true);
        }
        Choice::Shot(shot) => {
            best.chance = rounded(odds.of_volley(sight, &[shot])[0].chance, 4);
            best.weapon = beyond_the_cannon(shot.weapon);
        }
    }
    best
}

fn beyond_the_cannon(weapon: Weapon) -> Option<Weapon> {
    (weapon != Weapon::Cannon).then_some(weapon)
}

fn hits_of(report: &ShotReport) -> u32 {
    report.impacts.iter().filter(|impact| impact.result.is_ship()).count() as u32
}

/// Only what can't happen reads as 0.
fn shown_chance(chance: f64, is_wasted: bool) -> f64 {
    if is_wasted { 0.0 } else { rounded(chance, 4).max(0.0001) }
}

fn percent(share: f64) -> f64 {
    rounded(100.0 * share, 1)
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero takes the sign off a negative one.
    (value * scale).round() / scale + 0.0
}
