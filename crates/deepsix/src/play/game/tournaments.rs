//! Entering and leaving tournaments, and their news.

use anyhow::{Context, bail};
use deepsix_client::{Entry, Page};
use deepsix_protocol::{
    EntrantStatus, RoomCode, Tournament, TournamentId, TournamentState,
    command::{TournamentJoin, TournamentLeave},
};

use super::Game;
use crate::play::{standings, terminal::printable};

/// Of tournaments, and of one's standings.
const LINES: u32 = 20;
/// More than a server lets a player be in by default.
const MOST_UNREPORTED: usize = 16;
/// A longer number is a code.
const LONGEST_NUMBER: usize = 3;

#[derive(Default)]
pub struct Tournaments {
    /// As `tournaments` last numbered them.
    listed: Vec<TournamentId>,
    /// The last that there was news of, which `standings` alone is for.
    latest: Option<TournamentId>,
    /// The last that was entered here, and whether it may still pair the player. The session's entry can't tell: it
    /// lags behind a reply.
    entered: Option<(TournamentId, bool)>,
    /// Those whose outcome is still to be read and shown.
    unreported: Vec<TournamentId>,
}

impl Game {
    pub(super) async fn list_tournaments(&mut self) -> anyhow::Result<()> {
        let found = self.api.tournaments(&Page::of(LINES)).await?.tournaments;
        self.tournaments.listed = found.iter().map(|tournament| tournament.id).collect();
        self.say(&standings::list(&found, self.session.now()))
    }

    pub(super) async fn enter_tournament(&mut self, typed: &str) -> anyhow::Result<()> {
        let before: Vec<_> = self.active_entries().map(|entry| entry.tournament.id).collect();
        let reply = self.send(TournamentJoin::new(self.id_or_code(typed)?)).await?;
        let id = reply.tournament.context("the server named no tournament")?;
        self.tournaments.entered = Some((id, true));
        // Otherwise a push says so.
        if before.contains(&id) { self.say("You are in that tournament already.") } else { Ok(()) }
    }

    pub(super) async fn leave_tournament(&mut self, typed: Option<&str>) -> anyhow::Result<()> {
        let named = typed.map(|typed| self.id_or_code(typed)).transpose()?;
        // The server answers `ok` with nothing to leave, which would hide a slip of the finger.
        let is_meant = |Tournament { id, code, .. }: &&Tournament| {
            named.as_ref().is_none_or(|named| named == code || *named == id.to_string())
        };
        let meant = self.active_entries().map(|entry| &entry.tournament).filter(is_meant);
        match meant.map(|tournament| tournament.id).collect::<Vec<_>>()[..] {
            [id] => self.send(TournamentLeave::new(id.to_string())).await.map(drop),
            [] => bail!("you are playing in no such tournament"),
            _ => bail!("you are in several: add a code, or a number from `tournaments`"),
        }
    }

    pub(super) async fn show_standings(&mut self, typed: Option<&str>) -> anyhow::Result<()> {
        let named = match (typed, self.tournaments.latest) {
            (Some(typed), _) => self.id_or_code(typed)?,
            (None, Some(id)) => id.to_string(),
            (None, None) => bail!("`standings` takes a code, or a number from `tournaments`"),
        };
        let table = self.read_table(&named).await?;
        self.say(&table)
    }

    pub(super) fn show_entry(&mut self, tournament: &Tournament, status: EntrantStatus) -> anyhow::Result<()> {
        let is_to_be_paired = status == EntrantStatus::Active && !tournament.state.has_ended();
        self.note_entry(tournament.id, is_to_be_paired);
        if tournament.state == TournamentState::Finished {
            self.report_later(tournament.id);
        }
        if is_to_be_paired && tournament.state == TournamentState::Running && self.has_arrived {
            self.terminal.ring()?;
        }
        self.say(&standings::news(tournament, status, self.session.now()))
    }

    pub(super) fn show_closed_entry(&mut self, tournament: &Tournament) -> anyhow::Result<()> {
        self.note_entry(tournament.id, false);
        self.report_later(tournament.id);
        self.say(&format!("Your part in {} ended while the connection was broken.", printable(&tournament.name)))
    }

    /// It waits while a clock runs, since a slow read would cost the player's time.
    pub(super) async fn report_tournaments(&mut self) -> anyhow::Result<()> {
        while !self.is_on_the_clock()
            && let Some(id) = self.tournaments.unreported.pop()
        {
            let table = self.read_table(&id.to_string()).await;
            self.say(&table.unwrap_or_else(|_| "Its standings could not be read. `standings` tries again.".into()))?;
        }
        Ok(())
    }

    /// Says what a tournament's battle is part of.
    pub(super) fn mention_tournament(&mut self, id: TournamentId) -> anyhow::Result<()> {
        self.tournaments.latest = Some(id);
        let entry = self.session.entries().iter().find(|entry| entry.tournament.id == id);
        let name = entry.map_or("a tournament".into(), |entry| printable(&entry.tournament.name));
        self.say(&format!("This battle is part of {name}. A player who doesn't seal a fleet in time forfeits it."))
    }

    /// Whether a script is to wait for its next battle.
    pub(super) fn awaits_pairing(&self) -> bool {
        matches!(self.tournaments.entered, Some((_, true)))
    }

    fn active_entries(&self) -> impl Iterator<Item = &Entry> {
        self.session.entries().iter().filter(|entry| entry.status == EntrantStatus::Active)
    }

    fn note_entry(&mut self, id: TournamentId, is_to_be_paired: bool) {
        self.tournaments.latest = Some(id);
        if self.tournaments.entered.is_some_and(|(entered, _)| entered == id) {
            self.tournaments.entered = Some((id, is_to_be_paired));
        }
    }

    fn report_later(&mut self, id: TournamentId) {
        if self.tournaments.unreported.len() < MOST_UNREPORTED {
            self.tournaments.unreported.push(id);
        }
    }

    async fn read_table(&self, id_or_code: &str) -> anyhow::Result<String> {
        let details = self.api.tournament(id_or_code, &Page::of(LINES)).await?;
        Ok(standings::table(&details, self.session.player().id, self.session.now()))
    }

    /// From a number in the list, a code, an id or a link.
    fn id_or_code(&self, typed: &str) -> anyhow::Result<String> {
        let typed = typed.rsplit_once('/').map_or(typed, |(_, last)| last);
        if let Some(number) = typed.parse::<usize>().ok().filter(|_| typed.len() <= LONGEST_NUMBER) {
            let id = number.checked_sub(1).and_then(|index| self.tournaments.listed.get(index));
            return Ok(id.context("there is no such number: `tournaments` lists them")?.to_string());
        }
        let id = typed.parse::<TournamentId>().ok().map(|id| id.to_string());
        id.or_else(|| Some(RoomCode::parse(typed)?.to_string())).context("a tournament's code has six characters")
    }
}
