//! The HTTP routes, their OpenAPI description, and the page.

mod accounts;
mod admin;
mod assets;
mod callers;
mod compressed;
mod contests;
mod credentials;
mod downloads;
mod extract;
mod fair_play;
mod head_timer;
mod ladder;
mod listener;
mod lobby;
mod oidc;
mod paging;
mod play;
mod players;
mod problem;
mod reader;
mod reviews;
mod site;
mod spec;
mod tournaments;
mod turns;

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Router,
    extract::{Request, State},
    http::{HeaderValue, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use deepsix_protocol::API_PREFIX;
use listener::Peer;
pub use listener::serve;
use problem::{ApiError, ApiResult};
pub use spec::openapi;
use tokio::sync::watch;
use tower_http::{
    catch_panic::CatchPanicLayer,
    cors::{Any, CorsLayer},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Admission, Availability, Services, socket};
use crate::base::{Refusal, limits::Address};

#[derive(Clone)]
struct HttpState {
    admission: Arc<Admission>,
    availability: watch::Receiver<Availability>,
}

fn api() -> OpenApiRouter<HttpState> {
    let routes = OpenApiRouter::new()
        .routes(routes!(accounts::add_guest))
        .routes(routes!(accounts::register))
        .routes(routes!(accounts::sign_in))
        .routes(routes!(accounts::sign_out))
        .routes(routes!(accounts::me, accounts::delete_me))
        .routes(routes!(accounts::change_password))
        .routes(routes!(accounts::dismiss_notices))
        .routes(routes!(credentials::credentials))
        .routes(routes!(credentials::make_recovery_code))
        .routes(routes!(credentials::recover))
        .routes(routes!(credentials::keys, credentials::add_key))
        .routes(routes!(credentials::key, credentials::revoke_key))
        .routes(routes!(credentials::sessions))
        .routes(routes!(credentials::end_session))
        .routes(routes!(credentials::unlink))
        .routes(routes!(oidc::begin_flow))
        .routes(routes!(oidc::answer_flow))
        .routes(routes!(oidc::register_from_flow))
        .routes(routes!(downloads::export))
        .routes(routes!(site::site))
        .routes(routes!(fair_play::blocks))
        .routes(routes!(fair_play::block, fair_play::unblock))
        .routes(routes!(fair_play::report))
        .routes(routes!(play::rulesets))
        .routes(routes!(play::draw_layout))
        .routes(routes!(play::room))
        .routes(routes!(play::replay))
        .routes(routes!(reviews::analysis))
        .routes(routes!(reviews::position))
        .routes(routes!(lobby::overview))
        .routes(routes!(lobby::own_matches))
        .routes(routes!(lobby::follows))
        .routes(routes!(lobby::follow, lobby::unfollow))
        .routes(routes!(lobby::preferences, lobby::change_preferences))
        .routes(routes!(players::find_players))
        .routes(routes!(players::profile))
        .routes(routes!(players::history))
        .routes(routes!(downloads::replays))
        .routes(routes!(players::rating_history))
        .routes(routes!(players::accuracy_history))
        .routes(routes!(ladder::leaderboard))
        .routes(routes!(ladder::seasons))
        .routes(routes!(ladder::season_board))
        .routes(routes!(contests::campaign))
        .routes(routes!(contests::daily))
        .routes(routes!(contests::events))
        .routes(routes!(contests::event))
        .routes(routes!(tournaments::tournaments, tournaments::create_tournament))
        .routes(routes!(tournaments::tournament, tournaments::cancel_tournament))
        .routes(routes!(tournaments::tournament_matches))
        .routes(routes!(tournaments::start_tournament))
        .routes(routes!(tournaments::remove_entrant))
        .routes(routes!(tournaments::change_tournament))
        .routes(routes!(spec::routes_schema))
        .routes(routes!(spec::messages_schema))
        .routes(routes!(spec::typescript_types))
        .merge(admin::routes())
        .route("/ws", get(upgrade));
    OpenApiRouter::new().nest(API_PREFIX, routes)
}

fn router(state: HttpState) -> Router {
    // A wildcard doesn't cover `Authorization`.
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods(tower_http::cors::AllowMethods::mirror_request())
        .allow_headers(tower_http::cors::AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER, header::ETAG])
        .max_age(Duration::from_secs(3600));
    Router::from(api())
        .layer(middleware::map_request(extract::check_length))
        .layer(middleware::from_fn_with_state(state.clone(), admit))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readyz))
        .merge(assets::router())
        .method_not_allowed_fallback(async || ApiError::from(Refusal::WrongMethod))
        .layer(CatchPanicLayer::new())
        .layer(cors)
        .with_state(state)
}

/// Finds the client's address, and holds it to its rate.
async fn admit(
    State(state): State<HttpState>,
    Extension(peer): Extension<Arc<Peer>>,
    mut request: Request,
    next: Next,
) -> ApiResult<Response> {
    let from = Address::of_request(peer.ip, request.headers(), &state.admission.trusted_proxies);
    state.admission.requests.check(from)?;
    request.extensions_mut().insert(from);
    let mut response = next.run(request).await;
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

/// A probe that fails is no player's error.
async fn readyz(State(state): State<HttpState>) -> Response {
    state.services().map_or_else(ApiError::uncounted, |_| "ready\n".into_response())
}

async fn upgrade(
    State(state): State<HttpState>,
    Extension(from): Extension<Address>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
) -> ApiResult<Response> {
    let services = state.services_once_started().await?;
    Ok(socket::accept(request, socket::Context { services, admission: state.admission, from }, peer).await?)
}

impl HttpState {
    fn services(&self) -> ApiResult<Arc<Services>> {
        match &*self.availability.borrow() {
            Availability::Up(services) => Ok(Arc::clone(services)),
            _ => Err(Refusal::NotServing.into()),
        }
    }

    /// A request that beats start-up waits for it.
    async fn services_once_started(&self) -> ApiResult<Arc<Services>> {
        let mut availability = self.availability.clone();
        let started = availability.wait_for(|availability| !matches!(availability, Availability::Starting));
        let _ = tokio::time::timeout(self.admission.start_up_wait, started).await;
        self.services()
    }
}
