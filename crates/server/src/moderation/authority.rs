//! Who may act on whom, and the entry in the log that commits with each action.

use deepsix_protocol::{LogAction, LogSource, MatchId, Player, PlayerId, Role, UnixMs, http::LogEntries};
use deepsix_store::{Account, NewLogEntry, PlayerState, Transaction};
use serde_json::{Value, json};

use super::{Moderation, Page, Result};
use crate::base::{Refusal, text::check_text};

pub(super) const LONGEST_TEXT: usize = 500;

#[derive(Clone)]
pub enum Actor {
    Console(Player),
    /// It has the database's password, and so may do anything.
    Shell {
        user: Option<String>,
    },
    Server,
}

/// Who acts, and why.
#[derive(Clone)]
pub struct Attribution {
    actor: Actor,
    pub(super) reason: Option<String>,
}

impl Attribution {
    /// A blank reason is none.
    pub fn new(actor: Actor, reason: Option<&str>) -> Result<Attribution> {
        let reason = reason.filter(|reason| !reason.trim().is_empty());
        Ok(Attribution { actor, reason: reason.map(|reason| check_text("reason", reason, LONGEST_TEXT)).transpose()? })
    }

    pub(super) const SERVER: Attribution = Attribution { actor: Actor::Server, reason: None };

    /// For what the player is told of. The shell's `ban` has never needed one.
    pub fn with_reason_required(self) -> Result<Attribution> {
        if self.reason.is_some() {
            Ok(self)
        } else {
            Err(Refusal::TextLength { field: "reason", most: LONGEST_TEXT }.into())
        }
    }
}

/// An action under way. Nothing of it is stored without its entry in the log.
pub(super) struct Action<'a> {
    pub transaction: Transaction,
    /// The actor's id and role as they are now, unless they need none.
    pub staff: Option<(PlayerId, Role)>,
    pub player: Option<PlayerId>,
    pub match_id: Option<MatchId>,
    /// Some of the fields of `LogDetails`.
    pub details: Value,
    pub now: UnixMs,
    kind: LogAction,
    by: &'a Attribution,
}

impl Moderation {
    pub(super) async fn begin<'a>(&self, by: &'a Attribution, kind: LogAction) -> Result<Action<'a>> {
        let mut transaction = self.store.begin().await?;
        let mut staff = None;
        if let Actor::Console(player) = &by.actor {
            let account = transaction.account(player.id).await?.filter(|account| account.ban.is_none());
            let role = account.map_or(Role::None, |account| account.role);
            if role < role_for(kind) {
                return Err(Refusal::RoleNeeded(role_for(kind)).into());
            }
            staff = Some((player.id, role));
        }
        Ok(Action {
            transaction,
            staff,
            player: None,
            match_id: None,
            details: json!({}),
            now: self.clock.now(),
            kind,
            by,
        })
    }

    /// It leaves out the closing of reports about `recused`, which would tell them who filed one.
    pub async fn log(&self, about: Option<PlayerId>, recused: Option<PlayerId>, page: Page<i64>) -> Result<LogEntries> {
        let entries = self.read().await?.log_entries(about, recused, page.after, page.fetch()).await?;
        let (entries, next) = page.cut(entries, |entry| entry.id);
        Ok(LogEntries::new(entries, next))
    }
}

fn role_for(action: LogAction) -> Role {
    use LogAction::*;
    match action {
        Warn | Rename | Ban | Unban | Delete | CloseReport | Abort | Invite | RevokeInvite => Role::Moderator,
        ChangeTournament | StartTournament | CancelTournament | RemoveEntrant => Role::Moderator,
        _ => Role::Admin,
    }
}

/// Whether staff of that role are kept out of their own case. An admin is not, since a club may have only one.
pub fn is_recused(role: Role) -> bool {
    role < Role::Admin
}

impl Action<'_> {
    /// The actor, if they are kept out of their own case.
    pub fn recused(&self) -> Option<PlayerId> {
        self.staff.filter(|&(_, role)| is_recused(role)).map(|(actor, _)| actor)
    }

    /// Locks the player whom this action is on. The lock also waits for a match of theirs that is ending.
    pub async fn lock_player(&mut self, id: PlayerId) -> Result<(PlayerState, Account)> {
        let state = self.transaction.lock_players(&[id]).await?.pop().ok_or(Refusal::NoSuchPlayer)?;
        let account = self.transaction.lock_account(id).await?.ok_or(Refusal::NoSuchPlayer)?;
        self.check_outranks(&account)?;
        self.player = Some(id);
        Ok((state, account))
    }

    /// Nobody outranks themselves.
    pub fn check_outranks(&self, other: &Account) -> Result<()> {
        if self.staff.is_none_or(|(_, role)| role > other.role) { Ok(()) } else { Err(Refusal::Outranked.into()) }
    }

    pub fn check_is_not_among(&self, people: [Option<PlayerId>; 2]) -> Result<()> {
        let plays = self.staff.is_some_and(|(id, _)| people.contains(&Some(id)));
        if plays { Err(Refusal::OwnMatch.into()) } else { Ok(()) }
    }

    /// Adds the entry, and leaves the transaction to commit.
    pub async fn log(self) -> Result<Transaction> {
        let Action { mut transaction, player, match_id, details, now, kind, by, .. } = self;
        let (source, actor, actor_name) = match &by.actor {
            Actor::Console(player) => (LogSource::Console, Some(player.id), Some(&*player.name)),
            Actor::Shell { user } => (LogSource::Shell, None, user.as_deref()),
            Actor::Server => (LogSource::Server, None, None),
        };
        let reason = by.reason.as_deref();
        let entry =
            NewLogEntry { time: now, action: kind, source, actor, actor_name, player, match_id, reason, details };
        transaction.add_to_log(&entry).await?;
        Ok(transaction)
    }

    /// After an action on a player, running servers check their sockets against the store.
    pub async fn commit(self) -> Result<()> {
        let is_on_a_player = self.player.is_some();
        let mut transaction = self.log().await?;
        if is_on_a_player {
            transaction.raise_revision().await?;
        }
        Ok(transaction.commit().await?)
    }
}
