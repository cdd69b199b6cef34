//! Importance sampling of whole layouts, which puts right what the [`Estimate`] takes to be independent.
//!
//! A draw picks a scenario by its estimated weight, and puts its left-over ships down one after another. It weighs as
//! much as the share of its room that each ship still had.

use deepsix_rules::Board;
use rand::RngExt;

use super::{
    Estimate,
    scenario::{MOST_SHIPS, Scenario},
};
use crate::{
    ShooterRng, Sight,
    place_set::PlaceSet,
    places::{self, LENGTHS, Place},
};

pub struct Sampler {
    /// It must like all places equally.
    pub estimate: Estimate,
    places: [&'static [Place]; LENGTHS],
    /// The estimate's weight for each of its scenarios.
    weights: Vec<f64>,
}

/// What the draws have added up to.
pub struct Tally {
    /// By candidate.
    pub weights: Vec<f64>,
    pub total: f64,
    sum_of_squares: f64,
}

/// One whole layout.
struct Draw<'a> {
    scenario: &'a Scenario,
    /// What the scenario leaves to each length.
    room: [PlaceSet; LENGTHS],
    /// The left-over ships.
    ships: Vec<&'static Place>,
    weight: f64,
}

impl Sampler {
    pub fn new(sight: &Sight, estimate: Estimate) -> Sampler {
        let places = std::array::from_fn(|len| places::of_length(&sight.rules, len as u8));
        let weights = estimate.scenarios.iter().map(|scenario| estimate.weigh(scenario).0).collect();
        Sampler { estimate, places, weights }
    }

    /// Each ship of a draw is spread over all the places that the others leave it. That takes a small part of the
    /// draws that counting where it happened to lie would take.
    pub fn add_to(&self, tally: &mut Tally, draws: usize, rng: &mut ShooterRng) {
        let mut spread = self.places.map(|places| vec![0.0; places.len()]);
        self.draw(draws, rng, |draw| {
            tally.total += draw.weight;
            tally.sum_of_squares += draw.weight * draw.weight;
            draw.scenario.placed().for_each(|index| tally.weights[index] += draw.weight);
            for (moving, ship) in draw.ships.iter().enumerate() {
                let others = draw.ships[..moving].iter().chain(&draw.ships[moving + 1..]);
                let free = others.fold(draw.room[ship.len()], |free, other| free - other.denies[ship.len()]);
                let share = draw.weight / f64::from(free.len());
                let spread = &mut spread[ship.len()][..];
                free.for_each(|index| spread[index] += share);
            }
        });
        for (weight, prior) in tally.weights.iter_mut().zip(&self.estimate.priors) {
            *weight += spread[prior.place.len()][prior.place.index];
        }
    }

    /// The ship squares and weights of the draws that succeed.
    pub fn layouts(&self, draws: usize, rng: &mut ShooterRng) -> Vec<(Board, f64)> {
        let mut layouts = Vec::with_capacity(draws);
        self.draw(draws, rng, |draw| {
            let squares = draw.ships.iter().fold(draw.scenario.ship_squares, |all, ship| all | ship.squares);
            layouts.push((squares, draw.weight));
        });
        layouts
    }

    fn draw(&self, draws: usize, rng: &mut ShooterRng, mut visit: impl FnMut(&Draw)) {
        let total: f64 = self.weights.iter().sum();
        // Each scenario gets its due number of draws, to within one.
        let mut due: f64 = rng.random();
        for (scenario, weight) in self.estimate.scenarios.iter().zip(&self.weights).filter(|&(_, &weight)| weight > 0.0)
        {
            due += weight / total * draws as f64;
            if due < 1.0 {
                continue;
            }
            let mut draw =
                Draw { scenario, room: self.room(scenario), ships: Vec::with_capacity(MOST_SHIPS), weight: 0.0 };
            let room_sizes = draw.room.map(PlaceSet::len);
            while due >= 1.0 {
                due -= 1.0;
                if self.put_down_ships(&mut draw, &room_sizes, rng).is_some() {
                    visit(&draw);
                }
            }
        }
    }

    fn room(&self, scenario: &Scenario) -> [PlaceSet; LENGTHS] {
        let mut room = [PlaceSet::default(); LENGTHS];
        for (len, _) in scenario.left_over() {
            let free = self.estimate.free(scenario, len);
            room[len] = free.map(|(candidate, _)| self.estimate.priors[candidate].place.index).collect();
        }
        room
    }

    /// Longest first, since those are the first to run out of room. `None` if one does.
    fn put_down_ships(&self, draw: &mut Draw, room_sizes: &[u32; LENGTHS], rng: &mut ShooterRng) -> Option<()> {
        draw.ships.clear();
        draw.weight = 1.0;
        for (len, ships) in draw.scenario.left_over().rev() {
            let mut free = draw.ships.iter().fold(draw.room[len], |free, other| free - other.denies[len]);
            for _ in 0..ships {
                let choices = free.len();
                let place = &self.places[len][free.nth(rng.random_range(0..choices.max(1)))?];
                draw.weight *= f64::from(choices) / f64::from(room_sizes[len]);
                draw.ships.push(place);
                free = free - place.denies[len];
            }
        }
        Some(())
    }
}

impl Tally {
    pub fn new(candidates: usize) -> Tally {
        Tally { weights: vec![0.0; candidates], total: 0.0, sum_of_squares: 0.0 }
    }

    /// How many draws of equal weight would say as much.
    pub fn effective_draws(&self) -> f64 {
        if self.total > 0.0 { self.total * self.total / self.sum_of_squares } else { 0.0 }
    }
}
