//! Who has joined a tournament, and how they stand.

use deepsix_protocol::{EntrantStatus, MatchId, Player, PlayerId, TournamentId, TournamentState, UnixMs, http::Trophy};
use deepsix_referee::tournament::Score;

use super::player_or_deleted;
use crate::{
    Connection, Result, Transaction,
    players::PLAYER,
    sql::{FromRow, Row, Time, Value, args},
};

/// Where an entrant sorts in the standings. Those with the same first number share a rank.
pub type StandingKey = (i64, i64);

#[derive(Debug, Clone, PartialEq)]
pub struct Entrant {
    pub player: Player,
    /// They are banned or deleted. It is not stored.
    pub is_barred: bool,
    /// Counted from 1, in the order of joining.
    pub number: u32,
    pub status: EntrantStatus,
    pub score: Score,
    /// `None` if they are not in the standings.
    pub sort_key: Option<i64>,
    pub seed_key: i64,
    /// Until its result is counted.
    pub match_id: Option<MatchId>,
    pub last_opponent: Option<PlayerId>,
    /// When their last match ended.
    pub idle_since: Option<UnixMs>,
    /// Their last opponent forfeited.
    pub stood_up: bool,
    /// Their rank, on the podium.
    pub trophy: Option<u32>,
}

/// A player's part in a tournament that has not ended, and that they are not out of.
#[derive(Debug, Clone, Copy)]
pub struct CurrentEntry {
    pub player: PlayerId,
    pub tournament: TournamentId,
    pub state: TournamentState,
    pub status: EntrantStatus,
}

impl FromRow for Entrant {
    fn from_row(row: &Row) -> Result<Entrant> {
        Ok(Entrant {
            player: player_or_deleted(row, row.get("player")?)?,
            is_barred: row.get::<Option<bool>>("banned")?.unwrap_or(true),
            number: row.get("number")?,
            status: row.get("status")?,
            score: Score { points: row.get("points")?, games: row.get("games")?, streak: row.get("streak")? },
            sort_key: row.get("sort_key")?,
            seed_key: row.get("seed_key")?,
            match_id: row.get("match_id")?,
            last_opponent: row.get("last_opponent")?,
            idle_since: row.optional_time("idle_since")?,
            stood_up: row.get("stood_up")?,
            trophy: row.get("trophy")?,
        })
    }
}

impl FromRow for CurrentEntry {
    fn from_row(row: &Row) -> Result<CurrentEntry> {
        Ok(CurrentEntry {
            player: row.get("player")?,
            tournament: row.get("tournament")?,
            state: row.get("state")?,
            status: row.get("status")?,
        })
    }
}

impl FromRow for Trophy {
    fn from_row(row: &Row) -> Result<Trophy> {
        let (rank, players) = (row.get("trophy")?, row.get("players")?);
        let mut trophy =
            Trophy::new(row.get("id")?, row.get("name")?, row.get("format")?, rank, players, row.time("ended")?);
        trophy.name_id = row.get("name_id")?;
        Ok(trophy)
    }
}

impl Transaction {
    /// Adds the entrant, or stores all but their trophy.
    pub async fn save_entrant(&mut self, id: TournamentId, entrant: &Entrant, is_current: bool) -> Result<()> {
        let sql = "INSERT INTO entrants (player, tournament, number, status, is_current, points, games, streak, sort_key,
                seed_key, match_id, last_opponent, idle_since, stood_up)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
            ON CONFLICT (player, tournament) DO UPDATE SET status = $4, is_current = $5, points = $6, games = $7, streak = $8,
                sort_key = $9, seed_key = $10, match_id = $11, last_opponent = $12, idle_since = $13, stood_up = $14";
        let args = args![
            entrant.player.id,
            id,
            entrant.number,
            entrant.status.name(),
            is_current,
            entrant.score.points,
            entrant.score.games,
            entrant.score.streak,
            entrant.sort_key,
            entrant.seed_key,
            entrant.match_id,
            entrant.last_opponent,
            entrant.idle_since.map(Time),
            entrant.stood_up,
        ];
        self.run(sql, args).await.map(drop)
    }

    pub async fn delete_entrant(&mut self, id: TournamentId, player: PlayerId) -> Result<()> {
        self.run("DELETE FROM entrants WHERE player = $1 AND tournament = $2", args![player, id]).await.map(drop)
    }

    /// For a tournament that has ended.
    pub async fn release_entrants(&mut self, id: TournamentId) -> Result<()> {
        let sql = "UPDATE entrants SET is_current = FALSE, match_id = NULL
            WHERE tournament = $1 AND (is_current OR match_id IS NOT NULL)";
        self.run(sql, args![id]).await.map(drop)
    }

    pub async fn take_back_trophies(&mut self, id: TournamentId) -> Result<()> {
        self.run("UPDATE entrants SET trophy = NULL WHERE tournament = $1 AND trophy IS NOT NULL", args![id])
            .await
            .map(drop)
    }

    /// To all who share a rank, but for any who were removed, or are not first and never fought.
    pub async fn award_trophy(&mut self, id: TournamentId, sort_key: i64, rank: u32) -> Result<()> {
        let sql = "UPDATE entrants SET trophy = $3 WHERE tournament = $1 AND sort_key = $2 AND status <> 'removed'
            AND (games > 0 OR $3 = 1)";
        self.run(sql, args![id, sort_key, rank]).await.map(drop)
    }
}

