//! A session with several matches at once.

use deepsix_client::{Api, Connection, Session, Update};
use deepsix_protocol::{
    Activity, Level, MatchId, ServerMessage,
    command::{BotStart, Park, QueueJoin, Resign, Unwatch},
};

use super::relay::{Fault, Relay};
use crate::support::{client_player::*, *};

on!([sqlite, cluster]:
    a_parked_match_is_played_beside_another_across_a_restart,
    a_wide_ticket_outlasts_the_end_of_a_parked_match,
    only_a_session_that_asks_gets_the_matches_parked_before_it,
    a_match_that_another_socket_parks_is_still_followed,
    parking_works_though_it_or_its_answer_is_lost,
    a_battle_starts_parked_once_though_the_command_or_its_answer_is_lost,
);

async fn parked_battle(session: &mut Session) -> MatchId {
    let mut battle = BotStart::new(Level::Easy);
    battle.rules = rules(json!({"preset": "quick_7"}));
    let id = start(session, battle).await;
    within("the parking", session.send(Park::new(id))).await.unwrap();
    id
}

fn parked(session: &Session) -> Vec<MatchId> {
    session.parked().map(|view| view.id()).collect()
}

async fn a_parked_match_is_played_beside_another_across_a_restart(backend: Backend) {
    let mut world = World::start(backend).await;
    for hears_parked in [false, true] {
        let relay = Relay::to(world.address()).await;
        let mut session = session_with(relay.address, &world.http().guest().await, hears_parked).await;
        let aside = parked_battle(&mut session).await;
        make_moves(&mut session, aside, 2).await;
        let active = start(&mut session, BotStart::new(Level::Easy)).await;
        assert_eq!(within("the match", session.next_match()).await.unwrap(), active);

        world.restart().await;
        relay.point_at(world.address());
        make_moves(&mut session, active, 2).await;
        assert_eq!(parked(&session), [aside]);
        play_out(&mut session, aside).await;
        assert_eq!(parked(&session), []);
        assert_eq!(within("the match", session.next_match()).await.unwrap(), active);
    }
}

async fn a_wide_ticket_outlasts_the_end_of_a_parked_match(backend: Backend) {
    let mut world = World::start(backend).await;
    for (name, hears_parked) in [("Ada", false), ("Bo", true)] {
        let user = world.http().account(name).await;
        let relay = Relay::to(world.address()).await;
        let mut session = session_with(relay.address, &user, hears_parked).await;
        let aside = parked_battle(&mut session).await;
        let mut ticket = QueueJoin::any_of(["classic", "salvo"]);
        ticket.or_casual = Some(true);
        session.send(ticket).await.unwrap();

        world.restart().await;
        let mut elsewhere = world.connect(&user).await;
        elsewhere.ok(json!({"type": "queue_leave"})).await;
        elsewhere.ok(json!({"type": "resign", "match": aside})).await;
        relay.point_at(world.address());
        // Only a ticket with both `salvo` and `or_casual` can meet a guest there.
        let (found, rivals) = tokio::join!(within("a match", session.next_match()), async {
            elsewhere.activity(Some("queue")).await;
            world.advance(21);
            let mut rival = world.guest().await;
            rival.ok(json!({"type": "queue_join", "ruleset": "salvo", "rated": false})).await;
            (rival.paired().await, rival)
        });
        assert_eq!(found.unwrap().to_string(), rivals.0);
        assert!(session.is_parked(aside) && session.view(aside).unwrap().ending().is_some());
    }
}

async fn only_a_session_that_asks_gets_the_matches_parked_before_it(backend: Backend) {
    let world = World::start(backend).await;
    let user = world.http().guest().await;
    let mut first = session(world.address(), &user).await;
    let mut ids = [parked_battle(&mut first).await, parked_battle(&mut first).await];
    ids.sort();

    let mut plain = session(world.address(), &user).await;
    let active = start(&mut plain, BotStart::new(Level::Easy)).await;
    assert_eq!(within("the match", plain.next_match()).await.unwrap(), active);
    assert!(ids.iter().all(|&id| plain.view(id).is_none()));
    plain.send(Park::new(ids[0])).await.unwrap();
    assert_eq!(parked(&plain), [ids[0]]);
    plain.send(Resign::new(active)).await.unwrap();

    let mut asking = session_with(world.address(), &user, true).await;
    make_moves(&mut asking, ids[1], 1).await;
    while !asking.is_caught_up() {
        within("the rest", asking.next()).await.unwrap();
    }
    asking.send(Unwatch::new(ids[0])).await.unwrap();
    let mut held = parked(&asking);
    held.sort();
    assert_eq!(held, ids);

    let api = Api::new(&world.address().to_string()).unwrap().with_token(user.token.as_str());
    let (mut connection, _) = Connection::open_with_parked(&api).await.unwrap();
    let push = within("events", connection.receive()).await.unwrap();
    assert!(matches!(push, ServerMessage::Events { match_id, .. } if ids.contains(&match_id)), "{push:?}");
}

async fn a_match_that_another_socket_parks_is_still_followed(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    let mut session = session(world.address(), &duel.seats[0].user).await;
    let id = within("the match", session.next_match()).await.unwrap();

    duel.act(0, json!({"type": "park"})).await;
    while session.activity().and_then(Activity::match_id).is_some() {
        assert!(!matches!(within("the activity", session.next()).await.unwrap(), Update::CaughtUp));
    }
    next_command(&mut session, id).await.unwrap();
    assert_eq!(parked(&session), [id]);
    duel.resign(1).await;
    while session.view(id).unwrap().ending().is_none() {
        within("the end", session.next()).await.unwrap();
    }
}

async fn parking_works_though_it_or_its_answer_is_lost(backend: Backend) {
    let world = World::start(backend).await;
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &world.http().guest().await).await;
    for loss in [Fault::LoseAnswer, Fault::LoseCommand] {
        let id = start(&mut session, BotStart::new(Level::Easy)).await;
        relay.inject(loss);
        within("the parking", session.send(Park::new(id))).await.unwrap();
        assert!(relay.has_fired() && session.is_parked(id));
        make_moves(&mut session, id, 2).await;
    }
    assert_eq!((parked(&session).len(), session.activity()), (2, None));
}

async fn a_battle_starts_parked_once_though_the_command_or_its_answer_is_lost(backend: Backend) {
    let world = World::start(backend).await;
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &world.http().guest().await).await;
    let mut battle = BotStart::new(Level::Easy);
    battle.parked = Some(true);
    for (loss, started) in [Fault::LoseAnswer, Fault::LoseCommand].into_iter().zip(1..) {
        relay.inject(loss);
        let reply = within("the start", session.send(battle.clone())).await.unwrap();
        let id = reply.match_id.unwrap();
        assert!(relay.has_fired() && session.is_parked(id));
        make_moves(&mut session, id, 2).await;
        assert_eq!(world.database.count("SELECT count(*) FROM matches").await, started);
    }
}
