//! Whether reviews tell the truth.

use std::time::Duration;

use deepsix_bots::arena::{Reviewed, Shooter, reviewed_battle};
use deepsix_protocol::{
    Level::{Easy, Hard, Medium},
    http::{SeatAnalysis, ShotAnalysis},
};
use deepsix_rules::Seat;

use super::{
    NamedRules, interval,
    tables::{milliseconds, render},
    trials::Trials,
};

/// The weakest first.
const SHOOTERS: [Shooter; 4] = [Shooter::Random, Shooter::Level(Easy), Shooter::Level(Medium), Shooter::Level(Hard)];
const BATTLES_TO_JUDGE_BY: usize = 10;

/// Each pair of shooters meets in turn. These are their indices, by seat.
fn pairing(game: usize) -> [usize; 2] {
    // The opener changes with every game.
    let pair = game / 2;
    [pair % SHOOTERS.len(), pair / SHOOTERS.len() % SHOOTERS.len()]
}

pub fn tables(rule_sets: &[NamedRules], trials: Trials) -> anyhow::Result<String> {
    let (mut totals, mut levels, mut tenths) = (Vec::new(), Vec::new(), Vec::new());
    for NamedRules { name, rules } in rule_sets {
        let shooters = |seed: u64| pairing(Trials::game_of(seed)).map(|index| SHOOTERS[index]);
        let reviews = trials.play(format!("{name}: reviews"), |seed| reviewed_battle(rules, shooters(seed), seed))?;
        totals.push(totals_row(name, &reviews));
        levels.extend(level_rows(name, &reviews));
        tenths.extend(tenth_rows(name, &reviews));
    }
    let tables = [
        render("Reviews", trials, ["rules", "a side's luck", "mean CPU ms", "worst"], totals),
        render(
            "Accuracy",
            trials,
            ["rules", "shooter", "accuracy", "luck", "above the last, over ten battles"],
            levels,
        ),
        render("Chances", trials, ["rules", "chance from", "shots", "said", "hit"], tenths),
    ];
    Ok(tables.join("\n\n"))
}

fn totals_row(name: &str, reviews: &[Reviewed]) -> [String; 4] {
    let luck = reviews.iter().map(|review| review.analysis.seats.iter().map(|seat| seat.luck).sum::<f64>() / 2.0);
    let times = || reviews.iter().map(|review| review.took);
    let mean_time = times().sum::<Duration>() / reviews.len() as u32;
    [name.into(), interval::mean(luck), milliseconds(mean_time), milliseconds(times().max().unwrap_or_default())]
}

fn level_rows(name: &str, reviews: &[Reviewed]) -> Vec<[String; 5]> {
    let mut sides: [Vec<&SeatAnalysis>; SHOOTERS.len()] = Default::default();
    for (game, review) in reviews.iter().enumerate() {
        Seat::BOTH.into_iter().for_each(|seat| sides[pairing(game)[seat]].push(&review.analysis.seats[seat]));
    }
    let mut rows = Vec::new();
    let mut weaker_means: Vec<f64> = Vec::new();
    for (shooter, sides) in SHOOTERS.iter().zip(sides).filter(|(_, sides)| sides.len() > 1) {
        let accuracies: Vec<f64> = sides.iter().filter_map(|side| side.accuracy).collect();
        let mean = |battles: &[f64]| battles.iter().sum::<f64>() / battles.len() as f64;
        let means: Vec<f64> = accuracies.chunks_exact(BATTLES_TO_JUDGE_BY).map(mean).collect();
        let ordered: Vec<bool> = means.iter().zip(&weaker_means).map(|(own, weaker)| own > weaker).collect();
        let rightly = ordered.iter().filter(|&&rightly| rightly).count();
        let above = if ordered.is_empty() { String::new() } else { format!("{rightly} of {}", ordered.len()) };
        let luck = interval::mean(sides.iter().map(|side| side.luck));
        rows.push([name.into(), shooter.to_string(), interval::mean(accuracies), luck, above]);
        weaker_means = means;
    }
    rows
}

fn tenth_rows(name: &str, reviews: &[Reviewed]) -> Vec<[String; 5]> {
    let mut tenths: [Vec<&ShotAnalysis>; 10] = Default::default();
    for shot in reviews.iter().flat_map(|review| &review.analysis.shots) {
        tenths[((shot.chance * 10.0) as usize).min(9)].push(shot);
    }
    let row = |(tenth, shots): (usize, &Vec<&ShotAnalysis>)| {
        let said = 100.0 * shots.iter().map(|shot| shot.chance).sum::<f64>() / shots.len() as f64;
        let hit = interval::share(shots.iter().filter(|shot| shot.hits > 0).count(), shots.len());
        [name.into(), format!("{}%", 10 * tenth), shots.len().to_string(), format!("{said:.1}%"), hit]
    };
    tenths.iter().enumerate().filter(|(_, shots)| !shots.is_empty()).map(row).collect()
}
