//! The review of a battle, and the evidence of peeking.
#![allow(clippy::unwrap_used)]

mod battles;
mod exact;
mod grades;
mod leads;
mod truth;
