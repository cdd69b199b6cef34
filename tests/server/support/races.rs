//! For tests in which two commands race.

use futures_util::future::join;
use serde_json::Value;

use super::Socket;

/// Sends both commands together, and returns both outcomes.
pub async fn both([a, b]: [&mut Socket; 2], [first, second]: [Value; 2]) -> [String; 2] {
    join(a.outcome(first), b.outcome(second)).await.into()
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}
