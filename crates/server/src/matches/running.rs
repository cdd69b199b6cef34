//! A match in memory: it asks the referee, awaits the journal, and only then tells anyone.

use std::pin::pin;

use deepsix_protocol::{ErrorCode, MatchId, UnixMs};
use deepsix_rules::{Layout, Seat};
use deepsix_store::{Append, Hold, Wake};
use tokio::sync::mpsc;

use super::{
    computer::Computer,
    ending::commit_ending,
    reading::Story,
    record::{self, Record},
    referee::{Action, Referee},
    registry::{Letter, Order},
    unavailable,
};
use crate::{Result, clock::MINUTE, lobby, node::Node};

/// How long a match with no clock stays in memory after its last command.
const LINGER: UnixMs = MINUTE;

/// Why a match's state in memory must be thrown away.
#[derive(Debug, thiserror::Error)]
pub enum Mishap {
    /// What the store holds is unknown, or is not what was expected.
    #[error("{0}")]
    Uncertain(String),
    /// Something is wrong with this match itself.
    #[error("{0}")]
    Broken(String),
}

impl From<deepsix_store::Error> for Mishap {
    fn from(error: deepsix_store::Error) -> Mishap {
        match error {
            deepsix_store::Error::Corrupt(_) | deepsix_store::Error::Taken => Mishap::Broken(error.to_string()),
            _ => Mishap::Uncertain(error.to_string()),
        }
    }
}

pub struct Running {
    referee: Referee,
    hold: Hold,
    computer: Option<Box<Computer>>,
    /// The deadline, and the node's count of troubles when it was set.
    clock: (Option<UnixMs>, u64),
}

impl Running {
    pub fn new(node: &Node, referee: Referee, hold: Hold, records: &[Record]) -> Running {
        let mut computer = Computer::of(referee.opening()).map(Box::new);
        computer.iter_mut().for_each(|computer| computer.observe(records));
        Running { clock: (referee.deadline(), node.health.troubles()), referee, hold, computer }
    }

    /// Takes a fresh hold, and resumes from the store. `None` if the match has ended or is another node's.
    pub async fn load(node: &Node, id: MatchId) -> Result<Option<Box<Running>>, Mishap> {
        let turn = node.matches.loads.acquire().await;
        let Some(hold) = node.store.write().await?.hold_match(id, Some(node.id)).await? else {
            return Ok(None);
        };
        let story = Story::read(&mut node.store.read().await?, id).await?;
        drop(turn);
        Running::resume(node, hold, story).await.map(Some)
    }

    /// Folds the stored records and restarts any clock.
    pub async fn resume(node: &Node, hold: Hold, story: Option<Story>) -> Result<Box<Running>, Mishap> {
        let damaged = || Mishap::Broken("its records are damaged".into());
        let story = story.filter(Story::is_whole).ok_or_else(damaged)?;
        if story.seq != hold.seq {
            return Err(Mishap::Uncertain("another has written to it".into()));
        }
        let referee =
            Referee::fold(hold.id, &story.records).filter(|referee| !referee.has_ended()).ok_or_else(damaged)?;
        let mut running = Box::new(Running::new(node, referee, hold, &story.records));
        let resumed = running.referee.resume(node.now());
        running.commit(node, resumed.as_slice()).await?;
        Ok(running)
    }

    pub fn wake_of(referee: &Referee) -> Wake {
        let computer_owes = Seat::BOTH
            .into_iter()
            .any(|seat| referee.opening().occupants[seat].level().is_some() && referee.awaits(seat));
        Wake { at: referee.due(), running: referee.deadline().is_some() || computer_owes }
    }

    /// Runs the match until it ends or goes idle. `failures` starts over whenever a command arrives.
    pub async fn run(
        &mut self,
        node: &Node,
        inbox: &mut mpsc::Receiver<Letter>,
        failures: &mut u32,
    ) -> Result<(), Mishap> {
        let (clock, mut last_used) = (&node.app.clock, node.now());
        let (mut alarm, mut alarm_at) = (pin!(clock.sleep_until(last_used)), UnixMs::MAX);
        while !self.referee.has_ended() {
            let (now, wake) = (node.now(), Running::wake_of(&self.referee));
            if now >= wake.at {
                Box::pin(self.meet_deadline(node, inbox)).await?;
                continue;
            }
            let look_at = if wake.running { wake.at } else { wake.at.min(last_used + LINGER) };
            if now >= look_at {
                break;
            }
            // Most moves put the deadline back. An alarm that rings early costs less than setting one for each.
            if look_at < alarm_at {
                alarm_at = look_at;
                alarm.set(clock.sleep_until(look_at));
            }
            tokio::select! {
                biased;
                Some(letter) = inbox.recv() => {
                    (*failures, last_used) = (0, node.now());
                    self.read(node, letter).await?;
                }
                (seat, action) = computer_action(&mut self.computer, node, &self.referee) => {
                    Box::pin(self.play_computer(node, seat, action)).await?;
                }
                () = &mut alarm => alarm_at = UnixMs::MAX,
            }
        }
        Ok(())
    }

