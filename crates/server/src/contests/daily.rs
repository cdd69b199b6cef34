use std::collections::BTreeSet;

use deepsix_protocol::{
    MatchId, Mode, PlayerId, UnixMs,
    http::{AttemptResult, Daily, DailyAttempt, DailyStanding, Streak},
};
use deepsix_referee::Contest;
use deepsix_store::{Entry, Outcome, OwnEntry, Replace};
use uuid::Uuid;

use super::{Contests, calendar::Day};
use crate::{
    base::{
        Result,
        limits::Address,
        paging::{Page, Placed},
    },
    lobby::against_computer,
};

const PREFIX: &str = "daily:";

fn contest(day: Day) -> String {
    format!("{PREFIX}{day}")
}

pub struct DailyMatch {
    pub id: MatchId,
    pub counted: bool,
}

impl Contests {
    pub async fn start_daily(&self, player: PlayerId, from: Address, practice: bool) -> Result<DailyMatch> {
        let day = Day::at(self.clock.now());
        let twist = self.modes.twist(day.0);
        let mut setup = against_computer(player, self.modes.daily_level(day.0), twist.rules, Mode::Daily).entered_in(
            Contest::Daily,
            twist.name,
            twist.id,
        );
        let mut locked = self.lobby.lock_solo(player).await?;
        let entry = Entry {
            contest: contest(day),
            player,
            slot: Uuid::nil(),
            scores: locked.states.iter().all(|state| !state.player.bot),
            old_account: locked.transaction.was_registered_before(player, day.starts()).await?,
            replace: Replace::Never,
        };
        let counted = !practice && !locked.transaction.is_entered_already(&entry).await?;
        setup.practice = !counted;
        let id = self.lobby.start_solo(locked, from, setup, counted.then_some(entry)).await?;
        Ok(DailyMatch { id, counted })
    }

    /// Guests cost nothing to make, so `only_old_accounts` keeps the standings to accounts from before the day.
    pub async fn daily(
        &self,
        player: Option<PlayerId>,
        only_old_accounts: bool,
        page: Page<Placed<(u32, UnixMs, PlayerId)>>,
    ) -> Result<Daily> {
        let day = Day::at(self.clock.now());
        let mut connection = self.store.for_readers().read().await?;
        let wins = connection.fastest_wins(&contest(day), only_old_accounts, page.after_key(), page.fetch()).await?;
        let (wins, next) = page.rank(wins, |win| (win.shots, win.ended, win.player.id), |(shots, ..)| shots);
        let standings = wins.into_iter().map(|(rank, win)| DailyStanding::new(rank, win.player, win.shots)).collect();
        let mut daily = Daily::new(
            day.to_string(),
            day.ends(),
            self.modes.twist(day.0),
            self.modes.daily_level(day.0),
            standings,
            next,
        );
        if let Some(player) = player {
            let entries = connection.entries_of(player, PREFIX).await?;
            daily.attempt = entries.iter().find(|entry| entry.contest == contest(day)).map(attempt);
            daily.streak = Some(streak(&entries, day));
        }
        Ok(daily)
    }
}

fn attempt(entry: &OwnEntry) -> DailyAttempt {
    let result = match entry.outcome {
        None => AttemptResult::Playing,
        Some(Outcome::Won) => AttemptResult::Won,
        Some(_) => AttemptResult::Lost,
    };
    DailyAttempt::new(entry.match_id, result, entry.shots)
}

fn streak(entries: &[OwnEntry], today: Day) -> Streak {
    let days = |result: AttemptResult| -> BTreeSet<i64> {
        let with_result = entries.iter().filter(|entry| attempt(entry).result == result);
        with_result.filter_map(|entry| Some(Day::named(entry.contest.strip_prefix(PREFIX)?)?.0)).collect()
    };
    let won = days(AttemptResult::Won);
    let lost = days(AttemptResult::Lost);
    let playing = days(AttemptResult::Playing);
    let run_ending = |last: i64| (0..).take_while(|back| won.contains(&(last - back))).count() as u32;
    // A day is still open if it is today and untried, or if its attempt is being played.
    let is_open = |day: &i64| playing.contains(day) || (*day == today.0 && !won.contains(day) && !lost.contains(day));
    let decided = (0..).map(|back| today.0 - back).filter(|day| !is_open(day));
    let current = decided.take_while(|day| won.contains(day)).count() as u32;
    let best = won.iter().filter(|&day| !won.contains(&(day + 1))).map(|&day| run_ending(day)).max();
    Streak::new(current, best.unwrap_or(0).max(current))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parked_attempt_breaks_no_streak_until_it_is_lost() {
        let current = |yesterday| {
            let entry = |(day, outcome)| OwnEntry {
                contest: contest(Day(day)),
                slot: Uuid::nil(),
                match_id: MatchId::random(),
                outcome,
                shots: None,
            };
            let won = Some(Outcome::Won);
            streak(&[(7, won), (8, won), (9, yesterday), (10, won)].map(entry), Day(10)).current
        };
        assert_eq!([None, Some(Outcome::Won), Some(Outcome::Lost)].map(current), [3, 4, 1]);
    }
}
