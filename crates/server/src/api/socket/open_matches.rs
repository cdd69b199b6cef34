//! The matches that a socket follows, and how far it has been told of each.

use deepsix_protocol::{MatchId, PlayerId, ServerMessage};
use deepsix_referee::view::Viewer;
use deepsix_rules::Seat;

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::{
    base::{Refusal, Result},
    bus::{Subscription, Topic},
    matches::NamedLog,
};

/// Keeps a frame, and so the write buffer, small.
const EVENTS_IN_A_FRAME: usize = 16;
/// A player's ended matches are remembered a little, so that a late notice isn't taken for a new match.
const ENDED_MATCHES_KEPT: usize = 2;

pub struct OpenMatch {
    pub id: MatchId,
    pub people: [Option<PlayerId>; 2],
    pub sent: u32,
    ended: bool,
    online: Option<[bool; 2]>,
    /// A spectator's. A player's own matches come by the player's topic.
    subscription: Option<Box<Subscription>>,
}

/// What a `watch` finds.
struct Watched {
    /// A spectator's, unless the socket has one already.
    subscription: Option<Subscription>,
    read: NamedLog,
    rematch: Option<MatchId>,
}

impl OpenMatch {
    pub fn is_own_and_live(&self, player: PlayerId) -> bool {
        !self.ended && self.people.contains(&Some(player))
    }
}

impl Session {
    pub(super) fn open_match(&mut self, id: MatchId) -> Option<&mut OpenMatch> {
        self.open_matches.iter_mut().find(|open| open.id == id)
    }

    /// How far the client has been told of a match. `None` if it is neither followed nor the player's own.
    pub fn sent_of(&mut self, id: MatchId, people: [Option<PlayerId>; 2]) -> Option<u32> {
        let is_own = people.contains(&Some(self.mailbox.player));
        self.open_match(id).map(|open| open.sent).or(is_own.then_some(0))
    }

    pub fn note_sent(&mut self, id: MatchId, people: [Option<PlayerId>; 2], sent: u32, ended: bool) {
        match self.open_match(id) {
            Some(open) => {
                open.sent = sent;
                open.ended = ended;
            }
            None => self.open_matches.push(OpenMatch { id, people, sent, ended, online: None, subscription: None }),
        }
        if ended {
            self.forget_ended();
        }
    }

    fn forget_ended(&mut self) {
        for open in self.open_matches.extract_if(.., |open| open.ended && open.subscription.is_some()) {
            if let Some(subscription) = open.subscription {
                self.rematch_watches.add(open.id, *subscription);
            }
        }
        while self.open_matches.iter().filter(|open| open.ended).count() > ENDED_MATCHES_KEPT
            && let Some(oldest) = self.open_matches.iter().position(|open| open.ended)
        {
            self.open_matches.remove(oldest);
        }
    }

    /// Sends what the store has of a followed match, or of one of the player's own, beyond what was sent.
    pub async fn catch_up(&mut self, connection: &mut Connection, id: MatchId) -> Result<(), Disconnect> {
        let read = self.services.matches.read(id).await?;
        let Some(sent) = self.sent_of(id, read.people) else {
            return Ok(());
        };
        self.send_and_follow(connection, id, &read, sent).await?;
        self.push_presence(connection, id).await
    }

    /// Sends the events after `after`, and follows the match from there.
    pub async fn send_and_follow(
        &mut self,
        connection: &mut Connection,
        id: MatchId,
        read: &NamedLog,
        after: u32,
    ) -> Result<(), Disconnect> {
        self.send_events(connection, id, read, after).await?;
        self.note_sent(id, read.people, read.log.seq, read.log.ended);
        Ok(())
    }

    async fn send_events(
        &mut self,
        connection: &mut Connection,
        id: MatchId,
        read: &NamedLog,
        after: u32,
    ) -> Result<(), Disconnect> {
        let viewer = Viewer::of(self.mailbox.player, read.people);
        for events in read.log.events_after(after, viewer, &read.players).chunks(EVENTS_IN_A_FRAME) {
            connection.push(&ServerMessage::new_events(id, events.to_vec())).await?;
        }
        Ok(())
    }

