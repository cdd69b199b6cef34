use std::sync::Arc;

use deepsix_protocol::http::Site;

use crate::{
    accounts::{Passwords, Providers, SignUpPolicy},
    api::Admission,
    base::{
        Clock, Reads, Workers,
        limits::{Cap, RateLimits},
        policy::Policy,
        settings::Settings,
        site::describe_site,
    },
    contests::Modes,
};

/// What lasts as long as the process. What is rebuilt after an outage is in [`Node`](super::Node).
pub struct Process {
    pub settings: Settings,
    pub policy: Policy,
    pub clock: Clock,
    pub modes: Arc<Modes>,
    pub site: Site,
    pub sign_up: Arc<SignUpPolicy>,
    pub providers: Arc<Providers>,
    pub rates: RateLimits,
    pub passwords: Passwords,
    pub layout_workers: Workers,
    pub computer_workers: Workers,
    pub review_workers: Workers,
    pub reads: Reads,
}

impl Process {
    pub fn new(settings: Settings, clock: Clock) -> Result<Process, String> {
        let no_thread = |error| format!("can't start a thread: {error}");
        let limits = &settings.limits;
        let policy = Policy::of(&settings);
        let rates = RateLimits::new(policy.rates.as_ref(), limits.rate_buckets.get(), &clock);
        Ok(Process {
            modes: Arc::new(Modes::load(settings.modes_file.as_deref())?),
            site: describe_site(&settings)?,
            sign_up: Arc::new(SignUpPolicy::new(&settings.accounts)),
            providers: Arc::new(Providers::new(&settings)?),
            reads: Reads::new(&settings, rates.reads.clone()).map_err(no_thread)?,
            rates,
            passwords: Passwords::new(limits.password_hashes, limits.waiting_jobs).map_err(no_thread)?,
            layout_workers: Workers::new("drawing layouts", limits.layout_threads, limits.waiting_jobs)
                .map_err(no_thread)?,
            computer_workers: Workers::new("thinking", limits.computer_threads, limits.waiting_jobs)
                .map_err(no_thread)?,
            review_workers: Workers::new("reviewing", settings.reviews.threads, limits.waiting_jobs)
                .map_err(no_thread)?,
            settings,
            policy,
            clock,
        })
    }

    pub fn admission(&self) -> Admission {
        let Process { settings, policy, rates, .. } = self;
        Admission {
            clock: self.clock.clone(),
            limits: settings.limits.clone(),
            trusted_proxies: settings.trusted_proxies.clone(),
            // Long enough to outlast the lease of a server that has just crashed.
            start_up_wait: settings.timing.lease.0 + settings.timing.outage.0,
            connections: Cap::new("connections", settings.limits.connections, policy.connections_per_address),
            sockets: Cap::new("sockets", settings.limits.sockets, policy.sockets_per_address),
            requests: rates.requests.clone(),
            reports: rates.reports.clone(),
            exports: rates.exports.clone(),
            site: self.site.clone(),
            commands: policy.rates.as_ref().map(|rates| rates.commands),
            flood: policy.rates.as_ref().map(|rates| rates.flood),
        }
    }
}
