//! Standing offers of a rematch. Callers that add one hold both players' locks.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use deepsix_rules::Seat;

use crate::{
    Connection, Result, Transaction,
    sql::{IN_SHORT_LIST, Row, Time, Value, args},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offer {
    pub match_id: MatchId,
    /// Who offered.
    pub seat: Seat,
    pub players: [PlayerId; 2],
    pub expires: UnixMs,
}

const OFFER: &str = "match_id, seat, player0, player1, expires";

fn read_offer(row: &mut Row) -> Result<Offer> {
    Ok(Offer {
        match_id: row.next()?,
        seat: row.next()?,
        players: [row.next()?, row.next()?],
        expires: row.next_time()?,
    })
}

impl Transaction {
    /// Removes and returns the offers made by or to any of these players.
    pub async fn take_offers_of(&mut self, players: &[PlayerId]) -> Result<Vec<Offer>> {
        let sql =
            format!("DELETE FROM offers WHERE player0 {IN_SHORT_LIST} OR player1 {IN_SHORT_LIST} RETURNING {OFFER}");
        self.rows_with_deferred(&sql, &[Value::Ids(players.iter().map(|id| id.0).collect())], read_offer).await
    }
}

impl Connection {
    pub async fn add_offer(&mut self, offer: &Offer) -> Result<()> {
        let sql = format!("INSERT INTO offers ({OFFER}) VALUES ($1, $2, $3, $4, $5)");
        self.run(&sql, args![offer.match_id, offer.seat, offer.players[0], offer.players[1], Time(offer.expires)])
            .await
            .map(drop)
    }

    /// The unexpired offers made by or to any of these players.
    pub async fn offers_of(&mut self, players: &[PlayerId], now: UnixMs) -> Result<Vec<Offer>> {
        let sql = format!("SELECT {OFFER} FROM offers WHERE (player0 = ANY($1) OR player1 = ANY($1)) AND expires > $2");
        self.rows(&sql, &[Value::Ids(players.iter().map(|id| id.0).collect()), Time(now).into()], read_offer).await
    }

    /// Removes and returns a match's offer.
    pub async fn take_offer(&mut self, match_id: MatchId) -> Result<Option<Offer>> {
        self.row(&format!("DELETE FROM offers WHERE match_id = $1 RETURNING {OFFER}"), args![match_id], read_offer)
            .await
    }

    pub async fn take_offers_between(&mut self, players: [PlayerId; 2]) -> Result<Vec<Offer>> {
        let sql = format!("DELETE FROM offers WHERE player0 IN ($1, $2) AND player1 IN ($1, $2) RETURNING {OFFER}");
        self.rows(&sql, args![players[0], players[1]], read_offer).await
    }

    pub async fn take_expired_offers(&mut self, now: UnixMs) -> Result<Vec<Offer>> {
        self.rows(&format!("DELETE FROM offers WHERE expires <= $1 RETURNING {OFFER}"), args![Time(now)], read_offer)
            .await
    }
}
