//! What the tests of every subject share.

mod binary;
pub mod client_player;
mod command;
mod database;
mod duel;
mod http;
mod process;
mod provider;
pub mod races;
mod socket;
pub mod standings;
mod values;
mod world;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

pub use binary::binary;
pub use command::{CommandOutput, admin, admin_command, finished, serve, spawn, try_admin};
pub use database::{Backend, Database, service};
pub use duel::{Duel, aim};
pub use http::{Http, PASSWORD, User};
pub use process::{Process, deepsix, verify};
pub use provider::Provider;
pub use serde_json::{Value, json};
pub use socket::Socket;
pub use values::{each, items, text};
pub use world::{World, by_shell};

/// Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(60);

pub async fn within<T>(what: &str, future: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIMEOUT, future).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

/// Polls for a state that nothing announces.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    within(what, async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

pub fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Makes tests of `async fn name(backend: Backend)`, one for each backend listed.
macro_rules! on {
    ($backends:tt: $($name:ident),+ $(,)?) => { $(on!(@module $name $backends);)+ };
    (@module $name:ident [$($backend:ident),+]) => {
        mod $name {
            $(on!(@test $name $backend);)+
        }
    };
    (@test $name:ident sqlite) => {
        #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
        async fn sqlite() {
            super::$name($crate::support::Backend::Sqlite).await;
        }
    };
    (@test $name:ident postgres) => {
        #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
        #[ignore = "needs Postgres: run scripts/test"]
        async fn postgres() {
            super::$name($crate::support::Backend::Postgres).await;
        }
    };
    (@test $name:ident cluster) => {
        #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
        #[ignore = "needs Postgres and NATS: run scripts/test"]
        async fn cluster() {
            super::$name($crate::support::Backend::Cluster).await;
        }
    };
}

macro_rules! on_every_backend {
    ($($name:ident),+ $(,)?) => { on!([sqlite, postgres, cluster]: $($name),+); };
}
