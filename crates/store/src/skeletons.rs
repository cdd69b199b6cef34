//! What accounts' names look like, so that no new one can pass for another.

use deepsix_protocol::{Player, PlayerId, UnixMs};

use crate::{
    Connection, Result, Transaction,
    players::PLAYER,
    sql::{Time, Turn, Write, args},
};

/// A name's skeletons before and after its case is folded. They are often the same.
pub type Skeletons = [String; 2];

/// A renamed player may take back what they still hold.
fn insert(player: PlayerId, [one, other]: &Skeletons) -> Write<'_> {
    let sql = "INSERT INTO skeletons (skeleton, player) SELECT $1, $3 UNION SELECT $2, $3 WHERE TRUE
        ON CONFLICT (skeleton, player) DO UPDATE SET held_until = NULL";
    Write::to("skeletons", sql, args![one.as_bytes(), other.as_bytes(), player]).of(player)
}

impl Connection {
    /// Some of the accounts from before skeletons were stored.
    pub async fn accounts_without_skeletons(&mut self, limit: u32) -> Result<Vec<Player>> {
        let player = self.dialect().look_up("players", "p", "p.id = a.player");
        let sql = format!("SELECT {PLAYER} FROM accounts_without_skeletons a {player} ORDER BY a.player LIMIT $1");
        self.rows(&sql, args![limit]).await
    }

    /// Whether an account other than `taker` has either of them, or has given it up and still holds it.
    pub async fn is_either_taken(&mut self, [one, other]: &Skeletons, taker: PlayerId, now: UnixMs) -> Result<bool> {
        let rows = "skeletons WHERE skeleton IN ($1, $2) AND player <> $3 AND (held_until <= $4) IS NOT TRUE";
        Ok(self.count(rows, args![one.as_bytes(), other.as_bytes(), taker, Time(now)]).await? > 0)
    }
}

impl Transaction {
    /// Nobody else takes or gives up a name until this transaction ends.
    pub async fn lock_names(&mut self) -> Result<()> {
        self.wait_for(Turn::TakingAName).await
    }

    pub async fn add_skeletons(&mut self, accounts: &[(PlayerId, Skeletons)]) -> Result<()> {
        let done = |player| {
            let sql = "DELETE FROM accounts_without_skeletons WHERE player = $1";
            Write::to("accounts_without_skeletons", sql, args![player]).of(player)
        };
        let writes = accounts.iter().flat_map(|(player, skeletons)| [insert(*player, skeletons), done(*player)]);
        self.run_batch(&writes.collect::<Vec<_>>()).await
    }

    /// Frees the name of an account that is being deleted or renamed, at once or at the time given.
    pub async fn free_skeletons(&mut self, player: PlayerId, skeletons: &Skeletons, at: Option<UnixMs>) -> Result<()> {
        for skeleton in skeletons.iter().map(String::as_bytes) {
            match at {
                Some(time) => {
                    let sql = "INSERT INTO skeletons (skeleton, player, held_until) VALUES ($1, $2, $3)
                        ON CONFLICT (skeleton, player) DO UPDATE SET held_until = $3";
                    self.run(sql, args![skeleton, player, Time(time)]).await?
                }
                None => {
                    self.run("DELETE FROM skeletons WHERE skeleton = $1 AND player = $2", args![skeleton, player])
                        .await?
                }
            };
        }
        Ok(())
    }
}
