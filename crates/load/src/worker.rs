//! A worker plays one match after another, and moves when a move falls due.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::{sleep, timeout};

use crate::{
    Lobby,
    battle::Battle,
    shared::{Mode, MoveQueue, Shared},
};

/// About how many moves two random shooters take.
const BATTLE_MOVES: u32 = 185;
/// A queue pairs anyone after a minute.
const START_TIMEOUT: Duration = Duration::from_secs(75);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) struct Worker<'a, L: Lobby> {
    shared: &'a Shared,
    queue: &'a MoveQueue,
    lobby: &'a L,
    index: usize,
    /// Seeded by the index, so that every server gets the same fleets and shots.
    rng: StdRng,
}

impl<'a, L: Lobby> Worker<'a, L> {
    pub fn new(shared: &'a Shared, lobby: &'a L, index: usize) -> Self {
        Worker { shared, queue: &shared.queues[index], lobby, index, rng: StdRng::seed_from_u64(index as u64) }
    }

    /// Plays until the run closes. After a failure it goes on with new players.
    pub async fn run(mut self, whole_battles: bool) {
        let mut most_moves = if whole_battles { u32::MAX } else { self.rng.random_range(1..=BATTLE_MOVES) };
        let mut opened = self.open_first().await;
        loop {
            let played = async { self.play(opened?, most_moves).await }.await;
            self.queue.in_battle.set(false);
            let last = played.map_err(|error| self.shared.fail(error)).ok();
            if last.is_none() {
                sleep(PAUSE_AFTER_FAILURE).await;
            }
            if self.shared.mode.get() == Mode::Closing {
                return;
            }
            most_moves = u32::MAX;
            opened = self.open(last).await;
        }
    }

    async fn open_first(&mut self) -> Result<Battle<L::Player>> {
        let _permit = self.shared.sign_in_permits.acquire().await?;
        let battle = self.open(None).await?;
        self.shared.started.set(self.shared.started.get() + 1);
        Ok(battle)
    }

    async fn open(&mut self, last: Option<[L::Player; 2]>) -> Result<Battle<L::Player>> {
        let opening = async { Battle::start(self.lobby.pair(self.index, last).await?, &mut self.rng).await };
        // Boxed, or each worker would carry room for HTTP requests and handshakes through every move.
        timeout(START_TIMEOUT, Box::pin(opening)).await.context("the match did not start in time")?
    }

    async fn play(&self, mut battle: Battle<L::Player>, most_moves: u32) -> Result<[L::Player; 2]> {
        self.queue.in_battle.set(true);
        let mut moves = 0;
        while !battle.is_over() {
            let due = if moves < most_moves { self.next_move(&mut battle).await? } else { None };
            let Some(due) = due else {
                battle.resign().await?;
                break;
            };
            battle.fire().await?;
            self.queue.complete(due);
            self.shared.tally.borrow_mut().record_move(due.elapsed());
            moves += 1;
        }
        self.shared.tally.borrow_mut().ended += 1;
        Ok(battle.players)
    }

    /// Waits for a move to fall due, and gives when it did; `None` if the run is closing.
    async fn next_move(&self, battle: &mut Battle<L::Player>) -> Result<Option<Instant>> {
        loop {
            let pending = self.queue.pending.borrow().front().copied();
            match self.shared.mode.get() {
                Mode::Closing => return Ok(None),
                _ if pending.is_some() => return Ok(pending),
                Mode::FlatOut => self.queue.pending.borrow_mut().push_back(Instant::now()),
                Mode::Paced => tokio::select! {
                    biased;
                    () = self.queue.wake.notified() => {}
                    read = battle.idle() => read?,
                },
            }
        }
    }
}
