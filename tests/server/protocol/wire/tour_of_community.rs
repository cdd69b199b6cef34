//! The tour's routes for credentials and moderation, on a site of their own.

use deepsix_protocol::Role;

use super::traffic::Traffic;
use crate::support::*;

const NONE: Value = Value::Null;

pub async fn take(traffic: &mut Traffic) {
    let provider = Provider::start().await;
    let world = World::with(Backend::Sqlite, |settings| _ = provider.add_to(settings, "school")).await;
    credentials(&world, &provider, traffic).await;
    the_console(&world, traffic).await;
}

async fn credentials(world: &World, provider: &Provider, traffic: &mut Traffic) {
    let http = world.http();
    traffic.get(&http, "/site").await;
    let flow = traffic.request(&http, "POST /oidc/flows", json!({"provider": "school"})).await;
    let callback = provider.answer(&flow, json!({"sub": "1", "nickname": "Ivy"}));
    traffic.aliases.extend([
        (text(&flow["url"]).into(), "<url>"),
        (text(&callback["code"]).into(), "<code>"),
        (provider.issuer.clone(), "<issuer>"),
    ]);
    traffic.request(&http, "POST /oidc/callbacks", callback).await;
    let ivy = http.by(&User::of(
        &traffic.request(&http, "POST /oidc/accounts", json!({"flow": flow["flow"], "name": "Ivy"})).await,
    ));
    traffic.request(&ivy, "PUT /me/password", json!({"new_password": PASSWORD})).await;
    let identity = traffic.get(&ivy, "/me/credentials").await["identities"][0].take();

    let confirmation = json!({"password": PASSWORD});
    let key = traffic.request(&ivy, "POST /me/keys", json!({"name": "my bot", "password": PASSWORD})).await;
    traffic.get(&ivy, "/me/keys").await;
    traffic.get(&ivy, format!("/me/keys/{}", text(&key["id"]))).await;
    traffic.request(&ivy, format!("DELETE /me/keys/{}", text(&key["id"])), NONE).await;
    traffic.get(&ivy, "/me/export").await;
    traffic.request(&ivy, format!("DELETE /me/identities/{}", text(&identity["id"])), confirmation.clone()).await;
    let made = traffic.request(&ivy, "POST /me/recovery-code", confirmation).await;
    traffic.aliases.push((text(&made["code"]).into(), "<code>"));
    let recovery = json!({"name": "Ivy", "code": made["code"], "new_password": "a new password"});
    let ivy = http.by(&User::of(&traffic.request(&http, "POST /recoveries", recovery).await));
    let session = traffic.get(&ivy, "/me/sessions").await["sessions"][0].take();
    traffic.request(&ivy, format!("DELETE /me/sessions/{}", text(&session["id"])), NONE).await;
}

async fn the_console(world: &World, traffic: &mut Traffic) {
    let console = world.http().by(&world.staff("Jo", Role::Admin).await);
    let mut duel = Duel::hosted([world.account("Kit").await, world.account("Lu").await], json!({"fleet": [2]})).await;
    let [kit, lu] = duel.seats.each_ref().map(|seat| seat.user.clone());
    let about_kit = format!("/admin/players/{}", kit.id);
    let why = json!({"reason": "Spam"});
    world.http().by(&lu).ok("POST", "/reports", json!({"player": kit.id, "reason": "spam", "match": duel.id})).await;
    let report = traffic.get(&console, "/admin/reports").await["reports"][0].take();
    eventually("both to be online", async || console.get("/admin/online").await["online"] == 2).await;
    for path in ["/admin/online", "/admin/matches", "/admin/leads", "/admin/staff", &about_kit] {
        traffic.get(&console, path).await;
    }
    traffic.request(&console, format!("POST /admin/matches/{}/abort", duel.id), why.clone()).await;
    traffic.get(&console, format!("{about_kit}/matches")).await;
    traffic.get(&console, "/admin/days").await;

    for (line, body, push) in [
        (format!("POST {about_kit}/warnings"), why.clone(), "warned"),
        (format!("PUT {about_kit}/name"), json!({"name": "Max", "reason": "Rude"}), "renamed"),
        ("PUT /admin/announcement".into(), json!({"text": "Back soon"}), "site"),
    ] {
        traffic.request(&console, line, body).await;
        traffic.pushes.push(duel.seats[0].pushed(push).await);
    }
    for line in ["DELETE /admin/announcement", "PUT /admin/pause", "DELETE /admin/pause"] {
        traffic.request(&console, line, json!({})).await;
    }
    let ban = json!({"reason": "Spam", "until": world.now() + 60_000, "refund": true});
    traffic.request(&console, format!("PUT {about_kit}/ban"), ban).await;
    traffic.get(&world.http().by(&kit), "/me").await;
    traffic.get(&console, "/admin/players?prefix=m").await;
    traffic.request(&console, format!("DELETE {about_kit}/ban"), why.clone()).await;
    traffic
        .request(&console, format!("PUT /admin/reports/{}/outcome", text(&report["id"])), json!({"outcome": "banned"}))
        .await;
    traffic.request(&console, format!("PUT {about_kit}/role"), json!({"role": "moderator"})).await;
    let reset = traffic.request(&console, format!("POST {about_kit}/password"), json!({})).await;
    let invite = traffic.request(&console, "POST /admin/invites", json!({"uses": 30})).await;
    traffic.aliases.extend([(text(&reset["password"]).into(), "<password>"), (text(&invite["code"]).into(), "<code>")]);
    traffic.get(&console, "/admin/invites").await;
    traffic.request(&console, format!("DELETE /admin/invites/{}", text(&invite["code"])), json!({})).await;
    traffic.request(&console, format!("DELETE {about_kit}"), why).await;
    traffic.get(&console, "/admin/log").await;
    traffic.hang_up(duel.seats);
}
