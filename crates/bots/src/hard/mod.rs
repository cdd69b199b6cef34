//! Hard, which plays by the probability of each square.

use deepsix_rules::{Board, SeatState, Shot};
use rand::seq::SliceRandom;

use crate::{
    Dice, Move, Sight,
    places::{self, COLD, cell},
};

pub fn choose(sight: &Sight, turn: SeatState, dice: &mut Dice) -> Option<Move> {
    let water = Board::full(sight.rules.grid) - sight.open - sight.hits;
    let blocked = sight.wrecks.iter().fold(water, |blocked, wreck| blocked | wreck.surely_keeps_clear());
    let mut heat = COLD;
    let places = sight.afloat.iter().flat_map(|&len| places::of_length(&sight.rules, len));
    for place in places.filter(|place| !place.squares.intersects(blocked)) {
        place.warm(&mut heat, 30f32.powi((place.len() - (place.squares & sight.open).len()) as i32));
    }
    let mut squares: Vec<_> = sight.open.squares().collect();
    squares.shuffle(dice);
    squares.sort_by(|&a, &b| heat[cell(b)].total_cmp(&heat[cell(a)]));
    let shots = squares.get(..turn.shots.into())?.iter().copied().map(Shot::cannon).collect();
    Some(Move::Fire { step: turn.step, shots })
}
