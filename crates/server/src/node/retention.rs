//! Deletes what has outlived its use, in batches small enough that no move waits long behind one.

use std::time::Duration;

use deepsix_store::{Result, Store};
use tokio::time::sleep;

use crate::{
    base::{Clock, settings::Retention},
    contests::contest_of_week_at,
    lobby::{ABORTS_COUNT_FOR_MS, ADDRESS_ANSWERS_FOR_MS, DECLINES_COUNT_FOR_MS},
    moderation::Moderation,
    reviews::QUEUED_FOR_MS,
};

const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy)]
enum Kind {
    Tokens,
    Guests,
    Tournaments,
    UnrankedMatches,
    Aborts,
    Declines,
    Reports,
    ReviewQueue,
    Flows,
    HeldNames,
    OriginsOfAborts,
    OriginsOfEntries,
}

const KINDS: [Kind; 12] = {
    use Kind::*;
    [
        Tokens,
        Guests,
        Tournaments,
        UnrankedMatches,
        Aborts,
        Declines,
        Reports,
        ReviewQueue,
        Flows,
        HeldNames,
        OriginsOfAborts,
        OriginsOfEntries,
    ]
};

pub async fn run(store: Store, moderation: Moderation, clock: Clock, keep: Retention) {
    loop {
        // The first sweep waits too, so that players who were kept out by an outage can come back first.
        sleep(keep.interval.0).await;
        // Before the matches that they count are swept.
        if let Err(error) = moderation.count_past_days().await {
            tracing::warn!(%error, "the past days' play was not counted, and the next sweep will try again");
        }
        for kind in KINDS {
            match sweep(&store, kind, &keep, &clock).await {
                Ok(0) => {}
                Ok(rows) => tracing::debug!(?kind, rows, "swept"),
                Err(error) => tracing::warn!(?kind, %error, "a sweep failed, and the next will try again"),
            }
        }
    }
}

async fn sweep(store: &Store, kind: Kind, keep: &Retention, clock: &Clock) -> Result<u64> {
    let batch = keep.batch.get();
    let mut total = 0;
    loop {
        let mut transaction = store.begin().await?;
        let rows = match kind {
            Kind::Tokens => transaction.sweep_tokens(clock.ago(keep.tokens.milliseconds()), batch).await,
            Kind::Guests => transaction.sweep_guests(clock.ago(keep.guests.milliseconds()), batch).await,
            Kind::Tournaments => {
                transaction.sweep_tournaments(clock.ago(keep.unranked_matches.milliseconds()), batch).await
            }
            Kind::UnrankedMatches => {
                transaction.sweep_matches(clock.ago(keep.unranked_matches.milliseconds()), batch).await
            }
            Kind::Aborts => transaction.sweep_aborts(clock.ago(ABORTS_COUNT_FOR_MS), batch).await,
            Kind::Declines => transaction.sweep_declines(clock.ago(DECLINES_COUNT_FOR_MS), batch).await,
            Kind::Reports => transaction.sweep_reports(clock.ago(keep.reports.milliseconds()), batch).await,
            Kind::ReviewQueue => transaction.sweep_review_queue(clock.ago(QUEUED_FOR_MS), batch).await,
            Kind::Flows => transaction.sweep_flows(clock.now(), batch).await,
            Kind::HeldNames => transaction.sweep_held_names(clock.now(), batch).await,
            Kind::OriginsOfAborts => {
                transaction.sweep_origins_of_aborts(clock.ago(ADDRESS_ANSWERS_FOR_MS), batch).await
            }
            Kind::OriginsOfEntries => {
                transaction.sweep_origins_of_entries(&contest_of_week_at(clock.now()), batch).await
            }
        }?;
        transaction.commit().await?;
        total += rows;
        if rows < batch.into() {
            return Ok(total);
        }
        sleep(PAUSE_BETWEEN_BATCHES).await;
    }
}
