//! Pass-and-play, the campaign, the Daily Challenge and weekly events.

use deepsix_server::pure::record::Fact;
use futures_util::future::join;

use crate::support::*;

on_every_backend!(
    pass_and_play_stops_the_clock_for_each_hand_over,
    pass_and_play_gives_each_salvo_seat_a_clock_of_its_own,
    each_win_unlocks_a_stage_and_progress_follows_the_guest,
    the_first_daily_attempt_counts_and_winners_rank_by_shots,
    a_daily_attempt_belongs_to_the_day_on_which_it_started,
    two_tabs_start_one_daily_attempt,
    a_weekly_battle_belongs_to_its_week_across_the_turn_of_the_iso_year,
    friends_cannot_farm_the_weekly_standings,
    a_friends_fresh_accounts_give_only_a_few_weekly_points,
);

const DAY: i64 = 86_400;

/// The computer's fleet, which only the database knows.
async fn computers_fleet(world: &World, socket: &mut Socket, id: &str) -> deepsix_rules::Layout {
    socket.first_event(id, |event| event["kind"] == "sealed" && event["seat"] == 1).await;
    let fleet = world.database.recent_records(id).await.into_iter().find_map(|record| match record.fact {
        Fact::Sealed { seat: deepsix_rules::Seat::One, secret, .. } => Some(secret.layout),
        _ => None,
    });
    fleet.unwrap()
}

/// Wastes that many turns, then sinks the computer's fleet without a miss.
async fn beat_the_computer(world: &World, socket: &mut Socket, id: &str, mut misses: u32) {
    let fleet = computers_fleet(world, socket, id).await;
    let mut seq = socket.ok(json!({"type": "ready", "match": id})).await["seq"].as_u64().unwrap();
    loop {
        let event = socket.event(id, seq).await;
        let state = &event["next"]["seats"][0];
        if event["kind"] == "ended" {
            return assert_eq!(event["winner"], 0);
        } else if state["shots"].as_u64() > Some(0) {
            let shots = aim(socket.events(id), 0, &fleet, state, misses == 0);
            let fire = json!({"type": "fire", "match": id, "step": state["step"], "shots": shots});
            (seq, misses) = (socket.ok(fire).await["seq"].as_u64().unwrap(), misses.saturating_sub(1));
        } else {
            seq += 1;
        }
    }
}

/// A pass-and-play match, and the socket that holds both of its seats.
struct Device {
    socket: Socket,
    id: String,
}

impl Device {
    async fn start(world: &World, rules: Value) -> Device {
        let mut socket = world.guest().await;
        let id = socket.start(json!({"type": "local_start", "rules": rules, "first": 0})).await;
        assert_eq!(socket.outcome(json!({"type": "ready", "match": id})).await, "bad_request");
        let mut device = Device { socket, id };
        device.seal().await;
        device
    }

    async fn seal(&mut self) -> Value {
        let ready = json!({"type": "ready", "layout": {"ships": [{"at": "A1", "len": 2, "dir": "across"}]}});
        self.act(0, ready.clone()).await;
        self.act(1, ready).await
    }

    /// The match's latest event, or the refusal's code.
    async fn act(&mut self, seat: usize, mut command: Value) -> Value {
        (command["match"], command["seat"]) = (json!(self.id), json!(seat));
        let reply = self.socket.call(command).await;
        match reply["seq"].as_u64() {
            Some(seq) => self.socket.event(&self.id, seq).await,
            None => reply["code"].clone(),
        }
    }

    async fn take_seat(&mut self, seat: usize) -> Value {
        self.act(seat, json!({"type": "take_seat"})).await
    }

    async fn fire(&mut self, seat: usize, step: u32, at: &str) -> Value {
        self.act(seat, json!({"type": "fire", "step": step, "shots": [{"at": at}]})).await
    }

    async fn verifies(&self, world: &World) -> bool {
        verify(world.http().get(&format!("/matches/{}", self.id)).await.to_string()).await.0 == 0
    }
}

