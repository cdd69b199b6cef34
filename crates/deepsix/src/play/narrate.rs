//! Puts a match's events into words.

use console::style;
use deepsix_client::{Ending, MatchView};
use deepsix_protocol::{AbortCause, EndReason, EventKind, Scoring, UnratedCause};
use deepsix_rules::{Impact, ImpactResult, Seat, ShotReport, Strike, Weapon, ship_name};

use super::{actions::counted, draw, input::weapon_name, terminal::printable};

pub fn name_of(view: &MatchView, seat: Seat) -> String {
    if view.seat() == Some(seat) { "You".into() } else { printable(&view.player(seat).player.name) }
}

/// `None` for an event that needs no words.
pub fn event(kind: &EventKind, view: &MatchView, me: Seat) -> Option<String> {
    let name = |seat: &Seat| name_of(view, *seat);
    Some(match kind {
        EventKind::Created { .. } => match stakes(kind) {
            Some(stakes) => format!("{}\n{stakes}", introduction(view, me)),
            None => introduction(view, me),
        },
        EventKind::Sealed { seat, commitment, .. } => format!("{} sealed a fleet: {commitment}", name(seat)),
        EventKind::Started { first: Some(seat), .. } => format!("{} will fire first.", name(seat)),
        EventKind::Started { first: None, .. } => "Both sides fire at once.".into(),
        EventKind::Fired { strikes, .. } if !strikes.is_empty() => {
            strikes.iter().map(|strike| self::strike(strike, &name(&strike.seat))).collect::<Vec<_>>().join("\n")
        }
        EventKind::Scanned { seat, at, count, .. } => format!("{}: radar at {at} counts {count}.", name(seat)),
        EventKind::TimedOut { seats, .. } => {
            format!("{} ran out of time.", seats.iter().map(name).collect::<Vec<_>>().join(" and "))
        }
        EventKind::Resumed { .. } => "The clock has started afresh.".into(),
        EventKind::Ended { .. } => format!("{}\n\n{}", draw::battle(view, me), result(view.ending()?, me)),
        _ => return None,
    })
}

fn introduction(view: &MatchView, me: Seat) -> String {
    let opponent = view.player(me.other());
    let label = if opponent.player.bot && opponent.level.is_none() { " [bot]" } else { "" };
    let rules = view.rules();
    let shots = serde_json::json!(rules.shots).as_str().unwrap_or_default().replace('_', " ");
    format!(
        "\nYou face {}{label}{} in match {}.\nShots: {shots}. Ships {} touch. {}\n{}",
        name_of(view, me.other()),
        opponent.rating.map(|rating| format!(" ({rating:.0})")).unwrap_or_default(),
        view.id(),
        if rules.touching { "may" } else { "may not" },
        pace(view),
        draw::legend(rules),
    )
}

fn pace(view: &MatchView) -> String {
    match (view.days(), view.rules().timer) {
        (Some(days), _) => format!("{} a move.", counted(days.into(), "day")),
        (_, Some(seconds)) => format!("{seconds} seconds a move."),
        _ => "No timer.".into(),
    }
}

/// What the result will count for, where the player might expect otherwise.
fn stakes(created: &EventKind) -> Option<&'static str> {
    let EventKind::Created { practice, unrated, scoring, .. } = created else { return None };
    Some(match (practice, unrated, scoring) {
        (Some(true), ..) => "This is practice, and doesn't count.",
        (_, Some(UnratedCause::MeetingsCap), _) => "This match is unrated: you two have met too often in 24 hours.",
        (_, Some(_), _) => "This match is unrated.",
        (.., Some(Scoring::Counts)) => "A win is a point in this week's event.",
        (.., Some(Scoring::RepeatOpponent)) => "A win is no point: you two have met this week already.",
        (.., Some(Scoring::GuestOpponent)) => "A win is no point: your opponent is a guest.",
        (.., Some(Scoring::AddressCap)) => "A win is no point: you have all the points that one address can give.",
        (.., Some(_)) => "A win is no point in this week's event.",
        _ => return None,
    })
}

fn strike(strike: &Strike, shooter: &str) -> String {
    format!("{shooter}: {}.", strike.shots.iter().map(shot).collect::<Vec<_>>().join("; "))
}

fn shot(report: &ShotReport) -> String {
    let aim = match report.weapon {
        Weapon::Cannon => report.at.to_string(),
        Weapon::Mine => format!("the mine fires back at {}:", report.at),
        weapon => format!("{} at {}:", weapon_name(weapon), report.at),
    };
    let found = report.impacts.iter().filter(|impact| impact.result != ImpactResult::Miss);
    let place = |impact: &Impact| if report.weapon.fuel() > 0 { format!("{} ", impact.at) } else { String::new() };
    let found: Vec<_> = found.map(|impact| place(impact) + &outcome(impact)).collect();
    match (report.intercepted, found.is_empty()) {
        (true, _) => format!("{aim} shot down"),
        _ if report.impacts.is_empty() => format!("{aim} nothing left to strike"),
        (_, true) => format!("{aim} miss"),
        _ => format!("{aim} {}", found.join(", ")),
    }
}

fn outcome(impact: &Impact) -> String {
    match impact.result {
        ImpactResult::Sunk => style(format!("sinks a {}", ship_name(impact.len.unwrap_or(0)))).red().bold().to_string(),
        ImpactResult::Mine => style("sets off a mine").magenta().to_string(),
        _ => style("hit").yellow().to_string(),
    }
}

pub fn result(ending: Ending, me: Seat) -> String {
    let headline = match (ending.winner, ending.cause) {
        (Some(winner), _) => format!("You {} ({}).", if winner == me { "win" } else { "lose" }, ending.reason),
        (None, Some(AbortCause::Server)) => "The match is aborted: it was interrupted on the server's side.".into(),
        (None, Some(cause)) => format!("The match is aborted ({}).", cause.name().replace('_', " ")),
        (None, None) if ending.reason == EndReason::Draw => "It is a draw.".into(),
        (None, None) => "Nobody wins.".into(),
    };
    let rating = ending.ratings.map(|both| format!(" Your rating: {:.0} → {:.0}.", both[me].before, both[me].after));
    format!("{}{}", style(headline).bold(), rating.unwrap_or_default())
}
