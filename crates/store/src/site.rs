//! The announcement, and the pause on new matches.

use deepsix_protocol::Announcement;

use crate::{
    Connection, Result,
    sql::{FromRow, Row, Time, args},
};

#[derive(Clone, Default)]
pub struct SiteStatus {
    /// Rises with each change, so that a late reading can be told from a new one.
    pub version: i64,
    pub announcement: Option<Announcement>,
    pub paused: bool,
}

/// The columns of a [`SiteStatus`].
pub(crate) const STATUS: &str = "version, announcement, announced, paused";

impl FromRow for SiteStatus {
    fn from_row(row: &Row) -> Result<SiteStatus> {
        let announcement = row.get::<Option<String>>("announcement")?.zip(row.optional_time("announced")?);
        Ok(SiteStatus {
            version: row.get("version")?,
            announcement: announcement.map(|(text, time)| Announcement::new(text, time)),
            paused: row.get("paused")?,
        })
    }
}

impl Connection {
    pub async fn site_status(&mut self) -> Result<SiteStatus> {
        Ok(self.row(&format!("SELECT {STATUS} FROM site_status"), &[]).await?.unwrap_or_default())
    }

    pub async fn set_announcement(&mut self, announcement: Option<&Announcement>) -> Result<()> {
        let (text, time) = announcement.map(|announcement| (&*announcement.text, Time(announcement.time))).unzip();
        let sql = "UPDATE site_status SET version = version + 1, announcement = $1, announced = $2";
        self.run(sql, args![text, time]).await.map(drop)
    }

    pub async fn set_paused(&mut self, paused: bool) -> Result<()> {
        self.run("UPDATE site_status SET version = version + 1, paused = $1", args![paused]).await.map(drop)
    }
}
