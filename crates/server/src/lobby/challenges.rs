//! Asking a named player for a match, and their answer.

use std::cmp::Reverse;

use deepsix_protocol::{
    Challenge, ChallengeId, ChallengeOutcome, Days, MatchId, Mode, Player, PlayerId, command::ChallengePlayer,
};
use deepsix_referee::{
    Occupant, Setup,
    time::{DAY, MINUTE},
};
use deepsix_store::{Activity, Connection, Decline, PlayerState, StoredChallenge, StoredRules};

use super::{Lifetime, Lobby};
use crate::{
    accounts::check_challenger,
    base::{
        Refusal, Result,
        limits::{Address, Share},
    },
    bus::Notice,
    matches::{
        LockedPlayers, check_free,
        notices::{announce_cancelled_by, announce_closed},
        toss,
    },
};

const LIFETIME: Lifetime = Lifetime { without_days_ms: 2 * MINUTE };
const EXPIRED_AT_A_TIME: u32 = 1000;
const LONGEST_COOLDOWN_MS: i64 = DAY;
/// Longer than any cooldown, so that the next decline can double it.
pub const DECLINES_COUNT_FOR_MS: i64 = 2 * LONGEST_COOLDOWN_MS;

/// `None` if its rules are damaged, or one of its players is not among `players`.
fn shown<'a>(challenge: &StoredChallenge, players: impl Iterator<Item = &'a Player> + Clone) -> Option<Challenge> {
    let [from, to] = challenge.players().map(|id| players.clone().find(|player| player.id == id).cloned());
    Some(Challenge::new(challenge.id, from?, to?, challenge.rules.read().ok()?, challenge.days, challenge.expires))
}

impl Lobby {
    pub async fn challenge(&self, caller: PlayerId, from: Address, request: ChallengePlayer) -> Result<ChallengeId> {
        self.challenge_rates.to_anyone.check(caller)?;
        let days = request.days.map(Days::get);
        let rules = self.layouts.resolve_with_days(request.rules, days, from).await?;
        if request.player == caller {
            return Err(Refusal::PlayerIsCaller.into());
        }
        let now = self.clock.now();
        let challenge = StoredChallenge {
            id: ChallengeId::random(),
            from: caller,
            to: request.player,
            rules: StoredRules::of(&rules),
            days,
            expires: LIFETIME.ends(now, days),
        };
        let mut locked = LockedPlayers::of(&self.store, &challenge.players()).await?;
        let challenger = locked.state_of(caller).ok_or(Refusal::CallerDeleted)?.player.clone();
        let transaction = &mut locked.transaction;
        check_challenger(transaction, &challenger, challenge.to).await?;
        let standing = self.standing_challenges(transaction, &challenge.players()).await?;
        let is_the_same = |other: &&StoredChallenge| {
            (other.players(), &other.rules, other.days) == (challenge.players(), &challenge.rules, days)
        };
        if let Some(same) = standing.iter().find(is_the_same) {
            return Ok(same.id);
        }
        let most = self.settings.challenges_per_player.get();
        if standing.iter().filter(|other| other.from == caller).count() >= most as usize {
            return Err(Refusal::TooManyChallenges(most).into());
        }
        if let Some(decline) = transaction.decline(challenge.to, caller).await? {
            self.check_cooldown_after(decline)?;
        }
        self.challenge_rates.to_one_player.check(challenge.players())?;
        let mut crowded_out = Vec::new();
        if let Some(id) = self.first_to_give_way(&standing, challenge.to) {
            crowded_out = transaction.take_challenges_of(challenge.to, |other| other.id == id).await?;
        }
        transaction.forget_decline(caller, challenge.to).await?;
        transaction.add_challenge(&challenge, now).await?;
        locked.transaction.commit().await?;
        crowded_out.iter().for_each(|other| announce_closed(&self.bus, other, ChallengeOutcome::Expired, None));
        if let Some(shown) = shown(&challenge, locked.states.iter().map(|state| &state.player)) {
            self.bus.publish_to_players(challenge.players().map(Some), Notice::Challenge(Box::new(shown)));
        }
        Ok(challenge.id)
    }

    /// If the player has no room for another to answer, the oldest of whoever has sent them the most. Refusing the new
    /// one would let a few strangers shut out everyone else.
    fn first_to_give_way(&self, standing: &[StoredChallenge], player: PlayerId) -> Option<ChallengeId> {
        let to_answer: Vec<_> = standing.iter().filter(|challenge| challenge.to == player).collect();
        if to_answer.len() < self.settings.challenges_to_player.get() as usize {
            return None;
        }
        let sent_by = |challenger| to_answer.iter().filter(|challenge| challenge.from == challenger).count();
        to_answer.iter().min_by_key(|challenge| Reverse(sent_by(challenge.from))).map(|challenge| challenge.id)
    }

