//! Making a tournament: one that a player asks for, or one of the schedule's.

use std::ops::RangeInclusive;

use deepsix_protocol::{
    Player, Role, RoomCode, Tournament, TournamentFormat, TournamentId, TournamentState, UnixMs, http::NewTournament,
};
use deepsix_referee::{
    time::{DAY, MINUTE},
    tournament::arena::end_of_pairing,
};
use deepsix_rules::{Preset, Rules};
use deepsix_store::Error;

use super::Tournaments;
use crate::{
    base::{Refusal, Result, limits::Address, text::check_text},
    contests::{DEFAULT_TIMER, built_in::arena_id, schedule::ScheduledArena},
    matches::LockedPlayers,
};

const LONGEST_NAME: usize = 60;
const MINUTES: RangeInclusive<u32> = 1..=720;
const DEFAULT_MINUTES: u32 = 60;
const BEST_OF: [u8; 3] = [1, 3, 5];
const MOST_DAYS_AHEAD: i64 = 30;
/// A form may have been open for a while, on a device whose clock is slow.
const STILL_MEANS_NOW_MS: i64 = 5 * MINUTE;

/// The name as it is stored, on one line.
pub fn check_tournament_name(typed: &str) -> Result<String, Refusal> {
    check_text("name", &typed.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_NAME)
}

pub fn check_minutes(minutes: u32) -> Result<u32, Refusal> {
    if MINUTES.contains(&minutes) { Ok(minutes) } else { Err(Refusal::BadMinutes(MINUTES)) }
}

fn check_start(starts: UnixMs, now: UnixMs) -> Result<UnixMs, Refusal> {
    let is_in_range = (now - STILL_MEANS_NOW_MS..=now + MOST_DAYS_AHEAD * DAY).contains(&starts);
    if is_in_range { Ok(starts.max(now)) } else { Err(Refusal::BadStart { most_days: MOST_DAYS_AHEAD }) }
}

fn random_code() -> String {
    RoomCode::from_bits(rand::random()).to_string()
}

/// Private and unrated, with no organiser.
fn open(name: String, format: TournamentFormat, rules: Rules, starts: UnixMs) -> Tournament {
    let ruleset = Preset::RANKED.iter().find(|preset| preset.rules() == rules);
    let mut tournament =
        Tournament::new(TournamentId::random(), random_code(), name, format, rules, starts, TournamentState::Open);
    tournament.ruleset = ruleset.map(|preset| preset.name().into());
    tournament
}

impl Tournaments {
    pub async fn create(
        &self,
        organiser: Player,
        is_moderator: bool,
        from: Address,
        form: NewTournament,
    ) -> Result<Tournament> {
        if organiser.guest {
            return Err(Refusal::NeedsAccount.into());
        }
        if !is_moderator && [form.listed, form.rated].contains(&Some(true)) {
            return Err(Refusal::RoleNeeded(Role::Moderator).into());
        }
        let mut tournament = self.read_form(form, from).await?;
        self.creations.check(organiser.id)?;
        loop {
            let (mut transaction, state) = LockedPlayers::caller(&self.store, organiser.id).await?;
            let unended = transaction.unended_tournaments(organiser.id).await?;
            let (most_own, most) = (self.limits.per_organiser.get(), self.limits.on_the_site.get());
            if unended.own >= most_own {
                return Err(Refusal::TooManyTournaments(most_own).into());
            }
            if unended.all >= most && !is_moderator {
                return Err(Refusal::SiteHasTooManyTournaments(most).into());
            }
            tournament.organiser = Some(state.player);
            match transaction.add_tournament(&tournament, None).await {
                Err(Error::Taken) => tournament.code = random_code(),
                added => {
                    added?;
                    transaction.commit().await?;
                    return Ok(tournament);
                }
            }
        }
    }

    async fn read_form(&self, form: NewTournament, from: Address) -> Result<Tournament> {
        let name = check_tournament_name(&form.name)?;
        self.words.check_words(&name)?;
        let starts = check_start(form.starts, self.clock.now())?;
        let minutes = check_minutes(form.minutes.unwrap_or(DEFAULT_MINUTES))?;
        let best_of = BEST_OF.into_iter().find(|&allowed| u32::from(allowed) == form.best_of.unwrap_or(1));
        let best_of = best_of.ok_or(Refusal::BadBestOf)?;
        let mut rules = self.layouts.resolve_rules(form.rules, from).await?;
        rules.timer.get_or_insert(DEFAULT_TIMER);

        let mut tournament = open(name, form.format, rules, starts);
        match form.format {
            TournamentFormat::Arena => tournament.minutes = Some(minutes),
            TournamentFormat::Knockout => tournament.best_of = Some(best_of),
            _ => return Err(Refusal::UnknownWord("format").into()),
        }
        tournament.ends = end_of_pairing(&tournament);
        tournament.bots = form.bots == Some(true);
        tournament.listed = form.listed == Some(true);
        tournament.rated = form.rated == Some(true);
        if tournament.rated && tournament.ruleset.is_none() {
            return Err(Refusal::NotARankedSet.into());
        }
        Ok(tournament)
    }

    /// Makes these arenas, each with its start, unless that has been done. Any other of the server's that has not
    /// started goes, unless somebody has joined it.
    pub(super) async fn schedule(&self, upcoming: &[(&ScheduledArena, UnixMs)]) -> Result<()> {
        let mut connection = self.store.write().await?;
        let mut outdated = connection.open_schedule_keys(self.clock.now()).await?;
        for &(arena, starts) in upcoming {
            let key = format!("{starts} {} {} {}", arena.minutes, arena.ruleset, arena.name);
            outdated.retain(|other| *other != key);
            let mut tournament = open(arena.name.clone(), TournamentFormat::Arena, arena.ruleset.rules(), starts);
            tournament.name_id = arena_id(&arena.name);
            tournament.minutes = Some(arena.minutes);
            tournament.listed = true;
            tournament.rated = true;
            connection.add_tournament(&tournament, Some(&key)).await?;
        }
        for key in outdated {
            connection.unschedule_if_empty(&key).await?;
        }
        Ok(())
    }
}
