//! Tournaments. Whoever changes one, its entrants or its bracket holds its row's lock, and takes that before any player's.

mod entrants;
mod games;

use deepsix_protocol::{Player, PlayerId, RoomCode, Tournament, TournamentId, UnixMs};
use deepsix_referee::{
    tournament::{arena::end_of_pairing, bracket::Bracket},
    view::deleted,
};
pub use entrants::{CurrentEntry, Entrant, StandingKey};
pub use games::{Game, NewGame};
use uuid::Uuid;

use crate::{
    Connection, Error, Result, StoredRules, Transaction,
    players::PLAYER,
    sql::{Dialect, FromRow, Row, Time, Value, args},
};

/// Where a tournament sorts in a list.
pub type TournamentKey = (i64, TournamentId);

#[derive(Debug, Clone, Copy)]
pub enum TournamentRef {
    Id(TournamentId),
    Code(RoomCode),
}

pub struct StoredTournament {
    pub tournament: Tournament,
    /// Rises with each change, so that a late notice can be told from a new one.
    pub version: i64,
    /// How many times it has been joined, and how many matches it has started.
    pub joins: u32,
    pub games: u32,
}

/// How many tournaments have not ended.
pub struct UnendedTournaments {
    pub all: u32,
    pub own: u32,
}

impl StoredTournament {
    pub fn key(&self) -> TournamentKey {
        (list_key(&self.tournament), self.tournament.id)
    }
}

/// Those that have not ended come first, soonest first, and then the rest, newest first.
fn list_key(tournament: &Tournament) -> i64 {
    tournament.ended.map_or(i64::MIN / 2 + tournament.starts, |ended| -ended)
}

/// The columns of a [`StoredTournament`], from `tournaments t` and [`with_organiser`].
const TOURNAMENT: &str = "t.id, t.code, t.name AS title, t.name_id, t.format, t.rules, t.ruleset, t.starts, t.minutes,
    t.best_of, t.organiser, t.listed, t.rated, t.bots, t.state, t.ended, t.version, t.players, t.joins, t.games";

fn with_organiser(dialect: Dialect) -> String {
    dialect.look_up("players", "p", "p.id = t.organiser")
}

/// The player of a left join, who may have been deleted.
fn player_or_deleted(row: &Row, id: PlayerId) -> Result<Player> {
    if row.is_null("player_id")? { Ok(deleted(id)) } else { Player::from_row(row) }
}

impl FromRow for StoredTournament {
    fn from_row(row: &Row) -> Result<StoredTournament> {
        let mut tournament = Tournament::new(
            row.get("id")?,
            row.get("code")?,
            row.get("title")?,
            row.get("format")?,
            StoredRules::from_row(row)?.read()?,
            row.time("starts")?,
            row.get("state")?,
        );
        tournament.name_id = row.get("name_id")?;
        tournament.ruleset = row.get("ruleset")?;
        tournament.organiser = row.get::<Option<_>>("organiser")?.map(|id| player_or_deleted(row, id)).transpose()?;
        tournament.listed = row.get("listed")?;
        tournament.rated = row.get("rated")?;
        tournament.bots = row.get("bots")?;
        tournament.players = row.get("players")?;
        tournament.minutes = row.get("minutes")?;
        tournament.ends = end_of_pairing(&tournament);
        tournament.best_of = row.get("best_of")?;
        tournament.ended = row.optional_time("ended")?;
        Ok(StoredTournament {
            tournament,
            version: row.get("version")?,
            joins: row.get("joins")?,
            games: row.get("games")?,
        })
    }
}

impl Transaction {
    pub async fn lock_tournament(&mut self, which: TournamentRef) -> Result<Option<StoredTournament>> {
        let lock = self.dialect().for_update_of("t");
        self.find_tournament(which, &lock).await
    }

