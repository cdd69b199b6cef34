//! Decides whether a challenge, or a command that leads to a parked match, worked although its reply was lost.
//! These need not change the activity, so the challenges and the player's list of matches are compared too.

use deepsix_protocol::{
    Challenge, ChallengeId, ChallengeOutcome, Command, Days, MatchId, Mode, PlayerId, Reply,
    command::{ChallengePlayer, RoomCreate},
    http::{MatchSummary, OwnMatches},
};
use deepsix_rules::{Rules, RulesSpec, Seat};

use super::state::SessionState;
use crate::MatchView;

/// How things stood before a command's first copy was sent.
pub(super) struct Before {
    /// The matches that were known, which a restore may bring back to life.
    pub matches: Vec<MatchId>,
    /// `None` unless the command [needs it](needs_listing), and the server has the route.
    pub listing: Option<OwnMatches>,
    challenges: Vec<ChallengeId>,
    /// The one that the command accepts or cancels.
    answered: Option<Challenge>,
}

impl Before {
    pub fn new(command: &Command, state: &SessionState, listing: Option<OwnMatches>) -> Before {
        let listed = listing.iter().flat_map(|listing| &listing.matches).map(|own| own.summary.id);
        Before {
            matches: state.views().iter().map(MatchView::id).chain(state.last_match).chain(listed).collect(),
            challenges: state.challenges.known().map(|challenge| challenge.id).collect(),
            answered: answered_by(command).and_then(|id| state.challenges.get(id)).cloned(),
            listing,
        }
    }
}

/// The challenge that a command accepts or cancels.
pub(super) fn answered_by(command: &Command) -> Option<ChallengeId> {
    match command {
        Command::ChallengeAccept(accept) => Some(accept.challenge),
        Command::ChallengeCancel(cancel) => Some(cancel.challenge),
        _ => None,
    }
}

pub(super) fn is_about_a_challenge(command: &Command) -> bool {
    matches!(command, Command::ChallengePlayer(_)) || answered_by(command).is_some()
}

/// Whether the command may make a room or a match of which the socket hears nothing, or hears late.
pub(super) fn needs_listing(command: &Command, state: &SessionState) -> bool {
    match command {
        Command::RoomCreate(create) => create.days.is_some(),
        Command::RoomJoin(_) => state.hears_parked,
        Command::BotStart(start) => start.parked == Some(true),
        Command::ChallengePlayer(ask) => ask.days.is_some(),
        _ => answered_by(command).and_then(|id| state.challenges.get(id)).is_some_and(|held| held.days.is_some()),
    }
}

/// What has changed since [`Before`].
pub(super) struct Traces<'a> {
    pub before: &'a Before,
    pub state: &'a SessionState,
    pub listing: Option<&'a OwnMatches>,
}

