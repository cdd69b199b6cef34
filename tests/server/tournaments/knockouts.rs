use super::*;

on_every_backend!(a_bracket_of_five_runs_from_its_draw_to_its_podium, the_absent_forfeit_but_not_for_an_outage);
on!([sqlite, postgres]:
    a_tie_of_three_alternates_its_opener_and_replays_an_abort,
    nothing_stalls_a_bracket,
    one_who_withdraws_finishes_their_battle_and_forfeits,
);
on!([sqlite]:
    one_who_is_not_ready_forfeits,
    a_block_stops_only_the_phrases,
    a_pause_of_the_site_holds_the_bracket,
    a_final_that_is_won_stays_won,
    a_stranger_who_keeps_leaving_holds_up_no_forfeit,
);

fn knockout() -> Value {
    json!({"format": "knockout"})
}

/// Each tie's seeds, winner and how it was decided, by round.
fn outline(details: &Value) -> Value {
    let tie = |tie: &Value| json!([tie["seeds"], tie["winner"], tie["decided_by"]]);
    let ties = |round: &Value| round.as_array().unwrap().iter().map(tie).collect::<Value>();
    details["rounds"].as_array().unwrap().iter().map(ties).collect()
}

/// Closes the socket, and waits until the server has seen it go.
async fn go_offline(world: &World, mut socket: Socket, watcher: &User) -> User {
    let http = world.http().by(watcher);
    http.ok("PUT", &format!("/me/follows/{}", socket.user.id), Value::Null).await;
    socket.stream.close(None).await.unwrap();
    eventually("the socket to go", async || {
        items(&http.get("/me/follows").await["players"]).iter().all(|followed| followed["online"] == false)
    })
    .await;
    socket.user
}

async fn a_bracket_of_five_runs_from_its_draw_to_its_podium(backend: Backend) {
    let world = World::start(backend).await;
    let (best, worst) = (world.http().account("Best").await, world.http().account("Worst").await);
    world.beat(&best, &worst, "classic").await;
    let cup = Held::new(&world, json!({"format": "knockout", "listed": true, "rules": {"preset": "quick_7"}})).await;
    let mut fifth = cup.entered(world.connect(&worst).await).await;
    let (mut second, mut third, mut fourth) =
        (cup.account("Bo").await, cup.account("Cy").await, cup.account("Di").await);
    let mut first = cup.entered(world.connect(&best).await).await;
    assert_eq!(cup.details().await.get("rounds"), None);
    cup.start().await;
    assert_eq!(refused(&mut world.guest().await, cup.join()).await, "tournament_started");

    // A semi-final doesn't wait for the first round.
    let semi_final = cup.beat(&mut third, &mut second).await;
    told(&mut second, "running", "eliminated").await;
    cup.beat(&mut fifth, &mut fourth).await;
    cup.beat(&mut first, &mut fifth).await;
    let mut the_final = Duel::once_paired([first, third]).await.started().await;
    assert_eq!(world.http().get("/lobby").await["matches"][0]["tournament"], cup.id);
    assert_eq!(the_final.finish(1).await["reason"], "sunk");
    told(&mut the_final.seats[0], "finished", "eliminated").await;
    told(&mut the_final.seats[1], "finished", "active").await;
    told(&mut fourth, "finished", "eliminated").await;

    let details = cup.details().await;
    let rounds = json!([
        [[[1, null], 0, "bye"], [[4, 5], 1, "battles"], [[2, null], 0, "bye"], [[3, null], 0, "bye"]],
        [[[1, 5], 0, "battles"], [[2, 3], 1, "battles"]],
        [[[1, 3], 1, "battles"]],
    ]);
    assert_eq!(outline(&details), rounds);
    assert_eq!(details["rounds"][1][1]["matches"], json!([semi_final]));
    let table = json!([[1, "Cy", 2, 2], [2, "Best", 1, 2], [3, "Bo", 0, 1], [3, "Worst", 1, 2], [5, "Di", 0, 1]]);
    assert_eq!(cup.table().await, table);
    for (name, ranks) in [("Cy", json!([1])), ("Worst", json!([3])), ("Di", json!([]))] {
        assert_eq!(each(&world.http().get(&format!("/players/{name}")).await["trophies"], "rank"), ranks);
    }
}

