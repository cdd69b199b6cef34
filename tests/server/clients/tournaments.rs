//! The client crate in tournaments.

use deepsix_client::{Api, Page, Session, Update};
use deepsix_protocol::{
    Activity, EntrantStatus, ErrorCode, FaultReason, Level, MatchId, Role, ServerMessage, Tournament, TournamentFormat,
    TournamentState,
    command::{BotStart, Ping, Ready, Resign, TournamentJoin, TournamentLeave},
    http::{NewTournament, TournamentChange},
};

use super::relay::{Fault, Relay};
use crate::support::{client_player::*, *};

on!([sqlite, cluster]:
    joining_and_leaving_work_though_they_or_their_answers_are_lost,
    entries_are_right_after_a_break,
    an_untimed_match_makes_way_and_is_played_on,
    each_battle_of_a_tie_is_the_next_match,
    a_tournaments_battle_is_not_taken_for_a_lost_answer,
);

fn api_of(world: &World, user: &User) -> Api {
    Api::new(&world.address().to_string()).unwrap().with_token(user.token.as_str())
}

pub async fn organiser(world: &World) -> Api {
    api_of(world, &world.http().account("Organiser").await)
}

/// It starts in ten minutes, and a knockout's ties are the best of three.
pub async fn hold(world: &World, organiser: &Api, name: &str, format: TournamentFormat) -> Tournament {
    let mut form = NewTournament::new(name, format, world.now() + 600_000);
    form.best_of = Some(3);
    organiser.create_tournament(&form).await.unwrap()
}

pub async fn rival_in(world: &World, tournament: &Tournament) -> Socket {
    let mut rival = world.account("Bo").await;
    rival.ok(json!({"type": "tournament_join", "tournament": tournament.id})).await;
    rival
}

/// The next news of a tournament: its name, and the player's status unless the entry closed unseen.
async fn news(session: &mut Session) -> (String, Option<EntrantStatus>) {
    loop {
        match within("news of a tournament", session.next()).await.unwrap() {
            Update::Pushed(ServerMessage::Tournament { tournament, status, .. }) => {
                return (tournament.name, Some(status));
            }
            Update::EntryClosed { tournament, .. } => return (tournament.name, None),
            _ => {}
        }
    }
}

async fn join(session: &mut Session, tournament: &Tournament) {
    let reply = within("the entry", session.send(TournamentJoin::new(&tournament.code))).await.unwrap();
    assert_eq!(reply.tournament, Some(tournament.id));
    assert_eq!(news(session).await, (tournament.name.clone(), Some(EntrantStatus::Active)));
}

fn entries(session: &Session) -> Vec<(&str, TournamentState, EntrantStatus)> {
    let entries = session.entries().iter();
    entries.map(|entry| (entry.tournament.name.as_str(), entry.tournament.state, entry.status)).collect()
}

/// The rival resigns once the battle has started.
async fn win(session: &mut Session, rival: &mut Socket, id: MatchId) {
    within("the seal", session.send(Ready::new(id))).await.unwrap();
    for command in ["ready", "resign"] {
        rival.ok(json!({"type": command, "match": id})).await;
    }
}

async fn until_it_ends(session: &mut Session, id: MatchId) {
    while session.view(id).is_none_or(|view| view.ending().is_none()) {
        within("the end", session.next()).await.unwrap();
    }
}

