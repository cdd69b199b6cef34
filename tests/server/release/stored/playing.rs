//! What was under way in the release goes on, and its results count.

use super::{battle::Battle, fixture::Fixture, reading::assert_page};
use crate::support::*;

on!([sqlite, postgres]:
    live_matches_are_finished_and_count_as_in_the_release,
    the_computer_plays_on,
    stored_aborts_still_cost_a_cooldown,
    the_room_is_joined,
    each_offer_is_accepted_by_the_other_seat,
    a_stored_ticket_ends_and_its_player_queues_again,
    new_ranked_play_starts_from_the_stored_ratings,
    stored_blocks_and_meetings_still_limit_play,
);

async fn live_matches_are_finished_and_count_as_in_the_release(backend: Backend) {
    assert_plays_on(&Fixture::open(backend).await).await;
}

pub async fn assert_plays_on(fixture: &Fixture) {
    fixture.finish_live_matches().await;

    // Ratings, histories, the campaign and the standings. What stayed the same matters too: nothing private came out.
    let changed = fixture.recorded("pages-after-play");
    for page in fixture.recorded("pages").as_array().unwrap() {
        let is_this_page = |later: &&Value| later["path"] == page["path"] && later["by"] == page["by"];
        assert_page(fixture, changed.as_array().unwrap().iter().find(is_this_page).unwrap_or(page)).await;
    }
    for label in fixture.matches.keys() {
        assert_verifies(&fixture.world, fixture.match_id(label)).await;
    }
    let mut campaigner = fixture.connect("campaigner").await;
    assert_eq!(campaigner.outcome(json!({"type": "campaign_start", "stage": 4})).await, "locked");
    campaigner.start(json!({"type": "campaign_start", "stage": 3})).await;
    assert_eq!(fixture.connect("daily_player").await.ok(json!({"type": "daily_start"})).await["counted"], false);
}

async fn assert_verifies(world: &World, id: &str) {
    let (code, printed) = verify(world.http().get(&format!("/matches/{id}")).await.to_string()).await;
    assert_eq!(code, 0, "{id}: {printed}");
}

async fn the_computer_plays_on(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let mut battle = fixture.rejoin("live_computer").await;
    let computers_step = |battle: &Battle| {
        battle.sockets[0].events(&battle.id).last().unwrap()["next"]["seats"][1]["step"].as_u64().unwrap()
    };
    let before = computers_step(&battle);
    let (seat, state) = battle.next_turn().await.unwrap();
    battle.fire(seat, &state, false).await;
    battle.next_turn().await.unwrap();
    assert!(computers_step(&battle) > before);
}

async fn stored_aborts_still_cost_a_cooldown(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let wait_to_queue = async |label: &str| {
        let ticket = json!({"type": "queue_join", "ruleset": "advanced", "rated": false});
        let mut socket = fixture.connect(label).await;
        let reply = socket.call(ticket).await;
        socket.ok(json!({"type": "queue_leave"})).await;
        json!([reply["type"], reply["code"], reply["retry_after_ms"]])
    };
    // Aborted 10 of its 30 seconds ago.
    assert_eq!(wait_to_queue("quitter").await, json!(["error", "cooldown", 20_000]));

    // This player's second abort of the day, so the wait doubles.
    let resign = json!({"type": "resign", "match": fixture.match_id("live_placing")});
    fixture.connect("placing_a").await.ok(resign).await;
    assert_eq!(wait_to_queue("placing_a").await, json!(["error", "cooldown", 60_000]));
    assert_eq!(wait_to_queue("placing_b").await, json!(["ok", null, null]));
}

async fn the_room_is_joined(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let host = fixture.connect("host").await;
    let code = host.welcome["activity"]["code"].as_str().unwrap();
    let room = fixture.world.http().get(&format!("/rooms/{code}")).await;
    let mut guest = fixture.world.guest().await;
    guest.ok(json!({"type": "room_join", "code": code})).await;

    let mut duel = Duel::once_paired([host, guest]).await;
    assert_eq!(duel.latest().await["rules"], room["rules"]);
    assert_eq!(duel.seats[0].user.id, fixture.user("host").id);
    let mut duel = duel.started().await;
    assert_eq!(duel.latest().await["first"], 1);
    assert_eq!(duel.finish(1).await["winner"], 1);
    assert_verifies(&fixture.world, &duel.id).await;
}

async fn each_offer_is_accepted_by_the_other_seat(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let rematch = |label: &str| json!({"type": "rematch", "match": fixture.match_id(label)});
    for seat in 0..2 {
        let earlier = format!("offered_by_seat_{seat}");
        let mut maker = fixture.connect(&format!("offer_{seat}_maker")).await;
        let mut taker = fixture.connect(&format!("offer_{seat}_taker")).await;
        assert_eq!(maker.ok(rematch(&earlier)).await.get("match"), None);
        let id = taker.start(rematch(&earlier)).await;

        let mut duel = Duel::once_paired([maker, taker]).await;
        assert_eq!(duel.id, id);
        assert_eq!(duel.latest().await["rematch_of"], fixture.match_id(&earlier));
        assert_eq!(duel.seats[seat].user.id, fixture.user(&format!("offer_{seat}_maker")).id);
        assert_eq!(duel.started().await.finish(0).await["winner"], 0);
    }
    // A rematch that the release started is still the only one.
    let named = fixture.connect("rematch_a").await.start(rematch("before_the_rematch")).await;
    assert_eq!(named, fixture.match_id("rematch_ended"));
}

async fn a_stored_ticket_ends_and_its_player_queues_again(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    for (label, ruleset, mode) in [("queued", "ten_ships", "ranked"), ("queued_guest", "salvo", "casual")] {
        let players = [fixture.connect(label).await, fixture.world.account(&format!("new_{mode}")).await];
        assert_eq!(players[0].welcome["activity"], Value::Null);
        assert_eq!(Duel::queued(players, ruleset).await.latest().await["mode"], mode);
    }
}

async fn new_ranked_play_starts_from_the_stored_ratings(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let http = fixture.world.http();
    let before = http.get("/players/veteran").await["ratings"]["classic"].take();
    let players = [fixture.connect("veteran").await, fixture.world.account("newcomer").await];
    let mut duel = Duel::queued(players, "classic").await.started().await;
    let seat = duel.seat_of("veteran");
    let change = duel.finish(seat).await["ratings"][seat].take();

    assert_eq!(change["before"], before["rating"]);
    assert!(change["after"].as_f64() > change["before"].as_f64());
    let after = http.get("/players/veteran").await["ratings"]["classic"].take();
    assert_eq!(after["rating"], change["after"]);
    assert_eq!(after["games"], before["games"].as_u64().unwrap() + 1);
    assert_eq!(http.get("/leaderboards/classic").await["entries"][0]["rating"], change["after"]);
    assert_eq!(http.get("/players/veteran/matches").await["matches"][0]["id"], duel.id);
    assert_verifies(&fixture.world, &duel.id).await;
}

async fn stored_blocks_and_meetings_still_limit_play(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let code = fixture.http_as("host").get("/me").await["activity"]["code"].take();
    assert_eq!(fixture.connect("Ёжик").await.outcome(json!({"type": "room_join", "code": code})).await, "blocked");

    // These two have had their ten rated meetings of the day.
    let players = [fixture.connect("veteran").await, fixture.connect("rival").await];
    assert_eq!(Duel::queued(players, "classic").await.latest().await["mode"], "casual");
}
