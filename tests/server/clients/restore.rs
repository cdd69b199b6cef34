//! A backup is restored as docs/operating.md says, under an open session and an open `deepsix play`.

use std::path::PathBuf;

use deepsix_client::{Error, Session, Update};
use deepsix_protocol::{
    Event, MatchId,
    command::{Park, Resign, Watch},
};
use deepsix_server::settings::Secret;
use tokio::process::Command;

use super::{relay::Relay, terminal::Terminal};
use crate::support::{client_player::*, *};

on!([sqlite, postgres]: sessions_reload_a_shorter_history, sessions_reload_a_history_that_has_grown_past_them);
on!([sqlite]:
    sessions_reload_a_parked_match,
    a_match_whose_parking_is_undone_is_the_activity_again,
    play_reloads_a_shorter_history,
    play_reloads_a_history_that_has_grown_past_it,
    play_says_that_a_rated_match_was_aborted,
    play_says_that_a_match_is_gone,
);

struct Backup {
    file: PathBuf,
    backend: Backend,
}

impl Backup {
    async fn of(world: &World, backend: Backend) -> Backup {
        let file = world.database.folder.path().join("backup");
        if backend == Backend::Sqlite {
            admin(&world.database, &["backup", file.to_str().unwrap()]).await;
        } else {
            CommandOutput::of(postgres_tool("pg_dump").args([&world.database.url, "-Fc", "-f"]).arg(&file))
                .await
                .printed();
        }
        Backup { file, backend }
    }

    /// The server comes back at another address, so a client behind a relay returns only when the test lets it.
    async fn restore(self, world: &mut World) {
        world.stop().await;
        if self.backend == Backend::Sqlite {
            let file = world.database.url.strip_prefix("sqlite://").unwrap();
            std::fs::copy(&self.file, file).unwrap();
            for log in ["wal", "shm"] {
                let _absent = std::fs::remove_file(format!("{file}-{log}"));
            }
        } else {
            let fresh = Database::new(self.backend).await;
            let mut load = postgres_tool("pg_restore");
            CommandOutput::of(load.args(["--single-transaction", "-d", &fresh.url]).arg(&self.file)).await.printed();
            world.settings.database.url = Secret::new(&fresh.url);
            world.database = fresh;
        }
        // The backup holds the old server's lease, whose term here is too long to wait for.
        world.database.run("DELETE FROM nodes").await;
        admin(&world.database, &["restored"]).await;
        world.advance(5);
        world.resume().await;
    }
}

fn postgres_tool(name: &str) -> Command {
    Command::new(PathBuf::from(service("DEEPSIX_TEST_POSTGRES_BIN")).join(name))
}

async fn accounts(world: &World) -> [Socket; 2] {
    [world.account("Ada").await, world.account("Bo").await]
}

/// Ada has seat 0, and opens.
async fn untimed_duel(world: &World) -> Duel {
    Duel::hosted(accounts(world).await, json!({"timer": null})).await.started().await
}

/// Seat 0 hits at every chance.
async fn play_until(duel: &mut Duel, seq: u64) {
    while duel.seq < seq {
        assert!(duel.step(0).await);
    }
}

async fn back_up_at_6_and_play_to_13(world: &World, backend: Backend, duel: &mut Duel) -> Backup {
    play_until(duel, 6).await;
    let backup = Backup::of(world, backend).await;
    play_until(duel, 13).await;
    backup
}

/// Returns to the restored match. If it is to grow, seat 1 has a run of hits, and seat 0 is on turn again at `seq` 15.
async fn rejoin(world: &World, duel: &mut Duel, grows: bool) {
    duel.reconnect(world).await;
    // A parked match comes only to a socket that asks.
    duel.act(0, json!({"type": "watch"})).await;
    duel.seq = 6;
    if grows {
        duel.fire(0, false).await;
        while duel.seq < 14 {
            duel.fire(1, true).await;
        }
        duel.fire(1, false).await;
        duel.latest().await;
    }
}

async fn reach(session: &mut Session, id: MatchId, seq: u64) {
    while session.view(id).is_none_or(|view| u64::from(view.seq()) < seq) {
        within("events", session.next()).await.unwrap();
    }
}

async fn sessions_reload(backend: Backend, grows: bool) {
    let mut world = World::start(backend).await;
    let mut duel = untimed_duel(&world).await;
    let id: MatchId = duel.id.parse().unwrap();
    let relay = Relay::to(world.address()).await;
    let mut player = session(relay.address, &duel.seats[0].user).await;
    let mut spectator = session(relay.address, &world.http().guest().await).await;
    spectator.send(Watch::new(id)).await.unwrap();
    let backup = back_up_at_6_and_play_to_13(&world, backend, &mut duel).await;
    for session in [&mut player, &mut spectator] {
        reach(session, id, 13).await;
    }

    backup.restore(&mut world).await;
    rejoin(&world, &mut duel, grows).await;
    relay.point_at(world.address());
    let dropped = within("the return", player.send(Resign::new(id))).await;
    assert!(matches!(dropped, Err(Error::Rewound)), "{dropped:?}");
    for session in [&mut player, &mut spectator] {
        let is_rewind = |update| matches!(update, Update::Rewound { match_id, gone: false, .. } if match_id == id);
        while !is_rewind(within("the rewind", session.next()).await.unwrap()) {}
        reach(session, id, duel.seq).await;
    }

    make_moves(&mut player, id, 1).await;
    duel.next_event().await;
    duel.finish(0).await;
    let stored = world.http().get(&format!("/matches/{id}")).await["events"].take();
    for session in [&mut player, &mut spectator] {
        reach(session, id, duel.seq).await;
        assert!(session.view(id).unwrap().verify().unwrap().started);
    }
    let stored: Vec<Event> = serde_json::from_value(stored).unwrap();
    assert_eq!(spectator.view(id).unwrap().events(), stored);
}

