//! A match with no clock leaves memory a minute after its players' last command.

use crate::support::*;

on!([sqlite]: only_a_players_command_keeps_a_match_in_memory);

async fn only_a_players_command_keeps_a_match_in_memory(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"timer": null})).await.started().await;
    let mut stranger = world.guest().await;
    // Each load raises the fence.
    let loads = async || world.database.count("SELECT fence FROM live_matches").await;

    for _ in 0..2 {
        world.advance(40);
        assert_eq!(duel.outcome(0, json!({"type": "claim"})).await, "too_early");
    }
    assert_eq!(loads().await, 0);

    for _ in 0..2 {
        world.advance(40);
        assert_eq!(stranger.outcome(duel.command("claim")).await, "not_a_player");
    }
    duel.fire(0, true).await;
    assert_eq!(loads().await, 1);
}
