//! The command line, which stands for the first things that a player would type.

use std::convert::Infallible;

use clap::{
    ArgGroup,
    builder::{PossibleValuesParser, TypedValueParser},
};
use deepsix_protocol::{Days, Level};
use deepsix_rules::RulesSpec;

use super::request::{Request, Terms, read_days};
use crate::rules_argument;

/// With no server named, this plays the computer on a temporary server of its own.
#[derive(clap::Args)]
#[group(skip)]
#[command(
    group = ArgGroup::new("account").args(["name", "key"]).multiple(true),
    group = ArgGroup::new("invitation").args(["host", "challenge"]),
    group = ArgGroup::new("wait").args(["ranked", "casual", "host", "challenge"]),
)]
pub struct Args {
    /// The server to play on, like https://example.org
    #[arg(long, env = "DEEPSIX_SERVER", value_name = "URL")]
    pub server: Option<String>,
    /// Play the computer at this level
    #[arg(long, group = "opponent", default_value = "medium", value_parser = levels())]
    level: Level,
    /// Wait for a rated opponent
    #[arg(long, group = "opponent", requires_all = ["account", "server"])]
    ranked: bool,
    /// Wait for an unrated opponent
    #[arg(long, group = "opponent", requires = "server")]
    casual: bool,
    /// Open a room, and show its code
    #[arg(long, group = "opponent", requires = "server")]
    host: bool,
    /// Join a room
    #[arg(long, group = "opponent", requires = "server", conflicts_with = "rules", value_name = "CODE")]
    join: Option<String>,
    /// Ask this player for an unrated battle
    #[arg(long, group = "opponent", requires = "server", value_name = "NAME")]
    challenge: Option<String>,
    /// Enter a tournament, by its code or its link
    #[arg(long, group = "opponent", requires = "server", conflicts_with = "rules", value_name = "CODE")]
    tournament: Option<String>,
    /// See who is there, and choose then
    #[arg(long, group = "opponent", requires = "server", conflicts_with = "rules")]
    lobby: bool,
    /// List your battles, to go on with one
    #[arg(long, group = "opponent", requires_all = ["account", "server"], conflicts_with = "rules")]
    battles: bool,
    /// A preset, like salvo, or JSON, like '{"grid":8,"advanced":true}'. A queue takes several, like classic,salvo
    /// [default: classic, untimed outside a queue]
    #[arg(long, value_parser = rule_sets)]
    rules: Option<RuleSets>,
    /// With --ranked: after 20 seconds, take an unrated opponent too
    #[arg(long, requires = "ranked", conflicts_with_all = ["level", "casual", "invitation", "join", "tournament", "lobby", "battles"])]
    or_casual: bool,
    /// Play the computer while you wait for an opponent
    #[arg(long, requires = "wait", num_args = 0..=1, default_missing_value = "medium")]
    #[arg(value_name = "LEVEL", value_parser = levels())]
    meanwhile: Option<Level>,
    /// With --host: show the room in the lobby
    #[arg(long, requires = "host", conflicts_with_all = ["level", "ranked", "casual", "challenge", "join", "tournament", "lobby", "battles"])]
    listed: bool,
    /// With --host or --challenge: a move may take 1, 3 or 7 days
    #[arg(long, requires_all = ["invitation", "account"], value_parser = read_days)]
    days: Option<Days>,
    /// Sign in to this account instead of playing as a guest. The password is asked for, or read from DEEPSIX_PASSWORD
    #[arg(long, requires = "server")]
    pub name: Option<String>,
    /// Sign in to the --server with an API key, unless there is a --name. The variable keeps it out of the list of processes
    #[arg(long, env = "DEEPSIX_KEY", hide_env_values = true)]
    key: Option<String>,
    /// Make the account first
    #[arg(long, requires = "name")]
    pub register: bool,
    /// With --register: the invite's code or link, where sign-up is by invite
    #[arg(long, requires = "register", value_name = "CODE", value_parser = invite_code)]
    pub invite: Option<String>,
}

/// One value to clap, which would otherwise split JSON at its commas.
#[derive(Clone)]
struct RuleSets(Vec<RulesSpec>);

impl Args {
    /// The variable may have been set for a bot, and means nothing to the temporary server.
    pub fn key(&self) -> Option<&str> {
        let is_wanted = self.name.is_none() && self.server.is_some();
        self.key.as_deref().map(str::trim).filter(|key| is_wanted && !key.is_empty())
    }

    /// What to do first, in order.
    pub fn opening(&self) -> anyhow::Result<Vec<Request>> {
        let rules = self.rules.clone().map(|RuleSets(rules)| rules).unwrap_or_default();
        let mut opening = Vec::new();
        if let Some(level) = self.meanwhile {
            opening.push(Request::Meanwhile { level, rules: rules.first().cloned() });
        }
        let terms = Terms { rules, days: self.days, listed: self.listed, or_casual: self.or_casual, level: None };
        opening.push(if let Some(code) = &self.join {
            Request::Join(code.clone())
        } else if let Some(code) = &self.tournament {
            Request::Enter(code.clone())
        } else if let Some(name) = &self.challenge {
            terms.challenge(name)?
        } else if self.ranked || self.casual {
            terms.search(self.ranked)?
        } else if self.host {
            terms.host()?
        } else if self.lobby {
            Request::Lobby
        } else if self.battles {
            Request::Battles
        } else {
            Terms { level: Some(self.level), ..terms }.computer()?
        });
        Ok(opening)
    }
}

fn rule_sets(text: &str) -> anyhow::Result<RuleSets> {
    let is_json = text.trim_start().starts_with('{');
    let each: Vec<_> = if is_json { vec![text] } else { text.split(',').collect() };
    each.into_iter().map(rules_argument::read).collect::<Result<_, _>>().map(RuleSets)
}

fn invite_code(code_or_link: &str) -> Result<String, Infallible> {
    Ok(code_or_link.rsplit_once('/').map_or(code_or_link, |(_, code)| code).into())
}

fn levels() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(Level::ALL.iter().map(|level| level.name()))
        .try_map(|name| Level::from_name(&name).ok_or("no such level"))
}
