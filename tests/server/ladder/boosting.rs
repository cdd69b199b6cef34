//! `admin boosting`, on real matches. `population.rs` counts its mistakes.

use super::*;

on!([sqlite, postgres]:
    a_feeder_is_listed_until_both_are_banned_but_not_rivals_or_the_merely_weak,
    two_who_farm_fresh_accounts_are_listed_with_the_evidence,
    a_fought_battle_with_a_stranger_is_no_evidence,
);

async fn leads(world: &World, least: &str) -> Vec<Value> {
    admin(&world.database, &["boosting", "--meetings", least]).await.as_array().unwrap().clone()
}

/// With no evidence but the results.
async fn forget_the_rest(world: &World) {
    world.database.run("UPDATE history SET unfought = NULL, same_address = NULL, against_new = NULL").await;
}

async fn a_feeder_is_listed_until_both_are_banned_but_not_rivals_or_the_merely_weak(backend: Backend) {
    let world = World::of_today(backend).await;
    let [ada, bo, cy, fed, feeder] = accounts(&world, ["Ada", "Bo", "Cy", "Fed", "Feeder"]).await;
    // Ada beats Bo every time, but each plays Cy more.
    let results = [(&fed, &feeder, 2), (&ada, &bo, 2), (&cy, &ada, 2), (&ada, &cy, 1), (&bo, &cy, 2), (&cy, &bo, 1)];
    for (winner, loser, times) in results {
        for _ in 0..times {
            world.beat(winner, loser, "classic").await;
        }
    }
    forget_the_rest(&world).await;
    let mut pair = json!({
        "winner": "Fed", "loser": "Feeder", "meetings": 2, "score": 2.0, "winner_matches": 2, "loser_matches": 2,
        "signs": ["one_sided"], "wins": 2, "unfought_wins": 0, "new_account_wins": 0, "new_accounts": 0,
        "own_address_wins": 0, "winner_banned": false, "loser_banned": false,
    });
    assert_eq!(json!(leads(&world, "2").await), json!([pair]));
    assert_eq!(admin(&world.database, &["boosting"]).await, json!([]));
    admin(&world.database, &["ban", "Fed"]).await;
    pair["winner_banned"] = json!(true);
    assert_eq!(leads(&world, "2").await, [pair]);
    admin(&world.database, &["ban", "Feeder"]).await;
    assert!(leads(&world, "2").await.is_empty());
}

async fn two_who_farm_fresh_accounts_are_listed_with_the_evidence(backend: Backend) {
    let world = World::of_today(backend).await;
    let farmers = accounts(&world, ["Ada", "Bo"]).await;
    for number in 0..5 {
        let fresh = world.http().account(&format!("fresh{number}")).await;
        for farmer in farmers.iter().chain(&farmers) {
            world.beat(farmer, &fresh, "classic").await;
        }
        // Deleting them hides nothing.
        if number < 2 {
            world.http().by(&fresh).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
        }
    }
    world.beat(&farmers[0], &farmers[1], "classic").await;
    world.beat(&farmers[1], &farmers[0], "classic").await;

    let evidence = |lead: &Value| {
        json!(
            ["winner", "signs", "wins", "unfought_wins", "new_account_wins", "new_accounts", "own_address_wins"]
                .map(|key| &lead[key])
        )
    };
    let expected = |name| json!([name, ["new_accounts", "own_address", "unfought"], 11, 11, 10, 5, 10]);
    assert_eq!(
        Value::from_iter(leads(&world, "5").await.iter().map(evidence)),
        json!([expected("Ada"), expected("Bo")])
    );
    let table = try_admin(&world.database, &["boosting"]).await.printed();
    assert!(table.contains("new_accounts, own_address, unfought"), "{table}");
    admin(&world.database, &["ban", "Ada"]).await;
    assert_eq!(Value::from_iter(leads(&world, "5").await.iter().map(evidence)), json!([expected("Bo")]));
}

async fn a_fought_battle_with_a_stranger_is_no_evidence(backend: Backend) {
    let world = World::with(backend, |settings| settings.trusted_proxies = vec!["127.0.0.1".parse().unwrap()]).await;
    let [ada, bo] = accounts(&world, ["Ada", "Bo"]).await;
    for user in [&ada, &bo] {
        establish(&world, &user.id, 1500.0).await;
    }
    let at = async |address, user| Socket::forwarded_for(world.address(), address).await.unwrap().hello(user).await;
    let mut duel = world.meet([at("192.0.2.1", &ada).await, at("192.0.2.2", &bo).await], "classic").await;
    for _ in 0..20 {
        let seat = usize::from(duel.latest().await["next"]["seats"][0]["shots"] == 0);
        duel.fire(seat, false).await;
    }
    duel.resign(0).await;
    let clean = "SELECT count(*) FROM history WHERE NOT unfought AND NOT same_address AND NOT against_new";
    assert_eq!(world.database.count(clean).await, 2);
}
