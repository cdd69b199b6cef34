use super::*;

on_every_backend!(a_refunded_cheat_leaves_the_standings_and_the_points_are_recomputed);
on!([sqlite, postgres]: a_refund_hands_a_finished_arenas_trophy_on);

/// Returns how many results were voided.
async fn ban_and_refund(arena: &Held<'_>, cheat: &Socket) -> Value {
    let (path, ban) = (format!("/admin/players/{}/ban", cheat.user.id), json!({"reason": "peeking", "refund": true}));
    arena.world.http().by(&arena.organiser).ok("PUT", &path, ban).await["refund"]["results_voided"].take()
}

/// The two play while the third is paused.
async fn only(arena: &Held<'_>, winner: &mut Socket, loser: &mut Socket) {
    arena.world.advance(15);
    for socket in [&mut *winner, &mut *loser] {
        socket.ok(arena.join()).await;
    }
    arena.beat(winner, loser).await;
    for socket in [winner, loser] {
        socket.ok(arena.leave()).await;
    }
}

async fn a_refunded_cheat_leaves_the_standings_and_the_points_are_recomputed(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({"rated": true})).await;
    arena.start().await;
    let (mut ada, mut bo, mut cheat) =
        (world.account("Ada").await, world.account("Bo").await, world.account("Cheat").await);
    only(&arena, &mut ada, &mut bo).await;
    only(&arena, &mut ada, &mut bo).await;
    only(&arena, &mut cheat, &mut ada).await;
    only(&arena, &mut ada, &mut bo).await;
    assert_eq!(arena.table().await, json!([[1, "Ada", 6, 4], [2, "Cheat", 2, 1], [3, "Bo", 0, 3]]));

    world.advance(15);
    for socket in [&mut bo, &mut cheat] {
        socket.ok(arena.join()).await;
    }
    let live = started(&mut bo, &mut cheat).await;
    assert_eq!(ban_and_refund(&arena, &cheat).await, 1);
    bo.ok(json!({"type": "resign", "match": live})).await;
    assert_eq!(arena.counted(&live).await["tournament"]["players"], 2);
    // Her streak is whole again, so her third win is doubled.
    assert_eq!(arena.table().await, json!([[1, "Ada", 8, 3], [2, "Bo", 0, 3]]));
    assert_eq!(ban_and_refund(&arena, &cheat).await, 0);
    assert_eq!(arena.details().await["tournament"]["players"], 2);
}

async fn a_refund_hands_a_finished_arenas_trophy_on(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({"listed": true})).await;
    arena.start().await;
    let (mut ada, mut bo, mut cheat) =
        (world.account("Ada").await, world.account("Bo").await, world.account("Cheat").await);
    only(&arena, &mut ada, &mut bo).await;
    only(&arena, &mut cheat, &mut ada).await;
    world.advance(DAY);
    arena.finished().await;
    let rank = async || world.http().get("/players/Ada").await["trophies"][0]["rank"].take();
    assert_eq!(rank().await, 2);
    ban_and_refund(&arena, &cheat).await;
    assert_eq!(rank().await, 1);
}
