//! One battle between two random shooters. The driver knows both fleets, and checks each answer against them.

use anyhow::{Context, Result, ensure};
use deepsix_rules::{Board, Layout, Preset, Square};
use rand::{Rng, seq::SliceRandom};

use crate::{Action, Player, Received};

/// One side's shots to come, and the enemy's ship squares that it has yet to hit.
struct Shooter {
    shots: Vec<Square>,
    targets: Board,
}

pub(crate) struct Battle<P> {
    pub players: [P; 2],
    shooters: [Shooter; 2],
    /// Who fires next, or `None` once it is over.
    turn: Option<usize>,
}

impl<P: Player> Battle<P> {
    pub async fn start(players: [P; 2], rng: &mut impl Rng) -> Result<Battle<P>> {
        let rules = Preset::Classic.rules();
        let layouts = [Layout::random(&rules, rng)?, Layout::random(&rules, rng)?];
        let shooters = [1, 0].map(|enemy: usize| {
            let mut shots: Vec<Square> = Board::full(rules.grid).squares().collect();
            shots.shuffle(rng);
            Shooter { shots, targets: layouts[enemy].ship_squares() }
        });
        let mut battle = Battle { players, shooters, turn: None };
        for (player, layout) in battle.players.iter_mut().zip(layouts) {
            player.send(Action::Ready(layout)).await?;
        }
        battle.turn = Some(battle.outcome(2).await?.context("the match ended before it started")?);
        Ok(battle)
    }

    pub fn is_over(&self) -> bool {
        self.turn.is_none()
    }

    /// Fires one shot, and waits for its reply and for both sides to see it.
    pub async fn fire(&mut self) -> Result<()> {
        let side = self.turn.context("the battle is over")?;
        let shooter = &mut self.shooters[side];
        let at = shooter.shots.pop().context("every square has been fired at")?;
        let next = if shooter.targets.contains(at) { side } else { 1 - side };
        let mut struck = Board::EMPTY;
        struck.insert(at);
        shooter.targets = shooter.targets - struck;
        let expected = (!shooter.targets.is_empty()).then_some(next);
        self.act(side, Action::Fire(at), expected).await
    }

    pub async fn resign(&mut self) -> Result<()> {
        self.act(self.turn.context("the battle is over")?, Action::Resign, None).await
    }

    /// Reads one message between moves, which keeps pings answered.
    pub async fn idle(&mut self) -> Result<()> {
        let (_, received) = self.receive().await?;
        ensure!(received == Received::Other, "the battle moved on by itself, as when a turn times out");
        Ok(())
    }

    async fn act(&mut self, side: usize, action: Action, expected: Option<usize>) -> Result<()> {
        self.players[side].send(action).await?;
        self.turn = self.outcome(1).await?;
        ensure!(self.turn == expected, "the server's answer to a move is against the rules");
        Ok(())
    }

    /// Waits for the replies and both sides' events, and gives who fires next.
    async fn outcome(&mut self, actions: u8) -> Result<Option<usize>> {
        let mut replies_due = if P::GETS_REPLIES { actions } else { 0 };
        let mut turns = [None; 2];
        while replies_due > 0 || turns.contains(&None) {
            match self.receive().await? {
                (_, Received::Reply) => replies_due = replies_due.checked_sub(1).context("a reply came twice")?,
                (side, Received::Turn { mine }) => turns[side] = Some(Some(if mine { side } else { 1 - side })),
                (side, Received::Over) => turns[side] = Some(None),
                (_, Received::Other) => {}
            }
        }
        ensure!(turns[0] == turns[1], "the two players were told different things");
        Ok(turns[0].flatten())
    }

    async fn receive(&mut self) -> Result<(usize, Received)> {
        let [first, second] = &mut self.players;
        tokio::select! {
            biased;
            received = first.receive() => Ok((0, received?)),
            received = second.receive() => Ok((1, received?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays on a server that gives side 0 every turn, hit or miss.
    struct Favoured {
        mine: bool,
    }

    impl Player for Favoured {
        const GETS_REPLIES: bool = false;

        async fn send(&mut self, _: Action) -> Result<()> {
            Ok(())
        }

        async fn receive(&mut self) -> Result<Received> {
            // Both sides must get a word in.
            if rand::random() {
                tokio::task::yield_now().await;
            }
            Ok(Received::Turn { mine: self.mine })
        }
    }

    #[tokio::test]
    async fn a_server_that_breaks_the_rules_is_caught() {
        let players = [true, false].map(|mine| Favoured { mine });
        let mut battle = Battle::start(players, &mut rand::rng()).await.unwrap();
        let error = loop {
            if let Err(error) = battle.fire().await {
                break error;
            }
        };
        assert_eq!(error.to_string(), "the server's answer to a move is against the rules");
    }
}
