use deepsix_server::moderation::{Lead, Moderation};

use super::{
    Recent,
    output::{Field, record},
};

pub async fn reports(moderation: &Moderation, about: Option<&str>, recent: &Recent) -> anyhow::Result<Field> {
    let reports = moderation.reports(about, recent.since, recent.limit).await?;
    let rows = reports.iter().map(|report| {
        record! {
            "time": Field::Time(report.created),
            "player": report.player,
            "banned": report.banned,
            "deleted": report.deleted,
            "reason": report.reason,
            "reporter": report.reporter,
            "match": report.match_id,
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

pub async fn totals(moderation: &Moderation) -> anyhow::Result<Field> {
    let totals = moderation.totals().await?;
    Ok(Field::Record(totals.into_iter().map(|(name, count)| (name.into(), Field::Plain(count.into()))).collect()))
}
