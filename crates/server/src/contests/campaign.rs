use deepsix_protocol::{
    MatchId, Mode, PlayerId,
    http::{Campaign, Stage},
};
use deepsix_referee::Contest;
use deepsix_store::{Entry, Outcome, Replace};
use uuid::Uuid;

use super::{Contests, built_in::stage_id};
use crate::{
    base::{Refusal, Result, limits::Address},
    lobby::against_computer,
};

const PREFIX: &str = "campaign:";

fn contest(stage: u32) -> String {
    format!("{PREFIX}{stage}")
}

impl Contests {
    pub async fn campaign(&self, player: Option<PlayerId>) -> Result<Campaign> {
        let entries = match player {
            Some(player) => self.store.read().await?.entries_of(player, PREFIX).await?,
            None => Vec::new(),
        };
        let won = |number| {
            entries.iter().any(|entry| entry.contest == contest(number) && entry.outcome == Some(Outcome::Won))
        };
        let stages = (1..).zip(&self.modes.stages).map(|(number, stage)| {
            let unlocked = number == 1 || won(number - 1);
            let mut shown = Stage::new(
                number,
                stage.name.clone(),
                stage.lesson.clone(),
                stage.level,
                stage.rules.clone(),
                unlocked,
                won(number),
            );
            shown.id = stage_id(&stage.name, &stage.lesson);
            shown
        });
        Ok(Campaign::new(stages.collect()))
    }

    pub async fn start_stage(&self, player: PlayerId, from: Address, number: u32) -> Result<MatchId> {
        let stages = self.campaign(Some(player)).await?.stages;
        let unknown = Refusal::NoSuchStage { last: stages.len() };
        let stage = stages.into_iter().find(|stage| stage.stage == number).ok_or(unknown)?;
        if !stage.unlocked {
            return Err(Refusal::StageLocked { needs: number - 1 }.into());
        }
        let setup = against_computer(player, stage.level, stage.rules, Mode::Campaign).entered_in(
            Contest::Campaign,
            stage.name,
            stage.id,
        );
        let mut locked = self.lobby.lock_solo(player).await?;
        // Parked attempts keep their slots, so that a win in any of them counts.
        let mut under_way = locked.transaction.entries_of(player, &contest(number)).await?;
        under_way.retain(|entry| entry.outcome.is_none());
        let slot = (0..).map(Uuid::from_u128).find(|&slot| under_way.iter().all(|entry| entry.slot != slot));
        let entry = Entry {
            contest: contest(number),
            player,
            slot: slot.unwrap_or_default(),
            scores: true,
            old_account: false,
            replace: Replace::UnlessWon,
        };
        self.lobby.start_solo(locked, from, setup, Some(entry)).await
    }
}
