//! Deleting what has outlived its use. Each function removes one batch, and says how large it was.

use deepsix_protocol::UnixMs;
use uuid::Uuid;

use crate::{
    Result, Transaction,
    sql::{Row, Time, Value, args},
};

impl Transaction {
    pub async fn sweep_tokens(&mut self, used_before: UnixMs, limit: u32) -> Result<u64> {
        let sql = "SELECT hash FROM tokens WHERE used < $1 LIMIT $2 FOR UPDATE SKIP LOCKED";
        let hashes: Vec<Vec<u8>> = self.rows(sql, args![Time(used_before), limit], Row::next).await?;
        self.run(
            "DELETE FROM tokens WHERE hash = ANY($1)",
            &[Value::Hashes(hashes.iter().map(Vec::as_slice).collect())],
        )
        .await
    }

    /// Spares a guest who has an activity.
    pub async fn sweep_guests(&mut self, seen_before: UnixMs, limit: u32) -> Result<u64> {
        let sql = "SELECT p.id FROM players p JOIN activities a ON a.player = p.id
            WHERE p.password IS NULL AND p.seen < $1 AND a.match_id IS NULL AND a.code IS NULL AND a.queue IS NULL
            LIMIT $2 FOR UPDATE SKIP LOCKED";
        let guests = self.rows(sql, args![Time(seen_before), limit], Row::next).await?;
        self.run("DELETE FROM players WHERE id = ANY($1)", &[Value::Ids(guests)]).await
    }

    /// A match goes with its places in its players' histories. What it won in a contest stays.
    pub async fn sweep_unranked_matches(&mut self, ended_before: UnixMs, limit: u32) -> Result<u64> {
        let sql = "SELECT id FROM matches WHERE mode <> 'ranked' AND ended IS NOT NULL AND ended < $1 LIMIT $2 FOR UPDATE SKIP LOCKED";
        let matches = [Value::Ids(self.rows(sql, args![Time(ended_before), limit], Row::next).await?)];

        // In id order, as the lobby takes these locks.
        let sql = "SELECT a.player FROM matches m JOIN activities a ON a.player IN (m.player0, m.player1)
            WHERE m.id = ANY($1) AND a.last_match = m.id ORDER BY a.player FOR UPDATE OF a";
        let players: Vec<Uuid> = self.rows(sql, &matches, Row::next).await?;
        let sql = "UPDATE activities SET last_match = NULL, last_opponent = NULL WHERE player = ANY($1)";
        self.run(sql, &[Value::Ids(players)]).await?;

        for seat in ["player0", "player1"] {
            let sql = format!(
                "DELETE FROM history WHERE (player, ended, match_id) IN (SELECT {seat}, ended, id FROM matches WHERE id = ANY($1))"
            );
            self.run(&sql, &matches).await?;
        }
        self.run("DELETE FROM matches WHERE id = ANY($1)", &matches).await
    }

    pub async fn sweep_aborts(&mut self, before: UnixMs, limit: u32) -> Result<u64> {
        let sql = "DELETE FROM aborts WHERE (player, match_id) IN (SELECT player, match_id FROM aborts WHERE time < $1 LIMIT $2)";
        self.run(sql, args![Time(before), limit]).await
    }
}
