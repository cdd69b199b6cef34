//! Makes matches for a benchmark to read, clone or leave to their clocks, by playing them.

use std::net::Ipv4Addr;

use anyhow::{Context, Error, Result, bail};
use deepsix_bots::{Move, Sight, choose_move};
use deepsix_client::protocol::{
    Days, EventKind, Level, MatchId,
    command::{Fire, Ready, Resign, RoomCreate, RoomJoin},
};
use deepsix_rules::{Rules, RulesSpec, Seat, Shot};

use crate::guest::{Guest, Origin};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 1)]
    count: u32,
    /// As JSON. Every shot is at A1, so to get past the first they need "repeats": "waste"
    #[arg(long, value_parser = crate::rules_from_json)]
    rules: RulesSpec,
    /// Play until each match has this many events. The fourth starts the battle
    #[arg(long, default_value_t = 4)]
    events: u32,
    /// Make them battles of this many days a move
    #[arg(long)]
    days: Option<u8>,
    /// Fire as the easy computer does, until a fleet is sunk
    #[arg(long, conflicts_with_all = ["events", "resign"])]
    play_out: bool,
    /// Then end it, with one event more
    #[arg(long)]
    resign: bool,
}

/// Prints each match's id.
pub async fn run(port: u16, args: &Args) -> Result<()> {
    let origin = Origin::new(port, Ipv4Addr::LOCALHOST)?;
    for _ in 0..args.count {
        println!("{}", play(&origin, args).await?);
    }
    Ok(())
}

async fn play(origin: &Origin, args: &Args) -> Result<MatchId> {
    let (mut host, mut guest) = (origin.new_guest().await?, origin.new_guest().await?);
    let mut create = RoomCreate::new();
    create.rules = Some(args.rules.clone());
    create.days = args.days.map(Days::try_from).transpose().map_err(Error::msg)?;
    let code = host.ask(create).await??.code.context("the room has no code")?;
    let id = guest.ask(RoomJoin::new(code)).await??.match_id.context("the room started no match")?;
    host.send(Ready::new(id)).await?;
    guest.ask(Ready::new(id)).await??;

    if args.play_out {
        return play_out([host, guest], id, args.rules.resolve()?).await.map(|()| id);
    }
    let shot = Shot::cannon("A1".parse()?);
    loop {
        let (_, event) = host.next_event().await?;
        if matches!(event.kind, EventKind::Ended { .. }) {
            bail!("the battle ended after {} events", event.seq);
        }
        if event.seq >= args.events {
            break;
        }
        let Some(next) = event.kind.next() else { continue };
        let Some(seat) = Seat::BOTH.into_iter().find(|&seat| next.seats[seat].shots > 0) else { continue };
        let fire = Fire::new(id, next.seats[seat].step, vec![shot; next.seats[seat].shots.into()]);
        match seat {
            Seat::Zero => host.send(fire).await?,
            Seat::One => drop(guest.ask(fire).await??),
        }
    }
    if args.resign {
        guest.ask(Resign::new(id)).await??;
    }
    Ok(id)
}

async fn play_out(mut guests: [Guest; 2], id: MatchId, rules: Rules) -> Result<()> {
    let mut sights = Seat::BOTH.map(|seat| Sight::new(rules.clone(), seat));
    loop {
        let (_, event) = guests[0].next_event().await?;
        if matches!(event.kind, EventKind::Ended { .. }) {
            return Ok(());
        }
        sights.iter_mut().for_each(|sight| sight.observe(&event.kind));
        let owed = Seat::BOTH
            .into_iter()
            .find_map(|seat| Some((seat, choose_move(Level::Easy, &sights[seat], &mut rand::rng())?)));
        if let Some((seat, Move::Fire { step, shots })) = owed {
            let fire = Fire::new(id, step, shots);
            match seat {
                Seat::Zero => guests[0].send(fire).await?,
                Seat::One => drop(guests[1].ask(fire).await??),
            }
        }
    }
}
