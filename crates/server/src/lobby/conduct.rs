//! What follows from abandoning a queue's matches.

use deepsix_protocol::{ErrorCode, Fault, UnixMs};
use deepsix_store::{Connection, Standing};

use crate::{
    Result,
    clock::{DAY, MINUTE},
    limits::Address,
    node::Node,
    settings::FairPlay,
};

/// An address may hold a classroom, so it takes this many times one player's aborts to count against it.
const PLAYERS_TO_AN_ADDRESS: u32 = 3;
/// Short, because everyone at the address pays: any exemption would be one that a fresh guest could earn.
const ADDRESS_ANSWERS_FOR: UnixMs = 60 * MINUTE;
/// A cooldown looks a day back from the latest abort, which may itself be a day old.
pub const ABORTS_COUNT_FOR: UnixMs = 2 * DAY;

/// Refuses a player who must still wait. Otherwise says whether they are a suspect: one who keeps leaving,
/// under this name or under fresh ones from the same address.
pub async fn check(node: &Node, connection: &mut Connection, standing: &Standing, from: Address) -> Result<bool> {
    let (settings, now, player) = (&node.app.settings, node.now(), standing.player.id);
    if settings.no_rate_limits {
        return Ok(false);
    }
    let aborts = connection.aborts_of(player, now - ABORTS_COUNT_FOR).await?;
    let before_the_start: Vec<_> = aborts.iter().filter(|abort| !abort.walked_out).map(|abort| abort.time).collect();
    if let wait @ 1.. = cooldown_end(&before_the_start, &settings.fair_play) - now {
        return Err(Fault::new(ErrorCode::Cooldown, "you aborted a match, so you must wait to queue again")
            .retry_after_ms(wait as u64));
    }
    connection.set_origin(player, from.origin()).await?;
    let (own, most) =
        (aborts.iter().filter(|abort| abort.time > now - DAY).count() as u32, settings.fair_play.suspect_aborts.get());
    Ok(own >= most
        || connection.aborts_from(from.origin(), now - ADDRESS_ANSWERS_FOR).await?
            >= most.saturating_mul(PLAYERS_TO_AN_ADDRESS))
}

/// `aborts` is newest first.
fn cooldown_end(aborts: &[UnixMs], settings: &FairPlay) -> UnixMs {
    let Some((&latest, earlier)) = aborts.split_first() else {
        return 0;
    };
    let doublings = earlier.iter().filter(|&&time| time > latest - DAY).count().min(20);
    latest + (settings.cooldown.milliseconds() << doublings).min(settings.longest_cooldown.milliseconds())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cooldown_doubles_within_a_day_up_to_half_an_hour() {
        let wait = |aborts: &[UnixMs]| (cooldown_end(aborts, &FairPlay::default()) - 9 * DAY) / 1000;
        let waits: Vec<_> = (1..=8).map(|count| wait(&vec![9 * DAY; count])).collect();
        assert_eq!(waits, [30, 60, 120, 240, 480, 960, 1800, 1800]);
        assert_eq!(wait(&[9 * DAY, 8 * DAY]), 30);
    }
}
