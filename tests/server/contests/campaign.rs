//! The campaign's stages.

use super::computer::beat_the_computer;
use crate::support::*;

on_every_backend!(each_win_unlocks_a_stage_and_progress_follows_the_guest);
on!([sqlite, postgres]: a_win_in_any_of_a_stages_parked_attempts_counts);

async fn each_win_unlocks_a_stage_and_progress_follows_the_guest(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut socket = world.guest().await;
    let start = |stage: u32| json!({"type": "campaign_start", "stage": stage});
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
        let created = socket.event(&id, 1).await;
        let stages = world.http().get("/campaign").await["stages"].take();
        let listed = &stages[stage as usize - 1];
        assert_eq!((&created["title"], &created["players"][1]["level"]), (&listed["name"], &listed["level"]));
        beat_the_computer(&world, &mut socket, &id, 0).await;
        assert_eq!(progress(world.http().by(&socket.user)).await, [5.min(stage as usize + 1), stage as usize]);
    }
    lose(&mut socket).await;
    assert_eq!((progress(world.http().by(&socket.user)).await, progress(world.http()).await), ([5, 5], [1, 0]));
}

async fn a_win_in_any_of_a_stages_parked_attempts_counts(backend: Backend) {
    let world = World::start(backend).await;
    for winner in 0..2 {
        let mut socket = world.guest().await;
        let mut attempts = Vec::new();
        for _ in 0..2 {
            let id = socket.start(json!({"type": "campaign_start", "stage": 1})).await;
            socket.ok(json!({"type": "park", "match": id})).await;
            attempts.push(id);
        }
        beat_the_computer(&world, &mut socket, &attempts[winner], 0).await;
        socket.ok(json!({"type": "resign", "match": attempts[1 - winner]})).await;
        assert_eq!(world.http().by(&socket.user).get("/campaign").await["stages"][1]["unlocked"], true);
    }
}
