use axum::response::Response;
use deepsix_protocol::http::{Leaderboard, SeasonBoard, Seasons};
use deepsix_store::Board;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    callers::Onlooker,
    extract::{Part, Path, Query},
    paging::PageQuery,
    problem::ApiResult,
    reader::Reader,
};
use crate::{
    base::paging::Page,
    contests::{Contests, LadderChoice, LadderPage},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BoardQuery {
    /// Includes provisional ratings, and idle players.
    provisional: Option<bool>,
    /// Lists only the provisional ratings, of those who have played lately.
    only_provisional: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BotsQuery {
    /// Gives the bot accounts' ladder instead.
    bots: Option<bool>,
}

/// A ranked rule set's best players, and the caller's place.
#[utoipa::path(get, path = "/leaderboards/{ruleset}", security((), ("token" = [])),
    params(("ruleset" = String, Path, description = "A ranked rule set", example = "classic"), BoardQuery, BotsQuery, PageQuery),
    responses((status = 200, description = "A page of the leaderboard", body = Leaderboard)))]
pub async fn leaderboard(
    Part(contests): Part<Contests>,
    reader: Reader,
    onlooker: Onlooker,
    Path(ruleset): Path<String>,
    Query(query): Query<BoardQuery>,
    Query(BotsQuery { bots }): Query<BotsQuery>,
    page: LadderPage,
) -> ApiResult<Response> {
    let caller = onlooker.player();
    let board = match query {
        BoardQuery { only_provisional: Some(true), .. } => Board::Provisional,
        BoardQuery { provisional: Some(true), .. } => Board::Everyone,
        _ => Board::Established,
    };
    let choice = LadderChoice { ruleset, bots: bots == Some(true), board };
    reader.json(page.fetch(), async move { contests.leaderboard(choice, caller, page).await }).await
}

/// The season under way, and the past ones.
#[utoipa::path(get, path = "/seasons", params(PageQuery), responses((status = 200, description = "A page of seasons", body = Seasons)))]
pub async fn seasons(Part(contests): Part<Contests>, reader: Reader, page: Page<u32>) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { contests.seasons(page).await }).await
}

/// A rule set's established board as a season ended, or as it stands in the current one.
#[utoipa::path(get, path = "/seasons/{id}/{ruleset}",
    params(("id" = u32, Path, description = "The season", example = 1), ("ruleset" = String, Path, description = "A ranked rule set", example = "classic"), BotsQuery, PageQuery),
    responses((status = 200, description = "A page of the board", body = SeasonBoard)))]
pub async fn season_board(
    Part(contests): Part<Contests>,
    reader: Reader,
    Path((id, ruleset)): Path<(String, String)>,
    Query(BotsQuery { bots }): Query<BotsQuery>,
    page: LadderPage,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { contests.season_board(&id, ruleset, bots == Some(true), page).await }).await
}
