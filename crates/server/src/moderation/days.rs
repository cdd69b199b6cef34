//! Players and battles by day. A past day is counted once and stored, so a reader counts only today.

use deepsix_protocol::http::{DayOfPlay, DaysOfPlay};
use deepsix_referee::time::MINUTE;

use super::{Moderation, Result};
use crate::contests::Day;

const DAYS_SHOWN: i64 = 30;

impl Moderation {
    pub async fn days(&self) -> Result<DaysOfPlay> {
        let Day(today) = Day::at(self.clock.now());
        let first = today + 1 - DAYS_SHOWN;
        let mut connection = self.read().await?;
        let counted = connection.counted_days(first).await?;
        let mut days = Vec::new();
        for day in first..=today {
            let counts = match counted.get(&day) {
                Some(&counts) => counts,
                None => connection.count_day(day).await?,
            };
            days.push(DayOfPlay::new(Day(day).to_string(), counts.players, counts.battles));
        }
        Ok(DaysOfPlay::new(days))
    }

    pub async fn count_past_days(&self) -> Result<()> {
        // A match that ended just before midnight may not be committed yet.
        let Day(today) = Day::at(self.clock.ago(MINUTE));
        let first = today + 1 - DAYS_SHOWN;
        let counted = self.read().await?.counted_days(first).await?;
        for day in (first..today).filter(|day| !counted.contains_key(day)) {
            let counts = self.read().await?.count_day(day).await?;
            self.store.write().await?.add_counted_day(day, counts).await?;
        }
        Ok(())
    }
}
