//! The manual's loop takes three released nodes to this version while players keep moving.
//!
//! It needs both binaries, so it is a test only under the feature that `scripts/check-upgrade` turns on.
#![cfg_attr(not(feature = "upgrade"), allow(dead_code))]

mod crowd;
mod probe;
mod rows;

use std::{fs, time::Duration};

use crowd::Crowd;
use futures_util::future::join_all;
use nix::sys::signal::Signal;
use probe::Probe;
use rows::Rows;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::{
    faults::chaos::{audit, site::Site},
    support::eventually,
};

const NODES: usize = 3;
const FIRST_TO_CHANGE_TABLES: i64 = 3;
/// Longer than `timing.lease`, so that a released node has had time to recover if it can.
const RECOVERY: Duration = Duration::from_secs(6);

#[cfg_attr(feature = "upgrade", tokio::test(flavor = "multi_thread", worker_threads = 2))]
async fn a_cluster_is_upgraded_one_node_at_a_time() {
    let mut site = Site::new(NODES).await;
    let mut crowd = Crowd::of_ranked_players(&site).await;
    let mut probes = Vec::new();
    for node in 1..NODES {
        probes.push(Probe::of(&site, node).await);
    }
    let database = site.postgres.url().to_owned();
    let released_leases = Rows::read(&database).await.leases;
    assert_eq!(released_leases.len(), NODES);
    install_this_version();

    let mut writes = Vec::new();
    for node in 0..NODES {
        crowd.start_private_battles(&site, if node == 0 { NODES } else { node }).await;
        let before = Rows::read(&database).await;
        let released = &mut probes[node..];
        let replaced = CancellationToken::new();
        let replacing = async {
            replace(&mut site, node).await;
            let battles = crowd.battles_under_way();
            println!("node {node} is replaced, amid {battles:?}");
            assert!(node > 0 || battles.len() == 3, "a kind of battle missed the migration, so run this again");
            replaced.cancel();
        };
        // From the commit that changes the tables, when a heartbeat may not yet have told the released nodes of it.
        // Their leases end one commit sooner, and what they store in between is migrated with the rest.
        let probing = async {
            let has_migrated = async || Rows::read(&database).await.migration >= FIRST_TO_CHANGE_TABLES;
            replaced.run_until_cancelled(eventually("the migration", has_migrated)).await;
            join_all(released.iter_mut().map(Probe::writes)).await.concat()
        };
        writes.extend(tokio::join!(replacing, probing).1);

        if !released.is_empty() {
            sleep(RECOVERY).await;
        }
        for probe in released {
            writes.extend(probe.writes().await);
            writes.extend(probe.stored_move(&site).await);
        }
        writes.extend(Rows::read(&database).await.traces(&before, &released_leases, node + 1));
        crowd.progress().await;
    }

    probes.into_iter().for_each(|probe| crowd.take_over(&site, probe.into_players()));
    let ledger = crowd.finish().await;
    let aborted = ledger.entries().shown.values().flatten().find(|event| event["reason"] == "aborted").cloned();
    assert_eq!(aborted, None);
    audit::everything(&site, &ledger, &[]).await;
    println!("ok: every move is stored as shown, replays verify, ratings count once, none aborted or timed out");

    assert!(writes.is_empty(), "released nodes wrote after the migration:\n{}", writes.join("\n"));
    println!("ok: released nodes wrote nothing after the migration");
}

/// A node starts from `DEEPSIX_BIN`, which the script has made a link to the release.
fn install_this_version() {
    let variable =
        |name| std::env::var_os(name).unwrap_or_else(|| panic!("{name} is not set: run scripts/check-upgrade"));
    let link = variable("DEEPSIX_BIN");
    let this_version = variable("DEEPSIX_TEST_UPGRADE_TO");
    fs::read_link(&link).expect("DEEPSIX_BIN must be a link");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(this_version, link).unwrap();
}

/// As `docker compose up --wait` does.
async fn replace(site: &mut Site, node: usize) {
    site.stop(node, Signal::SIGTERM).await;
    site.members[node].respawn();
    site.members[node].ready().await;
    site.doors().lock().unwrap()[node] = Some(site.members[node].address());
}
