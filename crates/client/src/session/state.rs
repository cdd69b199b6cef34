//! What a session knows of its player and their matches. There is no I/O here.

use std::collections::{HashMap, HashSet};

use deepsix_protocol::{
    Activity, Event, MatchId, Player, UnixMs, Welcome,
    command::{QueueJoin, Watch},
};
use tokio::time::Instant;

use super::{
    challenges::Challenges,
    entries::Entries,
    parked::{Parked, can_be_parked},
    site::SiteStatus,
};
use crate::{Error, MatchView};

const ENDED_VIEWS_KEPT: usize = 4;

pub(super) struct SessionState {
    pub player: Player,
    pub activity: Option<Activity>,
    /// Whether the server sends all the player's parked matches unasked.
    pub hears_parked: bool,
    pub parked: Parked,
    pub challenges: Challenges,
    pub entries: Entries,
    pub site: SiteStatus,
    /// The match that the player finished last as their activity. A restore doesn't move it back, so a change is
    /// always news.
    pub last_match: Option<MatchId>,
    /// The parked match that ended last, which a welcome may name in place of `last_match`.
    last_parked: Option<MatchId>,
    /// The place in a queue, which the server gives up when the last socket closes.
    pub ticket: Option<QueueJoin>,
    /// The server's time at an instant of ours.
    pub clock: (UnixMs, Instant),
    /// When `last_match` ended or the session opened, on both clocks. A match from before then is no news.
    news_since: (UnixMs, Instant),
    /// The latest match that was the activity.
    played: Option<MatchId>,
    /// The welcome's last match, until its end is folded or it proves to be old.
    missed: Option<MatchId>,
    ticket_is_lost: bool,
    /// Oldest first.
    views: Vec<MatchView>,
    /// For each match, the `seq` that this connection must still deliver: a new one, or the last one held.
    awaited: HashMap<MatchId, u32>,
    /// The matches whose views were dropped to be read again, until they end.
    rewound: HashSet<MatchId>,
    /// The rematch that the server has named, by view.
    rematches: HashMap<MatchId, MatchId>,
}

impl SessionState {
    pub fn new(welcome: Welcome, hears_parked: bool) -> SessionState {
        let now = (welcome.now, Instant::now());
        let mut state = SessionState {
            player: welcome.player.clone(),
            activity: None,
            hears_parked,
            parked: Parked::default(),
            challenges: Challenges::default(),
            entries: Entries::default(),
            site: SiteStatus::default(),
            last_match: welcome.last_match,
            last_parked: None,
            ticket: None,
            clock: now,
            news_since: now,
            played: None,
            missed: None,
            ticket_is_lost: false,
            views: Vec::new(),
            awaited: HashMap::new(),
            rewound: HashSet::new(),
            rematches: HashMap::new(),
        };
        state.welcome(welcome);
        state
    }

    /// Takes in a new connection's welcome, and gives the commands that check each view and bring back the rest.
    pub fn welcome(&mut self, welcome: Welcome) -> Vec<Watch> {
        self.player = welcome.player;
        self.clock = (welcome.now, Instant::now());
        // The server's clock may have been stepped back since.
        let (then, instant) = self.news_since;
        self.news_since.0 = then.min(welcome.now.saturating_sub(milliseconds_since(instant)));

        self.played = self.played.filter(|&id| Some(id) == welcome.last_match);
        let unknown = welcome.last_match.filter(|&id| ![self.last_match, self.last_parked].contains(&Some(id)));
        self.missed = unknown.filter(|&id| !self.has_ended(id) && !self.rewound.contains(&id));
        self.challenges.doubt_all();
        self.entries.doubt_all();
        self.site.doubt();
        let lost_ticket = self.ticket.take().filter(|_| welcome.activity.is_none());
        self.set_activity(welcome.activity);
        if lost_ticket.is_some() {
            self.ticket = lost_ticket;
            self.ticket_is_lost = true;
        }

        let live = self.active_match();
        // A restore may have undone its parking.
        live.into_iter().for_each(|id| self.parked.forget(id));
        self.awaited = self.views.iter().map(|view| (view.id(), view.seq())).collect();
        self.awaited.extend(live.zip(welcome.seq));
        let unheld = self.rewound.iter().copied().chain(self.missed).filter(|&id| self.view(id).is_none());
        let others = self.views.iter().map(MatchView::id).chain(unheld).filter(|&id| Some(id) != live);
        others.map(|id| self.check(id)).collect()
    }

