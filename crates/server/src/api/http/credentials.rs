use axum::{Extension, Json, http::StatusCode};
use deepsix_protocol::{
    CredentialId,
    http::{Confirmation, Key, KeyRequest, Keys, NewKey, OwnCredentials, OwnSessions, Recovery, RecoveryCode, Session},
};

use super::{
    accounts::NewSession,
    callers::{InPerson, Owner},
    extract::{Body, Part, Path},
    problem::ApiResult,
};
use crate::{accounts::Accounts, base::limits::Address};

/// The caller's ways to sign in.
#[utoipa::path(get, path = "/me/credentials", security(("token" = [])),
    responses((status = 200, description = "What there is", body = OwnCredentials)))]
pub async fn credentials(Part(accounts): Part<Accounts>, Owner(caller): Owner) -> ApiResult<Json<OwnCredentials>> {
    Ok(Json(accounts.credentials(&caller).await?))
}

/// Makes a recovery code, in place of any earlier one.
#[utoipa::path(post, path = "/me/recovery-code", request_body = Option<Confirmation>, security(("token" = [])),
    responses((status = 200, description = "The code, shown only now", body = RecoveryCode)))]
pub async fn make_recovery_code(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    Owner(caller): Owner,
    Body(form): Body<Confirmation>,
) -> ApiResult<Json<RecoveryCode>> {
    Ok(Json(accounts.make_recovery_code(&caller, from, form.password).await?))
}

/// Spends a recovery code to set a new password, and revokes the account's other tokens.
#[utoipa::path(post, path = "/recoveries", request_body = Recovery,
    responses((status = 201, description = "A new token", body = Session)))]
pub async fn recover(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    Body(form): Body<Recovery>,
) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts.recover(from, form).await?)))
}

/// Makes a key, which plays and reads but can't change the account.
#[utoipa::path(post, path = "/me/keys", request_body = KeyRequest, security(("token" = [])),
    responses((status = 201, description = "The key, shown only now", body = NewKey)))]
pub async fn add_key(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    Owner(caller): Owner,
    Body(form): Body<KeyRequest>,
) -> ApiResult<(StatusCode, Json<NewKey>)> {
    Ok((StatusCode::CREATED, Json(accounts.add_key(&caller, from, form).await?)))
}

/// The caller's keys.
#[utoipa::path(get, path = "/me/keys", security(("token" = [])),
    responses((status = 200, description = "All of them", body = Keys)))]
pub async fn keys(Part(accounts): Part<Accounts>, Owner(caller): Owner) -> ApiResult<Json<Keys>> {
    Ok(Json(accounts.keys(caller.id()).await?))
}

/// One of the caller's keys.
#[utoipa::path(get, path = "/me/keys/{id}", params(("id" = uuid::Uuid, Path, description = "The key's id")), security(("token" = [])),
    responses((status = 200, description = "The key, without its token", body = Key)))]
pub async fn key(
    Part(accounts): Part<Accounts>,
    Owner(caller): Owner,
    Path(id): Path<CredentialId>,
) -> ApiResult<Json<Key>> {
    Ok(Json(accounts.key(caller.id(), id).await?))
}

/// Revokes a key, and closes its sockets.
#[utoipa::path(delete, path = "/me/keys/{id}", params(("id" = uuid::Uuid, Path, description = "The key's id")), security(("token" = [])),
    responses((status = 204, description = "Revoked")))]
pub async fn revoke_key(
    Part(accounts): Part<Accounts>,
    Owner(caller): Owner,
    Path(id): Path<CredentialId>,
) -> ApiResult<StatusCode> {
    accounts.revoke_key(caller.id(), id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The caller's tokens that are not keys.
#[utoipa::path(get, path = "/me/sessions", security(("token" = [])),
    responses((status = 200, description = "All of them", body = OwnSessions)))]
pub async fn sessions(Part(accounts): Part<Accounts>, InPerson(caller): InPerson) -> ApiResult<Json<OwnSessions>> {
    Ok(Json(accounts.sessions(&caller).await?))
}

/// Ends a session, and closes its sockets.
#[utoipa::path(delete, path = "/me/sessions/{id}", params(("id" = uuid::Uuid, Path, description = "The session's id")), security(("token" = [])),
    responses((status = 204, description = "Ended")))]
pub async fn end_session(
    Part(accounts): Part<Accounts>,
    InPerson(caller): InPerson,
    Path(id): Path<CredentialId>,
) -> ApiResult<StatusCode> {
    accounts.end_session(caller.id(), id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Unlinks a provider's identity, unless it is the only way to sign in.
#[utoipa::path(delete, path = "/me/identities/{id}", params(("id" = uuid::Uuid, Path, description = "The identity's id")), request_body = Option<Confirmation>, security(("token" = [])),
    responses((status = 204, description = "Unlinked")))]
pub async fn unlink(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    Owner(caller): Owner,
    Path(id): Path<CredentialId>,
    Body(form): Body<Confirmation>,
) -> ApiResult<StatusCode> {
    accounts.unlink(&caller, from, id, form.password).await?;
    Ok(StatusCode::NO_CONTENT)
}
