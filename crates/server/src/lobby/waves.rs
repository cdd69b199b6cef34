//! Turns the queues' tickets into matches, a wave at a time.

use std::collections::{BTreeMap, HashSet};

use deepsix_protocol::{Mode, PlayerId, UnixMs, UnratedCause};
use deepsix_referee::{
    Occupant, Setup,
    pairing::{Candidate, Choice, Pairing, Queue, pair},
    ratings::{self, StoredRating},
    time::DAY,
};
use deepsix_rules::{Preset, Rules};
use deepsix_store::{Entry, QueuedPlayer, Transaction};
use futures_util::{StreamExt, stream};

use super::{Lobby, queue::queued_rulesets};
use crate::{
    base::{
        Clock, Refusal, Result,
        limits::Share,
        metrics::{QUEUE_DEPTH, QUEUE_WAIT},
    },
    bus::PLAYERS_PROBED_AT_ONCE,
    matches::{LockedPlayers, toss},
};

/// Two players whom a wave has put together. Neither is locked yet.
pub struct Pair {
    /// By seat.
    pub players: [QueuedPlayer; 2],
    pub ruleset: String,
    rated: bool,
}

/// The matches that the queues' tickets allow now.
#[derive(Default)]
pub struct Wave {
    pub pairs: Vec<Pair>,
    /// The bots that have waited long enough for the house. One that is in a pair too may still need it.
    pub for_the_house: Vec<QueuedPlayer>,
}

impl Pair {
    fn ids(&self) -> [PlayerId; 2] {
        self.players.each_ref().map(|queued| queued.state.player.id)
    }

    /// An unrated match between them.
    pub fn setup(&self, rules: Rules, mode: Mode) -> Setup {
        Setup::new(self.ids().map(Occupant::Person), rules, mode, toss()).paired_in(&self.ruleset)
    }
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

    /// Starts the match of a pair from a ranked rule set's queue, rated or casual.
    pub async fn start_ranked_or_casual(&self, pair: &Pair) -> Result<()> {
        let preset = Preset::from_name(&pair.ruleset).ok_or(Refusal::NoSuchQueue)?;
        let Some(mut locked) = self.lock_pair(pair).await? else {
            return Ok(());
        };
        let now = self.clock.now();
        let setup = if pair.rated && self.may_meet_rated(&mut locked.transaction, pair.ids()).await? {
            let ratings = pair.players.each_ref().map(|queued| rating_of(queued, preset.name(), now));
            pair.setup(preset.rules(), Mode::Ranked).ranked_in(preset.name(), ratings)
        } else if pair.rated && pair.players.iter().any(|queued| queued.ticket.house) {
            // A rated match awaits that bot at the house.
            return Ok(());
        } else {
            let unrated = pair.rated.then_some(UnratedCause::MeetingsCap);
            Setup { unrated, ..pair.setup(preset.rules(), Mode::Casual) }
        };
        self.start_pair(pair, locked, setup, &[]).await
    }

    /// `None` unless both still hold exactly the tickets that were paired, are online, and may meet.
    pub async fn lock_pair(&self, pair: &Pair) -> Result<Option<LockedPlayers>> {
        let Some(mut locked) = self.lock_still_queued(&pair.players).await? else {
            return Ok(None);
        };
        Ok((!locked.transaction.are_blocked(pair.ids()).await?).then_some(locked))
    }

    /// `None` unless all are online, and still hold exactly the tickets that the wave read.
    pub(super) async fn lock_still_queued(&self, players: &[QueuedPlayer]) -> Result<Option<LockedPlayers>> {
        for queued in players {
            if self.drop_if_offline(&queued.state).await? {
                return Ok(None);
            }
        }
        let ids: Vec<_> = players.iter().map(|queued| queued.state.player.id).collect();
        let locked = LockedPlayers::of(&self.store, &ids).await?;
        Ok(players.iter().all(|queued| locked.states.contains(&queued.state)).then_some(locked))
    }

    pub async fn start_pair(&self, pair: &Pair, locked: LockedPlayers, setup: Setup, entries: &[Entry]) -> Result<()> {
        self.matches.start(locked, setup, entries, Share::SERVER).await?;
        pair.players.iter().for_each(|queued| self.record_wait(queued));
        Ok(())
    }

    pub(super) fn record_wait(&self, queued: &QueuedPlayer) {
        metrics::histogram!(QUEUE_WAIT).record(self.waited_ms(queued, self.clock.now()) as f64 / 1000.0);
    }

    pub(super) fn waited_ms(&self, queued: &QueuedPlayer, now: UnixMs) -> i64 {
        self.clock.rebase(queued.ticket.since).map_or(0, |since| now - since)
    }

    /// Whether two locked players are still under the cap on meetings.
    pub async fn may_meet_rated(&self, transaction: &mut Transaction, players: [PlayerId; 2]) -> Result<bool> {
        let Some(most) = self.settings.rated_meetings else {
            return Ok(true);
        };
        Ok(transaction.rated_meetings(players, self.clock.now() - DAY).await? < most.get())
    }
}

fn record_queue_depths(everyone: &[QueuedPlayer]) {
    for ruleset in queued_rulesets() {
        let depth = everyone.iter().filter(|queued| queued.ticket.rulesets.iter().any(|each| each == ruleset)).count();
        metrics::gauge!(QUEUE_DEPTH, "ruleset" => ruleset).set(depth as f64);
    }
}

pub(super) fn rating_of(queued: &QueuedPlayer, ruleset: &str, now: UnixMs) -> StoredRating {
    queued.rating_in(ruleset).unwrap_or(ratings::newcomer(now))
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
