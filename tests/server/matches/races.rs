//! Each race has one right outcome, whatever the timing.

use futures_util::future::{join, join_all};

use crate::support::{races::*, *};

on_every_backend!(
    of_ten_who_join_one_code_one_gets_in,
    two_salvo_locks_at_once_resolve_one_round,
    a_shot_against_the_deadline_lands_or_times_out,
    the_same_fire_from_two_tabs_lands_once,
    rematch_from_both_sides_starts_one_match,
    rematch_against_queue_join_leaves_one_activity,
    queue_leave_against_a_pairing_is_ok_or_busy,
    two_registrations_of_one_name_make_one_account,
    a_player_is_free_and_rated_the_instant_that_ended_arrives,
    an_old_socket_closing_leaves_its_replacement_alone,
);

const ROUNDS: usize = 20;

/// Sends the second command once the first has its reply.
async fn in_turn([a, b]: [&mut Socket; 2], [first, second]: [Value; 2]) -> [String; 2] {
    [a.outcome(first).await, b.outcome(second).await]
}

fn casual_ticket() -> Value {
    json!({"type": "queue_join", "ruleset": "classic", "rated": false})
}

async fn of_ten_who_join_one_code_one_gets_in(backend: Backend) {
    let world = World::start(backend).await;
    let mut host = world.guest().await;
    let mut guests = join_all((0..10).map(|_| world.guest())).await;
    for _ in 0..ROUNDS {
        let join = json!({"type": "room_join", "code": host.ok(json!({"type": "room_create"})).await["code"]});
        let outcomes = join_all(guests.iter_mut().map(|guest| guest.outcome(join.clone()))).await;
        assert_eq!(sorted(outcomes), [&["not_found"; 9][..], &["ok"]].concat());
        let id = host.paired().await;
        host.ok(json!({"type": "resign", "match": id})).await;
    }
    assert_eq!(world.database.count("SELECT COUNT(*) FROM matches").await, ROUNDS as i64);
}

async fn two_salvo_locks_at_once_resolve_one_round(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"shots": "salvo_3"})).await.started().await;
    for _ in 0..ROUNDS {
        let volleys = [duel.aim(0, false).await, duel.aim(1, false).await];
        assert_eq!(both(duel.seats.each_mut(), volleys).await, ["ok", "ok"]);
        let round = [duel.next_event().await, duel.next_event().await, duel.next_event().await];
        assert_eq!(round.each_ref().map(|event| &event["kind"]), ["locked", "locked", "fired"]);
        assert_eq!(round[2]["strikes"].as_array().unwrap().len(), 2);
    }
}

async fn a_shot_against_the_deadline_lands_or_times_out(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"shots": "one_shot", "timer": 10})).await.started().await;
    for round in 0..ROUNDS {
        let fire = duel.aim(0, false).await;
        // Each side is given one round, since a machine's timing may favour the other in all the rest.
        if round == 0 {
            world.advance(10);
            duel.seats[0].event(&duel.id, duel.seq + 1).await;
        }
        let id = duel.seats[0].send(fire).await;
        if round == 1 {
            duel.seats[0].event(&duel.id, duel.seq + 1).await;
        }
        if round > 0 {
            for _ in 0..round * round {
                tokio::task::yield_now().await;
            }
            world.advance(10);
        }
        let reply = duel.seats[0].reply(id).await;
        let event = duel.next_event().await;
        let outcome = json!([reply["code"], event["kind"]]);
        let timed_out = json!(["stale_step", "timed_out"]);
        let landed = json!([null, "fired"]);
        match round {
            0 => assert_eq!(outcome, timed_out),
            1 => assert_eq!(outcome, landed),
            _ => assert!(outcome == timed_out || outcome == landed, "{outcome}"),
        }
        // A shot that beat the clock's jump started a clock that the jump ran out.
        if event["next"]["deadline"] == world.now() {
            assert_eq!(duel.next_event().await["seats"], json!([1]));
        } else {
            duel.fire(1, false).await;
        }
        // Both sides fire, so that time-outs don't add up to a loss.
        for seat in 0..2 {
            duel.fire(seat, false).await;
        }
    }
}

async fn the_same_fire_from_two_tabs_lands_once(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"shots": "fixed_2"})).await.started().await;
    let mut tabs = [world.connect(&duel.seats[1].user).await, world.connect(&duel.seats[0].user).await];
    for round in 0..ROUNDS {
        let seat = round / 2 % 2;
        let fire = duel.aim(seat, false).await;
        let outcomes = both([&mut duel.seats[seat], &mut tabs[1 - seat]], [fire.clone(), fire]).await;
        assert_eq!(sorted(outcomes), ["ok", "stale_step"]);
        duel.seq += 1;
    }
    assert_eq!(duel.resign(0).await["seq"], 5 + ROUNDS);
}

async fn rematch_from_both_sides_starts_one_match(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await;
    for _ in 0..ROUNDS {
        duel.resign(0).await;
        let rematch = duel.command("rematch");
        let [a, b] = &mut duel.seats;
        let replies: [Value; 2] = join(a.ok(rematch.clone()), b.ok(rematch)).await.into();
        duel = Duel::once_paired(duel.seats).await;
        assert_eq!(sorted(replies.iter().map(|reply| reply["match"].as_str())), [None, Some(duel.id.as_str())]);
    }
    assert_eq!(world.database.count("SELECT COUNT(*) FROM matches").await, 1 + ROUNDS as i64);
}

