//! A match's rows, from its creation to its archive. Its records are opaque bytes here.

use std::collections::HashMap;

use deepsix_protocol::{MatchId, Mode, PlayerId, UnixMs};

use crate::{
    Connection, Hold, NodeId, Result, Transaction, Wake,
    sql::{Row, Time, Value, args},
};

pub struct NewMatch<'a> {
    pub id: MatchId,
    pub mode: Mode,
    /// `None` for the computer.
    pub players: [Option<PlayerId>; 2],
    pub rematch_of: Option<MatchId>,
    pub head: &'a [u8],
    pub owner: NodeId,
    pub wake: Wake,
    pub now: UnixMs,
}

pub struct StoredMatch {
    pub players: [Option<PlayerId>; 2],
    /// The first record.
    pub head: Vec<u8>,
    /// The records between the first and the last.
    pub log: Vec<u8>,
    /// The last record, once the match has ended.
    pub tail: Option<Vec<u8>>,
    pub seq: u32,
}

impl Transaction {
    pub async fn add_match(&mut self, new: &NewMatch<'_>) -> Result<Hold> {
        let sql = "INSERT INTO matches (id, mode, player0, player1, rematch_of, created, head) VALUES ($1, $2, $3, $4, $5, $6, $7)";
        self.defer(
            sql,
            args![new.id, new.mode.name(), new.players[0], new.players[1], new.rematch_of, Time(new.now), new.head],
        )
        .await?;
        let sql = "INSERT INTO live_matches (id, owner, fence, seq, running, wake_at, held_since) VALUES ($1, $2, 0, 1, $3, $4, $5)";
        self.defer(sql, args![new.id, new.owner, new.wake.running, Time(new.wake.at), Time(new.now)]).await?;
        Ok(Hold { id: new.id, owner: new.owner, fence: 0, seq: 1, since: new.now })
    }

    /// Ends a match: its journal rows and `last` become one value, and `tail` is record `last_seq`.
    /// False if the hold has been lost.
    pub async fn archive_match(
        &mut self,
        hold: &Hold,
        last: &[u8],
        tail: &[u8],
        last_seq: u32,
        now: UnixMs,
    ) -> Result<bool> {
        let sql = "DELETE FROM live_matches WHERE id = $1 AND fence = $2 AND seq = $3 RETURNING recent";
        let Some(recent) = self.row(sql, args![hold.id, hold.fence, hold.seq], Row::next::<Vec<u8>>).await? else {
            return Ok(false);
        };
        let sql = "DELETE FROM events WHERE match_id = $1 RETURNING seq, records";
        let mut log = in_order(self.rows(sql, args![hold.id], |row| Ok((row.next()?, row.next()?))).await?);
        log.extend(recent.iter().chain(last));
        let sql = "UPDATE matches SET ended = $2, last_seq = $3, log = $4, tail = $5 WHERE id = $1";
        self.defer(sql, args![hold.id, Time(now), last_seq, &log[..], tail]).await?;
        Ok(true)
    }
}

fn in_order(mut appends: Vec<(i64, Vec<u8>)>) -> Vec<u8> {
    appends.sort_unstable_by_key(|(seq, _)| *seq);
    appends.into_iter().flat_map(|(_, records)| records).collect()
}

impl Connection {
    pub async fn stored_match(&mut self, id: MatchId) -> Result<Option<StoredMatch>> {
        Ok(self.stored_where("= $1", args![id]).await?.remove(&id))
    }

    pub async fn stored_matches(&mut self, ids: &[MatchId]) -> Result<HashMap<MatchId, StoredMatch>> {
        self.stored_where("= ANY($1)", &[Value::Ids(ids.iter().map(|id| id.0).collect())]).await
    }

    async fn stored_where(&mut self, id_is: &str, args: &[Value<'_>]) -> Result<HashMap<MatchId, StoredMatch>> {
        // One statement, so one snapshot: a match that ends meanwhile is seen wholly live or wholly archived.
        let sql = format!(
            "SELECT m.id, {last}, coalesce(m.log, l.recent), m.head, m.tail, m.player0, m.player1, coalesce(m.last_seq, l.seq, 0)
            FROM matches m LEFT JOIN live_matches l ON l.id = m.id WHERE m.id {id_is}
            UNION ALL SELECT match_id, seq, records, NULL, NULL, NULL, NULL, NULL FROM events WHERE match_id {id_is}",
            last = i64::MAX,
        );
        let read = |row: &mut Row| {
            let (id, append) = (row.next()?, (row.next()?, row.next::<Option<Vec<u8>>>()?.unwrap_or_default()));
            let Some(head) = row.next()? else {
                return Ok((id, append, None));
            };
            let (tail, players, seq) = (row.next()?, [row.next()?, row.next()?], row.next()?);
            Ok((id, append, Some(StoredMatch { head, tail, players, seq, log: Vec::new() })))
        };
        let (mut found, mut appends) = (HashMap::new(), HashMap::<MatchId, Vec<_>>::new());
        for (id, append, stored) in self.rows(&sql, args, read).await? {
            appends.entry(id).or_default().push(append);
            found.extend(stored.map(|stored| (id, stored)));
        }
        for (id, stored) in &mut found {
            stored.log = in_order(appends.remove(id).unwrap_or_default());
        }
        Ok(found)
    }

    /// A match's players, and the node that runs it if it is live.
    pub async fn match_whereabouts(&mut self, id: MatchId) -> Result<Option<([Option<PlayerId>; 2], Option<NodeId>)>> {
        let sql = "SELECT m.player0, m.player1, l.owner FROM matches m LEFT JOIN live_matches l ON l.id = m.id WHERE m.id = $1";
        self.row(sql, args![id], |row| Ok(([row.next()?, row.next()?], row.next()?))).await
    }

    /// The latest `seq` of each of these matches.
    pub async fn latest_seqs(&mut self, ids: &[MatchId]) -> Result<Vec<(MatchId, u32)>> {
        let sql = "SELECT m.id, coalesce(m.last_seq, l.seq, 0) FROM matches m LEFT JOIN live_matches l ON l.id = m.id WHERE m.id = ANY($1)";
        self.rows(sql, &[Value::Ids(ids.iter().map(|id| id.0).collect())], |row| Ok((row.next()?, row.next()?))).await
    }

    pub async fn rematch_of(&mut self, id: MatchId) -> Result<Option<MatchId>> {
        self.row("SELECT id FROM matches WHERE rematch_of = $1", args![id], Row::next).await
    }
}
