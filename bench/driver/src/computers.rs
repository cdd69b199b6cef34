//! Guests who play the computer and answer at once, so that it always has a move to think about.

use std::{cell::Cell, time::Duration};

use anyhow::{Context, Result};
use deepsix_client::{
    Api, Connection,
    protocol::{
        EventKind, Level, ServerMessage,
        command::{BotStart, Fire, Ready},
    },
};
use deepsix_rules::{Board, Preset, Seat, Shot};
use futures_util::future::try_join_all;
use tokio::time::timeout;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_parser = humantime::parse_duration)]
    duration: Duration,
    /// Battles against the computer at once
    #[arg(long)]
    battles: u32,
    /// Play the hard computer, and not the easy one
    #[arg(long)]
    hard: bool,
}

pub async fn run(port: u16, args: &Args) -> Result<()> {
    let api = Api::new(&format!("127.0.0.1:{port}"))?;
    let thoughts = Cell::new(0);
    let level = if args.hard { Level::Hard } else { Level::Easy };
    let guests = try_join_all((0..args.battles).map(|_| keep_playing(&api, level, &thoughts)));
    if let Ok(Err(error)) = timeout(args.duration, guests).await {
        return Err(error);
    }
    println!("{}", serde_json::json!({ "computer_moves": thoughts.get() }));
    Ok(())
}

async fn keep_playing(api: &Api, level: Level, thoughts: &Cell<u64>) -> Result<()> {
    let (mut connection, _) = Connection::open(&api.with_token(api.create_guest().await?.token)).await?;
    loop {
        play(&mut connection, level, thoughts).await?;
    }
}

async fn play(connection: &mut Connection, level: Level, thoughts: &Cell<u64>) -> Result<()> {
    let mut squares = Board::full(Preset::Classic.rules().grid).squares();
    connection.send(BotStart::new(level)).await?;
    loop {
        let (match_id, events) = match connection.receive().await? {
            ServerMessage::Events { match_id, events, .. } => (match_id, events),
            ServerMessage::Error { fault, .. } => return Err(fault.into()),
            _ => continue,
        };
        for event in events {
            match &event.kind {
                EventKind::Created { .. } => drop(connection.send(Ready::new(match_id)).await?),
                EventKind::Fired { strikes, .. } if strikes.iter().any(|strike| strike.seat == Seat::One) => {
                    thoughts.set(thoughts.get() + 1);
                }
                EventKind::Ended { .. } => return Ok(()),
                _ => {}
            }
            if let Some(own) = event.kind.next().map(|next| next.seats[Seat::Zero]).filter(|own| own.shots > 0) {
                let at = squares.next().context("every square has been fired at")?;
                connection.send(Fire::new(match_id, own.step, vec![Shot::cannon(at)])).await?;
            }
        }
    }
}
