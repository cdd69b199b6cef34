//! The OpenAPI document. The handlers describe their own routes; what they all share is added here.

use std::sync::LazyLock;

use axum::{http::HeaderMap, response::Response};
use deepsix_protocol::{http::Problem, name_variants, socket_schema};
use serde_json::{Value, json};
use utoipa::{
    OpenApi,
    openapi::{
        Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

use super::compressed::StaticBody;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Deepsix",
        version = "1",
        description = "The HTTP routes. Play is over a WebSocket at /api/v1/ws, whose messages are in /api/v1/protocol.schema.json."
    ),
    components(schemas(Problem))
)]
struct Base;

/// These routes, in OpenAPI 3.1.
#[utoipa::path(get, path = "/openapi.json", responses((status = 200, description = "This document", body = Object)))]
pub async fn routes_schema(request: HeaderMap) -> Response {
    static DOCUMENT: LazyLock<StaticBody> = LazyLock::new(|| body_of(&openapi()));
    DOCUMENT.answer(&request)
}

/// The socket's messages, in JSON Schema, as `$defs/ClientMessage` and `$defs/ServerMessage`.
#[utoipa::path(get, path = "/protocol.schema.json", responses((status = 200, description = "The schema", body = Object)))]
pub async fn messages_schema(request: HeaderMap) -> Response {
    static SCHEMA: LazyLock<StaticBody> = LazyLock::new(|| body_of(&socket_schema()));
    SCHEMA.answer(&request)
}

/// The types of the routes and the socket, in TypeScript.
#[utoipa::path(get, path = "/protocol.d.ts",
    responses((status = 200, description = "The declarations", body = String, content_type = "text/plain")))]
pub async fn typescript_types(request: HeaderMap) -> Response {
    static TYPES: LazyLock<StaticBody> =
        LazyLock::new(|| StaticBody::new("text/plain; charset=utf-8", &include_bytes!("../../../protocol.d.ts")[..]));
    TYPES.answer(&request)
}

fn body_of(document: &Value) -> StaticBody {
    StaticBody::new("application/json", document.to_string().into_bytes())
}

pub fn openapi() -> Value {
    let mut document = Base::openapi().merge_from(super::api().into_openapi());
    document.info.contact = None;
    document
        .components
        .get_or_insert_default()
        .add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    for item in document.paths.paths.values_mut() {
        for operation in [&mut item.get, &mut item.put, &mut item.post, &mut item.delete].into_iter().flatten() {
            for (status, description) in
                [("4XX", "The request was refused; `code` says why"), ("503", "The server can't serve now")]
            {
                let problem = Content::new(Some(Ref::from_schema_name("Problem")));
                let response =
                    ResponseBuilder::new().description(description).content("application/problem+json", problem);
                operation.responses.responses.insert(status.into(), response.into());
            }
        }
    }
    let mut document = json!(document);
    name_variants(&mut document["components"]["schemas"]);
    document
}
