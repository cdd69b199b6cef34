//! The tour's tournaments, on a site of their own.

use deepsix_protocol::Role;

use super::traffic::Traffic;
use crate::support::*;

const NONE: Value = Value::Null;

pub async fn take(traffic: &mut Traffic) {
    let world = World::start(Backend::Sqlite).await;
    let organiser = world.http().account("Nia").await;
    let console = world.http().by(&world.staff("Oz", Role::Moderator).await);
    let mut seats = [world.account("Pam").await, world.account("Quin").await];
    an_arena(&world, &organiser, &console, &mut seats[0], traffic).await;
    a_knockout(&world, &world.http().by(&organiser), &mut seats, traffic).await;
    traffic.hang_up(seats);
}

/// Gives its route, and its code.
async fn create(organiser: &Http, form: Value, traffic: &mut Traffic) -> (String, String) {
    let tournament = traffic.request(organiser, "POST /tournaments", form).await["tournament"].take();
    let [id, code] = ["id", "code"].map(|field| tournament[field].as_str().unwrap());
    traffic.aliases.push((code.into(), "<code>"));
    (format!("/tournaments/{id}"), code.into())
}

async fn an_arena(world: &World, host: &User, console: &Http, pam: &mut Socket, traffic: &mut Traffic) {
    let organiser = world.http().by(host);
    let form = json!({"name": "Lunch", "format": "arena", "starts": world.now() + 60_000, "minutes": 30});
    let (route, code) = create(&organiser, form, traffic).await;
    let report = json!({"player": host.id, "reason": "offensive_name", "tournament": route.rsplit('/').next()});
    traffic.request(&world.http().by(&pam.user), "POST /reports", report).await;
    traffic.get(console, "/admin/reports").await;
    let change = json!({"name": "Noon", "listed": true, "rated": true, "reason": "The club asked"});
    traffic.request(console, format!("PUT /admin{route}"), change).await;
    traffic.get(console, "/admin/log?limit=1").await;
    traffic.get(&world.http(), "/tournaments?limit=2").await;

    traffic.command(pam, json!({"type": "tournament_join", "tournament": code})).await;
    traffic.pushes.push(pam.pushed("tournament").await);
    traffic.request(&organiser, format!("POST {route}/start"), NONE).await;
    traffic.pushes.push(pam.pushed("tournament").await);
    traffic.command(pam, json!({"type": "tournament_leave", "tournament": code})).await;
    traffic.pushes.push(pam.pushed("tournament").await);
    traffic.get(&world.http().by(&pam.user), format!("/tournaments/{code}")).await;
    traffic.request(&organiser, format!("DELETE {route}/players/{}", pam.user.id), NONE).await;
    traffic.pushes.push(pam.pushed("tournament").await);
    traffic.command(pam, json!({"type": "tournament_join", "tournament": code})).await;
    traffic.request(&organiser, format!("DELETE {route}"), NONE).await;
}

/// Quin forfeits the final, so no coin shows in its events.
async fn a_knockout(world: &World, organiser: &Http, seats: &mut [Socket; 2], traffic: &mut Traffic) {
    let (starts, rules) = (world.now() + 60_000, json!({"grid": 7, "fleet": [2]}));
    let form = json!({"name": "Cup", "format": "knockout", "rules": rules, "starts": starts, "best_of": 3});
    let (route, code) = create(organiser, form, traffic).await;
    traffic.request(organiser, format!("POST {route}/start"), NONE).await;
    for seat in seats.iter_mut() {
        seat.ok(json!({"type": "tournament_join", "tournament": code})).await;
    }
    world.advance(60);
    let [pam, quin] = seats;
    let id = quin.paired().await;
    traffic.get(organiser, &route).await;

    quin.ok(json!({"type": "resign", "match": id})).await;
    traffic.record_events("A tournament's battle that is forfeited", pam, &id).await;
    traffic.pushes.push(pam.take("the end", |push| push["tournament"]["state"] == "finished").await);
    let pam = world.http().by(&pam.user);
    for path in [route.clone(), format!("{route}/matches"), "/players/Pam".into()] {
        traffic.get(&pam, path).await;
    }
}
