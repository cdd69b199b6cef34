//! The matches that a socket follows, and how far it has been told of each.

use deepsix_protocol::{MatchId, PlayerId, ServerMessage};
use deepsix_rules::Seat;
use futures_util::future::join_all;

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::{
    base::{Refusal, Result},
    bus::{Subscription, Topic},
    matches::{Backlog, Watched},
};

/// A player's ended matches are remembered a little, so that a late notice isn't taken for a new match.
const ENDED_MATCHES_KEPT: usize = 2;
/// This often, a watch of the player's own live match is part of play. Any more are reads like anyone's.
const FREE_WATCH_EVERY_MS: i64 = 2_000;

pub struct OpenMatch {
    pub id: MatchId,
    pub people: [Option<PlayerId>; 2],
    pub sent: u32,
    pub started: bool,
    /// This socket has parked or watched it.
    pub asked_for: bool,
    ended: bool,
    online: Option<[bool; 2]>,
    /// A spectator's. A player's own matches come by the player's topic.
    subscription: Option<Box<Subscription>>,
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

    /// How far the client has been told of a match. `None` if it is not followed, nor is to be from its start.
    pub fn sent_of(&mut self, id: MatchId, people: [Option<PlayerId>; 2]) -> Option<u32> {
        let is_wanted =
            self.activity_match == Some(id) || (self.wants_parked && people.contains(&Some(self.mailbox.player)));
        self.open_match(id).map(|open| open.sent).or(is_wanted.then_some(0))
    }

    pub fn note_sent(&mut self, id: MatchId, people: [Option<PlayerId>; 2], sent: u32, started: bool, ended: bool) {
        match self.open_match(id) {
            Some(open) => {
                open.sent = sent;
                open.started |= started;
                open.ended = ended;
            }
            None => self.open_matches.push(OpenMatch {
                id,
                people,
                sent,
                started,
                asked_for: false,
                ended,
                online: None,
                subscription: None,
            }),
        }
        if ended {
            // The last to end is the last to be forgotten, however long ago it began.
            self.open_matches.sort_by_key(|open| open.id == id);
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
        let sent = self.open_match(id).map_or(0, |open| open.sent);
        let backlog = self.services.matches.backlog(id, sent, self.mailbox.player).await?;
        if self.open_match(id).is_none() && !backlog.people.contains(&Some(self.mailbox.player)) {
            return Ok(());
        }
        self.send_and_follow(connection, id, &backlog).await?;
        self.push_presence(connection, id).await
    }

    /// Sends the events, and follows the match from there.
    pub async fn send_and_follow(
        &mut self,
        connection: &mut Connection,
        id: MatchId,
        backlog: &Backlog,
    ) -> Result<(), Disconnect> {
        send(connection, backlog).await?;
        self.note_sent(id, backlog.people, backlog.seq, backlog.started, backlog.ended);
        Ok(())
    }

    /// Returns the match's latest `seq`.
    pub async fn watch(
        &mut self,
        connection: &mut Connection,
        id: MatchId,
        after: u32,
    ) -> Result<Result<u32>, Disconnect> {
        // Events that were still on their way to this socket must not be skipped for good.
        let after = self.open_match(id).map_or(after, |open| after.min(open.sent));
        let (mut subscription, Watched { backlog, rematch }) = match self.subscribe_and_read(id, after).await {
            Ok(found) => found,
            Err(fault) => return Ok(Err(fault)),
        };
        if backlog.ended && self.open_match(id).is_none() {
            self.watched_ended = Some(id);
            send(connection, &backlog).await?;
        } else {
            self.send_and_follow(connection, id, &backlog).await?;
        }
        let online = self.online(backlog.people).await;
        if let Some(open) = self.open_match(id) {
            open.asked_for = true;
            open.online = Some(online);
            open.subscription = open.subscription.take().or(subscription.take().map(Box::new));
        }
        connection.push(&ServerMessage::new_presence(id, online)).await?;
        match (rematch, self.rematch_watches.take(id).or(subscription)) {
            (Some(rematch), _) => connection.push(&ServerMessage::new_rematch_started(id, rematch)).await?,
            (None, Some(subscription)) => self.rematch_watches.add(id, subscription),
            (None, None) => {}
        }
        Ok(Ok(backlog.seq))
    }

    /// The subscription is a spectator's, unless the socket has one already.
    async fn subscribe_and_read(&mut self, id: MatchId, after: u32) -> Result<(Option<Subscription>, Watched)> {
        let player = self.mailbox.player;
        let now = self.admission.clock.steady();
        if now >= self.next_free_watch && self.open_match(id).is_some_and(|open| open.is_own_and_live(player)) {
            self.next_free_watch = now + FREE_WATCH_EVERY_MS;
            let backlog = self.services.matches.backlog(id, after, player).await?;
            let rematch = if backlog.ended { self.services.matches.rematch_of(id).await? } else { None };
            return Ok((None, Watched { backlog, rematch }));
        }
        let location = self.services.matches.locate_for(self.share, id).await?;
        let is_spectator = !location.people.contains(&Some(player));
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
        Ok((subscription, self.services.matches.watch(self.share, &location, after, player).await?))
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
        let is_pushed_anyway = self.wants_parked || self.activity_match == Some(id);
        if let Some(open) = self.open_match(id) {
            open.asked_for = false;
        }
        let is_kept = |open: &OpenMatch| open.subscription.is_none() && (is_pushed_anyway || open.ended);
        self.open_matches.retain(|open| open.id != id || is_kept(open));
        self.watched_ended.take_if(|watched| *watched == id);
        self.rematch_watches.take(id);
    }

    pub async fn push_presence(&mut self, connection: &mut Connection, id: MatchId) -> Result<(), Disconnect> {
        self.push_presence_of(connection, |open| open.id == id).await
    }

    pub async fn refresh_presence(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        self.push_presence_of(connection, |_| true).await
    }

    /// Each socket looks for itself, so that no two reports of presence can cross. It looks at all its matches at once,
    /// since a frozen node keeps each look waiting, and the player's commands with it.
    async fn push_presence_of(
        &mut self,
        connection: &mut Connection,
        is_meant: impl Fn(&OpenMatch) -> bool,
    ) -> Result<(), Disconnect> {
        let live = self.open_matches.iter().filter(|open| !open.ended && is_meant(open));
        let (ids, looks): (Vec<_>, Vec<_>) = live.map(|open| (open.id, self.online(open.people))).unzip();
        for (id, online) in ids.into_iter().zip(join_all(looks).await) {
            if self.open_match(id).and_then(|open| open.online.replace(online)) != Some(online) {
                connection.push(&ServerMessage::new_presence(id, online)).await?;
            }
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

async fn send(connection: &mut Connection, backlog: &Backlog) -> Result<(), Disconnect> {
    for frame in &backlog.frames {
        connection.write_frame(frame.clone()).await?;
    }
    Ok(())
}