async fn pass_and_play_stops_the_clock_for_each_hand_over(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut device = Device::start(&world, json!({"fleet": [2], "timer": 10})).await;
    assert_eq!(device.take_seat(1).await, "not_your_turn");
    world.advance(3_600);
    assert_eq!(device.take_seat(0).await["next"]["deadline"], world.now() + 10_000);
    assert_eq!(device.fire(0, 0, "A1").await["next"]["deadline"], world.now() + 10_000);
    assert_eq!(device.fire(0, 1, "J9").await["next"]["deadline"], Value::Null);

    world.restart().await;
    world.advance(3_600);
    device.socket = world.connect(&device.socket.user).await;
    assert_eq!(device.take_seat(1).await["seq"], 8);
    world.advance(10);
    let timed_out = device.socket.event_of(&device.id, "timed_out").await;
    assert_eq!((&timed_out["seats"], &timed_out["next"]["deadline"]), (&json!([1]), &Value::Null));
    device.take_seat(0).await;
    assert_eq!(device.fire(0, 2, "B1").await["winner"], 0);
    assert!(device.verifies(&world).await);

    device.id = device.socket.start(json!({"type": "rematch", "match": device.id})).await;
    assert_eq!(device.socket.event(&device.id, 1).await["mode"], "local");
    assert_eq!(device.seal().await["first"], 1);
}

async fn pass_and_play_gives_each_salvo_seat_a_clock_of_its_own(backend: Backend) {
    let world = World::start(backend).await;
    let mut device = Device::start(&world, json!({"fleet": [2], "timer": 10, "shots": "salvo"})).await;
    device.take_seat(0).await;
    assert_eq!(device.take_seat(1).await, "not_your_turn");
    world.advance(10);
    let timed_out = device.socket.event_of(&device.id, "timed_out").await;
    assert_eq!((&timed_out["seats"], &timed_out["next"]["deadline"]), (&json!([0]), &Value::Null));
    world.advance(3_600);
    assert_eq!(device.take_seat(1).await["next"]["deadline"], world.now() + 10_000);
    assert_eq!(device.fire(1, 0, "A1").await["kind"], "fired");

    device.take_seat(1).await;
    assert_eq!(device.fire(1, 1, "B1").await["next"]["deadline"], Value::Null);
    device.take_seat(0).await;
    assert_eq!(device.fire(0, 1, "A1").await["winner"], 1);
    assert!(device.verifies(&world).await);
}

async fn each_win_unlocks_a_stage_and_progress_follows_the_guest(backend: Backend) {
    let mut world = World::start(backend).await;
    let (mut socket, start) = (world.guest().await, |stage: u32| json!({"type": "campaign_start", "stage": stage}));
    let progress = async |http: Http| {
        let stages = http.get("/campaign").await["stages"].take();
        ["unlocked", "won"].map(|what| stages.as_array().unwrap().iter().filter(|stage| stage[what] == true).count())
    };
    let lose = async |socket: &mut Socket| {
        let id = socket.start(start(1)).await;
        socket.ok(json!({"type": "resign", "match": id})).await;
    };
    lose(&mut socket).await;
    for stage in 1..=5 {
        assert_eq!(socket.outcome(start(stage + 1)).await, if stage < 5 { "locked" } else { "not_found" });
        let id = socket.start(start(stage)).await;
        if stage == 2 {
            world.http().by(&socket.user).account("Ada").await;
            world.restart().await;
            socket = world.connect(&socket.user).await;
        }
        let (created, stages) = (socket.event(&id, 1).await, world.http().get("/campaign").await["stages"].take());
        let listed = &stages[stage as usize - 1];
        assert_eq!((&created["title"], &created["players"][1]["level"]), (&listed["name"], &listed["level"]));
        beat_the_computer(&world, &mut socket, &id, 0).await;
        assert_eq!(progress(world.http().by(&socket.user)).await, [5.min(stage as usize + 1), stage as usize]);
    }
    lose(&mut socket).await;
    assert_eq!((progress(world.http().by(&socket.user)).await, progress(world.http()).await), ([5, 5], [1, 0]));
}

