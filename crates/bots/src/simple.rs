//! Easy and medium, which play by rules of thumb.

use deepsix_rules::{Board, SeatState, Shot, Square, Weapon, radar_area};
use rand::{RngExt, seq::IteratorRandom};

use crate::{Move, ShooterRng, Sight};

const EASY_FOLLOWS_UP: f64 = 0.55;
const EASY_USES_A_WEAPON: f64 = 0.25;
const SIDES: [(i8, i8); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// Fires at random, and usually next to a hit if there is one.
pub fn easy(sight: &Sight, turn: SeatState, rng: &mut ShooterRng) -> Option<Move> {
    let beside_hits = beside(live_hits(sight));
    let mut shots =
        volley(sight, turn, rng, |rng| [if rng.random_bool(EASY_FOLLOWS_UP) { beside_hits } else { Board::EMPTY }])?;
    if rng.random_bool(EASY_USES_A_WEAPON) {
        shots.first_mut()?.weapon = sight.affordable_weapons(turn.fuel).choose(rng).unwrap_or_default();
    }
    Some(Move::Fire { step: turn.step, shots })
}

/// Follows a line of hits, then tries beside a hit, and otherwise hunts on a chequerboard.
pub fn medium(sight: &Sight, turn: SeatState, rng: &mut ShooterRng) -> Option<Move> {
    let hits = live_hits(sight);
    let worthwhile = sight.open - no_touch_water(sight, hits);
    let chequered = worthwhile.squares().filter(|at| (at.row() + at.column()) % 2 == 0).collect();
    let wishes = [line_ends(hits) & worthwhile, beside(hits) & worthwhile, chequered, worthwhile];
    let mut shots = volley(sight, turn, rng, |_| wishes)?;

    let hunting = shots.last_mut().filter(|shot| !beside(hits).contains(shot.at));
    if let Some(shot) = hunting.filter(|_| turn.fuel >= Weapon::Airstrike.fuel()) {
        let fresh_squares = |at: &Square| (radar_area(*at, sight.rules.grid) & worthwhile).len();
        let widest = worthwhile.squares().sample(rng, 8).into_iter().max_by_key(fresh_squares);
        *shot = Shot { weapon: Weapon::Airstrike, at: widest.unwrap_or(shot.at) };
    }
    Some(Move::Fire { step: turn.step, shots })
}

/// Cannon shots at different open squares, each drawn from the first of its wishes that has one left.
fn volley<const N: usize>(
    sight: &Sight,
    turn: SeatState,
    rng: &mut ShooterRng,
    wishes: impl Fn(&mut ShooterRng) -> [Board; N],
) -> Option<Vec<Shot>> {
    let mut open = sight.open;
    let shots = (0..turn.shots).map(|_| {
        let choices = wishes(rng).into_iter().map(|wish| wish & open).find(|choices| !choices.is_empty());
        let at = choices.unwrap_or(open).squares().choose(rng)?;
        open = open - Board::from_iter([at]);
        Some(Shot::cannon(at))
    });
    shots.collect()
}

/// The hits that no wreck accounts for, taking the first guess for a wreck that was only named.
fn live_hits(sight: &Sight) -> Board {
    sight.wrecks.iter().fold(sight.hits, |live, wreck| {
        let guess = wreck.places.iter().find(|place| (place.squares - live).is_empty());
        guess.map_or(live, |place| live - place.squares)
    })
}

/// Where ships may not touch: the squares around wrecks, and those at the corners of hits.
fn no_touch_water(sight: &Sight, hits: Board) -> Board {
    if sight.rules.touching {
        return Board::EMPTY;
    }
    let corners = all_of([(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|step| shifted(hits, step)));
    corners | all_of(sight.wrecks.iter().map(|wreck| wreck.surely_keeps_clear()))
}

fn beside(hits: Board) -> Board {
    all_of(SIDES.map(|step| shifted(hits, step)))
}

fn line_ends(hits: Board) -> Board {
    all_of(SIDES.map(|step| shifted(shifted(hits, step) & hits, step)))
}

fn all_of(boards: impl IntoIterator<Item = Board>) -> Board {
    boards.into_iter().fold(Board::EMPTY, |all, board| all | board)
}

fn shifted(board: Board, (across, down): (i8, i8)) -> Board {
    let step = |at: Square| Square::new(at.column().checked_add_signed(across)?, at.row().checked_add_signed(down)?);
    board.squares().filter_map(step).collect()
}
