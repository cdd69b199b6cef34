//! The one way that a match ends: its last records, ratings, history and both players' release commit together.

use deepsix_protocol::{AbortCause, EndReason, MatchId, PlayerId, UnixMs};
use deepsix_referee::{
    Contest, Setup, Terms,
    ratings::{StoredRating, newcomer},
    record::{self, Ending, Record, RecordKind},
    tournament::GameResult,
};
use deepsix_rules::Seat;
use deepsix_store::{MatchResult, NodeId, Outcome, Ownership, PlayerResult, PlayerState, Transaction};

use super::{Failure, reading::decode};
use crate::{base::metrics::MATCHES_ENDED, bus::distinct};

const SHOTS_OF_A_REAL_BATTLE: u32 = 10;
/// A player is new to a rule set for this many rated matches.
const GAMES_OF_A_NEWCOMER: u32 = 10;

/// Commits `records`, whose last is `ended` and gains its ratings here. Returns the players' new states, or `None` if
/// the ownership was lost. `setup` is `None` only for a match whose first record is damaged.
pub async fn commit_ending(
    mut transaction: Transaction,
    ownership: &Ownership,
    people: [Option<PlayerId>; 2],
    setup: Option<&Setup>,
    records: &mut [Record],
) -> Result<Option<Vec<PlayerState>>, Failure> {
    let Some((&mut Record { seq, time, kind: RecordKind::Ended(ref mut ending) }, earlier)) = records.split_last_mut()
    else {
        return Err(Failure::Broken("its last record is not its end".into()));
    };
    let terms = setup.map(|setup| &setup.terms);
    let rating_pool = terms.and_then(|terms| terms.rating_pool.as_deref());

    let Some(mut middle) = transaction.take_live_records(ownership).await? else {
        return Ok(None);
    };
    middle.extend(record::encode(earlier)?);
    let mut states = transaction.lock_players(&distinct(people).collect::<Vec<_>>()).await?;
    if let Some(pool) = rating_pool.filter(|_| !ending.is_aborted()) {
        let mut before = current_ratings(&mut transaction, people, pool, time).await?;
        match setup.and_then(Setup::house) {
            Some((seat, fixed)) => {
                before[seat] = fixed;
                ending.rate_against_the_house(before, seat, time);
            }
            None => ending.rate(before, time),
        }
    }
    let has_the_computer = people.contains(&None);
    let result = MatchResult {
        id: ownership.match_id,
        ended: time,
        middle: &middle,
        tail: &record::encode(&[Record { seq, time, kind: RecordKind::Ended(ending.clone()) }])?,
        seq,
        public: terms.is_some_and(|terms| terms.public),
        rating_pool,
        settles_entries: terms.is_none_or(|terms| terms.contest.is_some_and(|contest| contest != Contest::Tournament)),
        game_results: terms
            .is_none_or(|terms| terms.contest == Some(Contest::Tournament))
            .then(|| GameResult::of(ending)),
        adds_to_standings: !ending.is_aborted() && terms.is_some_and(|terms| terms.contest == Some(Contest::Weekly)),
        queues_for_review: ending.ratings.is_some() && ending.shots_spent != [0, 0] && !has_the_computer,
        // The computer's time-out says that the server was slow, and nothing of the player.
        sets_no_record: has_the_computer && ending.reason != EndReason::Sunk,
        unfought: ending.reason != EndReason::Sunk
            && ending.shots_spent.iter().any(|&shots| shots < SHOTS_OF_A_REAL_BATTLE),
        same_address: matches!(&states[..], [one, other] if one.origin.is_some() && one.origin == other.origin),
    };
    let players = states.iter_mut().map(|state| result_for(state, people, terms, ending)).collect();
    transaction.add_result(&result, players).await?;
    transaction.commit().await?;

    metrics::counter!(MATCHES_ENDED, "reason" => ending.reason.name()).increment(1);
    tracing::debug!(match_id = %ownership.match_id, ?people, reason = %ending.reason, "match ended");
    Ok(Some(states))
}

/// The ratings as they are now, which another result or a refund may have changed since the match began.
async fn current_ratings(
    transaction: &mut Transaction,
    people: [Option<PlayerId>; 2],
    pool: &str,
    now: UnixMs,
) -> deepsix_store::Result<[StoredRating; 2]> {
    let stored = transaction.lock_ratings(&distinct(people).collect::<Vec<_>>(), pool).await?;
    Ok(people.map(|person| person.and_then(|player| stored.get(&player).copied()).unwrap_or(newcomer(now))))
}

fn result_for<'a>(
    state: &'a mut PlayerState,
    people: [Option<PlayerId>; 2],
    terms: Option<&Terms>,
    ending: &Ending,
) -> PlayerResult<'a> {
    let seat = if people[Seat::Zero] == Some(state.player.id) { Seat::Zero } else { Seat::One };
    let opponent = people[seat.other()];
    PlayerResult {
        state,
        opponent,
        outcome: match ending.winner {
            Some(winner) if winner == seat => Outcome::Won,
            Some(_) => Outcome::Lost,
            None if ending.is_aborted() => Outcome::Aborted,
            None => Outcome::Drawn,
        },
        shots: ending.shots_spent[seat],
        rating: ending.ratings.map(|[_, after]| after[seat]),
        left_early: terms.is_some_and(|terms| terms.penalises_leaving)
            && (ending.blamed[seat] || walked_out(ending, seat)),
        was_silent: ending.silent[seat],
        against_new: ending.ratings.is_some_and(|[before, _]| before[seat.other()].games < GAMES_OF_A_NEWCOMER),
        fought_the_computer: opponent.is_none() && ending.reveal.is_some(),
    }
}

/// Whether the seat left a battle that cost it no rating, before it was under way or by letting the clock end it.
fn walked_out(ending: &Ending, seat: Seat) -> bool {
    let left = ending.reason == EndReason::Timeout
        || (ending.reason == EndReason::Resigned && ending.shots_spent[seat] < SHOTS_OF_A_REAL_BATTLE);
    left && ending.winner == Some(seat.other()) && ending.ratings.is_none()
}

/// Aborts a match of `owner`, or of anyone, without folding its records, which may be what is wrong with it.
/// It commits, unless the match is not live: then it returns false.
pub async fn abort_unfolded(
    mut transaction: Transaction,
    id: MatchId,
    owner: Option<NodeId>,
    now: UnixMs,
) -> Result<bool, Failure> {
    let ownership = transaction.lock_live_match(id, owner).await?;
    let Some((ownership, stored)) = ownership.zip(transaction.stored_match(id).await?) else {
        return Ok(false);
    };
    let log = decode(&stored)?;
    let ending = Ending { reveal: log.reveal(), ..Ending::aborted(AbortCause::Server) };
    let ended = Record { seq: ownership.seq + 1, time: now, kind: RecordKind::Ended(Box::new(ending)) };
    Ok(commit_ending(transaction, &ownership, stored.people, log.setup(), &mut [ended]).await?.is_some())
}