/// Two twists on one grid, in which only a miss ends the turn.
async fn world_of_two_twists(backend: Backend) -> World {
    let database = Database::new(backend).await;
    let path = database.folder.path().join("modes.toml");
    let modes = r#"
        daily_levels = ["easy"]
        stages = [{ name = "Only", lesson = "", level = "easy", rules = {} }]
        twists = [
            { name = "Even", description = "", rules = { fleet = [5, 5, 5] } },
            { name = "Odd", description = "", rules = { fleet = [6, 5, 4] } },
        ]"#;
    std::fs::write(&path, modes).unwrap();
    World::on(database, backend, |settings| settings.modes_file = Some(path)).await
}

async fn start_daily(socket: &mut Socket, counted: bool) -> String {
    let reply = socket.ok(json!({"type": "daily_start"})).await;
    assert_eq!(reply["counted"], counted);
    reply["match"].as_str().unwrap().into()
}

async fn daily_of(world: &World, socket: &Socket) -> Value {
    world.http().by(&socket.user).get("/daily").await
}

async fn the_first_daily_attempt_counts_and_winners_rank_by_shots(backend: Backend) {
    let world = world_of_two_twists(backend).await;
    let mut fleets = Vec::new();
    for (name, misses) in [("Slow", 2), ("Quick", 0)] {
        let mut socket = world.account(name).await;
        let id = start_daily(&mut socket, true).await;
        fleets.push(computers_fleet(&world, &mut socket, &id).await);
        beat_the_computer(&world, &mut socket, &id, misses).await;
        assert_eq!(
            daily_of(&world, &socket).await["attempt"],
            json!({"match": id, "result": "won", "shots": 15 + misses})
        );
    }
    assert_ne!(fleets[0], fleets[1]);

    let mut quitter = world.guest().await;
    let id = start_daily(&mut quitter, true).await;
    quitter.ok(json!({"type": "resign", "match": id})).await;
    let practice = start_daily(&mut quitter, false).await;
    beat_the_computer(&world, &mut quitter, &practice, 0).await;
    assert_eq!(daily_of(&world, &quitter).await["attempt"]["result"], "lost");

    let first = world.http().get("/daily?limit=1").await;
    let second = world.http().get(&format!("/daily?cursor={}", first["next"].as_str().unwrap())).await;
    let row = |page: &Value| {
        json!([page["standings"][0]["rank"], page["standings"][0]["player"]["name"], page["standings"][1]])
    };
    assert_eq!([row(&first), row(&second)], [json!([1, "Quick", null]), json!([2, "Slow", null])]);
}

async fn a_daily_attempt_belongs_to_the_day_on_which_it_started(backend: Backend) {
    let mut world = world_of_two_twists(backend).await;
    let mut socket = world.guest().await;
    world.advance(DAY / 2 - 1);
    let friday = daily_of(&world, &socket).await;
    assert_eq!((&friday["date"], &friday["ends"]), (&json!("2026-12-25"), &json!(world.now() + 1000)));
    let id = start_daily(&mut socket, true).await;
    world.advance(1);
    world.restart().await;
    socket = world.connect(&socket.user).await;
    beat_the_computer(&world, &mut socket, &id, 0).await;

    let saturday = daily_of(&world, &socket).await;
    assert_eq!(
        (&saturday["date"], &saturday["standings"], saturday.get("attempt")),
        (&json!("2026-12-26"), &json!([]), None)
    );
    assert!(saturday["twist"] != friday["twist"] && socket.event(&id, 1).await["title"] == friday["twist"]["name"]);
    assert_eq!(saturday["streak"], json!({"current": 1, "best": 1}));
    let id = start_daily(&mut socket, true).await;
    beat_the_computer(&world, &mut socket, &id, 0).await;
    for current in [2, 2, 0] {
        assert_eq!(daily_of(&world, &socket).await["streak"], json!({"current": current, "best": 2}));
        world.advance(DAY);
    }
}

