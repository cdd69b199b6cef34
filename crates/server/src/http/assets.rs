//! The page, embedded in the binary.

use axum::{
    Router,
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use deepsix_protocol::{ErrorCode, Fault};
use tower_http::compression::CompressionLayer;

use super::{Front, problem::Answer};

const CONTENT_SECURITY_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "web/"]
struct Files;

pub(super) fn router() -> Router<Front> {
    Router::new().fallback(file).layer(CompressionLayer::new())
}

async fn file(method: Method, uri: Uri, request: HeaderMap) -> Answer<Response> {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
    let file = Files::get(path).filter(|_| [Method::GET, Method::HEAD].contains(&method));
    let file = file.ok_or_else(|| Fault::new(ErrorCode::NotFound, "there is no such route"))?;
    let tag = format!("W/\"{}\"", hex::encode(&file.metadata.sha256_hash()[..8]));
    let kind = file.metadata.mimetype();
    let headers = [
        (header::CONTENT_TYPE, if kind.starts_with("text/") { format!("{kind}; charset=utf-8") } else { kind.into() }),
        // Every load asks whether each file has changed, so an upgrade leaves nothing stale.
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::ETAG, tag.clone()),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY.into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
        (header::REFERRER_POLICY, "no-referrer".into()),
    ];
    let is_unchanged =
        request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).is_some_and(|tags| tags.contains(&tag));
    Ok(if is_unchanged {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    })
}
