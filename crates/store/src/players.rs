use deepsix_protocol::{Player, PlayerId, Role, UnixMs, http::Ban};

use crate::{
    Connection, Result, TokenHash, Transaction,
    sql::{FromRow, Row, Time, Value, args},
};

/// The columns of a [`Player`], from `players p`.
pub(crate) const PLAYER: &str = "p.id AS player_id, p.name, p.registered IS NULL AS guest, p.bot";
/// The other columns of an [`Account`].
pub(crate) const ACCOUNT: &str = "p.password, p.role, p.banned, p.ban_reason, p.ban_until";

impl FromRow for Player {
    fn from_row(row: &Row) -> Result<Player> {
        Ok(Player::new(row.get("player_id")?, row.get("name")?, row.get("guest")?, row.get("bot")?))
    }
}

/// A player with what only the server may know. No `Debug`: it holds the password's hash.
#[derive(Clone)]
pub struct Account {
    pub player: Player,
    /// Guests have none, and nor may those who sign in through a provider.
    pub password_hash: Option<String>,
    pub role: Role,
    pub ban: Option<Ban>,
}

impl FromRow for Account {
    fn from_row(row: &Row) -> Result<Account> {
        let ban = Ban::new(row.get("ban_reason")?, row.optional_time("ban_until")?);
        Ok(Account {
            player: Player::from_row(row)?,
            password_hash: row.get("password")?,
            role: row.get::<Option<Role>>("role")?.unwrap_or(Role::None),
            ban: row.get::<bool>("banned")?.then_some(ban),
        })
    }
}

impl Transaction {
    /// Fails with `Taken` if the name is.
    pub async fn add_player(
        &mut self,
        player: &Player,
        name_key: &str,
        password_hash: Option<&str>,
        now: UnixMs,
    ) -> Result<()> {
        let sql = "INSERT INTO players (id, name, name_key, password, bot, created, seen, registered)
            VALUES ($1, $2, $3, $4, $5, $6, $6, $7)";
        let registered = (!player.guest).then_some(Time(now));
        self.run(sql, args![player.id, &*player.name, name_key, password_hash, player.bot, Time(now), registered])
            .await?;
        self.run("INSERT INTO player_states (player) VALUES ($1)", args![player.id]).await.map(drop)
    }

    /// Holds a player's row, so that a sign-in and a change of password happen one after the other.
    pub async fn lock_account(&mut self, id: PlayerId) -> Result<Option<Account>> {
        let lock = self.dialect().for_update_of("p");
        self.row(&format!("SELECT {PLAYER}, {ACCOUNT} FROM players p WHERE p.id = $1 {lock}"), args![id]).await
    }
}

impl Connection {
    /// Makes a guest an account. False if the player is no guest; `Taken` if the name is.
    pub async fn register_guest(
        &mut self,
        player: &Player,
        name_key: &str,
        password_hash: Option<&str>,
        now: UnixMs,
    ) -> Result<bool> {
        let sql = "UPDATE players SET name = $2, name_key = $3, password = $4, bot = $5, registered = $6
            WHERE id = $1 AND registered IS NULL";
        Ok(self.run(sql, args![player.id, &*player.name, name_key, password_hash, player.bot, Time(now)]).await? == 1)
    }

    pub async fn was_registered_before(&mut self, id: PlayerId, time: UnixMs) -> Result<bool> {
        Ok(self.count("players WHERE id = $1 AND registered < $2", args![id, Time(time)]).await? > 0)
    }

    pub async fn is_banned(&mut self, id: PlayerId) -> Result<bool> {
        Ok(self.count("players WHERE id = $1 AND banned", args![id]).await? > 0)
    }

    pub async fn account(&mut self, id: PlayerId) -> Result<Option<Account>> {
        self.row(&format!("SELECT {PLAYER}, {ACCOUNT} FROM players p WHERE p.id = $1"), args![id]).await
    }

    pub async fn account_named(&mut self, name_key: &str) -> Result<Option<Account>> {
        // Postgres refuses text with a NUL, which no name has.
        if name_key.contains('\0') {
            return Ok(None);
        }
        self.row(&format!("SELECT {PLAYER}, {ACCOUNT} FROM players p WHERE p.name_key = $1"), args![name_key]).await
    }

    /// The accounts whose name keys start so, in the order of those keys, from just past `after`.
    pub async fn accounts_starting(
        &mut self,
        prefix: &str,
        banned_too: bool,
        after: &str,
        limit: u32,
    ) -> Result<Vec<Account>> {
        if prefix.contains('\0') || after.contains('\0') {
            return Ok(Vec::new());
        }
        let key = format!("p.name_key {}", self.dialect().bytewise());
        let sql = format!(
            "SELECT {PLAYER}, {ACCOUNT} FROM players p WHERE p.registered IS NOT NULL AND ($5 OR NOT p.banned)
                AND {key} >= $1 AND {key} < $2 AND p.name_key <> $3 ORDER BY {key} LIMIT $4"
        );
        self.rows(&sql, args![prefix.max(after), &*format!("{prefix}{}", char::MAX), after, limit, banned_too]).await
    }

    /// Those of these players who still exist.
    pub async fn players(&mut self, ids: impl IntoIterator<Item = PlayerId>) -> Result<Vec<Player>> {
        let ids = Value::Ids(ids.into_iter().map(|id| id.0).collect());
        self.rows(&format!("SELECT {PLAYER} FROM players p WHERE p.id {}", self.dialect().in_list()), &[ids]).await
    }

    pub async fn player(&mut self, id: PlayerId) -> Result<Option<Player>> {
        Ok(self.players([id]).await?.pop())
    }

    pub async fn set_password(&mut self, id: PlayerId, password_hash: &str) -> Result<()> {
        self.run("UPDATE players SET password = $2 WHERE id = $1", args![id, password_hash]).await.map(drop)
    }

    pub async fn has_recovery_code(&mut self, id: PlayerId) -> Result<bool> {
        Ok(self.count("players WHERE id = $1 AND recovery_code IS NOT NULL", args![id]).await? > 0)
    }

    pub async fn is_recovery_code(&mut self, id: PlayerId, hash: &TokenHash) -> Result<bool> {
        Ok(self.count("players WHERE id = $1 AND recovery_code = $2", args![id, &hash[..]]).await? > 0)
    }

    pub async fn set_recovery_code(&mut self, id: PlayerId, hash: Option<&TokenHash>) -> Result<()> {
        let sql = "UPDATE players SET recovery_code = $2 WHERE id = $1";
        self.run(sql, args![id, hash.map(|hash| &hash[..])]).await.map(drop)
    }

    /// Deletes all that is the player's alone. Their matches stay, and the reports about them.
    pub async fn delete_player(&mut self, id: PlayerId) -> Result<()> {
        self.run("DELETE FROM players WHERE id = $1", args![id]).await.map(drop)
    }
}
