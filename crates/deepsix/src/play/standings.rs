//! Puts tournaments into words: what they are, how they stand, and the player's part in them.

use deepsix_protocol::{
    EntrantStatus, Player, PlayerId, Tournament, TournamentState, UnixMs,
    http::{Tie, TournamentDetails, TournamentStanding},
};
use deepsix_rules::Seat;

use super::{
    actions::counted,
    listings::{joined, section, terms},
    terminal::printable,
};

const MINUTE_MS: i64 = 60_000;

/// Like `7KQ2XM  Friday: knockout, classic, 30 seconds a move, 5 players, starts in 3 minutes`.
pub fn summary(tournament: &Tournament, now: UnixMs) -> String {
    let Tournament { code, name, format, rules, .. } = tournament;
    let best_of = tournament.best_of.filter(|&most| most > 1).map(|most| format!(", best of {most}"));
    let rated = if tournament.rated { "rated " } else { "" };
    let bots = if tournament.bots { " for bots" } else { "" };
    let stage = match (tournament.state, tournament.ends) {
        (TournamentState::Open, _) => format!("starts {}", when(tournament.starts, now)),
        (TournamentState::Running, Some(ends)) => format!("ends {}", when(ends, now)),
        (TournamentState::Running, None) => "under way".into(),
        (state, _) => state.to_string(),
    };
    let (terms, players) = (terms(rules, None), counted(tournament.players as usize, "player"));
    let best_of = best_of.unwrap_or_default();
    printable(&format!("{code}  {name}: {rated}{format}{bots}{best_of}, {terms}, {players}, {stage}"))
}

fn when(time: UnixMs, now: UnixMs) -> String {
    let minutes = usize::try_from(time.saturating_sub(now).saturating_add(MINUTE_MS / 2) / MINUTE_MS).unwrap_or(0);
    match minutes {
        0 => "in a moment".into(),
        1..120 => format!("in {}", counted(minutes, "minute")),
        120..2880 => format!("in {} hours", minutes / 60),
        _ => format!("in {} days", minutes / 1440),
    }
}

pub fn list(tournaments: &[Tournament], now: UnixMs) -> String {
    let line = |(number, tournament): (usize, &Tournament)| format!("{number}. {}", summary(tournament, now));
    let title = "Tournaments, for `enter`, `leave` or `standings` by number or code:";
    section(title, (1..).zip(tournaments).map(line)).unwrap_or_else(|| "There are no tournaments.".into())
}

/// What a push says of the player's part.
pub fn news(tournament: &Tournament, status: EntrantStatus, now: UnixMs) -> String {
    let Tournament { code, name, .. } = tournament;
    printable(&match (tournament.state, status) {
        (TournamentState::Finished, _) => format!("{name} has finished."),
        (TournamentState::Cancelled, _) => format!("{name} is cancelled."),
        (TournamentState::Open, EntrantStatus::Active) => {
            format!("You are entered in {name}, which starts {}.", when(tournament.starts, now))
        }
        (_, EntrantStatus::Active) => format!("{name} is under way. Stay here, and you will be paired."),
        (_, EntrantStatus::Paused) => format!("You are paused in {name}. `enter {code}` returns to it."),
        (_, EntrantStatus::Withdrawn) => format!("You have left {name}."),
        (_, EntrantStatus::Removed) => format!("You have been removed from {name}."),
        _ => format!("You are out of {name}. `standings {code}` shows how it goes on."),
    })
}

pub fn table(details: &TournamentDetails, me: PlayerId, now: UnixMs) -> String {
    let line = |standing: &TournamentStanding| {
        let TournamentStanding { rank, player, points, games, status, .. } = standing;
        let status = if *status == EntrantStatus::Active { String::new() } else { format!(", {status}") };
        let (points, games) = (counted(*points as usize, "point"), counted(*games as usize, "battle"));
        format!("{rank}. {}: {points} from {games}{status}", called(player, me))
    };
    let further_down = details.you.iter().filter(|_| details.standings.iter().all(|each| each.player.id != me));
    let is_running = details.tournament.state == TournamentState::Running;
    joined([
        Some(summary(&details.tournament, now)),
        section("Standings:", details.standings.iter().chain(further_down).map(line)),
        details.rounds.as_deref().filter(|_| is_running).and_then(|rounds| next_tie(rounds, me)),
        winners(details, me),
    ])
}

