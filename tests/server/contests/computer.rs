//! Beats the computer at will, by reading its fleet.

use deepsix_referee::record::RecordKind;

use crate::support::*;

/// The computer's fleet, which only the database knows.
pub async fn computers_fleet(world: &World, socket: &mut Socket, id: &str) -> deepsix_rules::Layout {
    socket.first_event(id, |event| event["kind"] == "sealed" && event["seat"] == 1).await;
    let fleet = world.database.recent_records(id).await.into_iter().find_map(|record| match record.kind {
        RecordKind::Sealed { seat: deepsix_rules::Seat::One, secret, .. } => Some(secret.layout),
        _ => None,
    });
    fleet.unwrap()
}

/// Wastes that many turns, then sinks the computer's fleet without a miss.
pub async fn beat_the_computer(world: &World, socket: &mut Socket, id: &str, mut misses: u32) {
    let fleet = computers_fleet(world, socket, id).await;
    let mut seq = socket.ok(json!({"type": "ready", "match": id})).await["seq"].as_u64().unwrap();
    loop {
        let event = socket.event(id, seq).await;
        let state = &event["next"]["seats"][0];
        if event["kind"] == "ended" {
            return assert_eq!(event["winner"], 0);
        } else if state["shots"].as_u64() > Some(0) {
            let shots = aim(socket.events(id), 0, &fleet, state, misses == 0);
            let fire = json!({"type": "fire", "match": id, "step": state["step"], "shots": shots});
            seq = socket.ok(fire).await["seq"].as_u64().unwrap();
            misses = misses.saturating_sub(1);
        } else {
            seq += 1;
        }
    }
}
