use super::*;

on!([sqlite, postgres]: open_reports_come_first_and_close_with_an_outcome, a_moderator_judges_no_case_of_their_own);

async fn report(world: &World, by: &User, about: &User, reason: &str, match_id: Option<&str>) {
    world.http().by(by).ok("POST", "/reports", json!({"player": about.id, "reason": reason, "match": match_id})).await;
    world.advance(1);
}

fn outcome_route(report: &Value) -> String {
    format!("/admin/reports/{}/outcome", text(&report["id"]))
}

async fn open_reports_come_first_and_close_with_an_outcome(backend: Backend) {
    let world = World::start(backend).await;
    let console = world.http().by(&world.staff("Mo", Role::Moderator).await);
    let [ada, bo] = [world.http().account("Ada").await, world.http().account("Bo").await];
    let duel = world.beat(&ada, &bo, "classic").await;
    let filed = world.now();
    report(&world, &bo, &ada, "cheating", Some(&duel.id)).await;
    report(&world, &ada, &bo, "stalling", None).await;
    report(&world, &bo, &ada, "spam", None).await;
    let reports = console.get("/admin/reports").await["reports"].take();
    let player = |user: &User| json!({"id": user.id, "name": user.name, "guest": false, "bot": false});
    let oldest = json!({
        "id": reports[2]["id"], "time": filed, "player": player(&ada), "banned": false, "deleted": false, "reason": "cheating",
        "reporter": player(&bo), "match": duel.id,
    });
    assert_eq!(reports[2], oldest);

    assert_eq!(
        console.error("PUT", &outcome_route(&reports[0]), json!({"outcome": "keelhauled"})).await,
        "400 bad_request"
    );
    console.ok("PUT", &outcome_route(&reports[0]), json!({"outcome": "no_action", "reason": "banter"})).await;
    report(&world, &bo, &ada, "spam", None).await;
    let mut listed = Vec::new();
    let mut cursor = json!("");
    while let Some(next) = cursor.as_str() {
        let mut page = console.get(&format!("/admin/reports?limit=1&cursor={next}")).await;
        listed.push(json!([page["reports"][0]["reason"], page["reports"][0]["outcome"]]));
        cursor = page["next"].take();
    }
    assert_eq!(json!(listed), json!([["stalling", null], ["cheating", null], ["spam", "no_action"]]));

    console.ok("PUT", &outcome_route(&oldest), json!({"outcome": "warned"})).await;
    world.advance(DAY);
    report(&world, &bo, &ada, "spam", None).await;
    report(&world, &bo, &ada, "cheating", Some(&duel.id)).await;
    let about_ada = console.get(&format!("/admin/reports?player={}", ada.id)).await;
    assert_eq!(each(&about_ada["reports"], "outcome"), json!([null, "warned"]));
}

async fn a_moderator_judges_no_case_of_their_own(backend: Backend) {
    let world = World::start(backend).await;
    let [mo, boss] = [world.staff("Mo", Role::Moderator).await, world.staff("Boss", Role::Admin).await];
    let ada = world.http().account("Ada").await;
    let duel = world.beat(&ada, &mo, "classic").await;
    report(&world, &mo, &ada, "cheating", Some(&duel.id)).await;
    report(&world, &ada, &boss, "spam", None).await;
    report(&world, &ada, &mo, "spam", None).await;

    let [mo, boss] = [world.http().by(&mo), world.http().by(&boss)];
    assert_eq!(each(&mo.get("/admin/reports").await["reports"], "player/name"), json!(["Boss", "Ada"]));
    let reports = boss.get("/admin/reports").await["reports"].take();
    for (index, refusal) in ["403 outranked", "403 outranked", "403 own_match"].into_iter().enumerate() {
        let route = outcome_route(&reports[index]);
        assert_eq!(mo.reason("PUT", &route, json!({"outcome": "no_action"})).await, refusal);
        boss.ok("PUT", &route, json!({"outcome": "no_action"})).await;
    }
    assert_eq!(
        each(&mo.get("/admin/log?limit=3").await["entries"], "action"),
        json!(["close_report", "close_report", "set_role"])
    );

    let ban = json!({"reason": "Peeking", "refund": true});
    for (console, refunded) in [(mo, 0), (boss, 1)] {
        assert_eq!(console.ok("PUT", &player_route(&ada, "/ban"), ban.clone()).await["refund"]["players"], refunded);
    }
}
