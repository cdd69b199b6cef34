//! `deepsix admin`, beside a running server.

use super::*;

on_every_backend!(
    a_ban_closes_sockets_and_clears_the_leaderboard_until_it_is_lifted,
    a_reset_password_signs_the_account_out_everywhere,
    an_aborted_match_frees_its_players_and_changes_no_rating,
);
on!([sqlite, postgres]:
    a_player_and_the_totals_are_shown,
    reports_are_listed_newest_first,
);

async fn sign_in(world: &World, name: &str, password: &str) -> u16 {
    world.http().call("POST", "/tokens", json!({"name": name, "password": password})).await.0
}

async fn a_player_and_the_totals_are_shown(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = ranked_duel(world.address(), ["Ёжик", "Bo"]).await;
    duel.resign(duel.seat_of("Bo")).await;
    let live = Duel::in_room(&world, json!({})).await;
    let seat = duel.seat_of("Ёжик");
    let room = duel.seats[seat].ok(json!({"type": "room_create"})).await;
    let id = &duel.seats[seat].user.id;

    let time = world.now();
    let expected = json!({
        "id": id, "name": "Ёжик", "guest": false, "bot": false, "created": time, "seen": time,
        "role": "none", "banned": false, "ban_reason": null, "ban_until": null,
        "accuracy": null, "evidence": null,
        "tokens": 1, "matches": 1, "reports": 0, "activity": {"room": room["code"]}, "parked": [], "last_match": duel.id,
        "ratings": [{"ruleset": "classic", "rating": 1662.31, "games": 1, "updated": time}],
    });
    assert_eq!(admin(&world.database, &["player", "ёЖИК"]).await, expected);
    assert_eq!(admin(&world.database, &["player", id]).await, expected);
    let guest = admin(&world.database, &["player", &live.seats[0].user.name]).await;
    assert_eq!((&guest["guest"], &guest["activity"]), (&json!(true), &json!({"match": live.id})));
    let table = try_admin(&world.database, &["player", id]).await.printed();
    assert!(table.contains("name        Ёжик\n") && table.contains("classic  1662.31  1 "), "{table}");
    try_admin(&world.database, &["player", "Cy"]).await.refused(1, &["no player has the name or id \"Cy\"\n"]);

    let totals = json!({
        "accounts": 2, "guests": 2, "banned": 0, "queued": 0, "open_rooms": 1, "live_matches": 1,
        "ended_ranked_matches": 1, "ended_unranked_matches": 0, "awaiting_review": 0, "reports": 0, "servers": 1,
    });
    assert_eq!(admin(&world.database, &["totals"]).await, totals);
}

async fn a_ban_closes_sockets_and_clears_the_leaderboard_until_it_is_lifted(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = ranked_duel(world.address(), ["Ada", "Bo"]).await;
    let ada = duel.seat_of("Ada");
    let bo = duel.seat_of("Bo");
    duel.resign(bo).await;
    let user = duel.seats[ada].user.clone();
    let mut other_tab = world.connect(&user).await;
    let room = other_tab.ok(json!({"type": "room_create"})).await;
    let listed = async || {
        let board = world.http().get("/leaderboards/classic?provisional=true").await;
        each(&each(&board["entries"], "player"), "name")
    };

    assert_eq!(admin(&world.database, &["ban", "ada"]).await["banned"], true);
    assert_eq!([duel.seats[ada].closed().await, other_tab.closed().await], [1008; 2]);
    assert_eq!(listed().await, json!(["Bo"]));
    assert_eq!(world.http().by(&user).error("GET", "/me", Value::Null).await, "403 banned");
    assert_eq!(sign_in(&world, "Ada", PASSWORD).await, 403);
    assert_eq!(duel.seats[bo].outcome(json!({"type": "room_join", "code": room["code"]})).await, "not_found");

    assert_eq!(admin(&world.database, &["unban", &user.id]).await["banned"], false);
    assert_eq!(listed().await, json!(["Ada", "Bo"]));
    assert_eq!(world.connect(&user).await.welcome["activity"], Value::Null);
}

