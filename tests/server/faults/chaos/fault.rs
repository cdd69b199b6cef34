use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::Signal::{SIGCONT, SIGKILL, SIGSTOP, SIGTERM};
use rand::{RngExt, rngs::StdRng};
use tokio::time::sleep;

use super::{ledger::Ledger, site::Site};
use crate::{
    faults::rig::{Cut, Loss, Proxy, Standby, Written, now_ms},
    support::{Http, Value, within},
};

#[derive(Debug, Clone, Copy)]
pub enum Fault {
    Kill,
    /// SIGTERM and a start, for each server in turn.
    RollingRestart,
    Freeze,
    PostgresCrash,
    PostgresRestart,
    PostgresHang,
    /// Its open connections go silent, and deliver what they held after the server has recovered.
    PostgresStranded,
    /// Postgres commits such a write, and its reply is lost.
    LostReply(Written, Loss),
    /// The primary crashes, and a standby that has every commit is promoted.
    SynchronousFailover,
    /// The same, but the standby lacks at least 40 acknowledged moves.
    AsynchronousFailover,
    /// Hundreds of requests at once for one replay.
    ReaderFlood,
    /// Everything dies at once, and the servers come back before Postgres.
    Blackout,
    NatsRestart,
    /// The route between the two NATS servers, which parts one node from the other two.
    RouteCut(Cut),
    LostNotices,
    OneCutFromNats,
    OneCutFromPostgres,
}

/// A fault that struck at some moment between these two times, and that no clock may run through.
#[derive(Debug)]
pub struct Outage {
    pub fault: Fault,
    pub before: i64,
    pub after: i64,
}

impl Fault {
    pub const OF_A_LONE_SERVER: &[Fault] = &[
        Fault::Kill,
        Fault::RollingRestart,
        Fault::PostgresCrash,
        Fault::PostgresRestart,
        Fault::PostgresHang,
        Fault::LostReply(Written::Moves, Loss::Reset),
        Fault::LostReply(Written::Transaction, Loss::Reset),
        Fault::SynchronousFailover,
    ];
    pub const OF_A_CLUSTER: &[Fault] = &[
        Fault::Kill,
        Fault::RollingRestart,
        Fault::Freeze,
        Fault::NatsRestart,
        Fault::OneCutFromNats,
        Fault::OneCutFromPostgres,
        Fault::AsynchronousFailover,
    ];

    /// What only a long run adds.
    pub fn slow_ones(nodes: usize) -> Vec<Fault> {
        let of_both = [
            Fault::PostgresStranded,
            Fault::Blackout,
            Fault::LostReply(Written::Moves, Loss::Silence),
            Fault::LostReply(Written::Transaction, Loss::Silence),
            Fault::ReaderFlood,
        ];
        let others: &[Fault] = match nodes {
            1 => &[Fault::Freeze, Fault::AsynchronousFailover],
            _ => &[
                Fault::LostReply(Written::Moves, Loss::Reset),
                Fault::LostReply(Written::Transaction, Loss::Reset),
                Fault::PostgresCrash,
                Fault::PostgresRestart,
                Fault::PostgresHang,
                Fault::SynchronousFailover,
                Fault::LostNotices,
                Fault::RouteCut(Cut::Reset),
                Fault::RouteCut(Cut::Silence),
            ],
        };
        [&of_both, others].concat()
    }

    /// Returns once the fault is over and every server is ready.
    pub async fn inflict(self, site: &mut Site, ledger: &Ledger, rng: &mut StdRng) -> Option<Outage> {
        let victim = rng.random_range(0..site.members.len());
        // These lengths fall on both sides of the 3 s after which a node recovers, and of a lease's 5 s.
        let length = Duration::from_millis(match self {
            Fault::Kill | Fault::RollingRestart | Fault::LostReply(..) | Fault::Blackout => rng.random_range(0..500),
            Fault::PostgresCrash | Fault::PostgresRestart | Fault::NatsRestart => rng.random_range(0..4_000),
            Fault::SynchronousFailover | Fault::AsynchronousFailover => rng.random_range(0..4_000),
            Fault::ReaderFlood => 0,
            Fault::PostgresHang | Fault::LostNotices => rng.random_range(2_200..5_000),
            _ => rng.random_range(2_200..8_000),
        });
        let standby = self.prepare_standby(site, ledger).await;
        let before = now_ms();
        self.begin(site, victim, ledger, standby).await;
        let after = now_ms();
        sleep(length).await;
        self.end(site, victim).await;
        site.all_ready().await;
        let stops_play = !matches!(self, Fault::LostReply(..) | Fault::LostNotices | Fault::ReaderFlood);
        stops_play.then_some(Outage { fault: self, before, after })
    }

