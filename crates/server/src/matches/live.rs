//! A match in memory: it asks the referee, awaits the journal, and only then tells anyone.

use std::pin::pin;

use deepsix_protocol::{AbortCause, ErrorCode, MatchId, PlayerId, UnixMs};
use deepsix_referee::{
    Action, Referee, Uptime,
    record::{self, Record, RecordKind, Unreadable},
    time::{MINUTE, SECOND},
};
use deepsix_rules::{Layout, Seat};
use deepsix_store::{Append, Ownership, StoredMatch, Wakeup};
use tokio::sync::mpsc;

use super::{
    Failure, MatchCommand, Matches,
    computer::Computer,
    ending::commit_ending,
    failure::FailureCounts,
    notices::{announce_activity, announce_records},
    reading::decode,
    registry::Message,
};
use crate::base::{Refusal, Result, limits::Share};

/// How long a match with no clock stays in memory after its players' last command.
const LINGER_MS: i64 = MINUTE;
/// Only long enough for the command that woke it to arrive.
const LINGER_IN_A_BATTLE_OF_DAYS_MS: i64 = SECOND;

pub struct LiveMatch {
    referee: Referee,
    ownership: Ownership,
    computer: Option<Box<Computer>>,
    /// The deadline that is stored, and the node's count of troubles when it was set.
    stored_deadline: Option<UnixMs>,
    troubles_at_deadline_start: u64,
    last_used: UnixMs,
    /// How often the clock had been stepped when the times here were read. After another step they mean nothing.
    clock_steps: u64,
    /// Nothing has been heard from either player since the clock was `resumed`.
    awaits_return: bool,
    /// That of the latest command.
    share: Share,
}

pub fn wakeup_of(referee: &Referee) -> Wakeup {
    let is_computers_move = |seat: Seat| referee.setup().occupants[seat].level().is_some() && referee.awaits(seat);
    Wakeup { at: referee.due(), running: referee.deadline().is_some() || Seat::BOTH.into_iter().any(is_computers_move) }
}

impl LiveMatch {
    pub fn new(
        matches: &Matches,
        referee: Referee,
        ownership: Ownership,
        records: &[Record],
        share: Share,
        clock_steps: u64,
    ) -> Box<LiveMatch> {
        let mut computer = Computer::of(referee.setup()).map(Box::new);
        computer.iter_mut().for_each(|computer| computer.observe(records));
        Box::new(LiveMatch {
            stored_deadline: referee.deadline(),
            troubles_at_deadline_start: matches.health.troubles(),
            last_used: matches.clock.now(),
            clock_steps,
            awaits_return: false,
            share,
            referee,
            ownership,
            computer,
        })
    }

    /// The last record that has been stored.
    pub fn committed(&self) -> u32 {
        self.ownership.seq
    }

    /// Raises the fence, and resumes from the store. `None` if the match has ended or is another node's.
    pub async fn load(matches: &Matches, id: MatchId, committed: u32) -> Result<Option<Box<LiveMatch>>, Failure> {
        let permit = matches.registry.loads.acquire().await;
        let Some(ownership) = matches.store.write().await?.renew_ownership(id, matches.node).await? else {
            return Ok(None);
        };
        if ownership.seq < committed {
            matches.health.note_rewind(&format!("match {id} is at seq {}, and was at {committed}", ownership.seq));
            // The node is about to stop. A write before then would give a `seq` two meanings on one socket.
            return std::future::pending().await;
        }
        let stored = matches.store.read().await?.stored_match(id).await?.ok_or(Unreadable::Damaged)?;
        drop(permit);
        LiveMatch::resume(matches, ownership, &stored).await.map(Some)
    }

    /// Folds the stored records and restarts any clock.
    pub async fn resume(
        matches: &Matches,
        mut ownership: Ownership,
        stored: &StoredMatch,
    ) -> Result<Box<LiveMatch>, Failure> {
        let log = decode(stored)?;
        if !log.is_whole() {
            return Err(Unreadable::Damaged.into());
        }
        if log.seq != ownership.seq {
            return Err(Failure::Uncertain("another has written to it".into()));
        }
        let referee = Referee::fold(ownership.match_id, &log.records).filter(|referee| !referee.has_ended());
        let mut referee = referee.ok_or(Unreadable::Damaged)?;
        let clock = &matches.clock;
        let clock_steps = clock.steps();
        ownership.since = clock.rebase(ownership.since).unwrap_or_else(|| clock.now());
        referee.rebase(|time| clock.rebase(time).unwrap_or(ownership.since));
        let mut live = LiveMatch::new(matches, referee, ownership, &log.records, Share::SERVER, clock_steps);
        let resumed = live.referee.resume(clock.now());
        live.commit(matches, resumed.into_iter().collect()).await?;
        Ok(live)
    }

