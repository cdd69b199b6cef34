use deepsix_protocol::http::{LogEntry, MatchSummary, ModeratedPlayer, PeekingLead};
use deepsix_server::moderation::{Lead, Moderation, Page};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    output::{Field, record},
    tasks::{Recent, Rows},
};

/// Follows a list's pages until it has enough rows.
pub async fn list<Key: Serialize + DeserializeOwned, Row>(
    wanted: &Rows,
    fetch: impl AsyncFn(Page<Key>) -> anyhow::Result<(Vec<Row>, Option<String>)>,
    show: impl Fn(&Row) -> Field,
) -> anyhow::Result<Field> {
    let (mut rows, mut next) = fetch(Page::LONGEST).await?;
    while next.is_some() && rows.len() < wanted.limit {
        let more;
        (more, next) = fetch(Page::parse(None, next.as_deref())?).await?;
        rows.extend(more);
    }
    Ok(Field::List(rows.iter().take(wanted.limit).map(show).collect()))
}

pub async fn players(moderation: &Moderation, prefix: &str, rows: &Rows) -> anyhow::Result<Field> {
    let fetch = async |page| Ok(moderation.search(prefix, page).await.map(|page| (page.players, page.next))?);
    list(rows, fetch, with_standing).await
}

pub async fn staff(moderation: &Moderation, rows: &Rows) -> anyhow::Result<Field> {
    let fetch = async |page| Ok(moderation.staff(page).await.map(|page| (page.players, page.next))?);
    list(rows, fetch, with_standing).await
}

fn with_standing(each: &ModeratedPlayer) -> Field {
    record! { "id": each.player.id, "name": each.player.name, "role": each.role, "banned": each.ban.is_some() }
}

pub async fn log(moderation: &Moderation, about: Option<&str>, rows: &Rows) -> anyhow::Result<Field> {
    // A deleted player can still be named by their id.
    let about = match about.map(|who| (who, who.trim().parse())) {
        Some((_, Ok(id))) => Some(id),
        Some((name, Err(_))) => Some(moderation.find_player(name).await?.id),
        None => None,
    };
    let fetch = async |page| Ok(moderation.log(about, None, page).await.map(|page| (page.entries, page.next))?);
    let show = |entry: &LogEntry| {
        let player = entry.player.as_ref();
        record! {
            "time": Field::Time(entry.time),
            "via": entry.via,
            "by": entry.by.as_ref().map(|by| &by.name).or(entry.shell_user.as_ref()),
            "action": entry.action,
            "player": player.map(|player| if player.name.is_empty() { player.id.to_string() } else { player.name.clone() }),
            "match": entry.match_id,
            "reason": entry.reason,
            "details": entry.details,
        }
    };
    list(rows, fetch, show).await
}

pub async fn online(moderation: &Moderation) -> anyhow::Result<Field> {
    let online = moderation.online().await?;
    let players = online.players.iter().map(|player| record! { "id": player.id, "name": player.name });
    Ok(record! { "online": online.online, "players": Field::List(players.collect()) })
}

pub async fn live_matches(moderation: &Moderation, rows: &Rows) -> anyhow::Result<Field> {
    let fetch = async |page| Ok(moderation.live_matches(page).await.map(|page| (page.matches, page.next))?);
    let show = |live: &MatchSummary| {
        let names = live.players.each_ref().map(|seated| &seated.player.name);
        record! { "id": live.id, "mode": live.mode, "created": Field::Time(live.created), "players": names }
    };
    list(rows, fetch, show).await
}

pub async fn days(moderation: &Moderation) -> anyhow::Result<Field> {
    let days = moderation.days().await?.days;
    Ok(Field::List(
        days.iter().map(|day| record! { "date": day.date, "players": day.players, "battles": day.battles }).collect(),
    ))
}

pub async fn reports(moderation: &Moderation, about: Option<&str>, recent: &Recent) -> anyhow::Result<Field> {
    let reports = moderation.recent_reports(about, recent.since, recent.limit).await?;
    let rows = reports.iter().map(|report| {
        record! {
            "time": Field::Time(report.time),
            "player": report.player.name,
            "banned": report.banned,
            "deleted": report.deleted,
            "reason": report.reason,
            "reporter": report.reporter.as_ref().map(|reporter| &reporter.name),
            "match": report.match_id,
            "outcome": report.outcome,
            "id": report.id,
        }
    });
    Ok(Field::List(rows.collect()))
}

pub async fn boosting(moderation: &Moderation, meetings: u32, recent: &Recent) -> anyhow::Result<Field> {
    let leads = moderation.boosting(meetings, recent.since, recent.limit).await?;
    let rows = leads.iter().map(|Lead { feeding: pair, signs }| {
        let evidence = pair.evidence;
        record! {
            "winner": pair.winner,
            "loser": pair.loser,
            "meetings": pair.meetings,
            "score": pair.score,
            "winner_matches": pair.winner_matches,
            "loser_matches": pair.loser_matches,
            "signs": signs,
            "wins": evidence.wins,
            "unfought_wins": evidence.unfought_wins,
            "new_account_wins": evidence.new_account_wins,
            "new_accounts": evidence.new_accounts,
            "own_address_wins": evidence.own_address_wins,
            "winner_banned": pair.winner_banned,
            "loser_banned": pair.loser_banned,
        }
    });
    Ok(Field::List(rows.collect()))
}

pub async fn peeking(moderation: &Moderation, rows: &Rows) -> anyhow::Result<Field> {
    let leads = moderation.peeking(rows.limit.try_into().unwrap_or(u32::MAX)).await?;
    let show = |PeekingLead { player, shooting, .. }: &PeekingLead| {
        record! {
            "id": player.id,
            "name": player.name,
            "battles": shooting.battles,
            "accuracy": shooting.accuracy,
            "luck": shooting.luck,
            "evidence": shooting.evidence,
        }
    };
    Ok(Field::List(leads.iter().map(show).collect()))
}

pub async fn totals(moderation: &Moderation) -> anyhow::Result<Field> {
    let totals = moderation.totals().await?;
    Ok(Field::Record(totals.into_iter().map(|(name, count)| (name.into(), Field::Plain(count.into()))).collect()))
}
