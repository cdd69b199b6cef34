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
    time::sleep,
};

use super::{lobby::sign_up, player::Message};

const SIGN_INS_AT_ONCE: usize = 64;

struct Shared {
    sign_in_permits: Semaphore,
    /// Gains a permit when a spectator starts watching a match. A failure closes it.
    watching: Semaphore,
    events: AtomicU64,
    failure: OnceLock<Error>,
}

/// Dropping it disconnects them.
pub struct Spectators {
    count: u32,
    current_match: watch::Sender<Option<MatchId>>,
    shared: Arc<Shared>,
}

impl Spectators {
    pub fn start(addresses: &[String], count: u32) -> Result<Spectators> {
        let (current_match, match_updates) = watch::channel(None);
        let shared = Arc::new(Shared {
            sign_in_permits: Semaphore::new(SIGN_INS_AT_ONCE),
            watching: Semaphore::new(0),
            events: AtomicU64::new(0),
            failure: OnceLock::new(),
        });
        // Not the players' clients: a pooled connection runs on the thread that opened it.
        let nodes = addresses.iter().map(|address| Api::new(address)).collect::<Result<Vec<_>, _>>()?;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let mut tasks = JoinSet::new();
        for node in nodes.into_iter().cycle().take(count as usize) {
            let shared = shared.clone();
            let match_updates = match_updates.clone();
            let spectator = async move {
                if let Err(error) = spectate(&node, &shared, match_updates).await {
                    shared.failure.get_or_init(|| error);
                    shared.watching.close();
                }
            };
            tasks.spawn_on(spectator, runtime.handle());
        }
        thread::spawn(move || runtime.block_on(tasks.join_all()));
        Ok(Spectators { count, current_match, shared })
    }

    /// Returns once every spectator is watching that match.
    pub async fn switch_to(&self, match_id: MatchId) -> Result<()> {
        self.current_match.send_replace(Some(match_id));
        if let Ok(permits) = self.shared.watching.acquire_many(self.count).await {
            permits.forget();
        }
        self.events_seen().map(drop)
    }

    /// The events that have reached spectators, unless a spectator failed.
    pub fn events_seen(&self) -> Result<u64> {
        match self.shared.failure.get() {
            Some(error) => bail!("a spectator failed: {error:#}"),
            None => Ok(self.shared.events.load(Relaxed)),
        }
    }
}

async fn spectate(node: &Api, shared: &Shared, mut match_updates: watch::Receiver<Option<MatchId>>) -> Result<()> {
    let permit = shared.sign_in_permits.acquire().await?;
    let (mut connection, _) = Connection::open(&sign_up(node, false).await?).await?;
    drop(permit);
    let mut watched = None;
    let mut replies_due = 0;
    loop {
        tokio::select! {
            changed = match_updates.changed() => {
                let (Ok(()), Some(match_id)) = (changed, *match_updates.borrow_and_update()) else {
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
                shared.events.fetch_add(message.events.len() as u64, Relaxed);
                if let Some((wait, match_id)) = message.shed_for().zip(watched) {
                    sleep(wait.mul_f64(rand::random_range(1.0..1.5))).await;
                    connection.send(Watch::new(match_id)).await?;
                } else if message.is_reply()? {
                    replies_due -= 1;
                    shared.watching.add_permits(usize::from(replies_due == 0));
                }
            }
        }
    }
}
