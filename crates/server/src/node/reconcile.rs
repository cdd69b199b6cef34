//! Checks sockets against the store, which heals lost notices and carries out operators' commands.

use std::{collections::HashMap, sync::Arc, time::Duration};

use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use deepsix_store::{LatestSeq, Rematch, Store};
use tokio::time::{Instant, sleep, timeout};

use super::Node;
use crate::{
    base::{Clock, Result},
    bus::{Hub, LiveSeq, Notice, Topic},
    lobby::offers_expired_by,
    matches::notices::activity_of,
};

/// A lone server loses no notices, so it checks this many times more rarely unless something has happened.
const CALM_FACTOR: u32 = 15;
const BATCH: usize = 200;
/// Spreads a pass out, so that it doesn't show in anyone's latency.
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(10);

pub async fn run(node: Arc<Node>) {
    let Node { process, store, health, services, .. } = &*node;
    let period = process.settings.timing.reconcile.0;
    let mut last_pass = Instant::now();
    let mut watchful_until = Instant::now();
    let mut troubles = health.troubles();
    let mut revised = false;
    loop {
        revised |= timeout(period, health.revised.notified()).await.is_ok();
        if std::mem::replace(&mut troubles, health.troubles()) != troubles {
            // A write whose answer was lost can still land until its statement times out.
            watchful_until = Instant::now() + period + process.settings.database.timeout.0 * 2;
        }
        if revised
            || services.bus.nats.is_some()
            || Instant::now() < watchful_until
            || last_pass.elapsed() > period * CALM_FACTOR
        {
            last_pass = Instant::now();
            // A failure has been logged, and the next pass tries again.
            revised = revised && services.matches.reload_ended().await.is_err();
            revised |= pass(store, &services.bus.hub, &process.clock).await.is_err();
        }
    }
}

async fn pass(store: &Store, hub: &Hub, clock: &Clock) -> Result<()> {
    let mut players = Vec::new();
    let mut watched = Vec::new();
    for topic in hub.topics() {
        match topic {
            Topic::Player(id) => players.push(id),
            Topic::Spectators(id) => watched.push(id),
        }
    }
    for batch in players.chunks(BATCH) {
        check_players(store, hub, batch, offers_expired_by(clock)).await?;
        sleep(PAUSE_BETWEEN_BATCHES).await;
    }
    for batch in watched.chunks(BATCH) {
        check_watched(store, hub, batch).await?;
    }
    Ok(())
}

async fn check_watched(store: &Store, hub: &Hub, matches: &[MatchId]) -> Result<()> {
    let mut connection = store.read().await?;
    for LatestSeq { match_id, seq } in connection.latest_seqs(matches).await? {
        hub.deliver(Topic::Spectators(match_id), &Arc::new(Notice::Latest { match_id, seq }));
    }
    for Rematch { id, of } in connection.rematches_of(matches).await? {
        hub.deliver(Topic::Spectators(of), &Arc::new(Notice::Rematch { match_id: of, rematch: id }));
    }
    Ok(())
}

async fn check_players(store: &Store, hub: &Hub, players: &[PlayerId], expired_by: UnixMs) -> Result<()> {
    let sockets: Vec<_> = players.iter().flat_map(|&player| hub.listeners(Topic::Player(player))).collect();
    let mut connection = store.read().await?;
    let challenges = connection.challenges_of(players).await?;
    let entries = connection.current_entries(players).await?;
    let valid = connection.valid_tokens(&sockets.iter().map(|socket| socket.token).collect::<Vec<_>>()).await?;
    let states = connection.player_states(players).await?;
    let offers = connection.offers_of(players, expired_by).await?;
    let participants = connection.participants(players).await?;
    let ended = connection.latest_seqs(&states.iter().filter_map(|state| state.last_match).collect::<Vec<_>>()).await?;
    drop(connection);

    for socket in sockets.iter().filter(|socket| !valid.contains(&socket.token)) {
        socket.push(&Arc::new(Notice::Revoked(None)));
    }
    let seqs: HashMap<_, _> = ended.into_iter().map(|latest| (latest.match_id, latest.seq)).collect();
    for state in &states {
        let player = state.player.id;
        let last_match =
            state.last_match.and_then(|match_id| Some(Notice::Latest { match_id, seq: *seqs.get(&match_id)? }));
        let live = participants.iter().filter(|each| each.player == player).map(LiveSeq::from);
        let own_offers = offers.iter().filter(|offer| offer.from == player || offer.to == player);
        let own_challenges = challenges.iter().filter(|challenge| challenge.involves(player));
        let own_entries = entries.iter().filter(|entry| entry.player == player);
        let always = [
            Notice::Live(live.collect()),
            activity_of(state),
            Notice::Offers(own_offers.map(|offer| (offer.match_id, offer.seat)).collect()),
            Notice::Challenges(own_challenges.map(|challenge| challenge.id).collect()),
            Notice::Entries(own_entries.map(|entry| (entry.tournament, entry.state, entry.status)).collect()),
        ];
        for notice in last_match.into_iter().chain(always).chain(state.newest_notice.map(Notice::Unseen)) {
            hub.deliver(Topic::Player(player), &Arc::new(notice));
        }
    }
    Ok(())
}
