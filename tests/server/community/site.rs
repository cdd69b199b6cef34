//! The site as a whole.

use super::*;

on_every_backend!(
    an_announcement_reaches_every_socket,
    a_pause_starts_no_match_and_stops_none,
    the_console_sees_who_is_online
);
on!([sqlite, postgres]: a_days_count_outlasts_its_matches);
on!([sqlite]: the_site_describes_itself);

async fn the_site_describes_itself(backend: Backend) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "\u{FEFF}# Клуб\r\n\r\nNo <script> here\r\n").unwrap();
    let world = World::with(backend, |settings| {
        settings.site.name = "Harbour Club".into();
        settings.site.contact = Some("Room 12".into());
        settings.site.about_file = Some(file.path().into());
    })
    .await;
    let site = world.http().get("/site").await;
    let expected = ["Harbour Club", "Room 12", "<h1>Клуб</h1>\n<p>No &lt;script&gt; here</p>\n"];
    assert_eq!(["name", "contact", "about"].map(|field| text(&site[field])), expected);
}

async fn an_announcement_reaches_every_socket(backend: Backend) {
    let mut world = World::start(backend).await;
    let boss = world.staff("Boss", Role::Admin).await;
    let mut sockets = [world.guest().await, world.guest().await];
    // The clock stands still, and the second is news all the same.
    for (later, words) in [(0, "Down at nine"), (1, "Down at ten")] {
        world.http().by(&boss).ok("PUT", "/admin/announcement", json!({"text": words})).await;
        for socket in &mut sockets {
            let expected =
                json!({"type": "site", "announcement": {"text": words, "time": world.now() + later}, "paused": false});
            assert_eq!(socket.pushed("site").await, expected);
        }
    }
    world.restart().await;
    assert_eq!(world.http().get("/site").await["announcement"]["text"], "Down at ten");
    let mut newcomer = world.guest().await;
    assert_eq!(newcomer.pushed("site").await["announcement"]["text"], "Down at ten");
    admin(&world.database, &["announce", "--withdraw"]).await;
    assert_eq!(newcomer.pushed("site").await, json!({"type": "site", "paused": false}));
}

async fn a_pause_starts_no_match_and_stops_none(backend: Backend) {
    let world = World::start(backend).await;
    let boss = world.staff("Boss", Role::Admin).await;
    let mut live = Duel::in_room(&world, json!({"fleet": [1]})).await.started().await;
    let mut waiting = [world.guest().await, world.guest().await];
    world.http().by(&boss).ok("PUT", "/admin/pause", NONE).await;
    for socket in &mut waiting {
        assert_eq!(socket.pushed("site").await["paused"], true);
    }

    let room = waiting[0].ok(json!({"type": "room_create"})).await;
    for start in [
        json!({"type": "room_join", "code": room["code"]}),
        json!({"type": "bot_start", "level": "easy"}),
        json!({"type": "daily_start"}),
    ] {
        assert_eq!(waiting[1].outcome(start).await, "paused");
    }
    waiting[0].ok(json!({"type": "room_cancel"})).await;
    for socket in &mut waiting {
        socket.ok(json!({"type": "queue_join", "ruleset": "classic", "rated": false})).await;
    }
    assert_eq!(live.finish(0).await["reason"], "sunk");
    assert_eq!(world.http().by(&boss).get("/admin/matches").await["matches"], json!([]));

    world.http().by(&boss).ok("DELETE", "/admin/pause", NONE).await;
    Duel::once_paired(waiting).await;
}

async fn the_console_sees_who_is_online(backend: Backend) {
    let world = World::start(backend).await;
    let console = world.http().by(&world.staff("Mo", Role::Moderator).await);
    let sockets = [world.account("bo").await, world.account("Ada").await];
    let _second_tab = world.connect(&sockets[1].user).await;
    eventually("both to be listed", async || console.get("/admin/online").await["online"] == 2).await;
    assert_eq!(each(&console.get("/admin/online").await["players"], "name"), json!(["Ada", "bo"]));
    assert_eq!(admin(&world.database, &["online"]).await["online"], 2);
}

async fn a_days_count_outlasts_its_matches(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.retention.unranked_matches = "2d".parse().unwrap();
        settings.retention.interval = "20ms".parse().unwrap();
    })
    .await;
    let mo = world.staff("Mo", Role::Moderator).await;
    let mut duel = world.beat(&mo, &world.http().account("Ada").await, "classic").await;
    let alone = duel.seats[0].start(json!({"type": "bot_start", "level": "easy"})).await;
    duel.seats[0].ok(json!({"type": "resign", "match": alone})).await;
    Duel::in_room(&world, json!({})).await.resign(0).await;
    let today = json!({"date": "2026-12-25", "players": 4, "battles": 3});
    let days = async || world.http().by(&mo).get("/admin/days").await["days"].take();
    assert_eq!(days().await[29], today);

    world.advance(DAY);
    let counted = "SELECT count(*) FROM days_of_play WHERE battles > 0";
    eventually("the day to be counted", async || world.database.count(counted).await == 1).await;
    world.advance(2 * DAY);
    eventually("the matches to be swept", async || world.database.count("SELECT count(*) FROM matches").await == 1)
        .await;
    let days = days().await;
    assert_eq!((&days[26], &days[29]), (&today, &json!({"date": "2026-12-28", "players": 0, "battles": 0})));
}
