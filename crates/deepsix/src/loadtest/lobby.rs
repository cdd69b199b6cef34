//! How the load's players sign up and find their matches.

use std::{cell::RefCell, collections::HashMap};

use anyhow::{Context, Result, anyhow};
use deepsix_client::{Api, Error};
use deepsix_load::Lobby;
use deepsix_protocol::{
    ErrorCode, MatchId,
    command::{QueueJoin, RoomCreate, RoomJoin},
    http::Registration,
};
use deepsix_rules::{Preset, RulesSpec};
use tokio::{
    sync::{Mutex, mpsc},
    try_join,
};

use super::{player::Player, spectators::Spectators};

/// Percentages of the matches. The rest are rooms.
pub struct Mix {
    pub ranked: u8,
    pub casual: u8,
    pub churn: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum MatchKind {
    Ranked,
    Casual,
    Room,
}

impl Mix {
    /// Whether any of that many workers plays with accounts, and whether any does with guests.
    pub fn needs_accounts_and_guests(&self, workers: usize) -> (bool, bool) {
        let ranked = (0..workers).filter(|&worker| self.kind_of(worker) == MatchKind::Ranked).count();
        (ranked > 0, ranked < workers)
    }

    fn kind_of(&self, worker: usize) -> MatchKind {
        // Steps of 61 visit all hundred slots and spread them well, so a few workers get about the right shares too.
        match (worker * 61 % 100) as u8 {
            slot if slot < self.ranked => MatchKind::Ranked,
            slot if slot < self.ranked + self.casual => MatchKind::Casual,
            _ => MatchKind::Room,
        }
    }
}

/// The server pairs a worker's players with anyone, so a worker puts two in and takes any pair out.
struct Queue {
    rated: bool,
    awaiting_opponent: RefCell<HashMap<MatchId, Player>>,
    paired: mpsc::UnboundedSender<[Player; 2]>,
    pairs: Mutex<mpsc::UnboundedReceiver<[Player; 2]>>,
}

impl Queue {
    fn new(rated: bool) -> Queue {
        let (paired, pairs) = mpsc::unbounded_channel();
        Queue { rated, awaiting_opponent: RefCell::default(), paired, pairs: Mutex::new(pairs) }
    }

    async fn pair(&self, [first, second]: [Player; 2]) -> Result<[Player; 2]> {
        try_join!(self.join(first), self.join(second))?;
        self.pairs.lock().await.recv().await.context("the queue has closed")
    }

    async fn join(&self, mut player: Player) -> Result<()> {
        let mut join = QueueJoin::new(Preset::Classic.name());
        join.rated = Some(self.rated);
        player.request(join).await?;
        let match_id = player.next_match().await?;
        let mut waiting = self.awaiting_opponent.borrow_mut();
        match waiting.remove(&match_id) {
            Some(opponent) => self.paired.send([opponent, player]).map_err(|_| anyhow!("the queue has closed"))?,
            None => drop(waiting.insert(match_id, player)),
        }
        Ok(())
    }
}

async fn meet_in_room([mut host, mut guest]: [Player; 2]) -> Result<[Player; 2]> {
    let mut create = RoomCreate::new();
    create.rules = Some(RulesSpec::from(Preset::Classic));
    let code = host.request(create).await?.code.context("the room has no code")?;
    guest.request(RoomJoin::new(code)).await?;
    try_join!(host.next_match(), guest.next_match())?;
    Ok([host, guest])
}

/// Makes a guest or an account, and gives the routes as that player.
pub async fn sign_up(node: &Api, account: bool) -> Result<Api> {
    let session = if account {
        let name: u64 = rand::random();
        let password: u128 = rand::random();
        node.register(&Registration::new(format!("load{name:016x}"), format!("{password:032x}"))).await
    } else {
        node.create_guest().await
    };
    let explain = |error: Error| match error.code() {
        Some(ErrorCode::RateLimited) => anyhow!(error).context("start the server with --no-rate-limits"),
        _ => error.into(),
    };
    Ok(node.with_token(session.map_err(explain)?.token))
}

pub struct ServerLobby {
    nodes: Vec<Api>,
    mix: Mix,
    ranked: Queue,
    casual: Queue,
    pub spectators: Spectators,
}

impl ServerLobby {
    pub fn new(nodes: Vec<Api>, mix: Mix, spectators: Spectators) -> ServerLobby {
        ServerLobby { nodes, mix, ranked: Queue::new(true), casual: Queue::new(false), spectators }
    }

    async fn new_player(&self, number: usize, kind: MatchKind) -> Result<Player> {
        Player::connect(&sign_up(&self.nodes[number % self.nodes.len()], kind == MatchKind::Ranked).await?).await
    }
}

impl Lobby for ServerLobby {
    type Player = Player;

    async fn pair(&self, worker: usize, last: Option<[Player; 2]>) -> Result<[Player; 2]> {
        let kind = self.mix.kind_of(worker);
        let players = match last.filter(|_| kind == MatchKind::Ranked || !self.mix.churn) {
            Some(players) => players,
            None => [self.new_player(worker, kind).await?, self.new_player(worker + 1, kind).await?],
        };
        let mut players = match kind {
            MatchKind::Ranked => self.ranked.pair(players).await?,
            MatchKind::Casual => self.casual.pair(players).await?,
            MatchKind::Room => meet_in_room(players).await?,
        };
        if worker == 0 {
            self.spectators.switch_to(players[0].next_match().await?).await?;
        }
        Ok(players)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_hundred_workers_get_the_exact_shares() {
        let mix = Mix { ranked: 3, casual: 20, churn: false };
        let count = |kind| (250..350).filter(|&worker| mix.kind_of(worker) == kind).count();
        assert_eq!([MatchKind::Ranked, MatchKind::Casual, MatchKind::Room].map(count), [3, 20, 77]);
    }
}
