//! Everything that an operator can set. `docs/settings.md` explains each key.

mod community;
mod text_file;
mod values;

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
    time::Duration,
};

pub use community::{Accounts, Provider, Site};
use serde::{Deserialize, Serialize};
pub use text_file::read_text;
pub use values::{Network, Period, Rate, Secret};

/// Declares a table of settings with their defaults.
macro_rules! table {
    ($name:ident { $($(#[$doc:meta])* $key:ident: $type:ty = $default:expr),* $(,)? }) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$doc])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}
use table;

const fn count(number: u32) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(number - 1)
}

const fn milliseconds(number: u64) -> Period {
    Period(Duration::from_millis(number))
}

const fn seconds(number: u64) -> Period {
    milliseconds(number * 1000)
}

const fn days(number: u64) -> Period {
    seconds(number * 86_400)
}

const fn rate(burst: u32, refill_seconds: u64) -> Rate {
    Rate { burst: count(burst), refill: seconds(refill_seconds) }
}

table!(Settings {
    listen: SocketAddr = (Ipv4Addr::LOCALHOST, 8080).into(),
    metrics_listen: Option<SocketAddr> = None,
    /// Lifts every rate and per-address limit, and most of `fair_play`.
    no_rate_limits: bool = false,
    /// Peers whose `X-Forwarded-For` is believed.
    trusted_proxies: Vec<Network> = Vec::new(),
    /// Replaces the built-in campaign stages, twists and arenas.
    modes_file: Option<PathBuf> = None,
    site: Site = Site::default(),
    accounts: Accounts = Accounts::default(),
    /// OpenID Connect providers, by id.
    oidc: BTreeMap<String, Provider> = BTreeMap::new(),
    database: Database = Database::default(),
    nats: Nats = Nats::default(),
    log: Log = Log::default(),
    rates: Rates = Rates::default(),
    limits: Limits = Limits::default(),
    fair_play: FairPlay = FairPlay::default(),
    ladder: Ladder = Ladder::default(),
    reviews: Reviews = Reviews::default(),
    retention: Retention = Retention::default(),
    timing: Timing = Timing::default(),
});

table!(Database {
    url: Secret = Secret::new("sqlite://deepsix.db"),
    connections: NonZeroU32 = count(10),
    /// For replays, histories and standings, apart from the others.
    read_connections: NonZeroU32 = count(4),
    /// For a statement, or the wait for a connection.
    timeout: Period = seconds(5),
    /// How long start-up waits for Postgres to come up.
    wait: Period = seconds(120),
    /// How long a busy journal gathers moves for one commit. It may be zero.
    #[serde(with = "humantime_serde")]
    gather: Duration = Duration::from_millis(2),
});

table!(Nats {
    /// Set to join a cluster. Several servers are separated by commas.
    url: Option<Secret> = None,
    /// Keeps two clusters on one NATS apart.
    prefix: String = "deepsix".into(),
    credentials_file: Option<PathBuf> = None,
    /// The certificate authority to trust, where it is not one of the system's.
    ca_file: Option<PathBuf> = None,
    /// Messages waiting to go to NATS. More are dropped, and heal.
    outbox: NonZeroU32 = count(65_536),
});

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogFormat {
    Text,
    Json,
}

table!(Log { level: String = "info".into(), format: LogFormat = LogFormat::Text });

table!(Rates {
    /// By socket.
    commands: Rate = rate(40, 2),
    /// Refused commands, control frames and small fragments, by socket. Past this it is closed.
    flood: Rate = rate(300, 10),
    /// By player.
    phrases: Rate = rate(5, 20),
    /// By player.
    reports: Rate = rate(20, 3600),
    /// By player.
    challenges: Rate = rate(30, 600),
    /// By player.
    exports: Rate = rate(5, 3600),
    /// Those made, by player.
    tournaments: Rate = rate(20, 3600),
    /// By challenger and the one challenged.
    challenges_to_one: Rate = rate(12, 3600),
    /// Guests and accounts, by address.
    sign_ups: Rate = rate(120, 1200),
    /// By address.
    sign_ins: Rate = rate(120, 600),
    /// Password checks, by account and address together.
    password_guesses: Rate = rate(10, 300),
    /// Password checks, by account, from addresses that its owner has not used.
    account_guesses: Rate = rate(100, 1200),
    /// Looking at or joining a room or a tournament by its code, by address.
    code_guesses: Rate = rate(120, 300),
    /// Random layouts and checks of custom rules, by address.
    layouts: Rate = rate(200, 20),
    /// Reviews that have yet to be made, by address.
    reviews: Rate = rate(120, 600),
    /// Events and rows in replays, watches and lists, by address.
    reads: Rate = rate(100_000, 10),
    /// API requests and socket upgrades of any kind, by address.
    requests: Rate = rate(1000, 10),
});

table!(Limits {
    sockets: NonZeroU32 = count(50_000),
    sockets_per_address: NonZeroU32 = count(200),
    sockets_per_player: NonZeroU32 = count(16),
    /// TCP connections, sockets included.
    connections: NonZeroU32 = count(55_000),
    connections_per_address: NonZeroU32 = count(600),
    header_bytes: NonZeroU32 = count(32 * 1024),
    watches_per_socket: NonZeroU32 = count(16),
    spectators_per_match: NonZeroU32 = count(5_000),
    tokens_per_player: NonZeroU32 = count(100),
    keys_per_player: NonZeroU32 = count(20),
    blocks_per_player: NonZeroU32 = count(500),
    follows_per_player: NonZeroU32 = count(200),
    /// Live ones, parked or not.
    matches_per_player: NonZeroU32 = count(20),
    /// Open rooms for battles of days.
    rooms_per_player: NonZeroU32 = count(10),
    /// Standing challenges made by one player, and made to one.
    challenges_per_player: NonZeroU32 = count(10),
    challenges_to_player: NonZeroU32 = count(100),
    /// Those that have not ended: on the site, of one organiser, and that one player is in.
    tournaments: NonZeroU32 = count(500),
    tournaments_per_organiser: NonZeroU32 = count(10),
    tournaments_per_player: NonZeroU32 = count(10),
    players_per_arena: NonZeroU32 = count(5_000),
    password_hashes: NonZeroU32 = count(2),
    layout_threads: NonZeroU32 = count(2),
    computer_threads: NonZeroU32 = count(1),
    /// Password hashes, layouts, reviews or reads that may wait their turn.
    waiting_jobs: NonZeroU32 = count(1_024),
    /// Messages waiting for one socket. Past this it is closed.
    socket_outbox: NonZeroU32 = count(512),
    /// Commands waiting for one match. More wait their turn.
    match_inbox: NonZeroU32 = count(16),
    /// Messages waiting to go to spectators. More are dropped, and heal.
    spectator_queue: NonZeroU32 = count(4_096),
    /// The most matches in one commit.
    journal_batch: NonZeroU32 = count(4_096),
    /// Matches being loaded at once.
    match_loads: NonZeroU32 = count(4),
    tickets_per_wave: NonZeroU32 = count(10_000),
    pairs_per_wave: NonZeroU32 = count(500),
    /// Keys that each rate remembers. Beyond this, keys share an allowance.
    rate_buckets: NonZeroU32 = count(1 << 20),
    /// For a request's headers, from their first byte or from connecting, and again for its body.
    request_timeout: Period = seconds(10),
    /// Between requests. Load balancers keep a connection for 60 seconds, and must be the ones to close it.
    idle_timeout: Period = seconds(75),
    /// A plain HTTP connection's next answer is then its last, and one that never reads can't stay.
    connection_lifetime: Period = seconds(300),
    /// For all the requests to a provider in one step of a sign-in.
    provider_timeout: Period = seconds(10),
    hello_timeout: Period = seconds(10),
    /// How long a write may wait for a client that doesn't read.
    write_timeout: Period = seconds(10),
    ping_interval: Period = seconds(15),
    silence_timeout: Period = seconds(45),
    /// A ticket is not paired while its sockets have been silent for this long. They are pinged thrice as often.
    searcher_silence: Period = seconds(10),
});

table!(FairPlay {
    cooldown: Period = seconds(30),
    longest_cooldown: Period = seconds(1800),
    /// Until one who was declined may challenge that player again.
    decline_cooldown: Period = seconds(600),
    /// Rated matches between the same two players in 24 hours.
    rated_meetings: NonZeroU32 = count(10),
    /// Abandoned queue matches in 24 hours after which a player is kept from those who have just joined the queue.
    suspect_aborts: NonZeroU32 = count(3),
    /// Points that a player can win in a week from the opponents at one address.
    weekly_points_per_address: NonZeroU32 = count(3),
    /// Goes into the key that addresses are hashed with, so that the database alone can't give one away.
    address_secret: Option<Secret> = None,
});

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeasonLength {
    Month,
    Quarter,
    Year,
    Off,
}

table!(Ladder {
    /// The established board lists those with a rated battle in this time.
    active_within: Period = days(30),
    season: SeasonLength = SeasonLength::Quarter,
});

table!(Reviews {
    threads: NonZeroU32 = count(1),
    /// How much of one thread's time may go to rated battles that nobody has asked about. 0 reviews none.
    background_percent: u8 = 25,
});

table!(Retention {
    /// Since last use.
    tokens: Period = days(90),
    /// Since last seen.
    guests: Period = days(90),
    /// Since their end.
    unranked_matches: Period = days(90),
    /// Since they were filed.
    reports: Period = days(365),
    interval: Period = seconds(600),
    batch: NonZeroU32 = count(200),
});

table!(Timing {
    heartbeat: Period = milliseconds(500),
    /// Without the database or NATS for this long, a node drops everything and recovers.
    outage: Period = seconds(3),
    /// After this long without a heartbeat, a node's matches are adopted.
    lease: Period = seconds(5),
    pairing: Period = milliseconds(250),
    /// Between looks for overdue matches, rooms, challenges and offers, and between a tournament's rounds of pairing.
    sweep: Period = seconds(1),
    /// Until a notice that NATS has lost is made up for from the database.
    reconcile: Period = seconds(4),
    /// After a restart or an outage, until a battle of days can be claimed. It may be zero.
    #[serde(with = "humantime_serde")]
    claim_grace: Duration = Duration::from_secs(3600),
});

impl Settings {
    /// Checks what no single value shows. The error names the key.
    pub fn check(&self) -> Result<(), String> {
        let location = self.database.location()?;
        self.check_community()?;
        let Timing { heartbeat, outage, lease, .. } = self.timing;
        let is_subject = |part: &str| {
            !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        };
        let faults = [
            (
                self.nats.url.is_some() && matches!(location, deepsix_store::Location::Sqlite(_)),
                "`nats.url`: a cluster needs Postgres, but `database.url` names a SQLite file",
            ),
            (
                !self.nats.prefix.split('.').all(is_subject),
                "`nats.prefix`: use letters, digits, `_`, `-` and dots between them",
            ),
            (outage.0 < heartbeat.0 * 4, "`timing.outage`: it must be at least four times `timing.heartbeat`"),
            (lease.0 <= outage.0, "`timing.lease`: it must be longer than `timing.outage`"),
            (
                self.limits.silence_timeout.0 <= self.limits.ping_interval.0,
                "`limits.silence_timeout`: it must be longer than `limits.ping_interval`",
            ),
            (self.reviews.background_percent > 100, "`reviews.background_percent`: it must be from 0 to 100"),
            // hyper panics on less.
            (self.limits.header_bytes.get() < 8192, "`limits.header_bytes`: it must be at least 8192"),
            // A use is stored only hourly, so a shorter time would sweep those who are playing.
            (self.retention.tokens.0 < days(1).0, "`retention.tokens`: it must be at least 1d"),
            (self.retention.guests.0 < days(1).0, "`retention.guests`: it must be at least 1d"),
        ];
        faults.into_iter().find(|(fails, _)| *fails).map_or(Ok(()), |(_, fault)| Err(fault.into()))
    }
}

impl Database {
    pub fn location(&self) -> Result<deepsix_store::Location, String> {
        self.url.expose().parse().map_err(|cause| format!("`database.url`: {cause}"))
    }
}