#[tokio::test]
async fn each_call_reaches_its_route() {
    let world = World::start(Backend::Sqlite).await;
    let (api, page) = (organiser(&world).await, Page::default());
    let cup = hold(&world, &api, "Cup", TournamentFormat::Knockout).await;
    assert_eq!(api.start_tournament(cup.id).await.unwrap_err().reason(), Some(FaultReason::TooFewEntrants));
    let first = api.tournaments(&Page::of(1)).await.unwrap();
    let second = api.tournaments(&Page::of(1).at(first.next.unwrap())).await.unwrap();
    assert_eq!((&first.tournaments[0], &*second.tournaments[0].name), (&cup, "Daily Arena"));

    let mut change = TournamentChange::new();
    change.listed = Some(true);
    let moderator = api_of(&world, &world.staff("Mo", Role::Moderator).await);
    assert!(moderator.admin().change_tournament(&cup.code, &change).await.unwrap().listed);
    assert_eq!(api.lobby().await.unwrap().tournaments[0].id, cup.id);

    let mut entrants = [world.guest().await, world.guest().await, world.guest().await];
    for entrant in &mut entrants {
        entrant.ok(json!({"type": "tournament_join", "tournament": cup.id})).await;
    }
    api.remove_entrant(cup.id, entrants[2].user.id.parse().unwrap()).await.unwrap();
    assert_eq!(api.start_tournament(&cup.code).await.unwrap().state, TournamentState::Running);
    let id = entrants[0].paired().await;
    assert_eq!(api.tournament_matches(cup.id, &page).await.unwrap().matches[0].id.to_string(), id);

    api.cancel_tournament(cup.id).await.unwrap();
    let details = api.tournament(&cup.code, &page).await.unwrap();
    assert_eq!((details.tournament.state, details.standings.len()), (TournamentState::Cancelled, 2));
    assert_eq!(details.rounds.unwrap()[0][0].seeds, [Some(1), Some(2)]);
}

async fn joining_and_leaving_work_though_they_or_their_answers_are_lost(backend: Backend) {
    let world = World::start(backend).await;
    let api = organiser(&world).await;
    let arena = hold(&world, &api, "Arena", TournamentFormat::Arena).await;
    for loss in [Fault::LoseAnswer, Fault::LoseCommand] {
        let relay = Relay::to(world.address()).await;
        let mut session = session(relay.address, &world.http().guest().await).await;
        relay.inject(loss);
        join(&mut session, &arena).await;
        assert!(relay.has_fired());
        assert_eq!(entries(&session), [("Arena", TournamentState::Open, EntrantStatus::Active)]);
        assert_eq!(api.tournament(arena.id, &Page::default()).await.unwrap().tournament.players, 1);

        relay.inject(loss);
        let reply = within("the leaving", session.send(TournamentLeave::new(&arena.code))).await.unwrap();
        assert_eq!(reply.tournament, Some(arena.id));
        let status = (loss == Fault::LoseCommand).then_some(EntrantStatus::Withdrawn);
        assert_eq!(news(&mut session).await, ("Arena".into(), status));
        assert_eq!(entries(&session), []);
        assert_eq!(api.tournament(arena.id, &Page::default()).await.unwrap().tournament.players, 0);
    }
}

async fn entries_are_right_after_a_break(backend: Backend) {
    let mut world = World::start(backend).await;
    let host = world.http().account("Organiser").await;
    let user = world.http().guest().await;
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &user).await;
    let mut ids = Vec::new();
    for name in ["Unchanged", "Started", "Cancelled"] {
        let arena = hold(&world, &api_of(&world, &host), name, TournamentFormat::Arena).await;
        join(&mut session, &arena).await;
        ids.push(arena.id);
    }

    world.restart().await;
    let api = api_of(&world, &host);
    api.start_tournament(ids[1]).await.unwrap();
    api.cancel_tournament(ids[2]).await.unwrap();
    relay.point_at(world.address());
    assert_eq!(news(&mut session).await, ("Started".into(), Some(EntrantStatus::Active)));
    assert_eq!(news(&mut session).await, ("Cancelled".into(), None));
    let left = [
        ("Unchanged", TournamentState::Open, EntrantStatus::Active),
        ("Started", TournamentState::Running, EntrantStatus::Active),
    ];
    assert_eq!(entries(&session), left);

    let mut fresh = client_player::session(world.address(), &user).await;
    fresh.send(Ping::new()).await.unwrap();
    assert_eq!(races::sorted(entries(&fresh).iter().map(|entry| entry.0)), ["Started", "Unchanged"]);
    fresh.send(TournamentLeave::new(ids[1].to_string())).await.unwrap();
    assert_eq!(news(&mut session).await, ("Started".into(), Some(EntrantStatus::Paused)));
}

