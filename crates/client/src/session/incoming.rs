use deepsix_protocol::{Command, Fault, Reply, RequestId, ServerMessage};

use super::{Session, Update, link::Signal, resend};
use crate::Error;

/// A reply, and the command that it belongs to.
type Answer = (RequestId, Result<Reply, Fault>);

impl Session {
    /// Takes in the link's next signal, and gives it back if it answers one of the caller's commands.
    pub(super) async fn advance(&mut self) -> Result<Option<Answer>, Error> {
        match self.link.next().await? {
            Signal::Message(ServerMessage::Ok { id, reply, .. }) => return Ok(self.answered(id, Ok(reply))),
            Signal::Message(ServerMessage::Error { id, fault, .. }) => return Ok(self.answered(id, Err(fault))),
            Signal::Message(push) => self.pushed(push),
            Signal::Lost { cause, retry_in } => self.updates.push_back(Update::Disconnected { cause, retry_in }),
            Signal::Back(welcome) => {
                self.updates.push_back(Update::Reconnected);
                if welcome.activity != self.standing.activity {
                    self.updates.push_back(Update::Pushed(ServerMessage::new_activity(welcome.activity.clone())));
                }
                let errands = self.standing.welcome(welcome).into_iter();
                self.errands = errands.map(|command| (self.link.post(command.clone()), command)).collect();
            }
        }
        Ok(None)
    }

    /// Reconnecting is the one way of catching up, whatever put the session in doubt.
    pub(super) fn start_over(&mut self, cause: Error) {
        let retry_in = self.link.start_over();
        self.updates.push_back(Update::Disconnected { cause, retry_in });
    }

    fn pushed(&mut self, mut push: ServerMessage) {
        match &mut push {
            ServerMessage::Events { match_id, events, .. } => {
                match self.standing.fold(*match_id, std::mem::take(events)) {
                    Ok(unseen) if unseen.is_empty() => return,
                    Ok(unseen) => *events = unseen,
                    Err(cause) => return self.start_over(cause),
                }
            }
            ServerMessage::Activity { activity, .. } => self.standing.set_activity(activity.clone()),
            ServerMessage::Unknown => return,
            _ => {}
        }
        self.updates.push_back(Update::Pushed(push));
    }

    fn answered(&mut self, id: Option<RequestId>, answer: Result<Reply, Fault>) -> Option<Answer> {
        let id = id?;
        let Some(errand) = self.errands.remove(&id) else {
            return Some((id, answer));
        };
        match (answer, resend::match_of(&errand)) {
            (Ok(Reply { seq: Some(seq), .. }), Some(match_id)) => self.standing.expect(match_id, seq),
            (Ok(_), _) => {}
            (Err(fault), _) => self.errand_failed(&errand, fault),
        }
        None
    }

    fn errand_failed(&mut self, errand: &Command, fault: Fault) {
        let error = Error::from(fault.clone());
        if error.is_passing() {
            return self.start_over(error);
        }
        match resend::match_of(errand) {
            Some(match_id) => self.standing.forget(match_id),
            None => self.standing.ticket = None,
        }
        self.updates.push_back(Update::NotRestored(fault));
    }
}
