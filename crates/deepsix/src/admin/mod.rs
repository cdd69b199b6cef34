//! The operator's commands. They work on the database, and running servers notice within about a second.

mod output;
mod overview;
mod players;
mod transfer;

use std::{io::Write, path::PathBuf, time::Duration};

use anyhow::{Context, bail};
use clap::{Args, Subcommand};
use deepsix_protocol::MatchId;
use deepsix_server::{Clock, moderation::Moderation, settings::Period};
use deepsix_store::{Location, OpenError, Options, Store};
use output::{Field, record};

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
    #[command(subcommand)]
    task: Task,
}

#[derive(Args)]
struct Who {
    /// A name, in any case, or an id
    player: String,
}

#[derive(Args)]
struct Recent {
    /// How far back to look
    #[arg(long, value_name = "DURATION", default_value = "30d")]
    since: Period,
    /// The most rows to show
    #[arg(long, default_value_t = 50)]
    limit: u32,
}

#[derive(Subcommand)]
enum Task {
    /// Show a player, with their activity and ratings
    Player(Who),
    /// Close a player's sockets, refuse their sign-ins and take them off the leaderboards
    Ban {
        #[command(flatten)]
        who: Who,
        /// Also give back what others lost to them in the last 30 days, and void their results in events
        #[arg(long)]
        refund: bool,
    },
    /// Lift a ban
    Unban(Who),
    /// Give an account a new, random password, and sign it out everywhere
    ResetPassword {
        #[command(flatten)]
        who: Who,
        /// Read the new password from standard input instead
        #[arg(long)]
        stdin: bool,
    },
    /// List players' reports, newest first
    Reports {
        /// Only the reports about this player
        #[arg(long, value_name = "PLAYER")]
        about: Option<String>,
        #[command(flatten)]
        recent: Recent,
    },
    /// List players whose rated wins look fed, with the evidence
    Boosting {
        /// The fewest meetings, wins or accounts that make a sign
        #[arg(long, default_value_t = 5)]
        meetings: u32,
        #[command(flatten)]
        recent: Recent,
    },
    /// End a live match with no winner and no change of rating
    Abort {
        #[arg(value_name = "MATCH")]
        match_id: MatchId,
    },
    /// Freeze the leaderboards now, and start another season for the rest of this one's time
    EndSeason,
    /// After a restore: abort the live rated matches, which may have had other results since the backup
    Restored,
    /// Count players, matches, reports and servers
    Totals,
    /// Write a consistent copy of the SQLite database to a new file
    Backup { file: PathBuf },
    /// Copy a SQLite file into the Postgres database, which must be empty
    CopyFrom { file: PathBuf },
}

impl Admin {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> anyhow::Result<()> {
        let location = settings::load(self.store)?.database.location().map_err(anyhow::Error::msg)?;
        self.task.check_kind_of(&location)?;
        let store = self.task.open(&location).await.with_context(|| format!("can't use {location}"))?;
        let answer = self.task.run(&store).await;
        store.close().await;
        let text = if self.json { serde_json::to_string(&answer?)? } else { answer?.to_string() };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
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

    async fn run(self, store: &Store) -> anyhow::Result<Field> {
        let moderation = &Moderation::standalone(store.clone(), Clock::system())?;
        match self {
            Task::Player(who) => players::show(moderation, &who.player).await,
            Task::Ban { who, refund: false } => players::set_banned(moderation, &who.player, true).await,
            Task::Ban { who, refund: true } => players::ban_and_refund(moderation, &who.player).await,
            Task::Unban(who) => players::set_banned(moderation, &who.player, false).await,
            Task::ResetPassword { who, stdin } => players::reset_password(moderation, &who.player, stdin).await,
            Task::Reports { about, recent } => overview::reports(moderation, about.as_deref(), &recent).await,
            Task::Boosting { meetings, recent } => overview::boosting(moderation, meetings, &recent).await,
            Task::Abort { match_id } => {
                moderation.abort_match(match_id).await?;
                Ok(record! { "match": match_id, "aborted": true })
            }
            Task::EndSeason => {
                let season = moderation.end_season().await?;
                Ok(
                    record! { "season": season.id, "starts": Field::Time(season.starts), "ends": Field::Time(season.ends) },
                )
            }
            Task::Restored => Ok(record! { "aborted": moderation.abort_rated_matches().await? }),
            Task::Totals => overview::totals(moderation).await,
            Task::Backup { file } => transfer::backup(store, &file).await,
            Task::CopyFrom { file } => transfer::copy_from(store, file).await,
        }
    }
}
