//! The codes that let people register.

use deepsix_protocol::{UnixMs, http::Invite};

use crate::{
    Connection, Result, Transaction,
    sql::{FromRow, Row, Time, Turn, args},
};

/// At the time `$1`.
const IS_USABLE: &str = "used < uses AND (expires <= $1) IS NOT TRUE";

impl FromRow for Invite {
    fn from_row(row: &Row) -> Result<Invite> {
        let (created, expires) = (row.time("created")?, row.optional_time("expires")?);
        Ok(Invite::new(row.get("code")?, row.get("uses")?, row.get("used")?, created, expires))
    }
}

impl Transaction {
    /// Deletes those that can't be used any more, which keeps the table small. False if there are `most` others.
    pub async fn add_invite(&mut self, invite: &Invite, most: u32) -> Result<bool> {
        self.wait_for(Turn::MakingAnInvite).await?;
        self.run(&format!("DELETE FROM invites WHERE NOT ({IS_USABLE})"), args![Time(invite.created)]).await?;
        if self.count("invites", &[]).await? >= most {
            return Ok(false);
        }
        let sql = "INSERT INTO invites (code, uses, created, expires) VALUES ($1, $2, $3, $4)";
        self.run(sql, args![&*invite.code, invite.uses, Time(invite.created), invite.expires.map(Time)]).await?;
        Ok(true)
    }

    /// Takes one use, if there is one left.
    pub async fn spend_invite(&mut self, code: &str, now: UnixMs) -> Result<bool> {
        let sql = format!("UPDATE invites SET used = used + 1 WHERE code = $2 AND {IS_USABLE}");
        Ok(self.run(&sql, args![Time(now), code]).await? == 1)
    }

    /// False if there is none.
    pub async fn remove_invite(&mut self, code: &str) -> Result<bool> {
        Ok(self.run("DELETE FROM invites WHERE code = $1", args![code]).await? == 1)
    }
}

impl Connection {
    pub async fn is_invite_usable(&mut self, code: &str, now: UnixMs) -> Result<bool> {
        Ok(self.count(&format!("invites WHERE code = $2 AND {IS_USABLE}"), args![Time(now), code]).await? > 0)
    }

    /// Newest first, from just past the time and the code in `after`.
    pub async fn usable_invites(
        &mut self,
        now: UnixMs,
        after: Option<(UnixMs, &str)>,
        limit: u32,
    ) -> Result<Vec<Invite>> {
        let (created, code) = after.unwrap_or((UnixMs::MAX, ""));
        let sql = format!(
            "SELECT code, uses, used, created, expires FROM invites WHERE {IS_USABLE} AND (created, code) < ($2, $3)
            ORDER BY created DESC, code DESC LIMIT $4"
        );
        self.rows(&sql, args![Time(now), Time(created), &*code.replace('\0', ""), limit]).await
    }
}
