//! Each of the client crate's calls under `/admin` reaches its route and reads its answer.

use deepsix_client::{Admin, Page};
use deepsix_protocol::{
    ErrorCode, LogAction, PlayerId, ReportOutcome, ReportReason, Role,
    http::{AnnouncementRequest, BanRequest, Credentials, InviteRequest, NameChange, Report, Warning},
};

use super::credentials::api_of;
use crate::support::*;

pub async fn new_admin(world: &World) -> Admin {
    let user = world.http().account("Nelson").await;
    world.moderation().await.set_role(&by_shell(), user.id.parse().unwrap(), Role::Admin).await.unwrap();
    api_of(world, &user).admin()
}

/// The log's latest actions, oldest first, with their reasons.
async fn logged(admin: &Admin, about: Option<PlayerId>, count: u32) -> Vec<String> {
    let entries = admin.log(about, &Page::of(count)).await.unwrap().entries;
    entries.into_iter().rev().map(|entry| format!("{} {}", entry.action, entry.reason.unwrap_or_default())).collect()
}

#[tokio::test]
async fn from_a_report_to_a_ban_with_a_refund() {
    let world = World::start(Backend::Sqlite).await;
    let (admin, page) = (new_admin(&world).await, Page::default());
    let (cheat, ada) = (world.http().account("Cheat").await, world.http().account("Ada").await);
    let duel = world.beat(&cheat, &ada, "classic").await;
    let (id, ada_id) = (cheat.id.parse().unwrap(), ada.id.parse().unwrap());
    let ada = api_of(&world, &ada);
    ada.report(&Report::new(id, ReportReason::Spam)).await.unwrap();
    assert_eq!(ada.admin().leads().await.unwrap_err().code(), Some(ErrorCode::Forbidden));

    let report = admin.reports(None, &page).await.unwrap().reports.remove(0);
    assert_eq!(admin.reports(Some(ada_id), &page).await.unwrap().reports, []);
    assert_eq!(admin.history(id, &page).await.unwrap().matches[0].id.to_string(), duel.id);
    assert_eq!(admin.leads().await.unwrap(), []);
    assert_eq!(admin.peeking_leads().await.unwrap(), []);
    assert_eq!(admin.days().await.unwrap().last().unwrap().battles, 1);

    let mut ban = BanRequest::new("an engine");
    ban.refund = Some(true);
    assert_eq!(admin.ban(id, &ban).await.unwrap().refund.unwrap().players, 1);
    admin.close_report(report.id, ReportOutcome::Banned, Some("plain")).await.unwrap();
    assert!(admin.find_players("ch", &page).await.unwrap().players[0].ban.is_some());
    admin.unban(id, Some("sorry")).await.unwrap();
    assert_eq!(admin.record(id).await.unwrap().ban, None);
    assert_eq!(logged(&admin, Some(id), 10).await, ["ban an engine", "close_report plain", "unban sorry"]);
}

#[tokio::test]
async fn the_other_things_that_are_done_to_a_player() {
    let world = World::start(Backend::Sqlite).await;
    let admin = new_admin(&world).await;
    let user = world.http().account("Ada").await;
    let id = user.id.parse().unwrap();
    admin.warn(id, &Warning::new("a")).await.unwrap();
    assert_eq!(admin.rename(id, &NameChange::new(Some("Bo".into()))).await.unwrap().name, "Bo");
    admin.set_role(id, Role::Moderator, Some("b")).await.unwrap();
    assert_eq!(admin.staff(&Page::of(1)).await.unwrap().players[0].role, Some(Role::Moderator));
    let password = admin.reset_password(id, Some("c")).await.unwrap();
    api_of(&world, &user).sign_in(&Credentials::new("Bo", password)).await.unwrap();
    admin.delete_player(id, Some("d")).await.unwrap();
    assert_eq!(logged(&admin, Some(id), 10).await, ["warn a", "rename ", "set_role b", "reset_password c", "delete d"]);
}

#[tokio::test]
async fn what_is_done_to_the_site() {
    let world = World::start(Backend::Sqlite).await;
    let (admin, page) = (new_admin(&world).await, Page::default());
    let _duel = Duel::in_room(&world, json!({})).await;
    eventually("both to be online", async || admin.online().await.unwrap().players.len() == 2).await;
    admin.abort(admin.live_matches(&page).await.unwrap().matches[0].id, None).await.unwrap();
    assert_eq!(admin.log(None, &page).await.unwrap().entries[0].action, LogAction::Abort);

    let invite = admin.create_invite(&InviteRequest::new()).await.unwrap();
    assert_eq!(admin.invites(&page).await.unwrap().invites, std::slice::from_ref(&invite));
    admin.revoke_invite(&invite.code, Some("a")).await.unwrap();
    admin.announce(&AnnouncementRequest::new("Hello")).await.unwrap();
    admin.withdraw_announcement(Some("b")).await.unwrap();
    admin.pause(Some("c")).await.unwrap();
    admin.resume(Some("d")).await.unwrap();
    assert_eq!(
        logged(&admin, None, 5).await,
        ["revoke_invite a", "announce ", "withdraw_announcement b", "pause c", "resume d"]
    );
}