    async fn prepare_standby(self, site: &Site, ledger: &Ledger) -> Option<Standby> {
        let standby = match self {
            Fault::SynchronousFailover => Standby::synchronous_of(&site.postgres).await,
            Fault::AsynchronousFailover => {
                let standby = Standby::of(&site.postgres).await;
                standby.fall_behind(&site.postgres).await;
                standby
            }
            _ => return None,
        };
        ledger.progress().await;
        Some(standby)
    }

    async fn begin(self, site: &mut Site, victim: usize, ledger: &Ledger, standby: Option<Standby>) {
        match self {
            Fault::SynchronousFailover => site.promote(standby.unwrap()).await,
            Fault::AsynchronousFailover => {
                site.promote(standby.unwrap()).await;
                let stored = site.stored_seqs().await;
                ledger.entries().rewind(&stored);
            }
            Fault::ReaderFlood => flood_with_reads(&site.members[victim].http(), ledger).await,
            Fault::Kill => site.stop(victim, SIGKILL).await,
            Fault::RollingRestart => site.stop(0, SIGTERM).await,
            Fault::Freeze => site.members[victim].signal(SIGSTOP),
            Fault::PostgresCrash => site.stop_postgres(true).await,
            Fault::PostgresRestart => site.stop_postgres(false).await,
            Fault::PostgresHang => site.to_postgres.iter().for_each(Proxy::hang),
            Fault::PostgresStranded => site.to_postgres.iter().for_each(Proxy::strand),
            Fault::LostReply(written, loss) => {
                within("a commit", site.to_postgres[victim].lose_reply(written, loss)).await.unwrap();
            }
            Fault::Blackout => {
                site.members.iter().for_each(|member| member.signal(SIGSTOP));
                site.stop_postgres(true).await;
                for node in 0..site.members.len() {
                    site.stop(node, SIGKILL).await;
                    site.members[node].respawn();
                }
            }
            Fault::NatsRestart => site.crash_nats(),
            Fault::RouteCut(cut) => site.nats.as_ref().unwrap().cut(cut),
            Fault::LostNotices => site.to_nats[victim].lose_notices(),
            Fault::OneCutFromNats => site.to_nats[victim].hang(),
            Fault::OneCutFromPostgres => site.to_postgres[victim].hang(),
        }
    }

    async fn end(self, site: &mut Site, victim: usize) {
        match self {
            Fault::Kill => site.members[victim].respawn(),
            Fault::RollingRestart => {
                site.members[0].respawn();
                for node in 1..site.members.len() {
                    site.all_ready().await;
                    site.stop(node, SIGTERM).await;
                    site.members[node].respawn();
                }
            }
            Fault::Freeze => site.members[victim].signal(SIGCONT),
            Fault::PostgresCrash | Fault::PostgresRestart | Fault::Blackout => site.start_postgres().await,
            Fault::SynchronousFailover | Fault::AsynchronousFailover => site.point_at_postgres(),
            Fault::NatsRestart => site.start_nats().await,
            Fault::RouteCut(_) => site.nats.as_ref().unwrap().heal(),
            _ => site.to_postgres.iter().chain(&site.to_nats).for_each(Proxy::heal),
        }
    }
}

async fn flood_with_reads(http: &Http, ledger: &Ledger) {
    let longest = ledger.entries().shown.iter().max_by_key(|(_, event_log)| event_log.len()).unwrap().0.clone();
    let path = format!("/matches/{longest}");
    for (status, answer) in join_all((0..300).map(|_| http.call("GET", &path, Value::Null))).await {
        if status != 200 {
            ledger.note_error(format!("{} for a replay", answer["code"].as_str().unwrap()));
        }
    }
}
