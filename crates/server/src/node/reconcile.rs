//! Checks sockets against the store, which heals lost notices and carries out operators' commands.

use std::{sync::Arc, time::Duration};

use deepsix_protocol::{MatchId, PlayerId};
use tokio::time::{Instant, sleep, timeout};

use super::Node;
use crate::{
    Result,
    bus::{Notice, Topic},
    matches::registry::Letter,
};

/// A lone server loses no notices, so it checks this many times more rarely unless something has happened.
const CALM_FACTOR: u32 = 15;
const BATCH: usize = 200;
/// Spreads a pass out, so that it doesn't show in anyone's latency.
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(10);

pub async fn run(node: Arc<Node>) {
    let period = node.app.settings.timing.reconcile.0;
    let (mut last_pass, mut troubles, mut watchful_until) = (Instant::now(), node.health.troubles(), Instant::now());
    let mut revised = false;
    loop {
        revised |= timeout(period, node.health.revised.notified()).await.is_ok();
        if std::mem::replace(&mut troubles, node.health.troubles()) != troubles {
            // A write whose answer was lost can still land until its statement times out.
            watchful_until = Instant::now() + period + node.app.settings.database.timeout.0 * 2;
        }
        if revised
            || node.bus.nats.is_some()
            || Instant::now() < watchful_until
            || last_pass.elapsed() > period * CALM_FACTOR
        {
            last_pass = Instant::now();
            // A failure has been logged, and the next pass tries again.
            revised = revised && reload_ended_actors(&node).await.is_err();
            revised |= pass(&node).await.is_err();
        }
    }
}

async fn pass(node: &Node) -> Result<()> {
    let (mut players, mut watched) = (Vec::new(), Vec::new());
    for topic in node.bus.hub.topics() {
        match topic {
            Topic::Player(id) => players.push(id),
            Topic::Spectators(id) => watched.push(id),
        }
    }
    for batch in players.chunks(BATCH) {
        check_players(node, batch).await?;
        sleep(PAUSE_BETWEEN_BATCHES).await;
    }
    for batch in watched.chunks(BATCH) {
        for (match_id, seq) in node.store.read().await?.latest_seqs(batch).await? {
            node.bus.hub.deliver(Topic::Spectators(match_id), &Arc::new(Notice::Latest { match_id, seq }));
        }
    }
    Ok(())
}

async fn check_players(node: &Node, players: &[PlayerId]) -> Result<()> {
    let hub = &node.bus.hub;
    let sockets: Vec<_> = players.iter().flat_map(|&player| hub.listeners(Topic::Player(player))).collect();
    let mut connection = node.store.read().await?;
    let valid = connection.valid_tokens(&sockets.iter().map(|socket| socket.token).collect::<Vec<_>>()).await?;
    let standings = connection.standings(players).await?;
    let offers = connection.offers_of(players, node.now()).await?;
    let matches_of = |standing: &deepsix_store::Standing| {
        [standing.last_match, standing.activity().and_then(|activity| activity.match_id())]
    };
    let matches: Vec<MatchId> = standings.iter().flat_map(matches_of).flatten().collect();
    let seqs: std::collections::HashMap<_, _> = connection.latest_seqs(&matches).await?.into_iter().collect();
    drop(connection);

    sockets
        .iter()
        .filter(|socket| !valid.contains(&socket.token))
        .for_each(|socket| socket.push(&Arc::new(Notice::Revoked(None))));
    for standing in &standings {
        let player = standing.player.id;
        let latest = matches_of(standing)
            .into_iter()
            .flatten()
            .filter_map(|match_id| Some(Notice::Latest { match_id, seq: *seqs.get(&match_id)? }));
        let own_offers =
            offers.iter().filter(|offer| offer.players.contains(&player)).map(|offer| (offer.match_id, offer.seat));
        let rest = [
            Notice::Activity { version: standing.version, activity: standing.activity() },
            Notice::Offers(own_offers.collect()),
        ];
        latest.chain(rest).for_each(|notice| hub.deliver(Topic::Player(player), &Arc::new(notice)));
    }
    Ok(())
}

/// An actor whose match an operator has ended would go on refusing moves by the old state.
async fn reload_ended_actors(node: &Node) -> Result<()> {
    let in_memory = node.matches.ids();
    let mut live = node.store.read().await?.matches_to_wake(node.id, i64::MAX, true).await?;
    live.sort_unstable();
    for inbox in
        in_memory.into_iter().filter(|id| live.binary_search(id).is_err()).filter_map(|id| node.matches.inbox(id))
    {
        // A full inbox holds an order, whose write will find the same.
        let _ = inbox.try_send(Letter::Reload);
    }
    Ok(())
}
