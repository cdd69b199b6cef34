//! Who is there: the answer to `GET /lobby`, read once for all who ask within a second.

use std::{cmp::Reverse, collections::HashSet, sync::Arc, time::Duration};

use bytes::Bytes;
use deepsix_protocol::http;
use deepsix_referee::pairing::{CASUAL_AFTER_MS, Queue, queues_of};
use deepsix_store::{Connection, NodeId, Store, TicketCount};
use derive_new::new;
use futures_util::{
    FutureExt, StreamExt,
    future::{BoxFuture, Shared},
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{queue::queued_rulesets, rooms::still_open};
use crate::{
    base::{Clock, Reads, Refusal, Result, SteadyMs, limits::Share},
    bus::{Bus, Tally},
    matches::summaries,
};

const FRESH_FOR_MS: i64 = 1000;
const FAILED: Refusal = Refusal::WorkerFailed("reading the lobby");
const MATCHES: u32 = 10;
const TOURNAMENTS: u32 = 10;
const ROOMS: usize = 50;
/// On a server too large for every player to be in a sample.
const NEWEST_ROOMS_LOOKED_AT: u32 = 200;
/// A frozen node answers for none of its players, and must not hold the lobby up.
const WAIT_FOR_HOSTS: Duration = Duration::from_millis(500);

#[derive(Clone, new)]
pub struct Overview {
    node: NodeId,
    store: Store,
    bus: Bus,
    clock: Clock,
    reads: Reads,
    #[new(default)]
    latest: Arc<Mutex<Option<Reading>>>,
}

struct Reading {
    begun: SteadyMs,
    json: Shared<BoxFuture<'static, Result<Bytes>>>,
}

/// One node's players.
#[derive(PartialEq, Serialize, Deserialize)]
struct Headcount {
    online: Tally,
    playing: Tally,
}

impl Overview {
    /// A [`http::Lobby`].
    pub async fn json(&self) -> Result<Bytes> {
        let now = self.clock.steady();
        let json = {
            let mut latest = self.latest.lock();
            latest.take_if(|reading| now - reading.begun >= FRESH_FOR_MS);
            latest.get_or_insert_with(|| Reading { begun: now, json: self.begin_reading() }).json.clone()
        };
        json.await
    }

    /// In a task, which ends even if all who asked have gone.
    fn begin_reading(&self) -> Shared<BoxFuture<'static, Result<Bytes>>> {
        let (overview, reads) = (self.clone(), self.reads.clone());
        let read = async move {
            let json = serde_json::to_vec(&overview.read().await?).map_err(|_| FAILED)?;
            Ok(Bytes::from(json))
        };
        let task = tokio::spawn(async move { reads.run(Share::SERVER, 0, read).await });
        task.map(|outcome| outcome.map_err(|_| FAILED)?).boxed().shared()
    }

    async fn read(&self) -> Result<http::Lobby> {
        let mut connection = self.store.for_readers().read().await?;
        let mut nodes = headcounts_besides(&mut connection, self.node).await?;
        nodes.push(self.headcount());
        let tickets = connection.count_tickets(self.clock.ago(CASUAL_AFTER_MS)).await?;
        let best = connection.prominent_matches(MATCHES).await?;
        let best = summaries(&mut connection, &best).await?;
        let listed = connection.tournaments(None, None, TOURNAMENTS).await?.into_iter().map(|stored| stored.tournament);
        let mut lobby = http::Lobby::new(
            Tally::distinct(nodes.iter().map(|node| &node.online)),
            Tally::distinct(nodes.iter().map(|node| &node.playing)),
            queues(&tickets),
            self.rooms(connection, &nodes).await?,
            best,
        );
        lobby.tournaments = listed.filter(|tournament| !tournament.state.has_ended()).collect();
        Ok(lobby)
    }

    /// It starts from who is online, since the rooms of those who have left stay open for days.
    async fn rooms(&self, mut connection: Connection, nodes: &[Headcount]) -> Result<Vec<http::Room>> {
        let sampled: Vec<_> = nodes.iter().flat_map(|node| node.online.sample()).copied().collect();
        let mut rooms = connection.listed_rooms_of(&sampled).await?;
        if !nodes.iter().all(|node| node.online.is_all_in_its_sample()) {
            let mut newest = connection.newest_listed_rooms(NEWEST_ROOMS_LOOKED_AT).await?;
            drop(connection);
            newest.retain(|hosted| !sampled.contains(&hosted.host.id));
            let hosts: HashSet<_> = newest.iter().map(|hosted| hosted.host.id).collect();
            let online: HashSet<_> =
                self.bus.online_among(hosts).take_until(tokio::time::sleep(WAIT_FOR_HOSTS)).collect().await;
            rooms.extend(newest.into_iter().filter(|hosted| online.contains(&hosted.host.id)));
        }
        rooms.sort_by_key(|hosted| Reverse(hosted.created));
        // Each host's first comes before anyone's second, so that a few can't fill the list.
        let mut hosts = HashSet::new();
        let (firsts, others): (Vec<_>, Vec<_>) =
            still_open(rooms, &self.clock).into_iter().partition(|room| hosts.insert(room.host.id));
        Ok(firsts.into_iter().chain(others).take(ROOMS).collect())
    }

    fn headcount(&self) -> Headcount {
        Headcount { online: self.bus.online.tally(), playing: self.bus.playing.tally() }
    }

    /// Keeps the other nodes, and moderators, told of this one's players.
    pub async fn report_headcount(self, period: Duration) {
        let mut reported = None;
        loop {
            let headcount = Some(self.headcount());
            if headcount != reported {
                let json = serde_json::json!(headcount).to_string();
                // A failure has been logged, and the next round tries again.
                let write = async { self.store.write().await?.set_headcount(self.node, &json).await };
                reported = write.await.ok().and(headcount);
            }
            tokio::time::sleep(period).await;
        }
    }
}

async fn headcounts_besides(connection: &mut Connection, node: NodeId) -> deepsix_store::Result<Vec<Headcount>> {
    Ok(connection.headcounts_besides(node).await?.iter().filter_map(|json| serde_json::from_str(json).ok()).collect())
}

/// Each node's players, as it last reported them.
pub async fn online_by_node(connection: &mut Connection) -> deepsix_store::Result<Vec<Tally>> {
    Ok(headcounts_besides(connection, NodeId::NOBODY).await?.into_iter().map(|node| node.online).collect())
}

/// Every queue, each rule set's rated one first.
fn queues(tickets: &[TicketCount]) -> Vec<http::Queue> {
    let waiting_in = |queue: Queue| {
        let can_be_met = |count: &&TicketCount| {
            count.rulesets.iter().flat_map(|set| queues_of(set, count.rated, count.falls_back)).any(|own| own == queue)
        };
        tickets.iter().filter(can_be_met).map(|count| count.tickets).sum()
    };
    let every_queue = queued_rulesets().flat_map(|ruleset| queues_of(ruleset, true, true));
    every_queue.map(|queue| http::Queue::new(queue.ruleset.into(), queue.rated, waiting_in(queue))).collect()
}
