use std::{pin::pin, time::Duration};

use deepsix_protocol::{
    Command, ErrorCode, Fault, MatchId, Reply,
    command::{Ping, Watch},
    http::OwnMatches,
};
use tokio::{
    select,
    time::{Instant, timeout_at},
};

use super::{
    Session, resend,
    traces::{self, Before, Traces},
};
use crate::Error;

impl Session {
    /// Sends a command and waits for its reply, for as long as the server is away.
    ///
    /// If the reply is lost, the session catches up and looks whether the command worked. Only if it did not
    /// is it sent again. A `say` leaves no trace, so it fails with [`Error::Interrupted`] instead.
    /// A move whose match turns out to have been rewound is dropped, with [`Error::Rewound`].
    /// Pushes that arrive meanwhile are kept for [`next`](Self::next). A `watch` always gets what the view lacks.
    /// It and a move are tried again for as long as the server puts them off.
    ///
    /// A listed room or a challenge may be taken up before the session learns that it was made. The reply then has the
    /// `match_id` in place of the `code` or `challenge`. A command that may start a match parked first reads
    /// [`Api::own_matches`](crate::Api::own_matches), to compare if the reply is lost.
    ///
    /// If this future is dropped, the command may or may not take effect.
    pub async fn send(&mut self, command: impl Into<Command>) -> Result<Reply, Error> {
        let command = command.into();
        match &command {
            Command::QueueLeave(_) => self.state.ticket = None,
            // Such a socket keeps all the player's own matches.
            Command::Unwatch(unwatch)
                if self.state.hears_parked && self.parked().any(|view| view.id() == unwatch.match_id) => {}
            Command::Unwatch(unwatch) => {
                self.state.forget(unwatch.match_id);
                self.catch_up.cancel(unwatch.match_id);
            }
            _ => {}
        }
        let last_match = self.state.last_match;
        if resend::match_of(&command).is_none() {
            self.known_match = self.state.live_match().or(last_match);
        }
        let reply = self.deliver(&command).await?;
        self.note_reply(&command, &reply);
        if let Some(id) = self.match_to_follow(&command, &reply).filter(|&id| self.view(id).is_none()) {
            let watch = Watch::new(id).into();
            // The command has worked, whatever becomes of this.
            if let Ok(watched) = self.deliver(&watch).await {
                self.note_reply(&watch, &watched);
            }
        }
        // The `activity` push may follow the reply, and a break between them must not lose the ticket.
        if let Command::QueueJoin(ticket) = command
            && (self.state.live_match(), self.state.last_match) == (None, last_match)
        {
            self.state.ticket = Some(ticket);
        }
        Ok(reply)
    }

    fn note_reply(&mut self, command: &Command, reply: &Reply) {
        match (command, resend::match_of(command).zip(reply.seq)) {
            (Command::Park(park), _) => self.state.parked.confirm(park.match_id),
            (Command::BotStart(start), _) if start.parked == Some(true) => {
                reply.match_id.into_iter().for_each(|id| self.state.parked.confirm(id));
            }
            (Command::Watch(_), Some((id, seq))) => self.state.note_watched(id, seq),
            (_, Some((id, seq))) if self.view(id).is_some() => self.state.expect(id, seq),
            _ => {}
        }
    }

    /// A match that the caller will play, but whose events may not come unasked, since it may be parked.
    fn match_to_follow(&self, command: &Command, reply: &Reply) -> Option<MatchId> {
        let id = match command {
            Command::Park(park) => park.match_id,
            Command::ChallengeAccept(_) => reply.match_id?,
            Command::BotStart(start) if start.parked == Some(true) => reply.match_id?,
            Command::RoomJoin(_) if self.state.hears_parked => reply.match_id?,
            _ => return None,
        };
        Some(id).filter(|&id| self.state.active_match() != Some(id))
    }

