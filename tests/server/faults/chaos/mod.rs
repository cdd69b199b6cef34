//! Players who never stop, on real processes, under a seeded run of faults. `scripts/chaos` makes it long.
//!
//! The seed fixes the faults, their victims and their lengths. The operating system decides the rest.

pub mod audit;
mod fault;
pub mod ledger;
pub mod player;
pub mod site;
pub mod tactics;
mod tournaments;

use std::{sync::Arc, time::Duration};

use fault::Fault;
use ledger::Ledger;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use site::Site;
use tactics::Role;
use tokio::{task::JoinSet, time::sleep};
use tournaments::Tournaments;

use super::rig::size;
use crate::support::{eventually, within};

const RULESETS: [&str; 4] = ["classic", "salvo", "ten_ships", "advanced"];
const IDLERS: usize = 6;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Postgres: run scripts/test"]
async fn a_lone_server_keeps_its_promises() {
    run(1, Fault::OF_A_LONE_SERVER).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Postgres and NATS: run scripts/test"]
async fn three_nodes_keep_their_promises() {
    run(3, Fault::OF_A_CLUSTER).await;
}

async fn run(nodes: usize, kinds: &[Fault]) {
    let seed = size("SEED").unwrap_or(1);
    let long = size("FAULTS");
    let mut rng = StdRng::seed_from_u64(seed);
    // Every kind comes up once before any comes up again.
    let rounds = std::iter::repeat_with(|| {
        let mut round = [kinds, &long.map_or(Vec::new(), |_| Fault::slow_ones(nodes))].concat();
        round.shuffle(&mut rng);
        round
    });
    let faults: Vec<_> = rounds.flatten().take(long.map_or(kinds.len(), |count| count as usize)).collect();
    println!("seed {seed}, {nodes} process(es), {} faults", faults.len());

    let mut site = Site::new(nodes).await;
    let tournaments = Tournaments::new(&site).await;
    let ledger = Arc::new(Ledger::default());
    let mut players = JoinSet::new();
    let rivals = RULESETS.iter().cycle().take(if long.is_some() { 16 } else { 8 }).map(|set| Role::Rival(set));
    for (number, role) in rivals.chain([Role::Idler; IDLERS]).enumerate() {
        let user = site.account(&format!("player{number}")).await;
        players.spawn(player::play(user, role, site.doors(), Arc::clone(&ledger), rng.random()));
    }

    for user in &tournaments.entrants {
        players.spawn(player::play(user.clone(), Role::Entrant, site.doors(), Arc::clone(&ledger), rng.random()));
    }

    let mut outages = Vec::new();
    let least_matches = size("MATCHES").unwrap_or(10) as usize;
    let storm = async {
        for (number, fault) in faults.into_iter().enumerate() {
            tournaments.keep_running(&site).await;
            ledger.progress().await;
            sleep(Duration::from_millis(rng.random_range(0..500))).await;
            println!("{number:3} {fault:?}");
            outages.extend(fault.inflict(&mut site, &ledger, &mut rng).await);
            // Time-outs must come back with the calm, or their absence from outages would prove nothing.
            if long.is_some() && number % 4 == 3 {
                let before = ledger.time_outs();
                eventually("an idler to time out", async || ledger.time_outs() > before).await;
            }
        }
        while ledger.rated_matches() < least_matches {
            ledger.progress().await;
        }
    };
    tokio::select! {
        () = storm => {}
        Some(stopped) = players.join_next() => panic!("a player gave up: {stopped:?}"),
    }
    ledger.wind_down();
    tournaments.finish(&site).await;
    ledger.entries().tournaments_are_over = true;
    within("every player to finish", players.join_all()).await;
    audit::everything(&site, &ledger, &outages).await;
    tournaments.audit(&site).await;
}
