//! The computer as one more player of a match.

use std::sync::Arc;

use deepsix_bots::{Move, Sight, choose_layout, choose_move};
use deepsix_protocol::Level;
use deepsix_rules::{Salt, Seat};
use futures_util::future::BoxFuture;

use super::{
    record::{Opening, Record},
    referee::{Action, Referee},
    view::{Viewer, view},
};
use crate::app::App;

pub struct Computer {
    pub seat: Seat,
    level: Level,
    sight: Sight,
    thought: Option<BoxFuture<'static, Option<Action>>>,
}

impl Computer {
    pub fn of(opening: &Opening) -> Option<Computer> {
        let (seat, level) = Seat::BOTH.into_iter().find_map(|seat| Some((seat, opening.occupants[seat].level()?)))?;
        Some(Computer { seat, level, sight: Sight::new(opening.rules.clone(), seat), thought: None })
    }

    /// It is shown what a spectator is shown, and nothing else.
    pub fn observe(&mut self, records: &[Record]) {
        records.iter().for_each(|record| self.sight.observe(&view(record, Viewer::SPECTATOR, &[]).kind));
    }

    /// Its next action, once it owes one; `None` if it can't find any. The thinking survives being cancelled.
    pub async fn next_action(&mut self, app: &Arc<App>, referee: &Referee) -> Option<Action> {
        if self.thought.is_none() && referee.awaits(self.seat) {
            self.thought = Some(self.think(Arc::clone(app), referee));
        }
        let Some(thought) = &mut self.thought else {
            return std::future::pending().await;
        };
        let action = thought.await;
        self.thought = None;
        action
    }

    fn think(&self, app: Arc<App>, referee: &Referee) -> BoxFuture<'static, Option<Action>> {
        let (level, sight) = (self.level, self.sight.clone());
        let rules_to_hide_under = (!referee.has_started()).then(|| referee.opening().rules.clone());
        let decide = move || {
            let rng = &mut rand::rng();
            Some(match rules_to_hide_under {
                Some(rules) => {
                    Action::Ready { layout: Some(choose_layout(level, &rules, rng).ok()?), salt: Salt::random(rng) }
                }
                None => match choose_move(level, &sight, rng)? {
                    Move::Fire { step, shots } => Action::Fire { step, shots },
                    Move::Radar { step, at } => Action::Radar { step, at },
                },
            })
        };
        Box::pin(async move { app.computer_workers.run(decide).await.ok()? })
    }
}
