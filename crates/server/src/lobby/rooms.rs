//! Private rooms, found by their invite codes.

use std::sync::Arc;

use deepsix_protocol::{ErrorCode, Fault, MatchId, Mode, PlayerId, RoomCode, UnixMs, http};
use deepsix_rules::{Rules, Seat};
use deepsix_store::{Connection, Doing, Error, Room, Standing};

use super::{announce, blocked, check_free, give_up, lock_player, take_up};
use crate::{
    Result,
    clock::DAY,
    limits::Address,
    matches::{
        record::{Occupant, Opening},
        starting,
    },
    node::Node,
};

const LIFETIME: UnixMs = DAY;
const EXPIRED_AT_A_TIME: u32 = 100;

fn no_such_room() -> Fault {
    Fault::new(ErrorCode::NotFound, "no open room has that code: it may be mistyped, used or expired")
}

pub async fn create(node: &Node, host: PlayerId, rules: &Rules, first: Option<Seat>) -> Result<String> {
    loop {
        let (mut transaction, standing) = lock_player(node, host).await?;
        check_free(&standing)?;
        let (code, mut standings) = (RoomCode::from_bits(rand::random()).to_string(), [standing]);
        let room = Doing::Room(Room::new(code.clone(), rules, first, node.now()));
        let lapsed = match take_up(&mut transaction, &mut standings, room).await {
            Err(Error::Taken) => continue,
            outcome => outcome?,
        };
        transaction.commit().await?;
        announce(node, &standings, &lapsed);
        return Ok(code);
    }
}

pub async fn cancel(node: &Node, host: PlayerId) -> Result<()> {
    super::leave(node, host, |doing| matches!(doing, Doing::Room(_))).await
}

async fn find(node: &Node, connection: &mut Connection, typed: &str) -> Result<(Standing, Room)> {
    let code = RoomCode::parse(typed).ok_or_else(no_such_room)?;
    let host = connection.room_host(&code.to_string()).await?.ok_or_else(no_such_room)?;
    match host.doing.clone() {
        Some(Doing::Room(room)) if node.now() < room.since + LIFETIME => Ok((host, room)),
        _ => Err(no_such_room()),
    }
}

pub async fn look(node: &Node, from: Address, typed: &str) -> Result<http::Room> {
    node.app.guards.code_guesses.check(from)?;
    let (host, room) = find(node, &mut node.store.read().await?, typed).await?;
    Ok(http::Room::new(room.code.clone(), host.player, room.rules()?))
}

pub async fn join(node: &Arc<Node>, guest: PlayerId, from: Address, typed: &str) -> Result<MatchId> {
    node.app.guards.code_guesses.check(from)?;
    let mut transaction = node.store.begin().await?;
    let (host, room) = find(node, &mut transaction, typed).await?;
    let players = [host.player.id, guest];
    if host.player.id == guest {
        return Err(Fault::new(ErrorCode::OwnRoom, "this is your own room: give the code to a friend"));
    }
    let standings = transaction.lock_standings(&players).await?;
    let of = |player| standings.iter().find(|standing| standing.player.id == player);
    // Another may have joined between the look and the lock.
    of(host.player.id).filter(|locked| locked.version == host.version).ok_or_else(no_such_room)?;
    if transaction.are_blocked(players).await? {
        return Err(blocked());
    }
    check_free(of(guest).ok_or_else(no_such_room)?)?;
    let mut opening = Opening::new(players.map(Occupant::Person), room.rules()?, Mode::Room);
    opening.first = room.first.unwrap_or(opening.first);
    Ok(starting::start(node, transaction, standings, opening, &[]).await?.id)
}

pub async fn close_expired(node: &Node) -> Result<()> {
    let hosts = node.store.read().await?.hosts_of_rooms_opened_by(node.now() - LIFETIME, EXPIRED_AT_A_TIME).await?;
    for host in hosts {
        give_up(node, host.player.id, |standing| standing.version == host.version).await?;
    }
    Ok(())
}
