use cpu_time::ThreadTime;
use deepsix_protocol::{Event, EventKind, Next};
use deepsix_rules::{Battle, BattleEvent, Board, Layout, Rules, Seat, Shot};
use rand::{SeedableRng, rngs::StdRng};

use super::{Shooter, Thinking, TrialError};
use crate::{Move, ShooterRng, Sight};

/// A battle, and what each seat has seen of it.
pub struct Trial {
    pub battle: Battle,
    pub thinking: Thinking,
    pub events: Vec<Event>,
    sights: [Sight; 2],
    ships: [Board; 2],
    rng: ShooterRng,
}

impl Trial {
    pub fn new(rules: Rules, layouts: &[Layout; 2], first: Seat, rng: &mut StdRng) -> Result<Trial, TrialError> {
        let sights = Seat::BOTH.map(|seat| Sight::new(rules.clone(), seat));
        let opener = (!rules.shots.is_simultaneous()).then_some(first);
        let battle = Battle::new(rules, layouts, first)?;
        let started = EventKind::new_started(opener, Next::new(battle.seats(), None));
        let ships = layouts.each_ref().map(Layout::ship_squares);
        let rng = ShooterRng::from_rng(rng);
        let mut trial = Trial { battle, thinking: Thinking::default(), events: Vec::new(), sights, ships, rng };
        trial.publish(started);
        Ok(trial)
    }

    pub fn seat_to_move(&self) -> Option<Seat> {
        self.battle.seats_to_move().next()
    }

    pub fn play(&mut self, seat: Seat, shooter: Shooter) -> Result<(), TrialError> {
        let start = ThreadTime::now();
        let chosen = shooter.choose(&self.sights[seat], self.ships[seat.other()], &mut self.rng);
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
        events.iter().for_each(|event| self.publish(EventKind::from_battle(event, None, [false; 2])));
    }

    fn publish(&mut self, kind: EventKind) {
        self.sights.iter_mut().for_each(|sight| sight.observe(&kind));
        self.events.push(Event::new(self.events.len() as u32 + 1, 0, kind));
    }
}
