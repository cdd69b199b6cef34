//! What moderators and operators can ask about players and matches.

use deepsix_protocol::{
    MatchId, Player, PlayerId, Role, UnixMs,
    http::{History, LiveMatches, ModeratedPlayer, ModeratedPlayers, OnlinePlayers, PlayerRecord, Shooting},
};
use deepsix_referee::ratings::shown;
use deepsix_store::{Account, Connection, PlayerState, PlayerTotals, PoolRating};

use super::{Moderation, Page, Result};
use crate::{
    accounts::{history_of, name_key},
    base::Refusal,
    bus::Tally,
    lobby::online_by_node,
    matches::summaries,
};

/// More than the console is shown: the state names a private room's code.
pub struct PlayerDetails {
    pub account: Account,
    pub state: PlayerState,
    pub parked: Vec<MatchId>,
    pub totals: PlayerTotals,
    pub ratings: Vec<PoolRating>,
    pub shooting: Option<Shooting>,
}

impl Moderation {
    /// By id or by name. No name is long enough to be read as an id.
    pub async fn find_player(&self, who: &str) -> Result<Player> {
        let account = account_called(&mut self.read().await?, who).await?;
        Ok(account.ok_or_else(|| Refusal::NoPlayerCalled(who.into()))?.player)
    }

    /// Accounts by the start of their names, or else anyone by a whole name or an id.
    pub async fn search(&self, prefix: &str, page: Page<String>) -> Result<ModeratedPlayers> {
        let mut connection = self.read().await?;
        let after = page.after.as_deref().unwrap_or_default();
        let mut found = connection.accounts_starting(&name_key(prefix), true, after, page.fetch()).await?;
        if found.is_empty() && page.after.is_none() {
            found.extend(account_called(&mut connection, prefix).await?);
        }
        Ok(page_of(found, &page))
    }

    pub async fn staff(&self, page: Page<String>) -> Result<ModeratedPlayers> {
        let staff = self.read().await?.staff(page.after.as_deref().unwrap_or_default(), page.fetch()).await?;
        Ok(page_of(staff, &page))
    }

    pub async fn player_details(&self, player: PlayerId) -> Result<PlayerDetails> {
        let mut connection = self.read().await?;
        let live = connection.participants(&[player]).await?;
        Ok(PlayerDetails {
            parked: live.iter().filter(|own| own.parked).map(|own| own.match_id).collect(),
            account: connection.account(player).await?.ok_or(Refusal::NoSuchPlayer)?,
            state: connection.player_state(player).await?.ok_or(Refusal::NoSuchPlayer)?,
            totals: connection.player_totals(player).await?.ok_or(Refusal::NoSuchPlayer)?,
            ratings: connection.ratings(player).await?,
            shooting: connection.shooting(player).await?.map(|totals| self.shooting(totals)),
        })
    }

    pub async fn record(&self, player: PlayerId) -> Result<PlayerRecord> {
        let mut connection = self.read().await?;
        let account = connection.account(player).await?.ok_or(Refusal::NoSuchPlayer)?;
        let totals = connection.player_totals(player).await?.ok_or(Refusal::NoSuchPlayer)?;
        let ratings = connection.ratings(player).await?;
        let live = connection.live_matches_of(player).await?;
        let live = summaries(&mut connection, &live).await?;
        let ratings = ratings.into_iter().map(|own| (own.pool, shown(&own.rating, self.clock.now()))).collect();
        let ModeratedPlayer { player, role, ban, .. } = moderated(account);
        let mut record =
            PlayerRecord::new(player, totals.created, totals.seen, totals.matches, totals.reports, ratings, live);
        record.role = role;
        record.ban = ban;
        record.shooting = connection.shooting(record.player.id).await?.map(|totals| self.shooting(totals));
        Ok(record)
    }

    /// Private matches too.
    pub async fn history(&self, player: PlayerId, page: Page<(UnixMs, MatchId)>) -> Result<History> {
        let mut connection = self.read().await?;
        connection.player(player).await?.ok_or(Refusal::NoSuchPlayer)?;
        Ok(history_of(&mut connection, player, false, page).await?)
    }

    pub async fn online(&self) -> Result<OnlinePlayers> {
        let mut connection = self.read().await?;
        let nodes = online_by_node(&mut connection).await?;
        let sampled: Vec<_> = nodes.iter().flat_map(Tally::sample).copied().collect();
        let mut players = connection.players(sampled).await?;
        players.sort_by_cached_key(|player| name_key(&player.name));
        Ok(OnlinePlayers::new(Tally::distinct(nodes.iter()), players))
    }

    pub async fn live_matches(&self, page: Page<MatchId>) -> Result<LiveMatches> {
        let mut connection = self.read().await?;
        let (live, next) = page.cut(connection.live_matches(page.after, page.fetch()).await?, |live| live.id);
        Ok(LiveMatches::new(summaries(&mut connection, &live).await?, next))
    }

    /// How many players, matches, reports and servers there are, by name.
    pub async fn totals(&self) -> Result<Vec<(&'static str, i64)>> {
        Ok(self.read().await?.totals().await?)
    }
}

async fn account_called(connection: &mut Connection, who: &str) -> Result<Option<Account>> {
    Ok(match who.trim().parse() {
        Ok(id) => connection.account(id).await?,
        Err(_) => connection.account_named(&name_key(who)).await?,
    })
}

fn moderated(Account { player, role, ban, .. }: Account) -> ModeratedPlayer {
    ModeratedPlayer::new(player, Some(role).filter(|&role| role != Role::None), ban)
}

fn page_of(accounts: Vec<Account>, page: &Page<String>) -> ModeratedPlayers {
    let (accounts, next) = page.cut(accounts, |account| name_key(&account.player.name));
    ModeratedPlayers::new(accounts.into_iter().map(moderated).collect(), next)
}
