//! The databases that the release wrote open, read the same and play on.

mod battle;
mod copy;
mod fixture;
mod keeping;
mod migrations;
mod playing;
mod reading;
mod retention;
