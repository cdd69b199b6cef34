//! An arena's pairing and points, and a knockout's bracket. A [`Referee`](crate::Referee) knows nothing of them.

pub mod arena;
pub mod bracket;
mod score;
mod tie;

use deepsix_protocol::AbortCause;
use deepsix_rules::Seat;
pub use score::Score;
pub use tie::Tie;

use crate::record::Ending;

/// How a tournament's match went for one of its players.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameResult {
    Won,
    Lost,
    Drawn,
    /// They were not ready, or resigned before the start.
    Forfeited,
    /// Only the opponent forfeited.
    StoodUp,
    /// It was aborted, by no fault of either's that can be told.
    Void,
}

impl GameResult {
    pub const ALL: [GameResult; 6] = [Self::Won, Self::Lost, Self::Drawn, Self::Forfeited, Self::StoodUp, Self::Void];

    /// By seat.
    pub fn of(ending: &Ending) -> [GameResult; 2] {
        let is_forfeit = matches!(ending.cause, Some(AbortCause::NotReady | AbortCause::Resigned));
        Seat::BOTH.map(|seat| match ending.winner {
            Some(winner) if winner == seat => Self::Won,
            Some(_) => Self::Lost,
            None if !ending.is_aborted() => Self::Drawn,
            None if is_forfeit && ending.blamed[seat] => Self::Forfeited,
            None if is_forfeit && ending.blamed[seat.other()] => Self::StoodUp,
            None => Self::Void,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Drawn => "drawn",
            Self::Forfeited => "forfeited",
            Self::StoodUp => "stood_up",
            Self::Void => "void",
        }
    }

    pub fn from_name(name: &str) -> Option<GameResult> {
        Self::ALL.into_iter().find(|known| known.name() == name)
    }

    /// Whether the battle was fought to a result.
    pub fn is_played(self) -> bool {
        matches!(self, Self::Won | Self::Lost | Self::Drawn)
    }
}
