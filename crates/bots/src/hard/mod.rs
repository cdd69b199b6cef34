//! Hard, which plays by the probability of each square.

pub mod aim;
mod edge_bias;
pub mod fuel;
mod hunt;

use deepsix_rules::{Board, Rules, SeatState, Shot, Square, Weapon};

use crate::{
    Move, ShooterRng, Sight,
    belief::{self, Chance, Effort, Estimate, Posterior},
    places::{HeatMap, Place, cell},
};
use aim::{Prospects, best_of};
use edge_bias::EdgeBias;

/// What is left of a found ship's place once a shot of the same volley tries it.
const ALREADY_TRIED: f32 = 0.7;
/// Where ships that may not touch take more of the grid than this, they push each other towards its edges.
const JOSTLING: f32 = 0.42;

/// `None` if the bounded search finds no way to explain what has been seen, as it may on a crowded grid.
pub fn choose(sight: &Sight, turn: SeatState, rng: &mut ShooterRng) -> Option<Move> {
    choose_by(chances(sight, rng), sight, turn, rng)
}

fn chances(sight: &Sight, rng: &mut ShooterRng) -> Vec<Chance> {
    let candidates = belief::candidates(sight);
    let bias = EdgeBias::judge(sight, &candidates);
    // Elsewhere the estimate is close enough that the noise of a sample costs more than it gains.
    if !sight.rules.touching && share_taken(&sight.rules) > JOSTLING && bias.is_slight() {
        let posterior = Posterior::of(sight, Effort::OF_A_MOVE, rng);
        if !posterior.is_guess {
            return posterior.chances;
        }
    }
    Estimate::new(sight, candidates, |place| bias.weight(place), Estimate::SCENARIOS, rng).chances()
}

/// As hard would move if it knew how much the enemy likes each place.
pub fn choose_expecting(
    liking: impl Fn(&Place) -> f32,
    sight: &Sight,
    turn: SeatState,
    rng: &mut ShooterRng,
) -> Option<Move> {
    let chances = Estimate::of(sight, liking, rng).chances();
    choose_by(chances, sight, turn, rng)
}

fn choose_by(mut chances: Vec<Chance>, sight: &Sight, turn: SeatState, rng: &mut ShooterRng) -> Option<Move> {
    if chances.is_empty() {
        return None;
    }
    let crowded = is_crowded(&sight.rules);
    let mut shots: Vec<Shot> = Vec::new();
    let mut untried = sight.open;
    let mut fuel = turn.fuel;
    for _ in 0..turn.shots {
        if untried.is_empty() {
            // The weapons cover everything, but the volley must still be full.
            untried = sight.open - shots.iter().map(|shot| shot.at).collect();
            fuel = 0;
        }
        let prospects = Prospects::new(&chances, untried);
        let cannon =
            if crowded { likeliest(&belief::heat(&chances), untried, rng) } else { prospects.best_square(rng) }?;
        let atomic_aimed = shots.iter().any(|shot| shot.weapon == Weapon::Atomic);
        let weapons = sight.affordable_weapons(fuel).filter(|&weapon| !(atomic_aimed && weapon == Weapon::Atomic));
        let weapon = fuel::best_weapon(sight, &prospects, weapons, cannon);
        if shots.is_empty()
            && fuel::would_scan(sight, fuel)
            && let Some(scan) = fuel::best_scan(sight, &prospects, rng)
            && weapon.as_ref().is_none_or(|weapon| weapon.gain < scan.gain)
        {
            return Some(Move::Radar { step: turn.step, at: scan.buys });
        }
        let shot = weapon.map_or(Shot::cannon(cannon), |weapon| weapon.buys);
        let area = shot.weapon.area(shot.at, sight.rules.grid);
        discount(&mut chances, area);
        untried = untried - area;
        fuel -= shot.weapon.fuel();
        shots.push(shot);
    }
    Some(Move::Fire { step: turn.step, shots })
}

/// Where ships are everywhere there is little to search for: the likeliest square does best, and a scan tells little.
pub fn is_crowded(rules: &Rules) -> bool {
    share_taken(rules) > if rules.touching { 0.33 } else { 0.66 }
}

/// Of the grid, by the fleet. A ship that may not touch takes a margin along two of its sides.
fn share_taken(rules: &Rules) -> f32 {
    let margin = u8::from(!rules.touching);
    let taken: f32 = rules.fleet.iter().map(|&len| f32::from((len + margin) * (1 + margin))).sum();
    taken / f32::from(rules.grid + margin).powi(2)
}

pub fn likeliest(heat: &HeatMap, squares: Board, rng: &mut ShooterRng) -> Option<Square> {
    best_of(squares, rng, |at| heat[cell(at)])
}

/// Spreads a volley: a place that one shot tries has less to offer the next.
pub fn discount(chances: &mut Vec<Chance>, tried: Board) {
    chances.retain_mut(|chance| {
        let is_tried = chance.place.squares.intersects(tried);
        if is_tried {
            chance.probability *= ALREADY_TRIED;
        }
        chance.found || !is_tried
    });
}

/// The textbook density shooter, which the arena keeps as a yardstick: the likeliest squares, and nothing else.
pub fn likeliest_squares(sight: &Sight, turn: SeatState, rng: &mut ShooterRng) -> Option<Move> {
    let estimate = Estimate::of(sight, |_| 1.0, rng);
    let heat = belief::heat(&estimate.chances());
    let mut untried = sight.open;
    let shots = (0..turn.shots).map(|_| {
        let at = likeliest(&heat, untried, rng)?;
        untried = untried - Board::from_iter([at]);
        Some(Shot::cannon(at))
    });
    Some(Move::Fire { step: turn.step, shots: shots.collect::<Option<_>>()? })
}
