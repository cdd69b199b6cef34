//! How players find a match.

mod fair_play;
mod no_shows;
mod ranked;
mod rematch;
mod rooms;
mod seeks;
