//! Postgres fails over to a real streaming standby, which may lack the latest commits.

use super::rig::{OwnPostgres, Proxy, ServerConfig, ServerProcess, Standby, duel_across, is_kind, retry_until_event};
use crate::support::*;

on!([postgres, cluster]:
    a_synchronous_failover_loses_nothing_and_closes_no_socket,
    an_asynchronous_failover_is_logged_and_closes_every_socket,
    lost_moves_are_noticed_though_no_heartbeat_was_lost,
);
on!([postgres]: a_move_to_a_rewound_match_is_not_stored_on_top_of_it, a_loss_is_logged_though_the_lease_went_with_it);

const REWOUND: &str = "the database is behind what it had committed";

/// One server or two, which reach the primary by an address that can be moved.
struct Site {
    servers: Vec<ServerProcess>,
    address: Proxy,
    primary: OwnPostgres,
}

impl Site {
    async fn start(backend: Backend, adjust: impl FnOnce(ServerConfig) -> ServerConfig) -> Site {
        let primary = OwnPostgres::new().await;
        let address = Proxy::before(primary.url()).await;
        // No failover here is long enough to count as an outage.
        let mut config = adjust(ServerConfig::to(&address.url).with_long_timeouts());
        let mut servers = Vec::new();
        if backend == Backend::Cluster {
            let prefix = uuid::Uuid::new_v4().to_string();
            config = config.set("nats.url", &service("DEEPSIX_TEST_NATS")).set("nats.prefix", &prefix);
            servers.push(config.start().await);
        }
        servers.push(config.start().await);
        Site { servers, address, primary }
    }

    async fn duel(&self) -> Duel {
        duel_across([&self.servers[0], self.servers.last().unwrap()]).await
    }

    /// Runs `sql` on the new primary before any server sees it.
    async fn fail_over(&mut self, standby: Standby, sql: &str) {
        self.address.point_at(None);
        self.primary.stop(true).await;
        self.primary = standby.promote().await;
        self.primary.database().run(sql).await;
        self.address.point_at(Some(self.primary.url()));
    }

    /// Plays moves that the standby never gets. Returns it, and the last `seq` that it has.
    async fn play_past_a_standby(&self, duel: &mut Duel, moves: u32) -> (Standby, u64) {
        let standby = Standby::of(&self.primary).await;
        standby.fall_behind(&self.primary).await;
        let kept = duel.seq;
        play(duel, moves).await;
        (standby, kept)
    }

    fn log(&self) -> String {
        self.servers.iter().map(ServerProcess::log).collect()
    }

    /// Both sockets close, and the battle goes on from `kept` with a fresh clock.
    async fn assert_recovers(&mut self, mut duel: Duel, kept: u64) {
        for seat in &mut duel.seats {
            assert_eq!(seat.closed().await, 1012);
        }
        let (resumed, _) =
            retry_until_event(self.servers[0].address(), &duel.seats[0].user, &[], is_kind("resumed")).await;
        assert_eq!(resumed["seq"], kept + 1);
        assert!(self.log().contains(REWOUND), "{}", self.log());
        for seat in &mut duel.seats {
            *seat = Socket::sign_in(self.servers[0].address(), &seat.user).await;
        }
        duel.seq = kept + 1;
        assert_eq!(duel.finish(1).await["winner"], 1);
    }
}

async fn play(duel: &mut Duel, moves: u32) {
    for _ in 0..moves {
        duel.step(0).await;
    }
    duel.latest().await;
}

async fn a_synchronous_failover_loses_nothing_and_closes_no_socket(backend: Backend) {
    let mut site = Site::start(backend, |config| config).await;
    let mut duel = site.duel().await;
    let standby = Standby::synchronous_of(&site.primary).await;
    play(&mut duel, 9).await;
    site.fail_over(standby, "").await;

    let database = site.primary.database();
    let beats = "SELECT min(beat) FROM nodes";
    let before = database.count(beats).await;
    eventually("every server to check the new primary", async || database.count(beats).await > before + 1).await;
    let fire = duel.aim(0, true).await;
    let mut reply = Value::Null;
    eventually("the move to be taken", async || {
        reply = duel.seats[0].call(fire.clone()).await;
        reply["code"] != "unavailable"
    })
    .await;
    duel.seq = reply["seq"].as_u64().unwrap();
    assert_eq!(duel.finish(0).await["winner"], 0);
    assert!(!site.log().contains(REWOUND), "{}", site.log());
}

async fn an_asynchronous_failover_is_logged_and_closes_every_socket(backend: Backend) {
    let mut site = Site::start(backend, |config| config).await;
    let mut duel = site.duel().await;
    let (standby, kept) = site.play_past_a_standby(&mut duel, 9).await;
    site.fail_over(standby, "").await;
    site.assert_recovers(duel, kept).await;
}

async fn lost_moves_are_noticed_though_no_heartbeat_was_lost(backend: Backend) {
    let mut site = Site::start(backend, |config| config.set("timing.heartbeat", "3s")).await;
    let mut duel = site.duel().await;
    let standby = Standby::of(&site.primary).await;
    // Just after a heartbeat, so that the next comes after the failover. If it doesn't, it is lost, which is noticed too.
    let primary = site.primary.database();
    let beats = "SELECT min(beat) FROM nodes";
    let before = primary.count(beats).await;
    eventually("a heartbeat", async || primary.count(beats).await > before).await;
    standby.fall_behind(&site.primary).await;
    let kept = duel.seq;
    play(&mut duel, 1).await;
    site.fail_over(standby, "").await;
    site.assert_recovers(duel, kept).await;
}

async fn a_move_to_a_rewound_match_is_not_stored_on_top_of_it(backend: Backend) {
    let no_heartbeats = |config: ServerConfig| {
        config.set("timing.heartbeat", "1h").set("timing.outage", "4h").set("timing.lease", "5h")
    };
    let mut site = Site::start(backend, no_heartbeats).await;
    let mut duel = site.duel().await;
    let (standby, kept) = site.play_past_a_standby(&mut duel, 2).await;
    site.fail_over(standby, "").await;

    let fire = duel.aim(0, true).await;
    duel.seats[0].send(fire).await;
    site.assert_recovers(duel, kept).await;
    assert!(site.log().contains(&format!("is at seq {kept}, and was at {}", kept + 2)), "{}", site.log());
}

async fn a_loss_is_logged_though_the_lease_went_with_it(backend: Backend) {
    let mut site = Site::start(backend, |config| config).await;
    let mut duel = site.duel().await;
    let (standby, kept) = site.play_past_a_standby(&mut duel, 2).await;
    site.fail_over(standby, "DELETE FROM nodes").await;
    site.assert_recovers(duel, kept).await;
}
