use deepsix_protocol::{ChallengeId, PlayerId, UnixMs};

use super::{Expiry, HAS_EXPIRED, StoredRules};
use crate::{
    Connection, Result, Transaction,
    sql::{FromRow, Row, Time, Value, args},
};

/// One player's request to another for a match.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredChallenge {
    pub id: ChallengeId,
    pub from: PlayerId,
    pub to: PlayerId,
    pub rules: StoredRules,
    pub days: Option<u8>,
    pub expires: UnixMs,
}

/// A player's latest declining of one challenger.
pub struct Decline {
    pub time: UnixMs,
    /// With those that came shortly before it.
    pub times: u32,
}

const CHALLENGE: &str = "id, player, opponent, rules, days, expires";

impl FromRow for StoredChallenge {
    fn from_row(row: &Row) -> Result<StoredChallenge> {
        Ok(StoredChallenge {
            id: row.get("id")?,
            from: row.get("player")?,
            to: row.get("opponent")?,
            rules: StoredRules::from_row(row)?,
            days: row.get("days")?,
            expires: row.time("expires")?,
        })
    }
}

impl StoredChallenge {
    /// The challenger first.
    pub fn players(&self) -> [PlayerId; 2] {
        [self.from, self.to]
    }

    pub fn involves(&self, player: PlayerId) -> bool {
        self.players().contains(&player)
    }
}

impl Transaction {
    pub async fn add_challenge(&mut self, challenge: &StoredChallenge, now: UnixMs) -> Result<()> {
        let sql = "INSERT INTO seeks (id, kind, player, opponent, is_activity, created, expires, rules, days)
            VALUES ($1, 'challenge', $2, $3, FALSE, $4, $5, $6, $7)";
        let StoredChallenge { id, from, to, ref rules, days, expires } = *challenge;
        self.run(sql, args![id.0, from, to, Time(now), Time(expires), &*rules.0, days]).await.map(drop)
    }

    /// Removes and returns those of a player's challenges, made by or to them, that are `meant`. The player is locked.
    pub async fn take_challenges_of(
        &mut self,
        player: PlayerId,
        meant: impl Fn(&StoredChallenge) -> bool,
    ) -> Result<Vec<StoredChallenge>> {
        let ids: Vec<_> =
            self.challenges_of(&[player]).await?.into_iter().filter(meant).map(|each| each.id.0).collect();
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let sql = format!("DELETE FROM seeks WHERE id {} RETURNING {CHALLENGE}", self.dialect().in_short_list());
        self.rows(&sql, &[Value::Ids(ids)]).await
    }

    /// Declines from before `forgotten` don't add to its `times`.
    pub async fn add_decline(
        &mut self,
        player: PlayerId,
        challenger: PlayerId,
        now: UnixMs,
        forgotten: UnixMs,
    ) -> Result<()> {
        let sql = "INSERT INTO declines (player, challenger, declined, times) VALUES ($1, $2, $3, 1)
            ON CONFLICT (player, challenger)
            DO UPDATE SET declined = $3, times = CASE WHEN declines.declined < $4 THEN 1 ELSE declines.times + 1 END";
        self.run(sql, args![player, challenger, Time(now), Time(forgotten)]).await.map(drop)
    }

    pub async fn forget_decline(&mut self, player: PlayerId, challenger: PlayerId) -> Result<()> {
        let sql = "DELETE FROM declines WHERE player = $1 AND challenger = $2";
        self.run(sql, args![player, challenger]).await.map(drop)
    }
}

impl Connection {
    pub async fn challenge(&mut self, id: ChallengeId) -> Result<Option<StoredChallenge>> {
        self.row(&format!("SELECT {CHALLENGE} FROM seeks WHERE id = $1 AND kind = 'challenge'"), args![id.0]).await
    }

    /// Those made by or to any of these players, oldest first. Some may have expired.
    pub async fn challenges_of(&mut self, players: &[PlayerId]) -> Result<Vec<StoredChallenge>> {
        let in_list = self.dialect().in_short_list();
        let sql = format!(
            "SELECT {CHALLENGE} FROM seeks WHERE (player {in_list} OR opponent {in_list}) AND kind = 'challenge'
            ORDER BY created"
        );
        self.rows(&sql, &[Value::players(players)]).await
    }

    pub async fn take_expired_challenges(&mut self, expiry: Expiry, limit: u32) -> Result<Vec<StoredChallenge>> {
        let dialect = self.dialect();
        let expired = dialect.in_rows(&format!(
            "SELECT k.id FROM seeks k WHERE k.kind = 'challenge' AND {HAS_EXPIRED} ORDER BY k.expires LIMIT $3 {}",
            dialect.for_update_skip_locked()
        ));
        let sql = format!("DELETE FROM seeks WHERE id {expired} RETURNING {CHALLENGE}");
        self.rows(&sql, args![Time(expiry.without_days), Time(expiry.with_days), limit]).await
    }

    pub async fn decline(&mut self, player: PlayerId, challenger: PlayerId) -> Result<Option<Decline>> {
        let sql = "SELECT declined, times FROM declines WHERE player = $1 AND challenger = $2";
        let read = |row: &Row| Ok(Decline { time: row.time("declined")?, times: row.get("times")? });
        Ok(self.map_rows(sql, args![player, challenger], read).await?.pop())
    }
}
