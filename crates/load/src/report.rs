//! Counting moves, and printing the result.

use std::{
    io::{Write, stdout},
    time::Duration,
};

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use hdrhistogram::Histogram;
use serde::Serialize;

use crate::plan::Rate;

const LONGEST_WAIT_US: u64 = 3_600_000_000;

pub(crate) struct Tally {
    waits_us: Histogram<u64>,
    pub moves: u64,
    pub unanswered: u64,
    pub ended: u64,
    pub errors: u64,
}

impl Tally {
    pub fn new() -> Result<Tally> {
        Ok(Tally {
            waits_us: Histogram::new_with_max(LONGEST_WAIT_US, 3)?,
            moves: 0,
            unanswered: 0,
            ended: 0,
            errors: 0,
        })
    }

    pub fn record_move(&mut self, wait: Duration) {
        self.moves += 1;
        self.record_wait(wait);
    }

    pub fn record_wait(&mut self, wait: Duration) {
        self.waits_us.saturating_record(wait.as_micros() as u64);
    }

    pub fn into_stage(self, rate: Rate, length: Duration) -> Stage {
        let ms = |quantile| self.waits_us.value_at_quantile(quantile) as f64 / 1000.0;
        Stage {
            rate: rate.to_string(),
            seconds: length.as_millis() as f64 / 1000.0,
            moves: self.moves,
            moves_per_second: (self.moves as f64 / length.as_secs_f64()).round(),
            unanswered: self.unanswered,
            matches_ended: self.ended,
            errors: self.errors,
            p50_ms: ms(0.5),
            p90_ms: ms(0.9),
            p99_ms: ms(0.99),
            p999_ms: ms(0.999),
            max_ms: ms(1.0),
        }
    }
}

/// What one stage measured.
#[derive(Serialize)]
pub(crate) struct Stage {
    pub rate: String,
    pub seconds: f64,
    pub moves: u64,
    pub moves_per_second: f64,
    /// Moves due or in flight at the end. The percentiles hold their waits so far.
    pub unanswered: u64,
    pub matches_ended: u64,
    pub errors: u64,
    pub p50_ms: f64,
    pub p90_ms: f64,
    pub p99_ms: f64,
    pub p999_ms: f64,
    pub max_ms: f64,
}

/// A line of `--json`. The two bracket a stage, so that a script can sample the server over the same time.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum JsonLine<'a> {
    Measuring,
    Measured(&'a Stage),
}

impl JsonLine<'_> {
    pub fn print(&self) -> Result<()> {
        Ok(writeln!(stdout(), "{}", serde_json::to_string(self)?)?)
    }
}

pub(crate) fn print_table(stages: &[Stage]) -> Result<()> {
    let mut table = Table::new();
    table.load_preset(presets::ASCII_MARKDOWN);
    table.set_header([
        "rate",
        "moves/s",
        "p50 ms",
        "p90 ms",
        "p99 ms",
        "p99.9 ms",
        "max ms",
        "matches ended",
        "errors",
    ]);
    for stage in stages {
        let waits =
            [stage.p50_ms, stage.p90_ms, stage.p99_ms, stage.p999_ms, stage.max_ms].map(|ms| format!("{ms:.2}"));
        let counts = [stage.matches_ended, stage.errors].map(|count| count.to_string());
        table.add_row([stage.rate.clone(), stage.moves_per_second.to_string()].into_iter().chain(waits).chain(counts));
    }
    table.column_iter_mut().for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    Ok(writeln!(stdout(), "{table}")?)
}
