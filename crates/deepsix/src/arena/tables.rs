use std::time::Duration;

use comfy_table::{Table, presets::ASCII_MARKDOWN};
use deepsix_bots::arena::{Defenses, Fleets, Shooter, Sinking, Thinking, defended_duel, duel, learn, sink};
use deepsix_protocol::Level::{Easy, Hard, Medium};
use deepsix_rules::{Board, Seat};

use super::{NamedRules, interval, trials::Trials};

pub fn shots(rule_sets: &[NamedRules], trials: Trials) -> anyhow::Result<String> {
    let mut rows = Vec::new();
    for NamedRules { name, rules } in rule_sets {
        for shooter in [Shooter::Level(Easy), Shooter::Level(Medium), Shooter::Density, Shooter::Level(Hard)] {
            let sinkings =
                trials.play(format!("{name}: {shooter}"), |seed| sink(rules, shooter, Fleets::Uniform, seed))?;
            let mut thinking = Thinking::default();
            sinkings.iter().for_each(|sinking| thinking.add(sinking.thinking));
            rows.push([
                name.clone(),
                shooter.to_string(),
                mean_shots(&sinkings),
                interval::mean(sinkings.iter().map(|sinking| sinking.turns)),
                milliseconds(thinking.total / thinking.moves.max(1)),
                milliseconds(thinking.worst),
            ]);
        }
    }
    let header = ["rules", "shooter", "shots", "turns", "mean CPU ms a move", "worst"];
    Ok(render("Sinking a uniform fleet", trials, header, rows))
}

pub fn battles(rule_sets: &[NamedRules], trials: Trials) -> anyhow::Result<String> {
    let mut rows = Vec::new();
    for NamedRules { name, rules } in rule_sets {
        for levels @ [stronger, weaker] in [[Hard, Medium], [Medium, Easy]] {
            let winners =
                trials.play(format!("{name}: {stronger} against {weaker}"), |seed| duel(rules, levels, seed))?;
            let count = |wanted| winners.iter().filter(|&&winner| winner == wanted).count();
            let won = interval::share(count(Some(Seat::Zero)), winners.len());
            let score = count(Some(Seat::Zero)) as f64 + count(None) as f64 / 2.0;
            let gap = interval::rating_gap(score, winners.len());
            rows.push([name.clone(), stronger.to_string(), weaker.to_string(), won, count(None).to_string(), gap]);
        }
    }
    Ok(render("Battles", trials, ["rules", "level", "against", "won", "draws", "rating gap"], rows))
}

pub fn hiding(rule_sets: &[NamedRules], trials: Trials) -> anyhow::Result<String> {
    let mut rows = Vec::new();
    for NamedRules { name, rules } in rule_sets {
        for fleets in [Fleets::Uniform, Fleets::Hard, Fleets::Edges] {
            let against = |shooter: Shooter| {
                trials.play(format!("{name}: {shooter} at {fleets} fleets"), |seed| sink(rules, shooter, fleets, seed))
            };
            let density = against(Shooter::Density)?;
            let hard = against(Shooter::Level(Hard))?;
            let habit = learn(rules, fleets)?;
            let learner = against(Shooter::Expecting { habit: &habit, apart: fleets == Fleets::Hard })?;
            let coverage = coverage(&hard, rules.grid);
            rows.push([
                name.clone(),
                fleets.to_string(),
                mean_shots(&density),
                mean_shots(&hard),
                coverage,
                mean_shots(&learner),
            ]);
        }
    }
    Ok(render(
        "Hiding",
        trials,
        ["rules", "fleets", "density's shots", "hard's shots", "a square holds a ship in", "a learner's shots"],
        rows,
    ))
}

pub fn defenses(rule_sets: &[NamedRules], trials: Trials) -> anyhow::Result<String> {
    let mut rows = Vec::new();
    for NamedRules { name, rules } in rule_sets {
        for level in [Hard, Medium] {
            let mut wins_with_hards = None;
            for defenses in Defenses::ALL {
                let won = |seed| Ok(defended_duel(rules, level, defenses, seed)? == Some(Seat::Zero));
                let wins = trials.play(format!("{name}: {level} with {defenses}"), won)?;
                let points = |won: &bool| 100.0 * f64::from(*won);
                let pairs = wins.iter().zip(wins_with_hards.get_or_insert_with(|| wins.clone()).iter());
                let change = interval::mean(pairs.map(|(these, hards)| points(these) - points(hards)));
                let won = interval::share(wins.iter().filter(|&&won| won).count(), wins.len());
                rows.push([name.clone(), level.to_string(), defenses.to_string(), won, change]);
            }
        }
    }
    let header = ["rules", "both shoot as", "defenses", "won", "points beside hard's"];
    Ok(render("Defenses", trials, header, rows))
}

/// How often the least and the most used square held a ship.
fn coverage(sinkings: &[Sinking], grid: u8) -> String {
    let uses = |at| sinkings.iter().filter(|sinking| sinking.ship_squares.contains(at)).count();
    let percents = Board::full(grid).squares().map(|at| 100.0 * uses(at) as f64 / sinkings.len() as f64);
    let (least, most) = percents.fold((100.0, 0.0), |(least, most), percent| (percent.min(least), percent.max(most)));
    format!("{least:.0}% to {most:.0}%")
}

fn mean_shots(sinkings: &[Sinking]) -> String {
    interval::mean(sinkings.iter().map(|sinking| sinking.shots))
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64() * 1e3)
}

pub fn render<const N: usize>(title: &str, trials: Trials, header: [&str; N], rows: Vec<[String; N]>) -> String {
    let mut table = Table::new();
    table.load_preset(ASCII_MARKDOWN).set_header(header).add_rows(rows);
    format!("{title}: {} games a row, seed {}, 95% intervals\n{table}", trials.games, trials.seed)
}
