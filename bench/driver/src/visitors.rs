//! People on the home page. Each has an address, a socket and an HTTP connection, and asks what the page asks.

use std::{net::Ipv4Addr, time::Duration};

use anyhow::Result;
use deepsix_client::protocol::command::RoomCreate;
use futures_util::future::join_all;
use tokio::time::{Instant, sleep_until};

use crate::{
    cue,
    guest::{Guest, Origin},
    outcomes::Outcomes,
};

/// As in the page.
const POLL: Duration = Duration::from_secs(5);
/// Each opens the page afresh once in this many polls, and so asks for their own battles.
const POLLS_A_VISIT: u32 = 12;
/// As many as the lobby shows, which makes its answer as long as it can be.
const HOSTS: u32 = 50;
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 1);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    people: u32,
    #[arg(long, value_parser = humantime::parse_duration)]
    duration: Duration,
}

struct Visitor {
    origin: Origin,
    token: String,
    socket: Guest,
}

pub async fn run(port: u16, args: &Args) -> Result<()> {
    let mut visitors = Vec::new();
    for index in 0..args.people {
        let origin = Origin::new(port, Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + index))?;
        let token = origin.sign_up().await?;
        let mut socket = origin.connect(&token).await?;
        if index < HOSTS {
            let mut room = RoomCreate::new();
            room.listed = Some(true);
            socket.ask(room).await??;
        }
        visitors.push(Visitor { origin, token, socket });
    }
    cue::wait().await?;

    let start = Instant::now();
    let outcomes = Outcomes::default();
    let stays = visitors.into_iter().zip(0..).map(async |(Visitor { origin, token, mut socket }, index)| {
        let browse = async {
            let times = (0..).map(|poll| start + POLL * index / args.people + POLL * poll);
            for (time, poll) in times.take_while(|&time| time < start + args.duration).zip(index..) {
                sleep_until(time).await;
                outcomes.count_answer(origin.get("lobby").await);
                if poll % POLLS_A_VISIT == 0 {
                    outcomes.count_answer(origin.get_as(&token, "me/matches").await);
                }
            }
            sleep_until(start + args.duration).await;
        };
        tokio::select! {
            () = browse => {}
            () = socket.idle() => outcomes.count("closed"),
        }
    });
    join_all(stays).await;
    outcomes.print()
}
