//! A session's challenges and rooms of days, and what it does when a reply to one of them is lost.

use deepsix_client::{Error, Session, Update};
use deepsix_protocol::{
    ChallengeId, Command, Days, ErrorCode, Level, Mode, Reply, ServerMessage,
    command::{BotStart, ChallengeAccept, ChallengeCancel, ChallengePlayer, Ping, RoomCancel, RoomCreate, RoomJoin},
};

use super::relay::{Fault, Relay};
use crate::support::{client_player::*, *};

on!([sqlite, cluster]:
    a_challenge_is_told_once_and_dropped_if_it_closes_during_an_absence,
    a_challenge_is_made_and_withdrawn_once,
    a_challenge_is_accepted_once,
    a_challenge_that_is_accepted_unseen_is_not_made_again,
    a_challenge_that_is_declined_unseen_is_not_made_again,
    a_withdrawal_that_comes_too_late_is_refused,
    an_accepted_challenge_is_not_taken_for_the_answer_to_another_command,
    a_room_of_days_is_opened_joined_and_closed_once,
    a_listed_room_that_is_joined_unseen_is_not_opened_again,
);

const LOSSES: [Fault; 2] = [Fault::LoseAnswer, Fault::LoseCommand];
const PACES: [Option<Days>; 2] = [None, Some(Days::ALL[1])];

/// A session behind a relay, and another player.
struct Pair {
    user: User,
    session: Session,
    relay: Relay,
    other: Socket,
}

impl Pair {
    async fn new(world: &World, hears_parked: bool) -> Pair {
        let relay = Relay::to(world.address()).await;
        let user = world.http().guest().await;
        let session = session_with(relay.address, &user, hears_parked).await;
        Pair { user, session, relay, other: world.guest().await }
    }

    fn challenge(&self, days: Option<Days>) -> ChallengePlayer {
        let mut ask = ChallengePlayer::new(self.other.user.id.parse().unwrap());
        ask.days = days;
        ask
    }

    async fn be_challenged(&mut self, days: Option<Days>) -> ChallengeId {
        let reply = self.other.ok(json!({"type": "challenge", "player": self.session.player().id, "days": days})).await;
        let id = reply["challenge"].as_str().unwrap().parse().unwrap();
        while self.session.challenges().iter().all(|challenge| challenge.id != id) {
            within("the challenge", self.session.next()).await.unwrap();
        }
        id
    }

    async fn send(&mut self, loss: Fault, command: impl Into<Command>) -> Reply {
        self.send_while(loss, command, async |_| {}).await.unwrap()
    }

    /// The other player acts between the loss and the session's return.
    async fn send_while(
        &mut self,
        loss: Fault,
        command: impl Into<Command>,
        meanwhile: impl AsyncFnOnce(&mut Socket),
    ) -> Result<Reply, Error> {
        within("a quiet line", self.session.send(Ping::new())).await.unwrap();
        self.relay.inject(loss);
        self.relay.admit_sockets(false);
        let (reply, ()) = tokio::join!(within("a reply", self.session.send(command)), async {
            eventually("the loss", async || self.relay.has_fired()).await;
            meanwhile(&mut self.other).await;
            self.relay.admit_sockets(true);
        });
        reply
    }
}

async fn accept_the_next(socket: &mut Socket) -> String {
    let id = socket.pushed("challenged").await["challenge"]["id"].take();
    socket.start(json!({"type": "challenge_accept", "challenge": id})).await
}

async fn standing(world: &World, kind: &str) -> i64 {
    world.database.count(&format!("SELECT count(*) FROM seeks WHERE kind = '{kind}'")).await
}

async fn a_challenge_is_told_once_and_dropped_if_it_closes_during_an_absence(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut pair = Pair::new(&world, false).await;
    let [brief, lasting] = [pair.be_challenged(PACES[0]).await, pair.be_challenged(PACES[1]).await];

    world.restart().await;
    world.connect(&pair.other.user).await.ok(json!({"type": "challenge_cancel", "challenge": brief})).await;
    pair.relay.point_at(world.address());
    let first_push = loop {
        if let Update::Pushed(push) = within("the closing", pair.session.next()).await.unwrap() {
            break push;
        }
    };
    assert_eq!(first_push, ServerMessage::new_challenge_closed(brief, None, None));
    assert_eq!(Vec::from_iter(pair.session.challenges().iter().map(|challenge| challenge.id)), [lasting]);
}

async fn a_challenge_is_made_and_withdrawn_once(backend: Backend) {
    let world = World::start(backend).await;
    let mut pair = Pair::new(&world, false).await;
    for (loss, days) in LOSSES.into_iter().flat_map(|loss| PACES.map(|days| (loss, days))) {
        let id = pair.send(loss, pair.challenge(days)).await.challenge.unwrap();
        assert_eq!(pair.other.pushed("challenged").await["challenge"]["id"], json!(id));
        assert_eq!(standing(&world, "challenge").await, 1);
        pair.send(loss, ChallengeCancel::new(id)).await;
        assert_eq!(standing(&world, "challenge").await, 0);
    }
    let id = pair.be_challenged(None).await;
    pair.send(Fault::LoseAnswer, ChallengeCancel::new(id)).await;
    assert_eq!(pair.other.take("the end", |push| push["challenge"] == json!(id)).await["outcome"], "declined");
    assert_eq!(pair.session.challenges(), []);
}