    /// Gives a lost ticket once, when it is plain that no match came of it.
    pub fn ticket_to_renew(&mut self) -> Option<QueueJoin> {
        if self.missed.is_none() && std::mem::take(&mut self.ticket_is_lost) { self.ticket.clone() } else { None }
    }

    pub fn set_activity(&mut self, activity: Option<Activity>) {
        self.ticket = match &activity {
            Some(Activity::Queue { ruleset, rated, rulesets, or_casual, house, .. }) => {
                let mut ticket = QueueJoin::new(ruleset);
                ticket.rated = Some(*rated);
                ticket.rulesets = (rulesets.len() > 1).then(|| rulesets.clone());
                ticket.or_casual = *or_casual;
                ticket.house = *house;
                Some(ticket)
            }
            _ => None,
        };
        self.ticket_is_lost = false;
        self.activity = activity;
        if let Some(id) = self.active_match() {
            self.played = Some(id);
            self.parked.note_activity(id);
        }
    }

    /// The match that the activity names, whatever its view says.
    pub fn active_match(&self) -> Option<MatchId> {
        self.activity.as_ref()?.match_id()
    }

    pub fn live_match(&self) -> Option<MatchId> {
        self.active_match().filter(|&id| !self.has_ended(id) && !self.is_parked(id))
    }

    pub fn is_parked(&self, id: MatchId) -> bool {
        self.view(id).is_some_and(|view| self.parked.holds(view))
    }

    /// Whether a match is no longer the activity although its view shows no end, as when another socket parks it.
    pub fn may_have_been_parked(&self, id: MatchId) -> bool {
        let is_open = |view: &MatchView| can_be_parked(view) && view.ending().is_none() && !self.parked.holds(view);
        self.active_match() != Some(id) && self.view(id).is_some_and(is_open)
    }

    /// Takes in the answer to a `watch`: the match's latest `seq`.
    pub fn note_watched(&mut self, id: MatchId, seq: u32) {
        self.expect(id, seq);
        if self.active_match() != Some(id) {
            self.parked.note_aside(id, seq);
        }
    }

    fn has_ended(&self, id: MatchId) -> bool {
        self.view(id).is_some_and(|view| view.ending().is_some())
    }

    pub fn view(&self, id: MatchId) -> Option<&MatchView> {
        self.views.iter().find(|view| view.id() == id)
    }

    pub fn views(&self) -> &[MatchView] {
        &self.views
    }

    /// Whether a match has a view, or is to get one.
    pub fn follows(&self, id: MatchId) -> bool {
        self.view(id).is_some() || self.rewound.contains(&id) || self.missed == Some(id)
    }

    pub fn forget(&mut self, id: MatchId) {
        if self.live_match() != Some(id) {
            self.views.retain(|view| view.id() != id);
            self.awaited.remove(&id);
            self.rewound.remove(&id);
            self.rematches.remove(&id);
            self.parked.forget(id);
            self.missed.take_if(|missed| *missed == id);
        }
    }

    /// Drops a match's view, to be folded anew, and gives its events.
    pub fn rewind(&mut self, id: MatchId) -> Vec<Event> {
        self.rewound.insert(id);
        self.rematches.remove(&id);
        if self.active_match() != Some(id) {
            self.awaited.remove(&id);
        }
        self.views.extract_if(.., |view| view.id() == id).flat_map(MatchView::into_events).collect()
    }

    /// Whether that is news. To a player it never is, since their rematch announces itself.
    pub fn note_rematch(&mut self, id: MatchId, rematch: MatchId) -> bool {
        match self.view(id).map(MatchView::seat) {
            Some(None) => self.rematches.insert(id, rematch) != Some(rematch),
            Some(Some(_)) => false,
            None => self.follows(id),
        }
    }

    /// The command that fetches what the view lacks.
    pub fn watch(&self, id: MatchId) -> Watch {
        watch_after(id, self.seen(id))
    }

