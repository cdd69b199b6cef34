//! What is marked down, and what is not.

use deepsix_bots::review::analyse;
use deepsix_protocol::http::{Analysis, Grade, Grade::*, ShotAnalysis};
use deepsix_rules::{Preset, Rules, Seat, ShotRule};

use crate::battles::{across, rules, scripted};

const FLEET: &str = "C9 C5 H9 H7 A8";

fn review(rules: &Rules, moves: &str) -> Analysis {
    analyse(rules, &scripted(rules, &across(rules, FLEET), moves))
}

fn own_shots(rules: &Rules, moves: &str) -> Vec<ShotAnalysis> {
    review(rules, moves).shots.into_iter().filter(|shot| shot.seat == Seat::Zero).collect()
}

fn grades(rules: &Rules, moves: &str) -> Vec<Grade> {
    own_shots(rules, moves).iter().map(|shot| shot.grade).collect()
}

#[test]
fn the_first_shot_has_the_published_chances() {
    for (at, chance) in [("A1", 0.0800), ("E5", 0.2136)] {
        assert!((own_shots(&Preset::Classic.rules(), at)[0].chance - chance).abs() < 0.005, "{at}");
    }
}

#[test]
fn a_search_along_a_lattice_is_not_marked_down_even_at_the_edges() {
    for pattern in ["A1 C1 E1 G1 I1 B2 D2 F2 H2 J2 A3 C3 E3 G3 I3", "A1 B2 C3 D4 D1 E2 F3 G4 G1 H2 I3 J4 J1 A4"] {
        let grades = grades(&Preset::Classic.rules(), pattern);
        assert!(grades.iter().all(|grade| [Best, Good].contains(grade)), "{pattern}: {grades:?}");
    }
    assert_eq!(grades(&Preset::Classic.rules(), "A1 B1 C1 D1 E1 F1")[2..], [Loose; 4]);
}

#[test]
fn leaving_a_wounded_ship_is_the_costliest_shot() {
    let review = review(&Preset::Classic.rules(), "A2 B1 A1 D5 E5 H2 F5");
    let costliest: Vec<_> = review.seats[0].costliest.iter().map(|&index| &review.shots[index as usize]).collect();
    assert_eq!((costliest[0].at.to_string().as_str(), costliest[0].grade), ("H2", Loose));
    assert!(["C5", "F5"].contains(&costliest[0].best.at.to_string().as_str()));
    assert_eq!((costliest[1].at.to_string().as_str(), costliest[1].grade, costliest[1].chance), ("A1", Wasted, 0.0));
}

#[test]
fn water_that_the_shooter_could_deduce_is_wasted() {
    let foggy = rules(Preset::Classic, |rules| (rules.touching, rules.fog) = (false, true));
    let events = scripted(&foggy, &across(&foggy, "A1 C5 H9 H7 A8"), "D5 E6 A8 B8 C8 A8");
    let shots = analyse(&foggy, &events).shots;
    let wasted: Vec<_> = shots.iter().filter(|shot| shot.seat == Seat::Zero).map(|shot| shot.grade == Wasted).collect();
    assert_eq!(wasted, [false, true, false, false, true, true]);
}

#[test]
fn a_volley_is_graded_the_same_in_any_order() {
    let rules = rules(Preset::Classic, |rules| rules.shots = ShotRule::Volley);
    let second_volley = |volley: &str| {
        let mut shots = own_shots(&rules, &format!("D5,E5,G2,B3,H4 {volley}")).split_off(5);
        shots.sort_by_key(|shot| shot.at);
        shots.iter().map(|shot| (shot.at.to_string(), shot.grade, shot.chance)).collect::<Vec<_>>()
    };
    let graded = second_volley("C5,F5,G7,D8,A1");
    assert_eq!(graded, second_volley("A1,D8,G7,F5,C5"));
    let loose: Vec<_> = graded.iter().filter(|(_, grade, _)| *grade == Loose).map(|(at, ..)| at).collect();
    assert!(loose.contains(&&"A1".to_owned()) && !loose.contains(&&"C5".to_owned()), "{graded:?}");
}

#[test]
fn a_volley_is_judged_with_its_other_shots() {
    let rules = rules(Preset::Classic, |rules| rules.shots = ShotRule::Volley);
    let accuracy = |volley| review(&rules, volley).seats[0].accuracy.unwrap();
    let [spread, huddled] = ["E4,F5,G6,D7,C3", "D5,E5,F5,E6,F6"].map(accuracy);
    assert!(spread > 95.0 && huddled < 88.0, "{spread}, {huddled}");
    assert_eq!(grades(&rules, "E4,E4,G6,D7,C3")[1], Wasted);
}

#[test]
fn fuel_is_judged_against_its_other_uses() {
    let rules = Preset::Advanced.rules();
    let saving = "A1 B2 C3 D4 E3";
    let scan = |at| review(&rules, &format!("{saving} radar:{at}")).scans[0].clone();
    assert_eq!([scan("G6").grade, scan("A1").grade], [Best, Loose]);
    assert_eq!(scan("A1").best, scan("G6").best);
    let airstrike = |at| own_shots(&rules, &format!("{saving} airstrike:{at}")).pop().unwrap();
    assert_eq!([airstrike("G6").grade, airstrike("A1").grade], [Good, Loose]);
}

#[test]
fn searching_by_cannon_with_fuel_piled_up_is_loose() {
    let shots = own_shots(&Preset::Advanced.rules(), "E4 F3 G6 D7 C3 F7 D5 E5");
    let told_to_spend =
        |shot: &ShotAnalysis| shot.grade == Loose && (shot.best.radar.is_some() || shot.best.weapon.is_some());
    // The sixth turn brings the price of an airstrike, and the last shot follows a hit.
    assert_eq!(
        shots.iter().map(told_to_spend).collect::<Vec<_>>(),
        [false, false, false, false, false, true, true, false]
    );
}

#[test]
fn shots_that_only_fill_a_volley_count_for_nothing() {
    let rules = rules(Preset::Classic, |rules| (rules.fleet, rules.shots) = (vec![3], ShotRule::Salvo3));
    let events = scripted(&rules, &across(&rules, "A1"), "A1,B1,A2 C1,H8,J9");
    let review = analyse(&rules, &events);
    let before = analyse(&rules, &events[..4]).seats[0].accuracy.unwrap();
    assert!((review.seats[0].accuracy.unwrap() - (3.0 * before + 100.0) / 4.0).abs() < 0.1);
    assert!(review.seats[0].costliest.iter().all(|&index| index < 3));
}

#[test]
fn spare_fuel_may_go_on_the_last_ship() {
    let rules = rules(Preset::Advanced, |rules| rules.fleet = vec![2]);
    let shots = own_shots(&rules, "A1 B2 C3 D4 E3 F4 G5 H6 B6 C9 atomic:C9");
    assert_eq!(shots.last().map(|shot| (shot.grade, shot.chance)), Some((Best, 1.0)));
}
