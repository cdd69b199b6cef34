use deepsix_protocol::{
    Activity, Command, ErrorCode, Event, EventKind, Fault, MatchId, Reply, RequestId, ServerMessage, Welcome,
    command::{Ping, Watch},
};
use tokio::time::{Instant, timeout_at};

use super::{
    Session, Update,
    catch_up::{CatchUp, Errand},
    link::LinkEvent,
    state::SessionState,
};
use crate::Error;

/// A reply, and the command that it belongs to.
type Answer = (RequestId, Result<Reply, Fault>);

impl Session {
    /// Takes in the link's next event, and gives it back if it answers one of the caller's commands.
    pub(super) async fn advance(&mut self) -> Result<Option<Answer>, Error> {
        for errand in self.catch_up.take_due() {
            self.run(errand);
        }
        let event = match self.catch_up.next_due() {
            Some(due) => match timeout_at(due, self.link.next()).await {
                Ok(event) => event?,
                Err(_) => return Ok(None),
            },
            None => self.link.next().await?,
        };
        let mut answer = None;
        match event {
            LinkEvent::Message(ServerMessage::Ok { id, reply, .. }) => answer = self.answered(id, Ok(reply)),
            LinkEvent::Message(ServerMessage::Error { id, fault, .. }) => answer = self.answered(id, Err(fault)),
            LinkEvent::Message(push) => self.pushed(push),
            LinkEvent::Lost { cause, retry_in } => self.updates.push_back(Update::Disconnected { cause, retry_in }),
            LinkEvent::Reconnected(welcome) => self.welcomed(welcome),
        }
        if let Some(ticket) = self.state.ticket_to_renew() {
            self.ask(ticket);
        }
        if self.owes_caught_up && self.is_caught_up() {
            self.owes_caught_up = false;
            self.updates.push_back(Update::CaughtUp);
        }
        Ok(answer)
    }

    /// A new welcome shows the truth, whatever put the session in doubt.
    pub(super) fn reconnect(&mut self, cause: Error) {
        let retry_in = self.link.reconnect(&cause);
        self.updates.push_back(Update::Disconnected { cause, retry_in });
    }

    fn ask(&mut self, command: impl Into<Command>) {
        self.run(Errand { command: command.into(), refusals: 0 });
    }

    fn run(&mut self, errand: Errand) {
        self.owes_caught_up = self.state.hears_parked;
        self.catch_up.note_sent(self.link.enqueue(errand.command.clone()), errand);
    }

    fn welcomed(&mut self, welcome: Welcome) {
        self.updates.push_back(Update::Reconnected);
        if welcome.activity != self.state.activity {
            self.updates.push_back(Update::Pushed(ServerMessage::new_activity(welcome.activity.clone())));
        }
        self.catch_up = CatchUp::default();
        let live = welcome.activity.as_ref().and_then(|activity| activity.match_id().zip(welcome.seq));
        if let Some((id, _)) = live.filter(|&(id, seq)| seq < self.state.seen(id)) {
            self.rewind(id, false);
        }
        for watch in self.state.welcome(welcome) {
            self.ask(watch);
        }
        self.await_greeting();
    }

    /// Nothing marks the last of the pushes that follow a welcome, but they precede any reply.
    pub(super) fn await_greeting(&mut self) {
        let SessionState { hears_parked, challenges, entries, site, .. } = &self.state;
        if *hears_parked || !challenges.standing().is_empty() || !entries.current().is_empty() || site.is_set() {
            self.ask(Ping::new());
        }
    }

    fn greeted(&mut self) {
        for id in self.state.challenges.close_unconfirmed() {
            self.updates.push_back(Update::Pushed(ServerMessage::new_challenge_closed(id, None, None)));
        }
        for tournament in self.state.entries.close_unconfirmed() {
            self.updates.push_back(Update::EntryClosed { tournament: Box::new(tournament) });
        }
        if self.state.site.clear_if_unconfirmed() {
            self.updates.push_back(Update::Pushed(ServerMessage::new_site(None, false)));
        }
    }

    fn activity_changed(&mut self, activity: Option<Activity>) {
        let earlier = self.state.active_match();
        self.state.set_activity(activity);
        // If another socket has parked it, the server would send no more, and the view would go stale.
        if let Some(id) = earlier.filter(|&id| self.state.may_have_been_parked(id) && !self.catch_up.watches(id)) {
            self.ask(self.state.check(id));
        }
    }

    /// Drops all that rests on the history held of a match, and gives that history.
    fn rewind(&mut self, id: MatchId, gone: bool) -> Vec<Event> {
        self.catch_up.cancel(id);
        self.moving_in.take_if(|moving_in| *moving_in == id);
        self.updates.retain(
            |update| !matches!(update, Update::Pushed(ServerMessage::Events { match_id, .. }) if *match_id == id),
        );
        self.updates.push_back(Update::Rewound { match_id: id, gone });
        self.state.rewind(id)
    }

