//! Ways of hiding a fleet that an opponent could come to expect.

use deepsix_rules::{Layout, Rules};

use crate::places::{self, LENGTHS, Place};

/// How many times likelier than chance a hider is to pick each place.
#[derive(Debug)]
pub struct Habit {
    /// By length and index. Each length's mean is 1.
    liking: [Vec<f32>; LENGTHS],
}

impl Habit {
    pub(crate) fn new(rules: &Rules, weight: impl Fn(&Place) -> f32) -> Habit {
        let liking = std::array::from_fn(|len| {
            let weights: Vec<f32> = places::of_length(rules, len as u8).iter().map(&weight).collect();
            let mean = weights.iter().sum::<f32>() / weights.len() as f32;
            weights.iter().map(|weight| weight / mean).collect()
        });
        Habit { liking }
    }

    /// The places that these layouts use, as often as they do. One that they never use counts as `unseen` uses.
    pub fn of_places(rules: &Rules, layouts: &[Layout], unseen: f32) -> Habit {
        let mut uses: [_; LENGTHS] = std::array::from_fn(|len| vec![unseen; places::of_length(rules, len as u8).len()]);
        let ships = layouts.iter().flat_map(|layout| &layout.ships);
        ships.filter_map(|&ship| places::of_ship(rules, ship)).for_each(|place| uses[place.len()][place.index] += 1.0);
        Habit::new(rules, |place| uses[place.len()][place.index])
    }

    pub(crate) fn liking(&self, place: &Place) -> f32 {
        self.liking[place.len()][place.index]
    }

    /// About how many times likelier the habit makes a fleet in these places.
    pub(crate) fn odds_of(&self, fleet: &[&Place]) -> f64 {
        fleet.iter().map(|place| f64::from(self.liking(place))).product()
    }
}
