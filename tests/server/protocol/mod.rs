//! The wire: its schemas, its errors and its documented examples.

mod bad_input;
mod compression;
mod reasons;
mod walkthrough;
mod wire;
