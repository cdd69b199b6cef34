use serde::{Deserialize, Serialize};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

/// The days that a move may take, as a client asks for them. What a server sends is a plain number, since a later one
/// may allow more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Days(u8);

impl Days {
    /// Every value that this version allows.
    pub const ALL: &[Days] = &[Days(1), Days(3), Days(7)];

    pub const fn get(self) -> u8 {
        self.0
    }
}

impl TryFrom<u8> for Days {
    type Error = &'static str;

    fn try_from(days: u8) -> Result<Days, Self::Error> {
        Days::ALL.contains(&Days(days)).then_some(Days(days)).ok_or("a move may take 1, 3 or 7 days")
    }
}

impl From<Days> for u8 {
    fn from(days: Days) -> u8 {
        days.0
    }
}

impl PartialSchema for Days {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::Integer)
            .description(Some("The days that a move may take."))
            .enum_values(Some(Days::ALL.iter().map(|days| days.0)))
            .into()
    }
}

impl ToSchema for Days {}
