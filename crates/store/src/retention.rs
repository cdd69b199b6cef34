//! Deleting what has outlived its use. Each function removes one batch, and says how large it was.

use deepsix_protocol::UnixMs;

use crate::{
    Result, TokenHash, Transaction,
    sql::{Time, Value, args},
};

impl Transaction {
    pub async fn sweep_tokens(&mut self, used_before: UnixMs, limit: u32) -> Result<u64> {
        let dialect = self.dialect();
        let sql = format!(
            "SELECT hash FROM tokens WHERE key_name IS NULL AND last_used < $1 LIMIT $2 {}",
            dialect.for_update_skip_locked()
        );
        let hashes: Vec<TokenHash> = self.column("hash", &sql, args![Time(used_before), limit]).await?;
        self.run(&format!("DELETE FROM tokens WHERE hash {}", dialect.in_list()), &[Value::hashes(&hashes)]).await
    }

    /// Spares a guest who has a seek or a live match, or a challenge to answer.
    pub async fn sweep_guests(&mut self, seen_before: UnixMs, limit: u32) -> Result<u64> {
        const IS_IDLE: &str = "NOT EXISTS (SELECT 1 FROM seeks WHERE player = players.id)
            AND NOT EXISTS (SELECT 1 FROM seeks WHERE opponent = players.id)
            AND NOT EXISTS (SELECT 1 FROM participants WHERE player = players.id)";
        let dialect = self.dialect();
        let sql = format!(
            "SELECT players.id FROM players JOIN player_states s ON s.player = players.id
            WHERE players.registered IS NULL AND players.seen < $1 AND {IS_IDLE} LIMIT $2 {}",
            dialect.for_update_skip_locked()
        );
        let guests = self.column("id", &sql, args![Time(seen_before), limit]).await?;
        // Asked again, now that their locks are held.
        let sql = format!("DELETE FROM players WHERE id {} AND {IS_IDLE}", dialect.in_list());
        self.run(&sql, &[Value::Ids(guests)]).await
    }

    /// A match goes with its places in its players' histories. What it won in a contest stays.
    pub async fn sweep_matches(&mut self, ended_before: UnixMs, limit: u32) -> Result<u64> {
        let dialect = self.dialect();
        let in_list = dialect.in_list();
        let sql = format!(
            "SELECT id FROM matches WHERE NOT permanent AND ended IS NOT NULL AND ended < $1 LIMIT $2 {}",
            dialect.for_update_skip_locked()
        );
        let matches = [Value::Ids(self.column("id", &sql, args![Time(ended_before), limit]).await?)];

        // In id order, as everyone takes these locks.
        let sql = format!(
            "SELECT s.player FROM matches m JOIN player_states s ON s.player IN (m.player0, m.player1)
            WHERE m.id {in_list} AND m.id IN (s.last_match, s.last_parked_match) ORDER BY s.player {}",
            dialect.for_update_of("s")
        );
        let players = [Value::Ids(self.column("player", &sql, &matches).await?)];
        let is_swept = |column| format!("{column} {}", in_list.replace("$1", "$2"));
        let both_lists = [players, matches.clone()].concat();
        for (column, also) in [("last_match", ", last_opponent = NULL"), ("last_parked_match", "")] {
            let sql = format!(
                "UPDATE player_states SET {column} = NULL {also} WHERE player {in_list} AND {}",
                is_swept(column)
            );
            self.run(&sql, &both_lists).await?;
        }

        for seat in ["player0", "player1"] {
            let sql = format!(
                "DELETE FROM history WHERE (player, ended, match_id) IN (SELECT {seat}, ended, id FROM matches WHERE id {in_list})"
            );
            self.run(&sql, &matches).await?;
        }
        self.run(&format!("DELETE FROM matches WHERE id {in_list}"), &matches).await
    }

    pub async fn sweep_aborts(&mut self, before: UnixMs, limit: u32) -> Result<u64> {
        let sql = "DELETE FROM aborts WHERE (player, match_id) IN (SELECT player, match_id FROM aborts WHERE ended < $1 LIMIT $2)";
        self.run(sql, args![Time(before), limit]).await
    }

    pub async fn sweep_declines(&mut self, before: UnixMs, limit: u32) -> Result<u64> {
        let sql = "DELETE FROM declines
            WHERE (player, challenger) IN (SELECT player, challenger FROM declines WHERE declined < $1 LIMIT $2)";
        self.run(sql, args![Time(before), limit]).await
    }

    pub async fn sweep_reports(&mut self, before: UnixMs, limit: u32) -> Result<u64> {
        let key = "player, reporter, reason, match_id";
        let sql =
            format!("DELETE FROM reports WHERE ({key}) IN (SELECT {key} FROM reports WHERE created < $1 LIMIT $2)");
        self.run(&sql, args![Time(before), limit]).await
    }

    pub async fn sweep_review_queue(&mut self, ended_before: UnixMs, limit: u32) -> Result<u64> {
        let sql =
            "DELETE FROM review_queue WHERE match_id IN (SELECT match_id FROM review_queue WHERE ended < $1 LIMIT $2)";
        self.run(sql, args![Time(ended_before), limit]).await
    }

    pub async fn sweep_flows(&mut self, now: UnixMs, limit: u32) -> Result<u64> {
        let sql = "DELETE FROM flows WHERE hash IN (SELECT hash FROM flows WHERE expires <= $1 LIMIT $2)";
        self.run(sql, args![Time(now), limit]).await
    }

    pub async fn sweep_held_names(&mut self, now: UnixMs, limit: u32) -> Result<u64> {
        let sql = "DELETE FROM skeletons
            WHERE (skeleton, player) IN (SELECT skeleton, player FROM skeletons WHERE held_until <= $1 LIMIT $2)";
        self.run(sql, args![Time(now), limit]).await
    }

    /// The aborts stay, without their addresses.
    pub async fn sweep_origins_of_aborts(&mut self, before: UnixMs, limit: u32) -> Result<u64> {
        let sql = "UPDATE aborts SET origin = NULL
            WHERE (player, match_id) IN (SELECT player, match_id FROM aborts WHERE origin IS NOT NULL AND ended < $1 LIMIT $2)";
        self.run(sql, args![Time(before), limit]).await
    }

    /// Likewise, for the entries of the contests that sort before this one.
    pub async fn sweep_origins_of_entries(&mut self, contest: &str, limit: u32) -> Result<u64> {
        let sql = "UPDATE entries SET origin = NULL
            WHERE (contest, player, slot) IN (SELECT contest, player, slot FROM entries WHERE origin IS NOT NULL AND contest < $1 LIMIT $2)";
        self.run(sql, args![contest, limit]).await
    }
}
