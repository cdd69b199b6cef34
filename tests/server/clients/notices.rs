//! What a `Session` passes on from moderators.

use deepsix_client::{Session, Update};
use deepsix_protocol::{
    ServerMessage,
    command::Ping,
    http::{AnnouncementRequest, Ban, BanRequest, NameChange, Warning},
};
use futures_util::FutureExt;

use super::{
    admin::new_admin,
    credentials::api_of,
    relay::{Fault, Relay},
};
use crate::support::{client_player::*, *};

async fn next_push(session: &mut Session) -> ServerMessage {
    loop {
        if let Update::Pushed(push) = within("a push", session.next()).await.unwrap() {
            return push;
        }
    }
}

/// The pushes that come by the time that a broken connection is mended.
async fn pushes_after_a_break(session: &mut Session, relay: &Relay) -> Vec<ServerMessage> {
    relay.inject(Fault::LoseCommand);
    within("a reply", session.send(Ping::new())).await.unwrap();
    let updates = std::iter::from_fn(|| session.next().now_or_never());
    updates.filter_map(|update| if let Update::Pushed(push) = update.unwrap() { Some(push) } else { None }).collect()
}

#[tokio::test]
async fn a_warning_and_a_new_name_come_until_they_are_dismissed() {
    let world = World::start(Backend::Sqlite).await;
    let (admin, user) = (new_admin(&world).await, world.http().account("Ada").await);
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &user).await;
    let (id, now) = (session.player().id, world.now());

    admin.warn(id, &Warning::new("manners")).await.unwrap();
    assert_eq!(next_push(&mut session).await, ServerMessage::new_warned("manners".into(), now));
    admin.rename(id, &NameChange::new(Some("Bo".into()))).await.unwrap();
    let renamed = ServerMessage::new_renamed("Bo".into(), None, now + 1);
    assert_eq!(next_push(&mut session).await, renamed);
    assert_eq!(session.player().name, "Bo");

    api_of(&world, &user).dismiss_notices(now).await.unwrap();
    assert_eq!(pushes_after_a_break(&mut session, &relay).await, [renamed]);
}

#[tokio::test]
async fn the_sites_status_comes_once_for_each_change_even_during_a_break() {
    let mut world = World::start(Backend::Sqlite).await;
    let admin = new_admin(&world).await;
    admin.announce(&AnnouncementRequest::new("Back at noon")).await.unwrap();
    admin.pause(None).await.unwrap();
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &world.http().guest().await).await;
    assert!(matches!(next_push(&mut session).await, ServerMessage::Site { paused: true, .. }));
    assert_eq!(pushes_after_a_break(&mut session, &relay).await, []);
    assert_eq!((&*session.announcement().unwrap().text, session.is_paused()), ("Back at noon", true));

    world.stop().await;
    let moderation = world.moderation().await;
    moderation.withdraw_announcement(&by_shell()).await.unwrap();
    moderation.set_paused(&by_shell(), false).await.unwrap();
    world.resume().await;
    relay.point_at(world.address());
    assert_eq!(next_push(&mut session).await, ServerMessage::new_site(None, false));
    assert_eq!((session.announcement(), session.is_paused()), (None, false));
}

#[tokio::test]
async fn a_ban_reaches_the_caller_with_its_reason_and_end() {
    let world = World::start(Backend::Sqlite).await;
    let (admin, user) = (new_admin(&world).await, world.http().account("Ada").await);
    let mut session = session(world.address(), &user).await;
    let mut ban = BanRequest::new("an engine");
    ban.until = Some(world.now() + 1000);
    admin.ban(session.player().id, &ban).await.unwrap();

    let api = api_of(&world, &user);
    for error in [
        within("the close", session.next_match()).await.err(),
        session.send(Ping::new()).await.err(),
        Session::open(&api).await.err(),
        api.me().await.err(),
    ] {
        assert_eq!(error.unwrap().ban(), Some(Ban::new(Some("an engine".into()), ban.until)));
    }
    assert_eq!(api.with_token("wrong").me().await.unwrap_err().ban(), None);
}
