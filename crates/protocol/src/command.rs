//! What a client sends on the socket.

use deepsix_rules::{Layout, RulesSpec, Seat, Shot, Square};
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ChallengeId, Days, Fault, Level, MatchId, Phrase, PlayerId, parse::typed};

/// A command, and the id that its reply echoes.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema, new)]
#[non_exhaustive]
pub struct ClientMessage {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
    #[serde(flatten)]
    pub command: Command,
}

/// Any string or integer.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum RequestId {
    #[schema(value_type = i64)]
    Number(serde_json::Number),
    Text(String),
}

impl From<u64> for RequestId {
    fn from(number: u64) -> Self {
        RequestId::Number(number.into())
    }
}

/// Declares each command's struct and the enum over them. Fields under `optional` start as `None`.
/// A word is a `tt`, because utoipa overlooks a `rename` that is given as a `literal`.
macro_rules! commands {
    ($(
        $(#[$doc:meta])*
        [$word:tt] $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? }
        $(optional { $($(#[$optional_attribute:meta])* $optional:ident: $optional_type:ty),* $(,)? })?
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
            #[non_exhaustive]
            pub struct $name {
                $($(#[$attribute])* pub $field: $type,)*
                $($(
                    $(#[$optional_attribute])*
                    #[serde(skip_serializing_if = "Option::is_none")]
                    #[new(default)]
                    pub $optional: Option<$optional_type>,
                )*)?
            }

            impl From<$name> for Command {
                fn from(command: $name) -> Command {
                    Command::$name(command)
                }
            }
        )*

        /// Everything that a client can ask for. Read one with [`ClientMessage::parse`].
        #[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum Command {
            $(#[serde(rename = $word)] $name($name),)*
        }

        impl Command {
            pub(crate) fn from_fields(kind: &str, fields: &serde_json::Value) -> Option<Result<Command, Fault>> {
                match kind {
                    $($word => Some(typed(fields).map(Command::$name)),)*
                    _ => None,
                }
            }
        }
    };
}

commands! {
    /// The first message on a socket. With `parked`, it gets the pushes of the player's parked matches too.
    ["hello"] Hello { token: String } optional { parked: bool }

    /// Waits for an opponent in a ranked rule set, or in the `weekly` event. `rated` defaults to true.
    ["queue_join"] QueueJoin {
        /// It may be left out if there are `rulesets`, and is the first of them.
        #[new(into)] #[schema(required = false)] ruleset: String
    } optional {
        rated: bool,
        /// The ticket is paired in whichever gives the best match.
        #[schema(min_items = 1)] rulesets: Vec<String>,
        /// A rated ticket that has waited 20 seconds may meet a casual one, unrated.
        or_casual: bool,
        /// A bot account's rated ticket that has waited 5 seconds meets the computer, in a rated match.
        house: bool,
    }

    /// Leaves the queue.
    ["queue_leave"] QueueLeave {}

    /// Opens a room, which is private unless it is `listed`.
    ["room_create"] RoomCreate {} optional { rules: RulesSpec, first: Seat, listed: bool, days: Days }

    /// Starts a room's match.
    ["room_join"] RoomJoin { #[new(into)] code: String }

    /// Closes the room that is the player's activity, or their room with that `code`.
    ["room_cancel"] RoomCancel {} optional { code: String }

    /// Plays the computer. With `parked`, the match must be untimed, and starts parked whatever else the player is doing.
    ["bot_start"] BotStart { level: Level } optional { rules: RulesSpec, parked: bool }

    /// Starts a pass-and-play match.
    ["local_start"] LocalStart {} optional { rules: RulesSpec, first: Seat }

    /// Plays a campaign stage, counted from 1.
    ["campaign_start"] CampaignStart { stage: u32 }

    /// Plays today's Daily Challenge. With `practice`, it neither counts nor uses up the day's attempt.
    ["daily_start"] DailyStart {} optional { practice: bool }

    /// Seals a layout, or a random one.
    ["ready"] Ready { #[serde(rename = "match")] match_id: MatchId } optional { layout: Layout, seat: Seat }

    /// Fires, or locks shots in.
    ["fire"] Fire { #[serde(rename = "match")] match_id: MatchId, step: u32, shots: Vec<Shot> } optional { seat: Seat }

    /// Counts the open ship squares around a square.
    ["radar"] Radar { #[serde(rename = "match")] match_id: MatchId, step: u32, at: Square } optional { seat: Seat }

    /// Gives up, or aborts a match that has not started.
    ["resign"] Resign { #[serde(rename = "match")] match_id: MatchId } optional { abort_only: bool, seat: Seat }

    /// Wins an abandoned untimed battle.
    ["claim"] Claim { #[serde(rename = "match")] match_id: MatchId } optional { seat: Seat }

    /// Starts a seat's clock in pass-and-play.
    ["take_seat"] TakeSeat { #[serde(rename = "match")] match_id: MatchId, seat: Seat }

    /// Offers or accepts a rematch.
    ["rematch"] Rematch { #[serde(rename = "match")] match_id: MatchId }

    /// Withdraws or declines a rematch.
    ["rematch_cancel"] RematchCancel { #[serde(rename = "match")] match_id: MatchId }

    /// Follows a match's events after a `seq`.
    ["watch"] Watch { #[serde(rename = "match")] match_id: MatchId } optional { after: u64 }

    /// Stops following a match.
    ["unwatch"] Unwatch { #[serde(rename = "match")] match_id: MatchId }

    /// Says a fixed phrase to the opponent.
    ["say"] Say { #[serde(rename = "match")] match_id: MatchId, phrase: Phrase }

    /// Asks for the server's time.
    ["ping"] Ping {}

    /// Sets an untimed match aside, so that it is no longer the player's activity.
    ["park"] Park { #[serde(rename = "match")] match_id: MatchId }

    /// Asks a player for an unrated match.
    ["challenge"] ChallengePlayer { player: PlayerId } optional { rules: RulesSpec, days: Days }

    /// Starts a challenge's match.
    ["challenge_accept"] ChallengeAccept { challenge: ChallengeId }

    /// Withdraws or declines a challenge.
    ["challenge_cancel"] ChallengeCancel { challenge: ChallengeId }

    /// Enters a tournament, by its id or its code, or returns from a pause.
    ["tournament_join"] TournamentJoin { #[new(into)] tournament: String }

    /// Takes an entry back, pauses in an arena, or withdraws from a knockout.
    ["tournament_leave"] TournamentLeave { #[new(into)] tournament: String }
}

impl QueueJoin {
    /// One ticket for all these rule sets. A server refuses an empty list.
    pub fn any_of(rulesets: impl IntoIterator<Item = impl Into<String>>) -> QueueJoin {
        let rulesets: Vec<String> = rulesets.into_iter().map(Into::into).collect();
        let first = rulesets.first().cloned().unwrap_or_default();
        QueueJoin { rulesets: Some(rulesets), ..QueueJoin::new(first) }
    }
}
