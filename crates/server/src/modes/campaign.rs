use std::sync::Arc;

use deepsix_protocol::{
    ErrorCode, Fault, MatchId, Mode, PlayerId,
    http::{Campaign, Stage},
};
use deepsix_store::{Entry, EntryResult, Replace};

use crate::{Result, lobby::solo, node::Node};

const PREFIX: &str = "campaign:";

pub async fn progress(node: &Node, player: Option<PlayerId>) -> Result<Campaign> {
    let entries = match player {
        Some(player) => node.store.read().await?.entries_of(player, PREFIX).await?,
        None => Vec::new(),
    };
    let won =
        |number| entries.iter().any(|entry| entry.contest == contest(number) && entry.result == Some(EntryResult::Won));
    let stages = (1..).zip(&node.app.modes.stages).map(|(number, stage)| {
        let unlocked = number == 1 || won(number - 1);
        Stage::new(
            number,
            stage.name.clone(),
            stage.lesson.clone(),
            stage.level,
            stage.rules.clone(),
            unlocked,
            won(number),
        )
    });
    Ok(Campaign::new(stages.collect()))
}

pub async fn start(node: &Arc<Node>, player: PlayerId, number: u32) -> Result<MatchId> {
    let stages = progress(node, Some(player)).await?.stages;
    let unknown = Fault::new(ErrorCode::NotFound, format!("the campaign has stages 1 to {}", stages.len()));
    let stage = stages.into_iter().find(|stage| stage.stage == number).ok_or(unknown)?;
    if !stage.unlocked {
        return Err(Fault::new(ErrorCode::Locked, format!("win stage {} first", number - 1)));
    }
    let mut opening = solo::against_computer(player, stage.level, stage.rules, Mode::Campaign);
    opening.title = Some(stage.name);
    let entry = Entry { contest: contest(number), player, against: None, scores: true, replace: Replace::UnlessWon };
    Ok(solo::start(node, player, opening, Some(entry)).await?.id)
}

fn contest(stage: u32) -> String {
    format!("{PREFIX}{stage}")
}
