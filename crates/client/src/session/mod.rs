mod catch_up;
mod challenges;
mod commands;
mod entries;
mod incoming;
mod link;
mod parked;
mod resend;
mod site;
mod state;
mod timing;
mod traces;

use std::{collections::VecDeque, time::Duration};

use catch_up::CatchUp;
use deepsix_protocol::{
    Activity, Announcement, Challenge, ErrorCode, Fault, MatchId, Player, ServerMessage, Tournament, UnixMs,
    command::QueueJoin,
};
pub use entries::Entry;
use link::Link;
use state::SessionState;
pub use timing::Timing;

use crate::{Api, Error, MatchView, Owed};

/// A player's connection, which outlasts broken sockets and restarted servers.
///
/// After a break it reconnects with jittered back-off, fetches what it missed (the end of a match too), and
/// takes its place in a queue again. It also checks each view against the server, which may have been
/// [rewound](Update::Rewound). It gives up only when the server says not to return, with close code 1008. If that
/// is for a ban, the error is a refusal that has the [`ban`](Error::ban).
///
/// It follows the match that is the player's activity, and any that it parks, watches or accepts as a challenge. One
/// opened with [`open_with_parked`](Self::open_with_parked) follows all the player's live matches.
///
/// There is no background task: the session works while one of its methods is awaited. So while you wait for
/// something else, such as a person, `select!` on [`next`](Self::next) too.
///
/// ```no_run
/// use deepsix_client::protocol::{MatchId, ServerMessage, command::Watch};
/// use deepsix_client::{Api, Session, Update};
///
/// # async fn spectate(api: Api, match_id: MatchId) -> Result<(), deepsix_client::Error> {
/// let mut session = Session::open(&api).await?;
/// session.send(Watch::new(match_id)).await?;
/// loop {
///     match session.next().await? {
///         Update::Pushed(ServerMessage::Events { events, .. }) => println!("{events:?}"),
///         Update::Disconnected { cause, .. } => println!("Reconnecting, because {cause}"),
///         _ => {}
///     }
/// }
/// # }
/// ```
pub struct Session {
    link: Link,
    state: SessionState,
    updates: VecDeque<Update>,
    catch_up: CatchUp,
    /// The match of the move that is being sent. A rewind of that match clears it.
    moving_in: Option<MatchId>,
    /// The latest match that the caller knows of, which `next_match` will not give once it has ended.
    known_match: Option<MatchId>,
    /// Whether [`Update::CaughtUp`] is to come.
    owes_caught_up: bool,
}

/// Something that has happened to a [`Session`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Update {
    /// A push. Each event comes once and in order, unless its match is [rewound](Update::Rewound), and is already
    /// folded into the match's view. Each challenge comes once too. For one that closed while the session was away
    /// there is a `ChallengeClosed` without an `outcome`. `Site` comes once for each change, even one during a break.
    /// `Tournament` comes once for each change of an [entry](Session::entries), and not again after a reconnection.
    /// `Refunded`, `Warned` and `Renamed` come on every connection until they are [dismissed](Api::dismiss_notices).
    Pushed(ServerMessage),
    /// The connection broke, or an attempt to mend it failed.
    #[non_exhaustive]
    Disconnected {
        /// What went wrong.
        cause: Error,
        /// The wait before the next attempt.
        retry_in: Duration,
    },
    /// There is a connection again. What was missed follows.
    Reconnected,
    /// After reconnecting, the server refused to restore a watched match or the place in a queue.
    NotRestored(Fault),
    /// The server no longer has the history of a match that the session held, as after a restore from a backup.
    /// The view is dropped, and so is a move that was waiting to be sent. The match's events follow again from
    /// `seq` 1, and one that had ended may be live again.
    #[non_exhaustive]
    Rewound {
        /// Which match.
        match_id: MatchId,
        /// The match doesn't exist any more, so no events follow. If it had not ended, `NotRestored` does.
        gone: bool,
    },
    /// The session has fetched and checked all that it had to, as after each connection, so a move may be
    /// [owed](Session::owed) again. Only a session that was [opened with `parked`](Session::open_with_parked) says so.
    CaughtUp,
    /// While the session was away, a tournament ended or the player went out of it. [`Api::tournament`] says which.
    #[non_exhaustive]
    EntryClosed {
        /// As it was before the break.
        tournament: Box<Tournament>,
    },
}

