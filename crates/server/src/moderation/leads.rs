//! Players whose rated wins look fed. These are leads for a person to follow, and nothing acts on them.

use deepsix_protocol::{
    BoostingSign as Sign,
    http::{BoostingLead, BoostingLeads},
};
use deepsix_store::{Evidence, Feeding};

use super::{Moderation, Result};
use crate::base::settings::Period;

const CANDIDATES: u32 = 10_000;
/// Chance seldom puts an honest player this many standard deviations above the usual.
const DEVIATIONS: f64 = 3.5;
/// Generous guesses at an honest player's shares.
const USUAL_SHARE_UNFOUGHT: f64 = 0.1;
const USUAL_SHARE_OF_FEEDERS: f64 = 0.2;

pub struct Lead {
    pub feeding: Feeding,
    pub signs: Vec<Sign>,
}

impl Moderation {
    pub const MOST_LEADS: u32 = 50;
    pub const LEAST_CASES: u32 = 5;

    /// [`boosting`](Self::boosting) over the last 30 days and [`peeking`](Self::peeking), as the console shows them.
    pub async fn leads(&self) -> Result<BoostingLeads> {
        let month = Period(std::time::Duration::from_secs(30 * 86_400));
        let leads = self.boosting(Self::LEAST_CASES, month, Self::MOST_LEADS).await?;
        let shown = |Lead { feeding, signs }| {
            let mut lead = BoostingLead::new(feeding.winner, feeding.loser, signs, feeding.meetings, feeding.score);
            lead.wins = feeding.evidence.wins;
            lead.unfought_wins = feeding.evidence.unfought_wins;
            lead.new_account_wins = feeding.evidence.new_account_wins;
            lead.new_accounts = feeding.evidence.new_accounts;
            lead.own_address_wins = feeding.evidence.own_address_wins;
            lead
        };
        let mut leads = BoostingLeads::new(leads.into_iter().map(shown).collect());
        leads.peeking = self.peeking(Self::MOST_LEADS).await?;
        Ok(leads)
    }

    /// A sign takes at least `least` meetings, wins or accounts.
    pub async fn boosting(&self, least: u32, within: Period, limit: u32) -> Result<Vec<Lead>> {
        let since = self.clock.now() - within.milliseconds();
        let feedings = self.read().await?.feedings(since, least, CANDIDATES.max(limit)).await?;
        let leads = feedings.into_iter().map(|feeding| Lead { signs: signs(&feeding, least), feeding });
        Ok(leads.filter(|lead| !lead.signs.is_empty()).take(limit as usize).collect())
    }
}

fn signs(feeding: &Feeding, least: u32) -> Vec<Sign> {
    let Evidence { wins, unfought_wins, new_account_wins, new_accounts, own_address_matches, own_address_wins } =
        feeding.evidence;
    // A pair stays until both are dealt with. A player's own signs go on one row, until they are banned.
    let is_pair_open = !feeding.winner_banned || !(feeding.loser_banned || feeding.loser.is_empty());
    let is_own_row = feeding.is_chief_loser && !feeding.winner_banned;
    let shows = |cases: u32, count, out_of, usual_share| {
        is_own_row && cases >= least && is_beyond_chance(count, out_of, usual_share)
    };
    let signs = [
        (Sign::OneSided, feeding.is_one_sided && is_pair_open),
        (Sign::NewAccounts, shows(new_accounts, new_account_wins, wins, USUAL_SHARE_OF_FEEDERS)),
        (Sign::OwnAddress, shows(own_address_wins, own_address_wins, own_address_matches, USUAL_SHARE_OF_FEEDERS)),
        (Sign::Unfought, shows(unfought_wins, unfought_wins, wins, USUAL_SHARE_UNFOUGHT)),
    ];
    signs.into_iter().filter_map(|(sign, holds)| holds.then_some(sign)).collect()
}

/// By the normal approximation to the binomial.
fn is_beyond_chance(count: u32, out_of: u32, usual_share: f64) -> bool {
    let expected = f64::from(out_of) * usual_share;
    f64::from(count) > expected + DEVIATIONS * (expected * (1.0 - usual_share)).sqrt()
}
