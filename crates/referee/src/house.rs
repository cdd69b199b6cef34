//! The computer as a rated opponent of bot accounts. Its ratings never change, so they anchor the bots' ladder.

use deepsix_protocol::{Level, Mode, PlayerId, UnixMs};
use deepsix_rules::{Preset, Seat};

use crate::{
    Occupant, Retention, Setup,
    ratings::{LEAST_DEVIATION, StoredRating, newcomer},
    time::SECOND,
};

/// How long a ticket waits for another bot first.
pub const HOUSE_AFTER_MS: i64 = 5 * SECOND;

/// Of easy, medium and hard. Medium is a newcomer's, and the gaps are those of `deepsix arena battles` in docs/bots.md.
const RATINGS: [(Preset, [f64; 3]); 4] = [
    (Preset::Classic, [1250.0, 1500.0, 1707.0]),
    (Preset::TenShips, [1326.0, 1500.0, 1628.0]),
    (Preset::Salvo, [1243.0, 1500.0, 1783.0]),
    (Preset::Advanced, [1249.0, 1500.0, 2084.0]),
];

/// The bot's match against the level nearest its rating. `None` unless the rule set is ranked.
pub fn setup(bot: PlayerId, rating: StoredRating, preset: Preset, first: Seat, now: UnixMs) -> Option<Setup> {
    let (_, ratings) = RATINGS.into_iter().find(|(rated, _)| *rated == preset)?;
    let gap = |fixed: f64| (fixed - rating.rating).abs();
    let levels = [Level::Easy, Level::Medium, Level::Hard].into_iter().zip(ratings);
    let (level, fixed) = levels.min_by(|(_, one), (_, other)| gap(*one).total_cmp(&gap(*other)))?;
    let house = StoredRating { rating: fixed, deviation: LEAST_DEVIATION, ..newcomer(now) };
    let occupants = [Occupant::Person(bot), Occupant::Computer(level)];
    let mut setup = Setup::new(occupants, preset.rules(), Mode::Ranked, first)
        .paired_in(preset.name())
        .ranked_in(preset.name(), [rating, house]);
    // No cap on meetings bounds these, and one bot can play thousands a day.
    setup.terms.retention = Retention::Limited;
    Some(setup)
}