fn called(player: &Player, me: PlayerId) -> String {
    match player.name.as_str() {
        _ if player.id == me => "You".into(),
        "" => "A deleted player".into(),
        name => printable(name),
    }
}

/// `None` once the player is out.
fn next_tie(rounds: &[Vec<Tie>], me: PlayerId) -> Option<String> {
    let ties = rounds.iter().enumerate().flat_map(|(round, ties)| (0..).zip(ties).map(move |tie| (round, tie)));
    let (round, index, tie, seat) =
        ties.filter(|(_, (_, tie))| tie.winner.is_none()).find_map(|(round, (index, tie))| {
            let is_mine = |&seat: &Seat| tie.players[seat].as_ref().is_some_and(|player| player.id == me);
            Some((round, index, tie, Seat::BOTH.into_iter().find(is_mine)?))
        })?;
    let other = seat.other();
    let feeder = || rounds.get(round.checked_sub(1)?)?.get([2 * index, 2 * index + 1][other]);
    let opponent = match (&tie.players[other], feeder().map(|feeder| &feeder.players)) {
        (Some(player), _) if tie.wins == [0; 2] => called(player, me),
        (Some(player), _) => format!("{}, and it stands {}–{}", called(player, me), tie.wins[seat], tie.wins[other]),
        (None, Some([Some(one), Some(another)])) => format!("{} or {}", called(one, me), called(another, me)),
        (None, _) => "a player not yet known".into(),
    };
    Some(format!("In round {} of {} you meet {opponent}.", round + 1, rounds.len()))
}

/// `None` until it has finished.
fn winners(details: &TournamentDetails, me: PlayerId) -> Option<String> {
    let first = details.standings.iter().filter(|standing| standing.rank == 1 && standing.trophy == Some(true));
    let names: Vec<_> = first.map(|standing| called(&standing.player, me)).collect();
    let names = if names.is_empty() { "Nobody".into() } else { names.join(" and ") };
    (details.tournament.state == TournamentState::Finished).then(|| format!("{names} won it."))
}

#[cfg(test)]
mod tests {
    use deepsix_protocol::{TournamentFormat, TournamentId};
    use deepsix_rules::Rules;

    use super::*;

    fn player(name: &str) -> Player {
        Player::new(PlayerId::random(), name.into(), false, false)
    }

    fn tie(players: [Option<&Player>; 2], winner: Option<Seat>) -> Tie {
        let mut tie = Tie::new(players.map(Option::<&Player>::cloned), [None; 2], [0; 2], Vec::new());
        tie.winner = winner;
        tie
    }

    #[test]
    fn a_bracket_says_whom_each_meets_next() {
        let [ada, bo, cy] = ["Ada", "Bo", "Cy"].map(player);
        let mut rounds = vec![
            vec![tie([Some(&ada), None], Some(Seat::Zero)), tie([Some(&bo), Some(&cy)], None)],
            vec![tie([Some(&ada), None], None)],
        ];
        rounds[0][1].wins = [1, 0];
        assert_eq!(next_tie(&rounds, ada.id).unwrap(), "In round 2 of 2 you meet Bo or Cy.");
        assert_eq!(next_tie(&rounds, cy.id).unwrap(), "In round 1 of 2 you meet Bo, and it stands 0–1.");

        rounds[0][1].winner = Some(Seat::Zero);
        assert_eq!(next_tie(&rounds, cy.id), None);
        rounds[0].clear();
        assert_eq!(next_tie(&rounds, ada.id).unwrap(), "In round 2 of 2 you meet a player not yet known.");
    }

    #[test]
    fn a_wait_is_told_in_the_unit_that_suits_it() {
        let told = [i64::MIN, 20_000, 59_000, 7 * 3_600_000, 72 * 3_600_000].map(|time| when(time, 1));
        assert_eq!(told, ["in a moment", "in a moment", "in 1 minute", "in 7 hours", "in 3 days"]);
    }

    #[test]
    fn an_organisers_words_steer_no_terminal() {
        let (name, format, state) = ("a\x1b[2J\nb".into(), TournamentFormat::Arena, TournamentState::Running);
        let tournament =
            Tournament::new(TournamentId::random(), "\x07".into(), name, format, Rules::default(), 0, state);
        for text in [summary(&tournament, 0), news(&tournament, EntrantStatus::Paused, 0)] {
            assert!(!text.contains(char::is_control), "{text:?}");
        }
    }
}
