//! Each of the client crate's HTTP calls reaches its route and reads its answer.

use deepsix_client::{Api, Error, Ladder, Page};
use deepsix_protocol::{
    Challengers, ErrorCode, FaultReason, ReportReason,
    http::{Credentials, PasswordChange, PreferenceChange, Registration, Report},
};
use deepsix_rules::Preset;

use crate::support::*;

async fn world_and_api() -> (World, Api) {
    let world = World::start(Backend::Sqlite).await;
    let api = Api::new(&world.address().to_string()).unwrap();
    (world, api)
}

#[tokio::test]
async fn an_account_from_guest_to_deletion() {
    let (_world, api) = world_and_api().await;
    let guest = api.create_guest().await.unwrap();
    let other = api.create_guest().await.unwrap().player;
    let me = api.with_token(guest.token);
    assert_eq!(me.register(&Registration::new("李明", PASSWORD)).await.unwrap().player.id, guest.player.id);
    assert_eq!(api.profile("李明").await.unwrap().player, me.me().await.unwrap().player);

    me.block(other.id).await.unwrap();
    assert_eq!(me.blocks().await.unwrap(), std::slice::from_ref(&other));
    me.unblock(other.id).await.unwrap();
    assert_eq!(me.blocks().await.unwrap(), []);
    me.report(&Report::new(other.id, ReportReason::Spam)).await.unwrap();

    me.change_password(&PasswordChange::new(PASSWORD, "another password")).await.unwrap();
    me.sign_out().await.unwrap();
    assert_eq!(me.me().await.unwrap_err().code(), Some(ErrorCode::Unauthorized));
    let me = api.with_token(api.sign_in(&Credentials::new("李明", "another password")).await.unwrap().token);
    me.delete_me(Some("another password")).await.unwrap();
    assert_eq!(api.profile("李明").await.unwrap_err().code(), Some(ErrorCode::NotFound));
}

#[tokio::test]
async fn a_refusal_has_its_reason_and_parameters() {
    let (_world, api) = world_and_api().await;
    let error = api.register(&Registration::new("Ada", "short")).await.err().unwrap();
    assert_eq!(error.reason(), Some(FaultReason::PasswordLength));
    let Error::Refused(fault) = error else { panic!("{error}") };
    assert_eq!(fault.param("min"), Some(&8.into()));
}

#[tokio::test]
async fn a_ranked_match_in_the_records() {
    let (world, api) = world_and_api().await;
    let mut duel = Duel::queued([world.account("Ada").await, world.account("Bo").await], "salvo").await.started().await;
    duel.finish(duel.seat_of("Ada")).await;

    let id = api.history("ada", &Page::default()).await.unwrap().matches[0].id;
    assert!(api.replay(id).await.unwrap().verify().unwrap().started);
    let analysis = api.analysis(id).await.unwrap();
    assert_eq!(api.position(id, analysis.shots[0].seq).await.unwrap().shooters.len(), 2);
    assert_eq!(api.accuracy_history("ada").await.unwrap()[0].match_id, id);
    assert_eq!(api.rating_history("ada", "salvo").await.unwrap()[0].match_id, id);
    let mut ladder = Ladder::default();
    ladder.provisional = true;
    let first = api.leaderboard("salvo", ladder, &Page::of(1)).await.unwrap();
    let second = api.leaderboard("salvo", ladder, &Page::of(1).at(first.next.unwrap())).await.unwrap();
    assert_eq!([&first.entries[0].player.name, &second.entries[0].player.name], ["Ada", "Bo"]);

    let ada = api.with_token(duel.seats[duel.seat_of("Ada")].user.token.as_str());
    let mut newcomers = Ladder::default();
    newcomers.only_provisional = true;
    assert_eq!(ada.leaderboard("salvo", newcomers, &Page::default()).await.unwrap().you.unwrap().rank, Some(1));
    assert_eq!(ada.profile("Bo").await.unwrap().versus.unwrap().wins, 1);
    let season = api.seasons(&Page::default()).await.unwrap().seasons.remove(0);
    assert_eq!(api.season_board(season.id, "salvo", false, &Page::default()).await.unwrap().season, season);
    ada.dismiss_notices(world.now()).await.unwrap();
}

#[tokio::test]
async fn who_is_there_and_who_may_ask() {
    let (world, api) = world_and_api().await;
    let mut ada = world.account("Ada").await;
    let adam = world.http().account("Adam").await;
    let code = ada.ok(json!({"type": "room_create", "listed": true, "days": 3})).await["code"].take();
    let id = ada.start(json!({"type": "bot_start", "level": "easy"})).await;
    let lobby = api.lobby().await.unwrap();
    assert_eq!((lobby.online, json!(lobby.rooms[0].code), lobby.rooms[0].days), (1, code, Some(3)));
    let own = api.with_token(ada.user.token.as_str()).own_matches().await.unwrap();
    assert_eq!((own.matches[0].summary.id.to_string(), own.matches[0].your_move, own.rooms), (id, true, lobby.rooms));

    let first = api.find_players("aD", &Page::of(1)).await.unwrap();
    let second = api.find_players("aD", &Page::of(1).at(first.next.unwrap())).await.unwrap();
    assert_eq!([&first.players[0].name, &second.players[0].name], ["Ada", "Adam"]);

    let adam = api.with_token(adam.token);
    adam.follow(first.players[0].id).await.unwrap();
    let followed = adam.follows().await.unwrap().remove(0);
    assert_eq!((&followed.player, followed.online), (&first.players[0], true));
    adam.unfollow(followed.player.id).await.unwrap();
    assert_eq!(adam.follows().await.unwrap(), []);

    let mut change = PreferenceChange::new();
    change.challenges = Some(Challengers::Nobody);
    assert_eq!(adam.change_preferences(&change).await.unwrap().challenges, Challengers::Nobody);
    assert_eq!(adam.preferences().await.unwrap().challenges, Challengers::Nobody);
}

#[tokio::test]
async fn what_there_is_to_play() {
    let (world, api) = world_and_api().await;
    api.check_health().await.unwrap();
    api.check_ready().await.unwrap();
    assert_eq!(api.rulesets().await.unwrap().len(), Preset::ALL.len());
    api.draw_layout(Preset::TenShips).await.unwrap().validate(&Preset::TenShips.rules()).unwrap();
    let room = world.guest().await.ok(json!({"type": "room_create", "rules": {"grid": 8}})).await;
    assert_eq!(api.room(room["code"].as_str().unwrap()).await.unwrap().rules.grid, 8);

    let page = Page::default();
    assert!(api.campaign().await.unwrap()[0].unlocked);
    assert_eq!(api.daily(&page).await.unwrap().date, "2026-12-25");
    assert_eq!(api.daily_of_accounts(&page).await.unwrap().standings, []);
    let event = api.weekly_events(&page).await.unwrap().events.remove(0);
    assert_eq!(api.weekly_standings(&event.week, &page).await.unwrap().event, event);
    assert_eq!(api.openapi().await.unwrap()["openapi"], "3.1.0");
    assert_eq!(api.socket_schema().await.unwrap(), deepsix_protocol::socket_schema());
    assert!(api.typescript_types().await.unwrap().contains("export interface FiredEvent "));
}
