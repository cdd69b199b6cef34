//! `deepsix play`: a terminal client.

mod actions;
mod args;
mod draw;
mod embedded_server;
mod game;
mod input;
mod line_editor;
mod listings;
mod narrate;
mod refusals;
mod request;
mod sign_in;
mod standings;
mod terminal;

use anyhow::Context;
pub use args::Args;
use deepsix_client::{Api, Session, Timing};
use embedded_server::EmbeddedServer;
use game::Game;
use request::Request;

#[tokio::main]
pub async fn run(args: Args) -> anyhow::Result<()> {
    let opening = args.opening()?;
    if let Some(address) = &args.server {
        return play(address, &args, opening).await;
    }
    let server = EmbeddedServer::start().await.context("could not start a server to play on")?;
    let played = play(server.address(), &args, opening).await;
    played.and(server.stop().await)
}

async fn play(address: &str, args: &Args, opening: Vec<Request>) -> anyhow::Result<()> {
    let api = Api::new(address)?;
    let api = sign_in::sign_in(&api, args).await.map_err(|error| refusals::explain(&error));
    let api = api.with_context(|| format!("could not sign in at {address}"))?;
    let played = async {
        let session = Session::open_with_parked(&api, Timing::default()).await?;
        Game::new(api.clone(), session).play(opening).await
    };
    let played = played.await;
    // Unlike a key, the token is kept nowhere, so it should not stay valid.
    if args.key().is_none() {
        let _unreachable = tokio::time::timeout(game::LEAVE_TIMEOUT, api.sign_out()).await;
    }
    played.map_err(|error| refusals::explain(&error))
}
