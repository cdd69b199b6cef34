//! The player's several battles: their list, news of those that are not shown, and moving between them.

use anyhow::Context;
use deepsix_protocol::{
    Activity, Event, EventKind, MatchId,
    command::{Park, Watch},
};

use super::{Game, screen::check_seals};
use crate::{
    play::{actions::counted, listings, narrate},
    review_text,
};

impl Game {
    pub(super) async fn list_battles(&mut self) -> anyhow::Result<()> {
        let own = self.api.own_matches().await?;
        self.listed_battles = own.matches.iter().map(|own| own.summary.id).collect();
        self.say(&listings::battles(&own, self.session.player().id))
    }

    /// With no number, the battle that has waited longest for the player.
    pub(super) async fn go_on_with(&mut self, number: Option<usize>) -> anyhow::Result<()> {
        self.check_off_the_clock()?;
        // The order changes with every move, so a number keeps the meaning that it was shown with.
        let battles = match number {
            Some(_) if !self.listed_battles.is_empty() => self.listed_battles.clone(),
            _ => self.api.own_matches().await?.matches.iter().map(|own| own.summary.id).collect(),
        };
        let id = match number {
            Some(number) => number.checked_sub(1).and_then(|index| battles.get(index)),
            None => battles.iter().find(|&&id| !self.is_shown(id)),
        };
        let id = *id.context("you have no such battle: `battles` lists them")?;
        if self.session.view(id).is_none() {
            self.send(Watch::new(id)).await?;
        }
        self.open(id)
    }

    pub(super) async fn park(&mut self) -> anyhow::Result<()> {
        let id = self.live_on_screen().context("there is no battle to set aside")?;
        self.send(Park::new(id)).await?;
        self.screen = None;
        self.say("The battle is set aside, and goes on. `battles` lists it.")
    }

    /// Of the battle that has just ended, or else of the player's last.
    pub(super) async fn review(&mut self) -> anyhow::Result<()> {
        let id = match self.finished {
            Some(id) => id,
            None => self.api.me().await?.last_match.context("you have no ended battle to review")?,
        };
        let (analysis, replay) = (self.api.analysis(id).await?, self.api.replay(id).await?);
        self.say(&review_text::outline(&analysis, &replay.summary))
    }

    /// Parks an untimed battle with the computer, which should never keep a player from a person.
    pub(super) async fn make_way(&mut self) -> anyhow::Result<()> {
        let Some(id) = self.session.activity().and_then(Activity::match_id) else { return Ok(()) };
        let can_wait = self.own_view(id).is_some_and(|(view, seat)| {
            view.player(seat.other()).level.is_some() && view.rules().timer.is_none() && view.ending().is_none()
        });
        if can_wait {
            self.send(Park::new(id)).await?;
        }
        Ok(())
    }

    /// Reminds the player of the battles that are not on the screen.
    pub(super) fn mention_battles(&mut self) -> anyhow::Result<()> {
        let others: Vec<_> = self.session.parked().filter(|view| !self.is_shown(view.id())).collect();
        if others.is_empty() {
            return Ok(());
        }
        let waiting = others.iter().filter(|view| view.owed().is_some()).count();
        let count = counted(others.len(), "battle");
        self.say(&format!("You have {count} set aside, and it is your move in {waiting}. `battles` lists them."))
    }

    /// Says in a line what the player needs to know of a battle that is not on the screen.
    pub(super) fn mention_events(&mut self, id: MatchId, events: &[Event]) -> anyhow::Result<()> {
        let Some((view, seat)) = self.own_view(id).filter(|_| self.has_arrived && self.finished != Some(id)) else {
            return Ok(());
        };
        let Some(last) = events.last().filter(|last| last.seq == view.seq()) else { return Ok(()) };
        let opponent = narrate::name_of(view, seat.other());
        let is_person = view.player(seat.other()).level.is_none();
        let text = match (view.ending(), &last.kind) {
            (Some(ending), _) => {
                check_seals(view)?;
                format!("Your battle with {opponent} has ended. {}", narrate::result(ending, seat))
            }
            (None, EventKind::Created { .. }) if is_person => {
                format!("A battle with {opponent} has begun. `battles` lists it.")
            }
            (None, EventKind::Started { .. } | EventKind::Fired { .. }) if is_person && view.owed().is_some() => {
                format!("It is your move against {opponent}. `battles` lists it.")
            }
            _ => return Ok(()),
        };
        self.say(&text)
    }
}
