//! Wishes for a match: tickets, rooms, challenges and rematch offers. Whoever adds one holds the locks of the players in it.

mod challenges;
mod offers;
mod rooms;
mod tickets;

pub use challenges::{Decline, StoredChallenge};
use deepsix_protocol::{PlayerId, UnixMs};
use deepsix_rules::Rules;
pub use offers::Offer;
pub use rooms::{HostedRoom, Room};
pub use tickets::{QueuedPlayer, Ticket, TicketCount};

use crate::{
    Activity, Connection, Error, PlayerState, Result, Transaction,
    sql::{FromRow, Row, Time, Value, Write, args},
};

/// JSON that is read only when it is needed, so that a bad row can still be cancelled or expire.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredRules(pub(crate) String);

impl StoredRules {
    pub fn of(rules: &Rules) -> StoredRules {
        StoredRules(serde_json::json!(rules).to_string())
    }

    pub fn read(&self) -> Result<Rules> {
        let rules: Rules = serde_json::from_str(&self.0).map_err(|error| Error::Corrupt(error.to_string()))?;
        rules.check_ranges().map_err(|error| Error::Corrupt(error.to_string()))?;
        Ok(rules)
    }
}

impl FromRow for StoredRules {
    fn from_row(row: &Row) -> Result<StoredRules> {
        Ok(StoredRules(row.get::<Option<String>>("rules")?.unwrap_or_default()))
    }
}

/// Removes the ticket or room that is the player's activity.
fn delete_activity_seek(player: PlayerId) -> Write<'static> {
    Write::to("seeks", "DELETE FROM seeks WHERE player = $1 AND is_activity", args![player]).of(player)
}

impl Transaction {
    /// Ends the player's ticket or room. A match stays their activity.
    pub async fn cancel_activity_seek(&mut self, state: &mut PlayerState) -> Result<()> {
        if !matches!(state.activity, Some(Activity::Queue(_) | Activity::Room(_))) {
            return Ok(());
        }
        self.run_batch(&[delete_activity_seek(state.player.id), state.change_activity(None)]).await
    }

    /// Gives these players another activity, which `writes` store. Their tickets and rooms end, but for a room of days,
    /// which stays open. Returns the rematch offers made by or to them, which lapse.
    pub(crate) async fn take_up(
        &mut self,
        activity: &Activity,
        players: Vec<&mut PlayerState>,
        writes: Vec<Write<'_>>,
    ) -> Result<Vec<Offer>> {
        let ids: Vec<_> = players.iter().map(|state| state.player.id).collect();
        let mut batch = Vec::new();
        for state in players {
            let player = state.player.id;
            match state.activity {
                Some(Activity::Room(Room { days: Some(_), .. })) => {
                    let sql = "UPDATE seeks SET is_activity = FALSE WHERE player = $1 AND is_activity";
                    batch.push(Write::to("seeks", sql, args![player]).of(player));
                }
                Some(Activity::Queue(_) | Activity::Room(_)) => batch.push(delete_activity_seek(player)),
                Some(Activity::Match(_)) | None => {}
            }
            batch.push(state.change_activity(Some(activity.clone())));
        }
        batch.extend(writes);
        let in_list = self.dialect().in_short_list();
        let sql = format!(
            "DELETE FROM seeks WHERE (player {in_list} OR opponent {in_list}) AND kind = 'rematch' RETURNING {}",
            offers::OFFER
        );
        batch.push(Write::to("seeks", sql, &[Value::players(&ids)]).of_its_own_rows());
        self.run_batch_returning(&batch).await
    }
}

impl Connection {
    /// After the clock was set back `from` one time `to` another, does the same to the seeks that now lie ahead.
    pub async fn move_seeks_back(&mut self, from: UnixMs, to: UnixMs) -> Result<()> {
        let sql = "UPDATE seeks SET created = $2 + (created - $1), expires = $2 + (expires - $1) WHERE created > $2";
        self.run(sql, args![Time(from), Time(to)]).await.map(drop)
    }
}

/// The stored expiries up to which seeks of one kind have had their time. Those with days last longer.
#[derive(Clone, Copy)]
pub struct Expiry {
    pub without_days: UnixMs,
    pub with_days: UnixMs,
}

/// Takes an [`Expiry`] as `$1` and `$2`.
const HAS_EXPIRED: &str = "k.expires <= $1 AND (k.days IS NULL OR k.expires <= $2)";

impl Expiry {
    pub fn has_passed(self, expires: UnixMs, days: Option<u8>) -> bool {
        expires <= self.without_days && (days.is_none() || expires <= self.with_days)
    }
}
