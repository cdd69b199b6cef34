//! How often cheats and honest shooters are listed for peeking.

use deepsix_bots::{
    arena::{Fleets, Peek, Shooter, learn, suspected_battle, suspected_of_a_repeat},
    review::peeking::{LISTED_AT, add_up},
};
use deepsix_protocol::Level::{Easy, Hard, Medium};
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::{NamedRules, interval, tables::render, trials::Trials};

/// Each is drawn, battle by battle, from those that were played.
const CAREERS: usize = 10_000;

pub fn table(rule_sets: &[NamedRules], trials: Trials) -> anyhow::Result<String> {
    let mut rows = Vec::new();
    for NamedRules { name, rules } in rule_sets {
        let habits = [learn(rules, Fleets::Edges)?, learn(rules, Fleets::Hard)?, learn(rules, Fleets::Diagonals)?];
        let cases = [
            (Shooter::Level(Easy), Fleets::Uniform),
            (Shooter::Level(Hard), Fleets::Uniform),
            (Shooter::Level(Hard), Fleets::Edges),
            (Shooter::Expecting { habit: &habits[0], apart: false }, Fleets::Edges),
            (Shooter::Expecting { habit: &habits[1], apart: true }, Fleets::Hard),
            (Shooter::Expecting { habit: &habits[2], apart: false }, Fleets::Diagonals),
            (Shooter::Peeking { level: Hard, picks: Peek::Any }, Fleets::Uniform),
            (Shooter::Peeking { level: Hard, picks: Peek::Any }, Fleets::Hard),
            (Shooter::Peeking { level: Hard, picks: Peek::Any }, Fleets::Edges),
            (Shooter::Peeking { level: Hard, picks: Peek::Likeliest }, Fleets::Uniform),
            (Shooter::Peeking { level: Medium, picks: Peek::Any }, Fleets::Uniform),
        ];
        let repeats = trials.play(format!("{name}: repeated fleets"), |seed| suspected_of_a_repeat(rules, seed))?;
        rows.push(row([name.clone(), "one who knows the habit".into(), "repeated".into()], &repeats, trials));
        for (shooter, fleets) in cases {
            let label = format!("{name}: {shooter} at {fleets} fleets");
            let battles = trials.play(label, |seed| suspected_battle(rules, shooter, fleets, seed))?;
            rows.push(row([name.clone(), shooter.to_string(), fleets.to_string()], &battles, trials));
        }
    }
    let header = ["rules", "shooter", "fleets", "log ratio a battle", "listed within 40 battles", "within 1,000"];
    Ok(render(&format!("Leads, of {CAREERS} careers"), trials, header, rows))
}

fn row([rules, shooter, fleets]: [String; 3], battles: &[f64], trials: Trials) -> [String; 6] {
    let rng = &mut StdRng::seed_from_u64(trials.seed.into());
    let mut listed_after = || {
        let mut evidence = 0.0;
        (1..=1000).find(|_| {
            evidence = add_up(evidence, battles.choose(rng).copied().unwrap_or_default());
            evidence >= LISTED_AT
        })
    };
    let listings: Vec<u32> = (0..CAREERS).filter_map(|_| listed_after()).collect();
    let early = listings.iter().filter(|&&battle| battle <= 40).count();
    [rules, shooter, fleets, interval::mean(battles.iter().copied()), early.to_string(), listings.len().to_string()]
}
