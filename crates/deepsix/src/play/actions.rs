//! Turns a player's input into a command, or into a change to the fleet that is being placed.

use anyhow::{Context, bail, ensure};
use deepsix_client::{MatchView, Owed};
use deepsix_protocol::{
    Command,
    command::{Claim, Fire, Radar, Ready, Rematch, Resign, Say},
};
use deepsix_rules::{Layout, Rules, Ship, Shot};
use rand::seq::IteratorRandom;

use super::input::Input;

pub enum Action {
    Send(Command),
    Arrange(Layout),
    Redraw,
}

pub fn interpret(input: Input, view: &MatchView, draft: Option<&Layout>) -> anyhow::Result<Action> {
    let id = view.id();
    Ok(Action::Send(match (input, view.owed(), draft) {
        (Input::Say(phrase), ..) => Say::new(id, phrase).into(),
        (Input::Claim, ..) => Claim::new(id).into(),
        (Input::Resign, ..) => Resign::new(id).into(),
        (Input::Rematch, ..) => Rematch::new(id).into(),
        (Input::Enter, Some(Owed::Layout { .. }), _) => {
            let mut ready = Ready::new(id);
            ready.layout = draft.cloned();
            ready.into()
        }
        (Input::Enter, ..) => return Ok(Action::Redraw),
        (input, Some(Owed::Layout { .. }), Some(draft)) => {
            return Ok(Action::Arrange(arrange(input, draft.clone(), view.rules())?));
        }
        (Input::Radar(at), Some(Owed::Shots { step, .. }), _) => Radar::new(id, step, at).into(),
        (Input::Random, Some(Owed::Shots { step, count, open, .. }), _) => {
            Fire::new(id, step, open.squares().map(Shot::cannon).sample(&mut rand::rng(), count)).into()
        }
        (Input::Fire(shots), Some(Owed::Shots { step, count, .. }), _) => {
            ensure!(shots.len() == count, "name {}, not {}", counted(count, "square"), shots.len());
            Fire::new(id, step, shots).into()
        }
        (Input::Fire(_) | Input::Radar(_) | Input::Random, ..) if view.ending().is_none() => {
            bail!("it is not your turn")
        }
        _ => bail!("that can't be done now: `help` says what can"),
    }))
}

fn arrange(input: Input, mut layout: Layout, rules: &Rules) -> anyhow::Result<Layout> {
    match input {
        Input::Shuffle | Input::Random => layout = Layout::random(rules, &mut rand::rng())?,
        Input::Mine(at) => layout.mine = Some(at),
        Input::Battery(row) => layout.aa = Some(row),
        Input::Place(places) => {
            let fleet = &rules.fleet;
            ensure!(places.len() == fleet.len(), "place all {} at once: {fleet:?}", counted(fleet.len(), "ship"));
            layout.ships = places.into_iter().zip(fleet).map(|((at, dir), &len)| Ship { at, len, dir }).collect();
            layout.mine = layout.mine.filter(|&mine| !layout.ship_squares().contains(mine));
        }
        _ => bail!("the battle has not started: press Enter to seal your fleet"),
    }
    layout.validate(rules).context("the fleet stays as it was")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
