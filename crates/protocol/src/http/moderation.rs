//! The bodies of the routes under `/admin`. An action's `reason` goes in the log.

use std::collections::BTreeMap;

use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{MatchSummary, Rating, ReportedTournament};
use crate::{
    BoostingSign, LogAction, LogSource, MatchId, Player, ReportId, ReportOutcome, ReportReason, Role, TournamentId,
    UnixMs,
};

/// The body of an action that takes nothing else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Justification {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A report, as moderators see it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct FiledReport {
    pub id: ReportId,
    #[schema(value_type = i64)]
    pub time: UnixMs,
    /// Once deleted, they keep their last name here.
    pub player: Player,
    pub banned: bool,
    pub deleted: bool,
    pub reason: ReportReason,
    /// Missing once they are deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reporter: Option<Player>,
    #[serde(rename = "match")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub match_id: Option<MatchId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub tournament: Option<ReportedTournament>,
    /// Missing while it is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub outcome: Option<ReportOutcome>,
}

/// A page of reports: open ones first, then newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct FiledReports {
    pub reports: Vec<FiledReport>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// The body of `PUT /admin/reports/{id}/outcome`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ReportClosure {
    pub outcome: ReportOutcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<String>,
}

/// A player whose rated wins look fed, and their chief or one-sided opponent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct BoostingLead {
    pub winner: String,
    /// Empty once they are deleted.
    pub loser: String,
    pub signs: Vec<BoostingSign>,
    pub meetings: u32,
    /// The winner's, in those meetings.
    pub score: f64,
    /// Against anyone, as are the rest.
    #[new(default)]
    pub wins: u32,
    #[new(default)]
    pub unfought_wins: u32,
    #[new(default)]
    pub new_account_wins: u32,
    #[new(default)]
    pub new_accounts: u32,
    #[new(default)]
    pub own_address_wins: u32,
}

/// The leads of the last 30 days.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct BoostingLeads {
    pub leads: Vec<BoostingLead>,
    /// The strongest first.
    #[serde(default)]
    #[new(default)]
    pub peeking: Vec<PeekingLead>,
}

/// A player who hits more often than anyone could without knowing the fleet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct PeekingLead {
    pub player: Player,
    pub shooting: Shooting,
}

/// What the reviews of a player's rated battles add up to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Shooting {
    pub battles: u32,
    /// The mean.
    pub accuracy: f64,
    /// The mean.
    pub luck: f64,
    /// That they know where ships are. 100 is enough for a lead.
    pub evidence: f64,
    pub listed: bool,
}

/// A ban in force.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Ban {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    pub until: Option<UnixMs>,
}

/// A player, with their role and their ban.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ModeratedPlayer {
    pub player: Player,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ban: Option<Ban>,
}

/// A page of players, by name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ModeratedPlayers {
    pub players: Vec<ModeratedPlayer>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// What moderators may know of a player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct PlayerRecord {
    pub player: Player,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub ban: Option<Ban>,
    #[schema(value_type = i64)]
    pub created: UnixMs,
    /// To the hour.
    #[schema(value_type = i64)]
    pub seen: UnixMs,
    /// How many have ended.
    pub matches: u32,
    /// How many are about them.
    pub reports: u32,
    /// By ranked rule set, for those played.
    pub ratings: BTreeMap<String, Rating>,
    pub live: Vec<MatchSummary>,
    /// Missing until a rated battle of theirs has been reviewed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub shooting: Option<Shooting>,
}

/// The body of `POST /admin/players/{id}/warnings`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Warning {
    /// The player is shown it.
    #[new(into)]
    pub reason: String,
}

/// The body of `PUT /admin/players/{id}/name`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct NameChange {
    /// Left out, the server makes one up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The player is shown it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<String>,
}

/// A player under their new name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct RenamedPlayer {
    pub player: Player,
}

/// The body of `PUT /admin/players/{id}/ban`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct BanRequest {
    /// The player is shown it.
    #[new(into)]
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub until: Option<UnixMs>,
    /// Also gives back what others lost to them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub refund: Option<bool>,
}

/// A player who has just been banned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct BannedPlayer {
    pub player: Player,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refund: Option<Restitution>,
}

/// What a refund gave back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Restitution {
    pub players: u32,
    pub points: f64,
    /// Other players' results in events.
    pub results_voided: u32,
}

/// The body of `PUT /admin/players/{id}/role`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Appointment {
    pub role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<String>,
}

/// A random password, which is not shown again.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct NewPassword {
    pub password: String,
}

/// Who has a socket open.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct OnlinePlayers {
    pub online: u32,
    /// Up to 200 from each node, by name.
    pub players: Vec<Player>,
}

/// A page of the live matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct LiveMatches {
    pub matches: Vec<MatchSummary>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// A code that lets people register.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Invite {
    pub code: String,
    pub uses: u32,
    pub used: u32,
    #[schema(value_type = i64)]
    pub created: UnixMs,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    pub expires: Option<UnixMs>,
}

/// A page of the invites that can still be used, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Invites {
    pub invites: Vec<Invite>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// The body of `POST /admin/invites`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct InviteRequest {
    /// 1 if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub uses: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub expires: Option<UnixMs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<String>,
}

/// The matches that ended on a UTC day, and the people in them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct DayOfPlay {
    pub date: String,
    pub players: u32,
    pub battles: u32,
}

/// The last 30 days, oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct DaysOfPlay {
    pub days: Vec<DayOfPlay>,
}

/// The body of `PUT /admin/announcement`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct AnnouncementRequest {
    #[new(into)]
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<String>,
}

/// Something that a moderator, an operator or the server did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct LogEntry {
    pub id: i64,
    #[schema(value_type = i64)]
    pub time: UnixMs,
    pub action: LogAction,
    pub via: LogSource,
    /// Who, in the console.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub by: Option<Player>,
    /// Who, in the shell, as its environment says.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub shell_user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub player: Option<Player>,
    #[serde(rename = "match")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub match_id: Option<MatchId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<String>,
    pub details: LogDetails,
}

/// What an action adds to its entry. Each sets at most a few of these.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct LogDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub until: Option<UnixMs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub refund: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub outcome: Option<ReportOutcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub uses: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub expires: Option<UnixMs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub tournament: Option<TournamentId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub listed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub rated: Option<bool>,
}

/// A page of the log, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct LogEntries {
    pub entries: Vec<LogEntry>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}