async fn the_absent_forfeit_but_not_for_an_outage(backend: Backend) {
    let mut world = World::start(backend).await;
    let cup = Held::new(&world, knockout()).await;
    let [first, second, third, fourth] = cup.guests().await;
    let (organiser, made, stays) = (cup.organiser.clone(), cup.made.clone(), fourth.user.clone());
    for socket in [first, second, third] {
        go_offline(&world, socket, &organiser).await;
    }
    cup.start().await;
    let has_deadline =
        |deadline: i64| move |details: &Value| each(&details["rounds"][0], "deadline") == json!([deadline, deadline]);
    cup.once("the deadlines", has_deadline(world.now() + 180_000)).await;

    world.stop().await;
    world.advance(10 * MINUTE);
    world.resume().await;
    let mut fourth = world.connect(&stays).await;
    told(&mut fourth, "running", "active").await;
    let cup = Held::found(&world, &organiser, made);
    cup.once("new deadlines", has_deadline(world.now() + 180_000)).await;
    // In a cluster a tournament may still change hands as the nodes find each other, which forgives an absence again.
    let mut details = Value::Null;
    eventually("the forfeits", async || {
        a_round_has_passed(&world, &organiser).await;
        world.advance(3 * MINUTE);
        details = cup.details().await;
        details["tournament"]["state"] == "finished"
    })
    .await;
    assert_eq!(outline(&details), json!([[[[1, 4], 1, "forfeit"], [[2, 3], 0, "seed"]], [[[4, 2], 0, "forfeit"]]]));
    assert_eq!(
        json!([details["matches"], each(&details["standings"], "trophy")]),
        json!([[], [true, null, null, null]])
    );
}

async fn a_tie_of_three_alternates_its_opener_and_replays_an_abort(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, json!({"format": "knockout", "best_of": 3})).await;
    let [mut first, mut second] = cup.guests().await;
    cup.start().await;
    let mut played = vec![cup.beat(&mut first, &mut second).await];
    played.push(started(&mut first, &mut second).await);
    world.moderation().await.abort_match(&by_shell(), played[1].parse().unwrap()).await.unwrap();
    played.push(cup.beat(&mut second, &mut first).await);
    played.push(cup.beat(&mut second, &mut first).await);

    let tie = cup.finished().await["rounds"][0][0].take();
    assert_eq!(json!([tie["wins"], tie["winner"], tie["matches"]]), json!([[1, 2], 1, played]));
    let mut openers = Vec::new();
    for id in &played {
        openers.push(first.event_of(id, "started").await["first"].as_u64().unwrap());
    }
    assert_eq!(openers, [openers[0], 1 - openers[0], 1 - openers[0], openers[0]]);
}

async fn nothing_stalls_a_bracket(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, knockout()).await;
    let [banned, deleted, mut withdrawn, removed, never_seeded] = cup.guests().await;
    let mut last = cup.entered(world.guest().await).await;
    let moderation = world.moderation().await;
    world.http().by(&never_seeded.user).ok("DELETE", "/me", Value::Null).await;
    moderation.set_paused(&by_shell(), true).await.unwrap();
    last.pushed("site").await;
    cup.start().await;

    moderation.ban(&by_shell(), banned.user.id.parse().unwrap(), None, false).await.unwrap();
    world.http().by(&deleted.user).ok("DELETE", "/me", Value::Null).await;
    withdrawn.ok(cup.leave()).await;
    assert_eq!(refused(&mut withdrawn, cup.join()).await, "out_of_tournament");
    cup.order("DELETE", &format!("/players/{}", removed.user.id)).await;
    moderation.set_paused(&by_shell(), false).await.unwrap();

    let details = cup.finished().await;
    assert_eq!(
        json!([details["tournament"]["players"], details["standings"][0]["player"]["id"]]),
        json!([5, last.user.id])
    );
    assert_eq!(each(&details["rounds"][1], "decided_by"), json!(["forfeit", "seed"]));
    assert_eq!(details["rounds"][2][0]["players"][1]["name"], "");
}

