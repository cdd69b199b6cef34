//! The answers that may be too long to hold, and are written as the client reads them.

use std::io;

use axum::{
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use deepsix_protocol::{Mode, http::ReplayFilter};
use futures_util::{StreamExt, stream};
use tokio::io::DuplexStream;
use tokio_util::{io::ReaderStream, task::AbortOnDropHandle};

use super::{
    HttpState,
    callers::InPerson,
    extract::{Part, Path, Query},
    problem::ApiResult,
    reader::Reader,
};
use crate::{
    accounts::{Archive, Caller},
    base::{Reads, Refusal, Result},
    lobby::queued_rulesets,
    moderation::Moderation,
};

const BUFFER_BYTES: usize = 32 * 1024;

/// All that is stored about the caller, with no secret and nobody else's private data.
#[utoipa::path(get, path = "/me/export", security(("token" = [])),
    responses((status = 200, description = "One JSON object, streamed", body = Object)))]
pub async fn export(
    State(state): State<HttpState>,
    Part(moderation): Part<Moderation>,
    Part(reads): Part<Reads>,
    InPerson(caller): InPerson,
) -> ApiResult<Response> {
    state.admission.exports.check(caller.id())?;
    let body = streamed(&reads, |mut out| async move { moderation.export(&caller.account.player, &mut out).await });
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CONTENT_DISPOSITION, r#"attachment; filename="deepsix-export.json""#),
    ];
    Ok((headers, body).into_response())
}

/// A player's ended matches, oldest first. Others get only those that the history shows them.
#[utoipa::path(get, path = "/players/{name}/replays", params(("name" = String, Path, description = "In any case"), ReplayFilter), security((), ("token" = [])),
    responses((status = 200, description = "One `Replay` a line, streamed", body = String, content_type = "application/x-ndjson")))]
pub async fn replays(
    Part(archive): Part<Archive>,
    Reader { reads, share }: Reader,
    caller: Option<Caller>,
    Path(name): Path<String>,
    Query(filter): Query<ReplayFilter>,
) -> ApiResult<Response> {
    check_filter(&filter)?;
    let selection = archive.select(share, name, caller.map(|caller| caller.id()), filter).await?;
    let body = streamed(&reads, |mut out| async move { archive.write(share, selection, &mut out).await });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
}

/// A mistyped word would otherwise pass for a player with no such matches.
fn check_filter(filter: &ReplayFilter) -> Result<()> {
    let refuse = |field: &str, words: Vec<&str>| {
        Err(Refusal::BadQuery(format!("`{field}` must be one of {}", words.join(", "))).into())
    };
    if filter.mode == Some(Mode::Unknown) {
        return refuse("mode", Mode::ALL.iter().map(|mode| mode.name()).collect());
    }
    if filter.ruleset.as_ref().is_some_and(|ruleset| queued_rulesets().all(|known| known != ruleset)) {
        return refuse("ruleset", queued_rulesets().collect());
    }
    Ok(())
}

/// The writing stops when the client goes. A failure breaks the body off, so that half a file can't pass for all of it.
fn streamed<Writing>(reads: &Reads, write: impl FnOnce(DuplexStream) -> Writing) -> Body
where
    Writing: Future<Output = io::Result<()>> + Send + 'static,
{
    let (writer, reader) = tokio::io::duplex(BUFFER_BYTES);
    let failure = stream::once(AbortOnDropHandle::new(reads.spawn(write(writer))))
        .filter_map(async |ended| ended.unwrap_or_else(|lost| Err(io::Error::other(lost))).err().map(Err));
    Body::from_stream(ReaderStream::with_capacity(reader, BUFFER_BYTES).chain(failure))
}
