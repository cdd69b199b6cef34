//! Finding an opponent in `deepsix play`, and keeping several battles there.

use super::terminal::Terminal;
use crate::support::*;

async fn ada_and_bo() -> (World, User, Socket) {
    let world = World::start(Backend::Sqlite).await;
    let ada = world.http().account("Ada").await;
    let bo = world.account("Bo").await;
    (world, ada, bo)
}

async fn live_matches(world: &World, user: &User) -> Vec<Value> {
    world.http().by(user).get("/me/matches").await["matches"].as_array().unwrap().clone()
}

#[tokio::test]
async fn a_searcher_plays_the_computer_is_rung_to_the_battle_and_comes_back() {
    let (world, ada, mut bo) = ada_and_bo().await;
    let arguments = ["--name", "Ada", "--ranked", "--rules", "classic,salvo", "--or-casual", "--meanwhile", "easy"];
    let mut terminal = Terminal::with(&world, &arguments, &[("CLICOLOR_FORCE", "1")]).await;
    terminal.says("You face Computer (easy)").await;
    terminal.says("Waiting for an opponent in classic or salvo, unrated too").await;
    terminal.answers("\na1", "You: A1").await;

    world.advance(21);
    bo.ok(json!({"type": "queue_join", "ruleset": "salvo", "rated": false})).await;
    terminal.says("\x07").await;
    terminal.says("You face Bo").await;
    let id = bo.paired().await;
    terminal.answers("battle", "this battle has a clock").await;
    terminal.answers("resign", "Back to the battle that you left.").await;
    terminal.says("You face Computer (easy)").await;
    terminal.answers("a2", "You: A2").await;
    terminal.enter("say well played\nrematch").await;
    assert_eq!(bo.pushed("said").await["match"], id);
    assert_eq!(bo.pushed("rematch_offered").await["match"], id);
    terminal.quits("Your battles go on.").await;

    let mut terminal = Terminal::open(&world, &["--casual", "--meanwhile", "easy"]).await;
    terminal.answers("a3", "You: A3").await;
    assert_eq!(live_matches(&world, &ada).await.len(), 1, "it is the same battle");
}

#[tokio::test]
async fn the_computer_can_be_asked_for_during_a_search_and_the_search_given_up() {
    let (world, ada, _) = ada_and_bo().await;
    let mut terminal = Terminal::open(&world, &["--level", "easy"]).await;
    terminal.answers("casual salvo advanced", "Waiting for an opponent in salvo or advanced.").await;
    terminal.answers("computer hard", "You face Computer (hard)").await;
    assert_eq!(world.http().by(&ada).get("/me").await["activity"]["kind"], "queue");
    terminal.answers("cancel", "You stop waiting.").await;
    assert_eq!(world.http().by(&ada).get("/me").await["activity"], Value::Null);
    terminal.answers("park", "The battle is set aside").await;
    terminal.answers("battles", "2. Computer").await;
    terminal.answers("battle 3", "you have no such battle").await;
    terminal.answers("battle 2", "You face Computer").await;
}

#[tokio::test]
async fn the_lobby_shows_who_waits_and_a_listed_room_is_joined_from_it() {
    let (world, _, mut bo) = ada_and_bo().await;
    let _duel = Duel::queued([world.account("Cy").await, world.account("Di").await], "classic").await.started().await;
    bo.ok(json!({"type": "queue_join", "ruleset": "salvo"})).await;
    let mut host = Terminal::open(&world, &["--host", "--listed", "--rules", "quick_7"]).await;
    let code = host.says("Your room's code is ").await[..6].to_owned();

    world.advance(3);
    let mut guest = Terminal::with(&world, &["--lobby"], &[]).await;
    for words in ["online, 2 playing.", "1 in ranked salvo", &format!("{code}  Ada: quick_7, no timer"), " against "] {
        guest.says(words).await;
    }
    guest.answers("ranked", "ranked play needs an account").await;
    guest.answers("host 3 days", "a guest can't come back").await;
    guest.answers(&format!("join {code}"), "You face Ada").await;
    guest.quits("You resign.").await;
    host.says("The match is aborted (resigned).").await;
}

#[tokio::test]
async fn a_challenge_by_name_is_accepted_or_declined() {
    let (world, _, mut bo) = ada_and_bo().await;
    let mut terminal = Terminal::open(&world, &["--challenge", "bo", "--rules", "quick_7"]).await;
    terminal.says("You challenge Bo: quick_7, no timer.").await;
    let challenge = bo.pushed("challenged").await["challenge"]["id"].take();
    bo.ok(json!({"type": "challenge_accept", "challenge": challenge})).await;
    terminal.says("You face Bo").await;
    terminal.answers("resign", "The match is aborted").await;
    assert_eq!(terminal.process.exited().await.0, Some(0));

    let mut terminal = Terminal::open(&world, &["--challenge", "Bo"]).await;
    let challenge = bo.pushed("challenged").await["challenge"]["id"].take();
    bo.ok(json!({"type": "challenge_cancel", "challenge": challenge})).await;
    let (code, errors) = terminal.process.exited().await;
    assert!(code == Some(1) && errors.concat().contains("Bo has declined"), "{code:?} {errors:?}");
}

