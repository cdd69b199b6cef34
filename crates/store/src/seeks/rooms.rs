use deepsix_protocol::{Player, PlayerId, UnixMs, http};
use deepsix_rules::Seat;
use uuid::Uuid;

use super::{Expiry, HAS_EXPIRED, StoredRules};
use crate::{
    Activity, Connection, Offer, PlayerState, Result, Transaction,
    players::PLAYER,
    sql::{FromRow, Row, Time, Value, Write, args},
};

/// An invitation to whoever has its code.
#[derive(Debug, Clone, PartialEq)]
pub struct Room {
    pub code: String,
    pub rules: StoredRules,
    pub first: Option<Seat>,
    /// The lobby shows it.
    pub listed: bool,
    pub days: Option<u8>,
    pub expires: UnixMs,
}

pub struct HostedRoom {
    pub host: Player,
    pub room: Room,
    pub created: UnixMs,
}

impl FromRow for Room {
    fn from_row(row: &Row) -> Result<Room> {
        Ok(Room {
            code: row.get("code")?,
            rules: StoredRules::from_row(row)?,
            first: row.get("first_seat")?,
            listed: row.get("listed")?,
            days: row.get("days")?,
            expires: row.time("expires")?,
        })
    }
}

impl FromRow for HostedRoom {
    fn from_row(row: &Row) -> Result<HostedRoom> {
        Ok(HostedRoom { host: Player::from_row(row)?, room: Room::from_row(row)?, created: row.time("created")? })
    }
}

impl HostedRoom {
    /// The room as clients see it.
    pub fn shown(self) -> Result<http::Room> {
        let mut shown = http::Room::new(self.room.code, self.host, self.room.rules.read()?);
        shown.first = self.room.first.filter(|_| !shown.rules.shots.is_simultaneous());
        shown.days = self.room.days;
        Ok(shown)
    }
}

impl Transaction {
    /// Gives the player a room, which is their activity if they are free. Returns the offers that lapse because of it.
    /// `Taken` if its code is.
    pub async fn add_room(&mut self, state: &mut PlayerState, room: &Room, now: UnixMs) -> Result<Vec<Offer>> {
        let host = state.player.id;
        let is_activity = state.is_free();
        let sql =
            "INSERT INTO seeks (id, kind, player, is_activity, created, expires, code, rules, first_seat, listed, days)
            VALUES ($1, 'room', $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let Room { ref code, ref rules, first, listed, days, expires } = *room;
        let args =
            args![Uuid::new_v4(), host, is_activity, Time(now), Time(expires), &**code, &*rules.0, first, listed, days];
        if !is_activity {
            return self.run(sql, args).await.map(|_| Vec::new());
        }
        self.take_up(&Activity::Room(room.clone()), vec![state], vec![Write::to("seeks", sql, args).of(host)]).await
    }

    /// Closes the player's room with that code, and says whether they had one.
    pub async fn close_room(&mut self, state: &mut PlayerState, code: &str) -> Result<bool> {
        if matches!(&state.activity, Some(Activity::Room(room)) if room.code == code) {
            return self.cancel_activity_seek(state).await.map(|()| true);
        }
        Ok(self.run("DELETE FROM seeks WHERE code = $1 AND player = $2", args![code, state.player.id]).await? > 0)
    }
}

impl Connection {
    pub async fn room(&mut self, code: &str) -> Result<Option<HostedRoom>> {
        Ok(self.rooms_where("k.code = $1", args![code]).await?.pop())
    }

    /// Newest first.
    pub async fn rooms_of(&mut self, host: PlayerId) -> Result<Vec<HostedRoom>> {
        self.rooms_where("k.player = $1 AND k.kind = 'room' ORDER BY k.created DESC", args![host]).await
    }

    pub async fn listed_rooms_of(&mut self, hosts: &[PlayerId]) -> Result<Vec<HostedRoom>> {
        // Testing `listed` in SQL would invite a walk of every listed room.
        let condition = format!("k.player {} AND k.kind = 'room'", self.dialect().in_short_list());
        let rooms = self.rooms_where(&condition, &[Value::players(hosts)]).await?;
        Ok(rooms.into_iter().filter(|hosted| hosted.room.listed).collect())
    }

    pub async fn newest_listed_rooms(&mut self, limit: u32) -> Result<Vec<HostedRoom>> {
        self.rooms_where("k.listed ORDER BY k.created DESC LIMIT $1", args![limit]).await
    }

    pub async fn expired_rooms(&mut self, expiry: Expiry, limit: u32) -> Result<Vec<HostedRoom>> {
        let args = args![Time(expiry.without_days), Time(expiry.with_days), limit];
        self.rooms_where(&format!("k.kind = 'room' AND {HAS_EXPIRED} ORDER BY k.expires LIMIT $3"), args).await
    }

    async fn rooms_where(&mut self, condition: &str, args: &[Value<'_>]) -> Result<Vec<HostedRoom>> {
        let host = self.dialect().look_up("players", "p", "p.id = k.player");
        let room = "k.code, k.rules, k.first_seat, k.listed, k.days, k.created, k.expires";
        self.rows(&format!("SELECT {PLAYER}, {room} FROM seeks k {host} WHERE {condition}"), args).await
    }
}
