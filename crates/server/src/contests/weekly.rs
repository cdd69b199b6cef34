use std::num::NonZeroU32;

use deepsix_protocol::{
    Mode, Player, PlayerId, Scoring, UnixMs,
    http::{Twist, WeeklyEvent, WeeklyEvents, WeeklyStanding, WeeklyStandings},
};
use deepsix_referee::Contest;
use deepsix_rules::Seat;
use deepsix_store::{Connection, Entry, Replace, StoredWeek};

use super::{Contests, DEFAULT_TIMER, calendar::Week, catalogue::identified};
use crate::{
    base::{
        Refusal, Result,
        paging::{Page, Placed},
    },
    lobby::Pair,
};

fn contest(week: Week) -> String {
    format!("weekly:{week}")
}

/// The name that the week's entries have. Earlier weeks' sort before it.
pub fn contest_of_week_at(time: UnixMs) -> String {
    contest(Week::at(time))
}

impl Contests {
    /// Starts the match of a pair from the weekly queue, and enters both in the week's standings.
    pub async fn start_weekly(&self, pair: &Pair) -> Result<()> {
        let Some(mut locked) = self.lobby.lock_pair(pair).await? else {
            return Ok(());
        };
        let transaction = &mut locked.transaction;
        let week = Week::at(self.clock.now());
        let event = self.event_of(transaction, week).await?;
        transaction.add_week(&event.week, &serde_json::json!(event.twist).to_string()).await?;
        let mut entries = Vec::new();
        let mut scoring = [Scoring::Counts; 2];
        for seat in Seat::BOTH {
            let player = pair.players[seat].state.player.id;
            let opponent = &pair.players[seat.other()].state.player;
            let entry = Entry {
                contest: contest(week),
                player,
                slot: opponent.id.0,
                scores: true,
                old_account: false,
                replace: Replace::UnlessItCounted,
            };
            scoring[seat] = self.scoring(transaction, &entry, opponent).await?;
            entries.push(Entry { scores: scoring[seat] == Scoring::Counts, ..entry });
        }
        let Twist { name, id, rules, .. } = event.twist;
        let mut setup = pair.setup(rules, Mode::Weekly).entered_in(Contest::Weekly, name, id);
        setup.scoring = Some(scoring);
        self.lobby.start_pair(pair, locked, setup, &entries).await
    }

    /// A page's cursor is the number of its last week.
    pub async fn weekly_events(&self, page: Page<i32>) -> Result<WeeklyEvents> {
        let last = page.after.map_or(Week::at(self.clock.now()), |week| Week(i64::from(week).max(1) - 1));
        let events = self.events_up_to(&mut self.store.for_readers().read().await?, last, page.fetch()).await?;
        let (events, next) = page.cut(events, |(week, _)| week.0 as i32);
        Ok(WeeklyEvents::new(events.into_iter().map(|(_, event)| event).collect(), next))
    }

    pub async fn weekly_standings(&self, name: &str, page: Page<Placed<(i64, PlayerId)>>) -> Result<WeeklyStandings> {
        let week = Week::named(name).ok_or(Refusal::NoSuchEvent)?;
        let mut connection = self.store.for_readers().read().await?;
        let event = self.event_of(&mut connection, week).await?;
        let scores = connection.most_wins(&contest(week), page.after_key(), page.fetch()).await?;
        let (scores, next) = page.rank(scores, |score| (score.sort_key, score.player.id), |(sort_key, _)| sort_key);
        let standings =
            scores.into_iter().map(|(rank, score)| WeeklyStanding::new(rank, score.player, score.points, score.games));
        let mut page = WeeklyStandings::new(event, standings.collect(), next);
        page.points_per_address = self.weekly_points_per_address.map(NonZeroU32::get);
        Ok(page)
    }

    /// Guests cost nothing to make, and accounts little, so one address can give only a few points.
    async fn scoring(&self, connection: &mut Connection, entry: &Entry, opponent: &Player) -> Result<Scoring> {
        Ok(if opponent.bot {
            Scoring::Bots
        } else if opponent.guest {
            Scoring::GuestOpponent
        } else if connection.is_entered_already(entry).await? {
            Scoring::RepeatOpponent
        } else if let Some(most) = self.weekly_points_per_address
            && connection.points_from_origin_of(&entry.contest, entry.player, opponent.id).await? >= most.get()
        {
            Scoring::AddressCap
        } else {
            Scoring::Counts
        })
    }

    async fn event_of(&self, connection: &mut Connection, week: Week) -> Result<WeeklyEvent> {
        let latest = self.events_up_to(connection, week, 1).await?;
        Ok(latest.into_iter().find(|(held, _)| *held == week).ok_or(Refusal::NoSuchEvent)?.1)
    }

    /// The events up to and including `last`, newest first: those that were played, and this week's.
    async fn events_up_to(
        &self,
        connection: &mut Connection,
        last: Week,
        limit: u32,
    ) -> Result<Vec<(Week, WeeklyEvent)>> {
        let this_week = Week::at(self.clock.now());
        let stored = connection.weeks_up_to(&last.min(this_week).to_string(), limit).await?;
        let read =
            |week: StoredWeek| Some((Week::named(&week.name)?, identified(serde_json::from_str(&week.twist).ok()?)));
        let mut weeks: Vec<_> = stored.into_iter().filter_map(read).collect();
        if last >= this_week && weeks.first().is_none_or(|(week, _)| *week != this_week) {
            let mut twist = self.modes.twist(this_week.0);
            twist.rules.timer.get_or_insert(DEFAULT_TIMER);
            weeks.insert(0, (this_week, twist));
        }
        let event = |(week, twist): (Week, Twist)| {
            (week, WeeklyEvent::new(week.to_string(), twist, week.starts(), week.ends(), week == this_week))
        };
        Ok(weeks.into_iter().map(event).collect())
    }
}
