//! The errors that NATS sends. It names no message that they answer, and otherwise just drops what it won't carry.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use async_nats::{Event, ServerError};
use tokio::sync::watch;

#[derive(Default)]
pub struct Complaints {
    denial: watch::Sender<Option<String>>,
    count: AtomicU64,
    is_logging: AtomicBool,
}

impl Complaints {
    pub fn hear(&self, event: Event, prefix: &str) {
        let Event::ServerError(error) = event else { return };
        // Logged ever more rarely, since every move may bring another.
        if self.is_logging.load(Relaxed) && (self.count.fetch_add(1, Relaxed) + 1).is_power_of_two() {
            tracing::warn!(%error, "NATS sent an error");
        }
        if let ServerError::Other(text) = error
            && let Some(denial) = denial_in(&text, prefix)
        {
            self.denial.send_modify(|first| _ = first.get_or_insert(denial));
        }
    }

    /// Until now, whoever is connecting reports the failure.
    pub fn start_logging(&self) {
        self.is_logging.store(true, Relaxed);
    }

    /// The first permission that this node needed and lacked.
    fn denial(&self) -> Option<String> {
        self.denial.borrow().clone()
    }

    pub async fn denied(&self) -> String {
        // The sender is `self`, so it can't have gone.
        let _ = self.denial.subscribe().wait_for(Option::is_some).await;
        self.denial().unwrap_or_default()
    }
}

/// Drops the subject's id, so that the same fault always reads the same.
fn denial_in(error: &str, prefix: &str) -> Option<String> {
    let (what, subject) = error.split_once('"').filter(|(what, _)| what.starts_with("Permissions Violation"))?;
    let (kind, _) = subject.strip_prefix(prefix)?.strip_prefix('.')?.split_once('.')?;
    Some(format!("{what}{prefix}.{kind}.>"))
}
