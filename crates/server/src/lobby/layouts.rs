use deepsix_rules::{Layout, Preset, Rules, RulesSpec};
use derive_new::new;

use crate::base::{
    Result, Workers,
    limits::{Address, RateLimit, Share},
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
        Ok(self.workers.run(Share::of(from), move || spec.resolve()).await??)
    }

    /// As [`resolve_rules`](Self::resolve_rules), for a match that has no timer if it has `days`.
    pub async fn resolve_with_days(&self, spec: Option<RulesSpec>, days: Option<u8>, from: Address) -> Result<Rules> {
        let mut rules = self.resolve_rules(spec, from).await?;
        rules.timer = rules.timer.filter(|_| days.is_none());
        Ok(rules)
    }

    /// Charges for another match under these rules as their first was charged, since it draws layouts again.
    pub fn charge_for_rematch(&self, rules: &Rules, from: Address) -> Result<()> {
        let has_the_fleet = |preset: &Preset| {
            let known = preset.rules();
            (known.grid, &known.fleet, known.touching) == (rules.grid, &rules.fleet, rules.touching)
        };
        if Preset::ALL.iter().any(has_the_fleet) { Ok(()) } else { self.rate.check(from) }
    }

    pub async fn draw(&self, spec: Option<RulesSpec>, from: Address) -> Result<Layout> {
        self.rate.check(from)?;
        let draw = move || Layout::random(&spec.unwrap_or_default().resolve()?, &mut rand::rng());
        Ok(self.workers.run(Share::of(from), draw).await??)
    }
}
