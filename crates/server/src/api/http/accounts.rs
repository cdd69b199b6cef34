use axum::{Extension, Json, http::StatusCode};
use deepsix_protocol::{
    UnixMs,
    http::{Credentials, Deletion, Me, PasswordChange, Registration, Session},
};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    callers::InPerson,
    extract::{Body, Part, Query},
    problem::ApiResult,
};
use crate::{
    accounts::{Accounts, Caller},
    base::limits::Address,
};

pub type NewSession = ApiResult<(StatusCode, Json<Session>)>;

/// Makes a guest, with a name that no account can take.
#[utoipa::path(post, path = "/guests", responses((status = 201, description = "The guest and its token", body = Session)))]
pub async fn add_guest(Part(accounts): Part<Accounts>, Extension(from): Extension<Address>) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts.add_guest(from).await?)))
}

/// Registers an account. With a guest's token, that guest becomes the account.
#[utoipa::path(post, path = "/accounts", request_body = Registration, security((), ("token" = [])),
    responses((status = 201, description = "The account and a token", body = Session)))]
pub async fn register(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    guest: Option<Caller>,
    Body(form): Body<Registration>,
) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts.register(from, guest, form).await?)))
}

/// Signs in.
#[utoipa::path(post, path = "/tokens", request_body = Credentials, responses((status = 201, description = "A new token", body = Session)))]
pub async fn sign_in(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    Body(form): Body<Credentials>,
) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts.sign_in(from, form).await?)))
}

/// Revokes the caller's token, and closes its sockets.
#[utoipa::path(delete, path = "/tokens/current", security(("token" = [])), responses((status = 204, description = "Signed out")))]
pub async fn sign_out(Part(accounts): Part<Accounts>, caller: Caller) -> ApiResult<StatusCode> {
    accounts.sign_out(&caller).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The caller, and what they are doing.
#[utoipa::path(get, path = "/me", security(("token" = [])), responses((status = 200, description = "The caller", body = Me)))]
pub async fn me(Part(accounts): Part<Accounts>, caller: Caller) -> ApiResult<Json<Me>> {
    Ok(Json(accounts.me(&caller).await?))
}

/// Changes the password, and revokes the caller's other tokens.
#[utoipa::path(put, path = "/me/password", request_body = PasswordChange, security(("token" = [])), responses((status = 204, description = "Changed")))]
pub async fn change_password(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    InPerson(caller): InPerson,
    Body(form): Body<PasswordChange>,
) -> ApiResult<StatusCode> {
    accounts.change_password(&caller, from, form).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Deletes the caller. Their matches stay, without the name.
#[utoipa::path(delete, path = "/me", request_body = Option<Deletion>, security(("token" = [])), responses((status = 204, description = "Deleted")))]
pub async fn delete_me(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    InPerson(caller): InPerson,
    Body(form): Body<Deletion>,
) -> ApiResult<StatusCode> {
    accounts.delete(&caller, from, form.password).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DismissalQuery {
    /// The `time` of the last notice seen, so that a later one is kept. Without it, all are dismissed.
    #[param(value_type = Option<i64>)]
    until: Option<UnixMs>,
}

/// Says that the caller has seen their notices (`refunded`, `warned` and `renamed`), so that these stop coming after `welcome`.
#[utoipa::path(delete, path = "/me/notices", params(DismissalQuery), security(("token" = [])),
    responses((status = 204, description = "Dismissed")))]
pub async fn dismiss_notices(
    Part(accounts): Part<Accounts>,
    caller: Caller,
    Query(query): Query<DismissalQuery>,
) -> ApiResult<StatusCode> {
    accounts.dismiss_notices(caller.id(), query.until.unwrap_or(UnixMs::MAX)).await?;
    Ok(StatusCode::NO_CONTENT)
}
