//! Tells players and spectators what has been committed.

use std::sync::Arc;

use deepsix_protocol::{ChallengeOutcome, MatchId, Player, PlayerId, ServerMessage};
use deepsix_referee::{
    record::{Record, RecordKind},
    view::{Viewer, view},
};
use deepsix_store::{Offer, PlayerState, StoredChallenge};

use crate::bus::{Bus, Frame, Notice, OfferState, Topic, distinct};

pub fn activity_of(state: &PlayerState) -> Notice {
    Notice::Activity { version: state.version, activity: state.shown_activity() }
}

pub fn announce_activity(bus: &Bus, state: &PlayerState) {
    bus.publish(Topic::Player(state.player.id), activity_of(state));
}

pub fn announce_offer(bus: &Bus, offer: &Offer, state: OfferState) {
    let notice = Notice::Offer { match_id: offer.match_id, seat: offer.seat, state };
    bus.publish_to_players([Some(offer.from), Some(offer.to)], notice);
}

pub fn announce_lapsed(bus: &Bus, offers: &[Offer]) {
    offers.iter().for_each(|offer| announce_offer(bus, offer, OfferState::Withdrawn));
}

pub fn announce_closed(bus: &Bus, challenge: &StoredChallenge, outcome: ChallengeOutcome, match_id: Option<MatchId>) {
    let notice = Notice::ChallengeClosed { id: challenge.id, outcome, match_id };
    bus.publish_to_players(challenge.players().map(Some), notice);
}

/// The player's own challenges are withdrawn, and those made to them declined.
pub fn announce_cancelled_by(bus: &Bus, player: PlayerId, challenges: &[StoredChallenge]) {
    for challenge in challenges {
        let outcome = if challenge.from == player { ChallengeOutcome::Withdrawn } else { ChallengeOutcome::Declined };
        announce_closed(bus, challenge, outcome, None);
    }
}

pub(super) fn announce_rematch(bus: &Bus, match_id: MatchId, rematch: MatchId) {
    bus.publish(Topic::Spectators(match_id), Notice::Rematch { match_id, rematch });
}

/// Sends records to everyone who follows the match, serialising each distinct view once.
pub(super) fn announce_records(
    bus: &Bus,
    match_id: MatchId,
    people: [Option<PlayerId>; 2],
    records: &[Record],
    players: &[Player],
) {
    let Some((first, last)) = records.first().zip(records.last()) else {
        return;
    };
    let seen_by = |viewer| {
        let events = records.iter().map(|record| view(record, viewer, players)).collect();
        Arc::new(Notice::Events {
            match_id,
            people,
            first: first.seq,
            last: last.seq,
            started: records.iter().any(|record| record.kind.is_of_the_battle()),
            ended: matches!(last.kind, RecordKind::Ended(_)),
            frame: Frame::from(&ServerMessage::new_events(match_id, events)),
        })
    };
    let public = seen_by(Viewer::SPECTATOR);
    for player in distinct(people) {
        let viewer = Viewer::of(player, people);
        let has_secrets = records.iter().any(|record| viewer.sees_more_of(record));
        bus.publish(Topic::Player(player), if has_secrets { seen_by(viewer) } else { Arc::clone(&public) });
    }
    bus.publish(Topic::Spectators(match_id), public);
}
