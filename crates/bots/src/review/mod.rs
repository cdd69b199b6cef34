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

use deepsix_protocol::{
    Event,
    http::{Analysis, BestMove, HeatMap, Position, ScanAnalysis, ShotAnalysis, SquareChance},
};
use deepsix_rules::{Board, Rules, Shot, ShotReport, Weapon};
use judge::{Choice, Judge, mark_volley};
use moves::{Act, PastMove, moves};
use odds::Odds;
use summary::Totals;

use crate::Sight;

/// Rises when the same replay would get another review, so that those which were kept are made again.
pub const METHOD: u32 = 1;

pub fn analyse(rules: &Rules, events: &[Event]) -> Analysis {
    let mut totals = [Totals::default(); 2];
    let (mut shots, mut scans) = (Vec::new(), Vec::new());
    let mut latest = [LatestOdds::default(), LatestOdds::default()];
    for PastMove { seq, seat, sight, act } in moves(rules, events) {
        match act {
            Act::Lock => {}
            Act::Scan(at) => {
                let odds = latest[seat].at(&sight);
                let mark = Judge::new(&sight, odds).mark_scan(at);
                totals[seat].add_mark(mark.quality);
                let chance = shown_chance(odds.chance_of_a_count(&sight, at), mark.is_wasted);
                let best = best_move(&sight, odds, mark.best);
                scans.push(ScanAnalysis::new(seq, seat, at, chance, percent(mark.quality.into()), mark.grade(), best));
            }
            Act::MineReply(strike) => {
                let odds = latest[seat].at(&sight);
                strike.shots.iter().for_each(|report| totals[seat].add_hits(hits_of(report), odds.chance(report.at)));
            }
            Act::Fire(strike) => {
                let odds = latest[seat].at(&sight);
                let volley: Vec<Shot> = strike.shots.iter().map(ShotReport::shot).collect();
                let judged = odds.of_volley(&sight, &volley).into_iter().zip(mark_volley(&sight, odds, &volley));
                for (report, (forecast, mark)) in strike.shots.iter().zip(judged) {
                    totals[seat].add_mark(mark.quality);
                    totals[seat].add_hits(hits_of(report), forecast.hits);
                    let chance = shown_chance(forecast.chance, mark.is_wasted);
                    let best = best_move(&sight, odds, mark.best);
                    let accuracy = percent(mark.quality.into());
                    let mut shot = ShotAnalysis::new(seq, seat, report.at, chance, accuracy, mark.grade(), best);
                    shot.weapon = beyond_the_cannon(report.weapon);
                    shot.hits = hits_of(report);
                    shot.expected_hits = rounded(forecast.hits, 4).max(chance);
                    shots.push(shot);
                }
            }
        }
    }
    summary::sum_up(totals, shots, scans, events)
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
