//! Seats the tables, takes them through the stages, and sends them home.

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
    Lobby, Plan,
    floor::{Floor, Mode},
    pacer,
    plan::{LONGEST_TURN, Rate},
    report::{self, Line, Stage},
    table::Table,
};

const REDRAW: Duration = Duration::from_millis(200);
const CLOSING_PATIENCE: Duration = Duration::from_secs(30);
/// For HTTP requests, and the runtime's own.
const SPARE_FILES: u64 = 300;

/// Raises the limit on open files, or says that it is too low for so many sockets.
pub fn make_room_for(sockets: u64) -> Result<()> {
    let needed = sockets + SPARE_FILES;
    let allowed = rlimit::increase_nofile_limit(u64::MAX)?;
    ensure!(needed <= allowed, "this run needs {needed} open files, but `ulimit -Hn` allows {allowed}");
    Ok(())
}

/// Runs the plan on this thread, and prints what it measured. It then fails if any match did.
pub async fn run<L: Lobby + 'static>(plan: &Plan, lobby: Rc<L>) -> Result<()> {
    plan.check()?;
    let floor = Rc::new(Floor::new(plan.matches)?);
    let thread = LocalSet::new();
    let mut tables = JoinSet::new();
    for index in 0..floor.tables.len() {
        let floor = floor.clone();
        let lobby = lobby.clone();
        let whole_battles = plan.whole_battles;
        tables.spawn_local_on(async move { Table::new(&floor, &*lobby, index).run(whole_battles).await }, &thread);
    }
    let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template("{prefix} {wide_bar} {msg}")?);
    let conductor = Conductor { plan, floor: &floor, progress };
    thread.run_until(conductor.conduct(tables)).await
}

struct Conductor<'a> {
    plan: &'a Plan,
    floor: &'a Floor,
    progress: ProgressBar,
}

impl Conductor<'_> {
    async fn conduct(&self, tables: JoinSet<()>) -> Result<()> {
        self.seat().await.context("the matches could not be started")?;
        let mut stages = Vec::new();
        for &rate in &self.plan.rates {
            stages.push(self.stage(rate).await?);
        }
        self.floor.switch_to(Mode::Closing);
        self.progress.finish_and_clear();
        if !self.plan.json {
            report::print_table(&stages)?;
        }
        let closed = timeout(CLOSING_PATIENCE, tables.join_all()).await;
        if let Some(error) = self.floor.first_failure.take() {
            return Err(error.context(format!("{} matches failed, the first like this", self.floor.failures.get())));
        }
        closed.map(drop).context("some matches could not be resigned at the end")
    }

    async fn seat(&self) -> Result<()> {
        let count = self.floor.tables.len();
        self.show("Starting matches".into(), count as u64);
        let mut last_nudge = Instant::now();
        while self.floor.seated.get() < count {
            sleep(REDRAW).await;
            self.floor.first_failure.take().map_or(Ok(()), Err)?;
            self.progress.set_position(self.floor.seated.get() as u64);
            self.progress.set_message(format!("{} of {count}", self.floor.seated.get()));
            // The early tables' clocks are running.
            if last_nudge.elapsed() > LONGEST_TURN / 2 {
                last_nudge = Instant::now();
                self.floor.tables.iter().for_each(|table| table.owe(last_nudge));
            }
        }
        Ok(())
    }

    async fn stage(&self, rate: Rate) -> Result<Stage> {
        self.floor.switch_to(if rate == Rate::FlatOut { Mode::FlatOut } else { Mode::Paced });
        let mut measuring = pin!(self.measure(rate));
        if let Rate::PerSecond(moves) = rate {
            let mut dues = pacer::start(moves);
            for table in self.floor.tables.iter().cycle() {
                tokio::select! {
                    biased;
                    stage = &mut measuring => return stage,
                    due = dues.recv() => table.owe(due.context("the pacer stopped")?),
                }
            }
        }
        measuring.await
    }

    async fn measure(&self, rate: Rate) -> Result<Stage> {
        self.wait(format!("Warming up at rate {rate}"), self.plan.warm_up).await?;
        self.announce(&Line::Measuring)?;
        let start = Instant::now();
        self.wait(format!("Measuring at rate {rate}"), self.plan.duration).await?;
        let end = Instant::now();
        let stage = self.floor.take_tally(end)?.into_stage(rate, end - start);
        self.announce(&Line::Measured(&stage))?;
        Ok(stage)
    }

    /// Starts a fresh tally, and shows it growing for that long.
    async fn wait(&self, title: String, length: Duration) -> Result<()> {
        let start = Instant::now();
        self.floor.take_tally(start)?;
        self.show(title, length.as_millis() as u64);
        let mut redraws = interval(REDRAW);
        let redrawing = async {
            loop {
                redraws.tick().await;
                self.progress.set_position(start.elapsed().as_millis() as u64);
                self.progress.set_message(format!("{} moves", self.floor.tally.borrow().moves));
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

    fn announce(&self, line: &Line) -> Result<()> {
        if self.plan.json { self.progress.suspend(|| line.print()) } else { Ok(()) }
    }
}
