//! Finding players by name, and following them.

use crate::support::*;

on_every_backend!(follows_say_who_is_online);
on!([sqlite, postgres]: accounts_are_found_by_the_start_of_their_names);

async fn follows_say_who_is_online(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.follows_per_player = 2.try_into().unwrap()).await;
    let ada = world.http().account("Ada").await;
    let [cy, bob] = [world.account("Cy").await, world.account("bob").await];
    let http = world.http().by(&ada);
    let path = |id: &str| format!("/me/follows/{id}");
    for followed in [&cy, &bob, &bob] {
        assert_eq!(http.call("PUT", &path(&followed.user.id), Value::Null).await.0, 204);
    }
    let refused = [
        (world.http().guest().await.id, "409 limit_reached"),
        (ada.id.clone(), "400 bad_request"),
        (uuid::Uuid::new_v4().to_string(), "404 not_found"),
    ];
    for (id, expected) in refused {
        assert_eq!(http.error("PUT", &path(&id), Value::Null).await, expected);
    }
    let shown = async || -> Value {
        let follows = http.get("/me/follows").await;
        follows["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| json!([each["player"]["name"], each["online"]]))
            .collect()
    };
    assert_eq!(shown().await, json!([["bob", true], ["Cy", true]]));
    assert_eq!(world.http().by(&bob.user).get("/me/follows").await, json!({"players": []}));

    world.http().by(&cy.user).ok("PUT", &format!("/me/blocks/{}", ada.id), Value::Null).await;
    let Socket { user: bob, stream, .. } = bob;
    drop(stream);
    eventually("both to look offline", async || shown().await == json!([["bob", false], ["Cy", false]])).await;

    for _ in 0..2 {
        assert_eq!(http.call("DELETE", &path(&cy.user.id), Value::Null).await.0, 204);
    }
    world.http().by(&bob).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
    assert_eq!(shown().await, json!([]));
    assert_eq!(world.http().error("GET", "/me/follows", Value::Null).await, "401 unauthorized");
}

async fn accounts_are_found_by_the_start_of_their_names(backend: Backend) {
    let world = World::start(backend).await;
    let http = world.http();
    for name in ["Nell", "ne_ro", "NELSON", "Nova", "Нептун"] {
        http.account(name).await;
    }
    let banned = http.account("Nemo").await;
    world.moderation().await.ban(&by_shell(), banned.id.parse().unwrap(), None, false).await.unwrap();
    let guest = http.guest().await;
    let found = async |prefix: &str| {
        let mut names = Vec::new();
        let mut cursor = Some(String::new());
        while let Some(after) = cursor {
            let page = http.get(&format!("/players?prefix={prefix}&limit=2&cursor={after}")).await;
            names.extend(
                page["players"].as_array().unwrap().iter().map(|each| each["name"].as_str().unwrap().to_owned()),
            );
            cursor = page["next"].as_str().map(Into::into);
        }
        names
    };
    assert_eq!(found("nE").await, ["ne_ro", "Nell", "NELSON"]);
    assert_eq!(found("%20nell").await, ["Nell"]);
    assert_eq!(found("ne_").await, ["ne_ro"]);
    assert_eq!(found("НЕ").await, ["Нептун"]);
    for prefix in ["%25", "n%00", &guest.name[..3]] {
        assert!(found(prefix).await.is_empty(), "{prefix}");
    }
    assert_eq!(http.error("GET", "/players", Value::Null).await, "400 bad_request");
}
