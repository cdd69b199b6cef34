//! The chaos test's players, in ranked, timed and untimed battles.

use std::{collections::BTreeMap, sync::Arc};

use tokio::task::JoinSet;

use crate::{
    faults::chaos::{ledger::Ledger, player, site::Site, tactics::Role},
    support::*,
};

const RULESETS: [&str; 4] = ["classic", "salvo", "ten_ships", "advanced"];
const RANKED_PLAYERS: usize = 24;
const PRIVATE_BATTLES_OF_A_KIND: usize = 4;

#[derive(Default)]
pub struct Crowd {
    ledger: Arc<Ledger>,
    players: JoinSet<()>,
    accounts: usize,
}

impl Crowd {
    /// Returns once the release has rated some of their matches.
    pub async fn of_ranked_players(site: &Site) -> Crowd {
        let mut crowd = Crowd::default();
        for ruleset in RULESETS.iter().cycle().take(RANKED_PLAYERS) {
            let user = crowd.account(site).await;
            crowd.add(site, user, ruleset);
        }
        while crowd.ledger.rated_matches() < RULESETS.len() {
            crowd.progress().await;
        }
        crowd
    }

    /// Long battles on the first `nodes` nodes, half of them with the shortest timer and half with none.
    pub async fn start_private_battles(&mut self, site: &Site, nodes: usize) {
        let mut duels = Vec::new();
        for number in 0..2 * PRIVATE_BATTLES_OF_A_KIND {
            let address = site.members[number % nodes].address();
            let host = Socket::sign_in(address, &self.account(site).await).await;
            let guest = Socket::sign_in(address, &self.account(site).await).await;
            let timer = (number < PRIVATE_BATTLES_OF_A_KIND).then_some(10);
            let rules = json!({"grid": 12, "fleet": [6, 6, 5, 5, 4, 4, 3, 3], "shots": "one_shot", "timer": timer});
            duels.push(Duel::hosted([host, guest], rules).await);
        }
        let ids: Vec<_> = duels.iter().map(|duel| duel.id.clone()).collect();
        duels.into_iter().for_each(|duel| self.take_over(site, duel.seats.map(|seat| seat.user)));
        let has_started = |id| self.ledger.entries().shown.get(id).is_some_and(|story| has(story, "started"));
        eventually("the private battles to start", async || ids.iter().all(has_started)).await;
    }

    /// They finish the match that they are in, and then play ranked ones.
    pub fn take_over(&mut self, site: &Site, users: [User; 2]) {
        users.into_iter().for_each(|user| self.add(site, user, RULESETS[0]));
    }

    /// How many there are of each kind.
    pub fn battles_under_way(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for story in self.ledger.entries().shown.values().filter(|story| has(story, "started") && !has(story, "ended"))
        {
            let kind = match &story[0] {
                created if created["mode"] == "ranked" => "ranked",
                created if created["rules"]["timer"].is_null() => "untimed",
                _ => "timed",
            };
            *counts.entry(kind).or_default() += 1;
        }
        counts
    }

    pub async fn progress(&mut self) {
        tokio::select! {
            () = self.ledger.progress() => {}
            Some(stopped) = self.players.join_next() => panic!("a player gave up: {stopped:?}"),
        }
    }

    pub async fn finish(self) -> Arc<Ledger> {
        self.ledger.wind_down();
        within("every player to finish", self.players.join_all()).await;
        self.ledger
    }

    async fn account(&mut self, site: &Site) -> User {
        self.accounts += 1;
        site.account(&format!("player{}", self.accounts)).await
    }

    fn add(&mut self, site: &Site, user: User, ruleset: &'static str) {
        let seed = self.players.len() as u64;
        self.players.spawn(player::play(user, Role::Rival(ruleset), site.doors(), Arc::clone(&self.ledger), seed));
    }
}

fn has(story: &[Value], kind: &str) -> bool {
    story.iter().any(|event| event["kind"] == kind)
}
