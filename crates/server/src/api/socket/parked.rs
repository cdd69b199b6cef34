//! Which of its player's parked matches a socket follows. A client that knows nothing of parking assumes one match,
//! so a socket follows only those that it has asked for.

use deepsix_protocol::MatchId;

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::{
    base::Result,
    bus::{Check, LiveSeq, Notice, Topic},
};

impl Session {
    /// The socket that parks a match goes on following it.
    pub async fn park(&mut self, connection: &mut Connection, id: MatchId) -> Result<Result<()>, Disconnect> {
        if let Err(fault) = self.services.matches.park(self.mailbox.player, id).await {
            return Ok(Err(fault));
        }
        if self.open_match(id).is_none() {
            self.catch_up(connection, id).await?;
        }
        if let Some(open) = self.open_match(id) {
            open.asked_for = true;
        }
        Ok(Ok(()))
    }

    /// Stops following a match that is parked, unless this socket has asked for it.
    pub fn set_aside(&mut self, id: MatchId) {
        // The notice of the activity's end may be late or lost.
        self.activity_match.take_if(|current| *current == id);
        if !self.wants_parked {
            self.open_matches.retain(|open| open.id != id || open.asked_for);
        }
    }

    /// Whether news of a match of the player's is for this socket.
    pub async fn hears_of(&mut self, id: MatchId) -> Result<bool> {
        let has_asked = self.wants_parked || self.open_match(id).is_some() || self.watched_ended == Some(id);
        Ok(has_asked || !self.services.matches.has_parked(self.mailbox.player, id).await?)
    }

    /// Makes up for any notice that was lost, given all the player's live matches as the store had them.
    pub async fn compare_live(&mut self, connection: &mut Connection, live: &[LiveSeq]) -> Result<(), Disconnect> {
        let followed = self.open_matches.iter().filter(|open| open.is_own_and_live(self.mailbox.player));
        let maybe_ended = followed.map(|open| open.id).filter(|&id| live.iter().all(|each| each.match_id != id));
        for id in maybe_ended.collect::<Vec<_>>() {
            self.catch_up(connection, id).await?;
        }
        for &LiveSeq { match_id, seq, parked } in live {
            if parked {
                self.set_aside(match_id);
            }
            if !parked || self.open_match(match_id).is_some() {
                self.learn_of(connection, match_id, seq).await?;
            }
        }
        if self.wants_parked { self.follow_parked(connection, live.iter().copied()).await } else { Ok(()) }
    }

    /// Sends the whole of each parked match that the socket doesn't follow yet.
    pub async fn follow_parked(
        &mut self,
        connection: &mut Connection,
        live: impl Iterator<Item = LiveSeq>,
    ) -> Result<(), Disconnect> {
        let lacking: Vec<_> = live.filter(|each| each.parked && self.open_match(each.match_id).is_none()).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        let Ok(backlogs) = self.services.matches.backlogs(self.mailbox.player, lacking).await else {
            self.services.bus.hub.recheck(Topic::Player(self.mailbox.player), Check::Moves);
            return Ok(());
        };
        for (match_id, backlog) in backlogs {
            self.send_and_follow(connection, match_id, &backlog).await?;
            self.services.bus.publish_to_viewers(match_id, backlog.people, Notice::Presence { match_id });
        }
        self.refresh_presence(connection).await
    }
}
