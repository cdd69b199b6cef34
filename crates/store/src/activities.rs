//! What each player is doing: waiting in a queue, hosting a room, playing, or nothing.

use deepsix_protocol::{Activity, MatchId, Player, PlayerId, UnixMs};
use deepsix_rules::{Rules, Seat};

use crate::{
    Connection, Error, Result, StoredRating, Transaction,
    players::{PLAYER, read_player},
    ratings::{RATING, read_optional_rating},
    sql::{IN_SHORT_LIST, Row, Time, Value, args},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Doing {
    Queue { ruleset: String, rated: bool, since: UnixMs, suspect: bool },
    Room(Room),
    Match(MatchId),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Room {
    pub code: String,
    /// JSON, read only on joining, so that a bad row can still be cancelled or expire.
    rules: String,
    pub first: Option<Seat>,
    pub since: UnixMs,
}

impl Room {
    pub fn new(code: String, rules: &Rules, first: Option<Seat>, since: UnixMs) -> Room {
        Room { code, rules: serde_json::json!(rules).to_string(), first, since }
    }

    pub fn rules(&self) -> Result<Rules> {
        let rules: Rules = serde_json::from_str(&self.rules).map_err(|error| Error::Corrupt(error.to_string()))?;
        rules.check_ranges().map_err(|error| Error::Corrupt(error.to_string()))?;
        Ok(rules)
    }
}

/// A player and their activity.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub player: Player,
    pub version: i64,
    pub doing: Option<Doing>,
    pub last_match: Option<MatchId>,
    pub last_opponent: Option<PlayerId>,
}

impl Standing {
    pub fn activity(&self) -> Option<Activity> {
        self.doing.as_ref().map(|doing| match doing {
            Doing::Queue { ruleset, rated, since, .. } => Activity::new_queue(ruleset.clone(), *rated, *since),
            Doing::Room(room) => Activity::new_room(room.code.clone()),
            Doing::Match(id) => Activity::new_match(*id),
        })
    }
}

/// A player in a queue, with their rating in its rule set.
#[derive(Debug, Clone)]
pub struct Ticket {
    pub standing: Standing,
    pub rating: Option<StoredRating>,
}

const STANDING: &str = "a.version, a.last_match, a.last_opponent, a.match_id, a.code, a.queue, a.since, a.rules, a.first_seat, a.rated, a.suspect";

fn select(rest: &str) -> String {
    format!("SELECT {PLAYER}, {STANDING} FROM activities a JOIN players p ON p.id = a.player WHERE {rest}")
}

fn read_standing(row: &mut Row) -> Result<Standing> {
    let (player, version, last_match, last_opponent) = (read_player(row)?, row.next()?, row.next()?, row.next()?);
    let kind = (row.next()?, row.next()?, row.next()?);
    let since = row.next_optional_time()?.unwrap_or_default();
    let (rules, first): (Option<String>, _) = (row.next()?, row.next()?);
    let (rated, suspect) = (row.next::<Option<bool>>()? == Some(true), row.next::<Option<bool>>()? == Some(true));
    let doing = match kind {
        (Some(id), _, _) => Some(Doing::Match(id)),
        (_, Some(code), _) => Some(Doing::Room(Room { code, rules: rules.unwrap_or_default(), first, since })),
        (_, _, Some(ruleset)) => Some(Doing::Queue { ruleset, rated, since, suspect }),
        _ => None,
    };
    Ok(Standing { player, version, doing, last_match, last_opponent })
}

fn list(players: &[PlayerId]) -> Value<'static> {
    Value::Ids(players.iter().map(|id| id.0).collect())
}

impl Transaction {
    /// Locks and returns those of these players who exist, in id order, so that two callers can't deadlock.
    pub async fn lock_standings(&mut self, players: &[PlayerId]) -> Result<Vec<Standing>> {
        let sql = select(&format!("a.player {IN_SHORT_LIST} ORDER BY a.player FOR UPDATE OF a"));
        self.rows(&sql, &[list(players)], read_standing).await
    }

    /// Changes a locked standing, here and by the commit in the store. Once a transaction.
    /// A room's code that is in use makes the transaction fail with `Taken`.
    pub async fn set_activity(&mut self, standing: &mut Standing, doing: Option<Doing>) -> Result<()> {
        let (mut match_id, mut room, mut queue, mut since, mut flags) = (None, None, None, None, (None, None));
        match &doing {
            Some(Doing::Match(id)) => match_id = Some(*id),
            Some(Doing::Room(hosted)) => (room, since) = (Some(hosted), Some(hosted.since)),
            Some(Doing::Queue { ruleset, rated, since: joined, suspect }) => {
                (queue, since, flags) = (Some(ruleset.as_str()), Some(*joined), (Some(*rated), Some(*suspect)));
            }
            None => {}
        }
        let sql = "UPDATE activities SET version = version + 1, match_id = $2, code = $3, rules = $4, first_seat = $5,
            queue = $6, since = $7, rated = $8, suspect = $9, last_match = $10, last_opponent = $11 WHERE player = $1";
        let args = args![
            standing.player.id,
            match_id,
            room.map(|room| &*room.code),
            room.map(|room| &*room.rules),
            room.and_then(|room| room.first),
            queue,
            since.map(Time),
            flags.0,
            flags.1,
            standing.last_match,
            standing.last_opponent,
        ];
        self.defer(sql, args).await?;
        standing.version += 1;
        standing.doing = doing;
        Ok(())
    }

    pub async fn add_computer_battle(&mut self, player: PlayerId) -> Result<()> {
        let sql = "UPDATE activities SET computer_battles = computer_battles + 1 WHERE player = $1";
        self.run(sql, args![player]).await.map(drop)
    }

    /// How many battles against the computer the player has started and ended.
    pub async fn computer_battles(&mut self, player: PlayerId) -> Result<u32> {
        self.count("SELECT computer_battles FROM activities WHERE player = $1", args![player]).await
    }
}

impl Connection {
    pub async fn standings(&mut self, players: &[PlayerId]) -> Result<Vec<Standing>> {
        self.rows(&select(&format!("a.player {IN_SHORT_LIST}")), &[list(players)], read_standing).await
    }

    pub async fn standing(&mut self, player: PlayerId) -> Result<Option<Standing>> {
        Ok(self.standings(&[player]).await?.pop())
    }

    pub async fn room_host(&mut self, code: &str) -> Result<Option<Standing>> {
        self.row(&select("a.code = $1"), args![code], read_standing).await
    }

    pub async fn hosts_of_rooms_opened_by(&mut self, time: UnixMs, limit: u32) -> Result<Vec<Standing>> {
        self.rows(&select("a.code IS NOT NULL AND a.since <= $1 LIMIT $2"), args![Time(time), limit], read_standing)
            .await
    }

    /// The tickets of every queue, longest waiting first.
    pub async fn tickets(&mut self, limit: u32) -> Result<Vec<Ticket>> {
        let sql = format!(
            "SELECT {PLAYER}, {STANDING}, {RATING} FROM activities a JOIN players p ON p.id = a.player
            LEFT JOIN ratings r ON r.player = a.player AND r.ruleset = a.queue
            WHERE a.queue IS NOT NULL ORDER BY a.since LIMIT $1"
        );
        self.rows(&sql, args![limit], |row| {
            Ok(Ticket { standing: read_standing(row)?, rating: read_optional_rating(row)? })
        })
        .await
    }
}
