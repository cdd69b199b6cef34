use deepsix_protocol::{Command, ErrorCode, Fault, Reply};

use super::{Session, resend};
use crate::Error;

impl Session {
    /// Sends a command and waits for its reply, for as long as the server is away.
    ///
    /// If the reply is lost, the session catches up and looks whether the command worked. Only if it did not
    /// is it sent again. A `say` leaves no trace, so it fails with [`Error::Interrupted`] instead.
    /// Pushes that arrive meanwhile are kept for [`next`](Self::next). A `watch` always gets what the view lacks.
    ///
    /// If this future is dropped, the command may or may not take effect.
    pub async fn send(&mut self, command: impl Into<Command>) -> Result<Reply, Error> {
        let command = command.into();
        match &command {
            Command::QueueLeave(_) => self.state.ticket = None,
            Command::Unwatch(unwatch) => self.state.forget(unwatch.match_id),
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
        self.catch_up().await?;
        let last_match = self.state.last_match;
        let effect = |session: &Session| resend::effect(command, &session.state, last_match);
        let showed_before = effect(self).is_some();
        let mut resent = false;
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
                Some(Err(fault)) => return Err(fault.into()),
                None => None,
            };
            if matches!(command, Command::Say(_)) {
                return Err(Error::Interrupted);
            }
            self.catch_up().await?;
            match (effect(self).filter(|_| !showed_before), refusal) {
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

    async fn catch_up(&mut self) -> Result<(), Error> {
        while !self.is_caught_up() {
            self.advance().await?;
        }
        Ok(())
    }
}