    async fn deliver(&mut self, command: &Command) -> Result<Reply, Error> {
        self.moving_in = moved_in(command);
        if traces::answered_by(command).is_some_and(|id| self.state.challenges.get(id).is_none()) {
            self.read_pushes().await?;
        }
        let listing = if traces::needs_listing(command, &self.state) { self.list_matches().await? } else { None };
        self.catch_up_for(command).await?;
        let showed_before = resend::effect(command, &self.state, self.state.last_match.as_slice()).is_some();
        let before = Before::new(command, &self.state, listing);
        let mut resent = false;
        let mut times_shed = 0_u32;
        loop {
            let refusal = match self.send_once(command).await? {
                Some(Ok(reply)) => return Ok(reply),
                Some(Err(fault)) if fault.code == ErrorCode::Unavailable => {
                    self.reconnect(fault.into());
                    None
                }
                // The first copy may have been overtaken by the catching up. A new welcome shows the truth.
                Some(Err(fault)) if resent && resend::may_refuse_a_duplicate(fault.code) => {
                    self.reconnect(fault.clone().into());
                    Some(fault)
                }
                Some(Err(fault)) => {
                    let error = Error::from(fault);
                    if !(error.is_shed() && resend::match_of(command).is_some()) {
                        return Err(error);
                    }
                    self.pause(self.link.timing.wait_after(&error, times_shed)).await?;
                    times_shed = times_shed.saturating_add(1);
                    self.catch_up_for(command).await?;
                    continue;
                }
                None => None,
            };
            if matches!(command, Command::Say(_)) {
                return Err(Error::Interrupted);
            }
            if traces::is_about_a_challenge(command) {
                self.read_pushes().await?;
            }
            self.catch_up_for(command).await?;
            let listing = if before.listing.is_some() { self.list_matches().await? } else { None };
            self.catch_up_for(command).await?;
            let traced = Traces { before: &before, state: &self.state, listing: listing.as_ref() }.effect(command);
            let shown = resend::effect(command, &self.state, &before.matches).filter(|_| !showed_before);
            match (traced.or(shown), refusal) {
                (Some(reply), _) => return Ok(reply),
                (None, Some(fault)) => return Err(fault.into()),
                (None, None) => resent = true,
            }
        }
    }

    /// Sends one copy. `None` if the connection breaks before the reply.
    async fn send_once(&mut self, command: &Command) -> Result<Option<Result<Reply, Fault>>, Error> {
        let id = self.link.enqueue(match command {
            Command::Watch(watch) => self.state.watch(watch.match_id).into(),
            other => other.clone(),
        });
        while self.link.is_up() {
            if let Some((_, answer)) = self.advance().await?.filter(|(answered, _)| *answered == id) {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// Takes in all that the server has pushed so far, the standing challenges among it.
    async fn read_pushes(&mut self) -> Result<(), Error> {
        let ping = Ping::new().into();
        loop {
            self.catch_up_for(&ping).await?;
            if self.send_once(&ping).await?.is_some() {
                return Ok(());
            }
        }
    }

    /// Asks for as long as the server is away or too busy. `None` if it will not answer, as an older one doesn't.
    async fn list_matches(&mut self) -> Result<Option<OwnMatches>, Error> {
        let api = self.link.api.clone();
        let mut failures = 0_u32;
        loop {
            let mut request = pin!(api.own_matches());
            let outcome = loop {
                select! {
                    outcome = &mut request => break outcome,
                    advanced = self.advance() => drop(advanced?),
                }
            };
            match outcome {
                Ok(listing) => return Ok(Some(listing)),
                Err(Error::Protocol(_) | Error::Status(..500)) => return Ok(None),
                Err(error) if !error.is_transient() => return Ok(None),
                Err(error) => self.pause(self.link.timing.wait_after(&error, failures)).await?,
            }
            failures = failures.saturating_add(1);
        }
    }

    /// Waits only for what the command depends on, so that a `watch` that is put off delays no other match.
    async fn catch_up_for(&mut self, command: &Command) -> Result<(), Error> {
        loop {
            if self.moving_in != moved_in(command) {
                return Err(Error::Rewound);
            }
            let is_ready = match resend::match_of(command) {
                Some(id) => self.is_current(id),
                None => {
                    self.link.is_up()
                        && !self.state.awaits_own_match()
                        && !self.catch_up.joins_a_queue()
                        && !self.catch_up.awaits_greeting()
                }
            };
            if is_ready {
                return Ok(());
            }
            self.advance().await?;
        }
    }

    /// The connection is looked after meanwhile.
    async fn pause(&mut self, wait: Duration) -> Result<(), Error> {
        let end = Instant::now() + wait;
        while Instant::now() < end {
            if let Ok(advanced) = timeout_at(end, self.advance()).await {
                advanced?;
            }
        }
        Ok(())
    }
}

/// The match in which a command is a move.
fn moved_in(command: &Command) -> Option<MatchId> {
    resend::match_of(command).filter(|_| !matches!(command, Command::Watch(_)))
}
