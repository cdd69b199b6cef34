//! What follows from abandoning a queue's matches.

use deepsix_protocol::{PlayerId, UnixMs};
use deepsix_referee::time::{DAY, HOUR};
use deepsix_store::{Abort, Connection};

use crate::base::{Clock, Refusal, Result, policy::LeavingPolicy};

/// An address may hold a classroom, so it takes this many times one player's aborts to count against it.
const PLAYERS_TO_AN_ADDRESS: u32 = 3;
/// Short, because everyone at the address pays: any exemption would be one that a fresh guest could earn.
pub const ADDRESS_ANSWERS_FOR_MS: i64 = HOUR;
/// A cooldown looks a day back from the latest abort, which may itself be a day old.
pub const ABORTS_COUNT_FOR_MS: i64 = 2 * DAY;

/// Refuses a player who must still wait. Otherwise says whether they are a suspect: one who keeps leaving,
/// under this name or under fresh ones from the same address.
pub async fn check(
    connection: &mut Connection,
    policy: LeavingPolicy,
    player: PlayerId,
    origin: u32,
    clock: &Clock,
) -> Result<bool> {
    let now = clock.now();
    let stored = connection.aborts_of(player, clock.ago(ABORTS_COUNT_FOR_MS)).await?;
    // One whose age can't be known is forgiven, or its cooldown would last until the clock caught up.
    let rebased = |abort: Abort| Some(Abort { time: clock.rebase(abort.time)?, ..abort });
    let mut aborts: Vec<_> = stored.into_iter().filter_map(rebased).collect();
    aborts.sort_unstable_by_key(|abort| -abort.time);
    let penalised = aborts.iter().filter(|abort| !abort.walked_out && !abort.spared);
    let wait_ms = cooldown_end(&penalised.map(|abort| abort.time).collect::<Vec<_>>(), policy) - now;
    if wait_ms > 0 {
        return Err(Refusal::Cooldown { wait_ms: wait_ms as u64 }.into());
    }
    if aborts.iter().filter(|abort| abort.time > now - DAY).count() as u32 >= policy.suspect_aborts {
        return Ok(true);
    }
    let from_address = connection.aborts_from(origin, clock.ago(ADDRESS_ANSWERS_FOR_MS)).await?;
    Ok(from_address >= policy.suspect_aborts.saturating_mul(PLAYERS_TO_AN_ADDRESS))
}

/// `aborts` is newest first.
fn cooldown_end(aborts: &[UnixMs], policy: LeavingPolicy) -> UnixMs {
    let Some((&latest, earlier)) = aborts.split_first() else {
        return 0;
    };
    let doublings = earlier.iter().filter(|&&time| time > latest - DAY).count().min(20);
    latest + (policy.cooldown_ms << doublings).min(policy.longest_cooldown_ms)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::settings::FairPlay;

    #[test]
    fn the_cooldown_doubles_within_a_day_up_to_half_an_hour() {
        let policy = LeavingPolicy::of(&FairPlay::default());
        let wait = |aborts: &[UnixMs]| (cooldown_end(aborts, policy) - 9 * DAY) / 1000;
        let waits: Vec<_> = (1..=8).map(|count| wait(&vec![9 * DAY; count])).collect();
        assert_eq!(waits, [30, 60, 120, 240, 480, 960, 1800, 1800]);
        assert_eq!(wait(&[9 * DAY, 8 * DAY]), 30);
    }
}