async fn rematch_against_queue_join_leaves_one_activity(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await;
    duel.resign(0).await;
    for round in 0..ROUNDS {
        let rematch = duel.command("rematch");
        duel.act(0, rematch.clone()).await;
        let [queuer, accepter] = &mut duel.seats;
        // Each side is given one round, since a machine's timing may favour the other in all the rest.
        let outcomes = match round {
            0 => in_turn([queuer, accepter], [casual_ticket(), rematch]).await,
            1 => {
                let [accepted, queued] = in_turn([accepter, queuer], [rematch, casual_ticket()]).await;
                [queued, accepted]
            }
            _ => both([queuer, accepter], [casual_ticket(), rematch]).await,
        };
        assert_eq!(sorted(&outcomes), ["busy", "ok"]);
        assert!(round > 1 || outcomes[round] == "ok", "the earlier command lost");
        if outcomes[0] == "ok" {
            assert_eq!(world.activity_of(&duel.seats[1]).await, Value::Null);
            duel.seats[0].ok(json!({"type": "queue_leave"})).await;
        } else {
            duel = Duel::once_paired(duel.seats).await;
            duel.resign(0).await;
        }
    }
}

async fn queue_leave_against_a_pairing_is_ok_or_busy(backend: Backend) {
    let mut world = World::with(backend, |settings| settings.timing.pairing = "2ms".parse().unwrap()).await;
    let mut stayer = world.guest().await;
    let mut leaver = world.guest().await;
    let mut pings = 0;
    let mut times_left = 0;
    let mut times_paired = 0;
    // The delay before leaving hunts for the moment of pairing, until each side has won often.
    while times_left.min(times_paired) < ROUNDS / 4 {
        assert_eq!(both([&mut stayer, &mut leaver], [casual_ticket(), casual_ticket()]).await, ["ok", "ok"]);
        let delay = async {
            for _ in 0..pings {
                leaver.ok(json!({"type": "ping"})).await;
            }
        };
        within("a delay that lets a pairing win", delay).await;
        let outcome = leaver.outcome(json!({"type": "queue_leave"})).await;
        let stayers = world.activity_of(&stayer).await;
        let leavers = world.activity_of(&leaver).await;
        if outcome == "ok" {
            assert_eq!((&stayers["kind"], leavers), (&json!("queue"), Value::Null));
            pings += 1 + pings / 2;
            times_left += 1;
        } else {
            assert_eq!((outcome.as_str(), &stayers), ("busy", &leavers));
            leaver.ok(json!({"type": "resign", "match": leavers["match"]})).await;
            pings /= 2;
            times_paired += 1;
        }
        stayer.ok(json!({"type": "queue_leave"})).await;

        // On a slow machine even leaving at once loses, until the waves are further apart.
        if outcome == "busy" && times_paired % ROUNDS == 0 {
            assert!(times_paired < 8 * ROUNDS, "leaving won only {times_left} times");
            world.settings.timing.pairing.0 *= 4;
            world.restart().await;
            stayer = world.connect(&stayer.user).await;
            leaver = world.connect(&leaver.user).await;
        }
    }
}

async fn two_registrations_of_one_name_make_one_account(backend: Backend) {
    let world = World::start(backend).await;
    for round in 0..ROUNDS / 2 {
        let https = [Http::new(world.address()), Http::new(world.address()).by(&world.http().guest().await)];
        let register = async |(http, name): (&Http, &str)| {
            http.error("POST", "/accounts", json!({"name": format!("{name}{round}"), "password": PASSWORD})).await
        };
        assert_eq!(sorted(join_all(https.iter().zip(["ada", "ADA"]).map(register)).await), ["201 ", "409 name_taken"]);
    }
}

async fn a_player_is_free_and_rated_the_instant_that_ended_arrives(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::queued([world.account("Ada").await, world.account("Bo").await], "classic").await;
    for round in 0..ROUNDS {
        duel = duel.started().await;
        // Taking turns to lose keeps the two close enough to be paired at once.
        let loser = ["Ada", "Bo"][round % 2];
        let id = duel.id.clone();
        let resign = duel.command("resign");
        let seat = duel.seat_of(loser);
        duel.seats[seat].send(resign).await;
        let requeue = async |socket: &mut Socket| {
            let ended = socket.event_of(&id, "ended").await;
            socket.ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
            ended["ratings"][seat]["after"].clone()
        };
        let ratings = join_all(duel.seats.iter_mut().map(requeue)).await;
        duel = Duel::once_paired(duel.seats).await;
        assert_eq!(duel.latest().await["players"][duel.seat_of(loser)]["rating"], ratings[0].as_f64().unwrap());
    }
}

/// Who was online, in each report that a socket has had of a match.
fn presences(socket: &Socket, id: &str) -> Vec<Value> {
    let reports = socket.transcript.iter().filter(|message| message["type"] == "presence" && message["match"] == id);
    reports.map(|report| report["online"].clone()).collect()
}

async fn an_old_socket_closing_leaves_its_replacement_alone(backend: Backend) {
    let world = World::start(backend).await;
    let mut player = world.guest().await;
    let mut rival = world.guest().await;
    for _ in 0..ROUNDS {
        player.ok(casual_ticket()).await;
        player = world.connect(&player.user).await;
        rival.ok(casual_ticket()).await;
        let id = rival.paired().await;
        rival.until("presence", |rival| presences(rival, &id).pop()).await;

        let replacement = world.connect(&player.user).await;
        let mut old = std::mem::replace(&mut player, replacement);
        old.stream.close(None).await.unwrap();
        old.closed().await;
        // A `watch` is always answered with a fresh report.
        rival.ok(json!({"type": "watch", "match": id})).await;
        player.ok(json!({"type": "resign", "match": id})).await;
        rival.event_of(&id, "ended").await;
        player.event_of(&id, "ended").await;

        let reports = presences(&rival, &id);
        assert!(reports.len() >= 2 && reports.iter().all(|online| *online == json!([true, true])), "{reports:?}");
    }
}
