//! Rates and caps on what clients can ask of the server.

mod address;
mod cap;
mod known;
mod rate;

pub use address::Address;
pub use cap::{Cap, Place};
use deepsix_protocol::PlayerId;
use deepsix_store::TokenHash;
use known::Known;
pub use rate::{RateBy, RateOfOne};

use crate::{Clock, Result, settings::Settings};

pub struct Guards {
    pub requests: RateBy<Address>,
    pub sign_ups: RateBy<Address>,
    pub sign_ins: RateBy<Address>,
    password_guesses: RateBy<(String, Address)>,
    account_guesses: RateBy<String>,
    /// A token has an allowance of its own, which no stranger can spend.
    pub token_guesses: RateBy<TokenHash>,
    owners: Known,
    pub code_guesses: RateBy<Address>,
    pub layouts: RateBy<Address>,
    pub phrases: RateBy<PlayerId>,
    pub reports: RateBy<PlayerId>,
    pub connections: Cap<Address>,
    pub sockets: Cap<Address>,
}

impl Guards {
    pub fn new(settings: &Settings, clock: &Clock) -> Guards {
        let (rates, limits) = (&settings.rates, &settings.limits);
        let per_address = |most| (!settings.no_rate_limits).then_some(most);
        Guards {
            requests: RateBy::new("requests from this address", rates.requests, settings, clock),
            sign_ups: RateBy::new("sign-ups from this address", rates.sign_ups, settings, clock),
            sign_ins: RateBy::new("sign-ins from this address", rates.sign_ins, settings, clock),
            password_guesses: RateBy::new("passwords tried for this name", rates.password_guesses, settings, clock),
            account_guesses: RateBy::new("passwords tried for this name", rates.account_guesses, settings, clock),
            token_guesses: RateBy::new("passwords tried with this token", rates.password_guesses, settings, clock),
            owners: Known::new(),
            code_guesses: RateBy::new("invite codes tried from this address", rates.code_guesses, settings, clock),
            layouts: RateBy::new("layouts asked for from this address", rates.layouts, settings, clock),
            phrases: RateBy::new("phrases", rates.phrases, settings, clock),
            reports: RateBy::new("reports", rates.reports, settings, clock),
            connections: Cap::new("connections", limits.connections, per_address(limits.connections_per_address)),
            sockets: Cap::new("sockets", limits.sockets, per_address(limits.sockets_per_address)),
        }
    }

    /// Notes that the owner of the name with this key is at that address.
    pub fn note_owner(&self, key: &str, from: Address) {
        self.owners.remember((key, from));
    }

    /// One address can spend only a little of a name's allowance, and the owner's addresses need none of it.
    /// So guessing is bounded, and strangers elsewhere can't lock the owner out.
    pub fn check_guess(&self, key: &str, from: Address) -> Result<()> {
        self.password_guesses.check((key.into(), from))?;
        if self.owners.has((key, from)) { Ok(()) } else { self.account_guesses.check(key.into()) }
    }

    /// Forgets the keys whose allowance is full again.
    pub fn forget_idle(&self) {
        [&self.requests, &self.sign_ups, &self.sign_ins, &self.code_guesses, &self.layouts]
            .into_iter()
            .for_each(RateBy::forget_idle);
        [&self.phrases, &self.reports].into_iter().for_each(RateBy::forget_idle);
        self.password_guesses.forget_idle();
        self.account_guesses.forget_idle();
        self.token_guesses.forget_idle();
    }
}
