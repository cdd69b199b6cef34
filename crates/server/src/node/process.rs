use std::sync::Arc;

use crate::{
    accounts::Passwords,
    api::Admission,
    base::{
        Clock, Reads, Workers,
        limits::{Cap, RateLimits},
        policy::Policy,
        settings::Settings,
    },
    contests::Modes,
};

/// What lasts as long as the process. What is rebuilt after an outage is in [`Node`](super::Node).
pub struct Process {
    pub settings: Settings,
    pub policy: Policy,
    pub clock: Clock,
    pub modes: Arc<Modes>,
    pub rates: RateLimits,
    pub passwords: Passwords,
    pub layout_workers: Workers,
    pub computer_workers: Workers,
    pub reads: Reads,
}

impl Process {
    pub fn new(settings: Settings, clock: Clock, modes: Modes) -> std::io::Result<Process> {
        let limits = &settings.limits;
        let policy = Policy::of(&settings);
        let rates = RateLimits::new(policy.rates.as_ref(), limits.rate_buckets.get(), &clock);
        Ok(Process {
            reads: Reads::new(&settings, rates.reads.clone())?,
            rates,
            passwords: Passwords::new(limits.password_hashes, limits.waiting_jobs)?,
            layout_workers: Workers::new("drawing layouts", limits.layout_threads, limits.waiting_jobs)?,
            computer_workers: Workers::new("thinking", limits.computer_threads, limits.waiting_jobs)?,
            modes: Arc::new(modes),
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
            commands: policy.rates.as_ref().map(|rates| rates.commands),
            flood: policy.rates.as_ref().map(|rates| rates.flood),
        }
    }
}
