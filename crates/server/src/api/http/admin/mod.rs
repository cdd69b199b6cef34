//! The routes of the moderators' console.

mod players;
mod reports;
mod site;

use utoipa_axum::{router::OpenApiRouter, routes};

use super::HttpState;

pub(super) fn routes() -> OpenApiRouter<HttpState> {
    OpenApiRouter::new()
        .routes(routes!(reports::reports))
        .routes(routes!(reports::close_report))
        .routes(routes!(reports::leads))
        .routes(routes!(reports::log))
        .routes(routes!(players::search_players))
        .routes(routes!(players::staff))
        .routes(routes!(players::record, players::delete_player))
        .routes(routes!(players::whole_history))
        .routes(routes!(players::warn))
        .routes(routes!(players::rename))
        .routes(routes!(players::ban, players::unban))
        .routes(routes!(players::set_role))
        .routes(routes!(players::reset_password))
        .routes(routes!(site::online))
        .routes(routes!(site::live_matches))
        .routes(routes!(site::abort))
        .routes(routes!(site::days))
        .routes(routes!(site::invites, site::invite))
        .routes(routes!(site::revoke_invite))
        .routes(routes!(site::announce, site::withdraw_announcement))
        .routes(routes!(site::pause, site::resume))
}
