//! Two guests who time the hard computer: one its moves, and the other its sealing.

use std::{net::Ipv4Addr, time::Duration};

use anyhow::{Context, Result};
use deepsix_client::protocol::{
    EventKind, Level, MatchId,
    command::{BotStart, Fire, Ready, Resign},
};
use deepsix_rules::{Seat, Shot};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use crate::{
    cue,
    guest::{Guest, Origin},
};

/// An address each, so that where threads are shared by address neither waits in the other's line.
const MOVER: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);
const SEALER: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 3);
/// One reply to every shot, and any shot will do.
const RULES: &str = r#"{"shots": "one_shot", "repeats": "waste"}"#;
const MOVE_PAUSE: Duration = Duration::from_millis(60);
const SEAL_PAUSE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_parser = humantime::parse_duration)]
    duration: Duration,
}

#[derive(Default)]
struct Stopwatch {
    waits: Vec<Duration>,
    since: Option<Instant>,
}

impl Stopwatch {
    fn start(&mut self) {
        self.since = Some(Instant::now());
    }

    fn stop(&mut self) {
        self.waits.extend(self.since.take().map(|since| since.elapsed()));
    }
}

pub async fn run(port: u16, args: &Args) -> Result<()> {
    let mut mover = Origin::new(port, MOVER)?.new_guest().await?;
    let mut sealer = Origin::new(port, SEALER)?.new_guest().await?;
    let turn = start_battle(&mut mover).await?;
    cue::wait().await?;
    let end = Instant::now() + args.duration;
    let (moves, seals) = tokio::join!(
        measure(end, async |stopwatch| time_moves(&mut mover, turn, stopwatch).await),
        measure(end, async |stopwatch| time_seals(&mut sealer, stopwatch).await),
    );
    println!("{}", json!({ "move": moves, "sealing": seals }));
    Ok(())
}

/// What is unanswered at the end, or was refused, counts with its wait until the end.
async fn measure(end: Instant, work: impl AsyncFnOnce(&mut Stopwatch) -> Result<()>) -> Value {
    let mut stopwatch = Stopwatch::default();
    let failure = timeout_at(end, work(&mut stopwatch)).await.ok().and_then(Result::err);
    sleep_until(end).await;
    stopwatch.stop();
    let waits_ms: Vec<_> = stopwatch.waits.iter().map(|wait| wait.as_secs_f64() * 1000.0).collect();
    json!({ "waits_ms": waits_ms, "failure": failure.map(|error| error.to_string()) })
}

/// From a shot until the computer has fired back.
async fn time_moves(guest: &mut Guest, mut turn: (MatchId, u32), stopwatch: &mut Stopwatch) -> Result<()> {
    let shot = Shot::cannon("A1".parse()?);
    loop {
        sleep(MOVE_PAUSE).await;
        stopwatch.start();
        guest.send(Fire::new(turn.0, turn.1, vec![shot])).await?;
        let next = own_turn(guest).await?;
        stopwatch.stop();
        turn = match next {
            Some(turn) => turn,
            None => start_battle(guest).await?,
        };
    }
}

/// From `bot_start` until the computer has sealed its fleet.
async fn time_seals(guest: &mut Guest, stopwatch: &mut Stopwatch) -> Result<()> {
    loop {
        sleep(SEAL_PAUSE).await;
        stopwatch.start();
        guest.send(BotStart::new(Level::Hard)).await?;
        let id = wait_for(guest, |kind| matches!(kind, EventKind::Sealed { .. })).await?;
        stopwatch.stop();
        guest.send(Resign::new(id)).await?;
        wait_for(guest, |kind| matches!(kind, EventKind::Ended { .. })).await?;
    }
}

async fn start_battle(guest: &mut Guest) -> Result<(MatchId, u32)> {
    let mut start = BotStart::new(Level::Hard);
    start.rules = Some(crate::rules_from_json(RULES)?);
    guest.send(start).await?;
    let id = wait_for(guest, |kind| matches!(kind, EventKind::Created { .. })).await?;
    guest.send(Ready::new(id)).await?;
    own_turn(guest).await?.context("the battle ended before its first shot")
}

/// The match and the step that is due, or `None` if it ends first.
async fn own_turn(guest: &mut Guest) -> Result<Option<(MatchId, u32)>> {
    loop {
        let (id, event) = guest.next_event().await?;
        if matches!(event.kind, EventKind::Ended { .. }) {
            return Ok(None);
        }
        if let Some(own) = event.kind.next().map(|next| next.seats[Seat::Zero]).filter(|own| own.shots > 0) {
            return Ok(Some((id, own.step)));
        }
    }
}

async fn wait_for(guest: &mut Guest, is_it: impl Fn(&EventKind) -> bool) -> Result<MatchId> {
    loop {
        let (id, event) = guest.next_event().await?;
        if is_it(&event.kind) {
            return Ok(id);
        }
    }
}
