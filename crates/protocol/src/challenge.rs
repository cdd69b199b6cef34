use deepsix_rules::Rules;
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ChallengeId, Player, UnixMs};

/// One player's standing request to another for an unrated match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Challenge {
    pub id: ChallengeId,
    pub from: Player,
    pub to: Player,
    pub rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u8>,
    #[schema(value_type = i64)]
    pub expires: UnixMs,
}
