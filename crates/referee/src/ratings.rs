//! Glicko-2, with each match a rating period of its own.

use deepsix_protocol::{UnixMs, http::Rating};
use deepsix_rules::Seat;
use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};

use crate::time::DAY;

/// Rating points in one unit of Glicko-2's own scale.
const SCALE: f64 = 173.7178;
const PERIODS_A_DAY: f64 = 0.21436;
pub(crate) const LEAST_DEVIATION: f64 = 45.0;
const MOST_DEVIATION: f64 = 350.0;
const PROVISIONAL_DEVIATION: f64 = 110.0;

/// A rating as it stood after its last match.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StoredRating {
    pub rating: f64,
    pub deviation: f64,
    pub volatility: f64,
    pub games: u32,
    pub updated: UnixMs,
}

pub fn newcomer(now: UnixMs) -> StoredRating {
    StoredRating { rating: 1500.0, deviation: MOST_DEVIATION, volatility: 0.06, games: 0, updated: now }
}

/// How much the deviation's square grows in an idle millisecond.
fn idle_growth(rating: &StoredRating) -> f64 {
    (rating.volatility * SCALE).powi(2) * PERIODS_A_DAY / DAY as f64
}

/// The rating as of `now`, less certain for the time spent idle.
pub fn aged(rating: &StoredRating, now: UnixMs) -> StoredRating {
    let idle_ms = now.saturating_sub(rating.updated).max(0) as f64;
    let deviation = (rating.deviation.powi(2) + idle_growth(rating) * idle_ms).sqrt();
    StoredRating { deviation: deviation.clamp(LEAST_DEVIATION, MOST_DEVIATION), updated: now, ..*rating }
}

/// Both ratings after a match. No winner is a draw.
pub fn rate(before: &[StoredRating; 2], winner: Option<Seat>, now: UnixMs) -> [StoredRating; 2] {
    let [zero, one] = before.map(|rating| {
        let StoredRating { rating, deviation, volatility, .. } = aged(&rating, now);
        Glicko2Rating { rating, deviation, volatility }
    });
    let outcome = match winner {
        Some(Seat::Zero) => Outcomes::WIN,
        Some(Seat::One) => Outcomes::LOSS,
        None => Outcomes::DRAW,
    };
    let after: [Glicko2Rating; 2] = glicko2(&zero, &one, &outcome, &config()).into();
    Seat::BOTH.map(|seat| StoredRating {
        rating: after[seat].rating,
        deviation: after[seat].deviation.clamp(LEAST_DEVIATION, MOST_DEVIATION),
        volatility: after[seat].volatility,
        games: before[seat].games + 1,
        updated: now,
    })
}

fn config() -> Glicko2Config {
    Glicko2Config { tau: 0.5, ..Glicko2Config::new() }
}

pub fn is_provisional(deviation: f64) -> bool {
    deviation >= PROVISIONAL_DEVIATION
}

/// When idleness will make the rating provisional, so that leaderboards can filter without arithmetic.
pub fn settled_until(rating: &StoredRating) -> Option<UnixMs> {
    let room = PROVISIONAL_DEVIATION.powi(2) - rating.deviation.powi(2);
    (room > 0.0).then(|| rating.updated.saturating_add((room / idle_growth(rating)) as UnixMs))
}

pub fn two_decimals(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// The rating as clients see it at `now`.
pub fn shown(rating: &StoredRating, now: UnixMs) -> Rating {
    let StoredRating { rating, deviation, games, .. } = aged(rating, now);
    Rating::new(two_decimals(rating), two_decimals(deviation), games, is_provisional(deviation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glickmans_example_holds() {
        let player = |rating, deviation| Glicko2Rating { rating, deviation, volatility: 0.06 };
        let results = [
            (player(1400.0, 30.0), Outcomes::WIN),
            (player(1550.0, 100.0), Outcomes::LOSS),
            (player(1700.0, 300.0), Outcomes::LOSS),
        ];
        let after = skillratings::glicko2::glicko2_rating_period(&player(1500.0, 200.0), &results, &config());
        assert_eq!((two_decimals(after.rating), two_decimals(after.deviation)), (1464.05, 151.52));
        assert!((after.volatility - 0.059996).abs() < 1e-6, "{}", after.volatility);
    }

    #[test]
    fn two_newcomers_move_by_the_reference_amount() {
        let [loser, winner] = rate(&[newcomer(0); 2], Some(Seat::One), 0).map(|rating| shown(&rating, 0));
        assert_eq!((winner.rating, loser.rating, winner.deviation, winner.games), (1662.31, 1337.69, 290.32, 1));
        assert_eq!(rate(&[newcomer(0); 2], None, 0).map(|rating| rating.rating), [1500.0; 2]);
    }

    #[test]
    fn idleness_widens_the_deviation_within_its_bounds() {
        let settled = StoredRating { deviation: 60.0, ..newcomer(0) };
        assert_eq!(shown(&settled, 100 * DAY).deviation, 77.0);
        assert_eq!(shown(&settled, 100_000 * DAY).deviation, 350.0);
        assert_eq!(shown(&StoredRating { deviation: 10.0, ..settled }, 0).deviation, 45.0);

        let turn = settled_until(&settled).unwrap();
        assert_eq!([turn - 1, turn + 1].map(|now| shown(&settled, now).provisional), [false, true]);
        assert_eq!(settled_until(&newcomer(0)), None);
    }
}
