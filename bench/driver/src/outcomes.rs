use std::{cell::RefCell, collections::BTreeMap};

/// How often each HTTP status, `ok` or error code came back, or else `closed` or `unanswered`.
#[derive(Default)]
pub struct Outcomes(RefCell<BTreeMap<String, u64>>);

impl Outcomes {
    pub fn count(&self, outcome: impl ToString) {
        *self.0.borrow_mut().entry(outcome.to_string()).or_default() += 1;
    }

    pub fn count_answer(&self, answer: reqwest::Result<u16>) {
        match answer {
            Ok(status) => self.count(status),
            Err(error) => self.count(if error.is_timeout() { "unanswered" } else { "closed" }),
        }
    }

    /// As a line of JSON.
    pub fn print(&self) -> anyhow::Result<()> {
        println!("{}", serde_json::to_string(&self.0)?);
        Ok(())
    }
}
