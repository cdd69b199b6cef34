//! Rooms, found by their invite codes.

use deepsix_protocol::{Days, MatchId, Mode, PlayerId, RoomCode, command::RoomCreate, http};
use deepsix_referee::{Occupant, Setup, time::DAY};
use deepsix_store::{Activity, Connection, Error, HostedRoom, Room, StoredRules};

use super::{Lifetime, Lobby};
use crate::{
    base::{
        Clock, Refusal, Result,
        limits::{Address, Share},
    },
    matches::{
        LockedPlayers, check_free,
        notices::{announce_activity, announce_lapsed},
        toss,
    },
};

const LIFETIME: Lifetime = Lifetime { without_days_ms: DAY };
const EXPIRED_AT_A_TIME: u32 = 100;

fn is_open(room: &Room, clock: &Clock) -> bool {
    !LIFETIME.expiry(clock).has_passed(room.expires, room.days)
}

/// Those that can be joined, as clients see them.
pub(super) fn still_open(rooms: Vec<HostedRoom>, clock: &Clock) -> Vec<http::Room> {
    rooms.into_iter().filter(|hosted| is_open(&hosted.room, clock)).filter_map(|hosted| hosted.shown().ok()).collect()
}

impl Lobby {
    /// Returns the room's code.
    pub async fn create_room(&self, host: PlayerId, from: Address, request: RoomCreate) -> Result<String> {
        let days = request.days.map(Days::get);
        let rules = self.layouts.resolve_with_days(request.rules, days, from).await?;
        loop {
            let (mut transaction, mut state) = LockedPlayers::caller(&self.store, host).await?;
            let most = self.settings.rooms_per_player.get();
            if days.is_none() {
                check_free(&state)?;
            } else if transaction.rooms_of(host).await?.len() >= most as usize {
                return Err(Refusal::TooManyRooms(most).into());
            }
            self.matches.check_capacity(&state, days.is_some())?;
            let now = self.clock.now();
            let room = Room {
                code: RoomCode::from_bits(rand::random()).to_string(),
                rules: StoredRules::of(&rules),
                first: request.first,
                listed: request.listed == Some(true),
                days,
                expires: LIFETIME.ends(now, days),
            };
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

    /// Closes the host's room with that code, or else the one that is their activity.
    pub async fn cancel_room(&self, host: PlayerId, typed: Option<&str>) -> Result<()> {
        match typed.map(RoomCode::parse) {
            None => self.leave(host, |activity| matches!(activity, Activity::Room(_))).await,
            Some(None) => Ok(()),
            Some(Some(code)) => self.close_room(host, &code.to_string()).await,
        }
    }

    pub async fn look_at_room(&self, from: Address, typed: &str) -> Result<http::Room> {
        self.code_guesses.check(from)?;
        Ok(self.find_room(&mut self.store.read().await?, typed).await?.shown()?)
    }

    /// A battle of days is parked for the guest only if their socket `knows_of_parking`.
    pub async fn join_room(
        &self,
        guest: PlayerId,
        from: Address,
        typed: &str,
        knows_of_parking: bool,
    ) -> Result<MatchId> {
        self.code_guesses.check(from)?;
        let mut transaction = self.store.begin().await?;
        let HostedRoom { host, room, .. } = self.find_room(&mut transaction, typed).await?;
        if host.id == guest {
            return Err(Refusal::OwnRoom.into());
        }
        let players = [host.id, guest];
        let mut states = transaction.lock_players(&players).await?;
        let hosts = states.iter_mut().find(|state| state.player.id == host.id).ok_or(Refusal::NoSuchRoom)?;
        // Another may have joined between the look and the lock. A room that is the host's activity is still open, and
        // the match takes its place, unless that is to be parked.
        let ends_with_the_start = room.days.is_none() && hosts.activity == Some(Activity::Room(room.clone()));
        if !ends_with_the_start && !transaction.close_room(hosts, &room.code).await? {
            return Err(Refusal::NoSuchRoom.into());
        }
        if transaction.are_blocked(players).await? {
            return Err(Refusal::Blocked.into());
        }
        let parked_for = match room.days {
            Some(_) if knows_of_parking => players.as_slice(),
            Some(_) => &[host.id],
            None => &[],
        };
        let locked = LockedPlayers { transaction, states };
        let guests = locked.state_of(guest).ok_or(Refusal::CallerDeleted)?;
        if !parked_for.contains(&guest) {
            check_free(guests)?;
        }
        let first = room.first.unwrap_or_else(toss);
        let setup =
            Setup::new(players.map(Occupant::Person), room.rules.read()?, Mode::Room, first).at_leisure(room.days);
        self.matches.start_parked_for(parked_for, locked, setup, &[], Share::of(from)).await
    }

    pub async fn close_expired_rooms(&self) -> Result<()> {
        let expired = self.store.read().await?.expired_rooms(LIFETIME.expiry(&self.clock), EXPIRED_AT_A_TIME).await?;
        for HostedRoom { host, room, .. } in expired {
            self.close_room(host.id, &room.code).await?;
        }
        Ok(())
    }

    async fn close_room(&self, host: PlayerId, code: &str) -> Result<()> {
        let (mut transaction, mut state) = LockedPlayers::caller(&self.store, host).await?;
        transaction.close_room(&mut state, code).await?;
        transaction.commit().await?;
        announce_activity(&self.bus, &state);
        Ok(())
    }

    async fn find_room(&self, connection: &mut Connection, typed: &str) -> Result<HostedRoom> {
        let code = RoomCode::parse(typed).ok_or(Refusal::NoSuchRoom)?;
        let hosted = connection.room(&code.to_string()).await?;
        Ok(hosted.filter(|hosted| is_open(&hosted.room, &self.clock)).ok_or(Refusal::NoSuchRoom)?)
    }
}
