//! Reading back what a review needs.

use deepsix_protocol::{Event, MatchId, PlayerId, UnixMs};
use deepsix_referee::{
    record::RecordKind,
    view::{Viewer, seat_of},
};
use deepsix_rules::{Layout, Rules, Seat};
use deepsix_store::{Connection, PastMatch};

use crate::{
    base::{Refusal, Result},
    matches::decode,
};

/// Of all rule sets, so that a player of several still has enough layouts in each.
const MATCHES_SEARCHED: u32 = 60;

pub struct EndedBattle {
    pub id: MatchId,
    pub ended: UnixMs,
    /// By seat, with `None` for the computer.
    pub people: [Option<PlayerId>; 2],
    pub rules: Rules,
    /// As a spectator sees them, without the players' names.
    pub events: Vec<Event>,
    /// Set if the battle started.
    pub layouts: Option<[Layout; 2]>,
}

impl EndedBattle {
    pub async fn read(connection: &mut Connection, id: MatchId) -> Result<EndedBattle> {
        let stored = connection.stored_match(id).await?.ok_or(Refusal::NoSuchMatch)?;
        let log = decode(&stored).map_err(|_| Refusal::NewerMatch)?;
        let (setup, last) =
            log.setup().zip(log.records.last()).filter(|_| log.is_whole()).ok_or(Refusal::Unreviewable)?;
        Ok(EndedBattle {
            id,
            ended: last.time,
            people: stored.people,
            rules: setup.rules.clone(),
            events: log.events_after(0, Viewer::SPECTATOR, &[]),
            layouts: log.reveal().map(|reveal| reveal.map(|secret| secret.layout)),
        })
    }

    /// The layouts that the seat's player used before this battle, on such a grid and with such a fleet, newest first.
    pub async fn earlier_layouts(&self, connection: &mut Connection, seat: Seat, most: usize) -> Result<Vec<Layout>> {
        let Some(player) = self.people[seat] else { return Ok(Vec::new()) };
        let past = connection.history(player, false, Some((self.ended, self.id)), MATCHES_SEARCHED).await?;
        Ok(past.iter().filter_map(|past| layout_in(past, player, &self.rules)).take(most).collect())
    }
}

fn layout_in(past: &PastMatch, player: PlayerId, rules: &Rules) -> Option<Layout> {
    let ends = past.ends().ok()?;
    let setup = ends.setup().filter(|setup| (setup.rules.grid, &setup.rules.fleet) == (rules.grid, &rules.fleet))?;
    let seat = seat_of(player, setup.people())?;
    let RecordKind::Ended(ending) = &ends.records.last()?.kind else { return None };
    Some(ending.reveal.as_ref()?[seat].layout.clone())
}
