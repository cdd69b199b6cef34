//! A battle's moves, each with what its shooter knew just before.

use deepsix_protocol::{Event, EventKind};
use deepsix_rules::{Rules, Seat, Square, Strike};

use crate::Sight;

pub struct PastMove<'a> {
    pub seq: u32,
    pub seat: Seat,
    pub sight: Sight,
    pub act: Act<'a>,
}

#[derive(Clone, Copy)]
pub enum Act<'a> {
    Fire(&'a Strike),
    /// The seat's mine fired back, which was not the seat's choice.
    MineReply(&'a Strike),
    /// Its shots land in a later [`Act::Fire`].
    Lock,
    Scan(Square),
}

/// What both seats know, as a battle's events are read in order.
pub struct Sights([Sight; 2]);

impl Sights {
    pub fn new(rules: &Rules) -> Sights {
        Sights(Seat::BOTH.map(|seat| Sight::new(rules.clone(), seat)))
    }

    /// Takes in the next event, and gives the moves in it.
    pub fn read<'a>(&mut self, event: &'a Event) -> Vec<PastMove<'a>> {
        let mut before = self.0.clone();
        self.0.iter_mut().for_each(|sight| sight.observe(&event.kind));
        let past = |seat, sight: &Sight, act| PastMove { seq: event.seq, seat, sight: sight.clone(), act };
        match event.kind {
            EventKind::Locked { seat, .. } => vec![past(seat, &before[seat], Act::Lock)],
            EventKind::Scanned { seat, at, .. } => vec![past(seat, &before[seat], Act::Scan(at))],
            EventKind::Fired { ref strikes, .. } => {
                let landing = |strike: &'a Strike| {
                    let act = if strike.is_mine_reply() { Act::MineReply(strike) } else { Act::Fire(strike) };
                    let landed = past(strike.seat, &before[strike.seat], act);
                    before[strike.seat].note_strike(strike);
                    landed
                };
                strikes.iter().map(landing).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn moves<'a>(rules: &Rules, events: &'a [Event]) -> impl Iterator<Item = PastMove<'a>> + use<'a> {
    let mut sights = Sights::new(rules);
    events.iter().flat_map(move |event| sights.read(event))
}
