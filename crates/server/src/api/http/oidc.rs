use axum::{Extension, Json, http::StatusCode};
use deepsix_protocol::http::{Callback, CallbackResult, Flow, FlowRequest, ProviderRegistration, Session};

use super::{
    accounts::NewSession,
    callers::Onlooker,
    extract::{Body, Part},
    problem::ApiResult,
};
use crate::{
    accounts::{Accounts, Caller},
    base::limits::Address,
};

/// Begins a sign-in through a provider. To link or confirm, it needs an account's token.
#[utoipa::path(post, path = "/oidc/flows", request_body = FlowRequest, security((), ("token" = [])),
    responses((status = 201, description = "Where to send the browser", body = Flow)))]
pub async fn begin_flow(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    Onlooker(caller): Onlooker,
    Body(form): Body<FlowRequest>,
) -> ApiResult<(StatusCode, Json<Flow>)> {
    Ok((StatusCode::CREATED, Json(accounts.begin_flow(from, caller, form).await?)))
}

/// Hands over what the provider sent the browser back with.
#[utoipa::path(post, path = "/oidc/callbacks", request_body = Callback, security((), ("token" = [])),
    responses((status = 200, description = "What it led to", body = CallbackResult)))]
pub async fn answer_flow(
    Part(accounts): Part<Accounts>,
    Onlooker(caller): Onlooker,
    Body(form): Body<Callback>,
) -> ApiResult<Json<CallbackResult>> {
    Ok(Json(accounts.answer_flow(caller, form).await?))
}

/// Registers one whom a provider has vouched for. With a guest's token, that guest becomes the account.
#[utoipa::path(post, path = "/oidc/accounts", request_body = ProviderRegistration, security((), ("token" = [])),
    responses((status = 201, description = "The account and a token", body = Session)))]
pub async fn register_from_flow(
    Part(accounts): Part<Accounts>,
    Extension(from): Extension<Address>,
    guest: Option<Caller>,
    Body(form): Body<ProviderRegistration>,
) -> NewSession {
    Ok((StatusCode::CREATED, Json(accounts.register_from_flow(from, guest, form).await?)))
}
