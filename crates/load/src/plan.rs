use std::{fmt, str::FromStr, time::Duration};

use anyhow::{Result, ensure};

const MAX_RATE: u32 = 1_000_000;
const LONGEST_STAGE: Duration = Duration::from_secs(24 * 3600);
/// Safely inside the classic game's 30-second turn.
pub(crate) const LONGEST_TURN: Duration = Duration::from_secs(15);

/// How much load to make, and for how long.
#[derive(Debug, clap::Args)]
pub struct Plan {
    /// Matches live at once, each with two sockets
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub matches: u32,
    /// Moves a second over all matches, or `max` for flat out. A list runs a stage for each
    #[arg(long = "rate", value_name = "RATE", default_value = "1000", value_delimiter = ',')]
    pub(crate) rates: Vec<Rate>,
    /// How long each stage is measured
    #[arg(long, default_value = "10s", value_parser = stage_length)]
    pub(crate) duration: Duration,
    /// How long each stage runs before it is measured
    #[arg(long, default_value = "2s", value_parser = stage_length)]
    pub(crate) warm_up: Duration,
    /// Play the first battles out. By default they are resigned part-way, so that ends are evenly spread
    #[arg(long)]
    pub(crate) whole_battles: bool,
    /// Print JSON lines instead of a table
    #[arg(long)]
    pub json: bool,
}

impl Plan {
    pub(crate) fn check(&self) -> Result<()> {
        ensure!(!self.duration.is_zero(), "--duration must be more than zero");
        let lowest = self.matches.div_ceil(LONGEST_TURN.as_secs() as u32);
        ensure!(
            !self.rates.iter().any(|rate| matches!(rate, Rate::PerSecond(moves) if *moves < lowest)),
            "{} matches need a --rate of at least {lowest}, or their turns would time out",
            self.matches
        );
        Ok(())
    }
}

fn stage_length(text: &str) -> Result<Duration> {
    let length = humantime::parse_duration(text)?;
    ensure!(length <= LONGEST_STAGE, "the most is 24h");
    Ok(length)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rate {
    PerSecond(u32),
    FlatOut,
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Rate, String> {
        match text.parse() {
            Ok(moves @ 1..=MAX_RATE) => Ok(Rate::PerSecond(moves)),
            _ if text == "max" => Ok(Rate::FlatOut),
            _ => Err(format!("write moves a second, from 1 to {MAX_RATE}, or `max`")),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rate::PerSecond(moves) => write!(f, "{moves}"),
            Rate::FlatOut => f.write_str("max"),
        }
    }
}