    /// The same, with the last event held, to compare.
    pub fn check(&self, id: MatchId) -> Watch {
        watch_after(id, self.seen(id).saturating_sub(1))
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

    pub fn awaits(&self, id: MatchId) -> bool {
        self.awaited.contains_key(&id)
    }

    /// Whether the player's match under way, or one that they missed, has still to arrive.
    pub fn awaits_own_match(&self) -> bool {
        self.missed.is_some() || self.active_match().is_some_and(|id| self.awaits(id))
    }

    /// The first `seq` among these events that the view holds with another time.
    pub fn first_contradiction(&self, id: MatchId, events: &[Event]) -> Option<u32> {
        let held = self.view(id)?.events();
        let held_time = |seq: u32| Some(held.get(seq.checked_sub(1)? as usize)?.time);
        events.iter().find(|event| held_time(event.seq).is_some_and(|time| time != event.time)).map(|event| event.seq)
    }

    /// Folds the events that are new, and gives those.
    pub fn fold(&mut self, id: MatchId, mut events: Vec<Event>) -> Result<Vec<Event>, Error> {
        let seen = self.seen(id);
        let delivered = events.last().map_or(0, |event| event.seq);
        events.retain(|event| event.seq > seen);
        if !(seen + 1..).zip(&events).all(|(seq, event)| event.seq == seq) {
            // With no view, these are the stragglers of a match that was forgotten or rewound.
            return if seen == 0 { Ok(Vec::new()) } else { Err(Error::Protocol(format!("a gap follows seq {seen}"))) };
        }
        if seen == 0 && events.first().is_some_and(|created| self.only_seems_missed(id, created)) {
            self.forget(id);
            return Ok(Vec::new());
        }
        for event in &events {
            self.fold_one(id, event.clone())?;
        }
        if self.awaited.get(&id).is_some_and(|&seq| seq <= delivered) {
            self.awaited.remove(&id);
        }
        Ok(events)
    }

    /// After a restore, a welcome's last match may be one from long ago.
    fn only_seems_missed(&self, id: MatchId, created: &Event) -> bool {
        let was_followed = self.played == Some(id) || self.rewound.contains(&id);
        self.missed == Some(id) && !was_followed && created.time < self.news_since.0
    }

    fn fold_one(&mut self, id: MatchId, event: Event) -> Result<(), Error> {
        let Some(view) = self.views.iter_mut().find(|view| view.id() == id) else {
            self.add_view(MatchView::new(id, Some(self.player.id), event)?);
            return Ok(());
        };
        let time = event.time;
        view.apply(event)?;
        if view.ending().is_some() {
            let is_own = view.seat().is_some();
            self.note_end(id, time, is_own);
        }
        Ok(())
    }

    fn add_view(&mut self, view: MatchView) {
        let id = view.id();
        // Any other match that was missed began as the activity.
        let comes_parked = view.days().is_some() || (self.hears_parked && self.missed != Some(id));
        if comes_parked && self.played != Some(id) {
            self.parked.note_aside(id, view.seq());
        }
        self.drop_old_views();
        self.views.push(view);
    }

    fn note_end(&mut self, id: MatchId, time: UnixMs, is_own: bool) {
        let was_rewound = self.rewound.remove(&id);
        let was_missed = self.missed.take_if(|missed| *missed == id).is_some();
        // A parked match came of no ticket, and is not the one that anybody waits for.
        if self.is_parked(id) {
            self.last_parked = Some(id);
            // However long ago it began, it is among the last to be dropped.
            self.views.sort_by_key(|view| view.id() == id);
            return;
        }
        if was_missed && self.ticket_is_lost {
            self.ticket = None;
        }
        // The player may be watching an old match of their own. Times come last, as the server's clock may step.
        let is_news = was_missed || self.played == Some(id) || (!was_rewound && time >= self.news_since.0);
        if is_own && is_news {
            self.last_match = Some(id);
            self.news_since = (time, Instant::now());
        }
    }

    fn drop_old_views(&mut self) {
        let ended = self.views.iter().map(MatchView::id).filter(|&id| self.has_ended(id));
        // The active match's view may be about to be rewound.
        let old: Vec<_> = ended.rev().skip(ENDED_VIEWS_KEPT).filter(|&id| Some(id) != self.active_match()).collect();
        old.into_iter().for_each(|id| self.forget(id));
    }
}

pub(super) fn milliseconds_since(instant: Instant) -> UnixMs {
    instant.elapsed().as_millis().try_into().unwrap_or(UnixMs::MAX)
}

fn watch_after(id: MatchId, after: u32) -> Watch {
    let mut watch = Watch::new(id);
    watch.after = Some(after.into());
    watch
}
