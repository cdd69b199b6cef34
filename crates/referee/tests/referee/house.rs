use deepsix_protocol::{AbortCause, EndReason, Level, PlayerId};
use deepsix_referee::{
    Setup, house,
    ratings::{StoredRating, newcomer},
    record::Ending,
};
use deepsix_rules::{Preset, Seat};

fn setup(rating: f64, preset: Preset) -> Option<Setup> {
    house::setup(PlayerId(uuid::Uuid::nil()), StoredRating { rating, ..newcomer(0) }, preset, Seat::Zero, 0)
}

#[test]
fn a_bot_meets_the_level_nearest_its_rating_in_every_ranked_set() {
    for &preset in Preset::RANKED {
        let met = |rating| setup(rating, preset).map(|setup| (setup.occupants[1].level(), setup.house())).unwrap();
        let [easy, medium, hard] = [0.0, 1500.0, 4000.0].map(|rating| met(rating).1.unwrap().1.rating);
        assert!(easy < medium && medium == 1500.0 && medium < hard);
        let (lower, upper) = (easy.midpoint(medium), medium.midpoint(hard));
        let levels = [lower - 1.0, lower + 1.0, upper - 1.0, upper + 1.0].map(|rating| met(rating).0.unwrap());
        assert_eq!(levels, [Level::Easy, Level::Medium, Level::Medium, Level::Hard]);
    }
    assert!(setup(1500.0, Preset::Boxed).is_none());
}

#[test]
fn only_the_bots_rating_moves_and_not_for_the_houses_time_out() {
    let before = setup(1500.0, Preset::Classic).unwrap().ratings.unwrap();
    let after = |winner, reason| {
        let mut ending = Ending::aborted(AbortCause::Server);
        (ending.winner, ending.reason) = (winner, reason);
        ending.rate_against_the_house(before, Seat::One, 0);
        let [bot, house] = ending.ratings?[1];
        assert_eq!(house, before[1]);
        Some(bot.rating.round())
    };
    assert_eq!(after(Some(Seat::Zero), EndReason::Sunk), Some(1675.0));
    assert_eq!(after(None, EndReason::Sunk), Some(1500.0));
    assert_eq!(after(Some(Seat::One), EndReason::Timeout), Some(1325.0));
    assert_eq!(after(Some(Seat::Zero), EndReason::Timeout), None);
}
