//! The queues, ratings, profiles and leaderboards.

use crate::support::*;

on_every_backend!(
    every_ranked_set_plays_to_a_rating_and_a_replay_that_verifies,
    guests_play_casual_and_the_queues_stay_apart,
    a_ticket_ends_with_the_last_socket,
    bot_accounts_have_a_ladder_of_their_own,
    history_is_paged_and_shows_others_only_ranked_matches,
    leaderboards_page_in_order_and_leave_out_provisional_ratings,
);

async fn every_ranked_set_plays_to_a_rating_and_a_replay_that_verifies(backend: Backend) {
    let world = World::start(backend).await;
    let mut players = [world.account("Ada").await, world.account("Bo").await];
    for ruleset in ["classic", "ten_ships", "salvo", "advanced"] {
        let mut duel = Duel::queued(players, ruleset).await;
        let created = duel.latest().await;
        assert_eq!((&created["mode"], &created["ruleset"]), (&json!("ranked"), &json!(ruleset)));
        assert_eq!(created["deadline"], world.now() + 90_000);
        assert_eq!(
            (&created["players"][1]["rating"], &created["players"][1]["provisional"]),
            (&json!(1500.0), &json!(true))
        );

        let mut duel = duel.started().await;
        let ended = duel.finish(1).await;
        assert_eq!((&ended["winner"], &ended["reason"]), (&json!(1), &json!("sunk")));
        assert_eq!(
            ended["ratings"],
            json!([{"before": 1500.0, "after": 1337.69}, {"before": 1500.0, "after": 1662.31}])
        );
        assert_eq!(ended["reveal"][0]["layout"], json!(duel.layout(0).await));

        let winner = &duel.seats[1].user;
        let profile = world.http().get(&format!("/players/{}", winner.name.to_uppercase())).await;
        assert_eq!(
            profile["ratings"][ruleset],
            json!({"rating": 1662.31, "deviation": 290.32, "games": 1, "provisional": true})
        );
        assert_eq!(profile["ratings"].as_object().unwrap().len(), 4);
        let graph = world.http().get(&format!("/players/{}/ratings/{ruleset}", winner.name)).await;
        assert_eq!(graph["points"], json!([{"time": ended["time"], "rating": 1662.31, "match": duel.id}]));
        let me = world.http().by(winner).get("/me").await;
        assert_eq!((&me["activity"], &me["last_match"]), (&Value::Null, &json!(duel.id)));

        let (code, printed) = verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await;
        assert_eq!(code, 0, "{printed}");
        assert!(printed.contains(duel.seats[1].event(&duel.id, 2).await["commitment"].as_str().unwrap()));
        players = duel.seats;
    }
}

async fn guests_play_casual_and_the_queues_stay_apart(backend: Backend) {
    let world = World::start(backend).await;
    let mut rated = world.account("Ada").await;
    let mut other_set = world.guest().await;
    let mut guest = world.guest().await;
    assert_eq!(guest.outcome(json!({"type": "queue_join", "ruleset": "classic"})).await, "account_required");
    assert_eq!(rated.outcome(json!({"type": "queue_join", "ruleset": "boxed"})).await, "bad_rules");
    rated.ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    other_set.ok(json!({"type": "queue_join", "ruleset": "salvo", "rated": false})).await;
    let ticket =
        json!({"kind": "queue", "ruleset": "classic", "rulesets": ["classic"], "rated": true, "since": world.now()});
    assert_eq!(rated.activity(Some("queue")).await, ticket);
    assert_eq!(rated.outcome(json!({"type": "room_create"})).await, "busy");

    let mut duel = Duel::queued([guest, world.guest().await], "classic").await.started().await;
    assert_eq!(duel.seats[0].event(&duel.id, 1).await["mode"], "casual");
    assert_eq!(duel.outcome(0, json!({"type": "queue_leave"})).await, "busy");
    assert_eq!(duel.resign(0).await["ratings"], Value::Null);

    assert_eq!(world.http().by(&rated.user).get("/me").await["activity"], ticket);
    for _ in 0..2 {
        rated.ok(json!({"type": "queue_leave"})).await;
    }
    rated.activity(None).await;
}

