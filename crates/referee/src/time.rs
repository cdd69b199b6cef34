//! Lengths of time, in milliseconds.

use deepsix_protocol::UnixMs;

pub const SECOND: UnixMs = 1000;
pub const MINUTE: UnixMs = 60 * SECOND;
pub const HOUR: UnixMs = 60 * MINUTE;
pub const DAY: UnixMs = 24 * HOUR;
