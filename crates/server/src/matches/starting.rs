//! The one way that a match begins.

use std::sync::Arc;

use deepsix_protocol::{MatchId, PlayerId};
use deepsix_referee::{
    Referee, Setup,
    record::{self, Record},
};
use deepsix_rules::Seat;
use deepsix_store::{Entry, NewMatch, Offer, Ownership, PlayerState, Transaction};
use tokio::sync::oneshot;

use super::{
    LockedPlayers, Matches,
    actor::Start,
    live::{LiveMatch, wakeup_of},
    notices::{announce_activity, announce_lapsed, announce_records, announce_rematch},
};
use crate::{
    base::{Refusal, Result, limits::Share},
    bus::{Notice, Topic},
};

/// How many of a player's battles against the computer they open themselves.
const BATTLES_OPENED_BY_A_BEGINNER: u32 = 3;
/// More than any two ratings differ by.
const BOTS_COME_AFTER_PEOPLE: f64 = 100_000.0;

/// Either seat, by the toss of a coin.
pub fn toss() -> Seat {
    if rand::random() { Seat::Zero } else { Seat::One }
}

/// How much a public match is worth watching: its players' mean rating.
fn prominence(setup: &Setup, players: &[PlayerState]) -> Option<f64> {
    let rating = setup.ratings.map_or(0.0, |[one, other]| one.rating.midpoint(other.rating));
    let has_bots = players.iter().any(|state| state.player.bot);
    (setup.terms.public && !setup.terms.unlisted).then_some(if has_bots {
        rating - BOTS_COME_AFTER_PEOPLE
    } else {
        rating
    })
}

/// A match that is stored, and is to be [launched](Matches::launch) once its transaction has committed.
pub struct Starting {
    referee: Referee,
    ownership: Ownership,
    created: [Record; 1],
    states: Vec<PlayerState>,
    lapsed: Vec<Offer>,
    /// The matches that were parked to make way for it.
    pub(super) set_aside: Vec<(PlayerId, MatchId)>,
    clock_steps: u64,
    handover: oneshot::Sender<Box<LiveMatch>>,
}

impl Starting {
    pub fn id(&self) -> MatchId {
        self.ownership.match_id
    }
}

impl Matches {
    /// Creates the match, makes it its players' activity in place of their seeks, commits, and announces it.
    /// The caller has checked that they may play.
    pub async fn start(
        self: &Arc<Self>,
        players: LockedPlayers,
        setup: Setup,
        entries: &[Entry],
        asker: Share,
    ) -> Result<MatchId> {
        self.start_parked_for(&[], players, setup, entries, asker).await
    }

    /// As [`start`](Self::start), but it leaves the activities of `parked_for` alone.
    pub async fn start_parked_for(
        self: &Arc<Self>,
        parked_for: &[PlayerId],
        players: LockedPlayers,
        mut setup: Setup,
        entries: &[Entry],
        asker: Share,
    ) -> Result<MatchId> {
        let LockedPlayers { mut transaction, states } = players;
        for state in &states {
            self.check_capacity(state, parked_for.contains(&state.player.id))?;
        }
        if let [Some(player), None] = setup.people()
            && setup.house().is_none()
            && transaction.computer_battles(player).await? < BATTLES_OPENED_BY_A_BEGINNER
        {
            setup.first = Seat::Zero;
        }
        let starting = self.add(&mut transaction, states, setup, parked_for).await?;
        let id = starting.id();
        for entry in entries {
            transaction.add_entry(entry, id).await?;
        }
        transaction.commit().await?;
        self.launch(starting, asker);
        Ok(id)
    }

    /// Stores a match of these locked players, in a transaction that is left to commit.
    pub(super) async fn add(
        self: &Arc<Self>,
        transaction: &mut Transaction,
        mut states: Vec<PlayerState>,
        setup: Setup,
        parked_for: &[PlayerId],
    ) -> Result<Starting> {
        if self.bus.is_paused() {
            return Err(Refusal::Paused.into());
        }
        let id = MatchId::random();
        let clock_steps = self.clock.steps();
        let now = self.clock.now();
        let (referee, created) = Referee::open(id, setup, now);
        let created = [created];
        let head = record::encode(&created).map_err(|error| {
            tracing::error!(%error, "a match was not created");
            Refusal::Recovering
        })?;
        let new = NewMatch {
            id,
            setup: referee.setup(),
            head: &head,
            owner: self.node,
            wakeup: wakeup_of(&referee),
            prominence: prominence(referee.setup(), &states),
            parked_for,
            now,
        };
        let ownership = new.ownership();
        let lapsed = transaction.add_match(&new, &mut states).await?;

        // The actor exists before anyone can know of the match. If the commit's answer is lost, it looks for itself.
        let (handover, state) = oneshot::channel();
        self.open(id, Start::New(state));
        Ok(Starting { referee, ownership, created, states, lapsed, set_aside: Vec::new(), clock_steps, handover })
    }

    /// Announces a match that has been committed, and hands it to its actor.
    pub fn launch(&self, starting: Starting, asker: Share) {
        let Starting { referee, ownership, created, states, lapsed, set_aside, clock_steps, handover } = starting;
        let (id, people) = (ownership.match_id, referee.setup().people());
        for (player, match_id) in set_aside {
            self.bus.publish(Topic::Player(player), Notice::Parked { match_id });
        }
        states.iter().for_each(|state| announce_activity(&self.bus, state));
        announce_lapsed(&self.bus, &lapsed);
        let players: Vec<_> = states.into_iter().map(|state| state.player).collect();
        announce_records(&self.bus, id, people, &created, &players);
        if let Some(earlier) = referee.setup().rematch_of {
            announce_rematch(&self.bus, earlier, id);
        }
        tracing::debug!(match_id = %id, ?people, mode = %referee.setup().mode, "match created");
        // It fails only if the node is stopping, and then the match is adopted.
        let _ = handover.send(LiveMatch::new(self, referee, ownership, &created, asker, clock_steps));
    }
}
