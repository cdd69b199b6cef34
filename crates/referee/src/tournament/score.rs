use super::GameResult;

const WIN_POINTS: u32 = 2;
const DRAW_POINTS: u32 = 1;
const WINS_TO_DOUBLE: u32 = 2;

/// What an entrant's results add up to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Score {
    pub points: u32,
    pub games: u32,
    /// Straight wins.
    pub streak: u32,
}

impl Score {
    /// The score in an arena after one more result.
    #[must_use]
    pub fn after(self, result: GameResult) -> Score {
        let factor = if self.streak >= WINS_TO_DOUBLE { 2 } else { 1 };
        let played = |points, streak| Score { points: self.points + factor * points, games: self.games + 1, streak };
        match result {
            GameResult::Won => played(WIN_POINTS, self.streak + 1),
            GameResult::Drawn => played(DRAW_POINTS, 0),
            GameResult::Lost => played(0, 0),
            GameResult::Forfeited => Score { streak: 0, ..self },
            GameResult::StoodUp | GameResult::Void => self,
        }
    }

    /// One rising number that gives most points, and then fewest games.
    pub fn sort_key(self) -> i64 {
        i64::from(self.games) - (i64::from(self.points) << 32)
    }
}
