//! A battle's review, in words and tables for a terminal.

use comfy_table::{Table, presets::ASCII_MARKDOWN};
use deepsix_protocol::http::{Analysis, BestMove, MatchSummary, ShotAnalysis, Verdict};
use deepsix_rules::{Seat, Square, Weapon};

/// A replay file may hold anything as a name, and a deleted player has none.
fn names(summary: &MatchSummary) -> [String; 2] {
    let given = summary.players.each_ref().map(|seated| seated.player.name.replace(char::is_control, ""));
    let tell_apart = given[0] != given[1];
    Seat::BOTH
        .map(|seat| if tell_apart && !given[seat].is_empty() { given[seat].clone() } else { format!("Seat {seat}") })
}

/// Both sides' figures, what decided the battle, and the costliest shots.
pub fn outline(analysis: &Analysis, summary: &MatchSummary) -> String {
    let names = &names(summary);
    let mut figures = table(&["player", "accuracy", "hits", "expected", "luck"]);
    let mut costliest = Vec::new();
    for (own, name) in analysis.seats.iter().zip(names) {
        figures.add_row([
            name.clone(),
            own.accuracy.map_or("no shots".into(), |accuracy| format!("{accuracy:.1}")),
            own.hits.to_string(),
            format!("{:.2}", own.expected_hits),
            format!("{:+.2}", own.luck),
        ]);
        let shots = own.costliest.iter().filter_map(|&index| analysis.shots.get(index as usize));
        costliest.extend(shots.map(|shot| format!("  {name}, {}", lesson(shot))));
    }
    let mut parts = vec![figures.to_string(), verdict(analysis.verdict, names, summary.winner.flatten())];
    if !costliest.is_empty() {
        parts.push(format!("The costliest shots:\n{}", costliest.join("\n")));
    }
    parts.join("\n\n")
}

/// It is empty if there was none.
pub fn every_move(analysis: &Analysis, summary: &MatchSummary) -> String {
    let names = names(summary);
    let shots = analysis.shots.iter().map(|shot| {
        (shot.seq, shot.seat, aimed(shot.weapon, shot.at), shot.chance, shot.hits.to_string(), shot.grade, shot.best)
    });
    let scans = analysis.scans.iter().map(|scan| {
        (scan.seq, scan.seat, format!("radar at {}", scan.at), scan.chance, String::new(), scan.grade, scan.best)
    });
    let mut moves: Vec<_> = shots.chain(scans).collect();
    moves.sort_by_key(|&(seq, ..)| seq);
    let mut listing = table(&["seq", "player", "move", "chance", "hits", "grade", "best"]);
    for (seq, seat, made, chance, hits, grade, best) in moves {
        listing.add_row([
            seq.to_string(),
            names[seat].clone(),
            made,
            percent(chance),
            hits,
            grade.to_string(),
            advice(best),
        ]);
    }
    if listing.is_empty() { String::new() } else { listing.to_string() }
}

fn verdict(verdict: Verdict, names: &[String; 2], winner: Option<Seat>) -> String {
    match (verdict, winner.map(|seat| &names[seat])) {
        (Verdict::Skill, Some(winner)) => format!("{winner} won by aiming better."),
        (Verdict::Luck, Some(winner)) => format!("{winner} won by being the luckier."),
        (Verdict::SkillAndLuck, Some(winner)) => format!("{winner} aimed better, and was luckier too."),
        (Verdict::Close, Some(winner)) => {
            format!("{winner} won without aiming clearly better, or being clearly luckier.")
        }
        (Verdict::Close, None) => "It was a draw.".into(),
        _ => "No fleet was sunk, so the shooting didn't decide this battle.".into(),
    }
}

fn lesson(shot: &ShotAnalysis) -> String {
    let made = aimed(shot.weapon, shot.at);
    let is_surprising = shot.best.chance <= shot.chance && shot.best.weapon.is_none() && shot.best.radar.is_none();
    let why = if is_surprising && shot.weapon.is_none() { ", which adds more to the other shots" } else { "" };
    format!(
        "seq {}: {made} ({}) was {}. Best was {}{why}.",
        shot.seq,
        percent(shot.chance),
        shot.grade,
        advice(shot.best)
    )
}

fn advice(best: BestMove) -> String {
    let made = if best.radar == Some(true) { format!("radar at {}", best.at) } else { aimed(best.weapon, best.at) };
    format!("{made} ({})", percent(best.chance))
}

fn aimed(weapon: Option<Weapon>, at: Square) -> String {
    weapon.map_or(at.to_string(), |weapon| format!("{} at {at}", format!("{weapon:?}").to_lowercase()))
}

/// Only what can't happen reads as 0%.
fn percent(chance: f64) -> String {
    if chance > 0.0 && chance < 0.005 { "under 1%".into() } else { format!("{:.0}%", 100.0 * chance) }
}

fn table(header: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_preset(ASCII_MARKDOWN).set_header(header);
    table
}
