//! One spell of service, from taking a lease to an outage or a shutdown.
//!
//! Recovery has no path of its own: the node is dropped whole, and a new one starts as after a restart.

mod adoption;
mod health;
mod heartbeat;
mod lease;
mod peers;
mod reconcile;
mod retention;
mod upkeep;

use std::sync::Arc;

use deepsix_protocol::UnixMs;
use deepsix_store::{NodeId, Store};
use health::Health;
pub use lease::Lease;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    app::App,
    bus::{Bus, Hub, Nats},
    lobby::waves,
    matches::{journal::Journal, registry::Registry},
};

pub struct Node {
    pub id: NodeId,
    pub app: Arc<App>,
    pub store: Store,
    pub bus: Bus,
    pub journal: Journal,
    pub matches: Registry,
    pub health: Health,
    /// Cancelled when this spell ends.
    pub stop: CancellationToken,
    pub tasks: TaskTracker,
}

impl Node {
    /// A node whose lease has just been taken.
    pub fn new(id: NodeId, app: Arc<App>, store: Store, nats: Option<Arc<Nats>>) -> Arc<Node> {
        let (journal, writing) = Journal::new(store.line(), &app.settings);
        let (hub, serving_spectators) = Hub::new(app.settings.limits.spectator_queue.get() as usize);
        let node = Arc::new(Node {
            id,
            bus: Bus { hub, nats },
            journal,
            matches: Registry::new(&app.settings.limits),
            health: Health::new(store.clone()),
            stop: CancellationToken::new(),
            tasks: TaskTracker::new(),
            store,
            app,
        });
        node.spawn(writing);
        node.spawn(serving_spectators);
        node
    }

    pub fn now(&self) -> UnixMs {
        self.app.clock.now()
    }

    /// Runs `task` until it finishes or this spell ends.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stop.clone().run_until_cancelled_owned(Box::pin(task)));
    }

    /// Picks up what earlier nodes left, calls `ready`, and serves. Returns why it can't go on.
    pub async fn serve(self: &Arc<Node>, ready: impl FnOnce()) -> String {
        let starting = async {
            if let Some(nats) = &self.bus.nats {
                nats.take_orders(self).await?;
            }
            waves::drop_stranded_tickets(self).await?;
            adoption::adopt_at_start(self).await?;
            self.spawn(waves::run(Arc::clone(self)));
            self.spawn(upkeep::run(Arc::clone(self)));
            self.spawn(reconcile::run(Arc::clone(self)));
            self.spawn(retention::run(Arc::clone(self)));
            ready();
            std::future::pending::<crate::Result<()>>().await
        };
        tokio::select! {
            cause = heartbeat::run(self) => cause,
            Err(fault) = starting => fault.message,
        }
    }
}
