//! When a player may leave a queue's match for nothing, because the other has not shown up.

use deepsix_protocol::UnixMs;
use deepsix_rules::Seat;

use super::Referee;
use crate::time::SECOND;

const OFFLINE_MS: i64 = 10 * SECOND;
const UNREADY_MS: i64 = 45 * SECOND;

impl Referee {
    /// When the match was created, or last resumed.
    pub fn waiting_since(&self) -> UnixMs {
        self.waiting_since
    }

    /// Whether the seat has sealed and the other has not, in a match where leaving has a price.
    pub fn is_kept_waiting(&self, seat: Seat) -> bool {
        self.setup.terms.penalises_leaving && !self.has_started() && !self.awaits(seat) && self.awaits(seat.other())
    }

    /// Whether one who [keeps the other waiting](Self::is_kept_waiting) has had their time.
    /// `offline_since` is `None` while they are online.
    pub fn is_no_show(&self, offline_since: Option<UnixMs>, now: UnixMs) -> bool {
        now - self.waiting_since >= UNREADY_MS
            || offline_since.is_some_and(|since| now - since.max(self.waiting_since) >= OFFLINE_MS)
    }
}
