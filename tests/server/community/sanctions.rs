//! What the console does to a player.

use super::*;

on_every_backend!(
    a_ban_says_why_hides_the_profile_and_ends_by_itself,
    a_warning_comes_until_it_is_dismissed,
    an_old_name_shows_nowhere,
    deleting_a_player_frees_their_opponent,
);
on!([sqlite, postgres]: a_reset_password_ends_every_other_way_back, a_record_holds_no_secret);

async fn with_console(backend: Backend, role: Role) -> (World, Http) {
    let world = World::start(backend).await;
    let console = world.http().by(&world.staff("Mo", role).await);
    (world, console)
}

async fn a_ban_says_why_hides_the_profile_and_ends_by_itself(backend: Backend) {
    let (world, console) = with_console(backend, Role::Moderator).await;
    let [ada, bo] = [world.http().account("Ada").await, world.http().account("Bo").await];
    let mut duel = world.beat(&ada, &bo, "classic").await;
    let route = player_route(&ada, "/ban");
    assert_eq!(console.reason("PUT", &route, json!({"reason": " "})).await, "400 text_length");
    assert_eq!(console.reason("PUT", &route, json!({"reason": "x", "until": i64::MAX})).await, "400 time_has_passed");

    let until = world.now() + DAY * 1000;
    let banned = console.ok("PUT", &route, json!({"reason": "Peeking", "until": until, "refund": true})).await;
    assert_eq!(banned["refund"], json!({"players": 1, "points": 162.31, "results_voided": 0}));
    assert_eq!(duel.seats[duel.seat_of("Ada")].closed().await, 1008);
    assert_eq!(duel.seats[duel.seat_of("Bo")].pushed("refunded").await["rating"], 1500.0);
    let http = world.http();
    for (status, refusal) in
        [http.by(&ada).call("GET", "/me", NONE).await, http.call("POST", "/tokens", credentials("Ada")).await]
    {
        assert_eq!((status, &refusal["params"]), (403, &json!({"reason": "Peeking", "until": until})));
        assert_eq!(refusal["detail"], "this player is banned until 2026-12-26 12:01 UTC: Peeking");
    }
    for rest in ["", "/matches", "/ratings/classic", "/accuracy"] {
        assert_eq!(http.error("GET", &format!("/players/Ada{rest}"), NONE).await, "404 not_found");
    }
    assert_eq!(
        console.get("/admin/players?prefix=a").await["players"][0]["ban"],
        json!({"reason": "Peeking", "until": until})
    );

    world.advance(DAY);
    eventually("the ban to end", async || http.call("GET", "/players/Ada", NONE).await.0 == 200).await;
    world.connect(&ada).await;
    let log = console.get(&format!("/admin/log?player={}", ada.id)).await["entries"].take();
    assert_eq!(each(&log, "via"), json!(["server", "console"]));
    let entry =
        ["/action", "/by/name", "/player/name", "/reason", "/time", "/details"].map(|field| log[1].pointer(field));
    assert_eq!(
        json!(entry),
        json!(["ban", "Mo", "Ada", "Peeking", until - DAY * 1000, {"until": until, "refund": true}])
    );
}

async fn a_warning_comes_until_it_is_dismissed(backend: Backend) {
    let (world, console) = with_console(backend, Role::Moderator).await;
    let mut ada = world.guest().await;
    let mut pushes = Vec::new();
    for reason in ["Stop stalling", "<b>Really</b>"] {
        console.ok("POST", &player_route(&ada.user, "/warnings"), json!({"reason": reason})).await;
        pushes.push(ada.pushed("warned").await);
    }
    assert_eq!(each(&json!(pushes), "reason"), json!(["Stop stalling", "<b>Really</b>"]));
    world.http().by(&ada.user).ok("DELETE", &format!("/me/notices?until={}", pushes[0]["time"]), NONE).await;
    assert_eq!(world.connect(&ada.user).await.pushed("warned").await, pushes[1]);
}

