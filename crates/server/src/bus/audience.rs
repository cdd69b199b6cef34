//! Which topics have no listener on another node, so that their moves needn't be sent.
//!
//! Most matches have no spectators, and one player on the owner's own node. NATS is asked once about each topic, and a
//! node that starts to listen to one tells all the others. A wrong answer only loses notices, which heal.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::Topic;

/// Far more than a node's live matches have. The rest are of matches that it has lost or let go.
const MOST_TOPICS: usize = 200_000;

#[derive(Default)]
pub struct Audience {
    topics: HashMap<Topic, Listeners>,
    questions: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Listeners {
    /// There are some, or this question has yet to be answered.
    Perhaps(Question),
    None,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Question(u64);

#[derive(Debug, PartialEq, Eq)]
pub enum Advice {
    Send,
    SendAndAsk(Question),
    Skip,
}

impl Audience {
    pub fn advise(&mut self, topic: Topic) -> Advice {
        if self.topics.len() >= MOST_TOPICS {
            self.forget_all();
        }
        match self.topics.entry(topic) {
            Entry::Occupied(known) if *known.get() == Listeners::None => Advice::Skip,
            Entry::Occupied(_) => Advice::Send,
            Entry::Vacant(unknown) => {
                self.questions += 1;
                unknown.insert(Listeners::Perhaps(Question(self.questions)));
                Advice::SendAndAsk(Question(self.questions))
            }
        }
    }

    /// Takes the answer that nobody listens, unless the topic has been forgotten since it was asked for.
    pub fn note_nobody(&mut self, topic: Topic, question: Question) {
        if let Some(listeners) = self.topics.get_mut(&topic).filter(|known| **known == Listeners::Perhaps(question)) {
            *listeners = Listeners::None;
        }
    }

    pub fn forget(&mut self, topic: Topic) {
        self.topics.remove(&topic);
    }

    pub fn forget_all(&mut self) {
        self.topics.clear();
    }
}

#[cfg(test)]
mod tests {
    use deepsix_protocol::MatchId;

    use super::*;

    #[test]
    fn an_answer_from_before_a_listener_came_is_not_believed() {
        let mut audience = Audience::default();
        let topic = Topic::Spectators(MatchId::random());
        let Advice::SendAndAsk(first) = audience.advise(topic) else { panic!("it should ask") };
        audience.forget(topic);
        let Advice::SendAndAsk(second) = audience.advise(topic) else { panic!("it should ask again") };
        audience.note_nobody(topic, first);
        assert_eq!(audience.advise(topic), Advice::Send);
        audience.note_nobody(topic, second);
        assert_eq!(audience.advise(topic), Advice::Skip);
    }
}
