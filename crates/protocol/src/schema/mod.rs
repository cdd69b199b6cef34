mod variants;

use serde_json::{Value, json};
use utoipa::OpenApi;
pub use variants::name_variants;

use crate::{ClientMessage, ServerMessage};

#[derive(OpenApi)]
#[openapi(components(schemas(ClientMessage, ServerMessage)))]
struct SocketTypes;

/// The JSON Schema of the socket's messages, with `$defs/ClientMessage` and `$defs/ServerMessage`.
pub fn socket_schema() -> Value {
    let mut definitions = json!(SocketTypes::openapi().components.unwrap_or_default().schemas);
    name_variants(&mut definitions);
    point_at_definitions(&mut definitions);
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Deepsix socket protocol, version 1",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": definitions,
    })
}

/// OpenAPI 3.1 schemas are JSON Schema, except for where references point.
fn point_at_definitions(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.replace("#/components/schemas/", "#/$defs/"),
        Value::Array(elements) => elements.iter_mut().for_each(point_at_definitions),
        Value::Object(fields) => fields.values_mut().for_each(point_at_definitions),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_spelled_as_on_the_wire() {
        let definitions = &socket_schema()["$defs"];
        assert_eq!(definitions["Level"]["enum"], json!(["easy", "medium", "hard"]));
        assert_eq!(definitions["QueueJoinCommand"]["properties"]["type"]["const"], "queue_join");
    }

    #[test]
    fn a_variant_is_one_object_with_the_fields_that_all_share() {
        let definitions = &socket_schema()["$defs"];
        assert_eq!(definitions["Event"]["discriminator"]["mapping"]["sealed"], "#/$defs/SealedEvent");
        assert_eq!(definitions["SealedEvent"]["required"], json!(["seat", "commitment", "kind", "seq", "time"]));
        assert_eq!(definitions["SealedEventKind"]["required"], json!(["seat", "commitment", "kind"]));
        assert_eq!(definitions["OkMessage"]["description"], "A command's effect is stored.");
        assert_eq!(definitions["FireCommand"]["description"], definitions["Fire"]["description"]);
    }
}
