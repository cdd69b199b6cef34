//! Takes sockets in turn, a fixed few at a time, to be checked for a loss that nothing gave away.

use crate::bus::Topic;

/// A thousand a minute, by default.
const TOPICS_A_TURN: usize = 67;
/// So that a small server's few aren't checked at every turn.
const LEAST_TURNS_A_LAP: u32 = 15;

#[derive(Default)]
pub struct Rota {
    waiting: Vec<Topic>,
    turns_this_lap: u32,
}

impl Rota {
    /// `all` is asked at the start of a lap.
    pub fn next(&mut self, all: impl FnOnce() -> Vec<Topic>) -> Vec<Topic> {
        self.turns_this_lap = self.turns_this_lap.saturating_add(1);
        if self.waiting.is_empty() && self.turns_this_lap >= LEAST_TURNS_A_LAP {
            *self = Rota { waiting: all(), turns_this_lap: 0 };
        }
        self.waiting.split_off(self.waiting.len().saturating_sub(TOPICS_A_TURN))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use deepsix_protocol::PlayerId;

    use super::*;

    /// How many checks 300 turns make, and of how many topics.
    fn checks_among(sockets: usize) -> (usize, usize) {
        let topics: Vec<_> = (0..sockets).map(|_| Topic::Player(PlayerId::random())).collect();
        let mut rota = Rota::default();
        let checked: Vec<_> = (0..300).flat_map(|_| rota.next(|| topics.clone())).collect();
        (checked.len(), checked.into_iter().collect::<HashSet<_>>().len())
    }

    #[test]
    fn everyone_has_a_turn_and_ten_times_the_sockets_cost_no_more() {
        assert_eq!(checks_among(20), (400, 20));
        assert_eq!(checks_among(1_000), (19_067, 1_000));
        assert_eq!(checks_among(10_000), (19_112, 10_000));
    }
}
