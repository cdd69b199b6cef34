//! How players come to be in a match: their seeks, and the pairing of them.

mod challenges;
mod conduct;
mod house;
mod layouts;
mod origins;
mod overview;
mod pairs;
mod queue;
mod rematch;
mod rooms;
mod solo;
mod waves;

use std::{num::NonZeroU32, sync::Arc};

pub use challenges::DECLINES_COUNT_FOR_MS;
pub use conduct::{ABORTS_COUNT_FOR_MS, ADDRESS_ANSWERS_FOR_MS};
use deepsix_protocol::{PlayerId, UnixMs, http::OwnMatches};
use deepsix_referee::time::DAY;
use deepsix_store::{Activity, Expiry, PlayerState, Store};
use derive_new::new;
pub use layouts::Layouts;
pub use origins::Origins;
pub use overview::{Overview, online_by_node};
pub use pairs::Pair;
pub use queue::queued_rulesets;
pub use rematch::offers_expired_by;
pub use solo::against_computer;
pub use waves::Wave;

use crate::{
    base::{
        Clock, Result,
        limits::{Address, ChallengeLimits, RateLimit, Share},
        policy::LeavingPolicy,
    },
    bus::Bus,
    matches::{LockedPlayers, Matches, check_free, notices::announce_activity},
};

#[derive(Clone, new)]
#[allow(clippy::too_many_arguments)]
pub struct Lobby {
    store: Store,
    bus: Bus,
    clock: Clock,
    matches: Arc<Matches>,
    layouts: Layouts,
    origins: Origins,
    code_guesses: RateLimit<Address>,
    challenge_rates: ChallengeLimits,
    settings: LobbySettings,
}

#[derive(Clone, Copy)]
pub struct LobbySettings {
    pub tickets_per_wave: NonZeroU32,
    pub pairs_per_wave: NonZeroU32,
    pub searcher_silence_ms: i64,
    /// `None` if leaving costs nothing.
    pub leaving: Option<LeavingPolicy>,
    /// `None` if any number of meetings are rated.
    pub rated_meetings: Option<NonZeroU32>,
    pub rooms_per_player: NonZeroU32,
    pub challenges_per_player: NonZeroU32,
    pub challenges_to_player: NonZeroU32,
    pub decline_cooldown_ms: i64,
}

/// How long a room or a challenge stands. One for a battle of days stands for a week.
#[derive(Clone, Copy)]
struct Lifetime {
    without_days_ms: i64,
}

impl Lifetime {
    const WITH_DAYS_MS: i64 = 7 * DAY;

    fn ends(self, now: UnixMs, days: Option<u8>) -> UnixMs {
        now + days.map_or(self.without_days_ms, |_| Lifetime::WITH_DAYS_MS)
    }

    fn expiry(self, clock: &Clock) -> Expiry {
        let [without_days, with_days] =
            [self.without_days_ms, Lifetime::WITH_DAYS_MS].map(|span_ms| clock.ago(span_ms) + span_ms);
        Expiry { without_days, with_days }
    }
}

impl Lobby {
    /// The player's live matches and open rooms. It must run as a read.
    pub async fn own_matches(&self, reader: Share, player: PlayerId) -> Result<OwnMatches> {
        let mut connection = self.store.for_readers().read().await?;
        let matches = self.matches.own_matches(&mut connection, reader, player).await?;
        let rooms = rooms::still_open(connection.rooms_of(player).await?, &self.clock);
        Ok(OwnMatches::new(matches, rooms))
    }

    /// Moves the seeks and aborts that a step of the clock has left in the future, so that they keep their spans.
    pub async fn follow_step_back(&self, by_ms: i64) -> Result<()> {
        let now = self.clock.now();
        let mut connection = self.store.write().await?;
        connection.move_seeks_back(now + by_ms, now).await?;
        Ok(connection.move_aborts_back(now + by_ms, now).await?)
    }

    /// Ends the player's ticket or room if `is_meant` says so, and returns their state afterwards.
    async fn cancel_seek(&self, player: PlayerId, is_meant: impl FnOnce(&PlayerState) -> bool) -> Result<PlayerState> {
        let (mut transaction, mut state) = LockedPlayers::caller(&self.store, player).await?;
        if is_meant(&state) {
            transaction.cancel_activity_seek(&mut state).await?;
            transaction.commit().await?;
            announce_activity(&self.bus, &state);
        }
        Ok(state)
    }

    /// Ends the ticket that was seen earlier, and no other.
    async fn cancel_if_unchanged(&self, seen: &PlayerState) -> Result<()> {
        self.cancel_seek(seen.player.id, |state| state.version == seen.version).await.map(drop)
    }

    /// `queue_leave` and `room_cancel`: fine with nothing to leave, and `busy` in a match.
    async fn leave(&self, player: PlayerId, is_meant: fn(&Activity) -> bool) -> Result<()> {
        let state = self.cancel_seek(player, |state| state.activity.as_ref().is_some_and(is_meant)).await?;
        if state.current_match().is_some() { check_free(&state) } else { Ok(()) }
    }
}
