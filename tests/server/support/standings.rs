//! A tournament's standings, worked out from its matches by the words of the rules alone.

use std::collections::BTreeMap;

use serde_json::Value;

/// Points and games, by player id.
pub type Totals = BTreeMap<String, (u64, u64)>;

/// Those who have played, in a page of standings.
pub fn totals_shown(standings: &Value) -> Totals {
    let totals = standings.as_array().unwrap().iter().map(|standing| {
        let [points, games] = ["points", "games"].map(|field| standing[field].as_u64().unwrap());
        (standing["player"]["id"].as_str().unwrap().to_owned(), (points, games))
    });
    totals.filter(|(_, (_, games))| *games > 0).collect()
}

/// From the summaries of matches, oldest first. A draw or a forfeit is not allowed for.
pub fn totals_recomputed<'a>(matches: impl Iterator<Item = &'a Value>, points_for: impl Fn(u64) -> u64) -> Totals {
    let mut totals = Totals::new();
    let mut streaks = BTreeMap::<&str, u64>::new();
    for summary in matches.filter(|summary| summary["reason"] != "aborted") {
        for seat in 0..2 {
            let player = summary["players"][seat]["id"].as_str().unwrap();
            let (streak, (points, games)) =
                (streaks.entry(player).or_default(), totals.entry(player.into()).or_default());
            let has_won = summary["winner"] == seat;
            *points += if has_won { points_for(*streak) } else { 0 };
            *games += 1;
            *streak = if has_won { *streak + 1 } else { 0 };
        }
    }
    totals
}

/// For a win that follows that many others.
pub fn arena_points(streak: u64) -> u64 {
    if streak >= 2 { 4 } else { 2 }
}
