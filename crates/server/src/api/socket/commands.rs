//! Hands each command to the part of the server that it is for.

use std::time::Instant;

use deepsix_protocol::{Command, MatchId, Reply};
use deepsix_referee::Action;
use deepsix_rules::{Salt, Seat};

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::{
    api::Services,
    base::{Refusal, Result},
    matches::MatchCommand,
};

impl Session {
    /// The outer error ends the socket; the inner one is the command's reply.
    pub async fn execute(
        &mut self,
        connection: &mut Connection,
        command: Command,
        started: Instant,
    ) -> Result<Result<Reply>, Disconnect> {
        let (id, seat, action) = match into_action(command) {
            Ok(action) => action,
            // Boxed, so that a socket at rest is no larger than a move needs.
            Err(command) => return Box::pin(self.execute_other(connection, *command)).await,
        };
        let command = MatchCommand { player: self.mailbox.player, seat, action, share: self.share };
        let seq = self.services.matches.send(&mut self.route, id, command).await;
        self.move_time.record(started.elapsed());
        Ok(seq.map(Reply::with_seq))
    }

    async fn execute_other(
        &mut self,
        connection: &mut Connection,
        command: Command,
    ) -> Result<Result<Reply>, Disconnect> {
        Ok(match command {
            Command::Ping(_) => Ok(Reply::with_now(self.admission.clock.now())),
            Command::Watch(watch) => {
                let after = watch.after.unwrap_or(0).try_into().unwrap_or(u32::MAX);
                Box::pin(self.watch(connection, watch.match_id, after)).await?.map(Reply::with_seq)
            }
            Command::Unwatch(unwatch) => {
                self.unwatch(unwatch.match_id);
                Ok(Reply::default())
            }
            Command::Park(park) => Box::pin(self.park(connection, park.match_id)).await?.map(|()| Reply::default()),
            command => Box::pin(self.in_the_lobby(command)).await,
        })
    }

    async fn in_the_lobby(&self, command: Command) -> Result<Reply> {
        let Services { lobby, contests, tournaments, phrases, .. } = &*self.services;
        let player = self.mailbox.player;
        let from = self.from;
        let done = |()| Reply::default();
        match command {
            Command::QueueJoin(join) => lobby.join_queue(player, from, join).await.map(done),
            Command::QueueLeave(_) => lobby.leave_queue(player).await.map(done),
            Command::RoomCreate(create) => lobby.create_room(player, from, create).await.map(Reply::with_code),
            Command::RoomJoin(join) => {
                lobby.join_room(player, from, &join.code, self.wants_parked).await.map(Reply::with_match)
            }
            Command::RoomCancel(cancel) => lobby.cancel_room(player, cancel.code.as_deref()).await.map(done),
            Command::ChallengePlayer(ask) => lobby.challenge(player, from, ask).await.map(Reply::with_challenge),
            Command::ChallengeAccept(accept) => {
                lobby.accept_challenge(player, from, accept.challenge).await.map(Reply::with_match)
            }
            Command::ChallengeCancel(cancel) => lobby.cancel_challenge(player, cancel.challenge).await.map(done),
            Command::BotStart(start) => lobby.play_computer(player, from, start).await.map(Reply::with_match),
            Command::LocalStart(start) => lobby.pass_and_play(player, from, start).await.map(Reply::with_match),
            Command::CampaignStart(start) => {
                contests.start_stage(player, from, start.stage).await.map(Reply::with_match)
            }
            Command::DailyStart(start) => {
                let started = contests.start_daily(player, from, start.practice == Some(true)).await?;
                let mut reply = Reply::with_match(started.id);
                reply.counted = Some(started.counted);
                Ok(reply)
            }
            Command::Rematch(offer) => {
                Ok(lobby.offer_rematch(player, from, offer.match_id).await?.map(Reply::with_match).unwrap_or_default())
            }
            Command::RematchCancel(cancel) => lobby.cancel_rematch(player, cancel.match_id).await.map(done),
            Command::TournamentJoin(join) => {
                tournaments.join(player, tournaments.parse(from, &join.tournament)?).await.map(Reply::with_tournament)
            }
            Command::TournamentLeave(leave) => {
                tournaments.leave(player, tournaments.parse(from, &leave.tournament)?).await.map(Reply::with_tournament)
            }
            Command::Say(say) => phrases.say(player, say).await.map(done),
            _ => Err(Refusal::SecondHello.into()),
        }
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
