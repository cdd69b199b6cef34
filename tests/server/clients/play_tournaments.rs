//! Tournaments in `deepsix play`.

use deepsix_client::Page;
use deepsix_protocol::TournamentFormat::{Arena, Knockout};

use super::{
    terminal::Terminal,
    tournaments::{hold, organiser, rival_in},
};
use crate::support::*;

async fn world_with_ada() -> (World, User) {
    let world = World::start(Backend::Sqlite).await;
    let ada = world.http().account("Ada").await;
    (world, ada)
}

#[tokio::test]
async fn a_knockout_is_played_from_the_entry_to_its_winner() {
    let (world, _) = world_with_ada().await;
    let api = organiser(&world).await;
    let cup = hold(&world, &api, "Cup", Knockout).await;
    let mut bo = rival_in(&world, &cup).await;
    let link = format!("https://example.org/tournaments/{}", cup.code.to_lowercase());
    let mut terminal = Terminal::open(&world, &["--tournament", &link]).await;
    terminal.says("You are entered in Cup, which starts in ").await;

    world.advance(600);
    for score in ["you meet Bo.", "you meet Bo, and it stands 1–0."] {
        let id = terminal.says("You face Bo in match ").await.replace('.', "");
        terminal.says("This battle is part of Cup.").await;
        terminal.answers("standings", &format!("In round 1 of 1 {score}")).await;
        terminal.answers("", "You sealed a fleet").await;
        for command in ["ready", "resign"] {
            bo.ok(json!({"type": command, "match": id})).await;
        }
        terminal.says("You win (resigned).").await;
    }
    for words in ["Cup has finished.", "1. You: 2 points from 2 battles", "2. Bo: 0 points", "You won it."] {
        terminal.says(words).await;
    }
    terminal.quits("Goodbye.").await;
}

#[tokio::test]
async fn an_arena_takes_the_screen_and_a_forfeit_pauses() {
    let (world, _) = world_with_ada().await;
    let api = organiser(&world).await;
    let arena = hold(&world, &api, "Lunch", Arena).await;
    let mut bo = rival_in(&world, &arena).await;
    let mut terminal = Terminal::open(&world, &["--level", "easy"]).await;
    terminal.answers(&format!("enter {}", arena.code), "You are entered in Lunch").await;
    terminal.answers(&format!("enter {}", arena.code), "You are in that tournament already.").await;

    api.start_tournament(arena.id).await.unwrap();
    for words in ["Lunch is under way.", "Another battle begins.", "This battle is part of Lunch."] {
        terminal.says(words).await;
    }
    bo.ok(json!({"type": "tournament_leave", "tournament": arena.id})).await;
    terminal.answers("resign", "Back to the battle that you left.").await;
    terminal.says(&format!("You are paused in Lunch. `enter {}` returns to it.", arena.code)).await;
    terminal.answers("leave", "you are playing in no such tournament").await;
    terminal.answers(&format!("enter {}", arena.code), "Lunch is under way.").await;
    terminal.answers("leave", "You are paused in Lunch.").await;

    world.advance(3600);
    terminal.says("Nobody won it.").await;
    terminal.answers("\na1", "You: A1").await;
}

#[tokio::test]
async fn tournaments_are_listed_and_named_by_number_or_code() {
    let (world, ada) = world_with_ada().await;
    let api = organiser(&world).await;
    let cup = hold(&world, &api, "Cup", Knockout).await;
    world.connect(&ada).await.ok(json!({"type": "tournament_join", "tournament": cup.id})).await;
    let mut terminal = Terminal::open(&world, &["--level", "easy"]).await;
    terminal.says("You are entered in Cup").await;
    terminal.answers("lobby", "Daily Arena: rated arena, ").await;
    terminal.answers("enter 1", "there is no such number").await;
    terminal.answers("enter nonsense", "six characters").await;

    terminal.answers("tournaments", &format!("1. {}  Cup: knockout, best of 3, ", cup.code)).await;
    terminal.answers("enter 2", "You are entered in Daily Arena, which starts in ").await;
    terminal.answers("standings 1", "1. You: 0 points from 0 battles").await;
    terminal.answers("leave", "you are in several").await;
    terminal.answers("leave 2", "You have left Daily Arena.").await;
    terminal.quits("You stay entered in your tournaments.").await;
    assert_eq!(api.tournament(cup.id, &Page::default()).await.unwrap().tournament.players, 1);
}

#[tokio::test]
async fn an_end_during_a_break_is_told_and_a_guest_who_quits_leaves() {
    let mut world = World::start(Backend::Sqlite).await;
    let host = world.http().account("Host").await;
    let mut codes = Vec::new();
    for name in ["Lunch", "Tea"] {
        let form = json!({"name": name, "format": "arena", "starts": world.now() + 600_000});
        let made = world.http().by(&host).ok("POST", "/tournaments", form).await;
        codes.push(made["tournament"]["code"].as_str().unwrap().to_owned());
    }
    let mut terminal = Terminal::with(&world, &["--level", "easy"], &[]).await;
    for code in &codes {
        terminal.answers(&format!("enter {code}"), "You are entered in ").await;
    }

    world.restart().await;
    world.http().by(&host).ok("DELETE", &format!("/tournaments/{}", codes[0]), Value::Null).await;
    terminal.relay.point_at(world.address());
    terminal.says("Your part in Lunch ended while the connection was broken.").await;
    terminal.says("1 player, cancelled").await;
    terminal.quits("You resign.").await;
    assert_eq!(world.http().get(&format!("/tournaments/{}", codes[1])).await["tournament"]["players"], 0);
}
