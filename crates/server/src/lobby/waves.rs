//! Turns the queues' tickets into matches, a wave at a time.

use std::{collections::BTreeMap, sync::Arc};

use deepsix_protocol::{Mode, UnixMs, WEEKLY_RULESET};
use deepsix_rules::Preset;
use deepsix_store::{Doing, Standing, StoredRating, Ticket, Transaction};
use futures_util::{StreamExt, stream};

use super::{
    pairing::{Candidate, pair},
    queue::{drop_if_offline, waiting_since},
};
use crate::{
    Result,
    clock::DAY,
    matches::{
        record::{Occupant, Opening},
        starting,
    },
    metrics::{QUEUE_DEPTH, QUEUE_WAIT},
    modes::weekly,
    node::Node,
    ratings,
};

const MATCHES_STARTED_AT_ONCE: usize = 3;
const PLAYERS_PROBED_AT_ONCE: usize = 64;

/// Players meet only within one pool.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Pool {
    ruleset: String,
    rated: bool,
    bots: bool,
}

pub async fn run(node: Arc<Node>) {
    let period = node.app.settings.timing.pairing;
    loop {
        // Waves fall in the middle of slots of the wall clock, and the nodes take the slots in turn.
        let real_now = crate::Clock::system().now();
        let slot = (real_now + period.milliseconds() / 2) / period.milliseconds();
        crate::Clock::system().sleep_until(slot * period.milliseconds() + (period.milliseconds() + 1) / 2).await;
        if node.health.has_turn(slot as u64) {
            // A failure has been logged, and the next wave finds the same tickets.
            let _ = wave(&node).await;
        }
    }
}

async fn wave(node: &Arc<Node>) -> Result<()> {
    let (limits, now) = (&node.app.settings.limits, node.now());
    let mut connection = node.store.read().await?;
    let tickets = connection.tickets(limits.tickets_per_wave.get()).await?;
    let blocks =
        if tickets.len() > 1 { connection.blocks_in_queues().await? } else { Vec::new() }.into_iter().collect();
    drop(connection);

    let mut pools = BTreeMap::<Pool, (Vec<Ticket>, Vec<Candidate>)>::new();
    for ticket in tickets {
        if let Some((pool, candidate)) = classify(&ticket, now) {
            let (tickets, candidates) = pools.entry(pool).or_default();
            tickets.push(ticket);
            candidates.push(candidate);
        }
    }
    for ruleset in Preset::RANKED.iter().map(|preset| preset.name()).chain([WEEKLY_RULESET]) {
        let depth: usize =
            pools.iter().filter(|(pool, _)| pool.ruleset == ruleset).map(|(_, (tickets, _))| tickets.len()).sum();
        metrics::gauge!(QUEUE_DEPTH, "ruleset" => ruleset).set(depth as f64);
    }
    let mut starts = Vec::new();
    for (pool, (tickets, candidates)) in &pools {
        let pairs = pair(candidates, &blocks, now).into_iter().take(limits.pairs_per_wave.get() as usize);
        starts.extend(pairs.map(|indices| Box::pin(start(node, pool, indices.map(|index| &tickets[index])))));
    }
    stream::iter(starts).buffer_unordered(MATCHES_STARTED_AT_ONCE).count().await;
    Ok(())
}

fn rating_of(ticket: &Ticket, now: UnixMs) -> StoredRating {
    ticket.rating.unwrap_or(ratings::newcomer(now))
}

fn classify(ticket: &Ticket, now: UnixMs) -> Option<(Pool, Candidate)> {
    let Standing { player, doing: Some(Doing::Queue { ruleset, rated, since, suspect }), last_opponent, .. } =
        &ticket.standing
    else {
        return None;
    };
    let StoredRating { rating, deviation, .. } = ratings::aged(&rating_of(ticket, now), now);
    // With nothing at stake, a close rating is preferred but never waited for.
    let deviation = if *rated { deviation } else { ratings::newcomer(now).deviation };
    let candidate = Candidate {
        player: player.id,
        rating,
        deviation,
        since: *since,
        last_opponent: *last_opponent,
        suspect: *suspect,
    };
    Some((Pool { ruleset: ruleset.clone(), rated: *rated, bots: player.bot }, candidate))
}

/// Takes exactly these two tickets, or changes nothing.
async fn start(node: &Arc<Node>, pool: &Pool, mut tickets: [&Ticket; 2]) -> Result<()> {
    if rand::random() {
        tickets.reverse();
    }
    for ticket in tickets {
        if drop_if_offline(node, &ticket.standing).await? {
            return Ok(());
        }
    }
    let players = tickets.map(|ticket| ticket.standing.player.id);
    let mut transaction = node.store.begin().await?;
    let standings = transaction.lock_standings(&players).await?;
    if !tickets.iter().all(|ticket| standings.contains(&ticket.standing)) || transaction.are_blocked(players).await? {
        return Ok(());
    }
    let (mut opening, entries) = match Preset::from_name(&pool.ruleset) {
        Some(preset) => (ranked_or_casual(node, &mut transaction, preset, pool.rated, tickets).await?, Vec::new()),
        None => weekly::opening(node, &mut transaction, tickets.map(|ticket| &ticket.standing.player)).await?,
    };
    opening.ruleset = Some(pool.ruleset.clone());
    starting::start(node, transaction, standings, opening, &entries).await?;
    for since in tickets.iter().filter_map(|ticket| waiting_since(&ticket.standing)) {
        metrics::histogram!(QUEUE_WAIT).record((node.now() - since) as f64 / 1000.0);
    }
    Ok(())
}

async fn ranked_or_casual(
    node: &Node,
    transaction: &mut Transaction,
    preset: Preset,
    rated: bool,
    tickets: [&Ticket; 2],
) -> Result<Opening> {
    let (settings, now, players) = (&node.app.settings, node.now(), tickets.map(|ticket| ticket.standing.player.id));
    let rated = rated
        && (settings.no_rate_limits
            || transaction.rated_meetings(players, now - DAY).await? < settings.fair_play.rated_meetings.get());
    let opening =
        Opening::new(players.map(Occupant::Person), preset.rules(), if rated { Mode::Ranked } else { Mode::Casual });
    Ok(Opening { ratings: rated.then(|| tickets.map(|ticket| rating_of(ticket, now))), ..opening })
}

/// Ends the tickets whose sockets went without saying so, as in a crash.
pub async fn drop_stranded_tickets(node: &Node) -> Result<()> {
    let tickets = node.store.read().await?.tickets(node.app.settings.limits.tickets_per_wave.get()).await?;
    for few in tickets.chunks(PLAYERS_PROBED_AT_ONCE) {
        futures_util::future::try_join_all(few.iter().map(|ticket| drop_if_offline(node, &ticket.standing))).await?;
    }
    Ok(())
}
