//! All that is stored about a player, as one JSON object that is written a batch at a time.

use std::io::{Error, Result};

use deepsix_protocol::{Player, UnixMs};
use deepsix_store::{EXPORTED, Store};
use serde::Serialize;
use serde_json::json;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::matches::replays;

const ROWS_AT_A_TIME: u32 = 1000;
const MATCHES_AT_A_TIME: u32 = 10;

/// A member of the object whose value is a list.
struct List<'a, Out> {
    out: &'a mut Out,
    is_empty: bool,
}

impl<'a, Out: AsyncWrite + Unpin> List<'a, Out> {
    async fn open(out: &'a mut Out, name: &str) -> Result<Self> {
        out.write_all(format!(",\n{}:[", json!(name)).as_bytes()).await?;
        Ok(List { out, is_empty: true })
    }

    async fn extend(&mut self, items: &[impl Serialize]) -> Result<()> {
        for item in items {
            let separator = if std::mem::take(&mut self.is_empty) { "\n" } else { ",\n" };
            self.out.write_all(format!("{separator}{}", serde_json::to_string(item)?).as_bytes()).await?;
        }
        Ok(())
    }

    async fn close(self) -> Result<()> {
        self.out.write_all(b"]").await
    }
}

/// It holds no connection while it writes, so a slow reader costs only a batch's memory.
pub async fn write_export(
    store: &Store,
    player: &Player,
    now: UnixMs,
    out: &mut (impl AsyncWrite + Unpin),
) -> Result<()> {
    out.write_all(format!(r#"{{"exported":{now},"player":{}"#, json!(player)).as_bytes()).await?;
    for section in EXPORTED {
        let mut list = List::open(out, section.name).await?;
        for skip in (0..).step_by(ROWS_AT_A_TIME as usize) {
            let rows = async { store.read().await?.export(section, player.id, skip, ROWS_AT_A_TIME).await };
            let rows = rows.await.map_err(Error::other)?;
            list.extend(&rows).await?;
            if rows.len() < ROWS_AT_A_TIME as usize {
                break;
            }
        }
        list.close().await?;
    }

    let live = async { store.read().await?.participants(&[player.id]).await }.await.map_err(Error::other)?;
    let live: Vec<_> = live.iter().map(|own| own.match_id).collect();
    let mut list = List::open(out, "live_matches").await?;
    list.extend(&replays(store, Some(player.id), &live).await.map_err(Error::other)?).await?;
    list.close().await?;

    let mut list = List::open(out, "matches").await?;
    let mut after = None;
    loop {
        let past = async { store.read().await?.history(player.id, false, after, MATCHES_AT_A_TIME).await };
        let past = past.await.map_err(Error::other)?;
        let Some(last) = past.last() else { break };
        after = Some((last.ended, last.id));
        let ids: Vec<_> = past.iter().map(|past| past.id).collect();
        list.extend(&replays(store, Some(player.id), &ids).await.map_err(Error::other)?).await?;
    }
    list.close().await?;
    out.write_all(b"}\n").await?;
    out.flush().await
}
