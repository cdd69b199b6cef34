//! One task a match, which keeps it running whatever goes wrong.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use deepsix_protocol::MatchId;
use deepsix_store::{Hold, StoredMatch};
use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};

use super::{
    ending::abort_unfolded,
    reading::Story,
    registry::Letter,
    running::{Mishap, Running},
    unavailable,
};
use crate::{
    bus::Notice,
    lobby,
    metrics::{Counted, LIVE_MATCHES},
    node::Node,
};

const FAILURES_TO_ABORT: u32 = 3;
const PAUSE_BETWEEN_RELOADS: Duration = Duration::from_millis(250);

/// Where an actor first gets its state. After any mishap it loads it.
pub enum Start {
    Load,
    /// From the match's creator, once that has committed. If the sender is dropped instead, the state is loaded.
    New(oneshot::Receiver<Box<Running>>),
    /// From an adoption, which reads many matches at once.
    Adopted(Box<(Hold, StoredMatch)>),
}

pub async fn run(node: Arc<Node>, id: MatchId, mut inbox: mpsc::Receiver<Letter>, start: Start) {
    let _counted = Counted::new(LIVE_MATCHES);
    let (mut running, mut adopted, mut viewers_may_lag) = (None, None, false);
    match start {
        Start::Load => {}
        Start::New(handover) => {
            running = handover.await.ok();
            viewers_may_lag = running.is_none();
        }
        Start::Adopted(rows) => adopted = Some(rows),
    }
    let (mut failures, mut pause) = (0, false);
    loop {
        let attempt = async {
            let running = match (running.take(), adopted.take()) {
                (Some(running), _) => Some(running),
                (_, Some(rows)) => Some(Box::pin(Running::resume(&node, rows.0, Some(Story::decode(&rows.1)))).await?),
                _ => Box::pin(recover(&node, id, failures, viewers_may_lag)).await?,
            };
            pause = false;
            match running {
                Some(mut running) => running.run(&node, &mut inbox, &mut failures).await,
                None => Ok(()),
            }
        };
        match AssertUnwindSafe(attempt)
            .catch_unwind()
            .await
            .unwrap_or_else(|_| Err(Mishap::Broken("its actor panicked".into())))
        {
            Ok(()) => break,
            Err(Mishap::Uncertain(cause)) => tracing::debug!(match_id = %id, cause, "reloading the match"),
            Err(Mishap::Broken(cause)) => {
                failures += 1;
                tracing::error!(match_id = %id, cause, failures, "the match failed");
            }
        }
        viewers_may_lag = true;
        if std::mem::replace(&mut pause, true) {
            Box::pin(turn_away(&mut inbox)).await;
        }
    }
    node.matches.forget(id);
    inbox.close();
    while let Some(letter) = inbox.recv().await {
        letter.answer(None);
    }
}

/// Loads the match, or aborts it if that keeps failing, and tells its viewers to catch up.
async fn recover(
    node: &Node,
    id: MatchId,
    failures: u32,
    viewers_may_lag: bool,
) -> Result<Option<Box<Running>>, Mishap> {
    let running = if failures < FAILURES_TO_ABORT {
        Running::load(node, id).await?
    } else {
        tracing::error!(match_id = %id, "aborting a match that can't be loaded");
        abort_unfolded(&node.store, id, Some(node.id), node.now()).await.map(|_| None)?
    };
    if viewers_may_lag {
        let mut connection = node.store.read().await?;
        if let Some((people, _)) = connection.match_whereabouts(id).await? {
            for (match_id, seq) in connection.latest_seqs(&[id]).await? {
                node.bus.publish_to_viewers(id, people, Notice::Latest { match_id, seq });
            }
            let standings = connection.standings(&people.into_iter().flatten().collect::<Vec<_>>()).await?;
            lobby::announce(node, &standings, &[]);
        }
    }
    Ok(running)
}

/// Answers `unavailable` for a while, so that a failing store is not hammered and nobody waits on it.
async fn turn_away(inbox: &mut mpsc::Receiver<Letter>) {
    let refuse_all = async {
        while let Some(letter) = inbox.recv().await {
            letter.answer(Some(Err(unavailable())));
        }
    };
    let _ = tokio::time::timeout(PAUSE_BETWEEN_RELOADS, refuse_all).await;
}
