//! The client crate's session against the real server.

use deepsix_client::{Cell, Error, Session, Update};
use deepsix_protocol::{
    Activity, EndReason, EventKind, Level, MatchId, ServerMessage, close,
    command::{BotStart, QueueJoin, RoomCreate, RoomJoin, Watch},
};
use deepsix_rules::{Board, Seat};

use super::relay::{Fault, Relay};
use crate::support::{client_player::*, *};

on!([sqlite, cluster]:
    every_command_works_once_though_it_or_its_answer_is_lost,
    a_restart_loses_no_event_and_repeats_none,
    the_end_of_a_match_is_fetched_after_an_absence,
    a_spectator_hears_of_a_rematch_that_began_in_its_absence,
    a_place_in_the_queue_outlasts_a_restart,
    a_revoked_token_ends_the_session,
);

async fn behind_a_relay(world: &World, user: &User) -> (Session, Relay) {
    let relay = Relay::to(world.address()).await;
    (session(relay.address, user).await, relay)
}

/// The `seq` of every event that the session gives, up to the match's end.
async fn seqs_until_the_end(session: &mut Session) -> Vec<u32> {
    let mut seqs = Vec::new();
    loop {
        if let Update::Pushed(ServerMessage::Events { events, .. }) = within("events", session.next()).await.unwrap() {
            seqs.extend(events.iter().map(|event| event.seq));
            if events.iter().any(|event| matches!(event.kind, EventKind::Ended { .. })) {
                return seqs;
            }
        }
    }
}

async fn every_command_works_once_though_it_or_its_answer_is_lost(backend: Backend) {
    let world = World::start(backend).await;
    let (mut session, relay) = behind_a_relay(&world, &world.http().guest().await).await;
    for (loss, shots) in [(Fault::LoseAnswer, "hit_streak"), (Fault::LoseCommand, "salvo_3")] {
        let mut battle = BotStart::new(Level::Easy);
        // Under `waste`, the server would accept a shot that was fired again at the next step.
        battle.rules = rules(json!({"preset": "quick_7", "shots": shots, "repeats": "waste"}));
        relay.inject(loss);
        let id = start(&mut session, battle).await;
        let mut moves = 0;
        while let Some(command) = next_command(&mut session, id).await {
            assert!(relay.has_fired());
            relay.inject(loss);
            within("a reply", session.send(command)).await.unwrap();
            moves += 1;
        }
        let view = play_out(&mut session, id).await;
        let strikes = view.events().iter().flat_map(|event| match &event.kind {
            EventKind::Fired { strikes, .. } => strikes.as_slice(),
            _ => &[],
        });
        let mine: Vec<_> = strikes.filter(|strike| strike.seat == Seat::Zero).collect();
        assert_eq!(mine.len(), moves - 1, "one strike for each move but `ready`");
        assert!(mine.iter().flat_map(|strike| &strike.shots).all(|shot| !shot.impacts.is_empty()));
    }
    assert_eq!(world.database.count("SELECT count(*) FROM matches").await, 2);

    relay.inject(Fault::LoseAnswer);
    let code = session.send(RoomCreate::new()).await.unwrap().code.unwrap();
    assert!(relay.has_fired());
    let (mut friend, relay) = behind_a_relay(&world, &world.http().guest().await).await;
    relay.inject(Fault::LoseAnswer);
    assert_eq!(start(&mut friend, RoomJoin::new(code)).await, session.next_match().await.unwrap());
    assert!(relay.has_fired());
}