    fn read_again(&mut self, id: MatchId) {
        self.rewind(id, false);
        self.ask(self.state.watch(id));
    }

    fn pushed(&mut self, mut push: ServerMessage) {
        match &mut push {
            ServerMessage::Events { match_id, events, .. } => match self.take_in(*match_id, std::mem::take(events)) {
                Ok(unseen) if unseen.is_empty() => return,
                Ok(unseen) => *events = unseen,
                Err(cause) => return self.reconnect(cause),
            },
            ServerMessage::Activity { activity, .. } => self.activity_changed(activity.clone()),
            ServerMessage::Challenged { challenge, .. } | ServerMessage::ChallengeSent { challenge, .. } => {
                let is_news = self.state.challenges.add(challenge);
                if !is_news {
                    return;
                }
            }
            ServerMessage::ChallengeClosed { challenge, outcome, match_id, .. } => {
                self.state.challenges.close(*challenge, *outcome, *match_id);
            }
            ServerMessage::RematchStarted { match_id, rematch, .. } => {
                let is_news = self.state.note_rematch(*match_id, *rematch);
                // Every check of an ended match names its rematch again.
                if !is_news && self.catch_up.watches(*match_id) {
                    return;
                }
            }
            ServerMessage::Renamed { name, .. } => self.state.player.name.clone_from(name),
            ServerMessage::Site { announcement, paused, .. } => {
                let is_news = self.state.site.note(announcement.clone(), *paused);
                if !is_news {
                    return;
                }
            }
            ServerMessage::Tournament { tournament, status, .. } => {
                let is_news = self.state.entries.note(tournament, *status);
                if !is_news {
                    return;
                }
            }
            ServerMessage::Unknown => return,
            _ => {}
        }
        self.updates.push_back(Update::Pushed(push));
    }

    /// Gives the events that the caller has not had.
    fn take_in(&mut self, id: MatchId, mut events: Vec<Event>) -> Result<Vec<Event>, Error> {
        if let Some(fork) = self.state.first_contradiction(id, &events) {
            if self.state.active_match() != Some(id) {
                self.read_again(id);
                return Ok(Vec::new());
            }
            // The live match is told from its start, so what precedes the fork has just been confirmed.
            // That spares a player, whose clock runs, a `watch` that the server may put off.
            let confirmed = self.rewind(id, false).into_iter().take_while(|event| event.seq < fork);
            events = confirmed.chain(events.into_iter().filter(|event| event.seq >= fork)).collect();
        }
        let unseen = self.state.fold(id, events)?;
        // The server's clock may have been stepped, and the deadlines with it.
        if unseen.iter().any(|event| matches!(event.kind, EventKind::Resumed { .. })) {
            self.link.enqueue(Ping::new().into());
        }
        Ok(unseen)
    }

    fn answered(&mut self, id: Option<RequestId>, answer: Result<Reply, Fault>) -> Option<Answer> {
        if let Ok(Reply { now: Some(now), .. }) = answer {
            self.state.clock = (now, Instant::now());
        }
        let id = id?;
        let Some(errand) = self.catch_up.take_answered(&id) else {
            return Some((id, answer));
        };
        match (&errand.command, answer) {
            (Command::Watch(watch), _) if !self.state.follows(watch.match_id) => {}
            (Command::Watch(watch), Ok(Reply { seq: Some(seq), .. })) => self.watched(watch, seq),
            (Command::Watch(watch), Err(fault)) => self.watch_failed(watch.match_id, errand, fault),
            (Command::Ping(_), _) => self.greeted(),
            (_, Err(fault)) => self.queueing_failed(fault),
            (_, Ok(_)) => {}
        }
        None
    }

    fn watched(&mut self, watch: &Watch, seq: u32) {
        // It asked for the last event held, and the server has none so late.
        if watch.after.is_some_and(|after| after >= seq.into()) {
            self.read_again(watch.match_id);
        } else {
            self.state.note_watched(watch.match_id, seq);
        }
    }

    fn watch_failed(&mut self, id: MatchId, mut errand: Errand, fault: Fault) {
        let error = Error::from(fault.clone());
        if error.is_transient() {
            let wait = self.link.timing.wait_after(&error, errand.refusals);
            errand.refusals = errand.refusals.saturating_add(1);
            return self.catch_up.postpone(errand, Instant::now() + wait);
        }
        let had_ended = self.view(id).is_some_and(|view| view.ending().is_some());
        if fault.code == ErrorCode::NotFound {
            self.rewind(id, true);
        }
        self.state.forget(id);
        // Nobody waits on a match that has ended.
        if !had_ended {
            self.updates.push_back(Update::NotRestored(fault));
        }
    }

    fn queueing_failed(&mut self, fault: Fault) {
        let error = Error::from(fault.clone());
        if error.is_transient() {
            return self.reconnect(error);
        }
        self.state.ticket = None;
        self.updates.push_back(Update::NotRestored(fault));
    }
}
