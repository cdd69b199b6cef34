//! Whom players follow, and whom they take challenges from.

use deepsix_protocol::{Challengers, Player, PlayerId};

use crate::{
    Connection, Error, Result,
    players::PLAYER,
    sql::{FromRow, Row, args},
};

pub struct Followed {
    pub player: Player,
    pub has_blocked_the_follower: bool,
}

impl FromRow for Followed {
    fn from_row(row: &Row) -> Result<Followed> {
        Ok(Followed { player: Player::from_row(row)?, has_blocked_the_follower: row.get("has_blocked")? })
    }
}

impl Connection {
    pub async fn follow(&mut self, player: PlayerId, followed: PlayerId) -> Result<()> {
        let sql = "INSERT INTO follows (player, followed) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, args![player, followed]).await.map(drop)
    }

    pub async fn unfollow(&mut self, player: PlayerId, followed: PlayerId) -> Result<()> {
        self.run("DELETE FROM follows WHERE player = $1 AND followed = $2", args![player, followed]).await.map(drop)
    }

    pub async fn follows(&mut self, player: PlayerId, other: PlayerId) -> Result<bool> {
        Ok(self.count("follows WHERE player = $1 AND followed = $2", args![player, other]).await? > 0)
    }

    /// By name.
    pub async fn followed_players(&mut self, player: PlayerId) -> Result<Vec<Followed>> {
        let sql = format!(
            "SELECT {PLAYER}, b.player IS NOT NULL AS has_blocked FROM follows f {} {} WHERE f.player = $1 ORDER BY p.name_key",
            self.dialect().look_up("players", "p", "p.id = f.followed"),
            self.dialect().look_up("blocks", "b", "b.player = f.followed AND b.blocked = f.player"),
        );
        self.rows(&sql, args![player]).await
    }

    /// Who may challenge the player. `None` if there is no such player.
    pub async fn challengers(&mut self, player: PlayerId) -> Result<Option<Challengers>> {
        let sql = "SELECT challengers FROM player_states WHERE player = $1";
        let read = |word: String| Challengers::from_name(&word).ok_or(Error::Corrupt(format!("challengers: {word}")));
        self.column("challengers", sql, args![player]).await?.pop().map(read).transpose()
    }

    pub async fn set_challengers(&mut self, player: PlayerId, challengers: Challengers) -> Result<()> {
        let sql = "UPDATE player_states SET challengers = $2 WHERE player = $1";
        self.run(sql, args![player, challengers.name()]).await.map(drop)
    }
}
