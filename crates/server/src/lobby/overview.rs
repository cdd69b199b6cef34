//! Who is there: the answer to `GET /lobby`, read once for all who ask within a second.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use deepsix_protocol::http;
use deepsix_referee::pairing::{CASUAL_AFTER_MS, Queue, queues_of};
use deepsix_store::{NodeId, Store, TicketCount};
use derive_new::new;
use futures_util::{
    FutureExt, StreamExt,
    future::{BoxFuture, Shared},
    stream,
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{queue::queued_rulesets, rooms::still_open};
use crate::{
    base::{Clock, Reads, Refusal, Result, SteadyMs, limits::Share},
    bus::{Bus, PLAYERS_PROBED_AT_ONCE, Tally},
    matches::summary_of_live,
};

const FRESH_FOR_MS: i64 = 1000;
const MATCHES: u32 = 10;
const ROOMS: usize = 50;
/// Those whose hosts have left stay open for days, so more are looked at than are shown.
const ROOMS_LOOKED_AT: u32 = 500;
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
            let json = serde_json::to_vec(&overview.read().await?).map_err(|_| Refusal::NewerMatch)?;
            Ok(Bytes::from(json))
        };
        let task = tokio::spawn(async move { reads.run(Share::SERVER, 0, read).await });
        task.map(|outcome| outcome.map_err(|_| Refusal::WorkerFailed("reading the lobby"))?).boxed().shared()
    }

    async fn read(&self) -> Result<http::Lobby> {
        let mut connection = self.store.for_readers().read().await?;
        let tickets = connection.count_tickets(self.clock.ago(CASUAL_AFTER_MS)).await?;
        let listed = connection.listed_rooms(ROOMS_LOOKED_AT).await?;
        let best = connection.prominent_matches(MATCHES).await?;
        let players =
            connection.players(best.iter().flat_map(|live| live.people).flatten().collect::<Vec<_>>()).await?;
        let elsewhere = connection.headcounts_besides(self.node).await?;
        drop(connection);

        let mut nodes: Vec<Headcount> = elsewhere.iter().filter_map(|json| serde_json::from_str(json).ok()).collect();
        nodes.push(self.headcount());
        Ok(http::Lobby::new(
            Tally::distinct(nodes.iter().map(|node| &node.online)),
            Tally::distinct(nodes.iter().map(|node| &node.playing)),
            queues(&tickets),
            self.with_hosts_online(still_open(listed, &self.clock)).await,
            best.iter().filter_map(|live| summary_of_live(live, &players)).collect(),
        ))
    }

    async fn with_hosts_online(&self, rooms: Vec<http::Room>) -> Vec<http::Room> {
        let if_online = |(place, room): (usize, http::Room)| async move {
            self.bus.is_online(room.host.id).await.then_some((place, room))
        };
        let answers = stream::iter(rooms).enumerate().map(if_online).buffer_unordered(PLAYERS_PROBED_AT_ONCE);
        let in_time = answers.take_until(tokio::time::sleep(WAIT_FOR_HOSTS));
        let mut online: Vec<_> = in_time.filter_map(std::future::ready).collect().await;
        online.sort_unstable_by_key(|(place, _)| *place);
        online.into_iter().take(ROOMS).map(|(_, room)| room).collect()
    }

    fn headcount(&self) -> Headcount {
        Headcount { online: self.bus.online.tally(), playing: self.bus.playing.tally() }
    }

    /// Keeps the other nodes of a cluster told of this one's players.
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
