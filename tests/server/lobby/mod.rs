//! How players find a match.

mod fair_play;
mod ranked;
mod rematch;
mod rooms;
mod seeks;