impl Session {
    /// Connects with the [`Api`]'s token. This first attempt is not repeated.
    pub async fn open(api: &Api) -> Result<Session, Error> {
        Session::open_with(api, Timing::default()).await
    }

    /// Like [`open`](Self::open), with other waits.
    pub async fn open_with(api: &Api, timing: Timing) -> Result<Session, Error> {
        Session::connect(api, timing, false).await
    }

    /// Like [`open_with`](Self::open_with), with `parked: true` in every hello. The session then follows all the
    /// player's parked matches, and a room of days that it joins is parked from the start.
    ///
    /// They have arrived by [`Update::CaughtUp`], unless the server is shedding reads. A `watch` always gets one.
    ///
    /// ```no_run
    /// use deepsix_client::{Api, Session, Timing, Update};
    ///
    /// # async fn list(api: Api) -> Result<(), deepsix_client::Error> {
    /// let mut session = Session::open_with_parked(&api, Timing::default()).await?;
    /// while !matches!(session.next().await?, Update::CaughtUp) {}
    /// for view in session.parked() {
    ///     println!("{} waits for {:?}", view.id(), session.owed(view.id()));
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub async fn open_with_parked(api: &Api, timing: Timing) -> Result<Session, Error> {
        Session::connect(api, timing, true).await
    }

    async fn connect(api: &Api, timing: Timing, parked: bool) -> Result<Session, Error> {
        let (link, welcome) = Link::open(api, timing, parked).await?;
        let known_match = welcome.last_match;
        let mut session = Session {
            link,
            state: SessionState::new(welcome, parked),
            updates: VecDeque::new(),
            catch_up: CatchUp::default(),
            moving_in: None,
            known_match,
            owes_caught_up: false,
        };
        session.await_greeting();
        Ok(session)
    }

