//! The one door from stored records to what a client sees.

use deepsix_protocol::{
    Event, EventKind, Level, MatchId, Next, Player, PlayerId, RatingChange, Scoring, SeatedPlayer, UnixMs,
    http::MatchSummary,
};
use deepsix_rules::{BattleEvent, Seat};
use uuid::Uuid;

use crate::{
    Occupant, Setup,
    ratings::{shown, two_decimals},
    record::{Ending, Record, RecordKind},
};

/// Whose secrets a viewer may see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewer {
    pub holds: [bool; 2],
}

impl Viewer {
    pub const SPECTATOR: Viewer = Viewer { holds: [false; 2] };

    pub fn of(player: PlayerId, people: [Option<PlayerId>; 2]) -> Viewer {
        Viewer { holds: people.map(|person| person == Some(player)) }
    }

    /// Whether this viewer sees more of the record than a spectator does.
    pub fn sees_more_of(self, record: &Record) -> bool {
        match record.kind {
            RecordKind::Created(ref setup) => self.scoring_in(setup).is_some(),
            RecordKind::Sealed { seat, .. } | RecordKind::Played { event: BattleEvent::Locked { seat, .. }, .. } => {
                self.holds[seat]
            }
            _ => false,
        }
    }

    fn scoring_in(self, setup: &Setup) -> Option<Scoring> {
        Some(setup.scoring?[Seat::BOTH.into_iter().find(|&seat| self.holds[seat])?])
    }
}

/// The player's seat, or the first if they hold both.
pub fn seat_of(player: PlayerId, people: [Option<PlayerId>; 2]) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|&seat| people[seat] == Some(player))
}

/// The record as `viewer` may see it. `players` supplies the names, which only `created` has.
pub fn view(record: &Record, viewer: Viewer, players: &[Player]) -> Event {
    let kind = match &record.kind {
        RecordKind::Created(setup) => created(setup, record.time, viewer, players),
        RecordKind::Sealed { seat, commitment, secret } => {
            let (layout, salt) = viewer.holds[*seat].then(|| (secret.layout.clone(), secret.salt)).unzip();
            EventKind::new_sealed(*seat, *commitment, layout, salt)
        }
        RecordKind::Started { first, seats, deadline } => EventKind::new_started(*first, Next::new(*seats, *deadline)),
        RecordKind::Played { event, deadline } => EventKind::from_battle(event, *deadline, viewer.holds),
        RecordKind::Resumed { seats, deadline } => {
            EventKind::new_resumed(*deadline, seats.map(|seats| Next::new(seats, Some(*deadline))))
        }
        RecordKind::Seated { seat, seats, deadline } => {
            EventKind::new_seated(*seat, Next::new(*seats, Some(*deadline)))
        }
        RecordKind::Ended(ending) => {
            let reveal = ending.reveal.clone().map_or([None, None], |both| both.map(Some));
            EventKind::new_ended(ending.winner, ending.reason, ending.cause, Box::new(reveal), rating_changes(ending))
        }
    };
    Event::new(record.seq, record.time, kind)
}

fn created(setup: &Setup, time: UnixMs, viewer: Viewer, players: &[Player]) -> EventKind {
    let mut kind = EventKind::new_created(
        Box::new(seated_players(setup, time, players)),
        setup.rules.clone(),
        setup.mode,
        setup.ruleset.clone(),
        setup.ready_by,
        setup.title.clone(),
        setup.rematch_of,
    );
    if let EventKind::Created { title_id, practice, unrated, scoring, days, tournament, .. } = &mut kind {
        title_id.clone_from(&setup.title_id);
        *practice = setup.practice.then_some(true);
        *unrated = setup.unrated;
        *scoring = viewer.scoring_in(setup);
        *days = setup.terms.pace.days;
        *tournament = setup.tournament;
    }
    kind
}

/// A match at a glance, from its first record and its latest. `None` if `first` is not a match's first.
pub fn summarise(id: MatchId, first: &Record, last: &Record, players: &[Player]) -> Option<MatchSummary> {
    let RecordKind::Created(setup) = &first.kind else {
        return None;
    };
    let seated = seated_players(setup, first.time, players);
    let mut summary = MatchSummary::new(id, setup.mode, setup.ruleset.clone(), setup.rules.clone(), seated, first.time);
    summary.practice = setup.practice.then_some(true);
    summary.unrated = setup.unrated;
    summary.days = setup.terms.pace.days;
    summary.tournament = setup.tournament;
    if let RecordKind::Ended(ending) = &last.kind {
        summary.ended = Some(last.time);
        summary.winner = Some(ending.winner);
        summary.reason = Some(ending.reason);
        summary.ratings = rating_changes(ending);
    }
    Some(summary)
}

fn seated_players(setup: &Setup, created: UnixMs, players: &[Player]) -> [SeatedPlayer; 2] {
    Seat::BOTH.map(|seat| {
        let mut seated = SeatedPlayer::new(match setup.occupants[seat] {
            Occupant::Computer(level) => computer(level),
            Occupant::Person(id) => player_among(players, id),
        });
        if let Some(ratings) = &setup.ratings {
            let rating = shown(&ratings[seat], created);
            seated.rating = Some(rating.rating);
            seated.provisional = Some(rating.provisional);
        }
        seated.level = setup.occupants[seat].level();
        seated
    })
}

/// One who is not among them has been deleted, and has no name.
pub fn player_among(players: &[Player], id: PlayerId) -> Player {
    players.iter().find(|player| player.id == id).cloned().unwrap_or_else(|| deleted(id))
}

pub fn deleted(id: PlayerId) -> Player {
    Player::new(id, String::new(), false, false)
}

/// No account can take its name, which has a space.
fn computer(level: Level) -> Player {
    let id = Uuid::from_u128(0xdee6_0000_0000_4000_8000_0000_0000_0000 + level as u128);
    Player::new(PlayerId(id), format!("Computer ({level})"), false, true)
}

fn rating_changes(ending: &Ending) -> Option<[RatingChange; 2]> {
    let [before, after] = ending.ratings?;
    Some(Seat::BOTH.map(|seat| RatingChange::new(two_decimals(before[seat].rating), two_decimals(after[seat].rating))))
}