    async fn read(&mut self, node: &Node, letter: Letter) -> Result<(), Mishap> {
        let Letter::Order(order, answer) = letter else {
            return Err(Mishap::Uncertain("it was changed from outside".into()));
        };
        let (reply, outcome) = match self.judge(node, *order).await {
            Err(refusal) => (Err(refusal), Ok(())),
            Ok(records) => match self.commit(node, &records).await {
                Ok(()) => (Ok(self.referee.seq()), Ok(())),
                Err(mishap) => (Err(unavailable()), Err(mishap)),
            },
        };
        // The asker may have given up.
        let _ = answer.send(Some(reply));
        outcome
    }

    async fn judge(&mut self, node: &Node, order: Order) -> Result<Vec<Record>> {
        let Order { player, seat, mut action } = order;
        let seat = self.referee.seat_of(player, seat)?;
        if let Action::Ready { layout: layout @ None, .. } = &mut action
            && self.referee.awaits(seat)
            && !self.referee.has_started()
        {
            let rules = self.referee.opening().rules.clone();
            *layout =
                Some(Box::pin(node.app.layout_workers.run(move || Layout::random(&rules, &mut rand::rng()))).await??);
        }
        self.referee.act(seat, action, node.now(), self.hold.since)
    }

    async fn play_computer(&mut self, node: &Node, seat: Seat, action: Option<Action>) -> Result<(), Mishap> {
        let action = action.ok_or_else(|| Mishap::Broken("the computer found no move".into()))?;
        match self.referee.act(seat, action, node.now(), self.hold.since) {
            Ok(records) => self.commit(node, &records).await,
            // It timed out while it waited for a thread.
            Err(fault) if fault.code == ErrorCode::StaleStep => Ok(()),
            Err(fault) => Err(Mishap::Broken(format!("the computer's move was refused with {}", fault.code))),
        }
    }

    /// A time-out stands only if the server has been sound since the clock started, and still is.
    async fn meet_deadline(&mut self, node: &Node, inbox: &mut mpsc::Receiver<Letter>) -> Result<(), Mishap> {
        let sound = node.health.is_sound_since(self.clock.1).await;
        for _ in 0..inbox.len() {
            if !self.referee.has_ended()
                && let Ok(letter) = inbox.try_recv()
            {
                self.read(node, letter).await?;
            }
        }
        let now = node.now();
        if self.referee.has_ended() || now < self.referee.due() {
            return Ok(());
        }
        let resumed = if sound { None } else { self.referee.resume(now) };
        let records = resumed.map_or_else(|| self.referee.expire(now), |resumed| vec![resumed]);
        self.commit(node, &records).await
    }

    async fn commit(&mut self, node: &Node, records: &[Record]) -> Result<(), Mishap> {
        if records.is_empty() {
            return Ok(());
        }
        // Counted before the write: a new clock is running already, and a slow write eats into it.
        let (opening, seq, troubles) = (self.referee.opening(), self.referee.seq(), node.health.troubles());
        let released = if self.referee.has_ended() {
            Box::pin(commit_ending(&node.store, &self.hold, opening.people(), Some(opening), records)).await?
        } else {
            let append = Append {
                hold: self.hold,
                records: record::encode(records),
                seq,
                wake: Running::wake_of(&self.referee),
            };
            node.journal.append(append).await?.then(Vec::new)
        };
        let released = released.ok_or_else(|| Mishap::Uncertain("its hold was lost".into()))?;
        self.hold.seq = seq;
        if self.clock.0 != self.referee.deadline() {
            self.clock = (self.referee.deadline(), troubles);
        }
        self.computer.iter_mut().for_each(|computer| computer.observe(records));
        node.bus.publish_records(self.hold.id, opening.people(), records, &[]);
        lobby::announce(node, &released, &[]);
        Ok(())
    }
}

async fn computer_action(
    computer: &mut Option<Box<Computer>>,
    node: &Node,
    referee: &Referee,
) -> (Seat, Option<Action>) {
    match computer {
        Some(computer) => (computer.seat, computer.next_action(&node.app, referee).await),
        None => std::future::pending().await,
    }
}
