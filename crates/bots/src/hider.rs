//! Where the computer puts its fleet.

use deepsix_protocol::Level;
use deepsix_rules::{Layout, Rules, RulesError};
use rand::rngs::StdRng;

pub fn hide(_level: Level, rules: &Rules, rng: &mut StdRng) -> Result<Layout, RulesError> {
    Layout::random(rules, rng)
}