async fn sessions_reload_a_shorter_history(backend: Backend) {
    sessions_reload(backend, false).await;
}

async fn sessions_reload_a_history_that_has_grown_past_them(backend: Backend) {
    sessions_reload(backend, true).await;
}

async fn sessions_reload_a_parked_match(backend: Backend) {
    for grows in [false, true] {
        let mut world = World::start(backend).await;
        let mut duel = untimed_duel(&world).await;
        let id: MatchId = duel.id.parse().unwrap();
        let relay = Relay::to(world.address()).await;
        let mut sessions = Vec::new();
        for hears_parked in [false, true] {
            let mut session = session_with(relay.address, &duel.seats[0].user, hears_parked).await;
            session.send(Park::new(id)).await.unwrap();
            sessions.push(session);
        }
        duel.act(0, json!({"type": "park"})).await;
        duel.act(0, json!({"type": "watch"})).await;
        let backup = back_up_at_6_and_play_to_13(&world, backend, &mut duel).await;
        for session in &mut sessions {
            reach(session, id, 13).await;
        }

        backup.restore(&mut world).await;
        rejoin(&world, &mut duel, grows).await;
        relay.point_at(world.address());
        for session in &mut sessions {
            let dropped = within("the return", session.send(Resign::new(id))).await;
            assert!(matches!(dropped, Err(Error::Rewound)), "{dropped:?}");
            next_command(session, id).await.unwrap();
            assert_eq!(json!(session.view(id).unwrap().events()), json!(events_held(&duel)));
            assert!(session.is_parked(id));
        }
    }
}

fn events_held(duel: &Duel) -> Vec<Event> {
    serde_json::from_value(json!(duel.seats[0].events(&duel.id))).unwrap()
}

async fn a_match_whose_parking_is_undone_is_the_activity_again(backend: Backend) {
    let mut world = World::start(backend).await;
    let duel = untimed_duel(&world).await;
    let id: MatchId = duel.id.parse().unwrap();
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &duel.seats[0].user).await;
    let backup = Backup::of(&world, backend).await;
    session.send(Park::new(id)).await.unwrap();

    backup.restore(&mut world).await;
    relay.point_at(world.address());
    assert_eq!(within("the match", session.next_match()).await.unwrap(), id);
    assert!(!session.is_parked(id));
}

/// Its token is in any later backup.
async fn terminal_in_adas_match(world: &World) -> Terminal {
    let mut terminal = Terminal::open(world, &[]).await;
    terminal.says("You face").await;
    terminal
}

async fn play_reloads(backend: Backend, grows: bool) {
    let mut world = World::start(backend).await;
    let mut duel = untimed_duel(&world).await;
    let mut terminal = terminal_in_adas_match(&world).await;
    let backup = back_up_at_6_and_play_to_13(&world, backend, &mut duel).await;
    let last_hit = duel.latest().await["strikes"][0]["shots"][0]["at"].as_str().unwrap().to_owned();
    terminal.says(&format!("You: {last_hit} ")).await;

    backup.restore(&mut world).await;
    rejoin(&world, &mut duel, grows).await;
    terminal.relay.point_at(world.address());
    terminal.says("The server has lost the latest moves").await;
    terminal.enter(&last_hit).await;
    assert_eq!(duel.next_event().await["strikes"][0]["shots"][0]["at"], last_hit, "that square is open again");
    terminal.enter("resign").await;
    terminal.says("The opponent's seal holds").await;
    assert_eq!(terminal.process.exited().await.0, Some(0));
}

async fn play_reloads_a_shorter_history(backend: Backend) {
    play_reloads(backend, false).await;
}

async fn play_reloads_a_history_that_has_grown_past_it(backend: Backend) {
    play_reloads(backend, true).await;
}

async fn play_says_that_a_rated_match_was_aborted(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::queued(accounts(&world).await, "classic").await.started().await;
    let mut terminal = terminal_in_adas_match(&world).await;
    let backup = Backup::of(&world, backend).await;
    duel.step(0).await;
    let shot = duel.latest().await["strikes"][0]["shots"][0]["at"].take();
    terminal.says(&format!(": {} ", shot.as_str().unwrap())).await;

    backup.restore(&mut world).await;
    terminal.relay.point_at(world.address());
    terminal.says("The server has lost the latest moves").await;
    terminal.says("The match is aborted: it was interrupted on the server's side.").await;
    assert_eq!(terminal.process.exited().await.0, Some(0));
}

async fn play_says_that_a_match_is_gone(backend: Backend) {
    let mut world = World::start(backend).await;
    let ada = world.http().account("Ada").await;
    let mut rival = world.account("Bo").await;
    let mut terminal = Terminal::open(&world, &["--casual"]).await;
    terminal.says("Waiting for an opponent").await;
    let backup = Backup::of(&world, backend).await;
    rival.ok(json!({"type": "queue_join", "ruleset": "classic", "rated": false})).await;
    terminal.says("You face Bo").await;

    backup.restore(&mut world).await;
    // The backup holds a ticket, which would have ended with its socket.
    world.connect(&ada).await.ok(json!({"type": "queue_leave"})).await;
    terminal.relay.point_at(world.address());
    let (code, errors) = terminal.process.exited().await;
    assert!(code == Some(1) && errors.concat().contains("The server has lost this match."), "{code:?} {errors:?}");
}
