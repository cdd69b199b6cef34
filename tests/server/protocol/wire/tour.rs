//! Uses every route and command, and brings about every push and event. Only ids and secrets are left to chance.

use super::traffic::Traffic;
use crate::support::*;

const NONE: Value = Value::Null;

pub async fn take() -> Traffic {
    let mut world = World::start(Backend::Sqlite).await;
    let mut traffic = Traffic::default();
    accounts(&world, &mut traffic).await;
    a_room(&mut world, &mut traffic).await;
    the_queues(&world, &mut traffic).await;
    alone(&world, &mut traffic).await;
    the_lobby(&mut world, &mut traffic).await;
    super::tour_of_community::take(&mut traffic).await;
    super::tour_of_tournaments::take(&mut traffic).await;
    super::tour_of_reviews::take(&mut traffic).await;
    traffic
}

async fn accounts(world: &World, traffic: &mut Traffic) {
    let http = world.http();
    let form = json!({"name": "Cy", "password": PASSWORD});
    let guest = User::of(&traffic.request(&http, "POST /guests", NONE).await);
    traffic.aliases.push((guest.name.clone(), "<guest>"));
    traffic.request(&http, "POST /accounts", form.clone()).await;
    traffic.request(&http, "POST /accounts", form.clone()).await;
    let cy = http.by(&User::of(&traffic.request(&http, "POST /tokens", form).await));
    traffic.request(&cy, format!("PUT /me/blocks/{}", guest.id), NONE).await;
    traffic.get(&cy, "/me/blocks").await;
    traffic.request(&cy, format!("DELETE /me/blocks/{}", guest.id), NONE).await;
    traffic.request(&cy, "POST /reports", json!({"player": guest.id, "reason": "spam"})).await;
    traffic.request(&cy, "PUT /me/password", json!({"password": PASSWORD, "new_password": "a new password"})).await;
    traffic.request(&cy, "DELETE /me", json!({"password": "a new password"})).await;
    traffic.request(&http.by(&guest), "DELETE /tokens/current", NONE).await;
    traffic.get(&http.by(&guest), "/me").await;
    traffic.request(&http, "POST /layouts", json!({"rules": {"preset": "advanced", "fleet": [2]}})).await;
    for path in ["/rulesets", "/openapi.json", "/protocol.schema.json"] {
        traffic.get(&http, path).await;
    }
    traffic.get_text(&http, "/protocol.d.ts").await;
}

/// An advanced battle with a time-out, a restart, a radar, a mine and an interception.
async fn a_room(world: &mut World, traffic: &mut Traffic) {
    let users = [world.http().account("Ada").await, world.http().account("Bob").await];
    let mut ada = traffic.connect(world, &users[0]).await;
    let mut bob = world.connect(&users[1]).await;
    let rules = json!({"grid": 7, "fleet": [2], "touching": false, "advanced": true, "timer": 30});
    let room = traffic.command(&mut ada, json!({"type": "room_create", "rules": rules, "first": 0})).await;
    let code = room["code"].as_str().unwrap();
    traffic.aliases.push((code.into(), "<code>"));
    traffic.pushes.push(ada.pushed("activity").await);
    traffic.get(&world.http(), format!("/rooms/{code}")).await;
    let joined = traffic.command(&mut bob, json!({"type": "room_join", "code": code})).await;
    let id = joined["match"].as_str().unwrap();
    traffic.pushes.push(ada.take("presence", |push| push["online"] == json!([true, true])).await);

    let layout = json!({"layout": {"ships": [{"at": "A1", "len": 2, "dir": "across"}], "mine": "G7", "aa": 4}});
    traffic.act(&mut ada, id, "ready", layout.clone()).await;
    traffic.act(&mut bob, id, "ready", layout).await;
    let shot = |step: u32, weapon: &str, at: &str| json!({"step": step, "shots": [{"weapon": weapon, "at": at}]});
    traffic.act(&mut ada, id, "fire", shot(0, "cannon", "G7")).await;
    traffic.act(&mut bob, id, "claim", json!({})).await;
    world.advance(30);
    ada.event_of(id, "timed_out").await;

    world.restart().await;
    traffic.hang_up([ada, bob]);
    eventually("the clock to resume", async || {
        world.http().get(&format!("/matches/{id}")).await["events"][6]["kind"] == "resumed"
    })
    .await;
    let mut ada = traffic.connect(world, &users[0]).await;
    let mut bob = world.connect(&users[1]).await;
    traffic.act(&mut ada, id, "fire", shot(1, "cannon", "G1")).await;
    traffic.act(&mut bob, id, "radar", json!({"step": 1, "at": "B2"})).await;
    traffic.act(&mut bob, id, "fire", shot(2, "cannon", "A1")).await;
    traffic.act(&mut bob, id, "fire", shot(3, "cannon", "G1")).await;
    traffic.act(&mut ada, id, "fire", shot(2, "bomber", "D4")).await;
    traffic.act(&mut bob, id, "fire", shot(4, "cannon", "B1")).await;
    traffic.record_events("an advanced battle, as seat 0 sees it", &mut ada, id).await;

    let pushes = [("say", "said"), ("rematch", "rematch_offered"), ("rematch_cancel", "rematch_withdrawn")];
    for (kind, push) in pushes {
        traffic.act(&mut bob, id, kind, if kind == "say" { json!({"phrase": "thanks"}) } else { json!({}) }).await;
        traffic.pushes.push(ada.pushed(push).await);
    }
    traffic.get(&world.http().by(&ada.user), "/me").await;

    for socket in [&mut ada, &mut bob] {
        traffic.act(socket, id, "rematch", json!({})).await;
    }
    ada.ok(json!({"type": "watch", "match": id})).await;
    let started = ada.pushed("rematch_started").await;
    ada.ok(json!({"type": "resign", "match": started["rematch"]})).await;
    traffic.pushes.push(started);
    traffic.hang_up([ada, bob]);
}

