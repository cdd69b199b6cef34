//! Two bad clients, who come back whenever the server closes them.

use std::time::Duration;

use anyhow::Result;
use deepsix_client::{
    Api, Connection, Error,
    protocol::{
        MatchId, ServerMessage,
        command::{Ping, Watch},
    },
};
use serde::Serialize;
use tokio::time::{sleep, timeout};

const BURST: usize = 100;
/// This pace stays inside the default rate, so only not reading is at fault.
const WATCH_PAUSE: Duration = Duration::from_millis(55);
const RECONNECT_PAUSE: Duration = Duration::from_millis(5);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_parser = humantime::parse_duration)]
    duration: Duration,
    /// The match whose events the client that doesn't read keeps asking for
    #[arg(long)]
    watch: MatchId,
}

#[derive(Default, Serialize)]
struct Count {
    commands: u64,
    times_closed: u64,
}

pub async fn run(port: u16, args: &Args) -> Result<()> {
    let api = Api::new(&format!("127.0.0.1:{port}"))?;
    let mut flooder = Count::default();
    let mut sleeper = Count::default();
    let both = async {
        tokio::try_join!(
            persist(&api, &mut flooder, flood),
            persist(&api, &mut sleeper, async |connection, count| never_read(connection, count, args.watch).await),
        )
    };
    if let Ok(Err(error)) = timeout(args.duration, both).await {
        return Err(error);
    }
    println!("{}", serde_json::json!({ "flooder": flooder, "sleeper": sleeper }));
    Ok(())
}

async fn persist(
    api: &Api,
    count: &mut Count,
    misbehave: impl AsyncFn(&mut Connection, &mut Count) -> Result<(), Error>,
) -> Result<()> {
    let api = api.with_token(api.create_guest().await?.token);
    loop {
        if let Ok((mut connection, _)) = Connection::open(&api).await {
            while misbehave(&mut connection, count).await.is_ok() {}
            count.times_closed += 1;
        }
        sleep(RECONNECT_PAUSE).await;
    }
}

async fn flood(connection: &mut Connection, count: &mut Count) -> Result<(), Error> {
    for _ in 0..BURST {
        connection.send(Ping::new()).await?;
        count.commands += 1;
    }
    for _ in 0..BURST {
        while !matches!(connection.receive().await?, ServerMessage::Ok { .. } | ServerMessage::Error { .. }) {}
    }
    Ok(())
}

/// Each new `watch` brings the match's whole story again, which soon fills the kernel's buffers.
async fn never_read(connection: &mut Connection, count: &mut Count, match_id: MatchId) -> Result<(), Error> {
    connection.send(Watch::new(match_id)).await?;
    count.commands += 1;
    sleep(WATCH_PAUSE).await;
    Ok(())
}
