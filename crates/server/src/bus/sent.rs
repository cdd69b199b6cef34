//! The topics that a node has lately sent notices to.
//!
//! NATS may lose a notice without a sign. So nodes swap these lists through the store, and each checks those of its
//! sockets that are on them. An idle socket is on none.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Check, Hub, Topic};

/// A node that reads a list less often than this has missed some of it.
const ROUNDS_KEPT: u64 = 4;
const MOST_TOPICS: usize = 20_000;

#[derive(Serialize, Deserialize)]
pub struct Sent {
    round: u64,
    last_busy_round: u64,
    /// Apart, so that a flood of moves brings only the cheaper check.
    moves: Topics,
    other: Topics,
}

#[derive(Default, Serialize, Deserialize)]
struct Topics {
    latest_rounds: HashMap<Topic, u64>,
    last_overflow: u64,
}

impl Sent {
    pub fn new() -> Sent {
        Sent { round: 1, last_busy_round: 0, moves: Topics::default(), other: Topics::default() }
    }

    /// Notes a notice whose loss `check` would make up for.
    pub fn note(&mut self, topic: Topic, check: Check) {
        self.last_busy_round = self.round;
        let topics = match check {
            Check::Moves => &mut self.moves,
            Check::All => &mut self.other,
        };
        if topics.latest_rounds.len() >= MOST_TOPICS {
            // The others will check all their sockets, and so need no list.
            *topics = Topics { last_overflow: self.round, ..Topics::default() };
        }
        if topics.last_overflow != self.round {
            topics.latest_rounds.insert(topic, self.round);
        }
    }

    /// The list for the other nodes. `None` if it is as empty as the last.
    pub fn close_round(&mut self) -> Option<Vec<u8>> {
        let round = self.round;
        if round > self.last_busy_round + ROUNDS_KEPT {
            return None;
        }
        for topics in [&mut self.moves, &mut self.other] {
            topics.latest_rounds.retain(|_, latest| *latest + ROUNDS_KEPT > round);
        }
        let list = postcard::to_stdvec(self).expect("numbers and maps can be written");
        self.round += 1;
        Some(list)
    }
}

/// Has the hub check the sockets that another node has sent to since its round `seen`. Returns the list's round.
pub fn recheck_sent(hub: &Hub, list: &[u8], seen: u64) -> u64 {
    let Ok(sent) = postcard::from_bytes::<Sent>(list) else {
        hub.recheck_all(Check::All);
        return seen;
    };
    let has_missed_rounds = sent.round.saturating_sub(seen) > ROUNDS_KEPT;
    for (topics, check) in [(sent.moves, Check::Moves), (sent.other, Check::All)] {
        if has_missed_rounds || topics.last_overflow > seen {
            hub.recheck_all(check);
        }
        for (topic, _) in topics.latest_rounds.into_iter().filter(|&(_, latest)| latest > seen) {
            hub.recheck(topic, check);
        }
    }
    sent.round
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use deepsix_protocol::PlayerId;

    use super::*;
    use crate::{base::Clock, bus::Mailbox};

    fn topic() -> Topic {
        Topic::Player(PlayerId::random())
    }

    /// A hub with a socket on each of two topics.
    fn listening() -> (Arc<Hub>, [Topic; 2]) {
        let (hub, _) = Hub::new(1, Clock::system());
        let mailbox = Mailbox::new(PlayerId::random(), [0; 32], 1, 0);
        let topics = [topic(), topic()];
        assert!(topics.iter().all(|&topic| hub.add(topic, &mailbox, 1)));
        (hub, topics)
    }

    #[test]
    fn only_sockets_that_were_sent_something_are_checked_and_only_once() {
        let (hub, [one, other]) = listening();
        let mut sent = Sent::new();
        sent.note(one, Check::Moves);
        sent.note(topic(), Check::All);
        let seen = recheck_sent(&hub, &sent.close_round().unwrap(), 0);
        assert_eq!(hub.take_rechecks(), [(one, Check::Moves)].into());

        sent.note(other, Check::All);
        sent.note(other, Check::Moves);
        sent.close_round();
        recheck_sent(&hub, &sent.close_round().unwrap(), seen);
        assert_eq!(hub.take_rechecks(), [(other, Check::All)].into());
    }

    #[test]
    fn a_quiet_node_leaves_an_empty_list_and_is_not_taken_for_a_missed_one_later() {
        let (hub, [one, _]) = listening();
        let mut sent = Sent::new();
        sent.note(one, Check::All);
        let lists: Vec<_> = (0..100).filter_map(|_| sent.close_round()).collect();
        let seen = lists.iter().fold(0, |seen, list| recheck_sent(&hub, list, seen));
        assert_eq!((lists.len() as u64, hub.take_rechecks().len()), (ROUNDS_KEPT + 1, 1));
        assert!(sent.other.latest_rounds.is_empty());

        sent.note(one, Check::Moves);
        recheck_sent(&hub, &sent.close_round().unwrap(), seen);
        assert_eq!(hub.take_rechecks(), [(one, Check::Moves)].into());
    }

    #[test]
    fn a_list_that_is_full_late_or_unreadable_has_every_socket_checked() {
        let (hub, topics) = listening();
        let all = |check| topics.map(|topic| (topic, check)).into();
        let mut sent = Sent::new();
        (0..=MOST_TOPICS).for_each(|_| sent.note(topic(), Check::Moves));
        let seen = recheck_sent(&hub, &sent.close_round().unwrap(), 0);
        assert_eq!(hub.take_rechecks(), all(Check::Moves));

        let lists = (0..=ROUNDS_KEPT).map(|_| {
            sent.note(topic(), Check::All);
            sent.close_round().unwrap()
        });
        let lists: Vec<_> = lists.collect();
        for list in [lists.last().unwrap(), &b"?"[..]] {
            recheck_sent(&hub, list, seen);
            assert_eq!(hub.take_rechecks(), all(Check::All));
        }
    }
}
