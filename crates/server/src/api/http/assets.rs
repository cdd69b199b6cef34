//! The page, embedded in the binary.

use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use axum::{
    Router,
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use sha2::{Digest, Sha256};

use super::{
    HttpState,
    compressed::{StaticBody, VARY},
    problem::ApiResult,
};
use crate::base::Refusal;

const CONTENT_SECURITY_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "web/"]
struct Files;

const INDEX: &str = "index.html";

/// A digest of all the files. It is their ETag, and an open page compares it with its own to notice an upgrade.
static EDITION: LazyLock<String> = LazyLock::new(|| {
    let files = Files::iter().filter_map(|path| Files::get(&path));
    let digest = files.fold(Sha256::new(), |digest, file| digest.chain_update(file.metadata.sha256_hash()));
    hex::encode(&digest.finalize()[..8])
});

static ASSETS: LazyLock<HashMap<Cow<str>, StaticBody>> =
    LazyLock::new(|| Files::iter().filter_map(|path| asset_at(&path).map(|asset| (path, asset))).collect());

fn asset_at(path: &str) -> Option<StaticBody> {
    let file = Files::get(path)?;
    let kind = file.metadata.mimetype();
    let content_type = if kind.starts_with("text/") { format!("{kind}; charset=utf-8") } else { kind.into() };
    Some(match path {
        INDEX => {
            let page = String::from_utf8_lossy(&file.data).replace("{edition}", &EDITION);
            StaticBody::new(content_type, page.into_bytes())
        }
        _ => StaticBody::new(content_type, file.data),
    })
}

pub(super) fn router() -> Router<HttpState> {
    Router::new().fallback(file)
}

async fn file(method: Method, uri: Uri, request: HeaderMap) -> ApiResult<Response> {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or(INDEX);
    let asset = ASSETS.get(path).filter(|_| [Method::GET, Method::HEAD].contains(&method));
    let asset = asset.ok_or(Refusal::NoSuchRoute)?;
    let tag = format!("W/\"{}\"", *EDITION);
    let headers = [
        // Every load asks whether each file has changed, so an upgrade leaves nothing stale.
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::ETAG, tag.clone()),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY.into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
        (header::REFERRER_POLICY, "no-referrer".into()),
    ];
    let is_unchanged =
        request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).is_some_and(|tags| tags.contains(&tag));
    let response = if is_unchanged { (StatusCode::NOT_MODIFIED, VARY).into_response() } else { asset.answer(&request) };
    Ok((headers, response).into_response())
}
