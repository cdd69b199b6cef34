//! UTC days and ISO weeks, numbered from the Unix epoch. Their names sort as they do.

use std::fmt;

use chrono::{Datelike, Months, NaiveDate, Weekday};
use deepsix_protocol::UnixMs;
use deepsix_referee::time::DAY;

/// The epoch fell on a Thursday.
const MONDAY_TO_EPOCH: i64 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(pub i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Week(pub i64);

impl Day {
    pub fn at(time: UnixMs) -> Day {
        Day(time.div_euclid(DAY))
    }

    pub fn named(name: &str) -> Option<Day> {
        name.parse().ok().map(Day::of)
    }

    fn of(date: NaiveDate) -> Day {
        Day(date.to_epoch_days().into())
    }

    pub fn starts(self) -> UnixMs {
        self.0 * DAY
    }

    pub fn ends(self) -> UnixMs {
        (self.0 + 1) * DAY
    }

    fn date(self) -> NaiveDate {
        NaiveDate::from_epoch_days(self.0 as i32).unwrap_or_default()
    }

    fn week(self) -> Week {
        Week((self.0 + MONDAY_TO_EPOCH).div_euclid(7))
    }
}

impl Week {
    pub fn at(time: UnixMs) -> Week {
        Day::at(time).week()
    }

    pub fn named(name: &str) -> Option<Week> {
        let (year, week) = name.split_once("-W")?;
        NaiveDate::from_isoywd_opt(year.parse().ok()?, week.parse().ok()?, Weekday::Mon)
            .map(|monday| Day::of(monday).week())
    }

    pub fn starts(self) -> UnixMs {
        (self.0 * 7 - MONDAY_TO_EPOCH) * DAY
    }

    pub fn ends(self) -> UnixMs {
        self.starts() + 7 * DAY
    }
}

/// The start and the end of the month, quarter or year that `time` is in. `months` divides twelve.
pub fn months_around(time: UnixMs, months: u32) -> Option<(UnixMs, UnixMs)> {
    let date = Day::at(time).date();
    let first = NaiveDate::from_ymd_opt(date.year(), date.month0() / months * months + 1, 1)?;
    Some((Day::of(first).starts(), Day::of(first.checked_add_months(Months::new(months))?).starts()))
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date().fmt(f)
    }
}

impl fmt::Display for Week {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let week = Day::at(self.starts()).date().iso_week();
        write!(f, "{}-W{:02}", week.year(), week.week())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn months_quarters_and_years_follow_the_calendar() {
        let last_moment = Day::named("2028-02-29").unwrap().ends() - 1;
        let around =
            |months| <[_; 2]>::from(months_around(last_moment, months).unwrap()).map(|time| Day::at(time).to_string());
        assert_eq!(around(1), ["2028-02-01", "2028-03-01"]);
        assert_eq!(around(3), ["2028-01-01", "2028-04-01"]);
        assert_eq!(around(12), ["2028-01-01", "2029-01-01"]);
    }

    #[test]
    fn weeks_follow_the_iso_year() {
        let cases = [
            ("2026-12-27", "2026-W52"),
            ("2026-12-28", "2026-W53"),
            ("2027-01-03", "2026-W53"),
            ("2027-01-04", "2027-W01"),
            ("2029-12-31", "2030-W01"),
        ];
        for (date, name) in cases {
            let day = Day::named(date).unwrap();
            assert_eq!((day.to_string(), day.week().to_string()), (date.into(), name.into()));
            assert_eq!(Week::named(name), Some(Week::at(day.ends() - 1)));
        }
        assert_eq!(Week::named("2027-W53"), None);
    }
}
