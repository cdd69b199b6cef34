//! The HTTP routes, their OpenAPI description, and the page.

mod accounts;
mod assets;
mod extract;
mod fair_play;
mod listener;
mod modes;
mod paging;
mod play;
mod players;
mod problem;
mod spec;

use std::{sync::Arc, time::Duration};

use axum::{
    Extension, Router,
    extract::{Request, State, WebSocketUpgrade, ws::rejection::WebSocketUpgradeRejection},
    http::{HeaderValue, header},
    middleware::{self, Next},
    response::Response,
    routing::get,
};
use deepsix_protocol::{API_PREFIX, ErrorCode, Fault};
use extract::Serving;
use listener::Peer;
pub use listener::serve;
pub use paging::{Page, ranked};
use problem::{Answer, Refused};
pub use spec::openapi;
use tokio::sync::watch;
use tower_http::{
    catch_panic::CatchPanicLayer,
    cors::{Any, CorsLayer},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{app::App, limits::Address, node::Node, socket};

/// Whether there is a node to serve play.
#[derive(Clone)]
pub enum Service {
    Starting,
    Up(Arc<Node>),
    Down,
}

#[derive(Clone)]
struct Front {
    app: Arc<App>,
    service: watch::Receiver<Service>,
}

fn api() -> OpenApiRouter<Front> {
    let routes = OpenApiRouter::new()
        .routes(routes!(accounts::add_guest))
        .routes(routes!(accounts::register))
        .routes(routes!(accounts::sign_in))
        .routes(routes!(accounts::sign_out))
        .routes(routes!(accounts::me, accounts::delete_me))
        .routes(routes!(accounts::change_password))
        .routes(routes!(fair_play::blocks))
        .routes(routes!(fair_play::block, fair_play::unblock))
        .routes(routes!(fair_play::report))
        .routes(routes!(play::rulesets))
        .routes(routes!(play::draw_layout))
        .routes(routes!(play::room))
        .routes(routes!(play::replay))
        .routes(routes!(players::profile))
        .routes(routes!(players::history))
        .routes(routes!(players::rating_history))
        .routes(routes!(players::leaderboard))
        .routes(routes!(modes::campaign))
        .routes(routes!(modes::daily))
        .routes(routes!(modes::events))
        .routes(routes!(modes::event))
        .routes(routes!(spec::routes_schema))
        .routes(routes!(spec::messages_schema))
        .route("/ws", get(upgrade));
    OpenApiRouter::new().nest(API_PREFIX, routes)
}

fn router(front: Front) -> Router {
    // A wildcard doesn't cover `Authorization`.
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods(tower_http::cors::AllowMethods::mirror_request())
        .allow_headers(tower_http::cors::AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(3600));
    Router::from(api())
        .layer(middleware::from_fn_with_state(front.clone(), admit))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readyz))
        .merge(assets::router())
        .method_not_allowed_fallback(async || {
            Refused(Fault::new(ErrorCode::MethodNotAllowed, "this route doesn't take that method"))
        })
        .layer(CatchPanicLayer::new())
        .layer(cors)
        .with_state(front)
}

/// Finds the client's address, and holds it to its rate.
async fn admit(
    State(front): State<Front>,
    Extension(peer): Extension<Arc<Peer>>,
    mut request: Request,
    next: Next,
) -> Answer<Response> {
    let from = Address::of_request(peer.ip, request.headers(), &front.app.settings.trusted_proxies);
    front.app.guards.requests.check(from)?;
    request.extensions_mut().insert(from);
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

async fn readyz(State(front): State<Front>) -> Answer<&'static str> {
    front.node().map(|_| "ready\n")
}

async fn upgrade(
    Serving(node): Serving,
    Extension(from): Extension<Address>,
    Extension(peer): Extension<Arc<Peer>>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Answer<Response> {
    let upgrade = upgrade
        .map_err(|rejection| Fault::new(ErrorCode::BadRequest, format!("this route is a WebSocket: {rejection}")))?;
    Ok(socket::accept(upgrade, node, from, peer)?)
}

impl Front {
    fn node(&self) -> Answer<Arc<Node>> {
        match &*self.service.borrow() {
            Service::Up(node) => Ok(Arc::clone(node)),
            _ => Err(Refused(Fault::new(ErrorCode::Unavailable, "the server is starting, stopping or recovering"))),
        }
    }
}
