//! Offering, accepting and withdrawing a rematch.

use deepsix_protocol::{MatchId, Mode, PlayerId, UnixMs};
use deepsix_referee::{MatchLog, MatchRefusal, Setup, time::MINUTE, view::seat_of};
use deepsix_rules::Seat;
use deepsix_store::Offer;

use super::Lobby;
use crate::{
    base::{
        Clock, Refusal, Result,
        limits::{Address, Share},
    },
    bus::{OfferState, distinct},
    matches::{
        LockedPlayers, MatchEnds, check_free,
        notices::{announce_lapsed, announce_offer},
        toss,
    },
};

const OFFER_LASTS_MS: i64 = 2 * MINUTE;

/// The stored expiry up to which offers have had their time.
pub fn offers_expired_by(clock: &Clock) -> UnixMs {
    clock.ago(OFFER_LASTS_MS) + OFFER_LASTS_MS
}

impl Lobby {
    /// Returns the new match once there is one.
    pub async fn offer_rematch(&self, player: PlayerId, from: Address, id: MatchId) -> Result<Option<MatchId>> {
        let (MatchEnds { log, people }, seat) = self.ended_match(player, id).await?;
        let setup = rematch_setup(id, &log).ok_or(Refusal::NoSuchMatch)?;
        self.layouts.charge_for_rematch(&setup.rules, from)?;
        let players: Vec<_> = distinct(people).collect();
        let mut locked = LockedPlayers::of(&self.store, &players).await?;
        if let Some(rematch) = locked.transaction.rematch_of(id).await? {
            return Ok(Some(rematch));
        }
        if locked.states.len() < players.len() {
            return Err(Refusal::OpponentDeleted.into());
        }
        let opponent = people[seat.other()].filter(|&opponent| opponent != player);
        if let Some(opponent) = opponent
            && locked.transaction.are_blocked([player, opponent]).await?
        {
            return Err(Refusal::Blocked.into());
        }
        let mut parked_for = Vec::new();
        for state in &locked.states {
            if setup.terms.pace.days.is_some() && locked.transaction.has_parked(state.player.id, id).await? {
                parked_for.push(state.player.id);
            } else {
                check_free(state)?;
            }
        }
        // The computer, or the same player in the other seat, accepts at once.
        let Some(opponent) = opponent else {
            return Ok(Some(self.matches.start(locked, setup, &[], Share::of(from)).await?));
        };
        let now = self.clock.now();
        let expired_by = offers_expired_by(&self.clock);
        match locked.transaction.take_offer(id).await? {
            // Rolling back leaves the first offer as it was.
            Some(own) if own.expires > expired_by && own.from == player => Ok(None),
            Some(theirs) if theirs.expires > expired_by => {
                let rematch = self.matches.start_parked_for(&parked_for, locked, setup, &[], Share::of(from)).await?;
                announce_offer(&self.bus, &theirs, OfferState::Accepted);
                Ok(Some(rematch))
            }
            lapsed => {
                let offer = Offer { match_id: id, from: player, seat, to: opponent, expires: now + OFFER_LASTS_MS };
                locked.transaction.add_offer(&offer, now).await?;
                locked.transaction.commit().await?;
                announce_lapsed(&self.bus, lapsed.as_slice());
                announce_offer(&self.bus, &offer, OfferState::Made);
                Ok(None)
            }
        }
    }

    pub async fn cancel_rematch(&self, player: PlayerId, id: MatchId) -> Result<()> {
        self.ended_match(player, id).await?;
        let withdrawn = self.store.write().await?.take_offer(id).await?;
        announce_lapsed(&self.bus, withdrawn.as_slice());
        Ok(())
    }

    /// The standing offers made by or to the player.
    pub async fn offers_of(&self, player: PlayerId) -> Result<Vec<Offer>> {
        Ok(self.store.read().await?.offers_of(&[player], offers_expired_by(&self.clock)).await?)
    }

    /// What became of an offer that is gone.
    pub async fn fate_of_offer(&self, id: MatchId) -> Result<OfferState> {
        let rematch = self.matches.rematch_of(id).await?;
        Ok(if rematch.is_some() { OfferState::Accepted } else { OfferState::Withdrawn })
    }

    pub async fn withdraw_expired_offers(&self) -> Result<()> {
        let lapsed = self.store.write().await?.take_expired_offers(offers_expired_by(&self.clock)).await?;
        announce_lapsed(&self.bus, &lapsed);
        Ok(())
    }

    /// The match, and the player's seat in it.
    async fn ended_match(&self, player: PlayerId, id: MatchId) -> Result<(MatchEnds, Seat)> {
        let read = self.matches.ends_of(id).await?;
        let seat = seat_of(player, read.people).ok_or(MatchRefusal::NotAPlayer)?;
        if read.log.ended { Ok((read, seat)) } else { Err(Refusal::MatchNotEnded.into()) }
    }
}

/// The same seats, rules and days, unrated, opened by the other side if either had opened.
fn rematch_setup(id: MatchId, log: &MatchLog) -> Option<Setup> {
    let earlier = log.setup()?;
    let mode = if earlier.shares_a_device() { Mode::Local } else { Mode::Rematch };
    let first = log.opener().map_or_else(toss, Seat::other);
    let setup = Setup::new(earlier.occupants, earlier.rules.clone(), mode, first).at_leisure(earlier.terms.pace.days);
    Some(Setup { rematch_of: Some(id), ..setup })
}
