//! A tournament's matches, and the results that their ends leave for it to count.

use deepsix_protocol::{MatchId, PlayerId, TournamentId, UnixMs};
use deepsix_referee::tournament::GameResult;

use crate::{
    Connection, MatchHead, Result, Transaction,
    sql::{FromRow, Row, Value, Write, args},
};

pub struct NewGame {
    pub match_id: MatchId,
    /// Counted from 1, in the order of starting.
    pub number: u32,
    /// By seat.
    pub players: [PlayerId; 2],
    /// Whether it gives points in an arena.
    pub scores: bool,
}

/// One that has ended.
pub struct Game {
    pub match_id: MatchId,
    /// By seat, as are the results.
    pub players: [PlayerId; 2],
    pub results: [GameResult; 2],
    pub scores: bool,
    pub ended: UnixMs,
}

impl FromRow for Game {
    fn from_row(row: &Row) -> Result<Game> {
        Ok(Game {
            match_id: row.get("match_id")?,
            players: [row.get("player0")?, row.get("player1")?],
            results: [row.get("result0")?, row.get("result1")?],
            scores: row.get("scores")?,
            ended: row.time("ended")?,
        })
    }
}

/// The games of the player `$1` in the tournament `$2`, each by an index.
const OF_PLAYER: &str = "SELECT * FROM tournament_games WHERE player0 = $1 AND tournament = $2
    UNION ALL SELECT * FROM tournament_games WHERE player1 = $1 AND tournament = $2";

impl Transaction {
    /// Stores the game, and makes it its entrants' match.
    pub async fn add_game(&mut self, id: TournamentId, game: &NewGame) -> Result<()> {
        let NewGame { match_id, number, players, scores } = *game;
        let sql = "INSERT INTO tournament_games (match_id, tournament, number, player0, player1, scores)
            VALUES ($1, $2, $3, $4, $5, $6)";
        let mut writes =
            vec![Write::to("tournament_games", sql, args![match_id, id, number, players[0], players[1], scores])];
        let sql = "UPDATE entrants SET match_id = $3, stood_up = FALSE WHERE player = $1 AND tournament = $2";
        writes.extend(players.map(|player| Write::to("entrants", sql, args![player, id, match_id]).of(player)));
        self.run_batch(&writes).await
    }

    /// Ended games that have not been counted. From this commit on, they have.
    pub async fn take_uncounted_games(&mut self, id: TournamentId, limit: u32) -> Result<Vec<Game>> {
        let games = self.uncounted_games(id, limit).await?;
        if games.is_empty() {
            return Ok(games);
        }
        let ids: Vec<_> = games.iter().map(|game| game.match_id).collect();
        let sql = format!("UPDATE tournament_games SET counted = TRUE WHERE match_id {}", self.dialect().in_list());
        self.run(&sql, &[Value::matches(&ids)]).await?;
        Ok(games)
    }

    /// Has the player's games, live ones too, give no more points.
    pub async fn void_games_of(&mut self, id: TournamentId, player: PlayerId) -> Result<()> {
        let is_theirs = self.dialect().in_rows(&format!("SELECT match_id FROM ({OF_PLAYER}) own"));
        let sql = format!("UPDATE tournament_games SET scores = FALSE WHERE match_id {is_theirs}");
        self.run(&sql, args![player, id]).await.map(drop)
    }
}

impl Connection {
    /// Those that have ended.
    pub async fn uncounted_games(&mut self, id: TournamentId, limit: u32) -> Result<Vec<Game>> {
        let sql = "SELECT * FROM tournament_games WHERE tournament = $1 AND NOT counted AND ended IS NOT NULL
            ORDER BY ended LIMIT $2";
        self.rows(sql, args![id, limit]).await
    }

    /// Whether no game is live, or waits to be counted.
    pub async fn are_all_games_counted(&mut self, id: TournamentId) -> Result<bool> {
        let sql = "SELECT match_id FROM tournament_games WHERE tournament = $1 AND NOT counted LIMIT 1";
        Ok(self.column::<MatchId>("match_id", sql, args![id]).await?.is_empty())
    }

    /// Oldest first.
    pub async fn counted_games_of(&mut self, id: TournamentId, player: PlayerId) -> Result<Vec<Game>> {
        self.rows(&format!("SELECT * FROM ({OF_PLAYER}) own WHERE counted ORDER BY number"), args![player, id]).await
    }

    /// Each with its number, newest first, from just past the number `after`.
    pub async fn tournament_matches(
        &mut self,
        id: TournamentId,
        after: Option<u32>,
        limit: u32,
    ) -> Result<Vec<(u32, MatchHead)>> {
        let sql = format!(
            "SELECT g.number, m.id, m.player0, m.player1, m.head, m.tail FROM tournament_games g {}
            WHERE g.tournament = $1 AND g.number < $2 ORDER BY g.number DESC LIMIT $3",
            self.dialect().look_up("matches", "m", "m.id = g.match_id")
        );
        let read = |row: &Row| Ok((row.get("number")?, MatchHead::from_row(row)?));
        self.map_rows(&sql, args![id, after.unwrap_or(u32::MAX), limit], read).await
    }
}