    /// Returns the match's latest `seq`.
    pub async fn watch(
        &mut self,
        connection: &mut Connection,
        id: MatchId,
        after: u32,
    ) -> Result<Result<u32>, Disconnect> {
        let Watched { mut subscription, read, rematch } = match self.subscribe_and_read(id).await {
            Ok(found) => found,
            Err(fault) => return Ok(Err(fault)),
        };
        match self.open_match(id).map(|open| open.sent) {
            // Events that were still on their way to this socket must not be skipped for good.
            Some(sent) => self.send_and_follow(connection, id, &read, after.min(sent)).await?,
            None if read.log.ended => self.send_events(connection, id, &read, after).await?,
            None => self.send_and_follow(connection, id, &read, after).await?,
        }
        let online = self.online(read.people).await;
        if let Some(open) = self.open_match(id) {
            open.online = Some(online);
            open.subscription = open.subscription.take().or(subscription.take().map(Box::new));
        }
        connection.push(&ServerMessage::new_presence(id, online)).await?;
        match (rematch, self.rematch_watches.take(id).or(subscription)) {
            (Some(rematch), _) => connection.push(&ServerMessage::new_rematch_started(id, rematch)).await?,
            (None, Some(subscription)) => self.rematch_watches.add(id, subscription),
            (None, None) => {}
        }
        Ok(Ok(read.log.seq))
    }

    async fn subscribe_and_read(&mut self, id: MatchId) -> Result<Watched> {
        let location = self.services.matches.locate(id).await?;
        let is_spectator = !location.people.contains(&Some(self.mailbox.player));
        let mut subscription = None;
        if is_spectator && self.open_match(id).is_none() && !self.rematch_watches.contains(id) {
            subscription = match location.owner {
                Some(_) => Some(self.subscribe(id).await?),
                // Only news of a rematch can follow, and that is no cause to refuse the events.
                None => {
                    self.services.bus.subscribe(Topic::Spectators(id), &self.mailbox, usize::MAX).await.unwrap_or(None)
                }
            };
        }
        let read = self.services.matches.read(id).await?;
        let rematch = if read.log.ended { self.services.matches.rematch_of(id).await? } else { None };
        Ok(Watched { subscription, read, rematch })
    }

    async fn subscribe(&self, id: MatchId) -> Result<Subscription> {
        let limits = &self.admission.limits;
        let watched = self.open_matches.iter().filter(|open| open.subscription.is_some()).count();
        if watched >= limits.watches_per_socket.get() as usize {
            return Err(Refusal::TooManyWatches.into());
        }
        let most = limits.spectators_per_match.get() as usize;
        let subscription = self.services.bus.subscribe(Topic::Spectators(id), &self.mailbox, most).await?;
        Ok(subscription.ok_or(Refusal::TooManySpectators)?)
    }

    pub fn unwatch(&mut self, id: MatchId) {
        self.open_matches.retain(|open| open.id != id || open.subscription.is_none());
        self.rematch_watches.take(id);
    }

    /// Each socket looks for itself, so that no two reports of presence can cross.
    pub async fn push_presence(&mut self, connection: &mut Connection, id: MatchId) -> Result<(), Disconnect> {
        let Some(people) = self.open_match(id).filter(|open| !open.ended).map(|open| open.people) else {
            return Ok(());
        };
        let online = self.online(people).await;
        match self.open_match(id).and_then(|open| open.online.replace(online)) {
            Some(told) if told == online => Ok(()),
            _ => connection.push(&ServerMessage::new_presence(id, online)).await,
        }
    }

    pub async fn refresh_presence(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        for id in self.open_matches.iter().map(|open| open.id).collect::<Vec<_>>() {
            self.push_presence(connection, id).await?;
        }
        Ok(())
    }

    async fn online(&self, people: [Option<PlayerId>; 2]) -> [bool; 2] {
        let mut online = [true; 2];
        for seat in Seat::BOTH {
            if let Some(player) = people[seat] {
                online[seat] = self.services.bus.is_online(player).await;
            }
        }
        online
    }
}
