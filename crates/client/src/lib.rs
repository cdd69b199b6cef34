//! A client for Deepsix Battleship servers.
//!
//! | type | use it for |
//! |---|---|
//! | [`Api`] | the HTTP routes: accounts, the lobby, tournaments, ratings, replays |
//! | [`Admin`] | the routes for moderators and admins |
//! | [`Session`] | playing. It reconnects, catches up, resends safely and keeps a [`MatchView`] of each match |
//! | [`Connection`] | one plain socket, where you want every frame and no help |
//!
//! A guest plays the computer, always firing at the first open squares:
//!
//! ```no_run
//! use deepsix_client::protocol::{Level, command::{BotStart, Fire, Ready}};
//! use deepsix_client::{Api, Error, Owed, Session, rules::Shot};
//!
//! # async fn play() -> Result<(), Box<dyn std::error::Error>> {
//! let api = Api::new("http://127.0.0.1:8080")?;
//! let api = api.with_token(api.create_guest().await?.token);
//! let mut session = Session::open(&api).await?;
//!
//! session.send(BotStart::new(Level::Easy)).await?;
//! let match_id = session.next_match().await?;
//! while let Some(owed) = session.next_move(match_id).await? {
//!     let reply = match owed {
//!         Owed::Layout { .. } => session.send(Ready::new(match_id)).await,
//!         Owed::Shots { step, count, open, .. } => {
//!             let shots = open.squares().take(count).map(Shot::cannon).collect();
//!             session.send(Fire::new(match_id, step, shots)).await
//!         }
//!     };
//!     // After a restore on the server, another move is owed.
//!     if !matches!(reply, Err(Error::Rewound)) {
//!         reply?;
//!     }
//! }
//!
//! let verified = session.view(match_id).ok_or("no such match")?.verify()?;
//! println!("The seals held, and seat {:?} won.", verified.winner);
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

mod api;
mod connection;
mod error;
mod session;
mod view;

pub use api::{Admin, Api, Export, Ladder, Page, Replays};
pub use connection::Connection;
pub use deepsix_protocol as protocol;
pub use deepsix_rules as rules;
pub use error::Error;
pub use session::{Entry, Session, Timing, Update};
pub use view::{Cell, Ending, GridView, MatchView, Owed};
