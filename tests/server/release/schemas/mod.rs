//! Nothing in the release's OpenAPI or JSON Schema is removed, retyped or newly required.

mod comparison;
mod documents;
mod edits;
mod variants;

use super::released_json;
use crate::support::*;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_served_schemas_keep_all_of_the_releases() {
    let world = World::start(Backend::Sqlite).await;
    let openapi = world.http().get("/openapi.json").await;
    let socket = world.http().get("/protocol.schema.json").await;
    let mut breaks = documents::openapi_breaks(&released_json("schemas/openapi.json"), &openapi);
    breaks.extend(documents::socket_breaks(&released_json("schemas/protocol.schema.json"), &socket));
    let types = world.http().text("/api/v1/protocol.d.ts").await;
    let exported: Vec<_> = types.lines().filter_map(|line| line.strip_prefix("export ")?.split(' ').nth(1)).collect();
    for (name, _) in variants::entries(&socket["$defs"]).chain(variants::entries(&openapi["components"]["schemas"])) {
        breaks.extend((!exported.contains(&name.as_str())).then(|| format!("{name} has no type in TypeScript")));
    }
    assert!(breaks.is_empty(), "{}", breaks.join("\n"));
}
