//! The matches that a socket follows, and how far it has been told of each.

use std::sync::Arc;

use deepsix_protocol::{ErrorCode, Fault, MatchId, Player, PlayerId, ServerMessage};
use deepsix_rules::Seat;

use super::{
    session::Session,
    wire::{End, Wire},
};
use crate::{
    Result,
    bus::{Subscription, Topic},
    matches::{no_such_match, reading::Story, view::Viewer},
};

/// Keeps a frame, and so the write buffer, small.
const EVENTS_IN_A_FRAME: usize = 16;
/// A player's ended matches are remembered a little, so that a late notice isn't taken for a new match.
const ENDED_MATCHES_KEPT: usize = 2;

pub struct Follow {
    pub id: MatchId,
    pub people: [Option<PlayerId>; 2],
    pub sent: u32,
    ended: bool,
    online: Option<[bool; 2]>,
    /// A spectator's. A player's own matches come by the player's topic.
    subscription: Option<Box<Subscription>>,
}

impl Follow {
    pub fn is_own_and_live(&self, player: PlayerId) -> bool {
        !self.ended && self.people.contains(&Some(player))
    }
}

impl Session {
    pub(super) fn follow(&mut self, id: MatchId) -> Option<&mut Follow> {
        self.follows.iter_mut().find(|follow| follow.id == id)
    }

    /// How far the client has been told of a match. `None` if it is neither followed nor the player's own.
    pub fn sent_of(&mut self, id: MatchId, people: [Option<PlayerId>; 2]) -> Option<u32> {
        let is_own = people.contains(&Some(self.outbox.player));
        self.follow(id).map(|follow| follow.sent).or(is_own.then_some(0))
    }

    pub fn note_sent(&mut self, id: MatchId, people: [Option<PlayerId>; 2], sent: u32, ended: bool) {
        match self.follow(id) {
            Some(follow) => (follow.sent, follow.ended) = (sent, ended),
            None => self.follows.push(Follow { id, people, sent, ended, online: None, subscription: None }),
        }
        if ended {
            self.follows.retain(|follow| !follow.ended || follow.subscription.is_none());
            let mut surplus =
                self.follows.iter().filter(|follow| follow.ended).count().saturating_sub(ENDED_MATCHES_KEPT);
            self.follows
                .retain(|follow| !follow.ended || surplus.checked_sub(1).inspect(|left| surplus = *left).is_none());
        }
    }

    /// Sends what the store has of a followed match, or of one of the player's own, beyond what was sent.
    pub async fn catch_up(&mut self, wire: &mut Wire, id: MatchId) -> Result<(), End> {
        let (story, players) = Story::read_with_names(&self.node.store, id).await?;
        let Some(sent) = self.sent_of(id, story.people) else {
            return Ok(());
        };
        self.tell_story(wire, id, &story, &players, sent).await?;
        self.push_presence(wire, id).await
    }

    /// Sends the events after `after`, and follows the match from there.
    pub async fn tell_story(
        &mut self,
        wire: &mut Wire,
        id: MatchId,
        story: &Story,
        players: &[Player],
        after: u32,
    ) -> Result<(), End> {
        self.write_events(wire, id, story, players, after).await?;
        self.note_sent(id, story.people, story.seq, story.ended);
        Ok(())
    }

    async fn write_events(
        &mut self,
        wire: &mut Wire,
        id: MatchId,
        story: &Story,
        players: &[Player],
        after: u32,
    ) -> Result<(), End> {
        for events in
            story.events_after(after, Viewer::of(self.outbox.player, story.people), players).chunks(EVENTS_IN_A_FRAME)
        {
            wire.push(&ServerMessage::new_events(id, events.to_vec())).await?;
        }
        Ok(())
    }

    /// Returns the match's latest `seq`.
    pub async fn watch(&mut self, wire: &mut Wire, id: MatchId, after: u32) -> Result<Result<u32>, End> {
        let (subscription, story, players) = match self.subscribe_and_read(id).await {
            Ok(found) => found,
            Err(fault) => return Ok(Err(fault)),
        };
        let mut sent = after;
        // Events that were still on their way to this socket must not be skipped for good.
        if let Some(follow) = self.follow(id) {
            sent = sent.min(follow.sent);
        }
        if story.ended && self.follow(id).is_none() {
            self.write_events(wire, id, &story, &players, after).await?;
        } else {
            self.tell_story(wire, id, &story, &players, sent).await?;
        }
        let online = self.online(story.people).await;
        if let Some(follow) = self.follow(id) {
            follow.online = Some(online);
            follow.subscription = follow.subscription.take().or(subscription.map(Box::new));
        }
        wire.push(&ServerMessage::new_presence(id, online)).await?;
        Ok(Ok(story.seq))
    }

    async fn subscribe_and_read(&mut self, id: MatchId) -> Result<(Option<Subscription>, Story, Vec<Player>)> {
        let node = Arc::clone(&self.node);
        let limits = &node.app.settings.limits;
        let (people, owner) = node.store.read().await?.match_whereabouts(id).await?.ok_or_else(no_such_match)?;
        let mut subscription = None;
        if owner.is_some() && !people.contains(&Some(self.outbox.player)) && self.follow(id).is_none() {
            let at_cap = |why: &str| Fault::new(ErrorCode::RateLimited, why).retry_after_ms(10_000);
            if self.follows.iter().filter(|follow| follow.subscription.is_some()).count()
                >= limits.watches_per_socket.get() as usize
            {
                return Err(at_cap("this socket watches too many matches: `unwatch` one"));
            }
            let place = node
                .bus
                .subscribe(Topic::Spectators(id), &self.outbox, limits.spectators_per_match.get() as usize)
                .await?;
            subscription = Some(place.ok_or_else(|| at_cap("this match has too many spectators"))?);
        }
        let (story, players) = Story::read_with_names(&node.store, id).await?;
        Ok((subscription, story, players))
    }

    pub fn unwatch(&mut self, id: MatchId) {
        self.follows.retain(|follow| follow.id != id || follow.subscription.is_none());
    }

    /// Each socket looks for itself, so that no two reports of presence can cross.
    pub async fn push_presence(&mut self, wire: &mut Wire, id: MatchId) -> Result<(), End> {
        let Some(people) = self.follow(id).filter(|follow| !follow.ended).map(|follow| follow.people) else {
            return Ok(());
        };
        let online = self.online(people).await;
        match self.follow(id).and_then(|follow| follow.online.replace(online)) {
            Some(told) if told == online => Ok(()),
            _ => wire.push(&ServerMessage::new_presence(id, online)).await,
        }
    }

    pub async fn refresh_presence(&mut self, wire: &mut Wire) -> Result<(), End> {
        for id in self.follows.iter().map(|follow| follow.id).collect::<Vec<_>>() {
            self.push_presence(wire, id).await?;
        }
        Ok(())
    }

    async fn online(&self, people: [Option<PlayerId>; 2]) -> [bool; 2] {
        let mut online = [true; 2];
        for seat in Seat::BOTH {
            if let Some(player) = people[seat] {
                online[seat] = self.node.bus.is_online(player).await;
            }
        }
        online
    }
}