    pub async fn save_tournament(&mut self, stored: &StoredTournament) -> Result<()> {
        let sql = "UPDATE tournaments SET name = $2, name_id = $3, starts = $4, listed = $5, rated = $6, state = $7,
            ended = $8, list_key = $9, version = $10, players = $11, joins = $12, games = $13 WHERE id = $1";
        let StoredTournament { ref tournament, version, joins, games } = *stored;
        let Tournament { id, ref name, ref name_id, starts, listed, rated, state, ended, players, .. } = *tournament;
        let list_key = list_key(tournament);
        let (name, name_id, starts, ended) = (name.as_str(), name_id.as_deref(), Time(starts), ended.map(Time));
        let state = state.name();
        let args =
            args![id, name, name_id, starts, listed, rated, state, ended, list_key, version, players, joins, games];
        self.run(sql, args).await.map(drop)
    }

    pub async fn save_bracket(&mut self, id: TournamentId, bracket: &Bracket) -> Result<()> {
        let sql = "INSERT INTO brackets (tournament, bracket) VALUES ($1, $2)
            ON CONFLICT (tournament) DO UPDATE SET bracket = $2";
        self.run(sql, args![id, &*serde_json::json!(bracket).to_string()]).await.map(drop)
    }

    /// Releases one batch of the matches of a tournament that has had its time, to be swept as any others, and deletes
    /// it after the last. Returns `limit` while there may be more to do.
    pub async fn sweep_tournaments(&mut self, ended_before: UnixMs, limit: u32) -> Result<u64> {
        let sql = format!(
            "SELECT id FROM tournaments WHERE ended IS NOT NULL AND NOT (games > 0 AND (listed OR rated)) AND ended < $1
            LIMIT 1 {}",
            self.dialect().for_update_skip_locked()
        );
        let Some(id) = self.column::<TournamentId>("id", &sql, args![Time(ended_before)]).await?.pop() else {
            return Ok(0);
        };
        let sql = "SELECT match_id FROM tournament_games WHERE tournament = $1 LIMIT $2";
        let matches: Vec<Uuid> = self.column("match_id", sql, args![id, limit]).await?;
        if matches.is_empty() {
            self.run("DELETE FROM tournaments WHERE id = $1", args![id]).await?;
        } else {
            let (in_list, matches) = (self.dialect().in_list(), [Value::Ids(matches)]);
            self.run(&format!("UPDATE matches SET permanent = FALSE WHERE id {in_list}"), &matches).await?;
            self.run(&format!("DELETE FROM tournament_games WHERE match_id {in_list}"), &matches).await?;
        }
        Ok(limit.into())
    }
}

impl Connection {
    /// Does nothing if `schedule_key` has been used. Fails with `Taken` if the code is.
    pub async fn add_tournament(&mut self, tournament: &Tournament, schedule_key: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO tournaments (id, code, name, name_id, format, rules, ruleset, starts, minutes, best_of,
                organiser, schedule_key, listed, rated, bots, state, list_key)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
            ON CONFLICT (schedule_key) DO NOTHING";
        let rules = StoredRules::of(&tournament.rules);
        let args = args![
            tournament.id,
            &*tournament.code,
            &*tournament.name,
            tournament.name_id.as_deref(),
            tournament.format.name(),
            &*rules.0,
            tournament.ruleset.as_deref(),
            Time(tournament.starts),
            tournament.minutes,
            tournament.best_of,
            tournament.organiser.as_ref().map(|organiser| organiser.id),
            schedule_key,
            tournament.listed,
            tournament.rated,
            tournament.bots,
            tournament.state.name(),
            list_key(tournament),
        ];
        self.run(sql, args).await.map(drop)
    }

    pub async fn tournament(&mut self, which: TournamentRef) -> Result<Option<StoredTournament>> {
        self.find_tournament(which, "").await
    }

