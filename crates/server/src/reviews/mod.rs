//! Reviews of ended battles: made on threads of their own, once, and kept.

mod background;
mod battle;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

pub use background::QUEUED_FOR_MS;
use battle::EndedBattle;
use bytes::Bytes;
use deepsix_bots::review::{self, Review};
use deepsix_protocol::{
    MatchId,
    http::{Analysis, Position},
};
use deepsix_rules::Seat;
use deepsix_store::Store;
use derive_new::new;
use futures_util::{FutureExt, future::Shared};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::{
    base::{
        Clock, Reads, Refusal, Result, Tasks, Workers, gzip,
        limits::{Address, RateLimit, Share},
        metrics::REVIEWS_MADE,
    },
    bus::distinct,
};

/// Fewer say too little of a player to chart.
const SHOTS_TO_JUDGE_BY: usize = 10;
/// A kept review is charged as a replay of the same size would be.
const BYTES_OF_AN_EVENT: usize = 200;

/// A review gives up its thread after this long, so that a long one keeps nobody waiting for all of it.
const SPELL: Duration = Duration::from_millis(100);

type Making = Shared<oneshot::Receiver<Result<Bytes>>>;

#[derive(Clone, new)]
pub struct Reviews {
    store: Store,
    clock: Clock,
    tasks: Tasks,
    reads: Reads,
    workers: Workers,
    /// On the reviews that an address has made.
    rate: RateLimit<Address>,
    /// Both players ask at once, and share the work. The workers' queue bounds these.
    #[new(default)]
    making: Arc<Mutex<HashMap<MatchId, Making>>>,
}

impl Reviews {
    /// An [`Analysis`] in JSON.
    pub async fn analysis(&self, from: Address, id: MatchId) -> Result<Bytes> {
        let share = Share::of(from);
        if let Some(json) = self.kept(share, id).await? {
            return Ok(json);
        }
        let battle = self.ended_battle(share, id).await?;
        self.workers.check_room(share)?;
        self.rate.check(from)?;
        self.make(share, battle).await
    }

    pub async fn position(&self, from: Address, id: MatchId, seq: u32) -> Result<Position> {
        let battle = self.ended_battle(Share::of(from), id).await?;
        let position = self.workers.run(Share::of(from), move || review::position(&battle.rules, &battle.events, seq));
        Ok(position.await?.ok_or(Refusal::NoSuchMove)?)
    }

    async fn kept(&self, share: Share, id: MatchId) -> Result<Option<Bytes>> {
        let Reviews { store, reads, .. } = self.clone();
        let read = async move {
            let packed = store.for_readers().read().await?.review(id, review::METHOD).await?;
            // One that is damaged is made again.
            let Some(json) = packed.and_then(|packed| gzip::decompress(&packed).ok()) else { return Ok(None) };
            reads.charge(share, (json.len() / BYTES_OF_AN_EVENT) as u32)?;
            Ok(Some(json.into()))
        };
        self.reads.run(share, 0, read).await
    }

    async fn ended_battle(&self, share: Share, id: MatchId) -> Result<Arc<EndedBattle>> {
        let Reviews { store, reads, .. } = self.clone();
        let read = async move {
            let mut connection = store.for_readers().read().await?;
            let location = connection.locate_match(id).await?.ok_or(Refusal::NoSuchMatch)?;
            if location.owner.is_some() {
                return Err(Refusal::NotEnded.into());
            }
            reads.charge(share, location.seq)?;
            Ok(Arc::new(EndedBattle::read(&mut connection, id).await?))
        };
        self.reads.run(share, 0, read).await
    }

    /// It goes on if its client leaves, so that the work is not lost.
    async fn make(&self, share: Share, battle: Arc<EndedBattle>) -> Result<Bytes> {
        let id = battle.id;
        let start = || {
            let (done, outcome) = oneshot::channel();
            let reviews = self.clone();
            self.tasks.spawn(async move {
                let made = reviews.make_and_keep(share, battle).await;
                reviews.making.lock().remove(&id);
                let _ = done.send(made);
            });
            outcome.shared()
        };
        let making = self.making.lock().entry(id).or_insert_with(start).clone();
        making.await.map_err(|_| Refusal::NotServing)?
    }

    async fn make_and_keep(&self, share: Share, battle: Arc<EndedBattle>) -> Result<Bytes> {
        let (id, people) = (battle.id, battle.people);
        let mut review = Review::new(&battle.rules);
        let mut is_read = false;
        while !is_read {
            let battle = Arc::clone(&battle);
            let spell = move || {
                let started = Instant::now();
                (review.advance(&battle.events, || started.elapsed() >= SPELL), review)
            };
            (is_read, review) = self.in_turn(share, spell).await?;
        }
        let finish = move || {
            let analysis = review.finish(&battle.events);
            let json = serde_json::to_vec(&analysis)?;
            Ok::<_, std::io::Error>((analysis, gzip::compress(&json)?, json))
        };
        let (analysis, packed, json) = self.in_turn(share, finish).await?.map_err(|_| Refusal::Unreviewable)?;
        metrics::counter!(REVIEWS_MADE).increment(1);

        let mut transaction = self.store.begin().await?;
        transaction.keep_review(id, review::METHOD, &packed).await?;
        transaction.lock_players(&distinct(people).collect::<Vec<_>>()).await?;
        for seat in Seat::BOTH {
            // In pass-and-play, either seat may be a friend's.
            let player = people[seat].filter(|_| people[0] != people[1]);
            if let Some((player, accuracy)) = player.zip(charted_accuracy(&analysis, seat)) {
                transaction.note_accuracy(player, id, accuracy, analysis.seats[seat].luck).await?;
            }
        }
        transaction.commit().await?;
        Ok(json.into())
    }

    /// For work that has been let in, and that a full queue must not undo.
    async fn in_turn<T: Send + 'static>(&self, share: Share, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        self.workers.spawn(share, job).await.map_err(|_| Refusal::NotServing)?
    }
}

fn charted_accuracy(analysis: &Analysis, seat: Seat) -> Option<f64> {
    let shots = analysis.shots.iter().filter(|shot| shot.seat == seat).count();
    analysis.seats[seat].accuracy.filter(|_| shots >= SHOTS_TO_JUDGE_BY)
}
