//! The subcommands and their arguments.

use std::path::PathBuf;

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use deepsix_protocol::{MatchId, ReportId, ReportOutcome, Role};
use deepsix_server::{moderation::Moderation, settings::Period};

#[derive(Args)]
pub struct Who {
    /// A name, in any case, or an id
    pub player: String,
}

#[derive(Args)]
pub struct Recent {
    /// How far back to look
    #[arg(long, value_name = "DURATION", default_value = "30d")]
    pub since: Period,
    /// The most rows to show
    #[arg(long, default_value_t = 50)]
    pub limit: u32,
}

#[derive(Args)]
pub struct Rows {
    /// The most rows to show
    #[arg(long, default_value_t = 50)]
    pub limit: usize,
}

#[derive(Subcommand)]
pub enum Task {
    /// Show a player, with their activity and ratings
    Player(Who),
    /// List the accounts whose names start so, banned ones too
    Players {
        #[arg(default_value = "")]
        prefix: String,
        #[command(flatten)]
        rows: Rows,
    },
    /// Make an account a moderator or an admin, or neither
    Role {
        #[command(flatten)]
        who: Who,
        #[arg(value_parser = word(Role::ALL, Role::name))]
        role: Role,
    },
    /// List the moderators and admins
    Staff(Rows),
    /// Show a player the --reason, until they dismiss it
    Warn(Who),
    /// Give an account another name
    Rename {
        #[command(flatten)]
        who: Who,
        /// Left out, one is made up
        name: Option<String>,
    },
    /// Abort a player's live matches, and delete them
    Delete(Who),
    /// Write all that is stored about a player to standard output, as JSON
    Export(Who),
    /// Close a player's sockets, refuse their sign-ins and take them off the leaderboards
    Ban {
        #[command(flatten)]
        who: Who,
        /// Also give back what others lost to them in the last 30 days, and void their results in events
        #[arg(long)]
        refund: bool,
        /// Lift it after this long
        #[arg(long = "for", value_name = "DURATION")]
        length: Option<Period>,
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
    /// Close a report. The outcome is only recorded
    CloseReport {
        report: ReportId,
        #[arg(value_parser = word(ReportOutcome::ALL, ReportOutcome::name))]
        outcome: ReportOutcome,
    },
    /// List players whose rated wins look fed, with the evidence
    Boosting {
        /// The fewest meetings, wins or accounts that make a sign
        #[arg(long, default_value_t = Moderation::LEAST_CASES)]
        meetings: u32,
        #[command(flatten)]
        recent: Recent,
    },
    /// List players who hit more often than anyone could without knowing the fleet
    Peeking(Rows),
    /// List what moderators and operators have done, newest first
    Log {
        /// Only what was done to this player
        #[arg(long, value_name = "PLAYER")]
        about: Option<String>,
        #[command(flatten)]
        rows: Rows,
    },
    /// Make a code that lets people register, and its link
    Invite {
        /// How many accounts it can make
        #[arg(long, default_value_t = 1)]
        uses: u32,
        /// How long it lasts [default: until it is used up or revoked]
        #[arg(long, value_name = "DURATION")]
        expires: Option<Period>,
    },
    /// List the invites that can still be used
    Invites(Rows),
    /// Revoke an invite
    RevokeInvite { code: String },
    /// Show a message on every page
    Announce {
        #[arg(required_unless_present = "withdraw")]
        text: Option<String>,
        /// Take it down instead
        #[arg(long, conflicts_with = "text")]
        withdraw: bool,
    },
    /// Start no new match, while live ones finish
    Pause,
    /// Let matches start again
    Resume,
    /// List who is online
    Online,
    /// List the live matches
    Matches(Rows),
    /// Count players and battles on each of the last 30 days
    Days,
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

/// Reads one of the protocol's words, which `--help` then lists.
fn word<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let find =
        move |typed: String| all.iter().copied().find(|&value| name(value) == typed).ok_or("there is no such word");
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(find)
}
