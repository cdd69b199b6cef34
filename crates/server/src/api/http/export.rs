use std::io;

use axum::{
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};
use tokio_util::io::ReaderStream;

use super::{HttpState, callers::InPerson, extract::Part, problem::ApiResult};
use crate::{base::Reads, moderation::Moderation};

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
    let (mut writer, reader) = tokio::io::duplex(BUFFER_BYTES);
    let writing = reads.spawn(async move { moderation.export(&caller.account.player, &mut writer).await });
    // A failure breaks the body off, so that half a file can't pass for all of it.
    let failure = stream::once(writing)
        .filter_map(async |ended| ended.unwrap_or_else(|lost| Err(io::Error::other(lost))).err().map(Err));
    let body = Body::from_stream(ReaderStream::with_capacity(reader, BUFFER_BYTES).chain(failure));
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CONTENT_DISPOSITION, r#"attachment; filename="deepsix-export.json""#),
    ];
    Ok((headers, body).into_response())
}
