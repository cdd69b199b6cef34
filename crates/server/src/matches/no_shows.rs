//! What is known of a player who has not sealed: whether they are offline, and whether they were ever heard.

use deepsix_protocol::{AbortCause, MatchId, PlayerId};
use deepsix_referee::{
    Referee,
    record::{Record, RecordKind},
};
use deepsix_rules::Seat;
use deepsix_store::Result;

use super::Matches;

impl Matches {
    /// For a socket that closes before its player's battle has started. No node sees it gone until this returns.
    pub async fn note_departure(&self, player: PlayerId, id: MatchId, silent_for_ms: i64) -> Result<()> {
        let now = self.clock.now();
        self.store.write().await?.note_departure(player, id, now, now - silent_for_ms).await
    }

    /// Whether the seat may leave for nothing, since the other has not shown up.
    pub(super) async fn is_stood_up(&self, id: MatchId, referee: &Referee, seat: Seat) -> Result<bool> {
        let Some(other) = referee.setup().people()[seat.other()].filter(|_| referee.is_kept_waiting(seat)) else {
            return Ok(false);
        };
        let mut offline_since = None;
        if !self.bus.is_online(other).await {
            let left_at = self.store.read().await?.attendance(other, id).await?.left_at;
            offline_since = Some(left_at.and_then(|time| self.clock.rebase(time)).unwrap_or(referee.waiting_since()));
        }
        Ok(referee.is_no_show(offline_since, self.clock.now()))
    }

    /// Adds to an abort which of those who were not ready had been silent all along.
    pub(super) async fn note_silence(&self, id: MatchId, referee: &Referee, records: &mut [Record]) -> Result<()> {
        if let [.., Record { kind: RecordKind::Ended(ending), .. }] = records
            && ending.cause == Some(AbortCause::NotReady)
            && referee.setup().terms.penalises_leaving
        {
            for seat in Seat::BOTH {
                ending.silent[seat] = ending.blamed[seat] && self.was_silent(id, referee, seat).await?;
            }
        }
        Ok(())
    }

    /// Whether no frame has come from the seat's player since the match began to wait for them.
    async fn was_silent(&self, id: MatchId, referee: &Referee, seat: Seat) -> Result<bool> {
        let since = referee.waiting_since();
        let Some(player) = referee.setup().people()[seat] else {
            return Ok(false);
        };
        if self.bus.has_heard(player, self.clock.now() - since).await {
            return Ok(false);
        }
        Ok(self.store.read().await?.attendance(player, id).await?.heard_at <= Some(since))
    }
}