impl Traces<'_> {
    /// The reply that the command would have had, if its effect shows.
    pub fn effect(&self, command: &Command) -> Option<Reply> {
        let me = self.state.player.id;
        match command {
            Command::RoomCreate(create) => self.of_room(create),
            Command::RoomJoin(_) => {
                self.new_match(Mode::Room, |new| new.days.is_some() && seated(new)[1] == me).map(Reply::with_match)
            }
            Command::BotStart(start) if start.parked == Some(true) => self
                .new_match(Mode::Bot, |new| new.players[Seat::One].level == Some(start.level))
                .map(Reply::with_match),
            Command::ChallengePlayer(ask) => self.of_challenge(ask),
            Command::ChallengeAccept(_) => {
                let challenge = self.answered_and_closed().filter(|challenge| challenge.to.id == me)?;
                self.match_of(challenge).map(Reply::with_match)
            }
            Command::ChallengeCancel(_) => {
                let challenge = self.answered_and_closed()?;
                let meant =
                    if challenge.to.id == me { ChallengeOutcome::Declined } else { ChallengeOutcome::Withdrawn };
                let worked = match self.state.challenges.closed(challenge.id).and_then(|closed| closed.outcome) {
                    Some(outcome) => outcome == meant,
                    None => self.match_of(challenge).is_none(),
                };
                worked.then(Reply::default)
            }
            _ => None,
        }
    }

    fn of_room(&self, create: &RoomCreate) -> Option<Reply> {
        let terms = Terms::asked_for(create.rules.as_ref(), create.days)?;
        let [earlier, open] = [self.before.listing.as_ref(), self.listing]
            .map(|listing| listing.map_or(&[][..], |listing| &listing.rooms))
            .map(|rooms| rooms.iter().filter(|room| terms.are(&room.rules, room.days)).collect::<Vec<_>>());
        if let Some(room) = open.iter().find(|room| earlier.iter().all(|old| old.code != room.code)) {
            return Some(Reply::with_code(room.code.clone()));
        }
        // Only a listed room can be joined before its host knows the code. Earlier rooms explain a match each.
        let is_hosted = |new: &MatchSummary| seated(new)[0] == self.state.player.id && terms.are(&new.rules, new.days);
        let spent = earlier.len().saturating_sub(open.len());
        let joined = self.new_matches(Mode::Room, is_hosted).get(spent).copied();
        joined.filter(|_| create.listed == Some(true)).map(Reply::with_match)
    }

    fn of_challenge(&self, ask: &ChallengePlayer) -> Option<Reply> {
        let terms = Terms::asked_for(ask.rules.as_ref(), ask.days)?;
        let players = [self.state.player.id, ask.player];
        let made = self.state.challenges.known().find(|challenge| {
            !self.before.challenges.contains(&challenge.id)
                && [challenge.from.id, challenge.to.id] == players
                && terms.are(&challenge.rules, challenge.days)
        });
        // It may have been made and accepted unseen, and a second copy would then ask again.
        made.map(|challenge| Reply::with_challenge(challenge.id))
            .or_else(|| self.new_match_between(players, &terms).map(Reply::with_match))
    }

    fn answered_and_closed(&self) -> Option<&Challenge> {
        self.before.answered.as_ref().filter(|challenge| self.state.challenges.get(challenge.id).is_none())
    }

    /// The match that came of a challenge that has closed.
    fn match_of(&self, challenge: &Challenge) -> Option<MatchId> {
        if let Some(closed) = self.state.challenges.closed(challenge.id).filter(|closed| closed.outcome.is_some()) {
            return closed.match_id;
        }
        let terms = Terms { rules: challenge.rules.clone(), days: challenge.days };
        self.new_match_between([challenge.from.id, challenge.to.id], &terms)
    }

    fn new_match_between(&self, players: [PlayerId; 2], terms: &Terms) -> Option<MatchId> {
        self.new_match(Mode::Challenge, |new| seated(new) == players && terms.are(&new.rules, new.days))
    }

    fn new_match(&self, mode: Mode, fits: impl Fn(&MatchSummary) -> bool) -> Option<MatchId> {
        self.new_matches(mode, fits).pop()
    }

    fn new_matches(&self, mode: Mode, fits: impl Fn(&MatchSummary) -> bool) -> Vec<MatchId> {
        let listed = self.listing.iter().flat_map(|listing| &listing.matches).map(|own| &own.summary);
        let unheld = listed.filter(|summary| self.state.view(summary.id).is_none());
        let all = self.state.views().iter().map(MatchView::summary).chain(unheld);
        let new = all.filter(|summary| !self.before.matches.contains(&summary.id));
        new.filter(|summary| summary.mode == mode && fits(summary)).map(|summary| summary.id).collect()
    }
}

/// What a room or a challenge offers.
struct Terms {
    rules: Rules,
    days: Option<u8>,
}

impl Terms {
    /// `None` for rules that a server refuses.
    fn asked_for(spec: Option<&RulesSpec>, days: Option<Days>) -> Option<Terms> {
        let mut rules = spec.cloned().unwrap_or_default().resolve().ok()?;
        rules.timer = rules.timer.filter(|_| days.is_none());
        Some(Terms { rules, days: days.map(Days::get) })
    }

    fn are(&self, rules: &Rules, days: Option<u8>) -> bool {
        (&self.rules, self.days) == (rules, days)
    }
}

fn seated(summary: &MatchSummary) -> [PlayerId; 2] {
    Seat::BOTH.map(|seat| summary.players[seat].player.id)
}
