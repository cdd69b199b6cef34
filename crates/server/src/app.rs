use std::num::NonZeroU32;

use deepsix_rules::{Rules, RulesSpec};

use crate::{
    Clock, Modes, Result,
    limits::{Address, Guards},
    settings::Settings,
    workers::Workers,
};

/// What lasts as long as the process. What is rebuilt after an outage is in [`Node`](crate::node::Node).
pub struct App {
    pub settings: Settings,
    pub clock: Clock,
    pub modes: Modes,
    pub guards: Guards,
    pub password_workers: Workers,
    pub layout_workers: Workers,
    pub computer_workers: Workers,
}

impl App {
    pub fn new(settings: Settings, clock: Clock, modes: Modes) -> std::io::Result<App> {
        let limits = &settings.limits;
        Ok(App {
            guards: Guards::new(&settings, &clock),
            password_workers: Workers::new("checking passwords", limits.password_hashes, limits.waiting_jobs)?,
            layout_workers: Workers::new("drawing layouts", limits.layout_threads, limits.waiting_jobs)?,
            // A match has at most one thought waiting, so the number of matches bounds them.
            computer_workers: Workers::new("thinking", limits.computer_threads, NonZeroU32::MAX)?,
            settings,
            clock,
            modes,
        })
    }

    /// Completes the rules that a client asks for. Finding room for a custom fleet can be heavy work.
    pub async fn resolve_rules(&self, spec: Option<RulesSpec>, from: Address) -> Result<Rules> {
        let spec = spec.unwrap_or_default();
        if spec.grid.is_none() && spec.fleet.is_none() && spec.touching.is_none() {
            return Ok(spec.resolve()?);
        }
        self.guards.layouts.check(from)?;
        Ok(self.layout_workers.run(move || spec.resolve()).await??)
    }
}
