//! utoipa leaves a tagged enum's variants unnamed, and joins flattened fields with `allOf`. Generators of clients can use neither.

use heck::ToUpperCamelCase;
use serde_json::{Map, Value, json};

const DEFINITIONS: &str = "#/components/schemas/";

struct Union {
    name: &'static str,
    tag: &'static str,
    /// The end of its variants' names.
    suffix: &'static str,
}

/// Each comes before any that it is made from.
const UNIONS: [Union; 5] = [
    Union { name: "ClientMessage", tag: "type", suffix: "Command" },
    Union { name: "ServerMessage", tag: "type", suffix: "Message" },
    Union { name: "Event", tag: "kind", suffix: "Event" },
    Union { name: "EventKind", tag: "kind", suffix: "EventKind" },
    Union { name: "Activity", tag: "kind", suffix: "Activity" },
];

#[derive(Clone, Default)]
struct Variant {
    description: Option<Value>,
    properties: Map<String, Value>,
    required: Vec<Value>,
}

/// Rewrites the unions among an OpenAPI document's schemas as a discriminator over named objects, such as `FiredEvent`.
#[doc(hidden)]
pub fn name_variants(definitions: &mut Value) {
    for Union { name, tag, suffix } in UNIONS {
        let Some(union) = definitions.get(name).cloned() else { continue };
        let mut references = Vec::new();
        let mut mapping = Map::new();
        for mut variant in variants_of(&union, definitions) {
            let word = variant.properties[tag]["enum"][0].as_str().unwrap_or_default().to_owned();
            // An enum of one word would be generated as a class of its own.
            variant.properties[tag] = json!({"type": "string", "const": word});
            let variant_name = word.to_upper_camel_case() + suffix;
            let reference = format!("{DEFINITIONS}{variant_name}");
            definitions[variant_name] = variant.into_schema();
            references.push(json!({"$ref": reference}));
            mapping.insert(word, reference.into());
        }
        definitions[name] = json!({
            "description": union["description"],
            "oneOf": references,
            "discriminator": {"propertyName": tag, "mapping": mapping},
        });
    }
    // The two differ only by an optional `id`, so they share their variants.
    if let Some(mut command) = definitions.get("ClientMessage").cloned() {
        command["description"] = "Everything that a client can ask for.".into();
        definitions["Command"] = command;
    }
}

fn variants_of(schema: &Value, definitions: &Value) -> Vec<Variant> {
    let description = schema.get("description");
    if let Some(reference) = schema["$ref"].as_str() {
        variants_of(&definitions[reference.trim_start_matches(DEFINITIONS)], definitions)
    } else if let Some(alternatives) = schema["oneOf"].as_array() {
        let described = |alternative: &Value| {
            let own = Variant { description: alternative.get("description").cloned(), ..Variant::default() };
            each_with_each(&[own], &variants_of(alternative, definitions))
        };
        alternatives.iter().flat_map(described).collect()
    } else if let Some(parts) = schema["allOf"].as_array() {
        let add = |so_far: Vec<Variant>, part| each_with_each(&so_far, &variants_of(part, definitions));
        parts.iter().fold(vec![Variant::default()], add)
    } else {
        vec![Variant {
            description: description.cloned(),
            properties: schema["properties"].as_object().cloned().unwrap_or_default(),
            required: schema["required"].as_array().cloned().unwrap_or_default(),
        }]
    }
}

fn each_with_each(firsts: &[Variant], seconds: &[Variant]) -> Vec<Variant> {
    firsts.iter().flat_map(|first| seconds.iter().map(|second| first.clone().with(second.clone()))).collect()
}

impl Variant {
    fn with(mut self, other: Variant) -> Variant {
        self.description = self.description.or(other.description);
        self.properties.extend(other.properties);
        self.required.extend(other.required);
        self
    }

    fn into_schema(self) -> Value {
        let mut schema = json!({"type": "object", "properties": self.properties, "required": self.required});
        if let Some(description) = self.description {
            schema["description"] = description;
        }
        schema
    }
}
