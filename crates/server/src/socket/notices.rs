//! Turns notices into messages, skipping what the client has had and fetching what it has missed.

use deepsix_protocol::{MatchId, ServerMessage};
use deepsix_rules::Seat;

use super::{
    session::Session,
    wire::{End, Wire},
};
use crate::bus::{Notice, OfferState};

impl Session {
    pub async fn pass_on(&mut self, wire: &mut Wire, notice: &Notice) -> Result<(), End> {
        let Notice::Events { match_id, people, first, last, ended, ref frame } = *notice else {
            return Box::pin(self.pass_on_other(wire, notice)).await;
        };
        let Some(sent) = self.sent_of(match_id, people) else {
            return Ok(());
        };
        if last <= sent {
            return Ok(());
        }
        if first != sent + 1 {
            return Box::pin(self.catch_up(wire, match_id)).await;
        }
        wire.write_frame(frame.clone()).await?;
        self.note_sent(match_id, people, last, ended);
        if sent == 0 { Box::pin(self.push_presence(wire, match_id)).await } else { Ok(()) }
    }

    async fn pass_on_other(&mut self, wire: &mut Wire, notice: &Notice) -> Result<(), End> {
        match notice {
            Notice::Latest { match_id, seq } => {
                let is_news = Some(*match_id) != self.ended_before_hello;
                let is_behind = self.follow(*match_id).map_or(is_news, |follow| follow.sent < *seq);
                if is_behind { self.catch_up(wire, *match_id).await } else { Ok(()) }
            }
            Notice::Presence { match_id } => self.push_presence(wire, *match_id).await,
            Notice::Activity { version, activity } if *version > self.activity_version => {
                self.activity_version = *version;
                wire.push(&ServerMessage::new_activity(activity.clone())).await
            }
            Notice::Offer { match_id, seat, state } => self.push_offer(wire, (*match_id, *seat), *state).await,
            // The notice may be older than what was sent, so only a fresh read decides.
            Notice::Offers(stored)
                if stored.len() != self.offers.len() || stored.iter().any(|offer| !self.offers.contains(offer)) =>
            {
                self.reread_offers(wire).await
            }
            Notice::Said(frame) => wire.write_frame(frame.clone()).await,
            Notice::Revoked(tokens) if tokens.as_ref().is_none_or(|tokens| tokens.contains(&self.outbox.token)) => {
                Err(End::REVOKED)
            }
            _ => Ok(()),
        }
    }

    pub async fn reread_offers(&mut self, wire: &mut Wire) -> Result<(), End> {
        let stored = self.node.store.read().await?.offers_of(&[self.outbox.player], self.node.now()).await?;
        let stored: Vec<_> = stored.iter().map(|offer| (offer.match_id, offer.seat)).collect();
        for offer in self.offers.clone().into_iter().filter(|offer| !stored.contains(offer)) {
            let accepted = self.node.store.read().await?.rematch_of(offer.0).await?.is_some();
            self.push_offer(wire, offer, if accepted { OfferState::Accepted } else { OfferState::Withdrawn }).await?;
        }
        for offer in stored {
            self.push_offer(wire, offer, OfferState::Made).await?;
        }
        Ok(())
    }

    async fn push_offer(&mut self, wire: &mut Wire, offer: (MatchId, Seat), state: OfferState) -> Result<(), End> {
        let was_told = self.offers.contains(&offer);
        self.offers.retain(|known| *known != offer);
        self.offers.extend((state == OfferState::Made).then_some(offer));
        match (state, was_told) {
            (OfferState::Made, false) => wire.push(&ServerMessage::new_rematch_offered(offer.0, offer.1)).await,
            (OfferState::Withdrawn, true) => wire.push(&ServerMessage::new_rematch_withdrawn(offer.0, offer.1)).await,
            _ => Ok(()),
        }
    }
}
