//! Each player's live matches, and which of them are parked.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};

use crate::{
    Connection, PlayerState, Result, Transaction,
    sql::{FromRow, Row, Time, Value, Write, args},
};

/// A player in a live match.
#[derive(Debug, Clone, Copy)]
pub struct Participant {
    pub player: PlayerId,
    pub match_id: MatchId,
    /// The match's latest.
    pub seq: u32,
    pub parked: bool,
}

impl FromRow for Participant {
    fn from_row(row: &Row) -> Result<Participant> {
        Ok(Participant {
            player: row.get("player")?,
            match_id: row.get("match_id")?,
            seq: row.get("seq")?,
            parked: !row.get::<bool>("is_activity")?,
        })
    }
}

impl Transaction {
    /// Parks the match that is the player's activity.
    pub async fn park(&mut self, state: &mut PlayerState) -> Result<()> {
        let sql = "UPDATE participants SET is_activity = FALSE WHERE player = $1 AND is_activity";
        state.parked += 1;
        self.run_batch(&[Write::to("participants", sql, args![state.player.id]), state.change_activity(None)]).await
    }

    /// Keeps the player's activity, and any match of theirs that is still excused, from being claimed until the
    /// tournament battle that they are starting has ended.
    pub async fn excuse(&mut self, player: PlayerId, now: UnixMs) -> Result<()> {
        let sql =
            "UPDATE participants SET excused_until = $2 WHERE player = $1 AND (is_activity OR excused_until > $3)";
        self.run(sql, args![player, Time(UnixMs::MAX), Time(now)]).await.map(drop)
    }
}

impl Connection {
    pub async fn excused_until(&mut self, player: PlayerId, id: MatchId) -> Result<Option<UnixMs>> {
        let sql = "SELECT excused_until FROM participants WHERE player = $1 AND match_id = $2";
        Ok(self.map_rows(sql, args![player, id], |row| row.optional_time("excused_until")).await?.pop().flatten())
    }

    /// These players in all their live matches.
    pub async fn participants(&mut self, players: &[PlayerId]) -> Result<Vec<Participant>> {
        let sql = format!(
            "SELECT m.player, m.match_id, m.is_activity, coalesce(l.seq, 0) AS seq FROM participants m {} WHERE m.player {}",
            self.dialect().look_up("live_matches", "l", "l.id = m.match_id"),
            self.dialect().in_short_list(),
        );
        self.rows(&sql, &[Value::players(players)]).await
    }

    /// Whether the player has parked the match, or had when it ended.
    pub async fn has_parked(&mut self, player: PlayerId, id: MatchId) -> Result<bool> {
        let sql = "SELECT NOT is_activity AS parked FROM participants WHERE player = $1 AND match_id = $2
            UNION ALL SELECT parked FROM history
            WHERE player = $1 AND ended = (SELECT ended FROM matches WHERE id = $2) AND match_id = $2";
        Ok(self.column("parked", sql, args![player, id]).await?.contains(&true))
    }
}
