use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use deepsix_rules::Seat;
use uuid::Uuid;

use crate::{
    Connection, Result, Transaction,
    sql::{FromRow, Row, Time, Value, args},
};

/// An offer of a rematch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offer {
    pub match_id: MatchId,
    pub from: PlayerId,
    /// The seat that `from` held.
    pub seat: Seat,
    pub to: PlayerId,
    pub expires: UnixMs,
}

pub(super) const OFFER: &str = "rematch_of, player, seat, opponent, expires";

impl FromRow for Offer {
    fn from_row(row: &Row) -> Result<Offer> {
        Ok(Offer {
            match_id: row.get("rematch_of")?,
            from: row.get("player")?,
            seat: row.get("seat")?,
            to: row.get("opponent")?,
            expires: row.time("expires")?,
        })
    }
}

impl Transaction {
    pub async fn add_offer(&mut self, offer: &Offer, now: UnixMs) -> Result<()> {
        let sql = "INSERT INTO seeks (id, kind, player, opponent, is_activity, created, expires, rematch_of, seat)
            VALUES ($1, 'rematch', $2, $3, FALSE, $4, $5, $6, $7)";
        let args =
            args![Uuid::new_v4(), offer.from, offer.to, Time(now), Time(offer.expires), offer.match_id, offer.seat];
        self.run(sql, args).await.map(drop)
    }
}

impl Connection {
    /// The unexpired offers made by or to any of these players.
    pub async fn offers_of(&mut self, players: &[PlayerId], now: UnixMs) -> Result<Vec<Offer>> {
        let in_list = self.dialect().in_list();
        let sql =
            format!("SELECT {OFFER} FROM seeks WHERE (player {in_list} OR opponent {in_list}) AND kind = 'rematch'");
        // Testing the expiry in SQL would invite a walk of every unexpired seek.
        let offers: Vec<Offer> = self.rows(&sql, &[Value::players(players)]).await?;
        Ok(offers.into_iter().filter(|offer| offer.expires > now).collect())
    }

    /// Removes and returns a match's offer.
    pub async fn take_offer(&mut self, match_id: MatchId) -> Result<Option<Offer>> {
        Ok(self.take_offers_where("rematch_of = $1", args![match_id]).await?.pop())
    }

    /// Removes and returns the offers made by or to the player.
    pub async fn take_offers_of(&mut self, player: PlayerId) -> Result<Vec<Offer>> {
        self.take_offers_where("(player = $1 OR opponent = $1)", args![player]).await
    }

    pub async fn take_offers_between(&mut self, players: [PlayerId; 2]) -> Result<Vec<Offer>> {
        self.take_offers_where("player IN ($1, $2) AND opponent IN ($1, $2)", args![players[0], players[1]]).await
    }

    pub async fn take_expired_offers(&mut self, now: UnixMs) -> Result<Vec<Offer>> {
        self.take_offers_where("expires <= $1", args![Time(now)]).await
    }

    async fn take_offers_where(&mut self, condition: &str, args: &[Value<'_>]) -> Result<Vec<Offer>> {
        self.rows(&format!("DELETE FROM seeks WHERE kind = 'rematch' AND {condition} RETURNING {OFFER}"), args).await
    }
}
