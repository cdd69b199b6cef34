//! Spectators. They read on a thread of their own, so that the players' sockets don't wait behind theirs.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use anyhow::{Error, Result, bail};
use deepsix_client::{Api, Connection};
use deepsix_protocol::{
    MatchId,
    command::{Unwatch, Watch},
};
use tokio::{
    runtime,
    sync::{Semaphore, watch},
    task::JoinSet,
};

use super::{lobby::sign_up, player::Message};

const ARRIVING_AT_ONCE: usize = 64;

struct Stand {
    door: Semaphore,
    /// Gains a permit when a spectator starts watching a match. A failure closes it.
    watching: Semaphore,
    events: AtomicU64,
    failure: OnceLock<Error>,
}

/// Dropping it sends the spectators home.
pub struct Audience {
    size: u32,
    showing: watch::Sender<Option<MatchId>>,
    stand: Arc<Stand>,
}

impl Audience {
    pub fn gather(addresses: &[String], size: u32) -> Result<Audience> {
        let (showing, shown) = watch::channel(None);
        let stand = Arc::new(Stand {
            door: Semaphore::new(ARRIVING_AT_ONCE),
            watching: Semaphore::new(0),
            events: AtomicU64::new(0),
            failure: OnceLock::new(),
        });
        // Not the players' clients: a pooled connection runs on the thread that opened it.
        let nodes = addresses.iter().map(|address| Api::new(address)).collect::<Result<Vec<_>, _>>()?;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let mut spectators = JoinSet::new();
        for node in nodes.into_iter().cycle().take(size as usize) {
            let stand = stand.clone();
            let shown = shown.clone();
            let spectator = async move {
                if let Err(error) = spectate(&node, &stand, shown).await {
                    stand.failure.get_or_init(|| error);
                    stand.watching.close();
                }
            };
            spectators.spawn_on(spectator, runtime.handle());
        }
        thread::spawn(move || runtime.block_on(spectators.join_all()));
        Ok(Audience { size, showing, stand })
    }

    /// Returns once every spectator is watching that match.
    pub async fn turn_to(&self, match_id: MatchId) -> Result<()> {
        self.showing.send_replace(Some(match_id));
        if let Ok(permits) = self.stand.watching.acquire_many(self.size).await {
            permits.forget();
        }
        self.events_seen().map(drop)
    }

    /// The events that have reached spectators, unless a spectator failed.
    pub fn events_seen(&self) -> Result<u64> {
        match self.stand.failure.get() {
            Some(error) => bail!("a spectator failed: {error:#}"),
            None => Ok(self.stand.events.load(Relaxed)),
        }
    }
}

async fn spectate(node: &Api, stand: &Stand, mut shown: watch::Receiver<Option<MatchId>>) -> Result<()> {
    let place = stand.door.acquire().await?;
    let (mut connection, _) = Connection::open(&sign_up(node, false).await?).await?;
    drop(place);
    let mut watched = None;
    let mut replies_due = 0;
    loop {
        tokio::select! {
            changed = shown.changed() => {
                let (Ok(()), Some(match_id)) = (changed, *shown.borrow_and_update()) else {
                    return Ok(());
                };
                if let Some(earlier) = watched.replace(match_id) {
                    connection.send(Unwatch::new(earlier)).await?;
                    replies_due += 1;
                }
                connection.send(Watch::new(match_id)).await?;
                replies_due += 1;
            }
            message = connection.receive_as::<Message>() => {
                let message = message?;
                stand.events.fetch_add(message.events.len() as u64, Relaxed);
                if message.is_reply()? {
                    replies_due -= 1;
                    stand.watching.add_permits(usize::from(replies_due == 0));
                }
            }
        }
    }
}
