//! A seeded month of honest players, a classroom and farmers, put to the real `boosting`. `--nocapture` shows the counts.

use std::collections::{BTreeMap, HashSet};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::support::*;

on!([sqlite, postgres]: boosting_lists_every_farmer_and_hardly_anyone_else);

const HONEST: usize = 300;
const PUPILS: usize = 40;
const FARMERS_OF_EACH_KIND: usize = 4;
/// How often an honest loser gives up before the battle is under way.
const EARLY_EXITS: f64 = 0.06;

struct Person {
    kind: &'static str,
    address: usize,
    /// On Elo's scale.
    skill: f64,
    games: u32,
}

struct Month {
    rng: StdRng,
    people: Vec<Person>,
    /// The columns of `history`, from the player to `against_new`.
    rows: Vec<(usize, usize, bool, [bool; 3])>,
}

impl Month {
    fn add(&mut self, kind: &'static str, address: Option<usize>, games: u32) -> usize {
        let skill = (0..12).map(|_| self.rng.random_range(-75.0..75.0)).sum();
        let index = self.people.len();
        self.people.push(Person { kind, address: address.unwrap_or(index), skill, games });
        index
    }

    fn result(&mut self, winner: usize, loser: usize, unfought: bool) {
        let same_address = self.people[winner].address == self.people[loser].address;
        for (player, opponent) in [(winner, loser), (loser, winner)] {
            self.rows.push((
                player,
                opponent,
                player == winner,
                [unfought, same_address, self.people[opponent].games < 10],
            ));
        }
        self.people[winner].games += 1;
        self.people[loser].games += 1;
    }

    /// Pairs these searches at random, and plays them honestly.
    fn play(&mut self, mut searches: Vec<usize>) {
        searches.shuffle(&mut self.rng);
        for &[one, other] in searches.as_chunks().0.iter().filter(|[one, other]| one != other) {
            let chance = 1.0 / (1.0 + 10f64.powf((self.people[other].skill - self.people[one].skill) / 400.0));
            let (winner, loser) = if self.rng.random_bool(chance) { (one, other) } else { (other, one) };
            let unfought = self.rng.random_bool(EARLY_EXITS);
            self.result(winner, loser, unfought);
        }
    }

    fn new(seed: u64) -> Month {
        let mut month = Month { rng: StdRng::seed_from_u64(seed), people: Vec::new(), rows: Vec::new() };
        let mut searches = Vec::new();
        // A third try the game and leave, a third are new and stay, and a third are regulars. One in ten shares a home.
        for number in 0..HONEST {
            let (games, matches) = [(0, 1..4), (0, 5..40), (50, 10..90)][number % 3].clone();
            let player = month.add("honest", (number % 10 == 9).then(|| number - 1), games);
            searches.extend(vec![player; month.rng.random_range(matches)]);
        }
        let class: Vec<_> = (0..PUPILS).map(|_| month.add("classroom", Some(usize::MAX), 0)).collect();
        for _round in 0..10 {
            month.play(class.clone());
        }
        // Each kind of farmer leaves only its own trace, never meets a feeder five times, and plays honestly too.
        for kind in ["farmer of new accounts", "farmer at home", "farmer of resignations"] {
            for _ in 0..FARMERS_OF_EACH_KIND {
                let farmer = month.add(kind, None, 50);
                searches.extend([farmer; 20]);
                let are_new = kind == "farmer of new accounts";
                for _ in 0..if are_new { 10 } else { 4 } {
                    let feeder =
                        month.add("feeder", (kind == "farmer at home").then_some(farmer), if are_new { 0 } else { 50 });
                    searches.extend(vec![feeder; if are_new { 0 } else { 15 }]);
                    for _ in 0..if are_new { 2 } else { 4 } {
                        month.result(farmer, feeder, kind == "farmer of resignations");
                    }
                }
            }
        }
        month.play(searches);
        month
    }

    async fn store(&self, database: &Database, now: i64) {
        let id = |number: usize| database.id(&uuid::Uuid::from_u128(number as u128 + 1).to_string());
        let now = database.time(now);
        let players = (0..self.people.len())
            .map(|player| format!("({}, '{player}', '{player}', {now}, {now}, {now})", id(player)));
        let history = self.rows.iter().enumerate().map(|(row, &(player, opponent, won, [unfought, home, new]))| {
            let (player, match_id, opponent, score) = (id(player), id(row / 2), id(opponent), u8::from(won));
            format!("({player}, {now}, {match_id}, {opponent}, 'classic', 1500, {score}, {unfought}, {home}, {new})")
        });
        let sql = format!(
            "DELETE FROM players;
            INSERT INTO players (id, name, name_key, registered, created, seen) VALUES {};
            INSERT INTO history (player, ended, match_id, opponent, ruleset, rating, score, unfought, same_address, against_new) VALUES {}",
            Vec::from_iter(players).join(","),
            Vec::from_iter(history).join(","),
        );
        database.run(&sql).await;
    }
}

async fn boosting_lists_every_farmer_and_hardly_anyone_else(backend: Backend) {
    let world = World::start(backend).await;
    let moderation = world.moderation().await;
    let mut listed_and_all = BTreeMap::<&str, [usize; 2]>::new();
    let months = crate::faults::rig::size("MONTHS").unwrap_or(3);
    for seed in 1..=months {
        let month = Month::new(seed);
        month.store(&world.database, world.now()).await;
        let leads = moderation.boosting(5, "30d".parse().unwrap(), 1000).await.unwrap();
        let listed: HashSet<usize> = leads.iter().map(|lead| lead.feeding.winner.parse().unwrap()).collect();
        for (index, person) in month.people.iter().enumerate().filter(|(_, person)| person.kind != "feeder") {
            let [of_kind, all] = listed_and_all.entry(person.kind).or_default();
            *of_kind += usize::from(listed.contains(&index));
            *all += 1;
        }
    }
    println!("listed, and all, in {months} months: {listed_and_all:?}");
    for (kind, [listed, all]) in listed_and_all {
        let holds = match kind {
            "honest" => listed * 100 < all,
            "classroom" => listed == 0,
            _ => listed == all,
        };
        assert!(holds, "{listed} of {all} listed: {kind}");
    }
}
