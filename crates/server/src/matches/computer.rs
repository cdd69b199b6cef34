//! The computer as one more player of a match.

use deepsix_bots::{Move, Sight, choose_layout, choose_move};
use deepsix_protocol::Level;
use deepsix_referee::{
    Action, Referee, Setup,
    record::Record,
    view::{Viewer, view},
};
use deepsix_rules::{Salt, Seat};
use tokio_util::task::AbortOnDropHandle;

use super::Matches;
use crate::base::{Result, limits::Share};

type Thinking = AbortOnDropHandle<Result<Option<Action>>>;

pub struct Computer {
    pub seat: Seat,
    level: Level,
    sight: Sight,
    thinking: Option<Thinking>,
}

impl Computer {
    pub fn of(setup: &Setup) -> Option<Computer> {
        let (seat, level) = setup.computer()?;
        Some(Computer { seat, level, sight: Sight::new(setup.rules.clone(), seat), thinking: None })
    }

    /// It is shown what a spectator is shown, and nothing else.
    pub fn observe(&mut self, records: &[Record]) {
        records.iter().for_each(|record| self.sight.observe(&view(record, Viewer::SPECTATOR, &[]).kind));
    }

    /// Its next action, once it owes one; `None` if it can't find any. The thinking survives being cancelled.
    pub async fn next_action(&mut self, matches: &Matches, share: Share, referee: &Referee) -> Option<Action> {
        if self.thinking.is_none() && referee.awaits(self.seat) {
            self.thinking = Some(self.think(matches, share, referee));
        }
        let Some(thinking) = &mut self.thinking else {
            return std::future::pending().await;
        };
        let action = thinking.await;
        self.thinking = None;
        action.ok()?.ok()?
    }

    fn think(&self, matches: &Matches, share: Share, referee: &Referee) -> Thinking {
        let level = self.level;
        let sight = self.sight.clone();
        let rules_to_hide_under = (!referee.has_started()).then(|| referee.setup().rules.clone());
        // Hiding a dense fleet takes far longer than a move, and must not hold up others' moves.
        let workers = if referee.has_started() { &matches.computer_workers } else { &matches.layout_workers };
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
        workers.spawn(share, decide)
    }
}
