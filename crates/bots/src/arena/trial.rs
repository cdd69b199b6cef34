use cpu_time::ThreadTime;
use deepsix_protocol::{EventKind, Next};
use deepsix_rules::{Battle, BattleEvent, Layout, Rules, Seat, Shot};
use rand::{SeedableRng, rngs::StdRng};

use super::{Shooter, Thinking, TrialError};
use crate::{Move, ShooterRng, Sight, hard, think};

/// A battle, and what each seat has seen of it.
pub struct Trial {
    pub battle: Battle,
    pub thinking: Thinking,
    sights: [Sight; 2],
    rng: ShooterRng,
}

impl Trial {
    pub fn new(rules: Rules, layouts: &[Layout; 2], first: Seat, rng: &mut StdRng) -> Result<Trial, TrialError> {
        let mut sights = Seat::BOTH.map(|seat| Sight::new(rules.clone(), seat));
        let opener = (!rules.shots.is_simultaneous()).then_some(first);
        let battle = Battle::new(rules, layouts, first)?;
        let started = EventKind::new_started(opener, Next::new(battle.seats(), None));
        sights.iter_mut().for_each(|sight| sight.observe(&started));
        Ok(Trial { battle, thinking: Thinking::default(), sights, rng: ShooterRng::from_rng(rng) })
    }

    pub fn seat_to_move(&self) -> Option<Seat> {
        self.battle.seats_to_move().next()
    }

    pub fn play(&mut self, seat: Seat, shooter: Shooter) -> Result<(), TrialError> {
        let sight = &self.sights[seat];
        let rng = &mut self.rng;
        let start = ThreadTime::now();
        let chosen = match shooter {
            Shooter::Level(level) => think(level, sight, rng),
            Shooter::Density => sight.turn().and_then(|turn| hard::likeliest_squares(sight, turn, rng)),
        };
        let took = start.elapsed();
        self.thinking.add(Thinking { moves: 1, total: took, worst: took });
        let events = match chosen.ok_or(TrialError::NoMove)? {
            Move::Fire { step, shots } => self.battle.fire(seat, step, &shots)?,
            Move::Radar { step, at } => vec![self.battle.radar(seat, step, at)?],
        };
        self.show(&events);
        Ok(())
    }

    pub fn fire(&mut self, seat: Seat, step: u32, shots: &[Shot]) -> Result<(), TrialError> {
        let events = self.battle.fire(seat, step, shots)?;
        self.show(&events);
        Ok(())
    }

    fn show(&mut self, events: &[BattleEvent]) {
        for event in events {
            let public = EventKind::from_battle(event, None, [false; 2]);
            self.sights.iter_mut().for_each(|sight| sight.observe(&public));
        }
    }
}
