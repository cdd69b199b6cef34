//! Starts the workers, takes them through the stages, and stops them.

use std::{
    pin::pin,
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::{
    task::{JoinSet, LocalSet},
    time::{interval, sleep, timeout},
};

use crate::{
    Lobby, Plan, pacer,
    plan::{LONGEST_TURN, Rate},
    report::{self, JsonLine, Stage},
    shared::{Mode, Shared},
    worker::Worker,
};

const REDRAW: Duration = Duration::from_millis(200);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(30);
/// For HTTP requests, and the runtime's own.
const SPARE_FILES: u64 = 300;

/// Raises the limit on open files, or says that it is too low for so many sockets.
pub fn raise_open_file_limit(sockets: u64) -> Result<()> {
    let needed = sockets + SPARE_FILES;
    let allowed = rlimit::increase_nofile_limit(u64::MAX)?;
    ensure!(needed <= allowed, "this run needs {needed} open files, but `ulimit -Hn` allows {allowed}");
    Ok(())
}

/// Runs the plan on this thread, and prints what it measured. It then fails if any match did.
pub async fn run<L: Lobby + 'static>(plan: &Plan, lobby: Rc<L>) -> Result<()> {
    plan.check()?;
    let shared = Rc::new(Shared::new(plan.matches)?);
    let local_set = LocalSet::new();
    let mut workers = JoinSet::new();
    for index in 0..shared.queues.len() {
        let shared = shared.clone();
        let lobby = lobby.clone();
        let whole_battles = plan.whole_battles;
        workers
            .spawn_local_on(async move { Worker::new(&shared, &*lobby, index).run(whole_battles).await }, &local_set);
    }
    let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template("{prefix} {wide_bar} {msg}")?);
    let runner = Runner { plan, shared: &shared, progress };
    local_set.run_until(runner.run_stages(workers)).await
}

struct Runner<'a> {
    plan: &'a Plan,
    shared: &'a Shared,
    progress: ProgressBar,
}

impl Runner<'_> {
    async fn run_stages(&self, workers: JoinSet<()>) -> Result<()> {
        self.start_matches().await.context("the matches could not be started")?;
        let mut stages = Vec::new();
        for &rate in &self.plan.rates {
            stages.push(self.stage(rate).await?);
        }
        self.shared.switch_to(Mode::Closing);
        self.progress.finish_and_clear();
        if !self.plan.json {
            report::print_table(&stages)?;
        }
        let closed = timeout(CLOSE_TIMEOUT, workers.join_all()).await;
        if let Some(error) = self.shared.first_failure.take() {
            return Err(error.context(format!("{} matches failed, the first like this", self.shared.failures.get())));
        }
        closed.map(drop).context("some matches could not be resigned at the end")
    }

    async fn start_matches(&self) -> Result<()> {
        let count = self.shared.queues.len();
        self.show("Starting matches".into(), count as u64);
        let mut last_keep_alive = Instant::now();
        while self.shared.started.get() < count {
            sleep(REDRAW).await;
            self.shared.first_failure.take().map_or(Ok(()), Err)?;
            self.progress.set_position(self.shared.started.get() as u64);
            self.progress.set_message(format!("{} of {count}", self.shared.started.get()));
            // The early matches' clocks are running.
            if last_keep_alive.elapsed() > LONGEST_TURN / 2 {
                last_keep_alive = Instant::now();
                self.shared.queues.iter().for_each(|queue| queue.push(last_keep_alive));
            }
        }
        Ok(())
    }

    async fn stage(&self, rate: Rate) -> Result<Stage> {
        self.shared.switch_to(if rate == Rate::FlatOut { Mode::FlatOut } else { Mode::Paced });
        let mut measuring = pin!(self.measure(rate));
        if let Rate::PerSecond(moves) = rate {
            let mut due_times = pacer::start(moves);
            for queue in self.shared.queues.iter().cycle() {
                tokio::select! {
                    biased;
                    stage = &mut measuring => return stage,
                    due = due_times.recv() => queue.push(due.context("the pacer stopped")?),
                }
            }
        }
        measuring.await
    }

    async fn measure(&self, rate: Rate) -> Result<Stage> {
        self.wait(format!("Warming up at rate {rate}"), self.plan.warm_up).await?;
        self.announce(&JsonLine::Measuring)?;
        let start = Instant::now();
        self.wait(format!("Measuring at rate {rate}"), self.plan.duration).await?;
        let end = Instant::now();
        let stage = self.shared.take_tally(end)?.into_stage(rate, end - start);
        self.announce(&JsonLine::Measured(&stage))?;
        Ok(stage)
    }

    /// Starts a fresh tally, and shows it growing for that long.
    async fn wait(&self, title: String, length: Duration) -> Result<()> {
        let start = Instant::now();
        self.shared.take_tally(start)?;
        self.show(title, length.as_millis() as u64);
        let mut redraws = interval(REDRAW);
        let redrawing = async {
            loop {
                redraws.tick().await;
                self.progress.set_position(start.elapsed().as_millis() as u64);
                self.progress.set_message(format!("{} moves", self.shared.tally.borrow().moves));
            }
        };
        tokio::select! {
            () = sleep(length) => Ok(()),
            never = redrawing => never,
        }
    }

    fn show(&self, title: String, length: u64) {
        self.progress.set_prefix(title);
        self.progress.set_length(length);
    }

    fn announce(&self, line: &JsonLine) -> Result<()> {
        if self.plan.json { self.progress.suspend(|| line.print()) } else { Ok(()) }
    }
}
