//! Ending live matches with no winner and no change of rating.

use deepsix_protocol::{LogAction, MatchId, PlayerId};
use deepsix_store::Transaction;

use super::{Attribution, Error, Moderation, Result, authority::Action};
use crate::{base::Refusal, matches::abort_unfolded};

const MATCHES_LISTED_AT_A_TIME: u32 = 1000;

impl Moderation {
    pub async fn abort_match(&self, by: &Attribution, id: MatchId) -> Result<()> {
        let mut action = self.begin(by, LogAction::Abort).await?;
        let location = action.transaction.locate_match(id).await?.ok_or(Refusal::NoMatchWithId(id))?;
        check_may_abort(&mut action, location.people).await?;
        action.match_id = Some(id);
        if self.abort_in(action.log().await?, id).await? { Ok(()) } else { Err(Refusal::AlreadyEnded(id).into()) }
    }

    /// For a player who is to be deleted. It aborts none unless it may abort all.
    pub(super) async fn abort_matches_of(&self, by: &Attribution, player: PlayerId) -> Result<()> {
        let mut trial = self.begin(by, LogAction::Delete).await?;
        trial.lock_player(player).await?;
        let live = trial.transaction.live_matches_of(player).await?;
        for each in &live {
            check_may_abort(&mut trial, each.people).await?;
        }
        drop(trial);
        for each in live {
            match self.abort_match(by, each.id).await {
                Err(Error::Refused(Refusal::AlreadyEnded(_))) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Aborts every live rated match, since one that a restore has revived may have had another result.
    /// Returns how many there were.
    pub async fn abort_rated_matches(&self, by: &Attribution) -> Result<u64> {
        self.begin(by, LogAction::Restored).await?.commit().await?;
        let mut aborted = 0;
        let mut after = None;
        loop {
            let live = self.store.read().await?.live_rated_matches(after, MATCHES_LISTED_AT_A_TIME).await?;
            after = match live.last() {
                Some(&last) => Some(last),
                None => return Ok(aborted),
            };
            for id in live {
                aborted += u64::from(self.abort_in(self.store.begin().await?, id).await?);
            }
        }
    }

    /// Has every server tell the match's viewers. False if it is not live, and then the transaction is rolled back.
    async fn abort_in(&self, transaction: Transaction, id: MatchId) -> Result<bool> {
        let outcome = abort_unfolded(transaction, id, None, self.clock.now()).await;
        let aborted = outcome.map_err(|failure| Error::NotAborted(format!("{id}: {failure}")))?;
        // Even if it had ended: an earlier try may have stopped between these two commits.
        self.store.write().await?.raise_revision().await?;
        Ok(aborted)
    }
}

async fn check_may_abort(action: &mut Action<'_>, people: [Option<PlayerId>; 2]) -> Result<()> {
    action.check_is_not_among(people)?;
    for player in people.into_iter().flatten() {
        if let Some(account) = action.transaction.account(player).await? {
            action.check_outranks(&account)?;
        }
    }
    Ok(())
}
