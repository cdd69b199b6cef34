use std::time::Duration;

use deepsix_protocol::{Command, ErrorCode, Fault, MatchId, Reply};
use tokio::time::{Instant, timeout_at};

use super::{Session, resend};
use crate::{Error, MatchView};

impl Session {
    /// Sends a command and waits for its reply, for as long as the server is away.
    ///
    /// If the reply is lost, the session catches up and looks whether the command worked. Only if it did not
    /// is it sent again. A `say` leaves no trace, so it fails with [`Error::Interrupted`] instead.
    /// A move whose match turns out to have been rewound is dropped, with [`Error::Rewound`].
    /// Pushes that arrive meanwhile are kept for [`next`](Self::next). A `watch` always gets what the view lacks,
    /// and is tried again for as long as the server is too busy for it.
    ///
    /// If this future is dropped, the command may or may not take effect.
    pub async fn send(&mut self, command: impl Into<Command>) -> Result<Reply, Error> {
        let command = command.into();
        match &command {
            Command::QueueLeave(_) => self.state.ticket = None,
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
        if let (Some(id), Some(seq)) = (resend::match_of(&command), reply.seq)
            && (self.view(id).is_some() || matches!(command, Command::Watch(_)))
        {
            self.state.expect(id, seq);
        }
        // The `activity` push may follow the reply, and a break between them must not lose the ticket.
        if let Command::QueueJoin(ticket) = command
            && (self.state.live_match(), self.state.last_match) == (None, last_match)
        {
            self.state.ticket = Some(ticket);
        }
        Ok(reply)
    }

    async fn deliver(&mut self, command: &Command) -> Result<Reply, Error> {
        self.moving_in = moved_in(command);
        self.catch_up_for(command).await?;
        let showed_before = resend::effect(command, &self.state, self.state.last_match.as_slice()).is_some();
        let earlier: Vec<_> = self.state.views().iter().map(MatchView::id).chain(self.state.last_match).collect();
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
                    if !(error.is_shed() && matches!(command, Command::Watch(_))) {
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
            self.catch_up_for(command).await?;
            match (resend::effect(command, &self.state, &earlier).filter(|_| !showed_before), refusal) {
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

    /// Waits only for what the command depends on, so that a `watch` that is put off delays no other match.
    async fn catch_up_for(&mut self, command: &Command) -> Result<(), Error> {
        loop {
            if self.moving_in != moved_in(command) {
                return Err(Error::Rewound);
            }
            let is_ready = match resend::match_of(command) {
                Some(id) => self.is_current(id),
                None => self.link.is_up() && !self.state.awaits_own_match() && !self.catch_up.joins_a_queue(),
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
