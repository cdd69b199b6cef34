//! The one way that a match ends: its last records, ratings, history and both players' release commit together.

use deepsix_protocol::{AbortCause, EndReason, MatchId, Mode, PlayerId, Reveal, UnixMs};
use deepsix_rules::Seat;
use deepsix_store::{Abort, Doing, EntryResult, HistoryEntry, Hold, NodeId, Result, Standing, Store, Transaction};

use super::{
    reading::Story,
    record::{self, Ending, Fact, Opening, Record},
};
use crate::{metrics::MATCHES_ENDED, ratings};

const SHOTS_OF_A_REAL_BATTLE: u32 = 10;

/// Commits `records`, whose last is `ended`, and returns the released players. `None` if the hold was lost.
/// `opening` is `None` only for a match whose first record is damaged.
pub async fn commit_ending(
    store: &Store,
    hold: &Hold,
    people: [Option<PlayerId>; 2],
    opening: Option<&Opening>,
    records: &[Record],
) -> Result<Option<Vec<Standing>>> {
    let Some((tail @ Record { seq, time, fact: Fact::Ended(ending) }, last)) = records.split_last() else {
        return Ok(None);
    };
    let mut transaction = store.begin().await?;
    let tail = record::encode(std::slice::from_ref(tail));
    if !transaction.archive_match(hold, &record::encode(last), &tail, *seq, *time).await? {
        return Ok(None);
    }
    let mut standings = transaction.lock_standings(&people.into_iter().flatten().collect::<Vec<_>>()).await?;
    standings.retain(|standing| standing.doing == Some(Doing::Match(hold.id)));
    for standing in &mut standings {
        let seat = if people[Seat::Zero] == Some(standing.player.id) { Seat::Zero } else { Seat::One };
        (standing.last_match, standing.last_opponent) = (Some(hold.id), people[seat.other()]);
        transaction.set_activity(standing, None).await?;
        settle(&mut transaction, hold.id, standing, seat, opening, ending, *time).await?;
    }
    transaction.commit().await?;
    metrics::counter!(MATCHES_ENDED, "reason" => ending.reason.name()).increment(1);
    tracing::debug!(match_id = %hold.id, ?people, reason = %ending.reason, "match ended");
    Ok(Some(standings))
}

/// Stores what the result means for one player.
async fn settle(
    transaction: &mut Transaction,
    match_id: MatchId,
    standing: &Standing,
    seat: Seat,
    opening: Option<&Opening>,
    ending: &Ending,
    ended: UnixMs,
) -> Result<()> {
    let player = standing.player.id;
    let (result, score) = match ending.winner {
        Some(winner) if winner == seat => (EntryResult::Won, 1.0),
        Some(_) => (EntryResult::Lost, 0.0),
        None if ending.reason == EndReason::Draw => (EntryResult::Drawn, 0.5),
        None => (EntryResult::Aborted, 0.0),
    };
    let queue = opening.and_then(|opening| opening.ruleset.as_deref());
    let ruleset = queue.filter(|_| opening.is_some_and(|opening| opening.mode == Mode::Ranked));
    let after = ending.ratings.map(|[_, after]| after[seat]);
    if let Some((ruleset, after)) = ruleset.zip(after) {
        transaction.save_rating(player, ruleset, &after, ratings::settled_until(&after)).await?;
    }
    let walked_out = walked_out(ending, seat);
    if queue.is_some() && (ending.blamed[seat] || walked_out) {
        transaction.add_abort(player, match_id, Abort { time: ended, walked_out }).await?;
    }
    if standing.last_opponent.is_none() && ending.reveal.is_some() {
        transaction.add_computer_battle(player).await?;
    }
    let rated = after.map(|after| (after.rating, score));
    transaction
        .add_history(&HistoryEntry { player, match_id, ended, opponent: standing.last_opponent, ruleset, rated })
        .await?;
    transaction.settle_entry(player, match_id, result, ending.shots_spent[seat], ended).await
}

/// Whether the seat left a battle that cost it no rating, before it was under way or by letting the clock end it.
fn walked_out(ending: &Ending, seat: Seat) -> bool {
    let left = ending.reason == EndReason::Timeout
        || (ending.reason == EndReason::Resigned && ending.shots_spent[seat] < SHOTS_OF_A_REAL_BATTLE);
    left && ending.winner == Some(seat.other()) && ending.ratings.is_none()
}

/// Aborts a live match from outside its actor, and has every server tell its viewers. False if it is not live.
pub async fn abort_match(store: &Store, id: MatchId, now: UnixMs) -> Result<bool> {
    let aborted = abort_unfolded(store, id, None, now).await?;
    if aborted {
        store.write().await?.raise_revision().await?;
    }
    Ok(aborted)
}

/// Aborts a match of `owner`, or of anyone, without folding its records, which may be what is wrong with it.
pub async fn abort_unfolded(store: &Store, id: MatchId, owner: Option<NodeId>, now: UnixMs) -> Result<bool> {
    loop {
        let Some(hold) = store.write().await?.hold_match(id, owner).await? else {
            return Ok(false);
        };
        let Some(story) = Story::read(&mut store.read().await?, id).await? else {
            return Ok(false);
        };
        let ending = Ending { reveal: reveal(&story), ..Ending::aborted(AbortCause::Server) };
        let ended = Record { seq: hold.seq + 1, time: now, fact: Fact::Ended(Box::new(ending)) };
        // The match's actor may have reloaded meanwhile and taken the hold back.
        if commit_ending(store, &hold, story.people, story.opening(), &[ended]).await?.is_some() {
            return Ok(true);
        }
    }
}

fn reveal(story: &Story) -> Option<[Reveal; 2]> {
    let mut secrets = [None, None];
    for record in &story.records {
        match &record.fact {
            Fact::Sealed { seat, secret, .. } => secrets[*seat] = Some(secret.clone()),
            Fact::Started { .. } => return Some([secrets[0].take()?, secrets[1].take()?]),
            _ => {}
        }
    }
    None
}
