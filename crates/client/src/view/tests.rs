use deepsix_protocol::{Mode, Player, Reveal};
use deepsix_rules::{Battle, Layout, Preset, Salt, Shot};
use rand::{SeedableRng, rngs::StdRng, seq::IteratorRandom};

use super::*;

/// A battle of random shots, and seat 0's view of it.
struct Game {
    battle: Battle,
    view: MatchView,
    reveal: [Reveal; 2],
    rng: StdRng,
}

impl Game {
    fn new(preset: Preset, seed: u64) -> Game {
        let rules = preset.rules();
        let id = MatchId::random();
        let mut rng = StdRng::seed_from_u64(seed);
        let layouts = [(); 2].map(|()| Layout::random(&rules, &mut rng).unwrap());
        let battle = Battle::new(rules.clone(), &layouts, Seat::Zero).unwrap();
        let reveal = layouts.map(|layout| Reveal::new(layout, Salt::random(&mut rng)));
        let players = [(); 2].map(|()| SeatedPlayer::new(Player::new(PlayerId::random(), "p".into(), true, false)));
        let viewer = players[0].player.id;
        let first = (!rules.shots.is_simultaneous()).then_some(Seat::Zero);
        let created = EventKind::new_created(Box::new(players), rules, Mode::Room, None, None, None, None);
        let view = MatchView::new(id, Some(viewer), Event::new(1, 0, created)).unwrap();
        assert_eq!(view.owed(), Some(Owed::Layout { seat: Seat::Zero }));

        let mut game = Game { battle, view, reveal: reveal.clone(), rng };
        for (seat, Reveal { layout, salt, .. }) in Seat::BOTH.into_iter().zip(reveal) {
            let commitment = Commitment::of(id.0, seat, &layout, &salt);
            game.push(EventKind::new_sealed(seat, commitment, (seat == Seat::Zero).then_some(layout), None));
        }
        game.push(EventKind::new_started(first, Next::new(game.battle.seats(), None)));
        game
    }

    fn push(&mut self, kind: EventKind) {
        self.view.apply(Event::new(self.view.seq() + 1, 0, kind)).unwrap();
    }

    fn play(&mut self) {
        while self.battle.outcome().is_none() {
            let seat = self.battle.seats_to_move().next().unwrap();
            let state = self.battle.seats()[seat];
            assert_eq!(self.view.owed().is_some(), seat == Seat::Zero);
            let squares = self.view.grid(seat.other()).open().squares().sample(&mut self.rng, state.shots.into());
            let shots: Vec<_> = squares.into_iter().map(Shot::cannon).collect();
            for event in self.battle.fire(seat, state.step, &shots).unwrap() {
                self.push(EventKind::from_battle(&event, None, [true, false]));
            }
            assert!(self.view.moved_at(seat, state.step));
            assert_eq!(self.view.grid(seat).open(), self.battle.open_squares(seat));
        }
    }

    fn end(&mut self) {
        let outcome = self.battle.outcome().unwrap();
        let reveal = Box::new(self.reveal.clone().map(Some));
        self.push(EventKind::new_ended(outcome.winner(), EndReason::of(outcome).0, None, reveal, None));
    }
}

#[test]
fn the_view_follows_a_battle_under_every_preset() {
    for (seed, &preset) in (0..).zip(Preset::ALL) {
        let mut game = Game::new(preset, seed);
        game.play();
        assert_eq!(game.view.grid(Seat::One).layout(), None);
        game.end();

        let loser = game.view.verify().unwrap().winner.map_or(Seat::Zero, Seat::other);
        let grid = game.view.grid(loser);
        let sunk: Board = Board::full(grid.size()).squares().filter(|&at| grid.cell(at) == Cell::Sunk).collect();
        assert_eq!((sunk, grid.afloat()), (game.reveal[loser].layout.ship_squares(), &[][..]), "{preset}");
        assert_eq!(game.view.owed(), None);
    }
}

#[test]
fn a_fleet_that_is_not_the_sealed_one_is_caught() {
    let mut game = Game::new(Preset::Quick7, 1);
    game.play();
    game.reveal[1].layout = game.reveal[0].layout.clone();
    game.end();
    assert!(matches!(game.view.verify(), Err(VerifyError::Broken { seq: 3, .. })));
}

#[test]
fn a_seen_event_is_skipped_and_a_gap_is_refused() {
    let mut view = Game::new(Preset::Quick7, 1).view;
    view.apply(view.events()[1].clone()).unwrap();
    assert!(view.apply(Event::new(6, 0, EventKind::Unknown)).is_err());
    view.apply(Event::new(5, 0, EventKind::Unknown)).unwrap();
    assert!(matches!((view.events().len(), view.owed()), (5, Some(Owed::Shots { step: 0, count: 1, .. }))));
}
