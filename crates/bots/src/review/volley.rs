//! Marks the shots of one `fire`, each beside the others and whatever their order.

use deepsix_rules::{Board, Shot, Weapon};

use super::{
    judge::{BEST, Judge, Mark},
    odds::Odds,
};
use crate::Sight;

struct Volley<'a> {
    sight: &'a Sight,
    odds: &'a Odds,
    fired: &'a [Shot],
    /// Those, with each poor one that has been marked moved to where it should have gone. So one missed opportunity
    /// counts against one shot.
    bettered: Vec<Shot>,
}

pub fn mark_volley(sight: &Sight, odds: &Odds, shots: &[Shot]) -> Vec<Mark> {
    let mut volley = Volley { sight, odds, fired: shots, bettered: shots.to_vec() };
    let is_unarmed = shots.iter().all(|shot| shot.weapon == Weapon::Cannon);
    let mut marks = Vec::with_capacity(shots.len());
    for index in volley.worst_first() {
        let judge = volley.judge_of(index);
        let mark = judge.mark_shot(shots[index], volley.is_wasted(index));
        if let Some(best) = judge.best_square().filter(|_| mark.quality < BEST && shots[index].weapon == Weapon::Cannon)
        {
            volley.bettered[index] = Shot::cannon(best);
        }
        // Unspent fuel is one opportunity too.
        marks.push((index, if is_unarmed && marks.is_empty() { judge.with_hoarding(mark) } else { mark }));
    }
    marks.sort_by_key(|&(index, _)| index);
    marks.into_iter().map(|(_, mark)| mark).collect()
}

impl<'a> Volley<'a> {
    fn worst_first(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.fired.len()).collect();
        indices.sort_by_cached_key(|&index| {
            let mark = self.judge_of(index).mark_shot(self.fired[index], self.is_wasted(index));
            // The bits of numbers from 0 to 1 sort as they do.
            (mark.quality.to_bits(), self.fired[index].at)
        });
        indices
    }

    /// It recommends no square that another shot was aimed at, or has been moved to.
    fn judge_of(&self, index: usize) -> Judge<'a> {
        let others = [&self.bettered[..index], &self.bettered[index + 1..]].concat();
        let aimed_at: Board = self.fired.iter().map(|shot| shot.at).collect();
        let taken = others.iter().fold(aimed_at, |taken, &shot| taken | self.area(shot));
        Judge::beside(self.sight, self.odds, &others, self.sight.open - (taken - self.reach(index)))
    }

    fn is_wasted(&self, index: usize) -> bool {
        !self.reach(index).intersects(self.odds.posterior.possible)
    }

    /// A shot can't strike what an earlier one is sure to.
    fn reach(&self, index: usize) -> Board {
        let sure = self.fired[..index].iter().filter(|shot| matches!(shot.weapon, Weapon::Cannon | Weapon::Atomic));
        sure.fold(self.area(self.fired[index]), |reach, &earlier| reach - self.area(earlier))
    }

    fn area(&self, shot: Shot) -> Board {
        shot.weapon.area(shot.at, self.sight.rules.grid)
    }
}
