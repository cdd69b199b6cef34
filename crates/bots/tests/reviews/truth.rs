//! Small seeded runs of what `deepsix arena reviews` measures, and what holds of any review.

use deepsix_bots::{
    arena::{Shooter, reviewed_battle},
    review::{Review, analyse},
};
use deepsix_protocol::{
    EndReason, Event, EventKind, Level,
    http::{Analysis, Grade, Verdict},
};
use deepsix_rules::{Preset, Seat, ShotRule, Wrecks};

use crate::battles::{across, played, rules, scripted};

const SHOOTERS: [Shooter; 4] =
    [Shooter::Random, Shooter::Level(Level::Easy), Shooter::Level(Level::Medium), Shooter::Level(Level::Hard)];

#[test]
fn accuracy_rises_with_the_level_and_chances_come_true() {
    let mut reviews: Vec<Analysis> = Vec::new();
    for preset in Preset::RANKED {
        let accuracies = SHOOTERS.map(|shooter| {
            let battles = (0..3).map(|seed| reviewed_battle(&preset.rules(), [shooter; 2], seed).unwrap().analysis);
            reviews.extend(battles);
            reviews.iter().rev().take(3).flat_map(|review| &review.seats).filter_map(|seat| seat.accuracy).sum::<f64>()
                / 6.0
        });
        assert!(accuracies.is_sorted() && accuracies[3] >= 90.0, "{preset}: {accuracies:?}");
    }
    for fifth in 0..5 {
        let shots = reviews.iter().flat_map(|review| &review.shots).filter(|shot| (shot.chance * 4.999) as u8 == fifth);
        let (surprise, variance) = shots.fold((0.0, 0.0), |(surprise, variance), shot| {
            (surprise + f64::from(shot.hits > 0) - shot.chance, variance + shot.chance * (1.0 - shot.chance))
        });
        assert!(surprise.abs() < 3.5 * f64::sqrt(variance), "fifth {fifth}: {surprise} more hits than were said");
    }
}

#[test]
fn a_review_knows_nothing_that_the_shooter_did_not() {
    let rules = Preset::Classic.rules();
    let review = |fleet| analyse(&rules, &scripted(&rules, &across(&rules, fleet), "E4 F5 D5 C6 H3"));
    assert_eq!(review("A1 A5 A9 H7 A10"), review("E9 B5 A1 G2 I4"));
}

#[test]
fn a_review_made_in_spells_is_the_same() {
    let rules = Preset::Advanced.rules();
    let events = played(&rules, [SHOOTERS[1], SHOOTERS[3]], 1);
    let mut review = Review::new(&rules);
    let spells = (1..).find(|_| review.advance(&events, || true));
    assert_eq!((spells, review.finish(&events)), (Some(events.len()), analyse(&rules, &events)));
}

/// If this fails, reviews have changed, and `review::METHOD` must rise.
#[test]
fn the_same_battle_has_the_same_review_on_every_machine() {
    let rules = Preset::Advanced.rules();
    let events = scripted(&rules, &across(&rules, "C9 C5 H9 H7 A8"), "E4 G6 radar:D8 D9 E9 B9 C9 H2 bomber:G9");
    let own = &analyse(&rules, &events).seats[0];
    assert_eq!((own.accuracy, own.hits, own.expected_hits), (Some(81.6), 6, 4.28));
}

#[test]
fn the_verdict_names_what_the_winner_had_more_of() {
    let rules = rules(Preset::Boxed, |rules| rules.fleet = vec![3, 2]);
    let verdict = |moves: &str, reason| {
        let mut events = scripted(&rules, &across(&rules, "A1 E5"), moves);
        let ended = EventKind::new_ended(Some(Seat::Zero), reason, None, Box::default(), None);
        events.push(Event::new(events.len() as u32 + 1, 0, ended));
        analyse(&rules, &events).verdict
    };
    // Seat 1 wastes every shot but its first.
    assert_eq!(verdict("E5 F5 A1 B1 C1", EndReason::Sunk), Verdict::SkillAndLuck);
    assert_eq!(verdict(&format!("{}E5 F5 A1 B1 C1", "J1 ".repeat(150)), EndReason::Sunk), Verdict::Luck);
    assert_eq!(verdict("E5 F5", EndReason::Resigned), Verdict::Unfinished);
}

#[test]
fn the_most_crowded_grids_get_a_review_that_makes_sense() {
    let fleets = [
        (10, vec![6, 6, 6, 6, 6, 6, 6, 5, 5, 5, 5, 5, 4, 4, 4], true),
        (9, vec![4, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1], false),
    ];
    for (grid, fleet, touching) in fleets {
        let rules = rules(Preset::Advanced, |rules| {
            (rules.grid, rules.fleet, rules.touching) = (grid, fleet, touching);
            (rules.shots, rules.wrecks, rules.fog) = (ShotRule::Salvo, Wrecks::Named, true);
        });
        let review = analyse(&rules, &played(&rules, [Shooter::Level(Level::Easy), Shooter::Level(Level::Hard)], 1));
        for shot in &review.shots {
            assert!((0.0..=1.0).contains(&shot.chance) && (0.0..=100.0).contains(&shot.accuracy), "{shot:?}");
            assert!(shot.hits > 0 || shot.chance < 1.0, "{shot:?}");
            assert!(shot.hits == 0 || (shot.chance > 0.0 && shot.grade != Grade::Wasted), "{shot:?}");
        }
        assert!(review.seats.iter().all(|seat| seat.luck.abs() < f64::from(seat.hits) / 2.0), "{:?}", review.seats);
    }
}
