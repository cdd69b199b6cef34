//! Players who hit more often than anyone could without knowing the fleet. Nothing acts on these leads.

use deepsix_protocol::{
    UnixMs,
    http::{PeekingLead, Shooting},
};
use deepsix_referee::{ratings::two_decimals, time::DAY};
use deepsix_store::ShootingTotals;

use super::{Moderation, Result};

/// From the last battle after which the evidence was enough.
const LISTED_FOR_MS: i64 = 30 * DAY;

impl Moderation {
    pub async fn peeking(&self, limit: u32) -> Result<Vec<PeekingLead>> {
        let listed = self.read().await?.shooters_listed(self.listed_since(), limit).await?;
        Ok(listed.into_iter().map(|(player, totals)| PeekingLead::new(player, self.shooting(totals))).collect())
    }

    pub(super) fn shooting(&self, totals: ShootingTotals) -> Shooting {
        let mean = |sum: f64| two_decimals(sum / f64::from(totals.battles));
        let listed = totals.listed >= Some(self.listed_since());
        Shooting::new(totals.battles, mean(totals.accuracy_sum), mean(totals.luck_sum), totals.evidence.floor(), listed)
    }

    fn listed_since(&self) -> UnixMs {
        self.clock.ago(LISTED_FOR_MS)
    }
}
