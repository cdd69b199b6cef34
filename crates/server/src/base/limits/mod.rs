//! Rates and caps on what clients can ask of the server.

mod address;
mod cap;
mod fair_queue;
mod rate;
mod recent;

use std::sync::Arc;

pub use address::Address;
pub use cap::{Cap, Permit};
use deepsix_protocol::PlayerId;
use deepsix_store::TokenHash;
pub use fair_queue::{FairQueue, Share};
pub use rate::{RateLimit, SocketRateLimit};
use recent::RecentSet;

use super::{
    Clock, Result,
    settings::{Rate, Rates},
};

/// The rates that outlast a socket. Clones share their counts.
pub struct RateLimits {
    pub requests: RateLimit<Address>,
    pub accounts: AccountLimits,
    pub code_guesses: RateLimit<Address>,
    pub layouts: RateLimit<Address>,
    pub reviews: RateLimit<Address>,
    pub reads: RateLimit<Share>,
    pub phrases: RateLimit<PlayerId>,
    pub reports: RateLimit<PlayerId>,
    pub exports: RateLimit<PlayerId>,
    pub tournaments: RateLimit<PlayerId>,
    pub challenges: ChallengeLimits,
}

#[derive(Clone)]
pub struct ChallengeLimits {
    pub to_anyone: RateLimit<PlayerId>,
    /// By the challenger and the one challenged. One who withdraws each at once is never declined.
    pub to_one_player: RateLimit<[PlayerId; 2]>,
}

#[derive(Clone)]
pub struct AccountLimits {
    pub sign_ups: RateLimit<Address>,
    pub sign_ins: RateLimit<Address>,
    /// A token has an allowance of its own, which no stranger can spend.
    pub token_guesses: RateLimit<TokenHash>,
    password_guesses: RateLimit<(String, Address)>,
    account_guesses: RateLimit<String>,
    owners: Arc<RecentSet>,
}

impl RateLimits {
    /// With no `rates`, nothing is limited.
    pub fn new(rates: Option<&Rates>, buckets: u32, clock: &Clock) -> RateLimits {
        let limit = |what, rate: fn(&Rates) -> Rate| rate::Buckets::new(what, rates.map(rate), buckets, clock);
        RateLimits {
            requests: limit("requests from this address", |rates| rates.requests).into(),
            accounts: AccountLimits {
                sign_ups: limit("sign-ups from this address", |rates| rates.sign_ups).into(),
                sign_ins: limit("sign-ins from this address", |rates| rates.sign_ins).into(),
                token_guesses: limit("passwords tried with this token", |rates| rates.password_guesses).into(),
                password_guesses: limit("passwords tried for this name", |rates| rates.password_guesses).into(),
                account_guesses: limit("passwords tried for this name", |rates| rates.account_guesses).into(),
                owners: Arc::new(RecentSet::new()),
            },
            code_guesses: limit("invite codes tried from this address", |rates| rates.code_guesses).into(),
            layouts: limit("layouts asked for from this address", |rates| rates.layouts).into(),
            reviews: limit("reviews asked for from this address", |rates| rates.reviews).into(),
            reads: limit("events and rows read", |rates| rates.reads).into(),
            phrases: limit("phrases", |rates| rates.phrases).into(),
            reports: limit("reports", |rates| rates.reports).into(),
            exports: limit("exports", |rates| rates.exports).into(),
            tournaments: limit("tournaments", |rates| rates.tournaments).into(),
            challenges: ChallengeLimits {
                to_anyone: limit("challenges", |rates| rates.challenges).into(),
                to_one_player: limit("challenges to this player", |rates| rates.challenges_to_one).into(),
            },
        }
    }

    /// Forgets the keys whose allowance is full again.
    pub fn forget_idle(&self) {
        let accounts = &self.accounts;
        for by_address in
            [&self.requests, &accounts.sign_ups, &accounts.sign_ins, &self.code_guesses, &self.layouts, &self.reviews]
        {
            by_address.forget_idle();
        }
        self.reads.forget_idle();
        for by_player in [&self.phrases, &self.reports, &self.exports, &self.tournaments, &self.challenges.to_anyone] {
            by_player.forget_idle();
        }
        self.challenges.to_one_player.forget_idle();
        accounts.token_guesses.forget_idle();
        accounts.password_guesses.forget_idle();
        accounts.account_guesses.forget_idle();
    }
}

impl AccountLimits {
    /// Notes that the owner of the name with this key is at that address.
    pub fn note_owner(&self, key: &str, from: Address) {
        self.owners.insert((key, from));
    }

    /// One address can spend only a little of a name's allowance, and the owner's addresses need none of it.
    /// So guessing is bounded, and strangers elsewhere can't lock the owner out.
    pub fn check_guess(&self, key: &str, from: Address) -> Result<()> {
        self.password_guesses.check((key.into(), from))?;
        if self.owners.contains((key, from)) { Ok(()) } else { self.account_guesses.check(key.into()) }
    }
}
