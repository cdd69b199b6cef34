//! What results add up to: the campaign, the Daily Challenge, the weekly events, tournaments, the leaderboards and their
//! seasons.
//!
//! A contest picks a match's rules and terms, and gives its players entries, which the match's end settles.

mod built_in;
mod calendar;
mod campaign;
mod catalogue;
mod daily;
mod leaderboards;
mod schedule;
mod seasons;
pub mod tournaments;
mod weekly;

use std::{num::NonZeroU32, sync::Arc};

pub use calendar::Day;
pub use catalogue::Modes;
use deepsix_store::Store;
use derive_new::new;
pub use leaderboards::{LadderChoice, LadderPage};
pub use seasons::end_season_now;
pub use weekly::contest_of_week_at;

use crate::{
    base::{Clock, settings},
    lobby::Lobby,
};

/// In seconds, for rules that have none. A stranger must not be able to stall for ever.
const DEFAULT_TIMER: u8 = 30;

#[derive(Clone, new)]
pub struct Contests {
    store: Store,
    clock: Clock,
    lobby: Lobby,
    modes: Arc<Modes>,
    /// `None` if there is no such cap.
    weekly_points_per_address: Option<NonZeroU32>,
    ladder: settings::Ladder,
}
