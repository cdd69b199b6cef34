//! Hands each command to the part of the server that it is for.

use std::time::Instant;

use deepsix_protocol::{Command, ErrorCode, Fault, MatchId, Mode, Reply, ServerMessage, command::Say};
use deepsix_rules::{Salt, Seat};

use super::{
    session::Session,
    wire::{End, Wire},
};
use crate::{
    Result,
    bus::Notice,
    lobby::{queue, rematch, rooms, solo},
    matches::{no_such_match, not_a_player, referee::Action, registry::Order},
    modes::{campaign, daily},
};

impl Session {
    /// The outer error ends the socket; the inner one is the command's reply.
    pub async fn execute(&mut self, wire: &mut Wire, command: Command, started: Instant) -> Result<Result<Reply>, End> {
        let (id, seat, action) = match into_action(command) {
            Ok(action) => action,
            // Boxed, so that a socket at rest is no larger than a move needs.
            Err(command) => return Box::pin(self.execute_other(wire, *command)).await,
        };
        let seq = self.route.send(&self.node, id, Order { player: self.outbox.player, seat, action }).await;
        self.move_time.record(started.elapsed());
        Ok(seq.map(Reply::with_seq))
    }

    async fn execute_other(&mut self, wire: &mut Wire, command: Command) -> Result<Result<Reply>, End> {
        Ok(match command {
            Command::Ping(_) => Ok(Reply::with_now(self.node.now())),
            Command::Watch(watch) => {
                let after = watch.after.unwrap_or(0).try_into().unwrap_or(u32::MAX);
                Box::pin(self.watch(wire, watch.match_id, after)).await?.map(Reply::with_seq)
            }
            Command::Unwatch(unwatch) => {
                self.unwatch(unwatch.match_id);
                Ok(Reply::default())
            }
            command => Box::pin(self.in_the_lobby(command)).await,
        })
    }

    async fn in_the_lobby(&self, command: Command) -> Result<Reply> {
        let (node, player, from) = (&self.node, self.outbox.player, self.from);
        let done = |()| Reply::default();
        match command {
            Command::QueueJoin(join) => queue::join(node, player, from, join).await.map(done),
            Command::QueueLeave(_) => queue::leave(node, player).await.map(done),
            Command::RoomCreate(create) => {
                let rules = node.app.resolve_rules(create.rules, from).await?;
                rooms::create(node, player, &rules, create.first).await.map(Reply::with_code)
            }
            Command::RoomJoin(join) => rooms::join(node, player, from, &join.code).await.map(Reply::with_match),
            Command::RoomCancel(_) => rooms::cancel(node, player).await.map(done),
            Command::BotStart(start) => {
                let opening = solo::against_computer(
                    player,
                    start.level,
                    node.app.resolve_rules(start.rules, from).await?,
                    Mode::Bot,
                );
                Ok(Reply::with_match(solo::start(node, player, opening, None).await?.id))
            }
            Command::LocalStart(start) => {
                let opening =
                    solo::pass_and_play(player, node.app.resolve_rules(start.rules, from).await?, start.first);
                Ok(Reply::with_match(solo::start(node, player, opening, None).await?.id))
            }
            Command::CampaignStart(start) => campaign::start(node, player, start.stage).await.map(Reply::with_match),
            Command::DailyStart(_) => {
                let started = daily::start(node, player).await?;
                let mut reply = Reply::with_match(started.id);
                reply.counted = Some(started.counted);
                Ok(reply)
            }
            Command::Rematch(offer) => {
                Ok(rematch::offer(node, player, offer.match_id).await?.map(Reply::with_match).unwrap_or_default())
            }
            Command::RematchCancel(cancel) => rematch::cancel(node, player, cancel.match_id).await.map(done),
            Command::Say(say) => self.say(say).await.map(done),
            _ => Err(Fault::new(ErrorCode::BadRequest, "this socket has said `hello` already")),
        }
    }

    async fn say(&self, say: Say) -> Result<()> {
        let (node, player) = (&self.node, self.outbox.player);
        node.app.guards.phrases.check(player)?;
        let mut connection = node.store.read().await?;
        let (mut listeners, _) = connection.match_whereabouts(say.match_id).await?.ok_or_else(no_such_match)?;
        let seat = Seat::BOTH.into_iter().find(|&seat| listeners[seat] == Some(player)).ok_or_else(not_a_player)?;
        if let Some(opponent) = listeners[seat.other()]
            && connection.are_blocked([player, opponent]).await?
        {
            listeners[seat.other()] = None;
        }
        node.bus.publish_to_players(
            listeners,
            Notice::Said((&ServerMessage::new_said(say.match_id, seat, say.phrase)).into()),
        );
        Ok(())
    }
}

/// A command for a match's actor, or the command back.
fn into_action(command: Command) -> Result<(MatchId, Option<Seat>, Action), Box<Command>> {
    Ok(match command {
        Command::Fire(fire) => (fire.match_id, fire.seat, Action::Fire { step: fire.step, shots: fire.shots }),
        Command::Radar(radar) => (radar.match_id, radar.seat, Action::Radar { step: radar.step, at: radar.at }),
        Command::Ready(ready) => {
            (ready.match_id, ready.seat, Action::Ready { layout: ready.layout, salt: Salt::random(&mut rand::rng()) })
        }
        Command::Resign(resign) => {
            (resign.match_id, resign.seat, Action::Resign { abort_only: resign.abort_only == Some(true) })
        }
        Command::Claim(claim) => (claim.match_id, claim.seat, Action::Claim),
        Command::TakeSeat(take) => (take.match_id, Some(take.seat), Action::TakeSeat),
        other => return Err(Box::new(other)),
    })
}