async fn an_old_name_shows_nowhere(backend: Backend) {
    let (world, console) = with_console(backend, Role::Moderator).await;
    let [rude, bo] = [world.http().account("Bilgerat").await, world.http().account("Bo").await];
    let mut duel = world.beat(&rude, &bo, "classic").await;
    world.http().by(&bo).ok("POST", "/reports", json!({"player": rude.id, "reason": "offensive_name"})).await;
    world.http().by(&bo).ok("PUT", &format!("/me/follows/{}", rude.id), NONE).await;
    let replay = format!("/matches/{}", duel.id);
    world.http().get(&replay).await;
    let route = player_route(&rude, "/name");
    for (name, refusal) in
        [("BO", "409 name_taken"), ("B0", "409 name_taken"), ("admin", "409 name_taken"), ("x", "400 name_length")]
    {
        assert_eq!(console.reason("PUT", &route, json!({"name": name})).await, refusal);
    }
    console.ok("POST", &player_route(&rude, "/warnings"), json!({"reason": "Your name"})).await;

    let renamed = console.ok("PUT", &route, json!({"reason": "Rude"})).await;
    let name = text(&renamed["player"]["name"]);
    let told = duel.seats[duel.seat_of("Bilgerat")].pushed("renamed").await;
    assert_eq!((text(&told["name"]), text(&told["reason"])), (name, "Rude"));
    let bos = world.http().by(&bo);
    let players_see =
        [&replay, "/players/Bo/matches", "/leaderboards/classic?provisional=true", "/me/follows", "/me/export"];
    for (http, path) in
        players_see.map(|path| (&bos, path)).into_iter().chain([(&console, "/admin/reports"), (&console, "/admin/log")])
    {
        let page = http.get(path).await.to_string();
        assert!(page.contains(name) && !page.contains("Bilgerat"), "{path}: {page}");
    }
    assert_eq!(bos.error("GET", "/players/Bilgerat", NONE).await, "404 not_found");
    assert_eq!(world.http().error("POST", "/accounts", credentials("Bilgerat")).await, "409 name_taken");
    world.http().ok("POST", "/tokens", credentials(name)).await;

    // A mistake can be undone, and the name is then theirs for good.
    console.ok("PUT", &route, json!({"name": "bilgerat"})).await;
    world.advance(31 * DAY);
    assert_eq!(world.http().error("POST", "/accounts", credentials("Bi1gerat")).await, "409 name_taken");
    world.http().account(name).await;
}

async fn deleting_a_player_frees_their_opponent(backend: Backend) {
    let (world, console) = with_console(backend, Role::Moderator).await;
    let mut duel = world.meet([world.account("Ada").await, world.account("Bo").await], "classic").await;
    let (ada, bo) = (duel.seat_of("Ada"), duel.seat_of("Bo"));
    let route = player_route(&duel.seats[ada].user, "");
    console.ok("DELETE", &route, json!({"reason": "Asked to"})).await;

    assert_eq!(duel.seats[ada].closed().await, 1008);
    assert_eq!(duel.seats[bo].event_of(&duel.id, "ended").await["cause"], "server");
    duel.seats[bo].ok(json!({"type": "room_create"})).await;
    assert_eq!(console.error("DELETE", &route, NONE).await, "404 not_found");
    assert_eq!(world.http().error("POST", "/accounts", credentials("Ada")).await, "409 name_taken");
    let log = console.get("/admin/log?limit=2").await["entries"].take();
    assert_eq!((each(&log, "action"), &log[0]["details"]), (json!(["delete", "abort"]), &json!({"name": "Ada"})));
}

async fn a_reset_password_ends_every_other_way_back(backend: Backend) {
    let (world, console) = with_console(backend, Role::Admin).await;
    let ada = world.http().account("Ada").await;
    let key = key_of(&world, &ada).await;
    let made = world.http().by(&ada).ok("POST", "/me/recovery-code", json!({"password": PASSWORD})).await;

    let reset = console.ok("POST", &player_route(&ada, "/password"), NONE).await;
    assert_eq!(world.http().by(&key).error("GET", "/me", NONE).await, "401 unauthorized");
    let recovery = json!({"name": "Ada", "code": made["code"], "new_password": PASSWORD});
    assert_eq!(world.http().error("POST", "/recoveries", recovery).await, "401 bad_credentials");
    world.http().ok("POST", "/tokens", json!({"name": "Ada", "password": reset["password"]})).await;
    assert!(!console.get("/admin/log").await.to_string().contains(text(&reset["password"])));
}

async fn a_record_holds_no_secret(backend: Backend) {
    let (world, console) = with_console(backend, Role::Moderator).await;
    let mut ended = Duel::hosted([world.account("Ada").await, world.guest().await], json!({})).await;
    ended.resign(0).await;
    let mut live = Duel::hosted(ended.seats, json!({})).await.started().await;
    live.act(0, json!({"type": "park"})).await;
    let room = live.seats[0].ok(json!({"type": "room_create"})).await;
    let [ada, guest] = live.seats.each_ref().map(|seat| &seat.user);

    let record = console.get(&player_route(ada, "")).await;
    assert_eq!((&record["matches"], each(&record["live"], "id")), (&json!(1), json!([live.id])));
    assert_eq!(each(&console.get(&player_route(ada, "/matches")).await["matches"], "id"), json!([ended.id]));
    let matches = console.get("/admin/matches").await;
    assert_eq!(matches["matches"], record["live"]);
    for typed in [&guest.name, &guest.id] {
        assert_eq!(
            each(&console.get(&format!("/admin/players?prefix={typed}")).await["players"], "player/id"),
            json!([guest.id])
        );
    }
    let seen = json!([record, matches, console.get(&format!("/matches/{}", live.id)).await]).to_string();
    for secret in ["layout", "salt", "argon2", "127.0.0.1", text(&room["code"])] {
        assert!(!seen.contains(secret), "{secret} is in {seen}");
    }
}
