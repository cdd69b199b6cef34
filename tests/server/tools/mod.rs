//! The subcommands that measure and check.

mod analyse;
mod arena;
mod loadtest;
mod verify;
