//! A match from its start to its end.

mod computer;
mod pass_and_play;
mod races;
mod timers;
mod watching;
