//! Every route, as everyone.

use std::collections::BTreeSet;

use deepsix_protocol::API_PREFIX;

use super::*;

on!([sqlite, postgres]: every_route_admits_whom_the_table_says, a_tournament_is_an_accounts_to_make_and_to_run);
on_every_backend!(nobody_acts_on_their_own_rank_or_match, losing_a_role_takes_effect_at_once);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Who {
    Nobody,
    Guest,
    Account,
    /// An admin's.
    Key,
    Moderator,
    Admin,
}
use Who::*;

const ANYONE: &[Who] = &[Nobody, Guest, Account, Key, Moderator, Admin];

/// Who may, and the routes.
const TABLE: &[(&[Who], &[&str])] = &[
    (
        ANYONE,
        &[
            "GET /site",
            "POST /guests",
            "POST /tokens",
            "POST /recoveries",
            "POST /oidc/flows",
            "POST /oidc/callbacks",
            "POST /oidc/accounts",
            "GET /rulesets",
            "POST /layouts",
            "GET /lobby",
            "GET /rooms/{code}",
            "GET /matches/{id}",
            "GET /matches/{id}/analysis",
            "GET /matches/{id}/analysis/{seq}",
            "GET /players",
            "GET /players/{name}/accuracy",
            "GET /players/{name}",
            "GET /players/{name}/matches",
            "GET /players/{name}/replays",
            "GET /players/{name}/ratings/{ruleset}",
            "GET /leaderboards/{ruleset}",
            "GET /seasons",
            "GET /seasons/{id}/{ruleset}",
            "GET /campaign",
            "GET /daily",
            "GET /events",
            "GET /events/{week}",
            "GET /tournaments",
            "GET /tournaments/{id}",
            "GET /tournaments/{id}/matches",
            "GET /openapi.json",
            "GET /protocol.schema.json",
            "GET /protocol.d.ts",
            "POST /accounts",
        ],
    ),
    (
        &[Guest, Account, Key, Moderator, Admin],
        &[
            "GET /me",
            "DELETE /me/notices",
            "GET /me/matches",
            "GET /me/preferences",
            "PUT /me/preferences",
            "GET /me/follows",
            "PUT /me/follows/{player}",
            "DELETE /me/follows/{player}",
            "GET /me/blocks",
            "PUT /me/blocks/{player}",
            "DELETE /me/blocks/{player}",
            "POST /reports",
            // These look at the body or the tournament first. Who may then has a test of its own.
            "POST /tournaments",
            "POST /tournaments/{id}/start",
            "DELETE /tournaments/{id}/players/{player}",
            "DELETE /tournaments/{id}",
            "DELETE /tokens/current",
        ],
    ),
    (
        &[Guest, Account, Moderator, Admin],
        &["GET /me/sessions", "DELETE /me/sessions/{id}", "GET /me/export", "PUT /me/password", "DELETE /me"],
    ),
    (
        &[Account, Moderator, Admin],
        &[
            "GET /me/credentials",
            "POST /me/recovery-code",
            "POST /me/keys",
            "GET /me/keys",
            "GET /me/keys/{id}",
            "DELETE /me/keys/{id}",
            "DELETE /me/identities/{id}",
        ],
    ),
    (
        &[Moderator, Admin],
        &[
            "GET /admin/reports",
            "PUT /admin/reports/{id}/outcome",
            "GET /admin/leads",
            "GET /admin/log",
            "GET /admin/players",
            "GET /admin/staff",
            "GET /admin/players/{id}",
            "DELETE /admin/players/{id}",
            "GET /admin/players/{id}/matches",
            "POST /admin/players/{id}/warnings",
            "PUT /admin/players/{id}/name",
            "PUT /admin/players/{id}/ban",
            "DELETE /admin/players/{id}/ban",
            "GET /admin/online",
            "GET /admin/matches",
            "POST /admin/matches/{id}/abort",
            "PUT /admin/tournaments/{id}",
            "GET /admin/days",
            "GET /admin/invites",
            "POST /admin/invites",
            "DELETE /admin/invites/{code}",
        ],
    ),
    (
        &[Admin],
        &[
            "PUT /admin/players/{id}/role",
            "POST /admin/players/{id}/password",
            "PUT /admin/announcement",
            "DELETE /admin/announcement",
            "PUT /admin/pause",
            "DELETE /admin/pause",
        ],
    ),
];
const ENDS_THE_TOKEN: [&str; 2] = ["DELETE /tokens/current", "DELETE /me"];

