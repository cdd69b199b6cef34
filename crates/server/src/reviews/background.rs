//! Reviews rated battles that nobody has asked about, and adds each to what is known of its players' shooting.

use std::{num::NonZeroU8, sync::Arc, time::Duration};

use deepsix_bots::review::peeking::{self, LAYOUTS_STUDIED, LISTED_AT};
use deepsix_protocol::{ErrorCode, MatchId, http::Analysis};
use deepsix_referee::{
    time::{DAY, MINUTE},
    view::seat_of,
};
use deepsix_rules::Seat;
use deepsix_store::ShootingTotals;
use tokio::time::{Instant, sleep};

use super::{EndedBattle, Reviews};
use crate::{
    base::{Refusal, Result, limits::Share},
    bus::distinct,
};

/// A battle that has waited this long is dropped from the queue. It is still reviewed if someone asks.
pub const QUEUED_FOR_MS: i64 = 7 * DAY;
/// Until one whose node died, or that failed, is tried again.
const CLAIM_MS: i64 = 10 * MINUTE;
/// Few rated battles take more work than this. Most of a longer time was spent waiting for others' reviews.
const LONGEST_WORK: Duration = Duration::from_millis(500);
/// Other nodes may be after the first of them.
const CLAIMS_TRIED: u32 = 8;

impl Reviews {
    /// Works for about `percent` of the time. With nothing to do, it looks again after `idle`.
    pub async fn work_through_queue(self, percent: NonZeroU8, idle: Duration) {
        loop {
            let started = Instant::now();
            let rest = match self.claim_next().await {
                Ok(Some(id)) => {
                    if let Err(fault) = self.take_in(id).await {
                        tracing::warn!(match_id = %id, %fault, "a battle was not reviewed, and will be tried again");
                    }
                    started.elapsed().min(LONGEST_WORK) * u32::from(100u8.saturating_sub(percent.get()))
                        / u32::from(percent.get())
                }
                // A failure of the store has been logged.
                Ok(None) | Err(_) => idle,
            };
            sleep(rest).await;
        }
    }

    async fn claim_next(&self) -> Result<Option<MatchId>> {
        let now = self.clock.now();
        let due = self.store.for_readers().read().await?.reviews_due(now, CLAIMS_TRIED).await?;
        for id in due {
            let mut transaction = self.store.begin().await?;
            if transaction.claim_review(id, now, now + CLAIM_MS).await? {
                transaction.commit().await?;
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    async fn take_in(&self, id: MatchId) -> Result<()> {
        let battle = match self.ended_battle(Share::SERVER, id).await {
            Err(fault) if fault.code == ErrorCode::NotFound => return self.drop_from_queue(id).await,
            read => read?,
        };
        let json = match self.kept(Share::SERVER, id).await? {
            Some(json) => json,
            None => self.make(Share::SERVER, Arc::clone(&battle)).await?,
        };
        let analysis: Analysis = serde_json::from_slice(&json).map_err(|_| Refusal::Unreviewable)?;
        let evidence = self.evidence(Arc::clone(&battle)).await?;

        let mut transaction = self.store.begin().await?;
        if !transaction.dequeue_review(id).await? {
            return Ok(());
        }
        // A player who has been deleted has no state to lock.
        for state in transaction.lock_players(&distinct(battle.people).collect::<Vec<_>>()).await? {
            let player = state.player.id;
            let Some(seat) = seat_of(player, battle.people) else { continue };
            let Some(accuracy) = analysis.seats[seat].accuracy else { continue };
            let before = transaction.shooting(player).await?.unwrap_or_default();
            let evidence = peeking::add_up(before.evidence, evidence[seat]);
            let after = ShootingTotals {
                battles: before.battles + 1,
                accuracy_sum: before.accuracy_sum + accuracy,
                luck_sum: before.luck_sum + analysis.seats[seat].luck,
                evidence,
                listed: if evidence >= LISTED_AT { Some(self.clock.now()) } else { before.listed },
            };
            transaction.save_shooting(player, after).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// For each seat, that it knew where its enemy's ships were.
    async fn evidence(&self, battle: Arc<EndedBattle>) -> Result<[f64; 2]> {
        let Some(layouts) = battle.layouts.clone() else { return Ok([0.0; 2]) };
        let store = self.store.for_readers();
        let read = async move {
            let connection = &mut store.read().await?;
            let earlier = [
                battle.earlier_layouts(connection, Seat::Zero, LAYOUTS_STUDIED).await?,
                battle.earlier_layouts(connection, Seat::One, LAYOUTS_STUDIED).await?,
            ];
            Ok((battle, earlier))
        };
        let (battle, earlier) = self.reads.run(Share::SERVER, 0, read).await?;
        let weigh = move |seat: Seat| {
            let hider = seat.other();
            peeking::evidence(&battle.rules, &battle.events, seat, &layouts[hider], &earlier[hider])
        };
        self.in_turn(Share::SERVER, move || Seat::BOTH.map(weigh)).await
    }

    async fn drop_from_queue(&self, id: MatchId) -> Result<()> {
        let mut transaction = self.store.begin().await?;
        transaction.dequeue_review(id).await?;
        Ok(transaction.commit().await?)
    }
}
