//! Shows what the session reports.

use anyhow::bail;
use deepsix_client::Update;
use deepsix_protocol::{Activity, ErrorCode, Event, EventKind, MatchId, ServerMessage};
use deepsix_rules::Seat;

use super::Game;
use crate::play::{narrate, terminal::printable};

const REWOUND: &str = "The server has lost the latest moves, so the match goes on from what it has.";
const GONE: &str = "The server has lost this match.";

impl Game {
    pub(super) fn show(&mut self, update: Update) -> anyhow::Result<()> {
        match update {
            Update::Pushed(push) => self.show_push(push),
            Update::Disconnected { cause, .. } if !self.disconnected => {
                self.disconnected = true;
                self.say(&format!("Reconnecting: {}.", printable(&cause.to_string())))
            }
            Update::Reconnected => {
                self.disconnected = false;
                self.say("Connected again.")
            }
            Update::Rewound { match_id, gone, .. } => self.show_rewind(match_id, gone),
            Update::EntryClosed { tournament, .. } => self.show_closed_entry(&tournament),
            // A match that is not found has been reported as rewound.
            Update::NotRestored(fault) if fault.code != ErrorCode::NotFound => bail!(fault.message),
            _ => Ok(()),
        }
    }

    fn show_push(&mut self, push: ServerMessage) -> anyhow::Result<()> {
        let name = |id, seat: Seat| self.session.view(id).map_or("Someone".into(), |view| narrate::name_of(view, seat));
        let text = match push {
            ServerMessage::Events { match_id, events, .. } => return self.show_events(match_id, &events),
            ServerMessage::Activity { activity: Some(activity), .. } => return self.show_activity(&activity),
            ServerMessage::Challenged { challenge, .. } | ServerMessage::ChallengeSent { challenge, .. } => {
                return self.show_challenge(*challenge);
            }
            ServerMessage::ChallengeClosed { challenge, outcome, .. } => return self.show_closed(challenge, outcome),
            ServerMessage::Said { match_id, seat, phrase, .. } => {
                format!("{}: \"{}\"", name(match_id, seat), phrase.name().replace('_', " "))
            }
            ServerMessage::RematchOffered { match_id, seat, .. } => {
                format!("{} offered a rematch.", name(match_id, seat))
            }
            ServerMessage::RematchWithdrawn { .. } => "The rematch is off.".into(),
            ServerMessage::Refunded { ruleset, points, rating, time, .. } => {
                let text = format!(
                    "You lost to a cheat, and have got {points:.0} points back. Your {ruleset} rating became {rating:.0}."
                );
                return self.show_notice(time, &text);
            }
            ServerMessage::Warned { reason, time, .. } => {
                return self.show_notice(time, &format!("A moderator warns you: {reason}"));
            }
            ServerMessage::Renamed { name, reason, time, .. } => return self.show_new_name(time, &name, reason),
            ServerMessage::Site { announcement, paused, .. } => return self.show_site(announcement, paused),
            ServerMessage::Tournament { tournament, status, .. } => return self.show_entry(&tournament, status),
            _ => return Ok(()),
        };
        self.say(&text)
    }

    pub(super) fn show_activity(&mut self, activity: &Activity) -> anyhow::Result<()> {
        let text = match activity {
            Activity::Queue { ruleset, rulesets, or_casual, .. } => {
                let names = if rulesets.is_empty() { ruleset.clone() } else { rulesets.join(" or ") };
                let fallback = if *or_casual == Some(true) { ", unrated too after 20 seconds" } else { "" };
                format!("Waiting for an opponent in {names}{fallback}.")
            }
            Activity::Room { code, days: None, .. } => {
                format!("Your room's code is {code}. Waiting for someone to join.")
            }
            // The session is ahead of its updates, and may know that this is past.
            Activity::Match { match_id, .. } if !self.has_ended(*match_id) && !self.session.is_parked(*match_id) => {
                return self.take_to(*match_id);
            }
            _ => return Ok(()),
        };
        self.is_seeking = true;
        self.say(&printable(&text))?;
        if self.terminal.is_interactive && self.live_on_screen().is_none() && matches!(activity, Activity::Queue { .. })
        {
            self.say("Type `computer` to play meanwhile.")?;
        }
        Ok(())
    }

    fn show_events(&mut self, id: MatchId, events: &[Event]) -> anyhow::Result<()> {
        if self.is_shown(id) {
            return events.iter().try_for_each(|event| self.narrate(id, event));
        }
        let Some((view, _)) = self.own_view(id) else { return Ok(()) };
        let is_new = events.iter().any(|event| matches!(event.kind, EventKind::Created { .. }));
        let takes_the_screen = match (self.session.is_parked(id), view.ending()) {
            (false, None) => true,
            // It came and went while the connection was broken.
            (false, Some(_)) => {
                self.finished != Some(id) && (self.awaits_opponent() || self.live_on_screen().is_none())
            }
            (true, None) => self.has_arrived && view.days().is_some() && self.live_on_screen().is_none(),
            (true, Some(_)) => false,
        };
        if is_new && takes_the_screen { self.take_to(id) } else { self.mention_events(id, events) }
    }

    fn show_rewind(&mut self, id: MatchId, gone: bool) -> anyhow::Result<()> {
        let Some(screen) = self.screen.as_mut().filter(|screen| screen.id == id) else {
            let lost = if gone { "another of your battles" } else { "the latest moves of another of your battles" };
            return self.say(&format!("The server has lost {lost}."));
        };
        if !gone {
            (screen.is_reloading, screen.narrated_seq) = (true, 0);
            return self.say(REWOUND);
        }
        self.screen = None;
        // The player may be back in the room that the match came from, or have other battles.
        if self.session.activity().is_none() && self.session.parked().next().is_none() {
            bail!(GONE);
        }
        self.say(GONE)?;
        self.mention_battles()
    }
}
