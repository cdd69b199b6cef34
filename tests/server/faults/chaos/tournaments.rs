//! One arena that lasts through all the faults, and one knockout after another.

use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use super::site::Site;
use crate::{
    faults::rig::now_ms,
    support::{
        Socket, User, eventually,
        standings::{arena_points, totals_recomputed, totals_shown},
    },
};

const IN_THE_ARENA: usize = 3;
const IN_THE_KNOCKOUTS: usize = 5;
/// They are all made and joined beforehand, so that no fault can lose an entry.
const KNOCKOUTS: usize = 9;

pub struct Tournaments {
    pub entrants: Vec<User>,
    organiser: User,
    /// Their paths.
    arena: String,
    knockouts: Vec<String>,
}

impl Tournaments {
    pub async fn new(site: &Site) -> Tournaments {
        let organiser = site.account("organiser").await;
        let mut entrants = Vec::new();
        for number in 0..IN_THE_ARENA + IN_THE_KNOCKOUTS {
            entrants.push(site.account(&format!("entrant{number}")).await);
        }
        let arena = make(site, &organiser, "arena", &entrants[..IN_THE_ARENA]).await;
        let mut knockouts = Vec::new();
        for _ in 0..KNOCKOUTS {
            knockouts.push(make(site, &organiser, "knockout", &entrants[IN_THE_ARENA..]).await);
        }
        Tournaments { entrants, organiser, arena, knockouts }
    }

    /// Starts the arena, and the first knockout that has not finished, unless they are running.
    pub async fn keep_running(&self, site: &Site) {
        self.start(site, &self.arena).await;
        for path in &self.knockouts {
            if state_of(site, path).await != "finished" {
                return self.start(site, path).await;
            }
        }
    }

    async fn start(&self, site: &Site, path: &str) {
        let (status, answer) = site.call_by(Some(&self.organiser), "POST", &format!("{path}/start"), Value::Null).await;
        assert!(status == 200 || answer["reason"] == "tournament_over", "{answer}");
    }

    /// Has the arena's time run out, and waits for all that are running to finish.
    pub async fn finish(&self, site: &Site) {
        self.keep_running(site).await;
        let mut database = PgConnection::connect(site.postgres.url()).await.unwrap();
        for path in self.knockouts.iter().chain([&self.arena]) {
            // Each wait is for one more battle, since all of a bracket may take longer than one wait allows.
            let mut latest = Value::Null;
            while state_of(site, path).await == "running" {
                if *path == self.arena {
                    let sql = "UPDATE tournaments SET starts = now() - interval '1 day' WHERE name = 'arena'";
                    sqlx::query(sql).execute(&mut database).await.unwrap();
                }
                eventually("a tournament to go on", async || {
                    let details = site.call("GET", path, Value::Null).await.1;
                    let has_gone_on = std::mem::replace(&mut latest, details["matches"].clone()) != details["matches"];
                    has_gone_on || details["tournament"]["state"] != "running"
                })
                .await;
            }
        }
    }

    /// Each result is counted once, and nobody has forfeited.
    pub async fn audit(&self, site: &Site) {
        let (details, matches) = read(site, &self.arena).await;
        assert_eq!(details["tournament"]["state"], "finished");
        assert_eq!(totals_shown(&details["standings"]), totals_recomputed(matches.iter(), arena_points));
        assert!(details["standings"].as_array().unwrap().iter().all(|line| line["status"] == "active"), "{details}");
        let mut battles = vec![matches.len()];
        for path in &self.knockouts {
            let (details, matches) = read(site, path).await;
            if details["tournament"]["state"] == "open" {
                continue;
            }
            let ties = || details["rounds"].as_array().unwrap().iter().flat_map(|round| round.as_array().unwrap());
            assert!(ties().all(|tie| tie["decided_by"] == "battles" || tie["decided_by"] == "bye"), "{details}");
            assert_eq!(ties().map(|tie| tie["matches"].as_array().unwrap().len()).sum::<usize>(), matches.len());
            assert_eq!(totals_shown(&details["standings"]), totals_recomputed(matches.iter(), |_| 1));
            battles.push(matches.len());
        }
        assert!(battles.len() > 1 && battles[0] > 1, "the tournaments were hardly played");
        let mut database = PgConnection::connect(site.postgres.url()).await.unwrap();
        let stored = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM matches WHERE mode = 'tournament'");
        assert_eq!(stored.fetch_one(&mut database).await.unwrap() as usize, battles.iter().sum::<usize>());
        println!("an arena of {} battles, and knockouts of {:?}", battles[0], &battles[1..]);
    }
}

/// Returns its path.
async fn make(site: &Site, organiser: &User, format: &str, entrants: &[User]) -> String {
    let form = json!({"name": format, "format": format, "starts": now_ms() + 86_400_000, "minutes": 720, "best_of": 3});
    let id = site.call_by(Some(organiser), "POST", "/tournaments", form).await.1["tournament"]["id"].take();
    for entrant in entrants {
        let mut socket = Socket::sign_in(site.members[0].address(), entrant).await;
        socket.ok(json!({"type": "tournament_join", "tournament": id})).await;
    }
    format!("/tournaments/{}", id.as_str().unwrap())
}

async fn state_of(site: &Site, path: &str) -> Value {
    site.call("GET", path, Value::Null).await.1["tournament"]["state"].take()
}

/// With all its matches, oldest first.
async fn read(site: &Site, path: &str) -> (Value, Vec<Value>) {
    let mut matches = Vec::new();
    let mut cursor = json!("");
    while let Some(next) = cursor.as_str() {
        let mut page = site.call("GET", &format!("{path}/matches?cursor={next}"), Value::Null).await.1;
        matches.append(page["matches"].as_array_mut().unwrap());
        cursor = page["next"].take();
    }
    matches.reverse();
    (site.call("GET", path, Value::Null).await.1, matches)
}
