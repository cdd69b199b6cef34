//! What a player is told until they have seen it. Refunds are among those, and have a table of their own.

use deepsix_protocol::{PlayerId, UnixMs};

use crate::{
    Connection, Error, Result, Transaction,
    sql::{FromRow, Row, Time, args},
};

#[derive(Clone, Copy)]
pub enum NoticeKind {
    Warned,
    Renamed,
}

pub struct StoredNotice {
    pub time: UnixMs,
    pub kind: NoticeKind,
    pub reason: Option<String>,
}

impl NoticeKind {
    fn name(self) -> &'static str {
        match self {
            NoticeKind::Warned => "warned",
            NoticeKind::Renamed => "renamed",
        }
    }
}

impl FromRow for StoredNotice {
    fn from_row(row: &Row) -> Result<StoredNotice> {
        let word: String = row.get("kind")?;
        let kind = [NoticeKind::Warned, NoticeKind::Renamed].into_iter().find(|kind| kind.name() == word);
        let kind = kind.ok_or_else(|| Error::Corrupt(format!("there is no notice of kind {word}")))?;
        Ok(StoredNotice { time: row.time("created")?, kind, reason: row.get("reason")? })
    }
}

impl Connection {
    /// Newest first.
    pub async fn unseen_notices(&mut self, player: PlayerId, after: UnixMs, limit: u32) -> Result<Vec<StoredNotice>> {
        let sql = "SELECT created, kind, reason FROM notices WHERE player = $1 AND created > $2 AND NOT seen
            ORDER BY created DESC LIMIT $3";
        self.rows(sql, args![player, Time(after), limit]).await
    }
}

/// The caller holds the player's lock.
impl Transaction {
    /// `earliest`, or later if the player has a notice as late: a time is all that names one.
    pub async fn time_for_a_notice(&mut self, player: PlayerId, earliest: UnixMs) -> Result<UnixMs> {
        let sql = "SELECT created FROM refunds WHERE player = $1 AND created >= $2
            UNION ALL SELECT created FROM notices WHERE player = $1 AND created >= $2";
        let taken = self.map_rows(sql, args![player, Time(earliest)], |row| row.time("created")).await?;
        Ok(taken.into_iter().max().map_or(earliest, |latest| latest + 1))
    }

    pub async fn add_notice(
        &mut self,
        player: PlayerId,
        kind: NoticeKind,
        reason: Option<&str>,
        now: UnixMs,
    ) -> Result<()> {
        let time = self.time_for_a_notice(player, now).await?;
        let sql = "INSERT INTO notices (player, created, kind, reason) VALUES ($1, $2, $3, $4)";
        self.run(sql, args![player, Time(time), kind.name(), reason]).await?;
        self.set_newest_notice(player, time).await
    }

    pub(crate) async fn set_newest_notice(&mut self, player: PlayerId, time: UnixMs) -> Result<()> {
        self.run("UPDATE player_states SET newest_notice = $2 WHERE player = $1", args![player, Time(time)])
            .await
            .map(drop)
    }

    pub async fn dismiss_notices(&mut self, player: PlayerId, until: UnixMs) -> Result<()> {
        let args = args![player, Time(until)];
        for table in ["refunds", "notices"] {
            self.run(&format!("UPDATE {table} SET seen = TRUE WHERE player = $1 AND created <= $2 AND NOT seen"), args)
                .await?;
        }
        let sql = "UPDATE player_states SET newest_notice = NULL WHERE player = $1 AND newest_notice <= $2";
        self.run(sql, args).await.map(drop)
    }
}
