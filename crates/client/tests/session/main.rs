//! The session, against a scripted server that breaks at exactly the awkward moments.
#![allow(clippy::unwrap_used)]

mod resending;
mod returning;
mod rewinding;
mod script;
mod shedding;
