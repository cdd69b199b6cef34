use std::{
    io,
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    sync::{oneshot, watch},
    task::JoinSet,
};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

/// Postgres's ReadyForQuery outside a transaction: whatever came before it is committed.
const POSTGRES_IS_IDLE: &[u8] = b"Z\0\0\0\x05I";

/// How a reply goes missing.
#[derive(Debug, Clone, Copy)]
pub enum Loss {
    Reset,
    Silence,
}

/// The kind of write that a reply confirms.
#[derive(Debug, Clone, Copy)]
pub enum Written {
    Moves,
    Transaction,
    Heartbeat,
}

impl Written {
    fn mark(self) -> &'static [u8] {
        match self {
            // The header of an array of UUIDs, which only the journal gets back.
            Written::Moves => b"\0\0\0\x01\0\0\0\0\0\0\x0b\x86",
            Written::Transaction => b"COMMIT",
            Written::Heartbeat => b"UPDATE 1",
        }
    }
}

/// A TCP proxy on loopback, between a server and its Postgres or NATS.
pub struct Proxy {
    /// The service's URL, with this proxy's port.
    pub url: String,
    shared: Arc<Shared>,
    _task: AbortOnDropHandle<()>,
}

/// Connections are numbered from 0 as they arrive.
#[derive(Default)]
struct Shared {
    held_below: watch::Sender<u64>,
    closed_below: watch::Sender<u64>,
    plan: Mutex<Plan>,
}

#[derive(Default)]
struct Plan {
    upstream: Option<SocketAddr>,
    connections: u64,
    reply_to_lose: Option<(Written, Loss, oneshot::Sender<()>)>,
    rewrite: Option<(&'static str, &'static str)>,
    rewritten: usize,
}

fn address_in(url: &Url) -> SocketAddr {
    url.socket_addrs(|| None).unwrap()[0]
}

impl Proxy {
    pub async fn before(service_url: &str) -> Proxy {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut url = Url::parse(service_url).unwrap();
        let shared = Arc::new(Shared::default());
        shared.plan.lock().unwrap().upstream = Some(address_in(&url));
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let task = AbortOnDropHandle::new(tokio::spawn(accept(listener, Arc::clone(&shared))));
        Proxy { url: url.into(), shared, _task: task }
    }

    fn plan(&self) -> std::sync::MutexGuard<'_, Plan> {
        self.shared.plan.lock().unwrap()
    }

    /// Where new connections go. With `None` they are closed at once.
    pub fn point_at(&self, service_url: Option<&str>) {
        self.plan().upstream = service_url.map(|url| address_in(&url.parse().unwrap()));
    }

    /// Holds every byte until [`heal`](Self::heal).
    pub fn hang(&self) {
        self.shared.held_below.send_replace(u64::MAX);
    }

    /// Holds the open connections but lets new ones through, as after a failover. What was held arrives late.
    pub fn strand(&self) {
        self.shared.held_below.send_replace(self.plan().connections);
    }

    /// Closes the open connections.
    pub fn disconnect(&self) {
        self.shared.closed_below.send_replace(self.plan().connections);
    }

    pub fn heal(&self) {
        self.shared.held_below.send_replace(0);
        self.plan().rewrite = None;
    }

    /// Drops the next reply in which Postgres says that such a write has committed. Resolves once it has.
    pub fn lose_reply(&self, written: Written, loss: Loss) -> oneshot::Receiver<()> {
        let (lost, was_lost) = oneshot::channel();
        self.plan().reply_to_lose = Some((written, loss, lost));
        was_lost
    }

    /// Replaces text with as much other text, on its way to the service.
    pub fn rewrite(&self, from: &'static str, to: &'static str) {
        self.plan().rewrite = Some((from, to));
    }

    /// Makes NATS deliver no notice for a player: they go to a subject that nobody listens to.
    pub fn lose_notices(&self) {
        self.rewrite("PUB deepsix.player.", "PUB deepsix.nobody.");
    }

    pub fn rewritten(&self) -> usize {
        self.plan().rewritten
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    loop {
        let client = listener.accept().await.unwrap().0;
        let mut plan = shared.plan.lock().unwrap();
        if let Some(upstream) = plan.upstream {
            connections.spawn(Arc::clone(&shared).carry(plan.connections, client, upstream));
        }
        plan.connections += 1;
    }
}

fn find(bytes: &[u8], text: &[u8]) -> Option<usize> {
    bytes.windows(text.len()).position(|window| window == text)
}

impl Shared {
    async fn carry(self: Arc<Self>, number: u64, mut client: TcpStream, upstream: SocketAddr) -> io::Result<()> {
        let mut service = TcpStream::connect(upstream).await?;
        client.set_nodelay(true).and(service.set_nodelay(true))?;
        let (from_client, to_client) = client.split();
        let (from_service, to_service) = service.split();
        let mut closed_below = self.closed_below.subscribe();
        tokio::select! {
            _ = closed_below.wait_for(|&below| number < below) => Ok(()),
            sent = self.pump(number, from_client, to_service, Shared::on_request) => sent,
            sent = self.pump(number, from_service, to_client, Shared::on_reply) => sent,
        }
    }

    async fn pump(
        &self,
        number: u64,
        mut from: ReadHalf<'_>,
        mut to: WriteHalf<'_>,
        meddle: fn(&Shared, &mut [u8]) -> Option<Loss>,
    ) -> io::Result<()> {
        let mut buffer = vec![0; 32 * 1024];
        let mut held_below = self.held_below.subscribe();
        loop {
            let read = from.read(&mut buffer).await;
            // The end of a connection is held like its bytes.
            held_below.wait_for(|&below| number >= below).await.map(drop).unwrap();
            let bytes = &mut buffer[..read?];
            match meddle(self, bytes) {
                None if !bytes.is_empty() => to.write_all(bytes).await?,
                None | Some(Loss::Reset) => return Ok(()),
                Some(Loss::Silence) => return std::future::pending().await,
            }
        }
    }

    fn on_request(&self, bytes: &mut [u8]) -> Option<Loss> {
        let mut plan = self.plan.lock().unwrap();
        let (from, to) = plan.rewrite?;
        while let Some(place) = find(bytes, from.as_bytes()) {
            bytes[place..][..from.len()].copy_from_slice(to.as_bytes());
            plan.rewritten += 1;
        }
        None
    }

    fn on_reply(&self, bytes: &mut [u8]) -> Option<Loss> {
        let is_it = |(written, ..): &mut (Written, _, _)| {
            bytes.ends_with(POSTGRES_IS_IDLE) && find(bytes, written.mark()).is_some()
        };
        let (_, loss, lost) = self.plan.lock().unwrap().reply_to_lose.take_if(is_it)?;
        let _ = lost.send(());
        Some(loss)
    }
}
