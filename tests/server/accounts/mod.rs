//! Who a player is.

mod bots;
mod people;
mod records;
mod replays;