    async fn find_tournament(&mut self, which: TournamentRef, lock: &str) -> Result<Option<StoredTournament>> {
        let organiser = with_organiser(self.dialect());
        let select = |column| {
            format!("SELECT {TOURNAMENT}, {PLAYER} FROM tournaments t {organiser} WHERE t.{column} = $1 {lock}")
        };
        match which {
            TournamentRef::Id(id) => self.row(&select("id"), args![id]).await,
            TournamentRef::Code(code) => self.row(&select("code"), args![&*code.to_string()]).await,
        }
    }

    /// The listed ones, and those that the player organises or has joined, from just past `after`.
    pub async fn tournaments(
        &mut self,
        player: Option<PlayerId>,
        after: Option<TournamentKey>,
        limit: u32,
    ) -> Result<Vec<StoredTournament>> {
        let dialect = self.dialect();
        let page = |rows: &str| {
            format!(
                "SELECT * FROM (SELECT t.list_key, t.id FROM {rows} AND (t.list_key, t.id) > ($2, $3)
                ORDER BY t.list_key, t.id LIMIT $4) page"
            )
        };
        let joined =
            format!("entrants e {} WHERE e.player = $1", dialect.look_up("tournaments", "t", "t.id = e.tournament"));
        let found = ["tournaments t WHERE t.listed", "tournaments t WHERE t.organiser = $1", &joined].map(page);
        let sql = format!(
            "SELECT {TOURNAMENT}, {PLAYER} FROM ({}) found {} {} ORDER BY found.list_key, found.id LIMIT $4",
            found.join(" UNION "),
            dialect.look_up("tournaments", "t", "t.id = found.id"),
            with_organiser(dialect),
        );
        let (list_key, id) = after.unwrap_or((i64::MIN, TournamentId(Uuid::nil())));
        self.rows(&sql, args![player, list_key, id, limit]).await
    }

    /// Those that are running, or should be.
    pub async fn due_tournaments(&mut self, now: UnixMs) -> Result<Vec<TournamentId>> {
        let sql = "SELECT id FROM tournaments WHERE ended IS NULL AND state = 'running'
            UNION ALL SELECT id FROM tournaments WHERE ended IS NULL AND state = 'open' AND starts <= $1";
        self.column("id", sql, args![Time(now)]).await
    }

    pub async fn unended_tournaments(&mut self, organiser: PlayerId) -> Result<UnendedTournaments> {
        let sql = "SELECT count(*) AS total, count(*) FILTER (WHERE organiser = $1) AS own FROM tournaments
            WHERE ended IS NULL AND state IN ('open', 'running')";
        let read = |row: &Row| Ok(UnendedTournaments { all: row.get("total")?, own: row.get("own")? });
        Ok(self.map_rows(sql, args![organiser], read).await?.pop().unwrap_or(UnendedTournaments { all: 0, own: 0 }))
    }

    /// The keys of the schedule's arenas that are still to come.
    pub async fn open_schedule_keys(&mut self, now: UnixMs) -> Result<Vec<String>> {
        let sql = "SELECT schedule_key FROM tournaments WHERE ended IS NULL AND state = 'open' AND starts > $1
            AND schedule_key IS NOT NULL";
        self.column("schedule_key", sql, args![Time(now)]).await
    }

    pub async fn unschedule_if_empty(&mut self, schedule_key: &str) -> Result<()> {
        self.run("DELETE FROM tournaments WHERE schedule_key = $1 AND players = 0", args![schedule_key]).await.map(drop)
    }

    pub async fn delete_tournament(&mut self, id: TournamentId) -> Result<()> {
        self.run("DELETE FROM tournaments WHERE id = $1", args![id]).await.map(drop)
    }

    /// `None` until a knockout has started.
    pub async fn bracket(&mut self, id: TournamentId) -> Result<Option<Bracket>> {
        let sql = "SELECT bracket FROM brackets WHERE tournament = $1";
        let json = self.column::<String>("bracket", sql, args![id]).await?.pop();
        json.map(|json| serde_json::from_str(&json).map_err(|error| Error::Corrupt(format!("`bracket`: {error}"))))
            .transpose()
    }
}
