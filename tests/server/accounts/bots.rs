//! Accounts that programs play.

use crate::support::*;

on_every_backend!(a_bot_account_is_labelled_wherever_it_appears, no_queue_pairs_a_bot_with_a_person);

async fn a_bot_account_is_labelled_wherever_it_appears(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::queued([world.bot("R2").await, world.bot("D2").await], "classic").await.started().await;
    assert!(duel.resign(0).await["ratings"].is_array());
    let http = world.http();
    for player in [
        &duel.seats[0].event(&duel.id, 1).await["players"][1],
        &duel.seats[0].welcome["player"],
        &http.ok("POST", "/tokens", json!({"name": "R2", "password": PASSWORD})).await["player"],
        &http.get("/players/R2").await["player"],
        &http.get("/players/R2/matches").await["matches"][0]["players"][0],
        &http.get("/leaderboards/classic?provisional=true&bots=true").await["entries"][1]["player"],
    ] {
        assert_eq!((&player["bot"], &player["guest"]), (&json!(true), &json!(false)), "{player}");
    }

    // A person may invite one, and sees what it is. Nothing is rated.
    let [program, _] = duel.seats;
    let mut duel = Duel::hosted([world.account("Ada").await, program], json!({})).await.started().await;
    let players = duel.seats[0].event(&duel.id, 1).await["players"].take();
    assert_eq!((&players[0]["bot"], &players[1]["bot"]), (&json!(false), &json!(true)));
    assert_eq!(duel.resign(1).await["ratings"], Value::Null);
}

async fn no_queue_pairs_a_bot_with_a_person(backend: Backend) {
    let world = World::start(backend).await;
    for (index, (ruleset, rated)) in [("classic", true), ("classic", false), ("weekly", false)].into_iter().enumerate()
    {
        let join = json!({"type": "queue_join", "ruleset": ruleset, "rated": rated});
        let mut person = world.account(&format!("Ada{index}")).await;
        let mut program = world.bot(&format!("R{index}")).await;
        person.ok(join.clone()).await;
        program.ok(join.clone()).await;
        // After a minute anyone will do, and the longest waits are served first.
        world.advance(61);

        for (waiting, mut newcomer) in
            [(program, world.bot(&format!("D{index}")).await), (person, world.account(&format!("Bo{index}")).await)]
        {
            newcomer.ok(join.clone()).await;
            Duel::once_paired([waiting, newcomer]).await.started().await.resign(0).await;
        }
    }
    for (bots, expected) in [(true, ["D0", "R0"]), (false, ["Ada0", "Bo0"])] {
        let ladder = world.http().get(&format!("/leaderboards/classic?provisional=true&bots={bots}")).await;
        let mut names: Vec<_> = ladder["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["player"]["name"].as_str().unwrap())
            .collect();
        names.sort_unstable();
        assert_eq!(names, expected);
    }
}