#[tokio::test]
async fn challenges_are_listed_and_answered_by_name_or_number() {
    let (world, ada, mut bo) = ada_and_bo().await;
    let mut cy = world.account("Cy").await;
    bo.ok(json!({"type": "challenge", "player": ada.id})).await;
    let mut terminal = Terminal::open(&world, &[]).await;
    terminal.says("Bo challenges you: classic, no timer.").await;
    cy.ok(json!({"type": "challenge", "player": ada.id, "days": 1})).await;
    terminal.says("Cy challenges you: classic, 1 day a move.").await;
    terminal.answers("accept", "there are several").await;
    terminal.answers("challenges", "2. from Cy").await;
    terminal.answers("decline 2", "You decline Cy's challenge.").await;
    assert_eq!(cy.pushed("challenge_closed").await["outcome"], "declined");
    terminal.answers("challenge cy 7 days", "It stands for a week").await;
    terminal.answers("withdraw", "Your challenge to Cy is withdrawn.").await;

    // The battle with the computer gives way, and is returned to.
    terminal.answers("accept BO", "You face Bo").await;
    terminal.answers("resign", "You face Computer").await;
}

#[tokio::test]
async fn a_guest_who_quits_leaves_no_challenge_and_no_parked_battle() {
    let world = World::start(Backend::Sqlite).await;
    let mut other = world.guest().await;
    let mut terminal = Terminal::with(&world, &["--challenge", &other.user.name, "--meanwhile"], &[]).await;
    terminal.says("You challenge Guest").await;
    terminal.quits("You resign.").await;
    assert_eq!(other.pushed("challenge_closed").await["outcome"], "withdrawn");
    assert_eq!(world.database.count("SELECT count(*) FROM live_matches").await, 0);
}

#[tokio::test]
async fn a_battle_of_days_is_left_and_gone_on_with_across_a_restart() {
    let (mut world, ada, mut bo) = ada_and_bo().await;
    let terminal = Terminal::open(&world, &["--challenge", "Bo", "--days", "3"]).await;
    terminal.quits("Goodbye.").await;
    let challenge = bo.pushed("challenged").await["challenge"]["id"].take();
    let id = bo.start(json!({"type": "challenge_accept", "challenge": challenge})).await;

    let mut terminal = Terminal::open(&world, &["--battles"]).await;
    terminal.says("1. Bo, your move: classic, 3 days a move").await;
    terminal.answers("battle 1", "3 days a move.").await;
    world.restart().await;
    terminal.relay.point_at(world.address());
    terminal.says("Connected again.").await;
    terminal.answers("", "You sealed a fleet").await;
    terminal.quits("Your battles go on.").await;
    assert_eq!(live_matches(&world, &ada).await[0]["your_move"], false);

    let mut terminal = Terminal::open(&world, &["--lobby"]).await;
    terminal.says("You have 1 battle set aside, and it is your move in 0.").await;
    world.connect(&bo.user).await.ok(json!({"type": "resign", "match": id})).await;
    terminal.says("Your battle with Bo has ended.").await;
}

#[tokio::test]
async fn rooms_of_days_stay_open_and_one_is_closed_by_its_code() {
    let (world, ada, mut bo) = ada_and_bo().await;
    let mut terminal = Terminal::open(&world, &["--host", "--days", "7"]).await;
    let first = terminal.says("Your room's code is ").await[..6].to_owned();
    terminal.quits("Goodbye.").await;

    let mut terminal = Terminal::open(&world, &["--host", "--days", "1"]).await;
    let second = terminal.says("Your room's code is ").await[..6].to_owned();
    terminal.answers("battles", &format!("{first}  classic, 7 days a move")).await;
    terminal.answers(&format!("cancel {}", second.to_lowercase()), "You close the room.").await;
    terminal.answers(&format!("cancel {second}"), "you have no such room").await;
    let id = bo.start(json!({"type": "room_join", "code": first})).await;
    terminal.says("You face Bo").await;

    terminal.answers("", "You sealed a fleet").await;
    terminal.answers("park", "The battle is set aside").await;
    bo.ok(json!({"type": "ready", "match": id})).await;
    // Whoever opens, the turn is Ada's once Bo has missed.
    let mut duel = Duel { id, seats: [world.connect(&ada).await, bo], seq: 4 };
    duel.act(0, json!({"type": "watch"})).await;
    if duel.latest().await["first"] == 1 {
        duel.fire(1, false).await;
    }
    terminal.says("It is your move against Bo.").await;
}

#[tokio::test]
async fn players_are_found_and_followed_and_only_those_may_challenge() {
    let (world, ada, mut bo) = ada_and_bo().await;
    let boris = world.http().account("Boris").await;
    let mut terminal = Terminal::open(&world, &["--lobby"]).await;
    terminal.answers("find bo", "  Boris").await;
    terminal.answers("follow nemo", "no player is named nemo").await;
    terminal.answers("follow boris\nfollow bo\nfollowing", "Bo is online").await;
    terminal.says("Boris is away").await;
    terminal.answers("unfollow BORIS", "You no longer follow Boris.").await;
    terminal.answers("allow", "Anyone may challenge you.").await;
    terminal.answers("allow following", "Only those whom you follow").await;

    let challenge = json!({"type": "challenge", "player": ada.id});
    assert_eq!(world.connect(&boris).await.outcome(challenge.clone()).await, "blocked");
    assert_eq!(bo.outcome(challenge).await, "ok");
}
