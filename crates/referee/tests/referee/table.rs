//! A referee and its records, driven by the worked battles in `tests/vectors`.

use deepsix_protocol::{ClientMessage, Command, Fault, MatchId, Mode, PlayerId, Replay};
use deepsix_referee::{
    Action, Occupant, Referee, Setup, Uptime,
    record::Record,
    view::{Viewer, summarise, view},
};
use deepsix_rules::{Salt, Seat};
use serde_json::{Value, from_value, json};
use uuid::Uuid;

pub const MATCH: MatchId = MatchId(Uuid::from_u128(0x3f2b_8c1e_5a47_4d09_9e61_7c0a_2b4d_6f88));
pub const START: i64 = 1_798_200_000_000;

pub fn vectors(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("{}/../../tests/vectors/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub struct Table {
    pub referee: Referee,
    pub records: Vec<Record>,
}

impl Table {
    pub fn setup(rules: &Value) -> Setup {
        let occupants = [1, 2].map(|id| Occupant::Person(PlayerId(Uuid::from_u128(id))));
        Setup::new(occupants, from_value(rules.clone()).unwrap(), Mode::Room, Seat::Zero)
    }

    pub fn new(setup: Setup) -> Table {
        let (referee, created) = Referee::open(MATCH, setup, START);
        Table { referee, records: vec![created] }
    }

    /// A worked battle, before its first move.
    pub fn started(battle: &Value) -> Table {
        let first = from_value(battle["started"]["first"].clone()).unwrap_or(Seat::Zero);
        let mut table = Table::new(Setup { first, ..Table::setup(&battle["rules"]) });
        for seat in 0..2 {
            table.play(&json!({"type": "ready", "seat": seat, "layout": battle["layouts"][seat]})).unwrap();
        }
        table
    }

    pub fn finished(battle: &Value) -> Table {
        let mut table = Table::started(battle);
        for step in battle["moves"].as_array().unwrap() {
            assert_eq!(table.play(&step["move"]).is_ok(), step["error"].is_null());
        }
        table
    }

    /// Takes a command as a client would send it, or `timeout`, and returns its events with every secret.
    pub fn play(&mut self, command: &Value) -> Result<Vec<Value>, Fault> {
        let now = self.records.last().unwrap().time + 1;
        let records = if command["type"] == "timeout" {
            self.referee.expire(self.referee.due())
        } else {
            let seat: Seat = from_value(command["seat"].clone()).unwrap();
            self.referee.act(seat, action(command.clone(), seat)?, now, Uptime { since: START, claim_grace_ms: 0 })?
        };
        self.records.extend(records.clone());
        Ok(records.iter().map(|record| json!(view(record, Viewer { holds: [true; 2] }, &[]))).collect())
    }

    pub fn replay(&self) -> Replay {
        let summary = summarise(MATCH, &self.records[0], self.records.last().unwrap(), &[]).unwrap();
        Replay::new(summary, self.records.iter().map(|record| view(record, Viewer::SPECTATOR, &[])).collect())
    }
}

fn action(mut command: Value, seat: Seat) -> Result<Action, Fault> {
    command["match"] = json!(MATCH);
    Ok(match ClientMessage::parse(&command.to_string()).map_err(|refusal| refusal.fault)?.command {
        Command::Ready(ready) => Action::Ready { layout: ready.layout, salt: Salt([[0xa5, 0x5a][seat]; 32]) },
        Command::Fire(fire) => Action::Fire { step: fire.step, shots: fire.shots },
        Command::Radar(radar) => Action::Radar { step: radar.step, at: radar.at },
        Command::Resign(_) => Action::Resign { abort_only: false },
        Command::TakeSeat(_) => Action::TakeSeat,
        _ => panic!("{command} is no move"),
    })
}
