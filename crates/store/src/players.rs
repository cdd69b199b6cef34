use deepsix_protocol::{Player, PlayerId, UnixMs};

use crate::{
    Connection, Result, Transaction,
    sql::{Row, Time, Value, args},
};

/// The columns that [`read_player`] reads, from `players p`.
pub(crate) const PLAYER: &str = "p.id, p.name, p.password IS NULL, p.bot";

pub(crate) fn read_player(row: &mut Row) -> Result<Player> {
    Ok(Player::new(row.next()?, row.next()?, row.next()?, row.next()?))
}

/// A player with what only the server may know. No `Debug`: it holds the password's hash.
#[derive(Clone)]
pub struct Account {
    pub player: Player,
    pub password_hash: Option<String>,
    pub banned: bool,
}

pub(crate) fn read_account(row: &mut Row) -> Result<Account> {
    Ok(Account { player: read_player(row)?, password_hash: row.next()?, banned: row.next()? })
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
        let sql = "INSERT INTO players (id, name, name_key, password, bot, created, seen) VALUES ($1, $2, $3, $4, $5, $6, $6)";
        self.run(sql, args![player.id, &*player.name, name_key, password_hash, player.bot, Time(now)]).await?;
        self.run("INSERT INTO activities (player) VALUES ($1)", args![player.id]).await.map(drop)
    }

    /// Holds a player's row, so that a sign-in and a change of password happen one after the other.
    pub async fn lock_account(&mut self, id: PlayerId) -> Result<Option<Account>> {
        self.row(
            &format!("SELECT {PLAYER}, p.password, p.banned FROM players p WHERE p.id = $1 FOR UPDATE"),
            args![id],
            read_account,
        )
        .await
    }
}

impl Connection {
    /// Makes a guest an account. False if the player is no guest; `Taken` if the name is.
    pub async fn register_guest(&mut self, player: &Player, name_key: &str, password_hash: &str) -> Result<bool> {
        let sql =
            "UPDATE players SET name = $2, name_key = $3, password = $4, bot = $5 WHERE id = $1 AND password IS NULL";
        Ok(self.run(sql, args![player.id, &*player.name, name_key, password_hash, player.bot]).await? == 1)
    }

    pub async fn account_named(&mut self, name_key: &str) -> Result<Option<Account>> {
        // Postgres refuses text with a NUL, which no name has.
        if name_key.contains('\0') {
            return Ok(None);
        }
        self.row(
            &format!("SELECT {PLAYER}, p.password, p.banned FROM players p WHERE p.name_key = $1"),
            args![name_key],
            read_account,
        )
        .await
    }

    /// Those of these players who still exist.
    pub async fn players(&mut self, ids: impl IntoIterator<Item = PlayerId>) -> Result<Vec<Player>> {
        let ids = Value::Ids(ids.into_iter().map(|id| id.0).collect());
        self.rows(&format!("SELECT {PLAYER} FROM players p WHERE p.id = ANY($1)"), &[ids], read_player).await
    }

    pub async fn player(&mut self, id: PlayerId) -> Result<Option<Player>> {
        Ok(self.players([id]).await?.pop())
    }

    pub async fn set_password(&mut self, id: PlayerId, password_hash: &str) -> Result<()> {
        self.run("UPDATE players SET password = $2 WHERE id = $1", args![id, password_hash]).await.map(drop)
    }

    /// Deletes all that is the player's alone. Their matches stay.
    pub async fn delete_player(&mut self, id: PlayerId) -> Result<()> {
        self.run("DELETE FROM players WHERE id = $1", args![id]).await.map(drop)
    }
}
