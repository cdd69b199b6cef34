//! A plain player on the client crate.

use std::{net::SocketAddr, time::Duration};

use deepsix_client::{Api, MatchView, Owed, Session, Timing};
use deepsix_protocol::{
    Command, MatchId,
    command::{Fire, Ready},
};
use deepsix_rules::{RulesSpec, Shot};

use crate::support::*;

pub fn rules(spec: Value) -> Option<RulesSpec> {
    Some(serde_json::from_value(spec).unwrap())
}

/// A session that returns at once, and never mistakes a busy machine for a dead server.
pub async fn session(address: SocketAddr, user: &User) -> Session {
    session_with(address, user, false).await
}

pub async fn session_with(address: SocketAddr, user: &User, hears_parked: bool) -> Session {
    let mut timing = Timing::default();
    timing.first_retry = Duration::from_millis(2);
    timing.longest_retry = Duration::from_millis(20);
    timing.quiet = TIMEOUT;
    timing.answer = TIMEOUT;
    let api = Api::new(&address.to_string()).unwrap().with_token(user.token.as_str());
    if hears_parked { Session::open_with_parked(&api, timing).await } else { Session::open_with(&api, timing).await }
        .unwrap()
}

pub async fn start(session: &mut Session, command: impl Into<Command>) -> MatchId {
    within("a match", session.send(command)).await.unwrap().match_id.unwrap()
}

/// The next move that is owed, at the first open squares. `None` once the match has ended.
pub async fn next_command(session: &mut Session, id: MatchId) -> Option<Command> {
    Some(match within("a turn", session.next_move(id)).await.unwrap()? {
        Owed::Layout { .. } => Ready::new(id).into(),
        Owed::Shots { step, count, open, .. } => {
            Fire::new(id, step, open.squares().take(count).map(Shot::cannon).collect()).into()
        }
    })
}

/// Makes that many moves, or fewer if the match ends.
pub async fn make_moves(session: &mut Session, id: MatchId, count: usize) {
    for _ in 0..count {
        let Some(command) = next_command(session, id).await else { return };
        within("a reply", session.send(command)).await.unwrap();
    }
}

/// Plays to the end, and checks the match against its seals.
pub async fn play_out(session: &mut Session, id: MatchId) -> MatchView {
    make_moves(session, id, usize::MAX).await;
    let view = session.view(id).unwrap().clone();
    assert!(view.verify().unwrap().started);
    view
}
