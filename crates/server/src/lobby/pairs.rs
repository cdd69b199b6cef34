//! Starts the match of a pair from a queue, if both are still there once they are locked.

use deepsix_protocol::{Mode, PlayerId, UnixMs, UnratedCause};
use deepsix_referee::{
    Occupant, Setup,
    ratings::{self, StoredRating},
    time::DAY,
};
use deepsix_rules::{Preset, Rules};
use deepsix_store::{Entry, QueuedPlayer, Transaction};

use super::Lobby;
use crate::{
    base::{Refusal, Result, limits::Share, metrics::QUEUE_WAIT},
    matches::{LockedPlayers, toss},
};

/// Two players whom a wave has put together. Neither is locked yet.
pub struct Pair {
    /// By seat.
    pub players: [QueuedPlayer; 2],
    pub ruleset: String,
    pub(super) rated: bool,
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

pub(super) fn rating_of(queued: &QueuedPlayer, ruleset: &str, now: UnixMs) -> StoredRating {
    queued.rating_in(ruleset).unwrap_or(ratings::newcomer(now))
}
