//! Making, finding, joining and running a tournament.

use super::*;

on_every_backend!(a_moderators_orders_are_logged_and_reach_the_entrants);
on!([sqlite, postgres]:
    a_private_one_is_found_only_by_its_link_or_code,
    there_are_caps_on_tournaments_and_on_entries,
    a_name_can_be_reported_and_replaced,
    cancelling_stops_no_battle,
);
on!([sqlite]: a_bad_form_is_refused_with_its_cause, people_and_bots_never_mix, making_them_and_guessing_codes_are_rated);

async fn ids_listed(http: Http) -> Vec<Value> {
    let listed = http.all_pages("/tournaments?limit=1", "tournaments").await.into_iter();
    listed.filter(|each| !each["organiser"].is_null()).map(|each| each["id"].clone()).collect()
}

async fn a_bad_form_is_refused_with_its_cause(backend: Backend) {
    let world = World::with(backend, |settings| settings.accounts.blocked_words = vec!["bilge".into()]).await;
    let (ada, moderator) = (world.http().account("Ada").await, world.staff("Mo", Role::Moderator).await);
    let now = world.now();
    for (user, form, expected) in [
        (&world.http().guest().await, json!({}), "403 needs_account"),
        (&ada, json!({"name": " "}), "400 text_length"),
        (&ada, json!({"name": "x".repeat(61)}), "400 text_length"),
        (&ada, json!({"name": "a\u{0}b"}), "400 text_character"),
        (&ada, json!({"name": "The B-I-L-G-E Cup"}), "400 name_word"),
        (&ada, json!({"format": "swiss"}), "400 bad_request"),
        (&ada, json!({"starts": now / 1000}), "400 bad_start"),
        (&ada, json!({"starts": now + 31 * DAY * 1000}), "400 bad_start"),
        (&ada, json!({"starts": i64::MAX}), "400 bad_start"),
        (&ada, json!({"minutes": 0}), "400 bad_minutes"),
        (&ada, json!({"minutes": 721}), "400 bad_minutes"),
        (&ada, json!({"format": "knockout", "best_of": 2}), "400 bad_best_of"),
        (&ada, json!({"rules": {"grid": 3}}), "400 grid_size"),
        (&ada, json!({"listed": true}), "403 role_needed"),
        (&ada, json!({"rated": true}), "403 role_needed"),
        (&moderator, json!({"rated": true, "rules": {"preset": "classic", "timer": 10}}), "400 not_a_ranked_set"),
    ] {
        let answer = world.http().by(user).reason("POST", "/tournaments", completed(&world, form.clone())).await;
        assert_eq!(answer, expected, "{form}");
    }
    let made = Held::by(&world, &ada, json!({"name": " <b>Кубок</b>\r\n 杯 ", "starts": now - 1000})).await.made;
    assert_eq!(json!([made["name"], made["starts"], made["minutes"]]), json!(["<b>Кубок</b> 杯", now, 60]));
}

