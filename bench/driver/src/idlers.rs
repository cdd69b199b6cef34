//! Guests who keep a socket open and do nothing.

use std::net::Ipv4Addr;

use anyhow::{Result, bail};
use tokio::task::JoinSet;

use crate::{cue, guest::Origin};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    sockets: u32,
    /// The loopback address that they come from. One has ports for about 28,000 sockets
    #[arg(long)]
    from: Ipv4Addr,
}

/// At the cue it prints how many sockets it has kept open. It fails if any has closed.
pub async fn run(port: u16, args: &Args) -> Result<()> {
    deepsix_load::raise_open_file_limit(args.sockets.into())?;
    let origin = Origin::new(port, args.from)?;
    let mut idling = JoinSet::new();
    for _ in 0..args.sockets {
        let mut guest = origin.new_guest().await?;
        idling.spawn(async move { guest.idle().await });
    }
    cue::wait().await?;
    if idling.try_join_next().is_some() {
        bail!("the server closed an idle socket");
    }
    println!("{}", serde_json::json!({"open": idling.len()}));
    Ok(())
}
