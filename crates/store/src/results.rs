//! Ending a match: its archive, and all that its result changes for its players.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use deepsix_referee::{
    ratings::{StoredRating, settled_until},
    time::{DAY, MINUTE},
    tournament::GameResult,
};

use crate::{
    Ownership, PlayerState, Result, Transaction,
    matches::concatenate,
    seasons::keep_for_ended_season,
    sql::{Time, Write, args},
};

/// From the end of a player's tournament battle until a match that it parked can be claimed.
pub const EXCUSED_FOR_MS: i64 = 10 * MINUTE;

pub struct MatchResult<'a> {
    pub id: MatchId,
    pub ended: UnixMs,
    /// The records between the first and the last.
    pub middle: &'a [u8],
    /// The last record, which is number `seq`.
    pub tail: &'a [u8],
    pub seq: u32,
    pub public: bool,
    pub rating_pool: Option<&'a str>,
    pub settles_entries: bool,
    pub adds_to_standings: bool,
    pub queues_for_review: bool,
    /// By seat, if it may be a tournament's.
    pub game_results: Option<[GameResult; 2]>,
    /// Its entries are settled, but are in no standings.
    pub sets_no_record: bool,
    /// The loser gave up before the battle was under way.
    pub unfought: bool,
    /// Both players queued from one address.
    pub same_address: bool,
}

pub struct PlayerResult<'a> {
    /// Locked.
    pub state: &'a mut PlayerState,
    /// `None` for the computer.
    pub opponent: Option<PlayerId>,
    pub outcome: Outcome,
    pub shots: u32,
    /// After a rated result.
    pub rating: Option<StoredRating>,
    /// They caused an abort or walked out, where that counts against them.
    pub left_early: bool,
    /// Nothing was heard from them since the match began.
    pub was_silent: bool,
    /// The opponent had played only a few rated matches in the pool.
    pub against_new: bool,
    pub fought_the_computer: bool,
}

/// How a match went for one player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Lost,
    Drawn,
    Aborted,
}

impl Outcome {
    fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Drawn => "drawn",
            Self::Aborted => "aborted",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Outcome> {
        [Self::Won, Self::Lost, Self::Drawn, Self::Aborted].into_iter().find(|known| known.name() == name)
    }

    fn score(self) -> f64 {
        match self {
            Self::Won => 1.0,
            Self::Drawn => 0.5,
            Self::Lost | Self::Aborted => 0.0,
        }
    }
}

impl Transaction {
    /// Removes a match's live rows, and returns its records after the first. `None` if the ownership has been lost.
    pub async fn take_live_records(&mut self, ownership: &Ownership) -> Result<Option<Vec<u8>>> {
        let Ownership { match_id, fence, seq, .. } = *ownership;
        let sql = "DELETE FROM live_matches WHERE id = $1 AND fence = $2 AND seq = $3 RETURNING recent";
        let Some(recent) = self.column::<Vec<u8>>("recent", sql, args![match_id, fence, seq]).await?.pop() else {
            return Ok(None);
        };
        let sql = "DELETE FROM events WHERE match_id = $1 RETURNING seq, records";
        let mut records = concatenate(self.rows(sql, args![match_id]).await?);
        records.extend(recent);
        Ok(Some(records))
    }

    /// Archives a match whose live rows have been taken, and frees the players whose activity it was.
    pub async fn add_result(&mut self, result: &MatchResult<'_>, players: Vec<PlayerResult<'_>>) -> Result<()> {
        let sql = "UPDATE matches SET ended = $2, last_seq = $3, log = $4, tail = $5 WHERE id = $1";
        let args = args![result.id, Time(result.ended), result.seq, result.middle, result.tail];
        let mut writes = vec![Write::to("matches", sql, args)];
        if let Some([zero, one]) = result.game_results {
            let sql = "UPDATE tournament_games SET result0 = $2, result1 = $3, ended = $4 WHERE match_id = $1";
            writes.push(Write::to(
                "tournament_games",
                sql,
                args![result.id, zero.name(), one.name(), Time(result.ended)],
            ));
        }
        if result.queues_for_review {
            let sql = "INSERT INTO review_queue (match_id, ended, due) VALUES ($1, $2, $2)";
            writes.push(Write::to("review_queue", sql, args![result.id, Time(result.ended)]));
        }
        for player in players {
            let id = player.state.player.id;
            writes.extend(writes_for(result, player).into_iter().map(|write| write.of(id)));
        }
        self.run_batch(&writes).await
    }
}

