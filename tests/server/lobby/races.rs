//! Each race for a player has one winner, whatever the timing.

use futures_util::future::{join, join_all};

use super::{accept, after_a_wave, cancel, casual_in, own_matches, untimed_computer};
use crate::support::{races::*, *};

on_every_backend!(
    a_ticket_wanted_by_two_queues_is_paired_once,
    accepting_against_cancelling_has_one_winner,
    two_challenges_that_cross_make_one_match,
    accepting_against_being_paired_leaves_one_match,
    matches_of_one_player_that_end_at_once_all_count,
    parking_against_the_end_leaves_nothing_parked,
);

const ROUNDS: usize = 15;

async fn live_matches(world: &World) -> i64 {
    world.database.count("SELECT count(*) FROM live_matches").await
}

/// Leaves the player with no ticket and no match.
async fn clear(world: &World, player: &mut Socket) {
    player.call(json!({"type": "queue_leave"})).await;
    for own in own_matches(world, player).await {
        player.ok(json!({"type": "resign", "match": own["id"]})).await;
    }
}

async fn a_ticket_wanted_by_two_queues_is_paired_once(backend: Backend) {
    let world = World::start(backend).await;
    let [mut wide, mut one, mut other] = [world.guest().await, world.guest().await, world.guest().await];
    // The weekly queue's matches are started by another part of the server.
    for second in ["salvo", "weekly"].repeat(ROUNDS / 3) {
        both([&mut one, &mut other], [casual_in(&["classic"]), casual_in(&[second])]).await;
        wide.ok(casual_in(&["classic", second])).await;
        let id = wide.paired().await;
        after_a_wave(&world).await;
        let activities = [world.activity_of(&one).await, world.activity_of(&other).await];
        assert_eq!(sorted(activities.iter().map(|activity| activity["kind"].as_str().unwrap())), ["match", "queue"]);
        assert!(activities.iter().any(|activity| activity["match"] == id));
        assert_eq!(live_matches(&world).await, 1);
        for player in [&mut one, &mut other] {
            clear(&world, player).await;
        }
    }
}

async fn accepting_against_cancelling_has_one_winner(backend: Backend) {
    let world = World::start(backend).await;
    let [mut ada, mut bob] = [world.guest().await, world.guest().await];
    for _ in 0..ROUNDS {
        let id = ada.challenge(&bob.user, json!({})).await;
        bob.pushed("challenged").await;
        let outcomes = both([&mut bob, &mut ada], [accept(&id), cancel(&id)]).await;
        assert_eq!(sorted(outcomes.clone()), ["not_found", "ok"]);
        let accepted = outcomes[0] == "ok";
        assert_eq!(live_matches(&world).await, i64::from(accepted));
        for socket in [&mut ada, &mut bob] {
            let closed = socket.pushed("challenge_closed").await;
            assert_eq!(
                [&closed["challenge"], &closed["outcome"]],
                [&id, &json!(if accepted { "accepted" } else { "withdrawn" })]
            );
        }
        clear(&world, &mut ada).await;
    }
}

async fn two_challenges_that_cross_make_one_match(backend: Backend) {
    let world = World::start(backend).await;
    let [mut ada, mut bob] = [world.guest().await, world.guest().await];
    let users = [ada.user.clone(), bob.user.clone()];
    for round in 0..ROUNDS {
        let terms = json!({"days": (round % 2 == 0).then_some(3)});
        let (to_bob, to_ada) = join(ada.challenge(&users[1], terms.clone()), bob.challenge(&users[0], terms)).await;
        assert_eq!(sorted(both([&mut ada, &mut bob], [accept(&to_ada), accept(&to_bob)]).await), ["not_found", "ok"]);
        assert_eq!([live_matches(&world).await, world.database.count("SELECT count(*) FROM seeks").await], [1, 0]);
        clear(&world, &mut ada).await;
    }
}

async fn accepting_against_being_paired_leaves_one_match(backend: Backend) {
    let world = World::with(backend, |settings| settings.timing.pairing = "2ms".parse().unwrap()).await;
    let [mut ada, mut bob, mut stranger] = [world.guest().await, world.guest().await, world.guest().await];
    for round in 0..ROUNDS {
        let id = ada.challenge(&bob.user, json!({})).await;
        let searcher = if round % 2 == 0 { &mut ada } else { &mut bob };
        searcher.ok(casual_in(&["classic"])).await;
        stranger.ok(casual_in(&["classic"])).await;
        // Each `ping` puts the acceptance a little later, so that the rounds fall on both sides of a wave.
        for _ in 0..round * 2 {
            bob.ok(json!({"type": "ping"})).await;
        }
        let outcome = bob.outcome(accept(&id)).await;
        after_a_wave(&world).await;
        let expected = if outcome == "ok" { ["ok", "queue"] } else { ["busy", "match"] };
        assert_eq!([&outcome, world.activity_of(&stranger).await["kind"].as_str().unwrap()], expected);
        assert_eq!(live_matches(&world).await, 1);
        assert_eq!(ada.outcome(cancel(&id)).await, if outcome == "ok" { "not_found" } else { "ok" });
        for player in [&mut stranger, &mut ada] {
            clear(&world, player).await;
        }
    }
}

async fn matches_of_one_player_that_end_at_once_all_count(backend: Backend) {
    let world = World::start(backend).await;
    let user = world.http().account("Ada").await;
    let rival = world.http().account("Bob").await;
    let mut ada = world.connect_for_parked(&user).await;
    for round in 1..=5 {
        // Two are against the same opponent, with the seats swapped, and one is rated.
        let mut duels = Vec::new();
        for pair in [[&user, &rival], [&rival, &user], [&user, &world.http().guest().await]] {
            let seats = [world.connect_for_parked(pair[0]).await, world.connect_for_parked(pair[1]).await];
            duels.push(Duel::of_days(seats, 1).await.started().await);
        }
        duels.push(world.meet([world.connect(&user).await, world.connect(&rival).await], "classic").await);
        join_all(duels.iter_mut().map(|duel| duel.resign(1 - duel.seat_of("Ada")))).await;

        for duel in &duels {
            assert_eq!(ada.event_of(&duel.id, "ended").await["winner"], duel.seat_of("Ada"));
        }
        let http = world.http().by(&user);
        assert_eq!(http.get("/me").await["activity"], Value::Null);
        assert_eq!(http.get("/players/Ada/matches").await["matches"].as_array().unwrap().len(), 4 * round);
        assert_eq!(http.get("/players/Ada").await["ratings"]["classic"]["games"], round);
        assert_eq!(world.database.count("SELECT count(*) FROM player_states WHERE parked > 0").await, 0);
    }
}

async fn parking_against_the_end_leaves_nothing_parked(backend: Backend) {
    let world = World::start(backend).await;
    let mut tab = world.guest().await;
    let mut other_tab = world.connect(&tab.user).await;
    for _ in 0..ROUNDS {
        let id = tab.start(untimed_computer()).await;
        let commands = ["park", "resign"].map(|kind| json!({"type": kind, "match": id}));
        let [parked, resigned] = both([&mut tab, &mut other_tab], commands).await;
        assert!(["ok", "wrong_phase"].contains(&&*parked) && resigned == "ok", "{parked} and {resigned}");
        assert_eq!(world.activity_of(&tab).await, Value::Null);
        assert_eq!(world.database.count("SELECT parked FROM player_states").await, 0);
    }
}
