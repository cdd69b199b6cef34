use anyhow::{Context, bail};
use deepsix_protocol::Player;
use deepsix_server::accounts::{check_password, hash_password, name_key};
use deepsix_store::{Doing, Store};
use rand::distr::{Alphanumeric, SampleString};

use super::output::{Field, record};

const PASSWORD_LENGTH: usize = 20;

/// By id or by name. No name is long enough to be read as an id.
pub async fn find(store: &Store, who: &str) -> anyhow::Result<Player> {
    let mut connection = store.read().await?;
    let player = match who.trim().parse() {
        Ok(id) => connection.player(id).await?,
        Err(_) => connection.account_named(&name_key(who)).await?.map(|account| account.player),
    };
    player.with_context(|| format!("no player has the name or id {who:?}"))
}

pub async fn show(store: &Store, who: &str) -> anyhow::Result<Field> {
    let player = find(store, who).await?;
    let mut connection = store.read().await?;
    let (dossier, standing) = (connection.dossier(player.id).await?, connection.standing(player.id).await?);
    let (dossier, standing) = dossier.zip(standing).context("the player has just been deleted")?;
    let activity = standing.doing.map(|doing| match doing {
        Doing::Queue { ruleset, rated, .. } => record! { "queue": ruleset, "rated": rated },
        Doing::Room(room) => record! { "room": room.code },
        Doing::Match(id) => record! { "match": id },
    });
    let rounded = |number: f64| (number * 100.0).round() / 100.0;
    let ratings = connection.ratings(player.id).await?.into_iter().map(|(ruleset, stored)| {
        record! {
            "ruleset": ruleset,
            "rating": rounded(stored.rating),
            "games": stored.games,
            "updated": Field::Time(stored.updated),
        }
    });
    Ok(record! {
        "id": player.id,
        "name": player.name,
        "guest": player.guest,
        "bot": player.bot,
        "banned": dossier.banned,
        "created": Field::Time(dossier.created),
        "seen": Field::Time(dossier.seen),
        "tokens": dossier.tokens,
        "matches": dossier.matches,
        "reports": dossier.reports,
        "activity": activity.unwrap_or(Field::Plain(serde_json::Value::Null)),
        "last_match": standing.last_match,
        "ratings": Field::List(ratings.collect()),
    })
}

pub async fn set_banned(store: &Store, who: &str, banned: bool) -> anyhow::Result<Field> {
    let player = find(store, who).await?;
    let mut transaction = store.begin().await?;
    transaction.set_banned(player.id, banned).await?;
    transaction.commit().await?;
    Ok(record! { "id": player.id, "name": player.name, "banned": banned })
}

pub async fn reset_password(store: &Store, who: &str, from_stdin: bool) -> anyhow::Result<Field> {
    let player = find(store, who).await?;
    if player.guest {
        bail!("{} is a guest, and guests have no password", player.name);
    }
    let password =
        if from_stdin { read_line()? } else { Alphanumeric.sample_string(&mut rand::rng(), PASSWORD_LENGTH) };
    check_password(&password)?;
    let hash = hash_password(&password)?;

    let mut transaction = store.begin().await?;
    transaction.set_password(player.id, &hash).await?;
    let revoked = transaction.revoke_tokens(player.id, None).await?.len();
    transaction.raise_revision().await?;
    transaction.commit().await?;
    let generated = (!from_stdin).then_some(password);
    Ok(record! { "id": player.id, "name": player.name, "password": generated, "revoked_tokens": revoked })
}

fn read_line() -> anyhow::Result<String> {
    let line = std::io::stdin().lines().next().transpose().context("the password can't be read")?;
    Ok(line.unwrap_or_default().trim_start_matches('\u{FEFF}').into())
}
