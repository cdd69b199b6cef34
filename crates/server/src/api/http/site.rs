use axum::{Json, extract::State};
use deepsix_protocol::http::Site;

use super::{HttpState, extract::Part};
use crate::bus::Bus;

/// What this site calls itself, who gets in, and any announcement.
#[utoipa::path(get, path = "/site", responses((status = 200, description = "The site", body = Site)))]
pub async fn site(State(state): State<HttpState>, Part(bus): Part<Bus>) -> Json<Site> {
    let mut site = state.admission.site.clone();
    let status = bus.site_status();
    site.announcement = status.announcement;
    site.paused = status.paused;
    Json(site)
}
