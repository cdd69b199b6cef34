//! A short battle with a scan, a weapon and a wasted shot, and its review.

use super::traffic::Traffic;
use crate::support::*;

pub async fn take(traffic: &mut Traffic) {
    let world = World::start(Backend::Sqlite).await;
    let rules = json!({"grid": 7, "fleet": [3], "advanced": true, "shots": "fixed_2"});
    let mut duel = Duel::hosted([world.account("Una").await, world.account("Vic").await], rules).await;
    for seat in 0..2 {
        duel.act(seat, json!({"type": "ready", "layout": {"ships": [{"at": "E7", "len": 3, "dir": "across"}]}})).await;
    }
    let una = world.http().by(&duel.seats[0].user);
    let review = format!("/matches/{}/analysis", duel.id);
    traffic.get(&una, &review).await;
    duel.play("B1 A2 C3 D4 radar:F6 A1 D4 A1 B2 C3 E5 E5 F6 G7 F7 F7 G7 G1 bomber:E6").await;
    traffic.get(&una, &review).await;
    traffic.get(&una, format!("{review}/{}", duel.seq - 1)).await;
    traffic.get(&una, format!("{review}/1")).await;
    traffic.get(&una, "/players/Una/accuracy").await;
}
