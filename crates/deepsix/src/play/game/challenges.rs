//! Making, hearing of and answering challenges.

use anyhow::{Context, bail, ensure};
use deepsix_protocol::{
    Challenge, ChallengeId, ChallengeOutcome, Days, Player,
    command::{ChallengeAccept, ChallengeCancel, ChallengePlayer},
};
use deepsix_rules::RulesSpec;

use super::Game;
use crate::play::listings;

/// Far more than a server lets stand by default.
const MOST_TOLD: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Received,
    Sent,
}

impl Game {
    pub(super) async fn challenge(
        &mut self,
        name: &str,
        rules: Option<RulesSpec>,
        days: Option<Days>,
    ) -> anyhow::Result<()> {
        let mut ask = ChallengePlayer::new(self.look_up(name).await?.id);
        (ask.rules, ask.days) = (rules, days);
        if days.is_some() {
            self.check_can_return()?;
        } else {
            self.make_way().await?;
        }
        let made = self.send(ask).await?.challenge;
        self.asked.extend(made.filter(|id| days.is_none() && !self.asked.contains(id)));
        if made.is_some_and(|id| self.told_challenges.contains_key(&id)) {
            self.say("That challenge stands already.")?;
        }
        Ok(())
    }

    pub(super) fn list_challenges(&mut self) -> anyhow::Result<()> {
        self.listed_challenges = self.session.challenges().iter().map(|challenge| challenge.id).collect();
        self.say(&listings::challenges(self.session.challenges(), self.session.player().id))
    }

    pub(super) async fn accept(&mut self, which: Option<&str>) -> anyhow::Result<()> {
        let challenge = self.choose(Way::Received, which)?;
        if challenge.days.is_none() {
            self.make_way().await?;
        }
        let reply = self.send(ChallengeAccept::new(challenge.id)).await?;
        self.enter(reply.match_id)
    }

    pub(super) async fn decline(&mut self, which: Option<&str>) -> anyhow::Result<()> {
        let id = self.choose(Way::Received, which)?.id;
        self.send(ChallengeCancel::new(id)).await.map(drop)
    }

    pub(super) async fn withdraw(&mut self, which: Option<&str>) -> anyhow::Result<()> {
        let id = self.choose(Way::Sent, which)?.id;
        self.send(ChallengeCancel::new(id)).await?;
        self.asked.retain(|&asked| asked != id);
        Ok(())
    }

    /// The one challenge that a name, a number from `challenges`, or nothing at all can mean.
    fn choose(&self, way: Way, which: Option<&str>) -> anyhow::Result<Challenge> {
        let number = which.and_then(|which| which.parse::<usize>().ok()?.checked_sub(1));
        let numbered = number.and_then(|index| self.listed_challenges.get(index));
        let mut meant = self.session.challenges().iter().filter(|challenge| {
            let (its_way, other) = self.sides(challenge);
            let is_named = which.is_none_or(|name| name.to_lowercase() == other.name.to_lowercase());
            its_way == way && numbered.map_or(is_named, |&id| id == challenge.id)
        });
        let first = meant.next().context("there is no such challenge: `challenges` lists them")?;
        ensure!(meant.next().is_none(), "there are several: add a name, or a number from `challenges`");
        Ok(first.clone())
    }

    /// Which way a challenge goes, and who the other player is.
    fn sides<'a>(&self, challenge: &'a Challenge) -> (Way, &'a Player) {
        if challenge.to.id == self.session.player().id {
            (Way::Received, &challenge.from)
        } else {
            (Way::Sent, &challenge.to)
        }
    }

    pub(super) fn show_challenge(&mut self, challenge: Challenge) -> anyhow::Result<()> {
        let (way, other) = self.sides(&challenge);
        let (other, terms) = (listings::name(other), listings::terms(&challenge.rules, challenge.days));
        let text = match (way, challenge.days) {
            (Way::Received, _) => format!("{other} challenges you: {terms}. Type `accept` or `decline`."),
            (Way::Sent, None) => format!("You challenge {other}: {terms}. Waiting for an answer."),
            (Way::Sent, Some(_)) => format!("You challenge {other}: {terms}. It stands for a week, also if you quit."),
        };
        if way == Way::Received && self.has_arrived {
            self.terminal.ring()?;
        }
        if self.told_challenges.len() < MOST_TOLD {
            self.told_challenges.insert(challenge.id, challenge);
        }
        self.say(&text)
    }

    pub(super) fn show_closed(&mut self, id: ChallengeId, outcome: Option<ChallengeOutcome>) -> anyhow::Result<()> {
        let was_awaited = self.asked.contains(&id);
        self.asked.retain(|&asked| asked != id);
        let Some(challenge) = self.told_challenges.remove(&id) else { return Ok(()) };
        let (way, other) = self.sides(&challenge);
        let other = listings::name(other);
        let text = match (way, outcome) {
            (Way::Received, Some(ChallengeOutcome::Accepted)) => return Ok(()),
            (Way::Sent, Some(ChallengeOutcome::Accepted)) => format!("{other} has accepted your challenge."),
            (Way::Received, Some(ChallengeOutcome::Declined)) => format!("You decline {other}'s challenge."),
            (Way::Sent, Some(ChallengeOutcome::Declined)) => format!("{other} has declined your challenge."),
            (Way::Received, Some(ChallengeOutcome::Withdrawn)) => format!("{other} has withdrawn the challenge."),
            (Way::Sent, Some(ChallengeOutcome::Withdrawn)) => format!("Your challenge to {other} is withdrawn."),
            (Way::Sent, Some(ChallengeOutcome::Expired)) => format!("{other} has not answered your challenge."),
            (Way::Received, _) => format!("{other}'s challenge no longer stands."),
            (Way::Sent, _) => format!("Your challenge to {other} no longer stands."),
        };
        // The rest of a script was meant for the battle.
        let is_playing = self.session.activity().is_some() || outcome == Some(ChallengeOutcome::Accepted);
        if was_awaited && !is_playing && !self.awaits_opponent() && !self.terminal.is_interactive {
            bail!(text);
        }
        self.say(&text)
    }
}
