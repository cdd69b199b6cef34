use deepsix_protocol::UnixMs;
use deepsix_server::Clock;
use deepsix_store::Store;

use super::{
    Recent,
    output::{Field, record},
    players,
};

impl Recent {
    fn start(&self) -> UnixMs {
        Clock::system().now() - self.since.milliseconds()
    }
}

pub async fn reports(store: &Store, about: Option<&str>, recent: &Recent) -> anyhow::Result<Field> {
    let about = match about {
        Some(who) => Some(players::find(store, who).await?.id),
        None => None,
    };
    let reports = store.read().await?.reports(about, recent.start(), recent.limit).await?;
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

pub async fn boosting(store: &Store, meetings: u32, recent: &Recent) -> anyhow::Result<Field> {
    let pairs = store.read().await?.one_sided_pairs(recent.start(), meetings, recent.limit).await?;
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

pub async fn totals(store: &Store) -> anyhow::Result<Field> {
    let totals = store.read().await?.totals().await?;
    Ok(Field::Record(totals.into_iter().map(|(name, count)| (name.into(), Field::Plain(count.into()))).collect()))
}