async fn sign_up(world: &World, who: Who, round: usize) -> Http {
    let name = format!("{who:?}_{round}");
    let user = match who {
        Nobody => return world.http(),
        Guest => world.http().guest().await,
        Account => world.http().account(&name).await,
        Key => key_of(world, &world.staff(&name, Role::Admin).await).await,
        Moderator => world.staff(&name, Role::Moderator).await,
        Admin => world.staff(&name, Role::Admin).await,
    };
    world.http().by(&user)
}

async fn every_route_admits_whom_the_table_says(backend: Backend) {
    let world = World::start(backend).await;
    let document = world.http().get("/openapi.json").await;
    let routes: BTreeSet<String> = (document["paths"].as_object().unwrap().iter())
        .flat_map(|(path, item)| {
            let path = path.strip_prefix(API_PREFIX).unwrap();
            item.as_object().unwrap().keys().map(move |method| format!("{} {path}", method.to_uppercase()))
        })
        .collect();
    let table: Vec<_> =
        TABLE.iter().flat_map(|(allowed, routes)| routes.iter().map(move |route| (*route, *allowed))).collect();
    assert_eq!(races::sorted(table.iter().map(|(route, _)| *route)), Vec::from_iter(&routes));

    for &who in ANYONE {
        let mut http = sign_up(&world, who, 0).await;
        for (round, &(route, allowed)) in (1..).zip(&table) {
            let (method, template) = route.split_once(' ').unwrap();
            let filled = template
                .split('/')
                .map(|part| if part.starts_with('{') { uuid::Uuid::max().to_string() } else { part.into() });
            let outcome = http.error(method, &filled.collect::<Vec<_>>().join("/"), NONE).await;
            if allowed.contains(&who) {
                let is_let_in = !outcome.starts_with("403") && outcome != "401 unauthorized";
                assert!(is_let_in && !outcome.starts_with('5'), "{route} as {who:?}: {outcome}");
            } else {
                assert_eq!(
                    outcome,
                    if who == Nobody { "401 unauthorized" } else { "403 forbidden" },
                    "{route} as {who:?}"
                );
            }
            if ENDS_THE_TOKEN.contains(&route) {
                http = sign_up(&world, who, round).await;
            }
        }
    }
}

async fn a_tournament_is_an_accounts_to_make_and_to_run(backend: Backend) {
    let world = World::start(backend).await;
    let organiser = world.http().by(&world.http().account("Ada").await);
    let form = json!({"name": "Friday", "format": "arena", "starts": world.now() + 60_000});
    let mut listed = form.clone();
    listed["listed"] = json!(true);
    for &who in &ANYONE[1..] {
        let http = sign_up(&world, who, 0).await;
        let is_staff = matches!(who, Moderator | Admin);
        for (form, may) in [(&form, who != Guest), (&listed, is_staff)] {
            let (status, _) = http.call("POST", "/tournaments", form.clone()).await;
            assert_eq!(status, if may { 201 } else { 403 }, "{form} as {who:?}");
        }

        let id = organiser.ok("POST", "/tournaments", form.clone()).await["tournament"]["id"].take();
        let mut entrant = world.guest().await;
        entrant.ok(json!({"type": "tournament_join", "tournament": id})).await;
        let removal = format!("/players/{}", entrant.user.id);
        for (method, rest, done) in [("POST", "/start", 200), ("DELETE", &*removal, 204), ("DELETE", "", 204)] {
            let (status, _) = http.call(method, &format!("/tournaments/{}{rest}", id.as_str().unwrap()), NONE).await;
            assert_eq!(status, if is_staff { done } else { 403 }, "{method} {rest} as {who:?}");
        }
    }
}

