//! The subcommands that measure and check.

mod arena;
mod loadtest;
mod verify;
