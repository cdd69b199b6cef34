//! Reads `--rules`.

use anyhow::Context;
use deepsix_rules::{Preset, RulesSpec};

/// A preset's name, or rules in JSON that can be played.
pub fn read(text: &str) -> anyhow::Result<RulesSpec> {
    let spec: RulesSpec = if text.trim_start().starts_with('{') {
        serde_json::from_str(text)?
    } else {
        let preset = Preset::from_name(&text.trim().to_lowercase().replace('-', "_"));
        preset.with_context(|| format!("give a JSON object, or one of {}", names(Preset::ALL)))?.into()
    };
    spec.resolve()?;
    Ok(spec)
}

pub fn names(presets: &[Preset]) -> String {
    presets.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_a_preset_or_json_and_faults_are_named() {
        assert_eq!(read("Ten-Ships").unwrap(), Preset::TenShips.into());
        assert_eq!(read(r#"{"grid":8}"#).unwrap().grid, Some(8));
        for (text, cause) in
            [("clasic", "classic, ten_ships"), (r#"{"grid":3}"#, "`grid` must be 7 to 12"), (r#"{"gird":8}"#, "`gird`")]
        {
            assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
