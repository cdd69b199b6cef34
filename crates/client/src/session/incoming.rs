use deepsix_protocol::{Command, Fault, Reply, RequestId, ServerMessage};

use super::{Session, Update, link::LinkEvent, resend};
use crate::Error;

/// A reply, and the command that it belongs to.
type Answer = (RequestId, Result<Reply, Fault>);

impl Session {
    /// Takes in the link's next event, and gives it back if it answers one of the caller's commands.
    pub(super) async fn advance(&mut self) -> Result<Option<Answer>, Error> {
        match self.link.next().await? {
            LinkEvent::Message(ServerMessage::Ok { id, reply, .. }) => return Ok(self.answered(id, Ok(reply))),
            LinkEvent::Message(ServerMessage::Error { id, fault, .. }) => return Ok(self.answered(id, Err(fault))),
            LinkEvent::Message(push) => self.pushed(push),
            LinkEvent::Lost { cause, retry_in } => self.updates.push_back(Update::Disconnected { cause, retry_in }),
            LinkEvent::Reconnected(welcome) => {
                self.updates.push_back(Update::Reconnected);
                if welcome.activity != self.state.activity {
                    self.updates.push_back(Update::Pushed(ServerMessage::new_activity(welcome.activity.clone())));
                }
                let catch_up_commands = self.state.welcome(welcome).into_iter();
                self.catch_up_commands =
                    catch_up_commands.map(|command| (self.link.enqueue(command.clone()), command)).collect();
            }
        }
        Ok(None)
    }

    /// Reconnecting is the one way of catching up, whatever put the session in doubt.
    pub(super) fn reconnect(&mut self, cause: Error) {
        let retry_in = self.link.reconnect();
        self.updates.push_back(Update::Disconnected { cause, retry_in });
    }

    fn pushed(&mut self, mut push: ServerMessage) {
        match &mut push {
            ServerMessage::Events { match_id, events, .. } => {
                match self.state.fold(*match_id, std::mem::take(events)) {
                    Ok(unseen) if unseen.is_empty() => return,
                    Ok(unseen) => *events = unseen,
                    Err(cause) => return self.reconnect(cause),
                }
            }
            ServerMessage::Activity { activity, .. } => self.state.set_activity(activity.clone()),
            ServerMessage::RematchStarted { match_id, .. } => self.state.note_rematch(*match_id),
            ServerMessage::Unknown => return,
            _ => {}
        }
        self.updates.push_back(Update::Pushed(push));
    }

    fn answered(&mut self, id: Option<RequestId>, answer: Result<Reply, Fault>) -> Option<Answer> {
        let id = id?;
        let Some(command) = self.catch_up_commands.remove(&id) else {
            return Some((id, answer));
        };
        match (answer, resend::match_of(&command)) {
            (Ok(Reply { seq: Some(seq), .. }), Some(match_id)) => self.state.expect(match_id, seq),
            (Ok(_), _) => {}
            (Err(fault), _) => self.catch_up_failed(&command, fault),
        }
        None
    }

    fn catch_up_failed(&mut self, command: &Command, fault: Fault) {
        // A view that has ended lacks nothing: it was watched again only to hear of a rematch.
        if resend::match_of(command).and_then(|id| self.view(id)?.ending()).is_some() {
            return;
        }
        let error = Error::from(fault.clone());
        if error.is_transient() {
            return self.reconnect(error);
        }
        match resend::match_of(command) {
            Some(match_id) => self.state.forget(match_id),
            None => self.state.ticket = None,
        }
        self.updates.push_back(Update::NotRestored(fault));
    }
}
