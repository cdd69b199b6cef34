use anyhow::Context;
use deepsix_referee::ratings::two_decimals;
use deepsix_server::moderation::{Moderation, PlayerDetails};
use deepsix_store::{Activity, PoolRating};
use rand::distr::{Alphanumeric, SampleString};

use super::output::{Field, record};

const PASSWORD_LENGTH: usize = 20;

pub async fn show(moderation: &Moderation, who: &str) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    let PlayerDetails { state, parked, totals, ratings } = moderation.player_details(player.id).await?;
    let last_match = state.latest_ended_match();
    let activity = state.activity.map(|activity| match activity {
        Activity::Queue(ticket) => record! { "queue": ticket.rulesets.join(","), "rated": ticket.rated },
        Activity::Room(room) => record! { "room": room.code },
        Activity::Match(id) => record! { "match": id },
    });
    let ratings = ratings.into_iter().map(|PoolRating { pool, rating: stored, .. }| {
        record! {
            "ruleset": pool,
            "rating": two_decimals(stored.rating),
            "games": stored.games,
            "updated": Field::Time(stored.updated),
        }
    });
    Ok(record! {
        "id": player.id,
        "name": player.name,
        "guest": player.guest,
        "bot": player.bot,
        "banned": totals.banned,
        "created": Field::Time(totals.created),
        "seen": Field::Time(totals.seen),
        "tokens": totals.tokens,
        "matches": totals.matches,
        "reports": totals.reports,
        "activity": activity.unwrap_or(Field::Plain(serde_json::Value::Null)),
        "parked": parked,
        "last_match": last_match,
        "ratings": Field::List(ratings.collect()),
    })
}

pub async fn set_banned(moderation: &Moderation, who: &str, banned: bool) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    moderation.set_banned(player.id, banned).await?;
    Ok(record! { "id": player.id, "name": player.name, "banned": banned })
}

pub async fn ban_and_refund(moderation: &Moderation, who: &str) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    moderation.set_banned(player.id, true).await?;
    let done =
        moderation.refund_opponents_of(player.id).await.context("banned, but not all is refunded: run this again")?;
    Ok(record! {
        "id": player.id,
        "name": player.name,
        "banned": true,
        "players_refunded": done.players_refunded,
        "points_refunded": two_decimals(done.points),
        "results_voided": done.results_voided,
    })
}

pub async fn reset_password(moderation: &Moderation, who: &str, from_stdin: bool) -> anyhow::Result<Field> {
    let player = moderation.find_account(who).await?;
    let password =
        if from_stdin { read_line()? } else { Alphanumeric.sample_string(&mut rand::rng(), PASSWORD_LENGTH) };
    let revoked = moderation.reset_password(&player, password.clone()).await?;
    let generated = (!from_stdin).then_some(password);
    Ok(record! { "id": player.id, "name": player.name, "password": generated, "revoked_tokens": revoked })
}

fn read_line() -> anyhow::Result<String> {
    let line = std::io::stdin().lines().next().transpose().context("the password can't be read")?;
    Ok(line.unwrap_or_default().trim_start_matches('\u{FEFF}').into())
}
