//! The arenas that the server holds by itself, as the modes file gives them.

use chrono::{DateTime, Datelike, NaiveTime, Timelike, Weekday};
use deepsix_protocol::UnixMs;
use deepsix_referee::time::SECOND;
use deepsix_rules::Preset;
use serde::Deserialize;

use super::{
    Day,
    tournaments::{check_minutes, check_tournament_name},
};
use crate::base::Refusal;

#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct ScheduledArena {
    pub name: String,
    pub minutes: u32,
    pub ruleset: Preset,
    /// In UTC.
    starts: NaiveTime,
    /// `None` for every day.
    weekdays: Option<Vec<Weekday>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    starts: String,
    minutes: u32,
    ruleset: Preset,
    weekdays: Option<Vec<String>>,
}

impl TryFrom<Written> for ScheduledArena {
    type Error = String;

    fn try_from(Written { name, starts, minutes, ruleset, weekdays }: Written) -> Result<ScheduledArena, String> {
        if !ruleset.is_ranked() {
            return Err(format!("`ruleset` is not a ranked one: {}", Refusal::NotARankedSet));
        }
        let weekday =
            |word: &String| word.trim().parse().map_err(|_| format!("`weekdays`: {word:?} is no day of the week"));
        Ok(ScheduledArena {
            name: check_tournament_name(&name).map_err(|refusal| refusal.to_string())?,
            minutes: check_minutes(minutes).map_err(|refusal| refusal.to_string())?,
            ruleset,
            starts: starts.trim().parse().map_err(|_| "`starts` must be a time of day in UTC, such as \"19:00\"")?,
            weekdays: weekdays.map(|words| words.iter().map(weekday).collect()).transpose()?,
        })
    }
}

impl ScheduledArena {
    /// Its first start after that moment. `None` if it is held on no day.
    pub fn next_start(&self, after: UnixMs) -> Option<UnixMs> {
        let time_of_day_ms = i64::from(self.starts.num_seconds_from_midnight()) * SECOND;
        let is_held = |start: &UnixMs| {
            let weekday = DateTime::from_timestamp_millis(*start).unwrap_or_default().weekday();
            *start > after && self.weekdays.as_ref().is_none_or(|weekdays| weekdays.contains(&weekday))
        };
        (0..=7).map(|days| Day(Day::at(after).0 + days).starts() + time_of_day_ms).find(is_held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next_start(more: &str, after: &str) -> Option<String> {
        let arena: ScheduledArena =
            toml::from_str(&format!("name = 'A'\nstarts = '19:00'\nminutes = 60\nruleset = 'salvo'\n{more}")).unwrap();
        let start = arena.next_start(DateTime::parse_from_rfc3339(after).unwrap().timestamp_millis())?;
        Some(DateTime::from_timestamp_millis(start).unwrap().format("%a %F %R").to_string())
    }

    #[test]
    fn the_next_start_is_on_the_next_day_that_it_is_held() {
        assert_eq!(next_start("", "2026-12-25T18:59:59Z").unwrap(), "Fri 2026-12-25 19:00");
        assert_eq!(next_start("", "2026-12-25T19:00:00Z").unwrap(), "Sat 2026-12-26 19:00");
        assert_eq!(next_start("weekdays = ['Friday']", "2026-12-25T19:00:00Z").unwrap(), "Fri 2027-01-01 19:00");
        assert_eq!(next_start("weekdays = ['fri', 'mon']", "2026-12-25T19:00:00Z").unwrap(), "Mon 2026-12-28 19:00");
        assert_eq!(next_start("weekdays = []", "2026-12-25T19:00:00Z"), None);
    }
}