async fn a_ticket_ends_with_the_last_socket(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut first = world.account("Ada").await;
    let user = first.user.clone();
    let second = world.connect(&first.user).await;
    first.ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    drop(first);
    let mut rival = world.account("Bo").await;
    rival.ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    let mut duel = Duel::once_paired([second, rival]).await;
    duel.resign(0).await;

    let seat = duel.seat_of("Ada");
    duel.seats[seat].ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    drop(duel);
    eventually("the ticket to end", async || world.http().by(&user).get("/me").await["activity"].is_null()).await;

    let mut socket = world.connect(&user).await;
    socket.ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    world.restart().await;
    assert_eq!(world.connect(&user).await.welcome["activity"], Value::Null);
}

async fn bot_accounts_have_a_ladder_of_their_own(backend: Backend) {
    let world = World::start(backend).await;
    let mut person = world.account("Ada").await;
    person.ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    let bot = async |name: &str| {
        let session =
            world.http().ok("POST", "/accounts", json!({"name": name, "password": PASSWORD, "bot": true})).await;
        assert_eq!(session["player"]["bot"], true);
        world.connect(&User::of(&session)).await
    };
    let mut duel = Duel::queued([bot("R2").await, bot("D2").await], "classic").await.started().await;
    duel.resign(duel.seat_of("D2")).await;

    assert_eq!(world.http().get("/leaderboards/classic?provisional=true").await["entries"], json!([]));
    let ladder = world.http().get("/leaderboards/classic?provisional=true&bots=true").await;
    assert_eq!((&ladder["entries"][0]["player"]["name"], &ladder["entries"][1]["rank"]), (&json!("R2"), &json!(2)));
}

async fn history_is_paged_and_shows_others_only_ranked_matches(backend: Backend) {
    let world = World::start(backend).await;
    let mut players = [world.account("Ada").await, world.account("Bo").await];
    let mut ids = Vec::new();
    let ada = world.http().by(&players[0].user);
    for ranked in [true, false, true] {
        let duel = if ranked { Duel::queued(players, "classic").await } else { Duel::hosted(players, json!({})).await };
        let mut duel = duel.started().await;
        duel.resign(0).await;
        world.advance(1);
        ids.insert(0, json!(duel.id));
        players = duel.seats;
    }
    let ids_on =
        |page: &Value| page["matches"].as_array().unwrap().iter().map(|each| each["id"].clone()).collect::<Vec<_>>();

    let public = world.http().get("/players/ada/matches").await;
    assert_eq!((ids_on(&public), &public["next"]), (vec![ids[0].clone(), ids[2].clone()], &Value::Null));
    assert_eq!(
        public["matches"][0],
        world.http().get(&format!("/matches/{}", ids[0].as_str().unwrap())).await["match"]
    );
    let first = ada.get("/players/ada/matches?limit=2").await;
    let second = ada.get(&format!("/players/ada/matches?limit=2&cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(([ids_on(&first), ids_on(&second)].concat(), &second["next"]), (ids, &Value::Null));
}

async fn leaderboards_page_in_order_and_leave_out_provisional_ratings(backend: Backend) {
    let world = World::start(backend).await;
    let mut players = [world.account("Ada").await, world.account("Bo").await];
    // Taking turns to win keeps the two close, which settles their ratings soonest.
    for round in 0..15 {
        let mut duel = Duel::queued(players, "salvo").await.started().await;
        duel.resign(duel.seat_of(["Bo", "Ada"][round % 2])).await;
        players = duel.seats;
    }
    Duel::queued([world.account("Cy").await, world.account("Di").await], "salvo").await.started().await.resign(0).await;

    let mut all = Vec::new();
    let mut query = String::new();
    loop {
        let page = world.http().get(&format!("/leaderboards/salvo?provisional=true&limit=3{query}")).await;
        all.extend(
            page["entries"]
                .as_array()
                .unwrap()
                .iter()
                .map(|entry| (entry["rank"].as_u64().unwrap(), entry["rating"].as_f64().unwrap())),
        );
        let Some(next) = page["next"].as_str() else { break };
        query = format!("&cursor={next}");
    }
    assert!(all.iter().map(|(rank, _)| *rank).eq(1..=4) && all.is_sorted_by(|a, b| a.1 >= b.1), "{all:?}");

    let settled = world.http().get("/leaderboards/salvo").await["entries"].take();
    assert_eq!(
        (settled.as_array().unwrap().len(), &settled[0]["player"]["name"], &settled[0]["games"]),
        (2, &json!("Ada"), &json!(15))
    );
    world.advance(400 * 86_400);
    assert_eq!(world.http().get("/leaderboards/salvo").await["entries"], json!([]));
    assert_eq!(world.http().get("/players/Ada").await["ratings"]["salvo"]["provisional"], true);
}