async fn a_reset_password_signs_the_account_out_everywhere(backend: Backend) {
    let world = World::start(backend).await;
    let mut ada = world.account("Ada").await;
    let guest = world.http().guest().await;

    let reset = admin(&world.database, &["reset-password", "Ada"]).await;
    assert_eq!((&reset["revoked_tokens"], ada.closed().await), (&json!(1), 1008));
    assert_eq!(world.http().by(&ada.user).error("GET", "/me", Value::Null).await, "401 unauthorized");
    assert_eq!(sign_in(&world, "Ada", PASSWORD).await, 401);
    assert_eq!(sign_in(&world, "Ada", reset["password"].as_str().unwrap()).await, 201);

    let typing = async |line: &str| {
        let file = world.database.folder.path().join("typed");
        std::fs::write(&file, line).unwrap();
        let mut command = admin_command(&world.database, &["reset-password", "Ada", "--stdin"]);
        CommandOutput::of(command.stdin(std::fs::File::open(file).unwrap())).await
    };
    assert!(!typing("\u{FEFF}a chosen one \r\n").await.printed().contains("chosen"));
    typing("short\n").await.refused(1, &["8 to 256 characters"]);
    assert_eq!(sign_in(&world, "Ada", "a chosen one ").await, 201);
    try_admin(&world.database, &["reset-password", &guest.id])
        .await
        .refused(1, &["is a guest, and guests have no password\n"]);
}

async fn an_aborted_match_frees_its_players_and_changes_no_rating(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = ranked_duel(world.address(), ["Ada", "Bo"]).await;
    duel.step(0).await;

    assert_eq!(admin(&world.database, &["abort", &duel.id]).await, json!({"match": duel.id, "aborted": true}));
    let ended = duel.next_event().await;
    let outcome = ["kind", "reason", "cause", "winner", "ratings"].map(|field| &ended[field]);
    assert_eq!(json!(outcome), json!(["ended", "aborted", "server", null, null]));
    assert_replay_verifies(&world.http(), &duel.id).await;
    assert_eq!(world.http().get("/players/Ada").await["ratings"]["classic"]["games"], 0);
    for seat in &mut duel.seats {
        seat.activity(None).await;
        seat.ok(json!({"type": "room_create"})).await;
    }

    try_admin(&world.database, &["abort", &duel.id]).await.refused(1, &["has already ended\n"]);
    try_admin(&world.database, &["abort", &duel.seats[0].user.id])
        .await
        .refused(1, &[&format!("there is no match {}\n", duel.seats[0].user.id)]);
}

async fn reports_are_listed_newest_first(backend: Backend) {
    let world = World::of_today(backend).await;
    assert_eq!(try_admin(&world.database, &["reports"]).await.printed(), "none\n");
    let duel = ranked_duel(world.address(), ["Ada", "Bo"]).await;
    let [ada, bo] = ["Ada", "Bo"].map(|name| &duel.seats[duel.seat_of(name)].user);
    world.http().by(ada).ok("POST", "/reports", json!({"player": bo.id, "reason": "cheating", "match": duel.id})).await;
    world.advance(1);
    world.http().by(bo).ok("POST", "/reports", json!({"player": ada.id, "reason": "spam"})).await;

    let ids = each(&admin(&world.database, &["reports"]).await, "id");
    let newer = json!({"id": ids[0], "outcome": null, "time": world.now(), "player": "Ada", "banned": false, "deleted": false, "reason": "spam", "reporter": "Bo", "match": null});
    let older = json!({"id": ids[1], "outcome": null, "time": world.now() - 1000, "player": "Bo", "banned": false, "deleted": false, "reason": "cheating", "reporter": "Ada", "match": duel.id});
    assert_eq!(admin(&world.database, &["reports"]).await, json!([newer, older]));
    assert_eq!(admin(&world.database, &["reports", "--limit", "1"]).await, json!([newer]));
    assert_eq!(admin(&world.database, &["reports", "--about", "bo"]).await, json!([older]));
    let long_ago = if backend == Backend::Sqlite { "0" } else { "'epoch'" };
    world.database.run(&format!("UPDATE reports SET created = {long_ago} WHERE reason = 'spam'")).await;
    assert_eq!(admin(&world.database, &["reports", "--since", "7d"]).await, json!([older]));
}
