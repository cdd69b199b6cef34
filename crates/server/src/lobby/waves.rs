//! Turns the queues' tickets into matches, a wave at a time.

use std::collections::{BTreeMap, HashSet};

use deepsix_protocol::{Mode, PlayerId, UnixMs, UnratedCause, WEEKLY_RULESET};
use deepsix_referee::{
    Occupant, Setup,
    pairing::{Candidate, pair},
    ratings::{self, StoredRating},
    time::DAY,
};
use deepsix_rules::{Preset, Rules};
use deepsix_store::{Entry, QueuedPlayer, Transaction};
use futures_util::{StreamExt, stream};

use super::{Lobby, queue::PLAYERS_PROBED_AT_ONCE};
use crate::{
    base::{
        Clock, Refusal, Result,
        limits::Share,
        metrics::{QUEUE_DEPTH, QUEUE_WAIT},
    },
    matches::{LockedPlayers, toss},
};

/// Players meet only within one pool.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pool {
    ruleset: String,
    rated: bool,
    bots: bool,
}

/// Two players whom a wave has put together, by seat. Neither is locked yet.
pub struct Pair(pub [QueuedPlayer; 2]);

impl Pair {
    pub fn queue(&self) -> &str {
        &self.0[0].ticket.ruleset
    }

    fn ids(&self) -> [PlayerId; 2] {
        self.0.each_ref().map(|queued| queued.state.player.id)
    }

    /// An unrated match between them.
    pub fn setup(&self, rules: Rules, mode: Mode) -> Setup {
        Setup::new(self.ids().map(Occupant::Person), rules, mode, toss()).paired_in(self.queue())
    }
}

impl Lobby {
    pub async fn find_pairs(&self) -> Result<Vec<Pair>> {
        let now = self.clock.now();
        let mut connection = self.store.read().await?;
        let everyone = connection.queued_players(self.settings.tickets_per_wave.get()).await?;
        let blocks = if everyone.len() > 1 { connection.blocks_in_queues().await? } else { Vec::new() };
        drop(connection);
        record_queue_depths(&everyone);

        let blocks: HashSet<_> = blocks.into_iter().map(|block| (block.player, block.blocked)).collect();
        let mut pools = BTreeMap::<Pool, Vec<QueuedPlayer>>::new();
        for queued in everyone {
            let ticket = &queued.ticket;
            let pool = Pool { ruleset: ticket.ruleset.clone(), rated: ticket.rated, bots: queued.state.player.bot };
            pools.entry(pool).or_default().push(queued);
        }
        let mut pairs = Vec::new();
        for pool in pools.into_values().filter(|pool| pool.len() > 1) {
            let pool = self.without_the_silent(pool, now).await;
            let candidates: Vec<_> = pool.iter().map(|queued| candidate(queued, &self.clock, now)).collect();
            for places in pair(&candidates, &blocks, now).into_iter().take(self.settings.pairs_per_wave.get() as usize)
            {
                let seat = toss();
                pairs.push(Pair([seat, seat.other()].map(|seat| pool[places[seat]].clone())));
            }
        }
        Ok(pairs)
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

    /// Starts the match of a pair from a ranked rule set's queue, rated or casual.
    pub async fn start_ranked_or_casual(&self, pair: &Pair) -> Result<()> {
        let preset = Preset::from_name(pair.queue()).ok_or(Refusal::NoSuchQueue)?;
        let Some(mut locked) = self.lock_pair(pair).await? else {
            return Ok(());
        };
        let now = self.clock.now();
        let asked_for_rated = pair.0[0].ticket.rated;
        let setup = if asked_for_rated && self.may_meet_rated(&mut locked.transaction, pair, now).await? {
            let ratings = pair.0.each_ref().map(|queued| rating_of(queued, now));
            pair.setup(preset.rules(), Mode::Ranked).ranked_in(preset.name(), ratings)
        } else {
            let unrated = asked_for_rated.then_some(UnratedCause::MeetingsCap);
            Setup { unrated, ..pair.setup(preset.rules(), Mode::Casual) }
        };
        self.start_pair(pair, locked, setup, &[]).await
    }

    /// `None` unless both still hold exactly the tickets that were paired, are online, and may meet.
    pub async fn lock_pair(&self, pair: &Pair) -> Result<Option<LockedPlayers>> {
        for queued in &pair.0 {
            if self.drop_if_offline(&queued.state).await? {
                return Ok(None);
            }
        }
        let mut locked = LockedPlayers::of(&self.store, &pair.ids()).await?;
        let is_unchanged = pair.0.iter().all(|queued| locked.states.contains(&queued.state));
        Ok((is_unchanged && !locked.transaction.are_blocked(pair.ids()).await?).then_some(locked))
    }

    pub async fn start_pair(&self, pair: &Pair, locked: LockedPlayers, setup: Setup, entries: &[Entry]) -> Result<()> {
        self.matches.start(locked, setup, entries, Share::SERVER).await?;
        for queued in &pair.0 {
            let waited_ms = self.clock.rebase(queued.ticket.since).map_or(0, |since| self.clock.now() - since);
            metrics::histogram!(QUEUE_WAIT).record(waited_ms as f64 / 1000.0);
        }
        Ok(())
    }

    async fn may_meet_rated(&self, transaction: &mut Transaction, pair: &Pair, now: UnixMs) -> Result<bool> {
        let Some(most) = self.settings.rated_meetings else {
            return Ok(true);
        };
        Ok(transaction.rated_meetings(pair.ids(), now - DAY).await? < most.get())
    }
}

fn record_queue_depths(everyone: &[QueuedPlayer]) {
    for ruleset in Preset::RANKED.iter().map(|preset| preset.name()).chain([WEEKLY_RULESET]) {
        let depth = everyone.iter().filter(|queued| queued.ticket.ruleset == ruleset).count();
        metrics::gauge!(QUEUE_DEPTH, "ruleset" => ruleset).set(depth as f64);
    }
}

fn rating_of(queued: &QueuedPlayer, now: UnixMs) -> StoredRating {
    queued.rating.unwrap_or(ratings::newcomer(now))
}

fn candidate(queued: &QueuedPlayer, clock: &Clock, now: UnixMs) -> Candidate {
    let QueuedPlayer { state, ticket, .. } = queued;
    let StoredRating { rating, deviation, .. } = ratings::aged(&rating_of(queued, now), now);
    Candidate {
        player: state.player.id,
        rating,
        // With nothing at stake, a close rating is preferred but never waited for.
        deviation: if ticket.rated { deviation } else { ratings::newcomer(now).deviation },
        since: clock.rebase(ticket.since).unwrap_or(now),
        last_opponent: state.last_opponent,
        suspect: ticket.suspect,
    }
}
