//! A player's lock, and their one activity: the ticket, room or match that the protocol shows.

use deepsix_protocol::{MatchId, Player, PlayerId, UnixMs};

use crate::{
    Connection, Error, Result, Room, Ticket, Transaction,
    players::PLAYER,
    sql::{Dialect, FromRow, Row, Value, Write, args},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Activity {
    Queue(Ticket),
    Room(Room),
    Match(MatchId),
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlayerState {
    pub player: Player,
    /// Rises whenever `activity` changes, so that a late notice can be told from a new one.
    pub version: i64,
    pub activity: Option<Activity>,
    /// How many live matches they have besides their activity.
    pub parked: u32,
    /// The latest to end as their activity.
    pub last_match: Option<MatchId>,
    /// The latest to end parked, if that was later.
    pub last_parked_match: Option<MatchId>,
    pub last_opponent: Option<PlayerId>,
    /// A keyed hash of the address that the player queued from. It goes with the ticket, or with its match.
    pub origin: Option<u32>,
    /// The time of the newest notice that the player has not seen.
    pub newest_notice: Option<UnixMs>,
}

impl PlayerState {
    /// The activity as clients see it.
    pub fn shown_activity(&self) -> Option<deepsix_protocol::Activity> {
        use deepsix_protocol::Activity as Shown;
        Some(match self.activity.as_ref()? {
            Activity::Queue(ticket) => {
                let mut shown = Shown::new_queue(ticket.rulesets.first()?.clone(), ticket.rated, ticket.since);
                if let Shown::Queue { rulesets, or_casual, house, .. } = &mut shown {
                    rulesets.clone_from(&ticket.rulesets);
                    *or_casual = ticket.or_casual.then_some(true);
                    *house = ticket.house.then_some(true);
                }
                shown
            }
            Activity::Room(room) => {
                let mut shown = Shown::new_room(room.code.clone());
                if let Shown::Room { listed, days, .. } = &mut shown {
                    *listed = room.listed.then_some(true);
                    *days = room.days;
                }
                shown
            }
            Activity::Match(id) => Shown::new_match(*id),
        })
    }

    /// Whether they may take up another activity. A room of days gives way to one.
    pub fn is_free(&self) -> bool {
        matches!(self.activity, None | Some(Activity::Room(Room { days: Some(_), .. })))
    }

    /// Parked or not.
    pub fn latest_ended_match(&self) -> Option<MatchId> {
        self.last_parked_match.or(self.last_match)
    }

    pub fn current_match(&self) -> Option<MatchId> {
        match self.activity {
            Some(Activity::Match(id)) => Some(id),
            _ => None,
        }
    }

    /// Changes a locked state, and returns the write that goes with the change to its seek or match.
    pub(crate) fn change_activity(&mut self, activity: Option<Activity>) -> Write<'static> {
        self.version += 1;
        self.origin = self.origin.filter(|_| activity.is_some());
        self.activity = activity;
        self.save()
    }

    /// The write that stores a locked state.
    pub(crate) fn save(&self) -> Write<'static> {
        let sql = "UPDATE player_states
            SET version = $2, parked = $3, last_match = $4, last_parked_match = $5, last_opponent = $6, origin = $7
            WHERE player = $1";
        let PlayerState { version, parked, last_match, last_parked_match, last_opponent, origin, .. } = *self;
        let args = args![self.player.id, version, parked, last_match, last_parked_match, last_opponent, origin];
        Write::to("player_states", sql, args).of(self.player.id)
    }
}

/// The columns of a [`PlayerState`], besides its player's.
pub(crate) const STATE: &str = "s.version, s.parked, s.last_match, s.last_parked_match, s.last_opponent, s.origin,
    s.newest_notice, m.match_id,
    k.kind, k.created, k.expires, k.rulesets, k.rated, k.or_casual, k.house, k.suspect,
    k.code, k.rules, k.first_seat, k.listed, k.days";

/// The tables of those columns, starting from the players' states.
fn from_states(dialect: Dialect) -> String {
    let seek = dialect.look_up("seeks", "k", "k.player = s.player AND k.is_activity");
    format!("player_states s {seek} {}", player_and_match(dialect))
}

/// The same tables, starting from seeks.
pub(crate) fn from_seeks(dialect: Dialect) -> String {
    let state = dialect.look_up("player_states", "s", "s.player = k.player");
    format!("seeks k {state} {}", player_and_match(dialect))
}

fn player_and_match(dialect: Dialect) -> String {
    let player = dialect.look_up("players", "p", "p.id = s.player");
    let participant = dialect.look_up("participants", "m", "m.player = s.player AND m.is_activity");
    format!("{player} {participant}")
}

impl FromRow for PlayerState {
    fn from_row(row: &Row) -> Result<PlayerState> {
        let activity = match (row.get("match_id")?, row.get::<Option<String>>("kind")?.as_deref()) {
            (Some(id), _) => Some(Activity::Match(id)),
            (None, Some("ticket")) => Some(Activity::Queue(Ticket::from_row(row)?)),
            (None, Some("room")) => Some(Activity::Room(Room::from_row(row)?)),
            (None, Some(kind)) => return Err(Error::Corrupt(format!("a seek of kind {kind} is no activity"))),
            (None, None) => None,
        };
        Ok(PlayerState {
            player: Player::from_row(row)?,
            version: row.get("version")?,
            activity,
            parked: row.get("parked")?,
            last_match: row.get("last_match")?,
            last_parked_match: row.get("last_parked_match")?,
            last_opponent: row.get("last_opponent")?,
            origin: row.get("origin")?,
            newest_notice: row.optional_time("newest_notice")?,
        })
    }
}

impl Transaction {
    /// Locks and returns those of these players who exist, in id order, so that two callers can't deadlock.
    pub async fn lock_players(&mut self, players: &[PlayerId]) -> Result<Vec<PlayerState>> {
        // After waiting for a lock, Postgres gives the locked row as it is now, but the joined rows as they were.
        // `before` is one of those, and so shows whether they must be read again.
        let dialect = self.dialect();
        let sql = format!(
            "SELECT {PLAYER}, {STATE}, s.version = before.version AS is_current FROM {} {}
            WHERE s.player {} ORDER BY s.player {}",
            from_states(dialect),
            dialect.look_up("player_states", "before", "before.player = s.player"),
            dialect.in_short_list(),
            dialect.for_update_of("s"),
        );
        let read = |row: &Row| row.get::<bool>("is_current")?.then(|| PlayerState::from_row(row)).transpose();
        match self.map_rows(&sql, &[Value::players(players)], read).await?.into_iter().collect() {
            Some(states) => Ok(states),
            None => self.player_states(players).await,
        }
    }

    /// How many battles against the computer the player has started and ended.
    pub async fn computer_battles(&mut self, player: PlayerId) -> Result<u32> {
        let sql = "SELECT computer_battles FROM player_states WHERE player = $1";
        Ok(self.column("computer_battles", sql, args![player]).await?.pop().unwrap_or(0))
    }
}

impl Connection {
    /// Those of these players who exist, in id order.
    pub async fn player_states(&mut self, players: &[PlayerId]) -> Result<Vec<PlayerState>> {
        let tables = from_states(self.dialect());
        let in_list = self.dialect().in_short_list();
        let sql = format!("SELECT {PLAYER}, {STATE} FROM {tables} WHERE s.player {in_list} ORDER BY s.player");
        self.rows(&sql, &[Value::players(players)]).await
    }

    pub async fn player_state(&mut self, player: PlayerId) -> Result<Option<PlayerState>> {
        Ok(self.player_states(&[player]).await?.pop())
    }
}