async fn the_queues(world: &World, traffic: &mut Traffic) {
    let http = world.http();
    let mut players = [world.account("Dee_1").await, world.account("Eve_2").await];
    traffic.command(&mut players[0], json!({"type": "queue_join", "ruleset": "classic"})).await;
    traffic.pushes.push(players[0].pushed("activity").await);
    traffic.command(&mut players[0], json!({"type": "queue_leave"})).await;

    let Duel { id, mut seats, .. } = Duel::queued(players, "salvo").await;
    // The queue draws the seats.
    let winner = seats[0].user.clone();
    traffic.aliases.extend([(winner.name.clone(), "<seat 0>"), (seats[1].user.name.clone(), "<seat 1>")]);
    let ships =
        (1..).zip([5, 4, 3, 3, 2]).map(|(row, len)| json!({"at": format!("A{row}"), "len": len, "dir": "across"}));
    let ready = json!({"type": "ready", "match": id, "layout": {"ships": Vec::from_iter(ships)}});
    let shots = ["A5", "B5", "C5", "D5", "A4"].map(|at| json!({"at": at}));
    for command in [ready, json!({"type": "fire", "match": id, "step": 0, "shots": shots})] {
        for seat in &mut seats {
            seat.ok(command.clone()).await;
        }
    }
    seats[1].ok(json!({"type": "resign", "match": id})).await;
    traffic.record_events("a ranked salvo, as seat 0 sees it", &mut seats[0], &id).await;

    let mut spectator = world.guest().await;
    traffic.act(&mut spectator, &id, "watch", json!({"after": 0})).await;
    traffic.act(&mut spectator, &id, "unwatch", json!({})).await;
    for rest in ["", "/matches", "/ratings/salvo"] {
        traffic.get(&http, format!("/players/{}{rest}", winner.name)).await;
    }
    traffic.get_text(&http, &format!("/players/{}/replays", winner.name)).await;
    traffic.get(&http, format!("/matches/{id}")).await;
    traffic.get(&http.by(&seats[1].user), format!("/players/{}", winner.name)).await;
    for path in ["/leaderboards/salvo?provisional=true", "/leaderboards/salvo", "/seasons", "/seasons/1/salvo"] {
        traffic.get(&http.by(&winner), path).await;
    }

    let mut weekly = Duel::queued(seats, "weekly").await.started().await;
    weekly.resign(1 - weekly.seat_of(&winner.name)).await;
    traffic.get(&http, "/events").await;
    traffic.get(&http, "/events/2026-W52").await;

    world.moderation().await.refund_opponents_of(winner.id.parse().unwrap(), None).await.unwrap();
    let loser = weekly.seats.iter_mut().find(|seat| seat.user.name != winner.name).unwrap();
    traffic.pushes.push(loser.pushed("refunded").await);
    traffic.get(&http, format!("/players/{}/ratings/salvo", loser.user.name)).await;
    traffic.request(&http.by(&loser.user), "DELETE /me/notices", NONE).await;
    traffic.hang_up(weekly.seats.into_iter().chain([spectator]));
}