async fn a_private_one_is_found_only_by_its_link_or_code(backend: Backend) {
    let world = World::start(backend).await;
    let listed = Held::new(&world, json!({"listed": true, "starts": world.now() + 7_200_000})).await;
    let private = Held::by(&world, &world.http().account("Ada").await, json!({})).await;
    let code = private.made["code"].as_str().unwrap().to_lowercase();
    assert_eq!(world.http().get(&format!("/tournaments/{code}")).await["tournament"], private.made);
    assert_eq!(world.http().reason("GET", "/tournaments/nowhere", Value::Null).await, "404 no_such_tournament");

    let [mut guest, mut other] = [world.guest().await, world.guest().await];
    assert_eq!(ids_listed(world.http().by(&guest.user)).await, [&*listed.id]);
    for _ in 0..2 {
        assert_eq!(guest.ok(json!({"type": "tournament_join", "tournament": code})).await["tournament"], private.id);
    }
    for user in [&guest.user, &private.organiser] {
        assert_eq!(ids_listed(world.http().by(user)).await, [&*private.id, &*listed.id]);
    }
    other.ok(private.join()).await;
    other.ok(private.leave()).await;
    assert_eq!(told(&mut other, "open", "withdrawn").await["tournament"]["players"], 1);
    other.ok(private.join()).await;

    private.start().await;
    let id = private.beat(&mut guest, &mut other).await;
    world.advance(15);
    started(&mut guest, &mut other).await;
    let lobby = world.http().get("/lobby").await;
    assert_eq!(
        json!([each(&lobby["tournaments"], "name"), lobby["matches"]]),
        json!([["Friday Cup", "Daily Arena"], []])
    );
    assert_eq!(lobby["tournaments"][0]["id"], listed.id);
    let history = format!("/players/{}/matches", guest.user.name);
    assert_eq!(world.http().get(&history).await["matches"], json!([]));
    assert_eq!(world.http().by(&guest.user).get(&history).await["matches"][0]["id"], id);

    private.order("DELETE", "").await;
    assert_eq!(ids_listed(world.http().by(&guest.user)).await, [&*listed.id, &*private.id]);
}

async fn there_are_caps_on_tournaments_and_on_entries(backend: Backend) {
    let world = World::with(backend, |settings| {
        let [one, two] = [1, 2].map(|count| count.try_into().unwrap());
        settings.limits.tournaments_per_organiser = one;
        settings.limits.tournaments_per_player = one;
        settings.limits.players_per_arena = one;
        // With the daily arena.
        settings.limits.tournaments = two;
    })
    .await;
    let arena = Held::new(&world, json!({})).await;
    let make =
        async |user: &User| world.http().by(user).reason("POST", "/tournaments", completed(&world, json!({}))).await;
    assert_eq!(make(&arena.organiser).await, "409 too_many_tournaments");
    assert_eq!(make(&world.http().account("Ada").await).await, "409 site_has_too_many_tournaments");
    let other = Held::by(&world, &world.staff("Mo", Role::Moderator).await, json!({})).await;

    let [mut entrant] = arena.guests().await;
    assert_eq!(refused(&mut world.guest().await, arena.join()).await, "tournament_full");
    assert_eq!(refused(&mut entrant, other.join()).await, "too_many_entries");
    arena.order("DELETE", "").await;
    entrant.ok(other.join()).await;
}

async fn making_them_and_guessing_codes_are_rated(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.rates.tournaments = "1/1h".parse().unwrap();
        settings.rates.code_guesses = "1/1h".parse().unwrap();
    })
    .await;
    let arena = Held::new(&world, json!({})).await;
    let http = world.http().by(&arena.organiser);
    assert_eq!(http.reason("POST", "/tournaments", completed(&world, json!({}))).await, "429 too_often");
    assert_eq!(http.reason("GET", "/tournaments/AAAAAA", Value::Null).await, "404 no_such_tournament");
    assert_eq!(http.reason("GET", "/tournaments/AAAAAB", Value::Null).await, "429 too_often");
    assert_eq!(arena.details().await["tournament"]["id"], arena.id);
}

async fn people_and_bots_never_mix(backend: Backend) {
    let world = World::start(backend).await;
    let for_people = Held::new(&world, json!({"format": "knockout"})).await;
    let for_bots = Held::by(&world, &for_people.organiser, json!({"bots": true})).await;
    let (mut one, mut other) = (for_bots.entered(world.bot("One").await).await, world.bot("Other").await);
    assert_eq!(refused(&mut other, for_people.join()).await, "only_for_people");
    assert_eq!(refused(&mut world.guest().await, for_bots.join()).await, "only_for_bots");
    other.ok(for_bots.join()).await;
    for_bots.start().await;
    met(&mut one, &mut other).await;

    let [_person, turncoat] = for_people.guests().await;
    let as_a_bot = json!({"name": "Turncoat", "password": PASSWORD, "bot": true});
    world.http().by(&turncoat.user).ok("POST", "/accounts", as_a_bot).await;
    let start = format!("{}/start", for_people.path);
    assert_eq!(
        world.http().by(&for_people.organiser).reason("POST", &start, Value::Null).await,
        "409 too_few_entrants"
    );
}