impl Connection {
    async fn entrants_where(&mut self, rest: &str, args: &[Value<'_>]) -> Result<Vec<Entrant>> {
        let player = self.dialect().look_up("players", "p", "p.id = e.player");
        self.rows(&format!("SELECT e.*, {PLAYER}, p.banned FROM entrants e {player} WHERE {rest}"), args).await
    }

    pub async fn entrant(&mut self, id: TournamentId, player: PlayerId) -> Result<Option<Entrant>> {
        Ok(self.entrants_where("e.player = $1 AND e.tournament = $2", args![player, id]).await?.pop())
    }

    /// Those of these players who have joined it.
    pub async fn entrants(&mut self, id: TournamentId, players: &[PlayerId]) -> Result<Vec<Entrant>> {
        let rest = format!("e.player {} AND e.tournament = $2", self.dialect().in_list());
        self.entrants_where(&rest, &[Value::players(players), id.into()]).await
    }

    /// In order, from just past `after`.
    pub async fn standings(
        &mut self,
        id: TournamentId,
        after: Option<StandingKey>,
        limit: u32,
    ) -> Result<Vec<Entrant>> {
        let (sort_key, seed_key) = after.unwrap_or((i64::MIN, i64::MIN));
        let rest = "e.tournament = $1 AND (e.sort_key, e.seed_key) > ($2, $3) ORDER BY e.sort_key, e.seed_key LIMIT $4";
        self.entrants_where(rest, args![id, sort_key, seed_key, limit]).await
    }

    /// The active ones who are in none of its matches, in the order of the standings.
    pub async fn idle_entrants(&mut self, id: TournamentId) -> Result<Vec<Entrant>> {
        let rest = "e.tournament = $1 AND e.status = 'active' AND e.match_id IS NULL ORDER BY e.sort_key, e.seed_key";
        self.entrants_where(rest, args![id]).await
    }

    pub async fn rank_in_tournament(&mut self, id: TournamentId, sort_key: i64) -> Result<u32> {
        Ok(self.count("entrants WHERE tournament = $1 AND sort_key < $2", args![id, sort_key]).await? + 1)
    }

    /// Of all who are in its standings.
    pub async fn entrant_statuses(&mut self, id: TournamentId) -> Result<Vec<(PlayerId, EntrantStatus)>> {
        let sql = "SELECT player, status FROM entrants WHERE tournament = $1 AND sort_key IS NOT NULL";
        self.map_rows(sql, args![id], |row| Ok((row.get("player")?, row.get("status")?))).await
    }

    pub async fn current_entries(&mut self, players: &[PlayerId]) -> Result<Vec<CurrentEntry>> {
        let sql = format!(
            "SELECT e.player, e.tournament, e.status, t.state FROM entrants e {} WHERE e.is_current AND e.player {}",
            self.dialect().look_up("tournaments", "t", "t.id = e.tournament"),
            self.dialect().in_short_list(),
        );
        self.rows(&sql, &[Value::players(players)]).await
    }

    /// The arenas that the player has joined, but for those that had ended before that time.
    pub async fn arenas_of(&mut self, player: PlayerId, since: UnixMs) -> Result<Vec<TournamentId>> {
        let sql = format!(
            "SELECT t.id FROM entrants e {} WHERE e.player = $1 AND t.format = 'arena' AND (t.ended IS NULL OR t.ended >= $2)",
            self.dialect().look_up("tournaments", "t", "t.id = e.tournament"),
        );
        self.column("id", &sql, args![player, Time(since)]).await
    }

    /// Newest first.
    pub async fn trophies(&mut self, player: PlayerId, listed_only: bool, limit: u32) -> Result<Vec<Trophy>> {
        let sql = format!(
            "SELECT t.id, t.name, t.name_id, t.format, t.players, t.ended, e.trophy FROM entrants e {}
            WHERE e.player = $1 AND e.trophy IS NOT NULL AND (t.listed OR NOT $2) ORDER BY t.ended DESC, t.id LIMIT $3",
            self.dialect().look_up("tournaments", "t", "t.id = e.tournament"),
        );
        self.rows(&sql, args![player, listed_only, limit]).await
    }
}
