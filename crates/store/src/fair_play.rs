//! Blocks, and the record of who aborts matches or fails to show up.

use std::collections::HashSet;

use deepsix_protocol::{MatchId, Player, PlayerId, UnixMs};

use crate::{
    Connection, Result,
    players::PLAYER,
    sql::{FromRow, Row, Time, Value, args},
};

#[derive(Debug, Clone, Copy)]
pub struct Abort {
    pub time: UnixMs,
    /// The battle had started, so the match ended as a loss.
    pub walked_out: bool,
    /// It brings no cooldown.
    pub spared: bool,
}

/// What a player's closed sockets have said of them, before a battle started.
#[derive(Default)]
pub struct Attendance {
    pub left_at: Option<UnixMs>,
    pub heard_at: Option<UnixMs>,
}

/// A player, and one whom they have blocked.
pub type Block = (PlayerId, PlayerId);

impl FromRow for Abort {
    fn from_row(row: &Row) -> Result<Abort> {
        Ok(Abort { time: row.time("ended")?, walked_out: row.get("walked_out")?, spared: row.get("spared")? })
    }
}

impl FromRow for Block {
    fn from_row(row: &Row) -> Result<Block> {
        Ok((row.get("player")?, row.get("blocked")?))
    }
}

impl Connection {
    pub async fn block(&mut self, player: PlayerId, blocked: PlayerId) -> Result<()> {
        self.run("INSERT INTO blocks (player, blocked) VALUES ($1, $2) ON CONFLICT DO NOTHING", args![player, blocked])
            .await
            .map(drop)
    }

    pub async fn unblock(&mut self, player: PlayerId, blocked: PlayerId) -> Result<()> {
        self.run("DELETE FROM blocks WHERE player = $1 AND blocked = $2", args![player, blocked]).await.map(drop)
    }

    pub async fn blocked_players(&mut self, player: PlayerId) -> Result<Vec<Player>> {
        let sql = format!(
            "SELECT {PLAYER} FROM blocks b JOIN players p ON p.id = b.blocked WHERE b.player = $1 ORDER BY p.name_key"
        );
        self.rows(&sql, args![player]).await
    }

    /// Whether either has blocked the other.
    pub async fn are_blocked(&mut self, players: [PlayerId; 2]) -> Result<bool> {
        let rows = "blocks WHERE (player = $1 AND blocked = $2) OR (player = $2 AND blocked = $1)";
        Ok(self.count(rows, args![players[0], players[1]]).await? > 0)
    }

    /// These players' blocks of those who are in a queue.
    pub async fn blocks_in_queues(&mut self, players: &[PlayerId]) -> Result<HashSet<Block>> {
        let sql = format!(
            "SELECT b.player, b.blocked FROM blocks b {} WHERE b.player {} AND k.kind = 'ticket'",
            self.dialect().look_up("seeks", "k", "k.player = b.blocked AND k.is_activity"),
            self.dialect().in_short_list(),
        );
        Ok(self.rows(&sql, &[Value::players(players)]).await?.into_iter().collect())
    }

    /// These players' blocks of each other.
    pub async fn blocks_among(&mut self, players: &[PlayerId]) -> Result<HashSet<Block>> {
        let sql = format!("SELECT player, blocked FROM blocks WHERE player {}", self.dialect().in_list());
        let blocks: Vec<Block> = self.rows(&sql, &[Value::players(players)]).await?;
        let players: HashSet<_> = players.iter().collect();
        Ok(blocks.into_iter().filter(|(_, blocked)| players.contains(blocked)).collect())
    }

    /// Notes that a socket of the player's has closed, and when it was last heard.
    pub async fn note_departure(&mut self, player: PlayerId, id: MatchId, now: UnixMs, heard_at: UnixMs) -> Result<()> {
        let sql = "UPDATE participants SET left_at = $3, heard_at = CASE WHEN heard_at > $4 THEN heard_at ELSE $4 END
            WHERE player = $1 AND match_id = $2";
        self.run(sql, args![player, id, Time(now), Time(heard_at)]).await.map(drop)
    }

    pub async fn attendance(&mut self, player: PlayerId, id: MatchId) -> Result<Attendance> {
        let sql = "SELECT left_at, heard_at FROM participants WHERE player = $1 AND match_id = $2";
        let read = |row: &Row| {
            Ok(Attendance { left_at: row.optional_time("left_at")?, heard_at: row.optional_time("heard_at")? })
        };
        Ok(self.map_rows(sql, args![player, id], read).await?.pop().unwrap_or_default())
    }

    /// The key for hashing addresses, which becomes `fresh` if there is none yet.
    pub async fn address_key(&mut self, fresh: [u8; 32]) -> Result<[u8; 32]> {
        let sql = "INSERT INTO secrets (name, secret) VALUES ('addresses', $1)
            ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING secret";
        Ok(self.column("secret", sql, args![&fresh[..]]).await?.pop().unwrap_or(fresh))
    }

    /// Newest first.
    pub async fn aborts_of(&mut self, player: PlayerId, since: UnixMs) -> Result<Vec<Abort>> {
        let sql = "SELECT ended, walked_out, spared FROM aborts WHERE player = $1 AND ended > $2 ORDER BY ended DESC";
        self.rows(sql, args![player, Time(since)]).await
    }

    /// As [`move_seeks_back`](Self::move_seeks_back).
    pub async fn move_aborts_back(&mut self, from: UnixMs, to: UnixMs) -> Result<()> {
        let sql = "UPDATE aborts SET ended = $2 + (ended - $1) WHERE ended > $2";
        self.run(sql, args![Time(from), Time(to)]).await.map(drop)
    }

    pub async fn aborts_from(&mut self, origin: u32, since: UnixMs) -> Result<u32> {
        self.count("aborts WHERE origin = $1 AND ended > $2", args![origin, Time(since)]).await
    }
}
