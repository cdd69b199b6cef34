//! A player's ended matches in bulk, as NDJSON.

use std::io;

use deepsix_protocol::{MatchId, PlayerId, Replay, UnixMs, http::ReplayFilter};
use deepsix_store::{PastMatch, Store};
use derive_new::new;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::profiles::named;
use crate::{
    base::{Clock, Reads, Result, limits::Share},
    matches::{replays, summary_of},
};

const HISTORY_AT_A_TIME: u32 = 50;
const REPLAYS_AT_A_TIME: usize = 10;

#[derive(Clone, new)]
pub struct Archive {
    /// The readers'.
    store: Store,
    clock: Clock,
    reads: Reads,
}

/// The matches that a reader asks for, and may see.
pub struct Selection {
    player: PlayerId,
    public_only: bool,
    filter: ReplayFilter,
}

impl Selection {
    fn includes(&self, past: &PastMatch) -> Result<bool> {
        let ReplayFilter { mode, ruleset, .. } = &self.filter;
        Ok(summary_of(past, &[])?.is_some_and(|summary| {
            mode.is_none_or(|mode| mode == summary.mode) && (ruleset.is_none() || *ruleset == summary.ruleset)
        }))
    }
}

impl Archive {
    /// Anyone but the player gets only the public matches.
    pub async fn select(
        &self,
        reader: Share,
        name: String,
        viewer: Option<PlayerId>,
        filter: ReplayFilter,
    ) -> Result<Selection> {
        let store = self.store.clone();
        let player = self.reads.run(reader, 0, async move { named(&mut store.read().await?, &name).await }).await?.id;
        Ok(Selection { player, public_only: viewer != Some(player), filter })
    }

    /// It holds neither a connection nor a turn while it writes, so a slow reader costs only a batch's memory.
    pub async fn write(
        &self,
        reader: Share,
        selection: Selection,
        out: &mut (impl AsyncWrite + Unpin),
    ) -> io::Result<()> {
        let mut after = (selection.filter.since.unwrap_or(0).max(0), MatchId(Default::default()));
        loop {
            let history = self.history(reader, &selection, after).await.map_err(io::Error::other)?;
            let Some(last) = history.last() else { return Ok(()) };
            after = (last.ended, last.id);
            let mut ids = Vec::new();
            for past in &history {
                if selection.includes(past).map_err(io::Error::other)? {
                    ids.push(past.id);
                }
            }
            for few in ids.chunks(REPLAYS_AT_A_TIME) {
                for replay in self.replays(reader, few).await.map_err(io::Error::other)? {
                    out.write_all((serde_json::to_string(&replay)? + "\n").as_bytes()).await?;
                }
            }
        }
    }

    async fn history(&self, reader: Share, selection: &Selection, after: (UnixMs, MatchId)) -> Result<Vec<PastMatch>> {
        let &Selection { player, public_only, .. } = selection;
        let read = || {
            let store = self.store.clone();
            self.reads.run(reader, HISTORY_AT_A_TIME, async move {
                Ok(store.read().await?.history_since(player, public_only, after, HISTORY_AT_A_TIME).await?)
            })
        };
        self.once_allowed(read).await
    }

    async fn replays(&self, reader: Share, ids: &[MatchId]) -> Result<Vec<Replay>> {
        let read = || {
            let (store, ids) = (self.store.clone(), ids.to_vec());
            self.reads.run(reader, 0, async move { Ok(replays(&store, None, &ids).await?) })
        };
        let replays = self.once_allowed(read).await?;
        let events = replays.iter().map(|replay| replay.events.len() as u32).sum();
        self.once_allowed(|| async { self.reads.charge(reader, events) }).await?;
        Ok(replays)
    }

    /// A stream that has begun can't answer 429, so it waits as a client would.
    async fn once_allowed<T, Attempt: Future<Output = Result<T>>>(&self, attempt: impl Fn() -> Attempt) -> Result<T> {
        loop {
            let outcome = attempt().await;
            let Some(wait_ms) = outcome.as_ref().err().and_then(|fault| fault.retry_after_ms) else { return outcome };
            self.clock.sleep_until(self.clock.now() + wait_ms as i64).await;
        }
    }
}
