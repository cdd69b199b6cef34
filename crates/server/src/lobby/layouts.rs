use deepsix_rules::{Layout, Rules, RulesSpec};
use derive_new::new;

use crate::base::{
    Result, Workers,
    limits::{Address, RateLimit},
};

/// Finds room for the fleets that clients ask for, which can be heavy work.
#[derive(Clone, new)]
pub struct Layouts {
    workers: Workers,
    rate: RateLimit<Address>,
}

impl Layouts {
    /// Completes the rules, and checks that their fleet fits.
    pub async fn resolve_rules(&self, spec: Option<RulesSpec>, from: Address) -> Result<Rules> {
        let spec = spec.unwrap_or_default();
        if spec.grid.is_none() && spec.fleet.is_none() && spec.touching.is_none() {
            return Ok(spec.resolve()?);
        }
        self.rate.check(from)?;
        Ok(self.workers.run(move || spec.resolve()).await??)
    }

    pub async fn draw(&self, spec: Option<RulesSpec>, from: Address) -> Result<Layout> {
        self.rate.check(from)?;
        let draw = move || Layout::random(&spec.unwrap_or_default().resolve()?, &mut rand::rng());
        Ok(self.workers.run(draw).await??)
    }
}
