//! Tells a socket of each of its player's challenges once, and once of its end.

use deepsix_protocol::{Challenge, ChallengeId, ChallengeOutcome, MatchId, ServerMessage};

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};

impl Session {
    pub async fn push_challenge(
        &mut self,
        connection: &mut Connection,
        challenge: Challenge,
    ) -> Result<(), Disconnect> {
        if self.challenges.contains(&challenge.id) {
            return Ok(());
        }
        self.challenges.push(challenge.id);
        let is_own = challenge.from.id == self.mailbox.player;
        let message = if is_own { ServerMessage::new_challenge_sent } else { ServerMessage::new_challenged };
        connection.push(&message(Box::new(challenge))).await
    }

    pub async fn push_closed(
        &mut self,
        connection: &mut Connection,
        id: ChallengeId,
        outcome: Option<ChallengeOutcome>,
        match_id: Option<MatchId>,
    ) -> Result<(), Disconnect> {
        if !self.challenges.contains(&id) {
            return Ok(());
        }
        self.challenges.retain(|told| *told != id);
        connection.push(&ServerMessage::new_challenge_closed(id, outcome, match_id)).await
    }

    pub async fn reread_challenges(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        let standing = self.services.lobby.challenges_of(self.mailbox.player).await?;
        for told in self.challenges.clone() {
            if standing.iter().all(|challenge| challenge.id != told) {
                self.push_closed(connection, told, None, None).await?;
            }
        }
        for challenge in standing {
            self.push_challenge(connection, challenge).await?;
        }
        Ok(())
    }
}