async fn a_challenge_is_accepted_once(backend: Backend) {
    let world = World::start(backend).await;
    for (hears_parked, loss) in [false, true].into_iter().flat_map(|hears| LOSSES.map(|loss| (hears, loss))) {
        let mut pair = Pair::new(&world, hears_parked).await;
        // The second battle of days is like the first in all but its id.
        for days in [PACES[1], PACES[1], None] {
            let challenge = pair.be_challenged(days).await;
            let id = pair.send(loss, ChallengeAccept::new(challenge)).await.match_id.unwrap();
            assert_eq!(pair.other.pushed("challenge_closed").await["match"], json!(id));
            make_moves(&mut pair.session, id, 1).await;
            let view = pair.session.view(id).unwrap();
            assert_eq!((view.mode(), view.days()), (Mode::Challenge, days.map(Days::get)));
            assert_eq!(pair.session.is_parked(id), days.is_some());
        }
    }
}

async fn a_challenge_that_is_accepted_unseen_is_not_made_again(backend: Backend) {
    let world = World::start(backend).await;
    for days in PACES {
        let mut pair = Pair::new(&world, false).await;
        let mut started = String::new();
        let accept = async |other: &mut Socket| started = accept_the_next(other).await;
        let reply = pair.send_while(Fault::LoseAnswer, pair.challenge(days), accept).await.unwrap();
        assert_eq!(reply.match_id.unwrap().to_string(), started);
        assert_eq!(standing(&world, "challenge").await, 0);
    }
}

async fn a_challenge_that_is_declined_unseen_is_not_made_again(backend: Backend) {
    let world = World::start(backend).await;
    let mut pair = Pair::new(&world, false).await;
    let decline = async |other: &mut Socket| {
        let id = other.pushed("challenged").await["challenge"]["id"].take();
        other.ok(json!({"type": "challenge_cancel", "challenge": id})).await;
    };
    let refusal = pair.send_while(Fault::LoseAnswer, pair.challenge(None), decline).await.unwrap_err();
    assert_eq!(refusal.code(), Some(ErrorCode::Cooldown));
}

async fn a_withdrawal_that_comes_too_late_is_refused(backend: Backend) {
    let world = World::start(backend).await;
    for days in PACES {
        let mut pair = Pair::new(&world, false).await;
        let id = pair.session.send(pair.challenge(days)).await.unwrap().challenge.unwrap();
        while pair.session.challenges().is_empty() {
            within("the challenge", pair.session.next()).await.unwrap();
        }
        let accept = async |other: &mut Socket| drop(accept_the_next(other).await);
        let refusal = pair.send_while(Fault::LoseCommand, ChallengeCancel::new(id), accept).await.unwrap_err();
        assert_eq!(refusal.code(), Some(ErrorCode::NotFound));
    }
}

async fn an_accepted_challenge_is_not_taken_for_the_answer_to_another_command(backend: Backend) {
    let world = World::start(backend).await;
    let mut pair = Pair::new(&world, false).await;
    pair.session.send(pair.challenge(None)).await.unwrap();
    let accept = async |other: &mut Socket| drop(accept_the_next(other).await);
    let refusal = pair.send_while(Fault::LoseCommand, BotStart::new(Level::Easy), accept).await.unwrap_err();
    assert_eq!(refusal.code(), Some(ErrorCode::Busy));
}

async fn a_room_of_days_is_opened_joined_and_closed_once(backend: Backend) {
    let world = World::start(backend).await;
    let mut room = RoomCreate::new();
    room.days = PACES[1];
    for (hears_parked, loss) in [false, true].into_iter().flat_map(|hears| LOSSES.map(|loss| (hears, loss))) {
        let mut pair = Pair::new(&world, hears_parked).await;
        let mut codes = vec![pair.send(loss, room.clone()).await.code.unwrap()];
        // A room of days gives way to an ordinary one, and beside that another leaves no trace in the activity.
        codes.extend(pair.send(loss, RoomCreate::new()).await.code);
        codes.extend(pair.send(loss, room.clone()).await.code);
        assert_eq!(standing(&world, "room").await, 3);
        for code in codes {
            let mut cancel = RoomCancel::new();
            cancel.code = Some(code);
            pair.send(loss, cancel).await;
        }
        assert_eq!(standing(&world, "room").await, 0);

        let code = pair.other.ok(json!({"type": "room_create", "days": 1})).await["code"].take();
        let id = pair.send(loss, RoomJoin::new(code.as_str().unwrap())).await.match_id.unwrap();
        make_moves(&mut pair.session, id, 1).await;
        assert_eq!(pair.session.is_parked(id), hears_parked);
    }
}

async fn a_listed_room_that_is_joined_unseen_is_not_opened_again(backend: Backend) {
    let world = World::start(backend).await;
    for days in PACES {
        let mut pair = Pair::new(&world, false).await;
        // The lobby shows a room only while its host is online.
        let _elsewhere = world.connect(&pair.user).await;
        let mut room = RoomCreate::new();
        (room.listed, room.days) = (Some(true), days);
        let mut started = String::new();
        let join = async |other: &mut Socket| {
            let mut code = Value::Null;
            eventually("the room", async || {
                world.advance(3);
                code = world.http().get("/lobby").await["rooms"][0]["code"].clone();
                !code.is_null()
            })
            .await;
            started = other.start(json!({"type": "room_join", "code": code})).await;
        };
        let reply = pair.send_while(Fault::LoseAnswer, room, join).await.unwrap();
        assert_eq!(reply.match_id.unwrap().to_string(), started);
        assert_eq!(standing(&world, "room").await, 0);
    }
}
