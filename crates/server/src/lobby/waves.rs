//! Finds the pairs that the queues' tickets allow, a wave at a time.

use std::collections::{BTreeMap, HashSet};

use deepsix_protocol::{PlayerId, UnixMs};
use deepsix_referee::{
    pairing::{Candidate, Choice, Pairing, Queue, pair},
    ratings::{self, StoredRating},
};
use deepsix_store::QueuedPlayer;
use futures_util::{StreamExt, stream};

use super::{Lobby, Pair, pairs::rating_of, queue::queued_rulesets};
use crate::{
    base::{Clock, Result, metrics::QUEUE_DEPTH},
    bus::PLAYERS_PROBED_AT_ONCE,
    matches::toss,
};

/// The matches that the queues' tickets allow now.
#[derive(Default)]
pub struct Wave {
    pub pairs: Vec<Pair>,
    /// The bots that have waited long enough for the house. One that is in a pair too may still need it.
    pub for_the_house: Vec<QueuedPlayer>,
}

impl Lobby {
    pub async fn find_wave(&self) -> Result<Wave> {
        let now = self.clock.now();
        let mut connection = self.store.read().await?;
        let mut everyone = connection.queued_players(self.settings.tickets_per_wave.get()).await?;
        record_queue_depths(&everyone);
        let has_opponents = everyone.len() >= 2 || everyone.iter().any(|queued| self.is_due_at_the_house(queued, now));
        if !has_opponents || self.bus.is_paused() {
            return Ok(Wave::default());
        }
        connection.load_ratings(&mut everyone).await?;
        let players: Vec<_> = everyone.iter().map(|queued| queued.state.player.id).collect();
        let blocks = connection.blocks_in_queues(&players).await?;
        drop(connection);

        let wave = self.wave_among(&everyone, &blocks, now);
        // Asking who is there costs requests in a cluster, so it waits until somebody could be paired.
        if wave.pairs.is_empty() && wave.for_the_house.is_empty() {
            return Ok(wave);
        }
        let tickets = everyone.len();
        let heard = self.without_the_silent(everyone, now).await;
        Ok(if heard.len() == tickets { wave } else { self.wave_among(&heard, &blocks, now) })
    }

    fn wave_among(&self, queued: &[QueuedPlayer], blocks: &HashSet<(PlayerId, PlayerId)>, now: UnixMs) -> Wave {
        let candidates: Vec<_> = queued.iter().map(|queued| candidate(queued, &self.clock, now)).collect();
        let mut made_in = BTreeMap::<Queue, u32>::new();
        let mut pairs = Vec::new();
        for Pairing { tickets, queue } in pair(&candidates, blocks, now) {
            let made = made_in.entry(queue).or_default();
            *made += 1;
            if *made <= self.settings.pairs_per_wave.get() {
                let seat = toss();
                let players = [seat, seat.other()].map(|seat| queued[tickets[seat]].clone());
                pairs.push(Pair { players, ruleset: queue.ruleset.into(), rated: queue.rated });
            }
        }
        let due = queued.iter().filter(|queued| self.is_due_at_the_house(queued, now));
        Wave { pairs, for_the_house: due.take(self.settings.pairs_per_wave.get() as usize).cloned().collect() }
    }

    /// A link that has died stays open for a while. Its ticket waits, in case it comes back.
    async fn without_the_silent(&self, pool: Vec<QueuedPlayer>, now: UnixMs) -> Vec<QueuedPlayer> {
        let silence_ms = self.settings.searcher_silence_ms;
        let if_heard = |queued: QueuedPlayer| async move {
            let has_just_joined = now - queued.ticket.since < silence_ms;
            (has_just_joined || self.bus.has_heard(queued.state.player.id, silence_ms).await).then_some(queued)
        };
        stream::iter(pool).map(if_heard).buffered(PLAYERS_PROBED_AT_ONCE).filter_map(std::future::ready).collect().await
    }
}

fn record_queue_depths(everyone: &[QueuedPlayer]) {
    for ruleset in queued_rulesets() {
        let depth = everyone.iter().filter(|queued| queued.ticket.rulesets.iter().any(|each| each == ruleset)).count();
        metrics::gauge!(QUEUE_DEPTH, "ruleset" => ruleset).set(depth as f64);
    }
}

fn candidate<'a>(queued: &'a QueuedPlayer, clock: &Clock, now: UnixMs) -> Candidate<'a> {
    let QueuedPlayer { state, ticket, .. } = queued;
    let choice = |ruleset: &'a String| {
        let StoredRating { rating, deviation, .. } = ratings::aged(&rating_of(queued, ruleset, now), now);
        Choice { ruleset, rating, deviation }
    };
    Candidate {
        player: state.player.id,
        bot: state.player.bot,
        choices: ticket.rulesets.iter().map(choice).collect(),
        rated: ticket.rated,
        or_casual: ticket.or_casual,
        since: clock.rebase(ticket.since).unwrap_or(now),
        last_opponent: state.last_opponent,
        suspect: ticket.suspect,
    }
}