async fn cancelling_stops_no_battle(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, json!({"format": "knockout", "rules": {"preset": "quick_7"}})).await;
    let players = cup.guests().await;
    cup.start().await;
    let mut duel = Duel::once_paired(players).await.started().await;
    let stranger = world.http().by(&duel.seats[0].user);
    assert_eq!(stranger.reason("DELETE", &cup.path, Value::Null).await, "403 not_the_organiser");
    for _ in 0..2 {
        cup.order("DELETE", "").await;
    }
    told(&mut duel.seats[0], "cancelled", "active").await;
    assert_eq!(duel.finish(0).await["reason"], "sunk");
    let details = cup.details().await;
    assert_eq!(json!([details["tournament"]["state"], details["standings"][0]["trophy"]]), json!(["cancelled", null]));
    let start = format!("{}/start", cup.path);
    assert_eq!(world.http().by(&cup.organiser).reason("POST", &start, Value::Null).await, "409 tournament_over");
}

async fn a_moderators_orders_are_logged_and_reach_the_entrants(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({})).await;
    let moderator = world.http().by(&world.staff("Mo", Role::Moderator).await);
    let ([mut guest], mut ada) = (arena.guests().await, arena.account("Ada").await);
    let (change, rated) = (format!("/admin{}", arena.path), json!({"listed": true, "rated": true}));
    assert_eq!(moderator.reason("PUT", &change, rated.clone()).await, "409 guests_entered");
    moderator.ok("DELETE", &format!("{}/players/{}", arena.path, guest.user.id), Value::Null).await;
    told(&mut guest, "open", "removed").await;
    let changed = moderator.ok("PUT", &change, rated).await["tournament"].take();
    assert_eq!(json!([changed["listed"], changed["rated"]]), json!([true, true]));
    moderator.ok("POST", &format!("{}/start", arena.path), Value::Null).await;
    told(&mut ada, "running", "active").await;
    assert_eq!(moderator.reason("PUT", &change, json!({"rated": false})).await, "409 tournament_started");
    let rival = arena.entered(world.connect(&world.staff("Rival", Role::Moderator).await).await).await;
    for path in [arena.path.clone(), format!("{}/players/{}", arena.path, ada.user.id)] {
        assert_eq!(world.http().by(&rival.user).reason("DELETE", &path, Value::Null).await, "403 own_match");
    }
    moderator.ok("DELETE", &arena.path, Value::Null).await;
    told(&mut ada, "cancelled", "active").await;

    let log = moderator.get("/admin/log?limit=5").await["entries"].take();
    assert_eq!(
        each(&log, "action"),
        json!(["cancel_tournament", "set_role", "start_tournament", "change_tournament", "remove_entrant"])
    );
    assert_eq!(log[3]["details"], json!({"tournament": arena.id, "name": "Friday Cup", "listed": true, "rated": true}));
}

async fn a_name_can_be_reported_and_replaced(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({"name": "Rude"})).await;
    let (reporter, moderator) = (world.http().guest().await, world.staff("Mo", Role::Moderator).await);
    let about = |player: &User| json!({"player": player.id, "reason": "offensive_name", "tournament": arena.id});
    assert_eq!(world.http().by(&reporter).error("POST", "/reports", about(&moderator)).await, "400 bad_request");
    world.http().by(&reporter).ok("POST", "/reports", about(&arena.organiser)).await;
    world.http().by(&moderator).ok("PUT", &format!("/admin{}", arena.path), json!({"name": "Polite"})).await;
    assert_eq!(arena.details().await["tournament"]["name"], "Polite");
    let report = world.http().by(&moderator).get("/admin/reports").await["reports"][0].take();
    assert_eq!((&report["tournament"], report.get("match")), (&json!({"id": arena.id, "name": "Rude"}), None));
}
