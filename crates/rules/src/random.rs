use rand::{Rng, RngExt, seq::IteratorRandom};

use crate::{Board, Layout, Preset, Rules, RulesError, Ship, packing};

/// `russian_12` needs 125,000 draws on average, so a preset fails these once in e^80 tries.
const PRESET_DRAWS: u32 = 10_000_000;
const CUSTOM_DRAWS: u32 = 300_000;

impl Layout {
    /// A random legal layout in canonical form, with defenses under advanced rules.
    ///
    /// It is uniform over all legal layouts for every preset's fleet. A denser fleet may come from a
    /// bounded search instead. Rules from [`RulesSpec::resolve`](crate::RulesSpec::resolve) never fail.
    pub fn random<R: Rng + ?Sized>(rules: &Rules, rng: &mut R) -> Result<Layout, RulesError> {
        rules.check_ranges()?;
        let ships = draw_uniformly(rules, rng)
            .or_else(|| packing::shuffled(rules, rng))
            .or_else(|| packing::tightest(rules))
            .ok_or(RulesError::FleetDoesNotFit)?;
        let mut layout = Layout::new(ships).canonical();
        if rules.advanced {
            layout.mine = (Board::full(rules.grid) - layout.ship_squares()).squares().choose(rng);
            layout.aa = Some(rng.random_range(1..rules.grid));
        }
        Ok(layout)
    }
}

struct Placement {
    ship: Ship,
    squares: Board,
    keeps_clear: Board,
}

/// Redraws the whole fleet on a conflict, because redrawing one ship would favour some layouts.
fn draw_uniformly<R: Rng + ?Sized>(rules: &Rules, rng: &mut R) -> Option<Vec<Ship>> {
    let by_length: [Vec<Placement>; 7] = std::array::from_fn(|len| placements(rules, len as u8));
    let mut ships = Vec::with_capacity(rules.fleet.len());
    for _ in 0..draws_allowed(rules) {
        ships.clear();
        let mut taken = Board::EMPTY;
        let fits = rules.fleet.iter().all(|&len| {
            let choices = &by_length[usize::from(len)];
            let choice = &choices[rng.random_range(0..choices.len())];
            let free = !taken.intersects(choice.squares);
            taken |= choice.keeps_clear;
            ships.push(choice.ship);
            free
        });
        if fits {
            return Some(ships);
        }
    }
    None
}

fn placements(rules: &Rules, len: u8) -> Vec<Placement> {
    if !rules.fleet.contains(&len) {
        return Vec::new();
    }
    Ship::placements(len, rules.grid)
        .map(|ship| Placement {
            ship,
            squares: ship.squares(),
            keeps_clear: ship.keeps_clear(rules.grid, rules.touching),
        })
        .collect()
}

fn draws_allowed(rules: &Rules) -> u32 {
    let same_geometry =
        |other: Rules| (other.grid, other.touching, &other.fleet) == (rules.grid, rules.touching, &rules.fleet);
    if Preset::ALL.iter().any(|preset| same_geometry(preset.rules())) { PRESET_DRAWS } else { CUSTOM_DRAWS }
}
