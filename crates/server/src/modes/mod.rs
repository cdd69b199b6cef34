//! The campaign, the Daily Challenge and the weekly events. Each picks rules and an opponent, and
//! enters the match in a contest; the match itself knows nothing of them.

mod calendar;
pub mod campaign;
mod catalogue;
pub mod daily;
pub mod weekly;

pub use catalogue::Modes;
