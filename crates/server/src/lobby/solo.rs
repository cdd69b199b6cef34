//! Matches that need only one player: against the computer, and pass-and-play.

use std::sync::Arc;

use deepsix_protocol::{Level, Mode, PlayerId};
use deepsix_rules::{Rules, Seat};
use deepsix_store::Entry;

use super::{check_free, lock_player};
use crate::{
    Result,
    matches::{
        record::{Occupant, Opening},
        starting::{self, Started},
    },
    node::Node,
};

pub fn against_computer(player: PlayerId, level: Level, rules: Rules, mode: Mode) -> Opening {
    Opening::new([Occupant::Person(player), Occupant::Computer(level)], rules, mode)
}

pub fn pass_and_play(player: PlayerId, rules: Rules, first: Option<Seat>) -> Opening {
    let opening = Opening::new([Occupant::Person(player); 2], rules, Mode::Local);
    Opening { first: first.unwrap_or(opening.first), ..opening }
}

pub async fn start(node: &Arc<Node>, player: PlayerId, opening: Opening, entry: Option<Entry>) -> Result<Started> {
    let (transaction, standing) = lock_player(node, player).await?;
    check_free(&standing)?;
    starting::start(node, transaction, vec![standing], opening, entry.as_slice()).await
}