async fn two_tabs_start_one_daily_attempt(backend: Backend) {
    let world = World::start(backend).await;
    let mut one = world.guest().await;
    let (mut other, start) = (world.connect(&one.user).await, json!({"type": "daily_start"}));
    for _ in 0..10 {
        let mut replies: [Value; 2] = join(one.call(start.clone()), other.call(start.clone())).await.into();
        replies.sort_by_key(|reply| reply["type"] != "ok");
        assert_eq!((&replies[0]["counted"], &replies[1]["code"]), (&json!(true), &json!("busy")));
        assert_eq!(daily_of(&world, &one).await["attempt"], json!({"match": replies[0]["match"], "result": "playing"}));
        // Leaving uses the attempt up too: the match is aborted a day after its last event, the computer's seal.
        one.event_of(replies[0]["match"].as_str().unwrap(), "sealed").await;
        world.advance(DAY);
        eventually("the match to end", async || world.http().by(&one.user).get("/me").await["activity"].is_null())
            .await;
    }
}

/// Each player's name, points and games.
async fn standings(world: &World, week: &str) -> Value {
    let standings = world.http().get(&format!("/events/{week}")).await["standings"].take();
    standings
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["player"]["name"], row["points"], row["games"]]))
        .collect()
}

async fn a_weekly_battle_belongs_to_its_week_across_the_turn_of_the_iso_year(backend: Backend) {
    let mut world = world_of_two_twists(backend).await;
    let players = [world.account("Ada").await, world.account("Bo").await];
    // To the last second of Sunday 3 January 2027, which is still in 2026's 53rd week.
    world.advance(9 * DAY + DAY / 2 - 1);
    let event = world.http().get("/events").await["events"][0].take();
    assert_eq!((&event["week"], &event["ends"]), (&json!("2026-W53"), &json!(world.now() + 1000)));
    let mut duel = Duel::queued(players, "weekly").await.started().await;
    let created = duel.seats[0].event(&duel.id, 1).await;
    assert_eq!((&created["mode"], &created["rules"]), (&json!("weekly"), &event["twist"]["rules"]));
    world.advance(1);
    // Without the operator's file, the past week must keep its twist.
    world.settings.modes_file = None;
    world.restart().await;
    duel.reconnect(&world).await;
    duel.next_event().await;
    assert_eq!(duel.finish(duel.seat_of("Ada")).await["ratings"], Value::Null);
    assert_eq!(standings(&world, "2027-W01").await, json!([]));

    let mut duel = Duel::queued(duel.seats, "weekly").await.started().await;
    duel.resign(duel.seat_of("Ada")).await;
    assert_eq!(standings(&world, "2026-W53").await, json!([["Ada", 1, 1], ["Bo", 0, 1]]));
    assert_eq!(standings(&world, "2027-W01").await, json!([["Bo", 1, 1], ["Ada", 0, 1]]));
    let events = world.http().get("/events").await["events"].take();
    assert_eq!(
        (&events[0]["current"], &events[1]["current"], &events[1]["twist"]),
        (&json!(true), &json!(false), &event["twist"])
    );
}

async fn friends_cannot_farm_the_weekly_standings(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::queued([world.account("Ada").await, world.account("Bo").await], "weekly").await;
    duel.resign(0).await;
    for loser in ["Bo", "Bo", "Ada"] {
        duel = Duel::queued(duel.seats, "weekly").await.started().await;
        duel.resign(duel.seat_of(loser)).await;
    }
    let ada = duel.seats.into_iter().find(|socket| socket.user.name == "Ada").unwrap();
    let mut duel = Duel::queued([ada, world.guest().await], "weekly").await.started().await;
    duel.resign(1 - duel.seat_of("Ada")).await;
    assert_eq!(standings(&world, "2026-W52").await[0], json!(["Ada", 1, 1]));
}

async fn a_friends_fresh_accounts_give_only_a_few_weekly_points(backend: Backend) {
    let world = World::with(backend, |settings| settings.no_rate_limits = false).await;
    let mut ada = world.account("Ada").await;
    for _ in 0..5 {
        let mut duel = Duel::queued([ada, world.account("Bo").await], "weekly").await.started().await;
        let bo = duel.seat_of("Bo");
        duel.resign(bo).await;
        world.http().by(&duel.seats[bo].user).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
        ada = duel.seats.into_iter().nth(1 - bo).unwrap();
    }
    assert_eq!(standings(&world, "2026-W52").await, json!([["Ada", 3, 3]]));
}