async fn alone(world: &World, traffic: &mut Traffic) {
    let mut socket = world.account("Fay").await;
    let rules = json!({"grid": 7, "fleet": [1], "timer": 10});
    let started = traffic.command(&mut socket, json!({"type": "local_start", "rules": rules, "first": 1})).await;
    let id = started["match"].as_str().unwrap();
    for seat in 0..2 {
        let layout = json!({"ships": [{"at": "D4", "len": 1, "dir": "across"}]});
        traffic.act(&mut socket, id, "ready", json!({"seat": seat, "layout": layout})).await;
    }
    traffic.act(&mut socket, id, "take_seat", json!({"seat": 1})).await;
    traffic.act(&mut socket, id, "resign", json!({"seat": 1})).await;
    traffic.record_events("pass-and-play", &mut socket, id).await;

    let starts = [
        json!({"type": "bot_start", "level": "hard"}),
        json!({"type": "campaign_start", "stage": 1}),
        json!({"type": "daily_start"}),
        json!({"type": "daily_start", "practice": true}),
    ];
    for start in starts {
        let started = traffic.command(&mut socket, start.clone()).await;
        let id = started["match"].as_str().unwrap();
        socket.event_of(id, "sealed").await;
        traffic.act(&mut socket, id, "resign", json!({"abort_only": true})).await;
        if start["type"] == "bot_start" {
            traffic.record_events("an aborted match against the computer", &mut socket, id).await;
        } else if start["practice"] == true {
            traffic.record_events("practice at the Daily Challenge", &mut socket, id).await;
        }
    }
    for kind in ["room_cancel", "ping"] {
        traffic.command(&mut socket, json!({"type": kind})).await;
    }
    for path in ["/campaign", "/daily"] {
        traffic.get(&world.http().by(&socket.user), path).await;
    }
    traffic.hang_up([socket]);
}

async fn the_lobby(world: &mut World, traffic: &mut Traffic) {
    // Earlier sockets may not have been seen to close.
    world.restart().await;
    let mut gus = world.account("Gus").await;
    let mut hal = world.account("Hal").await;
    let http = world.http().by(&gus.user);
    traffic.get(&http, "/players?prefix=h").await;
    traffic.request(&http, format!("PUT /me/follows/{}", hal.user.id), NONE).await;
    traffic.get(&http, "/me/follows").await;
    traffic.request(&http, format!("DELETE /me/follows/{}", hal.user.id), NONE).await;
    traffic.request(&http, "PUT /me/preferences", json!({"challenges": "accounts"})).await;
    traffic.get(&http, "/me/preferences").await;

    let ask = json!({"type": "challenge", "player": hal.user.id, "rules": {"fleet": [2]}, "days": 3});
    let withdrawn = gus.ok(ask.clone()).await;
    traffic.command(&mut gus, json!({"type": "challenge_cancel", "challenge": withdrawn["challenge"]})).await;
    let asked = traffic.command(&mut gus, ask).await;
    let id = &asked["challenge"];
    for (socket, kind) in [(&mut gus, "challenge_sent"), (&mut hal, "challenged")] {
        traffic.pushes.push(socket.take(kind, |push| push["type"] == kind && push["challenge"]["id"] == *id).await);
    }
    let accepted = traffic.command(&mut hal, json!({"type": "challenge_accept", "challenge": id})).await;
    traffic.pushes.push(gus.take("its end", |push| push["outcome"] == "accepted").await);
    let battle = accepted["match"].as_str().unwrap();
    traffic.act(&mut gus, battle, "park", json!({})).await;

    let room = traffic.command(&mut gus, json!({"type": "room_create", "listed": true, "days": 1})).await;
    traffic.aliases.push((room["code"].as_str().unwrap().into(), "<listed code>"));
    traffic.pushes.push(gus.pushed("activity").await);
    let search = json!({"type": "queue_join", "rulesets": ["salvo", "classic"], "or_casual": true});
    traffic.command(&mut hal, search).await;
    traffic.get(&http, "/lobby").await;
    traffic.get(&http, "/me/matches").await;
    gus.ok(json!({"type": "resign", "match": battle})).await;
    traffic.record_events("an aborted battle of days", &mut gus, battle).await;
    traffic.hang_up([gus, hal]);
}
