use futures_util::future::join_all;

use super::*;

on!([sqlite, postgres]: a_closed_site_lets_in_only_those_that_it_has, an_invite_can_expire_or_be_revoked, a_listed_word_keeps_out_only_new_names);
on_every_backend!(an_invite_is_never_overspent);

fn invited(name: &str, code: &str) -> Value {
    json!({"name": name, "password": PASSWORD, "invite": code})
}

async fn a_closed_site_lets_in_only_those_that_it_has(backend: Backend) {
    let mut world = World::start(backend).await;
    assert_eq!(
        world.http().get("/site").await,
        json!({"name": "Deepsix", "sign_up": "open", "guests": true, "providers": [], "paused": false})
    );
    world.http().account("Ada").await;
    let guest = world.http().guest().await;
    world.settings.accounts.sign_up = SignUp::Closed;
    world.settings.accounts.guests = false;
    world.restart().await;

    let http = world.http();
    let invite = admin(&world.database, &["invite"]).await;
    assert_eq!(http.error("POST", "/guests", NONE).await, "403 sign_up_closed");
    assert_eq!(http.error("POST", "/accounts", invited("Bo", text(&invite["code"]))).await, "403 sign_up_closed");
    assert_eq!(http.by(&guest).error("POST", "/accounts", credentials("Bo")).await, "403 sign_up_closed");
    assert_eq!(http.error("POST", "/accounts", credentials("ADA")).await, "409 name_taken");
    http.ok("POST", "/tokens", credentials("Ada")).await;
}

async fn an_invite_is_never_overspent(backend: Backend) {
    let world = World::with(backend, |settings| settings.accounts.sign_up = SignUp::Invite).await;
    let invite = admin(&world.database, &["invite", "--uses", "3"]).await;
    let code = text(&invite["code"]);
    assert_eq!(invite["link"], format!("http://127.0.0.1:8080/#/register/{code}"));
    assert_eq!(world.http().reason("POST", "/accounts", credentials("Ada")).await, "403 invite_needed");
    world.http().ok("POST", "/accounts", invited("Ada", &code.to_lowercase().replace('-', " "))).await;
    assert_eq!(world.http().error("POST", "/accounts", invited("Ada", code)).await, "409 name_taken");

    let register = async |name| Http::new(world.address()).reason("POST", "/accounts", invited(name, code)).await;
    let outcomes = races::sorted(join_all(["Bo", "Cy", "Di", "Eve", "Fay", "Gus"].map(register)).await);
    assert_eq!(outcomes, [["201 "; 2].as_slice(), &["403 bad_invite"; 4]].concat());
    assert_eq!(admin(&world.database, &["totals"]).await["accounts"], 3);
    assert_eq!(admin(&world.database, &["invites"]).await, json!([]));
}

async fn an_invite_can_expire_or_be_revoked(backend: Backend) {
    let mut world = World::start(backend).await;
    let mo = world.staff("Mo", Role::Moderator).await;
    world.settings.accounts.sign_up = SignUp::Invite;
    world.restart().await;
    let console = world.http().by(&mo);
    for (terms, refusal) in
        [(json!({"uses": 0}), "400 invite_uses"), (json!({"expires": world.now()}), "400 time_has_passed")]
    {
        assert_eq!(console.reason("POST", "/admin/invites", terms).await, refusal);
    }
    let brief = console.ok("POST", "/admin/invites", json!({"uses": 5, "expires": world.now() + 60_000})).await;
    world.advance(1);
    let lasting = console.ok("POST", "/admin/invites", NONE).await;
    world.http().ok("POST", "/accounts", invited("Ada", text(&brief["code"]))).await;
    let first = console.get("/admin/invites?limit=1").await;
    assert_eq!(first["invites"], json!([lasting]));
    assert_eq!(
        each(&console.get(&format!("/admin/invites?cursor={}", text(&first["next"]))).await["invites"], "used"),
        json!([1])
    );

    world.advance(59);
    let revoke = format!("/admin/invites/{}", text(&lasting["code"]));
    console.ok("DELETE", &revoke, NONE).await;
    assert_eq!(console.reason("DELETE", &revoke, NONE).await, "404 no_such_invite");
    for code in [text(&brief["code"]), text(&lasting["code"]), "no\0such"] {
        assert_eq!(world.http().reason("POST", "/accounts", invited("Bo", code)).await, "403 bad_invite");
    }
}

async fn a_listed_word_keeps_out_only_new_names(backend: Backend) {
    let mut world = World::start(backend).await;
    world.http().account("Bilge_rat").await;
    world.settings.accounts.blocked_words = vec!["bilge".into()];
    world.restart().await;
    assert_eq!(world.http().reason("POST", "/accounts", credentials("BI1GE_king")).await, "400 name_word");
    assert_eq!(world.http().reason("POST", "/accounts", credentials("Bilge_rat")).await, "409 name_taken");
    world.http().ok("POST", "/tokens", credentials("Bilge_rat")).await;
}
