//! What shots and scans could be expected to find.

use std::{cell::OnceCell, collections::BTreeMap};

use deepsix_rules::{Board, Shot, Square, Weapon, radar_area};
use rand::SeedableRng;

use crate::{
    ShooterRng, Sight,
    belief::{self, Effort, Posterior, is_small},
    places::{HeatMap, cell},
    sight::shoots_down,
};

/// What one position's shooter could know. It depends on the [`Sight`] alone.
pub struct Odds {
    pub posterior: Posterior,
    heat: HeatMap,
    /// Drawn only for a weapon or a scan.
    layouts: OnceCell<Vec<(Board, f64)>>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Forecast {
    /// Of at least one hit.
    pub chance: f64,
    pub hits: f64,
}

/// Every position starts the dice afresh, so that it comes out the same alone as in a whole review.
pub fn dice() -> ShooterRng {
    ShooterRng::seed_from_u64(0)
}

impl Odds {
    pub fn of(sight: &Sight) -> Odds {
        let posterior = Posterior::of(sight, Effort::of_a_review(&sight.rules), &mut dice());
        Odds { heat: belief::heat(&posterior.chances), posterior, layouts: OnceCell::new() }
    }

    /// That the square is open and holds a ship.
    pub fn chance(&self, at: Square) -> f64 {
        if self.posterior.possible.contains(at) {
            f64::from(self.heat[cell(at)]).min(self.posterior.ceiling)
        } else {
            0.0
        }
    }

    /// That a scan there counts a ship.
    pub fn chance_of_a_count(&self, sight: &Sight, at: Square) -> f64 {
        let area = radar_area(at, sight.rules.grid) & sight.open;
        self.layouts(sight).iter().filter(|(ships, _)| ships.intersects(area)).map(|(_, share)| share).sum()
    }

    /// For each shot of a blind volley, which finds closed what the earlier ones have struck.
    pub fn of_volley(&self, sight: &Sight, shots: &[Shot]) -> Vec<Forecast> {
        let areas: Vec<Board> = shots.iter().map(|shot| shot.weapon.area(shot.at, sight.rules.grid)).collect();
        let mut sampled = None;
        let mut covered = Board::EMPTY;
        let mut forecasts = Vec::with_capacity(shots.len());
        for (index, (shot, &area)) in shots.iter().zip(&areas).enumerate() {
            forecasts.push(if area.len() == 1 && !area.intersects(covered) {
                Forecast { chance: self.chance(shot.at), hits: self.chance(shot.at) }
            } else {
                sampled.get_or_insert_with(|| self.try_on_layouts(sight, shots, &areas))[index]
            });
            covered |= area;
        }
        forecasts
    }

    fn try_on_layouts(&self, sight: &Sight, shots: &[Shot], areas: &[Board]) -> Vec<Forecast> {
        let mut forecasts = vec![Forecast::default(); shots.len()];
        for (shot_down, likelihood) in interceptions(sight, shots) {
            for &(ships, share) in self.layouts(sight) {
                let mut afloat = ships & sight.open;
                for index in (0..shots.len()).filter(|&index| Some(index) != shot_down) {
                    let mut hits = areas[index] & afloat;
                    if shots[index].weapon == Weapon::Torpedo {
                        hits = hits.squares().take(1).collect();
                    }
                    if !hits.is_empty() {
                        afloat = afloat - hits;
                        forecasts[index].chance += likelihood * share;
                        forecasts[index].hits += likelihood * share * hits.len() as f64;
                    }
                }
            }
        }
        forecasts.iter_mut().for_each(|forecast| forecast.chance = forecast.chance.min(self.posterior.ceiling));
        forecasts
    }

    /// Their shares add up to one.
    fn layouts(&self, sight: &Sight) -> &[(Board, f64)] {
        self.layouts.get_or_init(|| {
            let most = if is_small(&sight.rules) { 50_000 } else { 10_000 };
            let layouts = self.posterior.layouts(most, &mut dice());
            let total: f64 = layouts.iter().map(|(_, weight)| weight).sum();
            layouts.into_iter().map(|(ships, weight)| (ships, weight / total)).collect()
        })
    }
}

/// Which of the shots the battery will stop, if any, and how likely that is.
fn interceptions(sight: &Sight, shots: &[Shot]) -> BTreeMap<Option<usize>, f64> {
    let mut cases = BTreeMap::new();
    for &row in &sight.battery_rows {
        let stopped = shots.iter().position(|&shot| shoots_down(row, shot));
        *cases.entry(stopped).or_default() += 1.0 / sight.battery_rows.len() as f64;
    }
    if cases.is_empty() { BTreeMap::from([(None, 1.0)]) } else { cases }
}
