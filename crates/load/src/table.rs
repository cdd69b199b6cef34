//! A table holds one match after another, and moves when the floor says so.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::{sleep, timeout};

use crate::{
    Lobby,
    battle::Battle,
    floor::{Cues, Floor, Mode},
};

/// About how many moves two random shooters take.
const BATTLE_MOVES: u32 = 185;
/// A queue pairs anyone after a minute.
const OPENING_PATIENCE: Duration = Duration::from_secs(75);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) struct Table<'a, L: Lobby> {
    floor: &'a Floor,
    cues: &'a Cues,
    lobby: &'a L,
    index: usize,
    /// Seeded by the table, so that every server gets the same fleets and shots.
    rng: StdRng,
}

impl<'a, L: Lobby> Table<'a, L> {
    pub fn new(floor: &'a Floor, lobby: &'a L, index: usize) -> Self {
        Table { floor, cues: &floor.tables[index], lobby, index, rng: StdRng::seed_from_u64(index as u64) }
    }

    /// Plays until the floor closes. After a failure it goes on with new players.
    pub async fn run(mut self, whole_battles: bool) {
        let mut most_moves = if whole_battles { u32::MAX } else { self.rng.random_range(1..=BATTLE_MOVES) };
        let mut opened = self.arrive().await;
        loop {
            let played = async { self.play(opened?, most_moves).await }.await;
            self.cues.in_battle.set(false);
            let last = played.map_err(|error| self.floor.fail(error)).ok();
            if last.is_none() {
                sleep(PAUSE_AFTER_FAILURE).await;
            }
            if self.floor.mode.get() == Mode::Closing {
                return;
            }
            most_moves = u32::MAX;
            opened = self.open(last).await;
        }
    }

    async fn arrive(&mut self) -> Result<Battle<L::Player>> {
        let _place = self.floor.door.acquire().await?;
        let battle = self.open(None).await?;
        self.floor.seated.set(self.floor.seated.get() + 1);
        Ok(battle)
    }

    async fn open(&mut self, last: Option<[L::Player; 2]>) -> Result<Battle<L::Player>> {
        let opening = async { Battle::start(self.lobby.pair(self.index, last).await?, &mut self.rng).await };
        // Boxed, or each table would carry room for HTTP requests and handshakes through every move.
        timeout(OPENING_PATIENCE, Box::pin(opening)).await.context("the match did not start in time")?
    }

    async fn play(&self, mut battle: Battle<L::Player>, most_moves: u32) -> Result<[L::Player; 2]> {
        self.cues.in_battle.set(true);
        let mut moves = 0;
        while !battle.is_over() {
            let due = if moves < most_moves { self.next_move(&mut battle).await? } else { None };
            let Some(due) = due else {
                battle.resign().await?;
                break;
            };
            battle.fire().await?;
            self.cues.settle(due);
            self.floor.tally.borrow_mut().record_move(due.elapsed());
            moves += 1;
        }
        self.floor.tally.borrow_mut().ended += 1;
        Ok(battle.players)
    }

    /// Waits for a move to fall due, and gives when it did; `None` if the floor is closing.
    async fn next_move(&self, battle: &mut Battle<L::Player>) -> Result<Option<Instant>> {
        loop {
            let owed = self.cues.owed.borrow().front().copied();
            match self.floor.mode.get() {
                Mode::Closing => return Ok(None),
                _ if owed.is_some() => return Ok(owed),
                Mode::FlatOut => self.cues.owed.borrow_mut().push_back(Instant::now()),
                Mode::Paced => tokio::select! {
                    biased;
                    () = self.cues.bell.notified() => {}
                    read = battle.idle() => read?,
                },
            }
        }
    }
}
