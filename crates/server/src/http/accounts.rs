use axum::{Extension, Json, http::StatusCode};
use deepsix_protocol::http::{Credentials, Deletion, Me, PasswordChange, Registration, Session};

use super::{
    extract::{Body, Serving},
    problem::Answer,
};
use crate::{
    accounts::{
        self,
        tokens::{Caller, unauthorized},
    },
    limits::Address,
};

type NewSession = Answer<(StatusCode, Json<Session>)>;

/// Makes a guest, with a name that no account can take.
#[utoipa::path(post, path = "/guests", responses((status = 201, description = "The guest and its token", body = Session)))]
pub async fn add_guest(Serving(node): Serving, Extension(from): Extension<Address>) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts::add_guest(&node, from).await?)))
}

/// Registers an account. With a guest's token, that guest becomes the account.
#[utoipa::path(post, path = "/accounts", request_body = Registration, security((), ("token" = [])),
    responses((status = 201, description = "The account and a token", body = Session)))]
pub async fn register(
    Serving(node): Serving,
    Extension(from): Extension<Address>,
    guest: Option<Caller>,
    Body(form): Body<Registration>,
) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts::register(&node, from, guest, form).await?)))
}

/// Signs in.
#[utoipa::path(post, path = "/tokens", request_body = Credentials, responses((status = 201, description = "A new token", body = Session)))]
pub async fn sign_in(
    Serving(node): Serving,
    Extension(from): Extension<Address>,
    Body(form): Body<Credentials>,
) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts::sign_in(&node, from, form).await?)))
}

/// Revokes the caller's token, and closes its sockets.
#[utoipa::path(delete, path = "/tokens/current", security(("token" = [])), responses((status = 204, description = "Signed out")))]
pub async fn sign_out(Serving(node): Serving, caller: Caller) -> Answer<StatusCode> {
    accounts::sign_out(&node, &caller).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The caller, and what they are doing.
#[utoipa::path(get, path = "/me", security(("token" = [])), responses((status = 200, description = "The caller", body = Me)))]
pub async fn me(Serving(node): Serving, caller: Caller) -> Answer<Json<Me>> {
    let standing = node.store.read().await?.standing(caller.id()).await?.ok_or_else(unauthorized)?;
    Ok(Json(Me::new(standing.player.clone(), standing.activity(), standing.last_match)))
}

/// Changes the password, and revokes the caller's other tokens.
#[utoipa::path(put, path = "/me/password", request_body = PasswordChange, security(("token" = [])), responses((status = 204, description = "Changed")))]
pub async fn change_password(
    Serving(node): Serving,
    caller: Caller,
    Body(form): Body<PasswordChange>,
) -> Answer<StatusCode> {
    accounts::change_password(&node, &caller, form).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Deletes the caller. Their matches stay, without the name.
#[utoipa::path(delete, path = "/me", request_body = Option<Deletion>, security(("token" = [])), responses((status = 204, description = "Deleted")))]
pub async fn delete_me(Serving(node): Serving, caller: Caller, Body(form): Body<Deletion>) -> Answer<StatusCode> {
    accounts::delete(&node, &caller, form.password).await?;
    Ok(StatusCode::NO_CONTENT)
}