    fn check_cooldown_after(&self, Decline { time, times }: Decline) -> Result<()> {
        let doubled = self.settings.decline_cooldown_ms.saturating_mul(2_i64.saturating_pow(times.saturating_sub(1)));
        // One whose age can't be known is forgiven.
        let ends = self.clock.rebase(time).map_or(0, |time| time + doubled.min(LONGEST_COOLDOWN_MS));
        match ends - self.clock.now() {
            ..=0 => Ok(()),
            wait_ms => Err(Refusal::RecentlyDeclined { wait_ms: wait_ms as u64 }.into()),
        }
    }

    pub async fn accept_challenge(&self, caller: PlayerId, from: Address, id: ChallengeId) -> Result<MatchId> {
        let (mut locked, challenge) = self.lock_challenge(id, |challenge| challenge.to == caller).await?;
        // Were the one that crosses it left, both could be accepted.
        let crosses =
            |other: &StoredChallenge| other.to == challenge.from && other.days.is_some() == challenge.days.is_some();
        let mut taken = locked.transaction.take_challenges_of(caller, |other| other.id == id || crosses(other)).await?;
        taken.extract_if(.., |other| other.id == id).next().ok_or(Refusal::NoSuchChallenge)?;

        let players = challenge.players();
        let parked_for = if challenge.days.is_some() { players.as_slice() } else { &[] };
        if parked_for.is_empty() {
            let not_searching = |state: &&_| !matches!(state, PlayerState { activity: Some(Activity::Queue(_)), .. });
            locked.states.iter().filter(not_searching).try_for_each(check_free)?;
        }
        let setup = Setup::new(players.map(Occupant::Person), challenge.rules.read()?, Mode::Challenge, toss());
        let setup = setup.at_leisure(challenge.days);
        let started = self.matches.start_parked_for(parked_for, locked, setup, &[], Share::of(from)).await?;
        announce_closed(&self.bus, &challenge, ChallengeOutcome::Accepted, Some(started));
        announce_cancelled_by(&self.bus, caller, &taken);
        Ok(started)
    }

    /// Withdraws the caller's own, or declines all of that challenger's.
    pub async fn cancel_challenge(&self, caller: PlayerId, id: ChallengeId) -> Result<()> {
        let (LockedPlayers { mut transaction, .. }, challenge) =
            self.lock_challenge(id, |challenge| challenge.involves(caller)).await?;
        let declines = challenge.to == caller;
        let is_meant = |other: &StoredChallenge| other.id == id || (declines && other.from == challenge.from);
        let taken = transaction.take_challenges_of(caller, is_meant).await?;
        taken.iter().find(|other| other.id == id).ok_or(Refusal::NoSuchChallenge)?;
        if declines {
            let forgotten = self.clock.ago(DECLINES_COUNT_FOR_MS);
            transaction.add_decline(caller, challenge.from, self.clock.now(), forgotten).await?;
        }
        transaction.commit().await?;
        announce_cancelled_by(&self.bus, caller, &taken);
        Ok(())
    }

    /// Locks the players of a challenge that the caller may answer. It may have closed while they were being locked.
    async fn lock_challenge(
        &self,
        id: ChallengeId,
        is_the_callers: impl FnOnce(&StoredChallenge) -> bool,
    ) -> Result<(LockedPlayers, StoredChallenge)> {
        let challenge = self.store.read().await?.challenge(id).await?;
        let challenge = challenge.filter(|challenge| self.stands(challenge) && is_the_callers(challenge));
        let challenge = challenge.ok_or(Refusal::NoSuchChallenge)?;
        Ok((LockedPlayers::of(&self.store, &challenge.players()).await?, challenge))
    }

    /// The standing challenges made by or to the player, oldest first.
    pub async fn challenges_of(&self, player: PlayerId) -> Result<Vec<Challenge>> {
        let mut connection = self.store.read().await?;
        let standing = self.standing_challenges(&mut connection, &[player]).await?;
        if standing.is_empty() {
            return Ok(Vec::new());
        }
        let players = connection.players(standing.iter().flat_map(StoredChallenge::players)).await?;
        Ok(standing.iter().filter_map(|challenge| shown(challenge, players.iter())).collect())
    }

    pub async fn close_expired_challenges(&self) -> Result<()> {
        let expiry = LIFETIME.expiry(&self.clock);
        for challenge in self.store.write().await?.take_expired_challenges(expiry, EXPIRED_AT_A_TIME).await? {
            announce_closed(&self.bus, &challenge, ChallengeOutcome::Expired, None);
        }
        Ok(())
    }

    async fn standing_challenges(&self, connection: &mut Connection, of: &[PlayerId]) -> Result<Vec<StoredChallenge>> {
        Ok(connection.challenges_of(of).await?.into_iter().filter(|challenge| self.stands(challenge)).collect())
    }

    fn stands(&self, challenge: &StoredChallenge) -> bool {
        !LIFETIME.expiry(&self.clock).has_passed(challenge.expires, challenge.days)
    }
}
