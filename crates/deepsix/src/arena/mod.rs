//! `deepsix arena`: measures the built-in shooters against seeded fleets and each other, and reviews with their help.

mod interval;
mod leads;
mod reviews;
mod tables;
mod trials;

use std::io::Write;

use anyhow::Context;
use deepsix_rules::{Preset, Rules, RulesSpec};
use trials::Trials;

use crate::rules_argument;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to measure [default: shots, battles and hiding]
    #[arg(value_name = "TABLE")]
    tables: Vec<Table>,
    /// Games for each row [default: 20000 for shots, 2000 for the others]
    #[arg(long, value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    games: Option<u32>,
    /// A preset, or rules in JSON; may be repeated [default: boxed for shots and hiding, advanced for defenses, else the ranked sets]
    #[arg(long, value_parser = read_rules)]
    rules: Vec<NamedRules>,
    /// The same seed plays the same games
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Table {
    /// What each shooter needs to sink a uniform fleet
    Shots,
    /// How often each level beats the one below
    Battles,
    /// How long uniform, hard's and edge-hugging fleets last
    Hiding,
    /// What hard's mine and battery are worth
    Defenses,
    /// Whether reviews' chances come true, and their accuracy tells the levels apart
    Reviews,
    /// How often cheats and honest shooters are listed for peeking
    Leads,
}

#[derive(Debug, Clone)]
struct NamedRules {
    name: String,
    rules: Rules,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let usual = [Table::Shots, Table::Battles, Table::Hiding];
    for table in if args.tables.is_empty() { &usual[..] } else { &args.tables } {
        let trials = |games| Trials { games: args.games.unwrap_or(games), seed: args.seed };
        let text = match table {
            Table::Shots => tables::shots(&args.rules_or(&[Preset::Boxed]), trials(20_000))?,
            Table::Battles => tables::battles(&args.rules_or(Preset::RANKED), trials(2_000))?,
            Table::Hiding => tables::hiding(&args.rules_or(&[Preset::Boxed]), trials(2_000))?,
            Table::Defenses => tables::defenses(&args.rules_or(&[Preset::Advanced]), trials(2_000))?,
            Table::Reviews => reviews::tables(&args.rules_or(Preset::RANKED), trials(2_000))?,
            Table::Leads => leads::table(&args.rules_or(Preset::RANKED), trials(2_000))?,
        };
        writeln!(std::io::stdout(), "{text}\n").context("could not print the table")?;
    }
    Ok(())
}

impl Args {
    fn rules_or(&self, presets: &[Preset]) -> Vec<NamedRules> {
        if self.rules.is_empty() { presets.iter().copied().map(NamedRules::from).collect() } else { self.rules.clone() }
    }
}

impl From<Preset> for NamedRules {
    fn from(preset: Preset) -> NamedRules {
        NamedRules { name: preset.name().to_owned(), rules: preset.rules() }
    }
}

fn read_rules(text: &str) -> anyhow::Result<NamedRules> {
    let spec = rules_argument::read(text)?;
    let preset = spec.preset.filter(|&preset| RulesSpec::from(preset) == spec);
    Ok(NamedRules { name: preset.map_or("custom", Preset::name).to_owned(), rules: spec.resolve()? })
}
