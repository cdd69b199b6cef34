//! Turns notices into messages, skipping what the client has had and fetching what it has missed.

use deepsix_protocol::{Challenge, MatchId, ServerMessage, UnixMs};
use deepsix_rules::Seat;
use deepsix_store::SiteStatus;

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::bus::{Notice, OfferState, TournamentEntry};

fn differ<T: PartialEq>(stored: &[T], told: &[T]) -> bool {
    stored.len() != told.len() || stored.iter().any(|each| !told.contains(each))
}

impl Session {
    pub async fn pass_on(&mut self, connection: &mut Connection, notice: &Notice) -> Result<(), Disconnect> {
        let Notice::Events { match_id, people, first, last, started, ended, ref frame } = *notice else {
            return Box::pin(self.pass_on_other(connection, notice)).await;
        };
        let Some(sent) = self.sent_of(match_id, people) else {
            return Ok(());
        };
        if last <= sent {
            return Ok(());
        }
        if first != sent + 1 {
            return Box::pin(self.catch_up(connection, match_id)).await;
        }
        connection.write_frame(frame.clone()).await?;
        self.note_sent(match_id, people, last, started, ended);
        if sent == 0 { Box::pin(self.push_presence(connection, match_id)).await } else { Ok(()) }
    }

    async fn pass_on_other(&mut self, connection: &mut Connection, notice: &Notice) -> Result<(), Disconnect> {
        match notice {
            Notice::Latest { match_id, seq } => self.learn_of(connection, *match_id, *seq).await,
            Notice::Live(live) => self.compare_live(connection, live).await,
            Notice::Parked { match_id } => {
                self.set_aside(*match_id);
                Ok(())
            }
            Notice::Presence { match_id } => self.push_presence(connection, *match_id).await,
            Notice::Activity { version, activity } if *version > self.activity_version => {
                self.activity_version = *version;
                self.note_activity(activity.as_ref());
                connection.push(&ServerMessage::new_activity(activity.clone())).await
            }
            Notice::Offer { match_id, seat, state } => self.push_offer(connection, (*match_id, *seat), *state).await,
            // The notice may be older than what was sent, so only a fresh read decides.
            Notice::Offers(stored) if differ(stored, &self.offers) => self.reread_offers(connection).await,
            Notice::Rematch { match_id, rematch } => self.push_rematch(connection, *match_id, *rematch).await,
            Notice::Unseen(newest) => self.push_unseen(connection, *newest).await,
            Notice::Site => self.push_site_status(connection).await,
            Notice::Said { match_id, frame } if self.hears_of(*match_id).await? => {
                connection.write_frame(frame.clone()).await
            }
            Notice::Challenge(challenge) => self.push_challenge(connection, Challenge::clone(challenge)).await,
            Notice::ChallengeClosed { id, outcome, match_id } => {
                self.push_closed(connection, *id, Some(*outcome), *match_id).await
            }
            Notice::Challenges(stored) if differ(stored, &self.challenges) => self.reread_challenges(connection).await,
            Notice::Entry(entry) => self.push_entry(connection, TournamentEntry::clone(entry)).await,
            Notice::Entries(stored) if differ(stored, &self.current_entries()) => self.reread_entries(connection).await,
            Notice::Revoked(tokens) if tokens.as_ref().is_none_or(|tokens| tokens.contains(&self.mailbox.token)) => {
                Err(Disconnect::REVOKED)
            }
            _ => Ok(()),
        }
    }

    /// Catches up with a match that the store holds up to `seq`, if this socket should have been told that much.
    pub async fn learn_of(&mut self, connection: &mut Connection, id: MatchId, seq: u32) -> Result<(), Disconnect> {
        let is_behind = match self.open_match(id).map(|open| open.sent) {
            Some(sent) => sent < seq,
            None if Some(id) == self.ended_before_hello || self.rematch_watches.contains(id) => false,
            None => self.hears_of(id).await?,
        };
        if !is_behind {
            return Ok(());
        }
        self.services.bus.remind_others(self.mailbox.player, id).await;
        self.catch_up(connection, id).await
    }

    pub async fn push_unseen(&mut self, connection: &mut Connection, newest: UnixMs) -> Result<(), Disconnect> {
        if newest <= self.notices_told_until {
            return Ok(());
        }
        for (time, message) in
            self.services.accounts.unseen_notices(self.mailbox.player, self.notices_told_until).await?
        {
            self.notices_told_until = time;
            connection.push(&message).await?;
        }
        Ok(())
    }

    pub async fn push_site_status(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        let SiteStatus { announcement, paused, .. } = self.services.bus.site_status();
        let status = (announcement.as_ref().map(|announcement| announcement.time), paused);
        if std::mem::replace(&mut self.site_told, status) == status {
            return Ok(());
        }
        connection.push(&ServerMessage::new_site(announcement, paused)).await
    }

    async fn push_rematch(
        &mut self,
        connection: &mut Connection,
        id: MatchId,
        rematch: MatchId,
    ) -> Result<(), Disconnect> {
        // The notice of the match's end may be late or lost.
        if self.open_match(id).is_some() {
            self.catch_up(connection, id).await?;
        }
        if self.rematch_watches.take(id).is_none() {
            return Ok(());
        }
        connection.push(&ServerMessage::new_rematch_started(id, rematch)).await
    }

    pub async fn reread_offers(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        let stored = self.services.lobby.offers_of(self.mailbox.player).await?;
        let stored: Vec<_> = stored.iter().map(|offer| (offer.match_id, offer.seat)).collect();
        for offer in self.offers.clone().into_iter().filter(|offer| !stored.contains(offer)) {
            let state = self.services.lobby.fate_of_offer(offer.0).await?;
            self.push_offer(connection, offer, state).await?;
        }
        for offer in stored {
            self.push_offer(connection, offer, OfferState::Made).await?;
        }
        Ok(())
    }

    async fn push_offer(
        &mut self,
        connection: &mut Connection,
        offer: (MatchId, Seat),
        state: OfferState,
    ) -> Result<(), Disconnect> {
        let was_told = self.offers.contains(&offer);
        self.offers.retain(|known| *known != offer);
        self.offers.extend((state == OfferState::Made).then_some(offer));
        let message = match (state, was_told) {
            (OfferState::Made, false) => ServerMessage::new_rematch_offered(offer.0, offer.1),
            (OfferState::Withdrawn, true) => ServerMessage::new_rematch_withdrawn(offer.0, offer.1),
            _ => return Ok(()),
        };
        if self.hears_of(offer.0).await? { connection.push(&message).await } else { Ok(()) }
    }
}
