use std::{
    net::SocketAddr,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use deepsix_protocol::Role;
use deepsix_server::{
    Clock, ManualClock, Server,
    moderation::{Actor, Attribution, Moderation},
    settings::{Secret, Settings},
};
use tokio::{net::TcpListener, sync::oneshot, task::JoinHandle};
use tokio_util::sync::CancellationToken;

use super::{Backend, Database, Duel, Http, PASSWORD, Socket, User, Value, database::service, json, within};

/// Noon on Friday 2026-12-25, UTC.
pub const START: i64 = 1_798_200_000_000;

pub fn by_shell() -> Attribution {
    Attribution::new(Actor::Shell { user: None }, None).unwrap()
}

/// A server in this process, on a clock that the test moves. Rate limits are off unless turned on.
pub struct World {
    pub database: Database,
    pub settings: Settings,
    clock: ManualClock,
    nodes: Vec<Node>,
    turn: AtomicUsize,
}

struct Node {
    address: SocketAddr,
    shutdown: CancellationToken,
    task: JoinHandle<()>,
}

impl World {
    pub async fn start(backend: Backend) -> World {
        World::with(backend, |_| {}).await
    }

    /// For `deepsix admin`, which looks back from the real time.
    pub async fn of_today(backend: Backend) -> World {
        let world = World::start(backend).await;
        world.advance_ms((Clock::system().now() - world.now()).max(0));
        world
    }

    pub async fn with(backend: Backend, adjust: impl FnOnce(&mut Settings)) -> World {
        World::on(Database::migrated(backend).await, backend, adjust).await
    }

    pub async fn on(database: Database, backend: Backend, adjust: impl FnOnce(&mut Settings)) -> World {
        let mut settings = Settings { no_rate_limits: true, ..Settings::default() };
        settings.database.url = Secret::new(&database.url);
        let period = |text: &str| text.parse().unwrap();
        // A busy machine must not look like an outage, nor a jump of the clock like a silent client.
        settings.timing.outage = period("60s");
        settings.timing.lease = period("90s");
        settings.database.timeout = period("50s");
        settings.limits.silence_timeout = period("50years");
        settings.limits.searcher_silence = period("50years");
        settings.timing.heartbeat = period("100ms");
        // Any quicker, and looking for work takes more of the suite's time than waiting for it does.
        settings.timing.pairing = period("50ms");
        settings.timing.sweep = period("150ms");
        if backend == Backend::Cluster {
            settings.nats.url = Some(Secret::new(service("DEEPSIX_TEST_NATS")));
            settings.nats.prefix = uuid::Uuid::new_v4().to_string();
        }
        adjust(&mut settings);
        let mut world = World {
            database,
            settings,
            clock: ManualClock::starting_at(START),
            nodes: Vec::new(),
            turn: AtomicUsize::new(0),
        };
        world.resume().await;
        world
    }

    /// Starts the stopped server again, on new ports.
    pub async fn resume(&mut self) {
        self.resume_slowly(0).await;
    }

    /// That many seconds pass between a node's taking up its matches and its being ready.
    pub async fn resume_slowly(&mut self, seconds: u64) {
        for _ in 0..if self.settings.nats.url.is_some() { 2 } else { 1 } {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let address = listener.local_addr().unwrap();
            let shutdown = CancellationToken::new();
            let (ready, is_ready) = oneshot::channel();
            let server = Server::new(self.settings.clone(), self.clock.clock()).unwrap();
            let clock = self.clock.clone();
            let running = server.run(listener, shutdown.clone(), move || {
                clock.advance(Duration::from_secs(seconds));
                ready.send(()).unwrap();
            });
            let task = tokio::spawn(async { running.await.unwrap() });
            within("the server to start", is_ready).await.unwrap();
            self.nodes.push(Node { address, shutdown, task });
        }
    }

    pub async fn stop(&mut self) {
        self.nodes.iter().for_each(|node| node.shutdown.cancel());
        for node in self.nodes.drain(..) {
            within("the server to stop", node.task).await.unwrap();
        }
        // A busy machine may not release a lease in time, and the next start shouldn't wait for it to lapse.
        self.database.run("DELETE FROM nodes").await;
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        self.resume().await;
    }

    pub fn now(&self) -> i64 {
        self.clock.clock().now()
    }

    pub fn advance_ms(&self, milliseconds: i64) {
        self.clock.advance(Duration::from_millis(milliseconds.try_into().unwrap()));
    }

    pub fn advance(&self, seconds: i64) {
        self.advance_ms(seconds * 1000);
    }

    /// Sets the wall clock forward or back, with no time passing.
    pub fn step_clock(&self, seconds: i64) {
        self.clock.step(seconds * 1000);
    }

    /// The node that the next socket will go to, without taking the turn.
    pub fn http(&self) -> Http {
        Http::new(self.nodes[self.turn.load(Relaxed) % self.nodes.len()].address)
    }

    /// Each node in turn.
    pub fn address(&self) -> SocketAddr {
        self.nodes[self.turn.fetch_add(1, Relaxed) % self.nodes.len()].address
    }

    pub async fn connect(&self, user: &User) -> Socket {
        Socket::sign_in(self.address(), user).await
    }

    /// With `parked: true`.
    pub async fn connect_for_parked(&self, user: &User) -> Socket {
        Socket::open(self.address()).await.hello_with(user, json!({"parked": true})).await
    }

    /// A new guest, connected with `parked: true`.
    pub async fn parking_guest(&self) -> Socket {
        self.connect_for_parked(&self.http().guest().await).await
    }

    /// What `GET /me` gives.
    pub async fn activity_of(&self, socket: &Socket) -> Value {
        self.http().by(&socket.user).get("/me").await["activity"].take()
    }

    /// A new guest, connected.
    pub async fn guest(&self) -> Socket {
        self.connect(&self.http().guest().await).await
    }

    /// A new account, connected.
    pub async fn account(&self, name: &str) -> Socket {
        self.connect(&self.http().account(name).await).await
    }

    /// What `deepsix admin` calls, on this world's clock.
    pub async fn moderation(&self) -> Moderation {
        Moderation::standalone(self.database.store().await, self.clock.clock()).unwrap()
    }

    /// A new account with that role.
    pub async fn staff(&self, name: &str, role: Role) -> User {
        let user = self.http().account(name).await;
        self.moderation().await.set_role(&by_shell(), user.id.parse().unwrap(), role).await.unwrap();
        user
    }

    /// A battle from that queue, which the loser resigns at once. It takes a minute.
    pub async fn beat(&self, winner: &User, loser: &User, ruleset: &str) -> Duel {
        let mut duel = self.meet([self.connect(winner).await, self.connect(loser).await], ruleset).await;
        duel.resign(duel.seat_of(&loser.name)).await;
        duel
    }

    /// A battle from that queue, just started, whatever the two ratings. It takes a minute.
    pub async fn meet(&self, mut players: [Socket; 2], ruleset: &str) -> Duel {
        let join = json!({"type": "queue_join", "ruleset": ruleset});
        players[0].ok(join.clone()).await;
        // After the second has joined, this could end their match.
        self.advance(60);
        players[1].ok(join).await;
        Duel::once_paired(players).await.started().await
    }

    /// A new bot account, connected.
    pub async fn bot(&self, name: &str) -> Socket {
        let form = json!({"name": name, "password": PASSWORD, "bot": true});
        self.connect(&User::of(&self.http().ok("POST", "/accounts", form).await)).await
    }
}