async fn nobody_acts_on_their_own_rank_or_match(backend: Backend) {
    let world = World::start(backend).await;
    let [mo, peer] = [world.staff("Mo", Role::Moderator).await, world.staff("Peer", Role::Moderator).await];
    let [boss, other_boss] = [world.staff("Boss", Role::Admin).await, world.staff("Chief", Role::Admin).await];
    let why = json!({"reason": "because", "role": "none"});
    let actions = [("POST", "/warnings"), ("PUT", "/name"), ("PUT", "/ban"), ("DELETE", "/ban"), ("DELETE", "")];
    let logged = world.http().by(&boss).get("/admin/log").await;
    for (actor, target) in [(&mo, &mo), (&mo, &peer), (&mo, &boss), (&boss, &boss), (&boss, &other_boss)] {
        let admins_own = [("PUT", "/role"), ("POST", "/password")].into_iter().filter(|_| actor.id == boss.id);
        for (method, rest) in actions.into_iter().chain(admins_own) {
            let outcome = world.http().by(actor).reason(method, &player_route(target, rest), why.clone()).await;
            assert_eq!(outcome, "403 outranked", "{} {method} {rest} {}", actor.name, target.name);
        }
    }
    let promotion = world.http().by(&boss).reason("PUT", &player_route(&mo, "/role"), json!({"role": "admin"})).await;
    assert_eq!(promotion, "403 admin_by_shell");

    let duel = Duel::hosted([world.connect(&mo).await, world.account("Ada").await], json!({})).await;
    let abort = format!("/admin/matches/{}/abort", duel.id);
    assert_eq!(world.http().by(&mo).reason("POST", &abort, NONE).await, "403 own_match");
    assert_eq!(world.http().by(&peer).reason("POST", &abort, NONE).await, "403 outranked");
    // Banning or deleting the opponent would decide it too.
    assert_eq!(
        world.http().by(&mo).reason("PUT", &player_route(&duel.seats[1].user, "/ban"), why).await,
        "403 own_match"
    );
    assert_eq!(
        world.http().by(&mo).reason("DELETE", &player_route(&duel.seats[1].user, ""), NONE).await,
        "403 own_match"
    );
    assert_eq!(world.http().by(&boss).get("/admin/log").await, logged);

    world.http().by(&boss).ok("POST", &abort, NONE).await;
    assert_eq!(world.http().by(&boss).error("POST", &abort, NONE).await, "409 wrong_phase");
    assert_eq!(
        each(&world.http().by(&boss).get("/admin/log?limit=2").await["entries"], "action"),
        json!(["abort", "set_role"])
    );
}

async fn losing_a_role_takes_effect_at_once(backend: Backend) {
    let world = World::start(backend).await;
    let boss = world.staff("Boss", Role::Admin).await;
    let mo = world.http().account("Mo").await;
    let appoint = async |role: &str| {
        Http::new(world.address()).by(&boss).call("PUT", &player_route(&mo, "/role"), json!({"role": role})).await.0
    };

    assert_eq!([appoint("moderator").await, appoint("captain").await], [204, 400]);
    assert_eq!(world.http().by(&mo).get("/me").await["role"], "moderator");
    assert_eq!(world.http().by(&key_of(&world, &mo).await).get("/me").await["role"], NONE);
    let staff = world.http().by(&mo).get("/admin/staff").await;
    assert_eq!(each(&staff["players"], "role"), json!(["admin", "moderator"]));

    assert_eq!(appoint("none").await, 204);
    assert_eq!(world.http().by(&mo).reason("GET", "/admin/staff", NONE).await, "403 role_needed");
    let guest = player_route(&world.http().guest().await, "/role");
    assert_eq!(world.http().by(&boss).reason("PUT", &guest, json!({"role": "moderator"})).await, "403 needs_account");
}
