//! The words of signing up, signing in and moderation.

use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{UnixMs, vocabulary::words};

/// An admin's message to everyone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Announcement {
    pub text: String,
    #[schema(value_type = i64)]
    pub time: UnixMs,
}

words! {
    /// Who may register.
    SignUp {
        Open = "open",
        Invite = "invite",
        Closed = "closed",
    } else Unknown
}

words! {
    /// Why a person is sent to a provider.
    FlowPurpose {
        SignIn = "sign_in",
        Link = "link",
        Confirm = "confirm",
    }
}

words! {
    /// What a provider's answer led to.
    FlowOutcome {
        SignedIn = "signed_in",
        New = "new",
        Linked = "linked",
        Confirmed = "confirmed",
    } else Unknown
}

words! {
    /// What a player may do to others. Each may do all that the one before may.
    Role {
        None = "none",
        Moderator = "moderator",
        Admin = "admin",
    } else Unknown
}

words! {
    /// What came of a report.
    ReportOutcome {
        NoAction = "no_action",
        Warned = "warned",
        Renamed = "renamed",
        Banned = "banned",
        Deleted = "deleted",
    } else Unknown
}

words! {
    /// Why a player's wins look fed.
    BoostingSign {
        OneSided = "one_sided",
        NewAccounts = "new_accounts",
        OwnAddress = "own_address",
        Unfought = "unfought",
    } else Unknown
}

words! {
    /// Where an action in the log came from.
    LogSource {
        Console = "console",
        Shell = "shell",
        Server = "server",
    } else Unknown
}

words! {
    /// What an entry in the log records.
    LogAction {
        Warn = "warn",
        Rename = "rename",
        Ban = "ban",
        Unban = "unban",
        Delete = "delete",
        ResetPassword = "reset_password",
        SetRole = "set_role",
        CloseReport = "close_report",
        Abort = "abort",
        Invite = "invite",
        RevokeInvite = "revoke_invite",
        Announce = "announce",
        WithdrawAnnouncement = "withdraw_announcement",
        Pause = "pause",
        Resume = "resume",
        Export = "export",
        EndSeason = "end_season",
        Restored = "restored",
        ChangeTournament = "change_tournament",
        StartTournament = "start_tournament",
        CancelTournament = "cancel_tournament",
        RemoveEntrant = "remove_entrant",
    } else Unknown
}
