//! What a client sends on the socket.

use deepsix_rules::{Layout, RulesSpec, Seat, Shot, Square};
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Fault, Level, MatchId, Phrase, parse::typed};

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
    /// The first message on a socket.
    ["hello"] Hello { token: String }

    /// Waits for an opponent in a ranked rule set, or in the `weekly` event. `rated` defaults to true.
    ["queue_join"] QueueJoin { #[new(into)] ruleset: String } optional { rated: bool }

    /// Leaves the queue.
    ["queue_leave"] QueueLeave {}

    /// Opens a private room.
    ["room_create"] RoomCreate {} optional { rules: RulesSpec, first: Seat }

    /// Starts a room's match.
    ["room_join"] RoomJoin { #[new(into)] code: String }

    /// Closes the player's room.
    ["room_cancel"] RoomCancel {}

    /// Plays the computer.
    ["bot_start"] BotStart { level: Level } optional { rules: RulesSpec }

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
}
