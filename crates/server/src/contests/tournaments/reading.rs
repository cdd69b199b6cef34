//! What anyone with a tournament's id can read. Each of these must run as a read.

use deepsix_protocol::{
    Player, PlayerId, TournamentId, TournamentState,
    http::{self, Tie, TournamentDetails, TournamentMatches, TournamentStanding},
};
use deepsix_referee::{
    tournament::{self, bracket::Bracket},
    view::player_among,
};
use deepsix_store::{Connection, Entrant, StandingKey, StoredTournament, TournamentKey, TournamentRef};

use super::Tournaments;
use crate::{
    base::{
        Refusal, Result,
        paging::{Page, Placed},
    },
    matches::summaries,
};

const LATEST_MATCHES: u32 = 10;

impl Tournaments {
    pub async fn list(&self, viewer: Option<PlayerId>, page: Page<TournamentKey>) -> Result<http::Tournaments> {
        let found = self.store.for_readers().read().await?.tournaments(viewer, page.after, page.fetch()).await?;
        let (found, next) = page.cut(found, StoredTournament::key);
        Ok(http::Tournaments::new(found.into_iter().map(|stored| stored.tournament).collect(), next))
    }

    pub async fn details(
        &self,
        viewer: Option<PlayerId>,
        which: TournamentRef,
        page: Page<Placed<StandingKey>>,
    ) -> Result<TournamentDetails> {
        let mut connection = self.store.for_readers().read().await?;
        let tournament = connection.tournament(which).await?.ok_or(Refusal::NoSuchTournament)?.tournament;
        let id = tournament.id;
        let entrants = connection.standings(id, page.after_key(), page.fetch()).await?;
        let key = |entrant: &Entrant| (entrant.sort_key.unwrap_or_default(), entrant.seed_key);
        let (ranked, next) = page.rank(entrants, key, |(sort_key, _)| sort_key);
        let standings = ranked.into_iter().map(|(rank, entrant)| standing(rank, entrant)).collect();
        let latest = connection.tournament_matches(id, None, LATEST_MATCHES).await?;
        let latest: Vec<_> = latest.into_iter().map(|(_, stored)| stored).collect();

        let mut details =
            TournamentDetails::new(tournament, standings, next, summaries(&mut connection, &latest).await?);
        if let Some(viewer) = viewer {
            details.you = standing_of(&mut connection, id, viewer).await?;
        }
        if details.tournament.best_of.is_some()
            && let Some(bracket) = connection.bracket(id).await?
        {
            let players = connection.players(bracket.players().to_vec()).await?;
            details.rounds = Some(rounds(&bracket, &players, details.tournament.state));
        }
        Ok(details)
    }

    /// A page's cursor is the number of its last match.
    pub async fn matches(&self, which: TournamentRef, page: Page<u32>) -> Result<TournamentMatches> {
        let mut connection = self.store.for_readers().read().await?;
        let id = connection.tournament(which).await?.ok_or(Refusal::NoSuchTournament)?.tournament.id;
        let (found, next) =
            page.cut(connection.tournament_matches(id, page.after, page.fetch()).await?, |found| found.0);
        let found: Vec<_> = found.into_iter().map(|(_, stored)| stored).collect();
        Ok(TournamentMatches::new(summaries(&mut connection, &found).await?, next))
    }
}

async fn standing_of(
    connection: &mut Connection,
    id: TournamentId,
    player: PlayerId,
) -> Result<Option<TournamentStanding>> {
    let Some(entrant @ Entrant { sort_key: Some(sort_key), .. }) = connection.entrant(id, player).await? else {
        return Ok(None);
    };
    Ok(Some(standing(connection.rank_in_tournament(id, sort_key).await?, entrant)))
}

fn standing(rank: u32, Entrant { player, score, status, match_id, trophy, .. }: Entrant) -> TournamentStanding {
    let mut standing = TournamentStanding::new(rank, player, score.points, score.games, status, score.streak);
    standing.match_id = match_id;
    standing.trophy = trophy.map(|_| true);
    standing
}

fn rounds(bracket: &Bracket, players: &[Player], state: TournamentState) -> Vec<Vec<Tie>> {
    let shown = |tie: &tournament::Tie| {
        let seated = tie.seeds.map(|seed| seed.map(|seed| player_among(players, bracket.players()[seed])));
        let seeds = tie.seeds.map(|seed| seed.map(|seed| seed as u32 + 1));
        let mut shown = Tie::new(seated, seeds, tie.wins, tie.matches.clone());
        (shown.winner, shown.decided_by) = tie.decision.unzip();
        // A cancelled bracket stands as it was left.
        if state == TournamentState::Running {
            shown.match_id = tie.live_match();
            shown.deadline = tie.deadline();
            shown.missing = shown.deadline.map(|_| tie.missing());
        }
        shown
    };
    bracket.rounds().iter().map(|ties| ties.iter().map(shown).collect()).collect()
}