async fn an_untimed_match_makes_way_and_is_played_on(backend: Backend) {
    for hears_parked in [false, true] {
        let world = World::start(backend).await;
        let api = organiser(&world).await;
        let cup = hold(&world, &api, "Cup", TournamentFormat::Knockout).await;
        let _rival = rival_in(&world, &cup).await;
        let mut session = session_with(world.address(), &world.http().guest().await, hears_parked).await;
        join(&mut session, &cup).await;
        let mut practice = BotStart::new(Level::Easy);
        practice.rules = rules(json!({"preset": "quick_7"}));
        let aside = start(&mut session, practice).await;
        make_moves(&mut session, aside, 2).await;

        api.start_tournament(cup.id).await.unwrap();
        while session.activity().and_then(Activity::match_id) == Some(aside) {
            within("the summons", session.next()).await.unwrap();
        }
        let battle = within("the battle", session.next_match()).await.unwrap();
        assert_eq!(session.view(battle).unwrap().tournament(), Some(cup.id));
        make_moves(&mut session, aside, 2).await;
        assert_eq!(Vec::from_iter(session.parked().map(|view| view.id())), [aside]);

        session.send(Resign::new(battle)).await.unwrap();
        assert_eq!(within("the end", session.next_move(battle)).await.unwrap(), None);
        play_out(&mut session, aside).await;
        assert!(session.is_parked(aside) && !session.is_parked(battle));
    }
}

async fn each_battle_of_a_tie_is_the_next_match(backend: Backend) {
    for (hears_parked, breaks) in [(false, false), (false, true), (true, false), (true, true)] {
        let world = World::start(backend).await;
        let api = organiser(&world).await;
        let cup = hold(&world, &api, "Cup", TournamentFormat::Knockout).await;
        let mut rival = rival_in(&world, &cup).await;
        let user = world.http().guest().await;
        // It keeps the player online, so that the second battle can begin during the break.
        let mut elsewhere = world.connect(&user).await;
        let relay = Relay::to(world.address()).await;
        let mut session = session_with(relay.address, &user, hears_parked).await;
        join(&mut session, &cup).await;
        api.start_tournament(cup.id).await.unwrap();

        let first = within("the first battle", session.next_match()).await.unwrap();
        if breaks {
            relay.admit_sockets(false);
            relay.inject(Fault::LoseCommand);
            let (sealed, ()) = tokio::join!(within("the seal", session.send(Ready::new(first))), async {
                eventually("the loss", async || relay.has_fired()).await;
                elsewhere.ok(json!({"type": "ready", "match": first})).await;
                for command in ["ready", "resign"] {
                    rival.ok(json!({"type": command, "match": first})).await;
                }
                let is_second = |push: &Value| push["events"][0]["kind"] == "created" && push["match"] != json!(first);
                rival.until("the second battle", |socket| socket.transcript.iter().any(is_second).then_some(())).await;
                relay.admit_sockets(true);
            });
            sealed.unwrap();
        } else {
            win(&mut session, &mut rival, first).await;
        }
        until_it_ends(&mut session, first).await;

        let second = within("the second battle", session.next_match()).await.unwrap();
        assert_ne!(second, first);
        win(&mut session, &mut rival, second).await;
        until_it_ends(&mut session, second).await;
        while !session.entries().is_empty() {
            within("the finish", session.next()).await.unwrap();
        }
        for view in [first, second].map(|id| session.view(id).unwrap()) {
            assert_eq!(view.verify().unwrap().winner, view.seat());
        }
    }
}

async fn a_tournaments_battle_is_not_taken_for_a_lost_answer(backend: Backend) {
    let world = World::start(backend).await;
    let api = organiser(&world).await;
    let cup = hold(&world, &api, "Cup", TournamentFormat::Knockout).await;
    let mut rival = rival_in(&world, &cup).await;
    let user = world.http().guest().await;
    let _stays_online = world.connect(&user).await;
    let relay = Relay::to(world.address()).await;
    let mut session = session(relay.address, &user).await;
    join(&mut session, &cup).await;

    relay.admit_sockets(false);
    relay.inject(Fault::LoseCommand);
    let (reply, battle) = tokio::join!(within("a reply", session.send(BotStart::new(Level::Easy))), async {
        eventually("the loss", async || relay.has_fired()).await;
        api.start_tournament(cup.id).await.unwrap();
        let battle = rival.paired().await;
        relay.admit_sockets(true);
        battle
    });
    assert_eq!(reply.unwrap_err().code(), Some(ErrorCode::Busy));
    assert_eq!(within("the battle", session.next_match()).await.unwrap().to_string(), battle);
}
