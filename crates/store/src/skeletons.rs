//! What accounts' names look like, so that no new one can pass for another.

use deepsix_protocol::{Player, PlayerId, UnixMs};

use crate::{
    Connection, Result, Transaction,
    players::PLAYER,
    sql::{Time, Turn, Write, args},
};

/// A name's skeletons before and after its case is folded. They are often the same.
pub type Skeletons = [String; 2];

fn insert(player: PlayerId, [one, other]: &Skeletons) -> Write<'_> {
    let sql = "INSERT INTO skeletons (skeleton, player) VALUES ($1, $3), ($2, $3) ON CONFLICT DO NOTHING";
    Write::to("skeletons", sql, args![one.as_bytes(), other.as_bytes(), player]).of(player)
}

impl Connection {
    /// Some of the accounts from before skeletons were stored.
    pub async fn accounts_without_skeletons(&mut self, limit: u32) -> Result<Vec<Player>> {
        let player = self.dialect().look_up("players", "p", "p.id = a.player");
        let sql = format!("SELECT {PLAYER} FROM accounts_without_skeletons a {player} ORDER BY a.player LIMIT $1");
        self.rows(&sql, args![limit]).await
    }
}

impl Transaction {
    /// Nobody else takes or gives up a name until this transaction ends.
    pub async fn lock_names(&mut self) -> Result<()> {
        self.wait_for(Turn::TakingAName).await
    }

    /// Whether an account has either of them, or a deleted one still holds it.
    pub async fn is_either_taken(&mut self, [one, other]: &Skeletons, now: UnixMs) -> Result<bool> {
        let rows = "skeletons WHERE skeleton IN ($1, $2) AND (held_until <= $3) IS NOT TRUE";
        Ok(self.count(rows, args![one.as_bytes(), other.as_bytes(), Time(now)]).await? > 0)
    }

    pub async fn add_skeletons(&mut self, accounts: &[(PlayerId, Skeletons)]) -> Result<()> {
        let done = |player| {
            let sql = "DELETE FROM accounts_without_skeletons WHERE player = $1";
            Write::to("accounts_without_skeletons", sql, args![player]).of(player)
        };
        let writes = accounts.iter().flat_map(|(player, skeletons)| [insert(*player, skeletons), done(*player)]);
        self.run_batch(&writes.collect::<Vec<_>>()).await
    }

    /// Frees the name of an account that is being deleted, at once or at the time given.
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
