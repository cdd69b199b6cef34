//! The limits that are in force. Only this module knows of `no_rate_limits`.

use std::num::NonZeroU32;

use super::settings::{FairPlay, Rates, Settings};

/// `None` is no limit.
#[derive(Clone, Default)]
pub struct Policy {
    pub rates: Option<Rates>,
    pub connections_per_address: Option<NonZeroU32>,
    pub sockets_per_address: Option<NonZeroU32>,
    pub leaving: Option<LeavingPolicy>,
    /// Between the same two players in 24 hours.
    pub rated_meetings: Option<NonZeroU32>,
    pub weekly_points_per_address: Option<NonZeroU32>,
}

/// What it costs to leave a queue's matches.
#[derive(Clone, Copy)]
pub struct LeavingPolicy {
    pub cooldown_ms: i64,
    pub longest_cooldown_ms: i64,
    pub suspect_aborts: u32,
}

impl Policy {
    pub fn of(settings: &Settings) -> Policy {
        if settings.no_rate_limits {
            return Policy::default();
        }
        Policy {
            rates: Some(settings.rates.clone()),
            connections_per_address: Some(settings.limits.connections_per_address),
            sockets_per_address: Some(settings.limits.sockets_per_address),
            leaving: Some(LeavingPolicy::of(&settings.fair_play)),
            rated_meetings: Some(settings.fair_play.rated_meetings),
            weekly_points_per_address: Some(settings.fair_play.weekly_points_per_address),
        }
    }
}

impl LeavingPolicy {
    pub fn of(settings: &FairPlay) -> LeavingPolicy {
        LeavingPolicy {
            cooldown_ms: settings.cooldown.milliseconds(),
            longest_cooldown_ms: settings.longest_cooldown.milliseconds(),
            suspect_aborts: settings.suspect_aborts.get(),
        }
    }
}
