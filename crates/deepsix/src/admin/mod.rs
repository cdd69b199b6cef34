//! The operator's commands. They work on the database, and running servers notice within about a second.

mod output;
mod overview;
mod players;
mod site;
mod tasks;
mod transfer;

use std::{io::Write, time::Duration};

use anyhow::{Context, bail};
use clap::Args;
use deepsix_server::{
    Clock,
    moderation::{Actor, Attribution, Moderation},
    settings::Settings,
};
use deepsix_store::{Location, OpenError, Options, Store};
use output::{Field, record};
use tasks::Task;

use crate::settings::{self, StoreFlags};

/// Counting or copying a large store takes far longer than anything that a server does.
const OPTIONS: Options = Options { connections: 1, read_connections: 1, timeout: Duration::from_secs(3600) };

#[derive(Args)]
#[command(mut_args(|flag| flag.global(true)))]
pub struct Admin {
    #[command(flatten)]
    store: StoreFlags,
    /// Print JSON, with times in Unix milliseconds
    #[arg(long)]
    json: bool,
    /// Why, for the log. A player is shown it with a warning, a ban or a new name
    #[arg(long)]
    reason: Option<String>,
    #[command(subcommand)]
    task: Task,
}

impl Admin {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> anyhow::Result<()> {
        let settings = settings::load(self.store)?;
        let location = settings.database.location().map_err(anyhow::Error::msg)?;
        self.task.check_kind_of(&location)?;
        let by = Attribution::new(Actor::Shell { user: shell_user() }, self.reason.as_deref())?;
        let store = self.task.open(&location).await.with_context(|| format!("can't use {location}"))?;
        // Without the server's settings it finds the default file, which may be a leftover.
        let _ = writeln!(std::io::stderr(), "Using {location}");
        let answer = self.task.run(&store, &settings, &by).await;
        store.close().await;
        let Some(answer) = answer? else { return Ok(()) };
        let text = if self.json { serde_json::to_string(&answer)? } else { answer.to_string() };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
}

fn shell_user() -> Option<String> {
    ["SUDO_USER", "USER", "USERNAME"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|user| !user.is_empty()))
}

impl Task {
    fn check_kind_of(&self, location: &Location) -> anyhow::Result<()> {
        match (self, location) {
            (Task::Backup { .. }, Location::Postgres(_)) => bail!("`backup` is for SQLite: use pg_dump for {location}"),
            (Task::CopyFrom { .. }, Location::Sqlite(_)) => {
                bail!("`copy-from` fills Postgres, but the database is {location}: set DATABASE_URL or --database-url")
            }
            _ => Ok(()),
        }
    }

    async fn open(&self, location: &Location) -> Result<Store, OpenError> {
        match self {
            Task::CopyFrom { .. } => Store::open(location, OPTIONS).await,
            // The backup may be an older version's, and no server has run on it yet. It must still be Deepsix's.
            Task::Restored if Store::needs_migration(location).await? => Store::open(location, OPTIONS).await,
            _ => Store::open_existing(location, OPTIONS).await,
        }
    }

    /// `None` if it has written its answer itself.
    async fn run(self, store: &Store, settings: &Settings, by: &Attribution) -> anyhow::Result<Option<Field>> {
        let moderation = &Moderation::standalone(store.clone(), Clock::system())?;
        let answer = match self {
            Task::Player(who) => players::show(moderation, &who.player).await,
            Task::Role { who, role } => players::set_role(moderation, by, &who.player, role).await,
            Task::Warn(who) => players::warn(moderation, by, &who.player).await,
            Task::Rename { who, name } => players::rename(moderation, by, &who.player, name.as_deref()).await,
            Task::Delete(who) => players::delete(moderation, by, &who.player).await,
            Task::Export(who) => return players::export(moderation, by, &who.player).await.map(|()| None),
            Task::Ban { who, refund, length } => players::ban(moderation, by, &who.player, length, refund).await,
            Task::Unban(who) => players::unban(moderation, by, &who.player).await,
            Task::ResetPassword { who, stdin } => players::reset_password(moderation, by, &who.player, stdin).await,
            Task::Players { prefix, rows } => overview::players(moderation, &prefix, &rows).await,
            Task::Staff(rows) => overview::staff(moderation, &rows).await,
            Task::Reports { about, recent } => overview::reports(moderation, about.as_deref(), &recent).await,
            Task::Boosting { meetings, recent } => overview::boosting(moderation, meetings, &recent).await,
            Task::Peeking(rows) => overview::peeking(moderation, &rows).await,
            Task::Log { about, rows } => overview::log(moderation, about.as_deref(), &rows).await,
            Task::Online => overview::online(moderation).await,
            Task::Matches(rows) => overview::live_matches(moderation, &rows).await,
            Task::Days => overview::days(moderation).await,
            Task::Totals => overview::totals(moderation).await,
            Task::Invite { uses, expires } => site::invite(moderation, by, settings, uses, expires).await,
            Task::Invites(rows) => site::invites(moderation, settings, &rows).await,
            Task::RevokeInvite { code } => {
                moderation.revoke_invite(by, &code).await?;
                Ok(record! { "code": code, "revoked": true })
            }
            Task::Announce { text: Some(text), .. } => Ok(site::status(moderation.announce(by, &text).await?)),
            Task::Announce { text: None, .. } => Ok(site::status(moderation.withdraw_announcement(by).await?)),
            Task::Pause => Ok(site::status(moderation.set_paused(by, true).await?)),
            Task::Resume => Ok(site::status(moderation.set_paused(by, false).await?)),
            Task::CloseReport { report, outcome } => {
                moderation.close_report(by, report, outcome).await?;
                Ok(record! { "id": report, "outcome": outcome })
            }
            Task::Abort { match_id } => {
                moderation.abort_match(by, match_id).await?;
                Ok(record! { "match": match_id, "aborted": true })
            }
            Task::EndSeason => {
                let season = moderation.end_season(by).await?;
                Ok(
                    record! { "season": season.id, "starts": Field::Time(season.starts), "ends": Field::Time(season.ends) },
                )
            }
            Task::Restored => Ok(record! { "aborted": moderation.abort_rated_matches(by).await? }),
            Task::Backup { file } => transfer::backup(store, &file).await,
            Task::CopyFrom { file } => transfer::copy_from(store, file).await,
        };
        answer.map(Some)
    }
}
