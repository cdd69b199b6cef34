//! What a battle's moves add up to.

use deepsix_protocol::{
    EndReason, Event, EventKind,
    http::{Analysis, Grade, ScanAnalysis, SeatAnalysis, ShotAnalysis, Verdict},
};
use deepsix_rules::Seat;

use super::{judge::Mark, percent, rounded};

const COSTLIEST: usize = 3;
/// In points of accuracy, and in hits.
const CLEARLY_MORE_ACCURATE: f64 = 5.0;
const CLEARLY_LUCKIER: f64 = 1.0;

#[derive(Clone, Copy, Default)]
pub struct Totals {
    moves: u32,
    quality: f64,
    hits: u32,
    expected_hits: f64,
}

impl Totals {
    pub fn add_mark(&mut self, mark: Mark) {
        if !mark.is_forced {
            self.moves += 1;
            self.quality += f64::from(mark.quality);
        }
    }

    pub fn add_hits(&mut self, hits: u32, expected: f64) {
        self.hits += hits;
        self.expected_hits += expected;
    }
}

pub fn sum_up(totals: [Totals; 2], shots: Vec<ShotAnalysis>, scans: Vec<ScanAnalysis>, events: &[Event]) -> Analysis {
    let seats = Seat::BOTH.map(|seat| {
        let Totals { moves, quality, hits, expected_hits } = totals[seat];
        let accuracy = (moves > 0).then(|| percent(quality / f64::from(moves)));
        let expected_hits = rounded(expected_hits, 2);
        SeatAnalysis::new(
            accuracy,
            rounded(f64::from(hits) - expected_hits, 2),
            hits,
            expected_hits,
            costliest(&shots, seat),
        )
    });
    let verdict = match events.last().map(|event| &event.kind) {
        Some(&EventKind::Ended { reason: EndReason::Sunk, winner: Some(winner), .. }) => {
            verdict(&seats[winner], &seats[winner.other()])
        }
        Some(EventKind::Ended { reason: EndReason::Draw, .. }) => Verdict::Close,
        _ => Verdict::Unfinished,
    };
    Analysis::new(seats, shots, scans, verdict)
}

/// A poor shot costs more where a good one was likelier to hit.
fn costliest(shots: &[ShotAnalysis], seat: Seat) -> Vec<u32> {
    let cost = |shot: &ShotAnalysis| (100.0 - shot.accuracy) * shot.best.chance;
    let is_poor = |shot: &ShotAnalysis| matches!(shot.grade, Grade::Loose | Grade::Wasted) && cost(shot) > 0.0;
    let mut poor: Vec<_> = (0..).zip(shots).filter(|(_, shot)| shot.seat == seat && is_poor(shot)).collect();
    poor.sort_by(|(_, a), (_, b)| cost(b).total_cmp(&cost(a)));
    // Passing the same square over again is the same lesson.
    let mut passed_over = Vec::new();
    poor.retain(|(_, shot)| {
        let is_new = !passed_over.contains(&shot.best.at);
        passed_over.push(shot.best.at);
        is_new
    });
    poor.into_iter().take(COSTLIEST).map(|(index, _)| index).collect()
}

fn verdict(winner: &SeatAnalysis, loser: &SeatAnalysis) -> Verdict {
    let accuracy = |seat: &SeatAnalysis| seat.accuracy.unwrap_or(100.0);
    let by_skill = accuracy(winner) - accuracy(loser) >= CLEARLY_MORE_ACCURATE;
    let by_luck = winner.luck - loser.luck >= CLEARLY_LUCKIER;
    match (by_skill, by_luck) {
        (true, true) => Verdict::SkillAndLuck,
        (true, false) => Verdict::Skill,
        (false, true) => Verdict::Luck,
        (false, false) => Verdict::Close,
    }
}
