//! A match from its start to its end.

mod computer;
mod memory;
mod pass_and_play;
mod races;
mod rematch_watching;
mod results;
mod timers;
mod watching;
