//! Private rooms, found by their invite codes.

use deepsix_protocol::{MatchId, Mode, PlayerId, RoomCode, UnixMs, command::RoomCreate, http};
use deepsix_referee::{Occupant, Setup, time::DAY};
use deepsix_store::{Activity, Connection, Error, PlayerState, Room};

use super::Lobby;
use crate::{
    base::{
        Refusal, Result,
        limits::{Address, Share},
    },
    matches::{
        LockedPlayers, check_free,
        notices::{announce_activity, announce_lapsed},
        toss,
    },
};

const LIFETIME_MS: i64 = DAY;
const EXPIRED_AT_A_TIME: u32 = 100;

impl Lobby {
    /// Returns the room's code.
    pub async fn create_room(&self, host: PlayerId, from: Address, request: RoomCreate) -> Result<String> {
        let rules = self.layouts.resolve_rules(request.rules, from).await?;
        loop {
            let (mut transaction, mut state) = LockedPlayers::caller(&self.store, host).await?;
            check_free(&state)?;
            let now = self.clock.now();
            let code = RoomCode::from_bits(rand::random()).to_string();
            let room = Room::new(code, &rules, request.first, now + LIFETIME_MS);
            let lapsed = match transaction.add_room(&mut state, &room, now).await {
                Err(Error::Taken) => continue,
                outcome => outcome?,
            };
            transaction.commit().await?;
            announce_activity(&self.bus, &state);
            announce_lapsed(&self.bus, &lapsed);
            return Ok(room.code);
        }
    }

    pub async fn cancel_room(&self, host: PlayerId) -> Result<()> {
        self.leave(host, |activity| matches!(activity, Activity::Room(_))).await
    }

    pub async fn look_at_room(&self, from: Address, typed: &str) -> Result<http::Room> {
        self.code_guesses.check(from)?;
        let (host, room) = self.find_room(&mut self.store.read().await?, typed).await?;
        let mut shown = http::Room::new(room.code.clone(), host.player, room.rules()?);
        shown.first = room.first.filter(|_| !shown.rules.shots.is_simultaneous());
        Ok(shown)
    }

    pub async fn join_room(&self, guest: PlayerId, from: Address, typed: &str) -> Result<MatchId> {
        self.code_guesses.check(from)?;
        let mut transaction = self.store.begin().await?;
        let (host, room) = self.find_room(&mut transaction, typed).await?;
        if host.player.id == guest {
            return Err(Refusal::OwnRoom.into());
        }
        let players = [host.player.id, guest];
        let states = transaction.lock_players(&players).await?;
        let state_of = |player| states.iter().find(|state| state.player.id == player).ok_or(Refusal::NoSuchRoom);
        // Another may have joined between the look and the lock.
        if state_of(host.player.id)?.version != host.version {
            return Err(Refusal::NoSuchRoom.into());
        }
        if transaction.are_blocked(players).await? {
            return Err(Refusal::Blocked.into());
        }
        check_free(state_of(guest)?)?;
        let setup =
            Setup::new(players.map(Occupant::Person), room.rules()?, Mode::Room, room.first.unwrap_or_else(toss));
        self.matches.start(LockedPlayers { transaction, states }, setup, &[], Share::of(from)).await
    }

    pub async fn close_expired_rooms(&self) -> Result<()> {
        let hosts = self.store.read().await?.hosts_of_expired_rooms(self.rooms_expired_by(), EXPIRED_AT_A_TIME).await?;
        for host in hosts {
            self.cancel_if_unchanged(&host).await?;
        }
        Ok(())
    }

    /// The stored expiry up to which rooms have had their time.
    fn rooms_expired_by(&self) -> UnixMs {
        self.clock.ago(LIFETIME_MS) + LIFETIME_MS
    }

    /// The room and its host.
    async fn find_room(&self, connection: &mut Connection, typed: &str) -> Result<(PlayerState, Room)> {
        let code = RoomCode::parse(typed).ok_or(Refusal::NoSuchRoom)?;
        let host = connection.room_host(&code.to_string()).await?.ok_or(Refusal::NoSuchRoom)?;
        match host.activity.clone() {
            Some(Activity::Room(room)) if self.rooms_expired_by() < room.expires => Ok((host, room)),
            _ => Err(Refusal::NoSuchRoom.into()),
        }
    }
}
