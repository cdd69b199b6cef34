//! What an operator sees of a running server.

mod health;
mod logging;
mod open_files;
mod prometheus;

pub use health::Health;
pub use logging::{log_filter, start_logging};
pub use open_files::raise_open_file_limit;
pub use prometheus::serve_metrics;
