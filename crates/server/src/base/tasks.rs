use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// One node's tasks, which all end with it.
#[derive(Clone, Default)]
pub struct Tasks {
    stop: CancellationToken,
    tracker: TaskTracker,
}

impl Tasks {
    /// Runs `task` until it finishes or the node stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(self.stop.clone().run_until_cancelled_owned(Box::pin(task)));
    }

    /// Runs a task that watches [`stopping`](Self::stopping) itself, since it has something to do then.
    pub fn spawn_graceful(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(task);
    }

    pub fn stopping(&self) -> &CancellationToken {
        &self.stop
    }

    pub fn stop(&self) {
        self.stop.cancel();
        self.tracker.close();
    }

    /// Returns once they have been stopped and have all ended.
    pub async fn wait(&self) {
        self.tracker.wait().await;
    }
}
