use deepsix_protocol::{
    ErrorCode, Fault, Mode, Player,
    http::{Twist, WeeklyEvent, WeeklyEvents, WeeklyStanding, WeeklyStandings},
};
use deepsix_rules::Seat;
use deepsix_store::{Connection, Entry, Replace, Transaction};

use super::calendar::Week;
use crate::{
    Result,
    http::{Page, ranked},
    matches::record::{Occupant, Opening},
    node::Node,
};

/// A stranger in a live queue must not be able to stall for ever.
const DEFAULT_TIMER: u8 = 30;

fn contest(week: Week) -> String {
    format!("weekly:{week}")
}

/// The events up to and including `last`, newest first: those that were played, and this week's.
async fn events_up_to(
    node: &Node,
    connection: &mut Connection,
    last: Week,
    limit: u32,
) -> Result<Vec<(Week, WeeklyEvent)>> {
    let this_week = Week::at(node.now());
    let stored = connection.weeks_up_to(&last.min(this_week).to_string(), limit).await?;
    let read =
        |(name, twist): (String, String)| Some((Week::named(&name)?, serde_json::from_str::<Twist>(&twist).ok()?));
    let mut weeks: Vec<_> = stored.into_iter().filter_map(read).collect();
    if last >= this_week && weeks.first().is_none_or(|(week, _)| *week != this_week) {
        let mut twist = node.app.modes.twist(this_week.0);
        twist.rules.timer.get_or_insert(DEFAULT_TIMER);
        weeks.insert(0, (this_week, twist));
    }
    let event = |(week, twist): (Week, Twist)| {
        (week, WeeklyEvent::new(week.to_string(), twist, week.starts(), week.ends(), week == this_week))
    };
    Ok(weeks.into_iter().map(event).collect())
}

async fn event_of(node: &Node, connection: &mut Connection, week: Option<Week>) -> Result<(Week, WeeklyEvent)> {
    let unknown = || Fault::new(ErrorCode::NotFound, "no event was held in that week; write one like 2026-W52");
    let week = week.ok_or_else(unknown)?;
    events_up_to(node, connection, week, 1).await?.into_iter().find(|(held, _)| *held == week).ok_or_else(unknown)
}

/// The match for two players whom the weekly queue has paired, and their entries in its standings.
pub async fn opening(
    node: &Node,
    transaction: &mut Transaction,
    players: [&Player; 2],
) -> Result<(Opening, Vec<Entry>)> {
    let (week, event) = event_of(node, transaction, Some(Week::at(node.now()))).await?;
    transaction.add_week(&event.week, &serde_json::json!(event.twist).to_string()).await?;
    let opening = Opening::new(players.map(|player| Occupant::Person(player.id)), event.twist.rules, Mode::Weekly);
    let (settings, mut entries) = (&node.app.settings, Vec::new());
    for seat in Seat::BOTH {
        let (contest, player, opponent) = (contest(week), players[seat].id, players[seat.other()]);
        // Guests cost nothing to make, and accounts little, so one address can give only a few points.
        let scores = !opponent.guest
            && !opponent.bot
            && (settings.no_rate_limits
                || transaction.points_from_origin_of(&contest, player, opponent.id).await?
                    < settings.fair_play.weekly_points_per_address.get());
        entries.push(Entry { contest, player, against: Some(opponent.id), scores, replace: Replace::IfAborted });
    }
    Ok((Opening { title: Some(event.twist.name), ..opening }, entries))
}

/// A page's cursor is the number of its last week.
pub async fn list(node: &Node, page: Page<i32>) -> Result<WeeklyEvents> {
    let last = page.after.map_or(Week::at(node.now()), |week| Week(i64::from(week).max(1) - 1));
    let events = events_up_to(node, &mut node.store.read().await?, last, page.fetch()).await?;
    let (events, next) = page.cut(events, |(week, _)| week.0 as i32);
    Ok(WeeklyEvents::new(events.into_iter().map(|(_, event)| event).collect(), next))
}

/// A page's cursor is its last rank.
pub async fn standings(node: &Node, name: &str, page: Page<u32>) -> Result<WeeklyStandings> {
    let mut connection = node.store.read().await?;
    let (week, event) = event_of(node, &mut connection, Week::named(name)).await?;
    let scores = connection.most_wins(&contest(week), page.after.unwrap_or(0), page.fetch()).await?;
    let (scores, next) = page.cut(ranked(page.after, scores), |(rank, _)| *rank);
    let standings =
        scores.into_iter().map(|(rank, score)| WeeklyStanding::new(rank, score.player, score.points, score.games));
    Ok(WeeklyStandings::new(event, standings.collect(), next))
}
