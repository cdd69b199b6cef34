//! A player's several matches: setting one aside, the limit on them, and their list.

use deepsix_protocol::{MatchId, PlayerId, http::OwnMatch};
use deepsix_referee::{
    MatchRefusal, Referee,
    view::{Viewer, summarise},
};
use deepsix_rules::Seat;
use deepsix_store::{Connection, Participant, PlayerState};

use super::{LockedPlayers, MatchEnds, Matches, notices::announce_activity, reading::decode};
use crate::{
    base::{Refusal, Result, limits::Share},
    bus::{Notice, Topic},
};

impl Matches {
    /// Makes an untimed match no longer the player's activity.
    pub async fn park(&self, player: PlayerId, id: MatchId) -> Result<()> {
        let MatchEnds { log, people } = self.ends_of(id).await?;
        if !people.contains(&Some(player)) {
            return Err(MatchRefusal::NotAPlayer.into());
        }
        if log.ended {
            return Err(MatchRefusal::Ended.into());
        }
        if log.setup().ok_or(Refusal::Recovering)?.rules.timer.is_some() {
            return Err(Refusal::ParkUnderTimer.into());
        }
        let (mut transaction, mut state) = LockedPlayers::caller(&self.store, player).await?;
        if state.current_match() != Some(id) {
            let is_live = transaction.participants(&[player]).await?.iter().any(|own| own.match_id == id);
            return if is_live { Ok(()) } else { Err(MatchRefusal::Ended.into()) };
        }
        transaction.park(&mut state).await?;
        transaction.commit().await?;
        self.bus.publish(Topic::Player(player), Notice::Parked { match_id: id });
        announce_activity(&self.bus, &state);
        Ok(())
    }

    /// Whether the player has parked the match, or had when it ended.
    pub async fn has_parked(&self, player: PlayerId, id: MatchId) -> Result<bool> {
        Ok(self.store.read().await?.has_parked(player, id).await?)
    }

    pub async fn participations(&self, player: PlayerId) -> Result<Vec<Participant>> {
        Ok(self.store.read().await?.participants(&[player]).await?)
    }

    /// Refuses a player who has no room for another match, which is to be `parked` or else to be their activity.
    /// A ticket or a room keeps a place for its match.
    pub fn check_capacity(&self, state: &PlayerState, parked: bool) -> Result<()> {
        let most = self.settings.matches_per_player.get();
        if state.parked + u32::from(parked && !state.is_free()) < most {
            return Ok(());
        }
        Err(Refusal::TooManyMatches { player: state.player.clone(), most }.into())
    }

    /// Those that wait for the player come first, and then the longest without a move. It must run as a read.
    pub async fn own_matches(
        &self,
        connection: &mut Connection,
        reader: Share,
        player: PlayerId,
    ) -> Result<Vec<OwnMatch>> {
        let live = connection.participants(&[player]).await?;
        self.reads.charge(reader, live.iter().map(|own| own.seq).sum())?;
        let ids: Vec<_> = live.iter().map(|own| own.match_id).collect();
        let (stored, players) = connection.stored_matches_and_players(&ids).await?;

        // One that can't be read here is left out, so that it hides no other.
        let describe = |&Participant { match_id, parked, .. }: &Participant| {
            let stored = stored.get(&match_id)?;
            let log = decode(stored).ok().filter(|log| !log.ended)?;
            let latest = log.records.last()?;
            let summary = summarise(match_id, log.records.first()?, latest, &players)?;
            let referee = Referee::fold(match_id, &log.records)?;
            let holds = Viewer::of(player, stored.people).holds;
            let your_move = Seat::BOTH.into_iter().any(|seat| holds[seat] && referee.awaits(seat));
            Some((latest.time, OwnMatch::new(summary, your_move, parked)))
        };
        let mut matches: Vec<_> = live.iter().filter_map(describe).collect();
        matches.sort_by_key(|(moved, own)| (!own.your_move, *moved, own.summary.id));
        Ok(matches.into_iter().map(|(_, own)| own).collect())
    }
}
