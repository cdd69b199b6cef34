//! Renews the node's lease, watches the others', and decides when there is an outage.

use deepsix_store::{DedicatedConnection, Lease, Renewal};
use tokio::time::{Instant, timeout, timeout_at};

use super::{Node, peers::Peers, reach::Reach, rewind::find_loss};
use crate::base::health::GoodBeat;

struct Heartbeat<'a> {
    node: &'a Node,
    connection: DedicatedConnection,
    peers: Peers,
    reach: Reach,
    last_good: Instant,
    /// What the store is known to have held: the lease's count of renewals, and that many of the hub's facts.
    renewals: i64,
    facts_checked: u64,
    revision: Option<i64>,
    nats_troubles: Option<u64>,
}

/// Returns why the node must stop.
pub async fn run(node: &Node) -> String {
    let timing = &node.process.settings.timing;
    let mut heartbeat = Heartbeat {
        node,
        connection: node.store.dedicated(),
        peers: Peers::default(),
        reach: Reach::default(),
        last_good: Instant::now(),
        renewals: 0,
        facts_checked: 0,
        revision: None,
        nats_troubles: None,
    };
    let mut last_failure = None;
    loop {
        let give_up_at = heartbeat.last_good + timing.outage.0;
        if Instant::now() >= give_up_at {
            return last_failure.unwrap_or_else(|| "this process was frozen or starved".into());
        }
        match timeout_at(give_up_at, heartbeat.beat()).await {
            Ok(Ok(true)) => last_failure = None,
            Ok(Ok(false)) if node.health.is_rewound() => return "the database has lost commits".into(),
            Ok(Ok(false)) => return "its lease was taken".into(),
            Ok(Err(cause)) => {
                node.health.note_trouble();
                heartbeat.peers.forget();
                last_failure = Some(cause);
                tokio::time::sleep(timing.heartbeat.0.min(std::time::Duration::from_millis(200))).await;
                continue;
            }
            Err(_) => return format!("the database or NATS has not answered for {}", timing.outage),
        }
        if let Some(cause) = heartbeat.reach.give_way(node).await {
            return cause;
        }
        let _ = timeout(timing.heartbeat.0, node.health.beat_now.notified()).await;
    }
}

impl Heartbeat<'_> {
    /// False if the lease has been lost.
    async fn beat(&mut self) -> Result<bool, String> {
        let node = self.node;
        let health = &node.health;
        let timing = &node.process.settings.timing;
        let beat = health.begin_beat();
        // NATS comes first: a node cut off from it stops renewing, and so the others learn of its trouble.
        if let Some(nats) = &node.services.bus.nats {
            nats.check().await?;
            let troubles = nats.troubles();
            if self.nats_troubles.replace(troubles).is_some_and(|before| before != troubles) {
                health.note_trouble();
            }
        }
        let Renewal { mut leases, revision, site } = self.renew().await.map_err(|error| error.to_string())?;
        let Some(place) = leases.iter().position(|lease| lease.node == node.id) else {
            return Ok(false);
        };
        let worrying = timing.outage.0 / 2;
        if std::mem::replace(&mut self.last_good, Instant::now()).elapsed() > worrying {
            health.note_trouble();
            self.peers.forget();
        }
        let nodes = leases.len();
        leases.remove(place);
        let news = self.peers.observe(&leases, beat);
        if news.left || news.troubled {
            health.note_trouble_elsewhere();
        }
        if news.left {
            health.node_left.notify_one();
        }
        for lease in leases.iter().filter(|lease| self.peers.stillness(lease) > worrying) {
            health.note_trouble_elsewhere();
            if self.peers.stillness(lease) >= timing.lease.0 {
                self.end_lease(lease).await.map_err(|error| error.to_string())?;
            }
        }
        if self.revision.replace(revision).is_some_and(|before| before != revision) {
            health.revised.notify_one();
        }
        node.services.bus.note_site_status(site);
        self.reach.observe(node, &leases, beat);
        let all_renewed_after = self.peers.all_renewed_after().min(self.reach.all_reached_after());
        health.finish_beat(GoodBeat { beat, all_renewed_after }, place, nodes);
        Ok(true)
    }

    /// If the store has lost commits, this ends every lease instead: any node's sockets may have been shown them.
    async fn renew(&mut self) -> deepsix_store::Result<Renewal> {
        let Node { id, health, services, .. } = self.node;
        let (facts, count) = services.bus.hub.shown_since(self.facts_checked);
        let mut renewal = self.connection.renew_lease(*id, self.renewals, health.own_troubles() as i64).await?;
        let Some(own) = renewal.leases.iter().find(|lease| lease.node == *id) else {
            return Ok(renewal);
        };
        if own.beat < self.renewals {
            health.note_rewind(&format!("it lacks {} of this server's heartbeats", self.renewals - own.beat));
        } else if let Some(loss) = find_loss(&mut self.connection, &facts).await? {
            health.note_rewind(&loss);
        }
        self.renewals = self.renewals.max(own.beat);
        self.facts_checked = count;
        if health.is_rewound() {
            self.connection.end_all_leases().await?;
            renewal.leases.clear();
        }
        Ok(renewal)
    }

    async fn end_lease(&self, lease: &Lease) -> deepsix_store::Result<()> {
        if self.node.store.write().await?.remove_lease(lease.node, Some(lease.beat)).await? {
            tracing::warn!(node = %lease.node, "another node's lease has lapsed");
            self.node.health.node_left.notify_one();
        }
        Ok(())
    }
}
