//! Decides from the events and the activity whether a command worked although its reply was lost.

use deepsix_protocol::{AbortCause, Activity, Command, EndReason, ErrorCode, MatchId, Mode, Reply};
use deepsix_rules::Seat;

use super::state::SessionState;
use crate::MatchView;

/// The match whose `seq` the command's reply holds.
pub(super) fn match_of(command: &Command) -> Option<MatchId> {
    match command {
        Command::Ready(ready) => Some(ready.match_id),
        Command::Fire(fire) => Some(fire.match_id),
        Command::Radar(radar) => Some(radar.match_id),
        Command::Resign(resign) => Some(resign.match_id),
        Command::Claim(claim) => Some(claim.match_id),
        Command::TakeSeat(take) => Some(take.match_id),
        Command::Watch(watch) => Some(watch.match_id),
        _ => None,
    }
}

/// Whether a second copy is refused like this once the first has worked.
pub(super) fn may_refuse_a_duplicate(code: ErrorCode) -> bool {
    use ErrorCode::{AlreadySealed, Busy, NotFound, StaleStep, WrongPhase};
    matches!(code, AlreadySealed | Busy | NotFound | StaleStep | WrongPhase)
}

/// The reply that the command would have had, if its effect shows. Commands that are harmless twice have none.
/// `earlier` are matches from before the command, which a restore may bring back to life.
pub(super) fn effect(command: &Command, state: &SessionState, earlier: &[MatchId]) -> Option<Reply> {
    // A challenge of the player's may have been accepted meanwhile, or a tournament may have paired them.
    let came_unasked = |view: &MatchView| matches!(view.mode(), Mode::Challenge | Mode::Tournament);
    let is_new = |id: &MatchId| !earlier.contains(id) && !state.view(*id).is_some_and(came_unasked);
    let new_match = || state.live_match().into_iter().chain(state.last_match).find(is_new);
    let in_match = |seat: Option<Seat>, shows: &dyn Fn(&MatchView, Seat) -> bool| {
        let view = state.view(match_of(command)?)?;
        shows(view, seat.or(view.seat())?).then(|| Reply::with_seq(view.seq()))
    };
    match (command, &state.activity) {
        (Command::Ready(ready), _) => in_match(ready.seat, &|view, seat| view.commitment(seat).is_some()),
        (Command::Fire(fire), _) => in_match(fire.seat, &|view, seat| view.moved_at(seat, fire.step)),
        (Command::Radar(radar), _) => in_match(radar.seat, &|view, seat| view.moved_at(seat, radar.step)),
        (Command::Resign(resign), _) => in_match(resign.seat, &has_resigned),
        (Command::Claim(claim), _) => in_match(claim.seat, &|view, seat| has_won(view, seat, EndReason::Abandoned)),
        (Command::QueueJoin(_), Some(Activity::Queue { .. })) => Some(Reply::default()),
        (Command::QueueJoin(_), _) => new_match().map(|_| Reply::default()),
        (Command::RoomCreate(create), Some(Activity::Room { code, days: None, .. })) if create.days.is_none() => {
            Some(Reply::with_code(code.clone()))
        }
        (Command::BotStart(start), _) if start.parked == Some(true) => None,
        (
            Command::RoomJoin(_)
            | Command::BotStart(_)
            | Command::LocalStart(_)
            | Command::CampaignStart(_)
            | Command::DailyStart(_),
            _,
        ) => new_match().map(Reply::with_match),
        _ => None,
    }
}

fn has_won(view: &MatchView, seat: Seat, reason: EndReason) -> bool {
    view.ending().is_some_and(|ending| (ending.winner, ending.reason) == (Some(seat), reason))
}

fn has_resigned(view: &MatchView, seat: Seat) -> bool {
    has_won(view, seat.other(), EndReason::Resigned)
        || view.ending().is_some_and(|ending| ending.cause == Some(AbortCause::Resigned))
}
