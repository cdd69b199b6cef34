use deepsix_bots::arena::TrialError;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The games behind each row of a table. Every row gets the same seeds, so shooters meet the same fleets.
#[derive(Debug, Clone, Copy)]
pub struct Trials {
    pub games: u32,
    pub seed: u32,
}

impl Trials {
    /// The number, from 0, of the game that has this seed.
    pub fn game_of(seed: u64) -> usize {
        seed as u32 as usize
    }

    /// Plays them all, with a progress bar if standard error is a terminal.
    pub fn play<T>(self, label: String, game: impl Fn(u64) -> Result<T, TrialError>) -> anyhow::Result<Vec<T>> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")?;
        let bar = ProgressBar::new(self.games.into()).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.set_message(label.clone());
        let play = |index: u32| {
            let seed = u64::from(self.seed) << 32 | u64::from(index);
            game(seed).map_err(|error| anyhow::anyhow!("{label}, game {}: {error}", index + 1))
        };
        bar.wrap_iter(0..self.games).map(play).collect()
    }
}
