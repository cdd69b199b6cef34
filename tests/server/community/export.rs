use super::*;

on!([sqlite, postgres]: an_export_has_all_that_is_the_players_and_nothing_else);
on!([sqlite]: no_table_about_a_player_is_forgotten, a_long_export_is_whole);

async fn an_export_has_all_that_is_the_players_and_nothing_else(backend: Backend) {
    let world = World::start(backend).await;
    let console = world.http().by(&world.staff("Mo", Role::Moderator).await);
    let [ada, bo, cy] =
        [world.http().account("Ada").await, world.http().account("Bo").await, world.http().account("Cy").await];
    let [adas, cys] = [world.http().by(&ada), world.http().by(&cy)];
    let ended = world.beat(&ada, &bo, "classic").await;
    let mut live = Duel::hosted(ended.seats, json!({})).await.started().await;
    let seat = live.seat_of("Ada");
    live.act(seat, json!({"type": "park"})).await;
    let room = live.seats[seat].ok(json!({"type": "room_create"})).await;
    let key = key_of(&world, &ada).await;
    let recovery = adas.ok("POST", "/me/recovery-code", json!({"password": PASSWORD})).await;
    adas.ok("PUT", &format!("/me/follows/{}", bo.id), NONE).await;
    adas.ok("POST", "/reports", json!({"player": bo.id, "reason": "stalling"})).await;
    cys.ok("PUT", &format!("/me/blocks/{}", ada.id), NONE).await;
    cys.ok("POST", "/reports", json!({"player": ada.id, "reason": "spam"})).await;
    let closing = format!(
        "/admin/reports/{}/outcome",
        text(&console.get(&format!("/admin/reports?player={}", ada.id)).await["reports"][0]["id"])
    );
    console.ok("PUT", &closing, json!({"outcome": "warned", "reason": "Cy"})).await;
    cys.ok("POST", "/reports", json!({"player": ada.id, "reason": "stalling"})).await;
    console.ok("POST", &player_route(&ada, "/warnings"), json!({"reason": "Be kind"})).await;

    let export = adas.get("/me/export").await;
    let picked = [
        "/player/name",
        "/account/0/has_recovery_code",
        "/ratings/0/wins",
        "/follows/0/name",
        "/reports_made/0/reason",
        "/reports",
        "/notices/0/reason",
        "/moderation_log/0/action",
        "/seeks/0/kind",
        "/matches/0/match/id",
        "/live_matches/0/match/id",
    ];
    let expected = json!(["Ada", true, 1, "Bo", "stalling", [{"reason": "spam", "outcome": "warned"}], "Be kind", "warn", "room", ended.id, live.id]);
    assert_eq!(json!(picked.map(|pointer| export.pointer(pointer))), expected);
    assert!(each(&export["tokens"], "key_name").as_array().unwrap().contains(&json!("a key")));
    assert_eq!(verify(export["matches"][0].to_string()).await.0, 0);

    let file = export.to_string();
    let hashes: Vec<Vec<u8>> = world.database.column("SELECT hash FROM tokens").await;
    let hashes: Vec<_> = hashes.iter().map(hex::encode).collect();
    let private = [
        "argon2",
        "origin",
        "\"Mo\"",
        "\"Cy\"",
        &cy.id,
        &ada.token,
        &key.token,
        text(&recovery["code"]),
        text(&room["code"]),
    ];
    for secret in private.into_iter().chain(hashes.iter().map(String::as_str)) {
        assert!(!file.contains(secret), "{secret}");
    }
    assert!(!export["live_matches"].to_string().contains("layout"));

    let from_shell: Value =
        serde_json::from_str(&try_admin(&world.database, &["export", "ada"]).await.printed()).unwrap();
    assert_eq!(from_shell["matches"], export["matches"]);
    assert_eq!(each(&from_shell["moderation_log"], "action"), json!(["warn", "export"]));
}

async fn no_table_about_a_player_is_forgotten(backend: Backend) {
    let world = World::start(backend).await;
    let export = world.http().by(&world.http().guest().await).get("/me/export").await;
    let sql = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'player' ORDER BY 1";
    let mut tables: Vec<String> = world.database.column(sql).await;
    tables.retain(|table| export.get(table).is_none());
    // These are in `matches`, `live_matches` and `account`, or are worked out from the name.
    assert_eq!(tables, ["accounts_without_skeletons", "history", "participants", "player_states", "skeletons"]);
}

async fn a_long_export_is_whole(backend: Backend) {
    let world = World::start(backend).await;
    let mut ada = world.guest().await;
    for _ in 0..21 {
        let id = ada.start(json!({"type": "bot_start", "level": "easy"})).await;
        ada.ok(json!({"type": "resign", "match": id})).await;
    }
    let numbers = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2001)";
    world
        .database
        .run(&format!(
            "{numbers} INSERT INTO notices (player, created, kind) SELECT id, n, 'warned' FROM players, numbers"
        ))
        .await;
    let export = world.http().by(&ada.user).get("/me/export").await;
    assert_eq!(each(&export["notices"], "created"), json!(Vec::from_iter(1..=2001)));
    assert_eq!(export["matches"].as_array().unwrap().len(), 21);
}