async fn one_who_withdraws_finishes_their_battle_and_forfeits(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, knockout()).await;
    let [mut first, mut second] = cup.guests().await;
    cup.start().await;
    let id = started(&mut first, &mut second).await;
    first.ok(cup.leave()).await;
    told(&mut first, "running", "withdrawn").await;
    second.ok(json!({"type": "resign", "match": id})).await;
    assert_eq!(outline(&cup.finished().await), json!([[[[1, 2], 1, "forfeit"]]]));
}

async fn a_final_that_is_won_stays_won(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, knockout()).await;
    let [mut first, mut second] = cup.guests().await;
    cup.start().await;
    let id = started(&mut first, &mut second).await;
    second.ok(json!({"type": "resign", "match": id})).await;
    first.ok(cup.leave()).await;
    assert_eq!(outline(&cup.details().await), json!([[[[1, 2], 0, "battles"]]]));
}

async fn one_who_is_not_ready_forfeits(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, json!({"format": "knockout", "best_of": 5})).await;
    let [mut first, mut second] = cup.guests().await;
    cup.start().await;
    let id = met(&mut first, &mut second).await;
    second.ok(json!({"type": "ready", "match": id})).await;
    world.advance(90);
    let details = cup.finished().await;
    assert_eq!(outline(&details), json!([[[[1, 2], 1, "forfeit"]]]));
    assert_eq!(json!([details["matches"][0]["reason"], details["matches"][0]["winner"]]), json!(["aborted", null]));
}

async fn a_block_stops_only_the_phrases(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, knockout()).await;
    let [mut first, mut second] = cup.guests().await;
    world.http().by(&second.user).ok("PUT", &format!("/me/blocks/{}", first.user.id), Value::Null).await;
    cup.start().await;
    let id = started(&mut first, &mut second).await;
    first.ok(json!({"type": "say", "match": id, "phrase": "oops"})).await;
    second.ok(json!({"type": "ping"})).await;
    assert!(second.transcript.iter().all(|message| message["type"] != "said"));
}

async fn a_pause_of_the_site_holds_the_bracket(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, knockout()).await;
    let [mut first, second] = cup.guests().await;
    let away = go_offline(&world, second, &cup.organiser).await;
    cup.start().await;
    cup.once("a wait", |details| details["rounds"][0][0]["missing"] == json!([1])).await;
    let moderation = world.moderation().await;
    moderation.set_paused(&by_shell(), true).await.unwrap();
    cup.once("no deadline", |details| details["rounds"][0][0]["deadline"].is_null()).await;
    world.advance(20 * MINUTE);
    moderation.set_paused(&by_shell(), false).await.unwrap();
    cup.once("a new deadline", |details| details["rounds"][0][0]["deadline"] == world.now() + 180_000).await;
    met(&mut first, &mut world.connect(&away).await).await;
}

async fn a_stranger_who_keeps_leaving_holds_up_no_forfeit(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, knockout()).await;
    let [_first, second] = cup.guests().await;
    go_offline(&world, second, &cup.organiser).await;
    cup.start().await;
    cup.once("a deadline", |details| details["rounds"][0][0]["deadline"].is_i64()).await;
    let mut stranger = world.guest().await;
    let pester = async {
        world.advance(3 * MINUTE);
        loop {
            stranger.ok(cup.leave()).await;
            stranger.transcript.clear();
        }
    };
    tokio::select! {
        () = pester => {}
        details = cup.finished() => assert_eq!(outline(&details), json!([[[[1, 2], 0, "forfeit"]]])),
    }
}