    /// Runs the match until it ends or goes idle.
    pub async fn run(
        &mut self,
        matches: &Matches,
        inbox: &mut mpsc::Receiver<Message>,
        failures: &mut FailureCounts,
    ) -> Result<(), Failure> {
        let clock = &matches.clock;
        let mut alarm = pin!(clock.sleep_until(self.last_used));
        let mut alarm_at = UnixMs::MAX;
        let linger_ms = self.referee.setup().terms.pace.days.map_or(LINGER_MS, |_| LINGER_IN_A_BATTLE_OF_DAYS_MS);
        while !self.referee.has_ended() {
            let now = clock.now();
            self.check_clock(matches)?;
            let wakeup = wakeup_of(&self.referee);
            if now >= wakeup.at {
                Box::pin(self.meet_deadline(matches, inbox, failures)).await?;
                continue;
            }
            let look_at = if wakeup.running { wakeup.at } else { wakeup.at.min(self.last_used + linger_ms) };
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
                Some(message) = inbox.recv() => self.handle(matches, message, failures).await?,
                (seat, action) = computer_action(&mut self.computer, matches, self.share, &self.referee) => {
                    Box::pin(self.play_computer(matches, seat, action)).await?;
                }
                () = &mut alarm => alarm_at = UnixMs::MAX,
            }
        }
        Ok(())
    }

    fn check_clock(&self, matches: &Matches) -> Result<(), Failure> {
        if matches.clock.steps() == self.clock_steps {
            Ok(())
        } else {
            Err(Failure::Uncertain("the clock was stepped".into()))
        }
    }

    async fn handle(
        &mut self,
        matches: &Matches,
        message: Message,
        failures: &mut FailureCounts,
    ) -> Result<(), Failure> {
        if let Err(stepped) = self.check_clock(matches) {
            message.reply(None);
            return Err(stepped);
        }
        let (command, sender) = match message {
            Message::Command(command, sender) => (command, sender),
            Message::Reload => return Err(Failure::Uncertain("it was changed from outside".into())),
            Message::Rouse => return Ok(()),
        };
        // Should a command make the referee panic, its sender can't abort the match by repeating it.
        let earlier = std::mem::take(failures);
        let mut judged = self.judge(matches, *command).await;
        failures.broken = earlier.broken;

        // An answer that writes nothing meets no fence, and may come from a state that another node has left behind.
        if judged.as_ref().map_or(true, Vec::is_empty) {
            match Box::pin(self.is_up_to_date(matches)).await {
                Ok(true) => {}
                Ok(false) => {
                    let _ = sender.send(None);
                    return Err(Failure::Uncertain("the store has another history".into()));
                }
                Err(unavailable) => judged = Err(unavailable),
            }
        }

        let mut outcome = Ok(());
        let reply = match judged {
            Err(refusal) => Err(refusal),
            Ok(records) if records.is_empty() => Ok(self.referee.seq()),
            Ok(records) => {
                outcome = self.commit(matches, records).await.map(|()| failures.broken = 0);
                if outcome.is_ok() { Ok(self.referee.seq()) } else { Err(Refusal::Recovering.into()) }
            }
        };
        // The player may have given up.
        let _ = sender.send(Some(reply));
        outcome
    }

    async fn is_up_to_date(&self, matches: &Matches) -> Result<bool> {
        let stored = matches.store.read().await?.latest_seqs(&[self.ownership.match_id]).await?;
        Ok(stored.first().is_some_and(|latest| latest.seq == self.ownership.seq))
    }

    async fn judge(&mut self, matches: &Matches, command: MatchCommand) -> Result<Vec<Record>> {
        let MatchCommand { player, seat, mut action, share } = command;
        let seat = self.referee.seat_of(player, seat)?;
        self.last_used = matches.clock.now();
        self.awaits_return = false;
        self.share = share;
        if let Action::Ready { layout: layout @ None, .. } = &mut action
            && self.referee.awaits(seat)
            && !self.referee.has_started()
        {
            let rules = self.referee.setup().rules.clone();
            let draw = move || Layout::random(&rules, &mut rand::rng());
            *layout = Some(Box::pin(matches.layout_workers.run(share, draw)).await??);
        }
        if matches!(action, Action::Resign { .. })
            && Box::pin(matches.is_stood_up(self.ownership.match_id, &self.referee, seat)).await?
        {
            // The server may be what kept the other away.
            let is_sound = matches.health.troubles() == self.troubles_at_deadline_start;
            let blamed = Seat::BOTH.map(|each| each != seat && is_sound);
            return Ok(vec![self.referee.abort(AbortCause::NotReady, blamed, matches.clock.now())]);
        }
        if matches!(action, Action::Claim) {
            Box::pin(matches.check_not_excused(self.ownership.match_id, &self.referee, seat)).await?;
        }
        self.referee.act(seat, action, matches.clock.now(), self.uptime(matches))
    }

    fn uptime(&self, matches: &Matches) -> Uptime {
        Uptime { since: self.ownership.since, claim_grace_ms: matches.settings.claim_grace_ms }
    }

    async fn play_computer(&mut self, matches: &Matches, seat: Seat, action: Option<Action>) -> Result<(), Failure> {
        let action = action.ok_or_else(|| Failure::Broken("the computer found no move".into()))?;
        match self.referee.act(seat, action, matches.clock.now(), self.uptime(matches)) {
            Ok(records) => self.commit(matches, records).await,
            // It timed out while it waited for a thread.
            Err(fault) if fault.code == ErrorCode::StaleStep => Ok(()),
            Err(fault) => Err(Failure::Broken(format!("the computer's move was refused with {}", fault.code))),
        }
    }

    /// A time-out stands only if the server has been sound since the clock started, and still is.
    async fn meet_deadline(
        &mut self,
        matches: &Matches,
        inbox: &mut mpsc::Receiver<Message>,
        failures: &mut FailureCounts,
    ) -> Result<(), Failure> {
        let is_deserted = self.awaits_return && are_both_away(matches, self.referee.setup().people()).await;
        let sound = matches.health.is_sound_since(self.troubles_at_deadline_start).await;
        for _ in 0..inbox.len() {
            if !self.referee.has_ended()
                && let Ok(message) = inbox.try_recv()
            {
                self.handle(matches, message, failures).await?;
            }
        }
        let now = matches.clock.now();
        if self.referee.has_ended() || now < self.referee.due() {
            return Ok(());
        }
        let records = match if sound { None } else { self.referee.resume(now) } {
            Some(resumed) => vec![resumed],
            // It may have been played to its end in a history that was lost.
            None if is_deserted && self.awaits_return => vec![self.referee.abort(AbortCause::Server, [false; 2], now)],
            None => self.referee.expire(now),
        };
        self.commit(matches, records).await
    }

    async fn commit(&mut self, matches: &Matches, mut records: Vec<Record>) -> Result<(), Failure> {
        if records.is_empty() {
            return Ok(());
        }
        // Counted before the write: a new clock is running already, and a slow write eats into it.
        let troubles = matches.health.troubles();
        let setup = self.referee.setup();
        let seq = self.referee.seq();
        let freed = if self.referee.has_ended() {
            let end = async {
                matches.note_silence(self.ownership.match_id, &self.referee, &mut records).await?;
                commit_ending(matches.store.begin().await?, &self.ownership, setup.people(), Some(setup), &mut records)
                    .await
            };
            Box::pin(end).await?
        } else {
            let records = record::encode(&records)?;
            let append = Append { ownership: self.ownership, records, seq, wakeup: wakeup_of(&self.referee) };
            matches.journal.append(append).await?.then(Vec::new)
        };
        let freed = freed.ok_or_else(|| Failure::Uncertain("its ownership was lost".into()))?;
        self.ownership.seq = seq;
        self.awaits_return = matches!(records[..], [.., Record { kind: RecordKind::Resumed { .. }, .. }]);
        if self.stored_deadline != self.referee.deadline() {
            self.stored_deadline = self.referee.deadline();
            self.troubles_at_deadline_start = troubles;
        }
        self.computer.iter_mut().for_each(|computer| computer.observe(&records));
        announce_records(&matches.bus, self.ownership.match_id, setup.people(), &records, &[]);
        freed.iter().for_each(|state| announce_activity(&matches.bus, state));
        Ok(())
    }
}

async fn are_both_away(matches: &Matches, people: [Option<PlayerId>; 2]) -> bool {
    match people {
        [Some(one), Some(other)] if one != other => {
            !matches.bus.is_online(one).await && !matches.bus.is_online(other).await
        }
        _ => false,
    }
}

async fn computer_action(
    computer: &mut Option<Box<Computer>>,
    matches: &Matches,
    share: Share,
    referee: &Referee,
) -> (Seat, Option<Action>) {
    match computer {
        Some(computer) => (computer.seat, computer.next_action(matches, share, referee).await),
        None => std::future::pending().await,
    }
}
