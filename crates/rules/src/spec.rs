use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{Preset, Repeats, Rules, RulesError, ShotRule, Wrecks, packing, ruleset::longest_first};

/// Rules as a player asks for them: a preset, or the defaults, with any fields overridden.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RulesSpec {
    /// The rules to start from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    /// The grid's side.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 7, maximum = 12)]
    pub grid: Option<u8>,
    /// The ships' lengths, 1 to 6, in any order.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>, min_items = 1, max_items = 15)]
    pub fleet: Option<Vec<u8>>,
    /// Whether ships may touch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub touching: Option<bool>,
    /// What a turn is made of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shots: Option<ShotRule>,
    /// 10, 20, 30 or 60 seconds. Here `null` turns the preset's timer off.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u8>, minimum = 10, maximum = 60)]
    pub timer: Option<Option<u8>>,
    /// Whether there are fuel, weapons and defenses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advanced: Option<bool>,
    /// Whether the water around a sunk ship stays unmarked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fog: Option<bool>,
    /// What a sinking reveals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrecks: Option<Wrecks>,
    /// What becomes of a shot at a closed square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<u8>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl RulesSpec {
    /// The complete rules, if every field is in range and a bounded search finds room for the fleet.
    pub fn resolve(&self) -> Result<Rules, RulesError> {
        let base = self.preset.map_or_else(Rules::default, Preset::rules);
        let rules = Rules {
            grid: self.grid.unwrap_or(base.grid),
            fleet: longest_first(self.fleet.clone().unwrap_or(base.fleet)),
            touching: self.touching.unwrap_or(base.touching),
            shots: self.shots.unwrap_or(base.shots),
            timer: self.timer.unwrap_or(base.timer),
            advanced: self.advanced.unwrap_or(base.advanced),
            fog: self.fog.unwrap_or(base.fog),
            wrecks: self.wrecks.unwrap_or(base.wrecks),
            repeats: self.repeats.unwrap_or(base.repeats),
        };
        rules.check_ranges()?;
        packing::tightest(&rules).ok_or(RulesError::FleetDoesNotFit)?;
        Ok(rules)
    }
}

impl From<Preset> for RulesSpec {
    fn from(preset: Preset) -> Self {
        RulesSpec { preset: Some(preset), ..RulesSpec::default() }
    }
}

impl From<Rules> for RulesSpec {
    fn from(rules: Rules) -> Self {
        RulesSpec {
            preset: None,
            grid: Some(rules.grid),
            fleet: Some(rules.fleet),
            touching: Some(rules.touching),
            shots: Some(rules.shots),
            timer: Some(rules.timer),
            advanced: Some(rules.advanced),
            fog: Some(rules.fog),
            wrecks: Some(rules.wrecks),
            repeats: Some(rules.repeats),
        }
    }
}
