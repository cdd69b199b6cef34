use anyhow::Context;
use deepsix_protocol::{Role, http::BannedPlayer};
use deepsix_referee::ratings::two_decimals;
use deepsix_server::{
    Clock,
    moderation::{Attribution, Moderation, PlayerDetails},
    settings::Period,
};
use deepsix_store::{Activity, PoolRating};
use tokio::io::BufWriter;

use super::output::{Field, record};

pub async fn show(moderation: &Moderation, who: &str) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    let PlayerDetails { account, state, parked, totals, ratings, shooting } =
        moderation.player_details(player.id).await?;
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
        "role": account.role,
        "banned": account.ban.is_some(),
        "ban_reason": account.ban.as_ref().and_then(|ban| ban.reason.as_ref()),
        "ban_until": Field::time_if_any(account.ban.as_ref().and_then(|ban| ban.until)),
        "created": Field::Time(totals.created),
        "seen": Field::Time(totals.seen),
        "tokens": totals.tokens,
        "matches": totals.matches,
        "reports": totals.reports,
        "accuracy": shooting.map(|shooting| shooting.accuracy),
        "evidence": shooting.map(|shooting| shooting.evidence),
        "activity": activity.unwrap_or(Field::Plain(serde_json::Value::Null)),
        "parked": parked,
        "last_match": last_match,
        "ratings": Field::List(ratings.collect()),
    })
}

pub async fn set_role(moderation: &Moderation, by: &Attribution, who: &str, role: Role) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    moderation.set_role(by, player.id, role).await?;
    Ok(record! { "id": player.id, "name": player.name, "role": role })
}

pub async fn warn(moderation: &Moderation, by: &Attribution, who: &str) -> anyhow::Result<Field> {
    let by = by.clone().with_reason_required().ok().context("a warning needs a --reason, which the player is shown")?;
    let player = moderation.find_player(who).await?;
    moderation.warn(&by, player.id).await?;
    Ok(record! { "id": player.id, "name": player.name, "warned": true })
}

pub async fn rename(moderation: &Moderation, by: &Attribution, who: &str, name: Option<&str>) -> anyhow::Result<Field> {
    let player = moderation.rename(by, moderation.find_player(who).await?.id, name).await?;
    Ok(record! { "id": player.id, "name": player.name })
}

pub async fn delete(moderation: &Moderation, by: &Attribution, who: &str) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    moderation.delete(by, player.id).await?;
    Ok(record! { "id": player.id, "name": player.name, "deleted": true })
}

pub async fn export(moderation: &Moderation, by: &Attribution, who: &str) -> anyhow::Result<()> {
    let player = moderation.find_player(who).await?;
    moderation.log_export(by, player.id).await?;
    moderation.export(&player, &mut BufWriter::new(tokio::io::stdout())).await.context("the export is incomplete")
}

pub async fn ban(
    moderation: &Moderation,
    by: &Attribution,
    who: &str,
    length: Option<Period>,
    refund: bool,
) -> anyhow::Result<Field> {
    let until = length.map(|period| Clock::system().now().saturating_add(period.milliseconds()));
    let BannedPlayer { player, refund, .. } =
        moderation.ban(by, moderation.find_player(who).await?.id, until, refund).await?;
    let mut answer = record! { "id": player.id, "name": player.name, "banned": true };
    if let Some(until) = until {
        answer = answer.and(record! { "until": Field::Time(until) });
    }
    if let Some(done) = refund {
        answer = answer.and(record! { "players_refunded": done.players, "points_refunded": done.points, "results_voided": done.results_voided });
    }
    Ok(answer)
}

pub async fn unban(moderation: &Moderation, by: &Attribution, who: &str) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    moderation.unban(by, player.id).await?;
    Ok(record! { "id": player.id, "name": player.name, "banned": false })
}

pub async fn reset_password(
    moderation: &Moderation,
    by: &Attribution,
    who: &str,
    from_stdin: bool,
) -> anyhow::Result<Field> {
    let player = moderation.find_player(who).await?;
    let password = if from_stdin { read_line()? } else { Moderation::random_password() };
    let revoked = moderation.reset_password(by, player.id, password.clone()).await?;
    let generated = (!from_stdin).then_some(password);
    Ok(record! { "id": player.id, "name": player.name, "password": generated, "revoked_tokens": revoked })
}

fn read_line() -> anyhow::Result<String> {
    let line = std::io::stdin().lines().next().transpose().context("the password can't be read")?;
    Ok(line.unwrap_or_default().trim_start_matches('\u{FEFF}').into())
}
