use deepsix_server::moderation::Moderation;

use super::{
    Recent,
    output::{Field, record},
};

pub async fn reports(moderation: &Moderation, about: Option<&str>, recent: &Recent) -> anyhow::Result<Field> {
    let about = match about {
        Some(who) => Some(moderation.find_player(who).await?.id),
        None => None,
    };
    let reports = moderation.reports(about, recent.since, recent.limit).await?;
    let rows = reports.iter().map(|report| {
        record! {
            "time": Field::Time(report.created),
            "player": report.player,
            "banned": report.banned,
            "reason": report.reason,
            "reporter": report.reporter,
            "match": report.match_id,
        }
    });
    Ok(Field::List(rows.collect()))
}

pub async fn boosting(moderation: &Moderation, meetings: u32, recent: &Recent) -> anyhow::Result<Field> {
    let pairs = moderation.boosting(meetings, recent.since, recent.limit).await?;
    let rows = pairs.iter().map(|pair| {
        record! {
            "winner": pair.winner,
            "loser": pair.loser,
            "meetings": pair.meetings,
            "score": pair.score,
            "winner_matches": pair.winner_matches,
            "loser_matches": pair.loser_matches,
        }
    });
    Ok(Field::List(rows.collect()))
}

pub async fn totals(moderation: &Moderation) -> anyhow::Result<Field> {
    let totals = moderation.totals().await?;
    Ok(Field::Record(totals.into_iter().map(|(name, count)| (name.into(), Field::Plain(count.into()))).collect()))
}
