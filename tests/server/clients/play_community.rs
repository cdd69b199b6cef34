//! `deepsix play` on a server that has moderators, or that doesn't let everyone in.

use deepsix_protocol::{
    SignUp,
    http::{AnnouncementRequest, BanRequest, NameChange, Warning},
};

use super::{
    admin::new_admin,
    play::{play_on, says},
    terminal::Terminal,
};
use crate::support::*;

async fn without_guests(sign_up: SignUp) -> World {
    World::with(Backend::Sqlite, |settings| {
        settings.accounts.sign_up = sign_up;
        settings.accounts.guests = false;
        settings.site.contact = Some("club@example.org".into());
    })
    .await
}

#[tokio::test]
async fn one_who_is_kept_out_is_told_what_to_do() {
    for (sign_up, arguments, advice) in [
        (SignUp::Open, "--lobby", "no guests. Sign in with --name NAME, and add --register for"),
        (SignUp::Invite, "--lobby", "no guests. Sign in with --name NAME, and add --register --invite CODE"),
        (SignUp::Closed, "--lobby", "no guests or new accounts"),
        (SignUp::Invite, "--name Ada --register", "only by invite. Add --invite CODE"),
        (SignUp::Invite, "--name Ada --register --invite nonsense", "that invite is mistyped"),
        (SignUp::Closed, "--name Ada --register", "leave out --register"),
    ] {
        let world = without_guests(sign_up).await;
        says(play_on(world.address(), "", arguments), false, &[advice, "club@example.org"]).await;
    }
}

#[tokio::test]
async fn it_registers_with_an_invites_code_or_link() {
    let world = without_guests(SignUp::Invite).await;
    let code = world.moderation().await.invite(&by_shell(), 2, None).await.unwrap().code;
    for (name, invite) in [("Ada", code.clone()), ("Bo", format!("https://example.org/ships/#/register/{code}"))] {
        let arguments = format!("--lobby --name {name} --register --invite {invite}");
        says(play_on(world.address(), "", &arguments), true, &[&format!("Playing as {name}")]).await;
    }
}

#[tokio::test]
async fn a_warning_and_a_new_name_are_told_once() {
    let world = World::start(Backend::Sqlite).await;
    let admin = new_admin(&world).await;
    let id = world.http().account("Ada").await.id.parse().unwrap();
    admin.warn(id, &Warning::new("Finish\nyour battles.")).await.unwrap();
    let mut change = NameChange::new(Some("Bo".into()));
    change.reason = Some("rude".into());
    admin.rename(id, &change).await.unwrap();

    let told = ["A moderator warns you: Finish your battles.", "use --name Bo. The reason: rude"];
    says(play_on(world.address(), "", "--lobby --name Bo"), true, &told).await;
    assert!(!says(play_on(world.address(), "", "--lobby --name Bo"), true, &[]).await.contains("moderator"));
}

#[tokio::test]
async fn an_announcement_and_the_pause_are_shown_as_they_come() {
    let world = World::start(Backend::Sqlite).await;
    let admin = new_admin(&world).await;
    admin.announce(&AnnouncementRequest::new("Back at noon")).await.unwrap();
    let mut terminal = Terminal::with(&world, &["--lobby"], &[]).await;
    terminal.says("Announcement: Back at noon").await;
    terminal.says("Type `casual`").await;
    admin.pause(None).await.unwrap();
    assert!(terminal.says("").await.starts_with("New matches are paused"), "the announcement is not repeated");
    terminal.answers("computer", "new matches are paused").await;
    admin.resume(None).await.unwrap();
    terminal.says("New matches can start again.").await;
    terminal.quits("Goodbye.").await;
}

#[tokio::test]
async fn a_banned_player_is_told_why_and_until_when() {
    let world = World::start(Backend::Sqlite).await;
    let admin = new_admin(&world).await;
    let id = world.http().account("Ada").await.id.parse().unwrap();
    let mut terminal = Terminal::open(&world, &["--lobby"]).await;
    terminal.says("Type `casual`").await;
    let mut ban = BanRequest::new("an engine");
    ban.until = Some(world.now() + 86_400_000);
    admin.ban(id, &ban).await.unwrap();
    let told = "deepsix: you are banned until 2026-12-26 12:00 UTC: an engine";
    assert_eq!(terminal.process.exited().await, (Some(1), vec![told.into()]));

    admin.ban(id, &BanRequest::new("again")).await.unwrap();
    says(play_on(world.address(), "", "--name Ada"), false, &["you are banned until a moderator lifts the ban: again"])
        .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_key_signs_in_and_stays_valid() {
    let world = World::start(Backend::Sqlite).await;
    let ada = world.http().account("Ada").await;
    let made = world.http().by(&ada).ok("POST", "/me/keys", json!({"name": "laptop", "password": PASSWORD})).await;
    let key = text(&made["token"]);
    for (arguments, variables) in
        [(&["--battles"][..], &[("DEEPSIX_KEY", key)][..]), (&["--battles", "--key", key], &[])]
    {
        let mut terminal = Terminal::with(&world, arguments, variables).await;
        terminal.says("Playing as Ada").await;
        terminal.enter("quit").await;
        assert_eq!(terminal.process.exited().await.0, Some(0));
    }
    let mut terminal = Terminal::with(&world, &["--key", "mistyped"], &[]).await;
    terminal.process.logged("the key is wrong").await;
    assert_eq!(terminal.process.exited().await.0, Some(1));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_key_that_is_empty_or_has_no_server_is_passed_over() {
    let world = World::start(Backend::Sqlite).await;
    Terminal::with(&world, &["--lobby"], &[("DEEPSIX_KEY", "")]).await.says("Playing as").await;
    let alone = CommandOutput::of(deepsix().arg("play").env("DEEPSIX_KEY", "a bot's")).await;
    assert_eq!(alone.code, 0, "{alone:?}");
}