    /// The next update. Dropping this future loses nothing.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            if let Some(update) = self.updates.pop_front() {
                return Ok(update);
            }
            self.advance().await?;
        }
    }

    /// Waits until the player is in a match, and gives it even if it has ended by then. A parked match, such as a
    /// battle of days, is never given. Updates are discarded meanwhile.
    pub async fn next_match(&mut self) -> Result<MatchId, Error> {
        loop {
            let own = self.state.views().iter().filter(|view| view.seat().is_some());
            // Its check will tell whether such a match has ended or is parked.
            let is_in_doubt = |id| self.state.may_have_been_parked(id) && self.catch_up.watches(id);
            let mut views = own.filter(|view| !self.is_parked(view.id()) && !is_in_doubt(view.id()));
            let is_news = |id| Some(id) == self.state.last_match && Some(id) != self.known_match;
            if let Some(view) = views.rfind(|view| view.ending().is_none() || is_news(view.id())) {
                return Ok(*self.known_match.insert(view.id()));
            }
            self.skip_updates().await?;
        }
    }

    /// Waits until the player owes a move in a match, or it ends (`None`). Updates are discarded meanwhile.
    pub async fn next_move(&mut self, match_id: MatchId) -> Result<Option<Owed>, Error> {
        loop {
            if let Some(owed) = self.owed(match_id) {
                return Ok(Some(owed));
            }
            match self.view(match_id) {
                Some(view) if view.ending().is_some() && !self.state.awaits(match_id) => return Ok(None),
                None if self.is_current(match_id) && self.state.live_match() != Some(match_id) => {
                    self.discard_updates()?;
                    return Err(Fault::new(ErrorCode::NotFound, "this session doesn't follow that match").into());
                }
                _ => self.skip_updates().await?,
            }
        }
    }

    async fn skip_updates(&mut self) -> Result<(), Error> {
        self.discard_updates()?;
        self.advance().await.map(drop)
    }

    fn discard_updates(&mut self) -> Result<(), Error> {
        for update in self.updates.drain(..) {
            if let Update::NotRestored(fault) = update {
                return Err(fault.into());
            }
        }
        Ok(())
    }

    /// What the player owes in a match now. `None` while the view is behind the server, or not yet checked.
    pub fn owed(&self, match_id: MatchId) -> Option<Owed> {
        self.view(match_id).filter(|_| self.is_current(match_id))?.owed()
    }

    /// Whether the session is connected, has checked its views, and has every event that the server has named.
    pub fn is_caught_up(&self) -> bool {
        self.link.is_up() && self.catch_up.is_empty() && !self.state.awaits_events()
    }

    /// The same, of one match.
    fn is_current(&self, id: MatchId) -> bool {
        let may_yet_come = self.view(id).is_none() && self.catch_up.awaits_greeting();
        self.link.is_up() && !self.catch_up.watches(id) && !self.state.awaits(id) && !may_yet_come
    }

    /// A match that is played or watched, or one of the latest four that ended.
    pub fn view(&self, match_id: MatchId) -> Option<&MatchView> {
        self.state.view(match_id)
    }

    /// The player's parked matches that the session follows, and that have not ended.
    pub fn parked(&self) -> impl Iterator<Item = &MatchView> {
        self.state.views().iter().filter(|view| view.ending().is_none() && self.state.parked.holds(view))
    }

    /// Whether a match that has a [view](Self::view) is parked, or was when it ended.
    pub fn is_parked(&self, match_id: MatchId) -> bool {
        self.state.is_parked(match_id)
    }

    /// The standing challenges made by or to the player, oldest first. Those from before the session was opened are
    /// here by the first reply that it gets.
    pub fn challenges(&self) -> &[Challenge] {
        self.state.challenges.standing()
    }

    /// The tournaments that the player is in, and that have not ended. Those from before the session was opened are
    /// here by the first reply that it gets. A change comes with its push, which may follow the reply to the command.
    ///
    /// An entrant is paired unasked, and an untimed match is [parked](Self::parked) to make way.
    ///
    /// ```no_run
    /// use deepsix_client::protocol::{ServerMessage, command::TournamentJoin};
    /// use deepsix_client::{Session, Update};
    ///
    /// # async fn take_part(mut session: Session) -> Result<(), deepsix_client::Error> {
    /// session.send(TournamentJoin::new("7KQ2XM")).await?;
    /// loop {
    ///     match session.next().await? {
    ///         Update::Pushed(ServerMessage::Tournament { .. }) | Update::EntryClosed { .. }
    ///             if session.entries().is_empty() => return Ok(()),
    ///         Update::Pushed(ServerMessage::Events { match_id, .. }) => println!("{:?}", session.owed(match_id)),
    ///         _ => {}
    ///     }
    /// }
    /// # }
    /// ```
    pub fn entries(&self) -> &[Entry] {
        self.state.entries.current()
    }

    /// The admins' message to everyone. One from before the session was opened is here by the first reply that it gets.
    pub fn announcement(&self) -> Option<&Announcement> {
        self.state.site.announcement.as_ref()
    }

    /// Whether new matches are paused. It is known as early as the [announcement](Self::announcement).
    pub fn is_paused(&self) -> bool {
        self.state.site.paused
    }

    /// Who is signed in, under their new name if a moderator changes it.
    pub fn player(&self) -> &Player {
        &self.state.player
    }

    /// What the player is doing.
    pub fn activity(&self) -> Option<&Activity> {
        self.state.activity.as_ref()
    }

    /// The player's place in a queue, as the session would take it again.
    pub fn ticket(&self) -> Option<&QueueJoin> {
        self.state.ticket.as_ref()
    }

    /// The server's time, to compare with deadlines.
    pub fn now(&self) -> UnixMs {
        let (then, instant) = self.state.clock;
        then.saturating_add(state::milliseconds_since(instant))
    }

    /// Says goodbye. A match goes on without its player.
    pub async fn close(self) {
        self.link.close().await;
    }
}