async fn a_restart_loses_no_event_and_repeats_none(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"preset": "quick_7", "timer": 30})).await.started().await;
    let id: MatchId = duel.id.parse().unwrap();
    let (mut player, players_relay) = behind_a_relay(&world, &duel.seats[0].user).await;
    let (mut spectator, spectators_relay) = behind_a_relay(&world, &world.http().guest().await).await;
    spectator.send(Watch::new(id)).await.unwrap();
    duel.step(0).await;

    world.restart().await;
    duel.reconnect(&world).await;
    assert_eq!(duel.next_event().await["kind"], "resumed");
    duel.step(0).await;
    for (session, relay) in [(&mut player, players_relay), (&mut spectator, spectators_relay)] {
        relay.point_at(world.address());
        // A command waits for the session to catch up.
        within("the return", session.send(Watch::new(id))).await.unwrap();
    }
    duel.finish(0).await;

    let sunk: Board = duel.layout(1).await.ship_squares();
    for session in [&mut player, &mut spectator] {
        assert_eq!(seqs_until_the_end(session).await, Vec::from_iter(1..=duel.seq as u32));
        let view = session.view(id).unwrap();
        assert_eq!(view.verify().unwrap().winner, Some(Seat::Zero));
        assert!(sunk.squares().all(|at| view.grid(Seat::One).cell(at) == Cell::Sunk));
        assert_eq!(view.grid(Seat::Zero).afloat(), [4, 3, 2, 2]);
    }
}

async fn the_end_of_a_match_is_fetched_after_an_absence(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    let (mut session, relay) = behind_a_relay(&world, &duel.seats[0].user).await;
    let id = session.next_match().await.unwrap();

    world.restart().await;
    duel.reconnect(&world).await;
    duel.resign(1).await;
    relay.point_at(world.address());
    while within("the end", session.next()).await.is_ok() && session.view(id).unwrap().ending().is_none() {}
    let ending = session.view(id).unwrap().ending().unwrap();
    assert_eq!((ending.winner, ending.reason), (Some(Seat::Zero), EndReason::Resigned));
}

async fn a_spectator_hears_of_a_rematch_that_began_in_its_absence(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await;
    duel.resign(0).await;
    let (mut spectator, relay) = behind_a_relay(&world, &world.http().guest().await).await;
    spectator.send(Watch::new(duel.id.parse().unwrap())).await.unwrap();

    world.restart().await;
    duel.reconnect(&world).await;
    duel.act(0, json!({"type": "rematch"})).await;
    let started = duel.act(1, json!({"type": "rematch"})).await;
    relay.point_at(world.address());
    loop {
        let update = within("the rematch", spectator.next()).await.unwrap();
        if let Update::Pushed(ServerMessage::RematchStarted { rematch, .. }) = update {
            return assert_eq!(json!(rematch), started["match"]);
        }
    }
}

async fn a_place_in_the_queue_outlasts_a_restart(backend: Backend) {
    let mut world = World::start(backend).await;
    let (mut session, relay) = behind_a_relay(&world, &world.http().account("Ada").await).await;
    session.send(QueueJoin::new("salvo")).await.unwrap();

    world.restart().await;
    relay.point_at(world.address());
    let mut rival = world.account("Bo").await;
    rival.ok(json!({"type": "queue_join", "ruleset": "salvo"})).await;
    let id = within("a match", session.next_match()).await.unwrap();
    assert_eq!(rival.paired().await, id.to_string());
    while session.activity().and_then(Activity::match_id) != Some(id) {
        within("the activity", session.next()).await.unwrap();
    }
}

async fn a_revoked_token_ends_the_session(backend: Backend) {
    let world = World::start(backend).await;
    let user = world.http().guest().await;
    let mut session = session(world.address(), &user).await;
    world.http().by(&user).ok("DELETE", "/tokens/current", Value::Null).await;
    let error = within("the close", session.next_match()).await.unwrap_err();
    assert!(matches!(error, Error::Closed { code: close::POLICY, .. }), "{error}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_ticket_is_taken_again_with_the_house() {
    let mut world = World::start(Backend::Sqlite).await;
    let bot = world.bot("Robot").await.user;
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &bot).await;
    let mut ticket = QueueJoin::new("classic");
    ticket.house = Some(true);
    session.send(ticket).await.unwrap();

    world.restart().await;
    let mut elsewhere = world.connect(&bot).await;
    elsewhere.ok(json!({"type": "queue_leave"})).await;
    relay.point_at(world.address());
    let (found, ()) = tokio::join!(within("a match", session.next_match()), async {
        elsewhere.activity(Some("queue")).await;
        world.advance(5);
    });
    assert!(session.view(found.unwrap()).unwrap().player(Seat::One).level.is_some());
}
