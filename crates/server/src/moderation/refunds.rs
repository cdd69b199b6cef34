//! Giving back what a cheat took.

use std::collections::BTreeMap;

use deepsix_protocol::{MatchId, PlayerId, UnixMs, http::Restitution};
use deepsix_referee::{
    ratings::two_decimals,
    record::{self, Record, RecordKind},
    time::DAY,
};
use deepsix_store::{Refund, Setback};

use super::{Moderation, Result};
use crate::{contests::tournaments::void_arenas_of, matches::LockedPlayers};

const REFUNDED_FOR_MS: i64 = 30 * DAY;
const OPPONENTS_LISTED_AT_A_TIME: u32 = 500;
/// Less would be shown as nothing.
const LEAST_POINTS: f64 = 0.005;

/// What one player lost to the cheat in one pool.
struct Losses {
    points: f64,
    /// The highest that they stood before any of them.
    ceiling: f64,
    last_match: MatchId,
}

impl Moderation {
    /// Refunds a banned player's recent opponents, and voids their events and arenas. Run again, it does only what is left.
    pub async fn refund_opponents_of(&self, cheat: PlayerId, except: Option<PlayerId>) -> Result<Restitution> {
        let since = self.clock.now() - REFUNDED_FOR_MS;
        let mut transaction = LockedPlayers::of(&self.store, &[cheat]).await?.transaction;
        transaction.void_entries_of(cheat).await?;
        transaction.commit().await?;

        let mut total = Restitution::new(0, 0.0, void_arenas_of(&self.store, cheat, since, self.clock.now()).await?);
        let mut after = None;
        loop {
            let opponents =
                self.store.read().await?.opponents_of(cheat, since, after, OPPONENTS_LISTED_AT_A_TIME).await?;
            after = opponents.last().copied();
            if after.is_none() {
                // Running servers then tell those who are online.
                self.store.write().await?.raise_revision().await?;
                total.points = two_decimals(total.points);
                return Ok(total);
            }
            for opponent in opponents.into_iter().filter(|&opponent| Some(opponent) != except) {
                self.make_good(opponent, cheat, since, &mut total).await?;
            }
        }
    }

    async fn make_good(&self, player: PlayerId, cheat: PlayerId, since: UnixMs, total: &mut Restitution) -> Result<()> {
        let mut transaction = LockedPlayers::of(&self.store, &[player]).await?.transaction;
        transaction.keep_for_ended_season(player, self.clock.now()).await?;
        total.results_voided += transaction.void_entries_against(player, cheat).await?;
        let mut is_refunded = false;
        for (pool, losses) in losses_by_pool(transaction.take_setbacks(player, cheat, since).await?) {
            let Some(current) = transaction.lock_ratings(&[player], &pool).await?.remove(&player) else { continue };
            let rating = (current.rating + losses.points).min(losses.ceiling);
            let points = rating - current.rating;
            if points < LEAST_POINTS {
                continue;
            }
            // It must come last on the graph, even if this machine's clock is behind the server's.
            let time = transaction.time_for_a_notice(player, self.clock.now().max(current.updated)).await?;
            transaction.add_refund(player, &Refund { time, pool, match_id: losses.last_match, points, rating }).await?;
            total.points += points;
            is_refunded = true;
        }
        total.players += u32::from(is_refunded);
        Ok(transaction.commit().await?)
    }
}

fn losses_by_pool(oldest_first: Vec<Setback>) -> BTreeMap<String, Losses> {
    let mut by_pool = BTreeMap::new();
    for setback in oldest_first {
        // A draw may have raised the rating.
        let Some([before, after]) = ratings_in(&setback).filter(|[before, after]| after < before) else { continue };
        let last_match = setback.match_id;
        let losses = by_pool.entry(setback.pool).or_insert(Losses { points: 0.0, ceiling: before, last_match });
        *losses = Losses { points: losses.points + before - after, ceiling: losses.ceiling.max(before), last_match };
    }
    by_pool
}

/// The player's rating before and after. `None` if the record is damaged.
fn ratings_in(setback: &Setback) -> Option<[f64; 2]> {
    let Record { kind: RecordKind::Ended(ending), .. } = record::decode(&setback.tail).next()?.ok()? else {
        return None;
    };
    Some(ending.ratings?.map(|by_seat| by_seat[usize::from(!setback.is_seat_zero)].rating))
}