fn writes_for<'a>(result: &MatchResult<'a>, own: PlayerResult<'_>) -> Vec<Write<'a>> {
    let player = own.state.player.id;
    let ended = Time(result.ended);
    let rating = own.rating.map(|after| after.rating);
    let score = own.rating.map(|_| own.outcome.score());
    let [unfought, same_address, against_new] =
        [result.unfought, result.same_address, own.against_new].map(|sign| own.rating.map(|_| sign));
    let origin = own.state.origin;
    let parked = own.state.current_match() != Some(result.id);
    let mut writes = vec![
        Write::to(
            "participants",
            "DELETE FROM participants WHERE player = $1 AND match_id = $2",
            args![player, result.id],
        ),
        Write::to(
            "history",
            "INSERT INTO history (player, ended, match_id, opponent, ruleset, rating, score, public, unfought, same_address, against_new, parked)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
            args![player, ended, result.id, own.opponent, result.rating_pool, rating, score, result.public, unfought, same_address, against_new, parked],
        ),
    ];
    own.state.last_parked_match = parked.then_some(result.id);
    if parked {
        own.state.parked = own.state.parked.saturating_sub(1);
        writes.push(own.state.save());
    } else {
        own.state.last_match = Some(result.id);
        own.state.last_opponent = own.opponent;
        writes.push(own.state.change_activity(None));
    }
    if let Some((pool, after)) = result.rating_pool.zip(own.rating) {
        writes.push(keep_for_ended_season(player, result.ended));
        writes.push(save_rating(player, pool, after, own.outcome));
    }
    if own.left_early {
        // Silence spares a player once a day.
        let sql = "INSERT INTO aborts (player, match_id, origin, walked_out, ended, spared)
            VALUES ($1, $2, $3, $4, $5, $6 AND NOT EXISTS (SELECT 1 FROM aborts WHERE player = $1 AND spared AND ended > $7))";
        let walked_out = own.outcome == Outcome::Lost;
        let args = args![player, result.id, origin, walked_out, ended, own.was_silent, Time(result.ended - DAY)];
        writes.push(Write::to("aborts", sql, args));
    }
    if result.adds_to_standings {
        writes.push(add_to_standings(player, result.id, own.outcome));
    }
    if result.settles_entries {
        let sql = "UPDATE entries SET result = $3, shots = $4, ended = $5, scores = scores AND NOT $6
            WHERE match_id = $2 AND result IS NULL AND player = $1";
        let args = args![player, result.id, own.outcome.name(), own.shots, ended, result.sets_no_record];
        writes.push(Write::to("entries", sql, args));
    }
    if result.game_results.is_some() && own.state.parked > 0 {
        let sql = "UPDATE participants SET excused_until = $2 WHERE player = $1 AND excused_until > $2";
        writes.push(Write::to("participants", sql, args![player, Time(result.ended + EXCUSED_FOR_MS)]));
    }
    if own.fought_the_computer {
        let sql = "UPDATE player_states SET computer_battles = computer_battles + 1 WHERE player = $1";
        writes.push(Write::to("player_states", sql, args![player]));
    }
    writes
}

/// It must come before the write that settles the entry.
fn add_to_standings(player: PlayerId, match_id: MatchId, outcome: Outcome) -> Write<'static> {
    let points = i64::from(outcome == Outcome::Won);
    Write::to(
        "standings",
        "INSERT INTO standings (contest, player, points, games, sort_key)
        SELECT contest, player, $3, 1, $4 FROM entries WHERE match_id = $2 AND result IS NULL AND player = $1 AND scores
        ON CONFLICT (player, contest)
        DO UPDATE SET points = standings.points + $3, games = standings.games + 1, sort_key = standings.sort_key + $4",
        args![player, match_id, points, sort_key_of_game(points)],
    )
}

/// What a game adds to a standing's `sort_key`.
pub(crate) fn sort_key_of_game(points: i64) -> i64 {
    1 - (points << 32)
}

fn save_rating(player: PlayerId, pool: &str, after: StoredRating, outcome: Outcome) -> Write<'_> {
    let StoredRating { rating, deviation, volatility, games, updated } = after;
    let settled_until = settled_until(&after).map(Time);
    let board = if settled_until.is_some() { "established" } else { "provisional" };
    let [wins, draws] = [Outcome::Won, Outcome::Drawn].map(|counted| u32::from(outcome == counted));
    Write::to(
        "ratings",
        "INSERT INTO ratings (player, ruleset, rating, deviation, volatility, games, updated, settled_until, board, wins, draws, bot, listed)
        SELECT id, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, bot, NOT banned FROM players WHERE id = $1
        ON CONFLICT (player, ruleset)
        DO UPDATE SET rating = $3, deviation = $4, volatility = $5, games = $6, updated = $7, settled_until = $8, board = $9,
            wins = ratings.wins + $10, draws = ratings.draws + $11",
        args![player, pool, rating, deviation, volatility, games, Time(updated), settled_until, board, wins, draws],
    )
}
