use axum::Json;
use deepsix_protocol::{
    ErrorCode, Fault, MatchId, Player, PlayerId, UnixMs,
    http::{History, Leaderboard, LeaderboardEntry, Profile, RatingHistory, RatingPoint},
};
use deepsix_rules::Preset;
use deepsix_store::{Connection, Ladder};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    extract::{Path, Query, Serving},
    paging::{Page, PageQuery, ranked},
    problem::Answer,
};
use crate::{
    accounts::{name_key, tokens::Caller},
    matches::{record, view::summarise},
    ratings::{newcomer, shown, two_decimals},
};

const RATING_POINTS: u32 = 200;

pub fn no_such_player() -> Fault {
    Fault::new(ErrorCode::NotFound, "there is no such player")
}

async fn named(connection: &mut Connection, name: &str) -> Answer<Player> {
    Ok(connection.account_named(&name_key(name)).await?.ok_or_else(no_such_player)?.player)
}

fn ranked_set(name: &str) -> Answer<&'static str> {
    let preset = Preset::from_name(name).filter(|preset| preset.is_ranked());
    Ok(preset.ok_or_else(|| Fault::new(ErrorCode::NotFound, "no ranked rule set has that name"))?.name())
}

/// A player and their ratings in every ranked rule set.
#[utoipa::path(get, path = "/players/{name}", params(("name" = String, Path, description = "In any case")),
    responses((status = 200, description = "The profile", body = Profile)))]
pub async fn profile(Serving(node): Serving, Path(name): Path<String>) -> Answer<Json<Profile>> {
    let (mut connection, now) = (node.store.read().await?, node.now());
    let player = named(&mut connection, &name).await?;
    let unplayed = Preset::RANKED.iter().map(|preset| (preset.name().to_owned(), newcomer(now)));
    let ratings =
        unplayed.chain(connection.ratings(player.id).await?).map(|(ruleset, rating)| (ruleset, shown(&rating, now)));
    Ok(Json(Profile::new(player, ratings.collect())))
}

/// A player's ended matches, newest first. Others see only the ranked ones.
#[utoipa::path(get, path = "/players/{name}/matches", params(("name" = String, Path, description = "In any case"), PageQuery), security((), ("token" = [])),
    responses((status = 200, description = "A page of matches", body = History)))]
pub async fn history(
    Serving(node): Serving,
    caller: Option<Caller>,
    Path(name): Path<String>,
    page: Page<(UnixMs, MatchId)>,
) -> Answer<Json<History>> {
    let mut connection = node.store.read().await?;
    let player = named(&mut connection, &name).await?;
    let ranked_only = caller.is_none_or(|caller| caller.id() != player.id);
    let past = connection.history(player.id, ranked_only, page.after, page.fetch()).await?;
    let (past, next) = page.cut(past, |past| (past.ended, past.id));
    let players = connection.players(past.iter().filter_map(|past| past.opponent).chain([player.id])).await?;
    let matches = past.iter().filter_map(|past| {
        summarise(past.id, &record::decode(&past.head).next()?, &record::decode(&past.tail).next()?, &players)
    });
    Ok(Json(History::new(matches.collect(), next)))
}

/// A player's rating after each of their latest rated matches.
#[utoipa::path(get, path = "/players/{name}/ratings/{ruleset}",
    params(("name" = String, Path, description = "In any case"), ("ruleset" = String, Path, description = "A ranked rule set", example = "classic")),
    responses((status = 200, description = "Oldest first", body = RatingHistory)))]
pub async fn rating_history(
    Serving(node): Serving,
    Path((name, ruleset)): Path<(String, String)>,
) -> Answer<Json<RatingHistory>> {
    let mut connection = node.store.read().await?;
    let player = named(&mut connection, &name).await?;
    let newest_first = connection.rating_history(player.id, ranked_set(&ruleset)?, RATING_POINTS).await?;
    let points =
        newest_first.into_iter().rev().map(|(time, rating, id)| RatingPoint::new(time, two_decimals(rating), id));
    Ok(Json(RatingHistory::new(points.collect())))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LadderQuery {
    /// Includes provisional ratings.
    provisional: Option<bool>,
    /// Gives the bot accounts' ladder instead.
    bots: Option<bool>,
}

/// A ranked rule set's best players.
#[utoipa::path(get, path = "/leaderboards/{ruleset}",
    params(("ruleset" = String, Path, description = "A ranked rule set", example = "classic"), LadderQuery, PageQuery),
    responses((status = 200, description = "A page of the leaderboard", body = Leaderboard)))]
pub async fn leaderboard(
    Serving(node): Serving,
    Path(ruleset): Path<String>,
    Query(query): Query<LadderQuery>,
    page: Page<(u32, (f64, PlayerId))>,
) -> Answer<Json<Leaderboard>> {
    let now = node.now();
    let ladder = Ladder {
        ruleset: ranked_set(&ruleset)?,
        bots: query.bots == Some(true),
        settled_at: (query.provisional != Some(true)).then_some(now),
    };
    let (above, after) = page.after.unzip();
    let rows = node.store.read().await?.leaderboard(ladder, after, page.fetch()).await?;
    let (rows, next) = page.cut(ranked(above, rows), |(rank, (player, rating))| (*rank, (rating.rating, player.id)));
    let entries = rows.into_iter().map(|(rank, (player, rating))| {
        let rating = shown(&rating, now);
        LeaderboardEntry::new(rank, player, rating.rating, rating.deviation, rating.games)
    });
    Ok(Json(Leaderboard::new(entries.collect(), next)))
}
