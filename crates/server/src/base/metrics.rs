//! The metrics that the server records, through the `metrics` facade.

use deepsix_protocol::ErrorCode;
use metrics::{Gauge, describe_counter, describe_gauge, describe_histogram};

pub const SOCKETS: &str = "deepsix_sockets";
pub const LIVE_MATCHES: &str = "deepsix_live_matches";
pub const QUEUE_DEPTH: &str = "deepsix_queue_depth";
pub const QUEUE_WAIT: &str = "deepsix_queue_wait_seconds";
pub const MOVE_TIME: &str = "deepsix_move_seconds";
pub const COMMIT_TIME: &str = "deepsix_commit_seconds";
pub const BATCH_SIZE: &str = "deepsix_batch_size";
pub const ERRORS: &str = "deepsix_errors_total";
pub const RECOVERIES: &str = "deepsix_recoveries_total";
pub const MATCHES_ENDED: &str = "deepsix_matches_ended_total";
pub const REVIEWS_MADE: &str = "deepsix_reviews_made_total";

/// Gives each metric its help text, and shows those without labels from the start.
pub(crate) fn describe() {
    describe_gauge!(SOCKETS, "Open sockets that have said hello");
    describe_gauge!(LIVE_MATCHES, "Live matches in this node's memory");
    describe_gauge!(QUEUE_DEPTH, "Players waiting in the whole server's queues, as this node last saw them");
    describe_histogram!(QUEUE_WAIT, "Time from joining a queue to being paired");
    describe_histogram!(MOVE_TIME, "Time from reading a match command to its reply");
    describe_histogram!(COMMIT_TIME, "Time of one journal commit");
    describe_histogram!(BATCH_SIZE, "Matches in one journal commit");
    describe_counter!(ERRORS, "Errors sent to clients");
    describe_counter!(RECOVERIES, "Times that this node dropped everything after an outage");
    describe_counter!(MATCHES_ENDED, "Matches that this node ended");
    describe_counter!(REVIEWS_MADE, "Battles that this node reviewed");
    metrics::gauge!(SOCKETS).increment(0);
    metrics::gauge!(LIVE_MATCHES).increment(0);
    metrics::counter!(RECOVERIES).increment(0);
    metrics::counter!(REVIEWS_MADE).increment(0);
    // Operators alert on a rise in this one, and Prometheus sees no rise in a series' first sample.
    metrics::counter!(ERRORS, "code" => ErrorCode::Unavailable.name()).increment(0);
}

pub(crate) fn count_error(code: ErrorCode) {
    metrics::counter!(ERRORS, "code" => code.name()).increment(1);
}

/// Adds one to a gauge for as long as it lives.
pub(crate) struct Counted(Gauge);

impl Counted {
    pub fn new(name: &'static str) -> Counted {
        let gauge = metrics::gauge!(name);
        gauge.increment(1);
        Counted(gauge)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}
