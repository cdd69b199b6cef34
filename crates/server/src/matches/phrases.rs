use deepsix_protocol::{PlayerId, ServerMessage, command::Say};
use deepsix_referee::{MatchRefusal, view::seat_of};
use deepsix_store::Store;
use derive_new::new;

use crate::{
    base::{Refusal, Result, limits::RateLimit},
    bus::{Bus, Notice},
};

/// What the players of a match say to each other. None of it is stored.
#[derive(Clone, new)]
pub struct Phrases {
    store: Store,
    bus: Bus,
    rate: RateLimit<PlayerId>,
}

impl Phrases {
    pub async fn say(&self, player: PlayerId, say: Say) -> Result<()> {
        self.rate.check(player)?;
        let mut connection = self.store.read().await?;
        let mut listeners = connection.locate_match(say.match_id).await?.ok_or(Refusal::NoSuchMatch)?.people;
        let seat = seat_of(player, listeners).ok_or(MatchRefusal::NotAPlayer)?;
        if let Some(opponent) = listeners[seat.other()]
            && connection.are_blocked([player, opponent]).await?
        {
            listeners[seat.other()] = None;
        }
        let said = ServerMessage::new_said(say.match_id, seat, say.phrase);
        self.bus.publish_to_players(listeners, Notice::Said { match_id: say.match_id, frame: (&said).into() });
        Ok(())
    }
}
