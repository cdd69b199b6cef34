//! Checks sockets against the store, which heals lost notices and carries out operators' commands.
//!
//! All sockets are checked after an operator's command or any trouble. Otherwise only those are that another node has
//! sent something to, and a few more in turn.

use std::{collections::HashMap, sync::Arc, time::Duration};

use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use deepsix_store::{LatestSeq, Participant, Rematch, Store};
use tokio::time::{Instant, sleep, timeout};

use super::{Node, rota::Rota};
use crate::{
    base::{Clock, Result},
    bus::{Check, Hub, LiveSeq, Notice, Topic},
    lobby::offers_expired_by,
    matches::notices::activity_of,
};

/// The other half of a period is for [the nodes' lists](super::sent_lists) to arrive.
const ROUNDS_A_PERIOD: u32 = 2;
const BATCH: usize = 200;
/// Spreads a pass out, so that it doesn't show in anyone's latency.
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(10);

pub async fn run(node: Arc<Node>) {
    let Node { process, store, health, services, .. } = &*node;
    let hub = &services.bus.hub;
    let period = process.settings.timing.reconcile.0;
    let mut period_began = Instant::now();
    let mut watchful_until = Instant::now();
    let mut troubles = health.troubles();
    let mut rota = Rota::default();
    let mut revised = false;
    loop {
        revised |= timeout(period / ROUNDS_A_PERIOD, health.revised.notified()).await.is_ok();
        if std::mem::replace(&mut troubles, health.troubles()) != troubles {
            // A write whose answer was lost can still land until its statement times out.
            watchful_until = Instant::now() + period + process.settings.database.timeout.0 * 2;
        }
        // Any failure has been logged, and the next round tries again.
        if revised {
            revised = services.matches.reload_ended().await.is_err();
            hub.recheck_all(Check::All);
        }
        if period_began.elapsed() >= period {
            period_began = Instant::now();
            if period_began < watchful_until {
                services.bus.nats.iter().for_each(|nats| nats.forget_audience());
                hub.recheck_all(Check::All);
            } else {
                rota.next(|| hub.topics()).into_iter().for_each(|topic| hub.recheck(topic, Check::All));
            }
        }
        let rechecks = hub.take_rechecks();
        if pass(store, hub, &rechecks, &process.clock).await.is_err() {
            rechecks.into_iter().for_each(|(topic, check)| hub.recheck(topic, check));
        }
    }
}

async fn pass(store: &Store, hub: &Hub, rechecks: &HashMap<Topic, Check>, clock: &Clock) -> Result<()> {
    let mut players = Vec::new();
    let mut movers = Vec::new();
    let mut watched = Vec::new();
    for (&topic, check) in rechecks {
        match (topic, check) {
            (Topic::Player(id), Check::All) => players.push(id),
            (Topic::Player(id), Check::Moves) => movers.push(id),
            (Topic::Spectators(id), _) => watched.push(id),
        }
    }
    for batch in players.chunks(BATCH) {
        check_players(store, hub, batch, offers_expired_by(clock)).await?;
        sleep(PAUSE_BETWEEN_BATCHES).await;
    }
    for batch in movers.chunks(BATCH) {
        check_moves(store, hub, batch).await?;
        sleep(PAUSE_BETWEEN_BATCHES).await;
    }
    for batch in watched.chunks(BATCH) {
        check_watched(store, hub, batch).await?;
    }
    Ok(())
}

fn live_matches_of(player: PlayerId, participants: &[Participant]) -> Notice {
    Notice::Live(participants.iter().filter(|each| each.player == player).map(LiveSeq::from).collect())
}

async fn check_moves(store: &Store, hub: &Hub, players: &[PlayerId]) -> Result<()> {
    let participants = store.read().await?.participants(players).await?;
    for &player in players {
        hub.deliver(Topic::Player(player), &Arc::new(live_matches_of(player, &participants)));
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
        let own_offers = offers.iter().filter(|offer| offer.from == player || offer.to == player);
        let own_challenges = challenges.iter().filter(|challenge| challenge.involves(player));
        let own_entries = entries.iter().filter(|entry| entry.player == player);
        let always = [
            live_matches_of(player, &participants),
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
