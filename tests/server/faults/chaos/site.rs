use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use crate::{
    faults::rig::{NatsPair, OwnPostgres, Proxy, ServerConfig, ServerProcess, Standby},
    support::{PASSWORD, User, eventually},
};

/// Where each running server listens: the players' load balancer.
pub type Doors = Arc<Mutex<Vec<Option<SocketAddr>>>>;

/// Servers, each with proxies of its own to one Postgres and, in a cluster, to one of two NATS servers in turn.
pub struct Site {
    pub members: Vec<ServerProcess>,
    pub to_postgres: Vec<Proxy>,
    pub to_nats: Vec<Proxy>,
    pub postgres: OwnPostgres,
    pub nats: Option<NatsPair>,
    doors: Doors,
}

impl Site {
    pub async fn new(nodes: usize) -> Site {
        let nats = if nodes > 1 { Some(NatsPair::new().await) } else { None };
        let doors = Arc::new(Mutex::new(vec![None; nodes]));
        let mut site = Site {
            members: Vec::new(),
            to_postgres: Vec::new(),
            to_nats: Vec::new(),
            postgres: OwnPostgres::new().await,
            nats,
            doors,
        };
        for node in 0..nodes {
            site.to_postgres.push(Proxy::before(site.postgres.url()).await);
            let mut config = ServerConfig::to(&site.to_postgres[node].url);
            if let Some(nats) = &site.nats {
                site.to_nats.push(Proxy::before(nats.url(node % 2)).await);
                config = config.set("nats.url", &site.to_nats[node].url);
            }
            site.members.push(config.spawn());
        }
        site.all_ready().await;
        site
    }

    pub fn doors(&self) -> Doors {
        Arc::clone(&self.doors)
    }

    /// On a starved machine a server may be recovering at any moment, so this asks until it is answered.
    pub async fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        self.call_by(None, method, path, body).await
    }

    pub async fn call_by(&self, user: Option<&User>, method: &str, path: &str, body: Value) -> (u16, Value) {
        let mut answer = (0, Value::Null);
        eventually(path, async || {
            let http = self.members[0].http();
            answer = user.map_or(http.clone(), |user| http.by(user)).call(method, path, body.clone()).await;
            ![429, 503].contains(&answer.0)
        })
        .await;
        answer
    }

    pub async fn account(&self, name: &str) -> User {
        let credentials = json!({"name": name, "password": PASSWORD});
        match self.call("POST", "/accounts", credentials.clone()).await {
            (409, _) => User::of(&self.call("POST", "/tokens", credentials).await.1),
            (_, session) => User::of(&session),
        }
    }

    pub async fn all_ready(&mut self) {
        for (node, member) in self.members.iter_mut().enumerate() {
            member.ready().await;
            self.doors.lock().unwrap()[node] = Some(member.address());
        }
    }

    pub async fn stop(&mut self, node: usize, signal: Signal) {
        // Its port may go to another test's server.
        self.doors.lock().unwrap()[node] = None;
        self.members[node].stop(signal).await;
    }

    pub async fn stop_postgres(&mut self, crash: bool) {
        self.to_postgres.iter().for_each(|proxy| proxy.point_at(None));
        self.postgres.stop(crash).await;
    }

    pub async fn start_postgres(&mut self) {
        self.postgres.start().await;
        self.point_at_postgres();
    }

    /// Crashes the primary and promotes the standby, which no server reaches yet.
    pub async fn promote(&mut self, standby: Standby) {
        self.stop_postgres(true).await;
        self.postgres = standby.promote().await;
    }

    pub fn point_at_postgres(&self) {
        self.to_postgres.iter().for_each(|proxy| proxy.point_at(Some(self.postgres.url())));
    }

    /// Each stored match's last `seq`, or no limit if it has ended.
    pub async fn stored_seqs(&self) -> HashMap<String, usize> {
        let mut database = PgConnection::connect(self.postgres.url()).await.unwrap();
        let sql = "SELECT id::text, seq FROM matches LEFT JOIN live_matches USING (id)";
        let rows: Vec<(String, Option<i64>)> = sqlx::query_as(sql).fetch_all(&mut database).await.unwrap();
        rows.into_iter().map(|(id, seq)| (id, seq.map_or(usize::MAX, |seq| seq as usize))).collect()
    }

    pub fn crash_nats(&mut self) {
        self.to_nats.iter().for_each(|proxy| proxy.point_at(None));
        self.nats = None;
    }

    pub async fn start_nats(&mut self) {
        let nats = self.nats.insert(NatsPair::new().await);
        for (node, proxy) in self.to_nats.iter().enumerate() {
            proxy.point_at(Some(nats.url(node % 2)));
        }
    }
}
