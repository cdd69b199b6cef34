/// Gives a type with hand-written serde impls the JSON Schema of its wire form.
macro_rules! wire_schema {
    ($type:ty, $builder:expr) => {
        impl utoipa::PartialSchema for $type {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                $builder.into()
            }
        }
        impl utoipa::ToSchema for $type {}
    };
}
pub(crate) use wire_schema;

use utoipa::openapi::{ObjectBuilder, Type};

pub(crate) fn described(kind: Type, description: &str) -> ObjectBuilder {
    ObjectBuilder::new().schema_type(kind).description(Some(description))
}
