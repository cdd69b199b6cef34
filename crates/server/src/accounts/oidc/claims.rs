//! What a provider says of a person.

use openidconnect::AdditionalClaims;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::accounts::check_name;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Claims(Map<String, Value>);

impl AdditionalClaims for Claims {}

impl Claims {
    /// Of a verified token or answer, the standard claims and the others together.
    pub fn all_of(verified: &impl Serialize) -> Claims {
        serde_json::to_value(verified).and_then(serde_json::from_value).unwrap_or_default()
    }

    pub fn has(&self, claim: &str) -> bool {
        self.0.contains_key(claim)
    }

    /// Whether the claim, or any item of it, is one of those. For a verified `email`, `@example.org` is any address there.
    pub fn match_any(&self, claim: &str, wanted: &[String]) -> bool {
        let is_email = claim == "email";
        if is_email && self.0.get("email_verified") != Some(&Value::Bool(true)) {
            return false;
        }
        let is_wanted = |value: &Value| {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            let domain = text.rfind('@').map(|at| &text[at..]).unwrap_or_default();
            let is_same_email = |each: &str| each.eq_ignore_ascii_case(&text) || each.eq_ignore_ascii_case(domain);
            wanted.iter().any(|each| if is_email { is_same_email(each) } else { *each == text })
        };
        match self.0.get(claim) {
            Some(Value::Array(items)) => items.iter().any(is_wanted),
            value => value.is_some_and(is_wanted),
        }
    }

    /// Never their real name, which they may not want on a leaderboard.
    pub fn suggested_name(&self) -> Option<String> {
        ["preferred_username", "nickname"].iter().find_map(|claim| check_name(self.0.get(*claim)?.as_str()?).ok())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_claim_must_have_a_wanted_value() {
        let email = |address: &str, verified: bool| json!({"email": address, "email_verified": verified});
        for (claims, claim, wanted, expected) in [
            (json!({"hd": "school.test"}), "hd", "school.test", true),
            (json!({"hd": "myschool.test"}), "hd", "school.test", false),
            (json!({}), "hd", "school.test", false),
            (json!({"groups": ["staff", "club"]}), "groups", "club", true),
            (json!({"member": true}), "member", "true", true),
            (email("a@School.test", true), "email", "@school.test", true),
            (email("a@school.test", false), "email", "@school.test", false),
            (email("a@school.test@other.test", true), "email", "@school.test", false),
        ] {
            assert_eq!(Claims::all_of(&claims).match_any(claim, &[wanted.into()]), expected, "{claims}");
        }
    }
}
