//! Where the computer puts its fleet and its defenses.

use deepsix_protocol::Level;
use deepsix_rules::{Board, Layout, Rules, RulesError};
use rand::{rngs::StdRng, seq::IndexedRandom};

use crate::places::{self, EMPTY_HEAT_MAP, HeatMap, Place, cell};

/// How strongly hard avoids the squares that a density shooter tries first. More would make it an edge hugger.
const EXPOSURE_AVOIDANCE: f32 = 1.5;
/// A ship beside another is found by the shots that sink its neighbour.
pub const TOUCHING_PENALTY: f32 = 0.1;
/// The penalty for each square that a wreck would rule out, where boats need the room to hide in.
const ROOM_PENALTY: f32 = 0.7;
const SWEEPS: usize = 6;

pub fn hide(level: Level, rules: &Rules, rng: &mut StdRng) -> Result<Layout, RulesError> {
    let uniform = Layout::random(rules, rng)?;
    if matches!(level, Level::Easy | Level::Medium) {
        return Ok(uniform);
    }
    let exposure = exposure(rules);
    let mut layout = rearrange(uniform, rules, rng, |place, others| cover(place, others, &exposure, rules));
    if rules.advanced {
        lay_defenses(&mut layout, &exposure, rules.grid, rng);
    }
    Ok(layout)
}

/// Moves each ship in turn to a free place, drawn by its `weight` given the squares that the others keep clear.
/// The layout is legal at every step, so this serves however crowded the grid is. Defenses are dropped.
pub fn rearrange(layout: Layout, rules: &Rules, rng: &mut StdRng, weight: impl Fn(&Place, Board) -> f32) -> Layout {
    let mut ships = layout.ships;
    for moving in (0..ships.len()).cycle().take(SWEEPS * ships.len()) {
        let others = ships.iter().enumerate().filter(|&(index, _)| index != moving);
        let others = others.fold(Board::EMPTY, |clear, (_, ship)| clear | ship.keeps_clear(rules.grid, rules.touching));
        let free = places::of_length(rules, ships[moving].len).iter().filter(|place| !place.squares.intersects(others));
        let weighted: Vec<_> = free.map(|place| (place.ship, weight(place, others))).collect();
        if let Ok(&(ship, _)) = weighted.choose_weighted(rng, |&(_, weight)| weight) {
            ships[moving] = ship;
        }
    }
    Layout::new(ships).canonical()
}

/// About how often a uniform layout covers each square.
pub fn exposure(rules: &Rules) -> HeatMap {
    let mut heat = EMPTY_HEAT_MAP;
    for &len in &rules.fleet {
        let places = places::of_length(rules, len);
        places.iter().for_each(|place| place.add_to(&mut heat, 1.0 / places.len() as f32));
    }
    heat
}

/// How well the place hides a ship.
fn cover(place: &Place, others: Board, exposure: &HeatMap, rules: &Rules) -> f32 {
    let company = if rules.touching {
        if place.ship.surroundings(rules.grid).intersects(others) { TOUCHING_PENALTY } else { 1.0 }
    } else if place.len() > 1 && rules.fleet.contains(&1) {
        ROOM_PENALTY.powi((place.keeps_clear - others).len() as i32)
    } else {
        1.0
    };
    company * seclusion(place, exposure)
}

/// How far the place lies from a density shooter's favourite squares.
pub fn seclusion(place: &Place, exposure: &HeatMap) -> f32 {
    let exposed = place.cells().map(|cell| exposure[cell]).sum::<f32>() / place.len() as f32;
    exposed.powf(-EXPOSURE_AVOIDANCE)
}

/// The mine goes where the enemy fires early and is likely to have a ship of its own for the reply to hit.
/// The battery favours the rows that draw aircraft: exposed ones, and those with ships to finish off.
fn lay_defenses(layout: &mut Layout, exposure: &HeatMap, grid: u8, rng: &mut StdRng) {
    let ships = layout.ship_squares();
    let water: Vec<_> = (Board::full(grid) - ships).squares().collect();
    layout.mine = water.choose_weighted(rng, |&at| exposure[cell(at)].powi(6)).ok().copied();

    let draw_of_rows = |&upper: &u8| {
        let covered = Board::full(grid).squares().filter(|at| (upper..=upper + 1).contains(&(at.row() + 1)));
        covered.map(|at| exposure[cell(at)] * if ships.contains(at) { 2.0 } else { 1.0 }).sum::<f32>().powi(4)
    };
    let rows: Vec<u8> = (1..grid).collect();
    layout.aa = rows.choose_weighted(rng, draw_of_rows).ok().copied();
}
