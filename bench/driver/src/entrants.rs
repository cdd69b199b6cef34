//! An arena's players. Each has an address and a socket, is ready as soon as they are paired, and plays one battle.

use std::net::Ipv4Addr;

use anyhow::Result;
use deepsix_client::protocol::{
    EventKind, MatchId,
    command::{Ready, Resign, TournamentJoin},
};
use deepsix_rules::Seat;
use futures_util::future::try_join_all;
use serde_json::json;
use tokio::time::{Duration, Instant, timeout};

use crate::{
    cue,
    guest::{Guest, Origin},
};

const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 1);
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// Its id
    #[arg(long)]
    tournament: String,
    /// Each pair is two players
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=2_500))]
    pairs: u32,
}

struct Entrant {
    token: String,
    socket: Guest,
}

/// One player's battle, with the times since the cue.
struct Battle {
    id: MatchId,
    paired: Duration,
    started: Duration,
    has_seat_zero: bool,
}

/// Seat 0 resigns once all have started. Prints when the last battle was created and started, and a loser's token.
pub async fn run(port: u16, args: &Args) -> Result<()> {
    let mut entrants = Vec::new();
    for index in 0..2 * args.pairs {
        let origin = Origin::new(port, Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + index))?;
        let token = origin.sign_up().await?;
        let mut socket = origin.connect(&token).await?;
        socket.ask(TournamentJoin::new(&args.tournament)).await??;
        entrants.push(Entrant { token, socket });
    }
    cue::wait().await?;

    let cued = Instant::now();
    let waits = entrants.iter_mut().map(|entrant| get_ready(&mut entrant.socket, cued));
    let battles = timeout(PATIENCE, try_join_all(waits)).await??;
    let losers = entrants.iter_mut().zip(&battles).filter(|(_, battle)| battle.has_seat_zero);
    let resign = async |(entrant, battle): (&mut Entrant, &Battle)| {
        entrant.socket.ask(Resign::new(battle.id)).await??;
        anyhow::Ok(entrant.token.clone())
    };
    let losers = try_join_all(losers.map(resign)).await?;
    let latest = |time: fn(&Battle) -> Duration| battles.iter().map(time).max().unwrap_or_default().as_secs_f64();
    let [paired, started] = [latest(|battle| battle.paired), latest(|battle| battle.started)];
    println!("{}", json!({"paired_s": paired, "started_s": started, "loser": losers.first()}));
    Ok(())
}

async fn get_ready(socket: &mut Guest, cued: Instant) -> Result<Battle> {
    let (id, _created) = socket.next_event().await?;
    let paired = cued.elapsed();
    socket.send(Ready::new(id)).await?;
    let mut has_seat_zero = false;
    loop {
        match socket.next_event().await?.1.kind {
            EventKind::Sealed { seat: Seat::Zero, layout: Some(_), .. } => has_seat_zero = true,
            EventKind::Started { .. } => return Ok(Battle { id, paired, started: cued.elapsed(), has_seat_zero }),
            _ => {}
        }
    }
}
