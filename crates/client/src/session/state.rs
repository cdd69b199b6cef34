//! What a session knows of its player and their matches. There is no I/O here.

use std::collections::{HashMap, HashSet};

use deepsix_protocol::{
    Activity, Command, Event, MatchId, Player, UnixMs, Welcome,
    command::{QueueJoin, Watch},
};
use tokio::time::Instant;

use crate::{Error, MatchView};

const ENDED_VIEWS_KEPT: usize = 4;

pub(super) struct SessionState {
    pub player: Player,
    pub activity: Option<Activity>,
    pub last_match: Option<MatchId>,
    /// The place in a queue, which the server gives up when the last socket closes.
    pub ticket: Option<QueueJoin>,
    /// The server's time at an instant of ours.
    pub clock: (UnixMs, Instant),
    opened: UnixMs,
    /// Oldest first.
    views: Vec<MatchView>,
    /// Each `seq` that the server has named and not yet sent.
    awaited: HashMap<MatchId, u32>,
    /// The views whose rematch the server has named.
    rematched: HashSet<MatchId>,
}

impl SessionState {
    pub fn new(welcome: Welcome) -> SessionState {
        let mut state = SessionState {
            player: welcome.player.clone(),
            activity: None,
            last_match: welcome.last_match,
            ticket: None,
            clock: (welcome.now, Instant::now()),
            opened: welcome.now,
            views: Vec::new(),
            awaited: HashMap::new(),
            rematched: HashSet::new(),
        };
        state.welcome(welcome);
        state
    }

    /// Takes in a new connection's welcome, and gives the commands that bring back the rest.
    pub fn welcome(&mut self, welcome: Welcome) -> Vec<Command> {
        let live = welcome.activity.as_ref().and_then(Activity::match_id);
        let ended_meanwhile = welcome.last_match.filter(|_| welcome.last_match != self.last_match);
        let unseen = ended_meanwhile.filter(|&id| self.view(id).is_none());
        let may_get_a_rematch = |view: &MatchView| view.seat().is_none() && !self.rematched.contains(&view.id());
        let unfinished =
            self.views.iter().filter(|view| view.ending().is_none() || may_get_a_rematch(view)).map(MatchView::id);
        let stale = unfinished.filter(|&id| Some(id) != live).chain(unseen);
        let mut commands: Vec<Command> = stale.map(|id| self.watch(id).into()).collect();

        let lost_ticket = self.ticket.take().filter(|_| welcome.activity.is_none() && ended_meanwhile.is_none());
        self.set_activity(welcome.activity);
        if let Some(ticket) = lost_ticket {
            commands.push(self.ticket.insert(ticket).clone().into());
        }
        self.awaited.clear();
        if let (Some(id), Some(seq)) = (live, welcome.seq) {
            self.expect(id, seq);
        }
        // An unseen match stays news until its end is folded, in case this connection breaks first.
        if unseen.is_none() {
            self.last_match = welcome.last_match;
        }
        self.player = welcome.player;
        self.clock = (welcome.now, Instant::now());
        commands
    }

    pub fn set_activity(&mut self, activity: Option<Activity>) {
        self.ticket = match &activity {
            Some(Activity::Queue { ruleset, rated, .. }) => {
                let mut ticket = QueueJoin::new(ruleset);
                ticket.rated = Some(*rated);
                Some(ticket)
            }
            _ => None,
        };
        self.activity = activity;
    }

    pub fn live_match(&self) -> Option<MatchId> {
        let id = self.activity.as_ref()?.match_id()?;
        self.view(id).is_none_or(|view| view.ending().is_none()).then_some(id)
    }

    pub fn view(&self, id: MatchId) -> Option<&MatchView> {
        self.views.iter().find(|view| view.id() == id)
    }

    pub fn views(&self) -> &[MatchView] {
        &self.views
    }

    pub fn forget(&mut self, id: MatchId) {
        if self.live_match() != Some(id) {
            self.views.retain(|view| view.id() != id);
            self.awaited.remove(&id);
        }
    }

    pub fn note_rematch(&mut self, id: MatchId) {
        self.rematched.insert(id);
        self.rematched.retain(|&id| self.views.iter().any(|view| view.id() == id));
    }

    /// The command that fetches what the view lacks.
    pub fn watch(&self, id: MatchId) -> Watch {
        let mut watch = Watch::new(id);
        watch.after = Some(self.seen(id).into());
        watch
    }

    pub fn seen(&self, id: MatchId) -> u32 {
        self.view(id).map_or(0, MatchView::seq)
    }

    pub fn expect(&mut self, id: MatchId, seq: u32) {
        if seq > self.seen(id) {
            let awaited = self.awaited.entry(id).or_default();
            *awaited = seq.max(*awaited);
        }
    }

    pub fn awaits_events(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// Folds the events that are new, and gives those.
    pub fn fold(&mut self, id: MatchId, mut events: Vec<Event>) -> Result<Vec<Event>, Error> {
        let seen = self.seen(id);
        events.retain(|event| event.seq > seen);
        if !(seen + 1..).zip(&events).all(|(seq, event)| event.seq == seq) {
            // With no view, these are the stragglers of a match that was forgotten.
            return if seen == 0 { Ok(Vec::new()) } else { Err(Error::Protocol(format!("a gap follows seq {seen}"))) };
        }
        for event in &events {
            self.fold_one(id, event.clone())?;
        }
        if self.awaited.get(&id).is_some_and(|&seq| seq <= self.seen(id)) {
            self.awaited.remove(&id);
        }
        Ok(events)
    }

    fn fold_one(&mut self, id: MatchId, event: Event) -> Result<(), Error> {
        let Some(view) = self.views.iter_mut().find(|view| view.id() == id) else {
            self.drop_old_views();
            self.views.push(MatchView::new(id, Some(self.player.id), event)?);
            return Ok(());
        };
        // The player may be watching an old match of their own.
        let is_recent = event.time >= self.opened;
        view.apply(event)?;
        if is_recent && view.ending().is_some() && view.seat().is_some() {
            self.last_match = Some(id);
        }
        Ok(())
    }

    fn drop_old_views(&mut self) {
        let ended = self.views.iter().filter(|view| view.ending().is_some());
        let old: Vec<_> = ended.rev().skip(ENDED_VIEWS_KEPT).map(MatchView::id).collect();
        self.views.retain(|view| !old.contains(&view.id()));
    }
}
