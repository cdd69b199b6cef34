//! The one way that a match begins.

use std::sync::Arc;

use deepsix_protocol::MatchId;
use deepsix_referee::{Referee, Setup, record};
use deepsix_rules::Seat;
use deepsix_store::{Entry, NewMatch};
use tokio::sync::oneshot;

use super::{
    LockedPlayers, Matches,
    actor::Start,
    live::{LiveMatch, wakeup_of},
    notices::{announce_activity, announce_lapsed, announce_records, announce_rematch},
};
use crate::base::{Refusal, Result, limits::Share};

/// How many of a player's battles against the computer they open themselves.
const BATTLES_OPENED_BY_A_BEGINNER: u32 = 3;

/// Either seat, by the toss of a coin.
pub fn toss() -> Seat {
    if rand::random() { Seat::Zero } else { Seat::One }
}

impl Matches {
    /// Creates the match, makes it its players' activity in place of their seeks, commits, and announces it.
    /// The caller has checked that they may play.
    pub async fn start(
        self: &Arc<Self>,
        players: LockedPlayers,
        mut setup: Setup,
        entries: &[Entry],
        asker: Share,
    ) -> Result<MatchId> {
        let LockedPlayers { mut transaction, mut states } = players;
        let people = setup.people();
        if let [Some(player), None] = people
            && transaction.computer_battles(player).await? < BATTLES_OPENED_BY_A_BEGINNER
        {
            setup.first = Seat::Zero;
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
        let new =
            NewMatch { id, setup: referee.setup(), head: &head, owner: self.node, wakeup: wakeup_of(&referee), now };
        let ownership = new.ownership();
        let lapsed = transaction.add_match(&new, &mut states).await?;
        for entry in entries {
            transaction.add_entry(entry, id).await?;
        }

        // The actor exists before anyone can know of the match. If the commit's answer is lost, it looks for itself.
        let (handover, state) = oneshot::channel();
        self.open(id, Start::New(state));
        transaction.commit().await?;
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
        Ok(id)
    }
}
