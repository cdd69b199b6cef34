//! NATS loses messages, asks who is calling, and is shared.

use std::path::Path;

use data_encoding::BASE64URL_NOPAD;
use deepsix_server::settings::{self, Secret};
use nkeys::KeyPair;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use super::rig::{OwnNats, Proxy, ServerConfig};
use crate::support::*;

on!([cluster]:
    lost_messages_heal,
    moves_are_sent_only_where_someone_listens,
    a_lost_notice_of_a_rematch_heals,
    lost_notices_of_challenges_and_parked_matches_heal,
    messages_of_another_version_are_refused_and_cost_no_turn,
    two_clusters_share_one_nats_by_prefix,
    a_missing_permission_is_named_at_start,
    a_permission_that_is_withdrawn_is_named_until_it_is_back,
    a_listener_on_every_subject_does_not_stop_play,
    a_token_and_tls_are_checked,
    a_credentials_file_is_used,
);

async fn cluster_on(backend: Backend, url: &str, adjust: impl FnOnce(&mut settings::Nats)) -> World {
    World::with(backend, |settings| {
        settings.timing.reconcile = "100ms".parse().unwrap();
        settings.nats = settings::Nats { url: Some(Secret::new(url)), ..Default::default() };
        adjust(&mut settings.nats);
    })
    .await
}

/// Both seats are on different nodes, so orders and events cross NATS.
async fn plays(world: &World) {
    let mut duel = Duel::in_room(world, json!({"preset": "quick_7"})).await.started().await;
    assert_eq!(duel.finish(0).await["winner"], 0);
}

/// The reason that a server gives for not starting.
async fn refusal(world: &World, url: &str) -> String {
    let mut server = ServerConfig::to(&world.database.url).set("nats.url", url).spawn();
    assert_eq!(server.exit_code().await, Some(1));
    server.log()
}

fn signed_in(nats: &OwnNats, credentials: &str) -> String {
    nats.url().replace("//", &format!("//{credentials}@"))
}

async fn lost_messages_heal(backend: Backend) {
    let nats = OwnNats::new("").await;
    let proxy = Proxy::before(nats.url()).await;
    let world = cluster_on(backend, &proxy.url, |_| {}).await;
    proxy.lose_notices();

    // The host hears of the start, every move, the end, an offer and a revoked token only from the store.
    let mut duel = Duel::in_room(&world, json!({"preset": "quick_7"})).await.started().await;
    assert_eq!(duel.finish(1).await["winner"], 1);
    duel.seats[0].activity(None).await;
    duel.act(1, json!({"type": "rematch"})).await;
    duel.seats[0].pushed("rematch_offered").await;
    let mut tabs = [world.connect(&duel.seats[0].user).await, world.connect(&duel.seats[0].user).await];
    world.http().by(&duel.seats[0].user).ok("DELETE", "/tokens/current", Value::Null).await;
    assert_eq!([tabs[0].closed().await, tabs[1].closed().await], [1008; 2]);
    assert!(proxy.rewritten() > 20, "only {} notices were lost", proxy.rewritten());
}

async fn moves_are_sent_only_where_someone_listens(backend: Backend) {
    let nats = OwnNats::new("").await;
    let proxy = Proxy::before(nats.url()).await;
    let world = World::with(backend, |settings| {
        // So that nothing here can be healed from the store.
        settings.timing.reconcile = "1h".parse().unwrap();
        settings.nats = settings::Nats { url: Some(Secret::new(&proxy.url)), ..Default::default() };
    })
    .await;
    let mut duel = Duel::in_room(&world, json!({"shots": "one_shot"})).await.started().await;
    // NATS reads either case, so this only counts what is sent to spectators.
    proxy.rewrite("PUB deepsix.match.", "pub deepsix.match.");
    for turn in 0..40 {
        duel.fire(turn % 2, false).await;
    }
    assert!(proxy.rewritten() < 10, "{} of 40 moves were sent to nobody", proxy.rewritten());

    let mut spectators = [world.guest().await, world.guest().await];
    for socket in &mut spectators {
        socket.ok(duel.command("watch")).await;
    }
    for turn in 0..4 {
        duel.fire(turn % 2, false).await;
    }
    for socket in &mut spectators {
        assert_eq!(socket.event(&duel.id, duel.seq).await["kind"], "fired");
    }
}

async fn lost_notices_of_challenges_and_parked_matches_heal(backend: Backend) {
    let nats = OwnNats::new("").await;
    let proxy = Proxy::before(nats.url()).await;
    let world = cluster_on(backend, &proxy.url, |_| {}).await;
    proxy.lose_notices();

    // Ada is on the other node from Bob, who starts and ends it all.
    let [mut ada, mut bob] = [world.parking_guest().await, world.parking_guest().await];
    let withdrawn = bob.challenge(&ada.user, json!({})).await;
    assert_eq!(ada.pushed("challenged").await["challenge"]["id"], withdrawn);
    bob.ok(json!({"type": "challenge_cancel", "challenge": withdrawn})).await;
    assert_eq!(ada.pushed("challenge_closed").await, json!({"type": "challenge_closed", "challenge": withdrawn}));

    let mut battles = Vec::new();
    for days in [1, 3] {
        let challenge = ada.challenge(&bob.user, json!({"days": days})).await;
        battles.push(bob.start(json!({"type": "challenge_accept", "challenge": challenge})).await);
    }
    for (kind, event) in [("ready", "sealed"), ("resign", "ended")] {
        for id in &battles {
            bob.ok(json!({"type": kind, "match": id})).await;
        }
        for id in &battles {
            ada.event_of(id, event).await;
        }
    }
    assert!(proxy.rewritten() > 8, "only {} notices were lost", proxy.rewritten());
}

async fn a_lost_notice_of_a_rematch_heals(backend: Backend) {
    let nats = OwnNats::new("").await;
    let proxy = Proxy::before(nats.url()).await;
    let world = cluster_on(backend, &proxy.url, |_| {}).await;
    proxy.lose_notices();

    let mut duel = Duel::in_room(&world, json!({})).await;
    let mut spectators = [world.guest().await, world.guest().await];
    for socket in &mut spectators {
        socket.ok(duel.command("watch")).await;
    }
    duel.act(0, json!({"type": "resign"})).await;
    duel.act(0, json!({"type": "rematch"})).await;
    let rematch = duel.act(1, json!({"type": "rematch"})).await["match"].take();
    for socket in &mut spectators {
        assert_eq!(socket.pushed("rematch_started").await["rematch"], rematch);
        assert_eq!(socket.events(&duel.id).last().unwrap()["kind"], "ended");
    }
}

async fn messages_of_another_version_are_refused_and_cost_no_turn(backend: Backend) {
    let nats = OwnNats::new("").await;
    let proxy = Proxy::before(nats.url()).await;
    let world = cluster_on(backend, &proxy.url, |_| {}).await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
    let fire = duel.aim(0, true).await;

    // A forwarded command is the version byte and a JSON array.
    proxy.rewrite("\r\n\x02[", "\r\n\x03[");
    assert_eq!(duel.outcome(0, fire.clone()).await, "unavailable");
    world.advance(10);
    assert_eq!(duel.next_event().await["kind"], "resumed");
    proxy.heal();
    assert_eq!(duel.outcome(0, fire).await, "ok");
}

async fn two_clusters_share_one_nats_by_prefix(backend: Backend) {
    let user = |name| {
        format!(
            r#"{{user: {name}, password: "p@ss {name}", permissions: {{publish: "{name}.>", subscribe: "{name}.>"}}}}"#
        )
    };
    let nats = OwnNats::new(&format!("authorization {{ users: [{}, {}] }}", user("east"), user("west"))).await;
    let confined = async |name: &str| {
        let url = signed_in(&nats, &format!("{name}:p%40ss%20{name}"));
        cluster_on(backend, &url, |nats| nats.prefix = name.into()).await
    };
    let east = confined("east").await;
    let west = confined("west").await;
    tokio::join!(plays(&east), plays(&west));

    let refusal = refusal(&east, &signed_in(&nats, "east:hunter2")).await;
    assert!(refusal.contains("can't use NATS: authorization") && !refusal.contains("hunter2"), "{refusal}");
}

fn denying(action: &str, kind: &str) -> String {
    let permissions = format!(r#"{{{action}: {{deny: "deepsix.{kind}.>"}}}}"#);
    format!("authorization {{ users: [{{user: node, password: sesame, permissions: {permissions}}}] }}")
}

async fn a_missing_permission_is_named_at_start(backend: Backend) {
    let database = Database::new(backend).await;
    for (action, named) in [("publish", "Publish"), ("subscribe", "Subscription")] {
        for kind in ["echo", "inbox", "node", "player", "match"] {
            let nats = OwnNats::new(&denying(action, kind)).await;
            let config = ServerConfig::to(&database.url).with_long_timeouts();
            let mut server = config.set("nats.url", &signed_in(&nats, "node:sesame")).spawn();
            assert_eq!(server.exit_code().await, Some(1));
            let cause = format!("can't use NATS: Permissions Violation for {named} to deepsix.{kind}.>");
            assert!(server.log().contains(&cause), "{cause}");
        }
    }
}

async fn a_permission_that_is_withdrawn_is_named_until_it_is_back(backend: Backend) {
    let database = Database::new(backend).await;
    let mut nats = OwnNats::new(&denying("subscribe", "unused")).await;
    let mut server = ServerConfig::to(&database.url).set("nats.url", &signed_in(&nats, "node:sesame")).start().await;
    nats.reconfigure(&denying("subscribe", "node"));
    server.logs("waiting: can't use NATS: Permissions Violation for Subscription to deepsix.node.>").await;
    assert!(!server.is_ready().await);
    nats.reconfigure(&denying("subscribe", "unused"));
    server.ready().await;
}

async fn a_listener_on_every_subject_does_not_stop_play(backend: Backend) {
    let nats = OwnNats::new("").await;
    let mut listener = BufReader::new(TcpStream::connect(nats.url().strip_prefix("nats://").unwrap()).await.unwrap());
    listener.write_all(b"CONNECT {}\r\nSUB > 1\r\nPING\r\n").await.unwrap();
    let mut lines = listener.lines();
    while lines.next_line().await.unwrap().unwrap() != "PONG" {}
    plays(&cluster_on(backend, nats.url(), |_| {}).await).await;
}

async fn a_token_and_tls_are_checked(backend: Backend) {
    let folder = tempfile::TempDir::new().unwrap();
    let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    openssl(folder.path(), &format!("{certify} -subj /CN=authority -keyout ca.key -out ca.pem"));
    let leaf = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    openssl(folder.path(), &format!("{certify} -subj /CN=nats -CA ca.pem -CAkey ca.key {leaf} -keyout key -out cert"));
    let [ca, cert, key] = ["ca.pem", "cert", "key"].map(|name| folder.path().join(name));
    let config =
        format!("authorization {{ token: sesame }}\ntls {{ cert_file: {cert:?}, key_file: {key:?}, timeout: 60 }}");
    let nats = OwnNats::new(&config).await;

    let url = signed_in(&nats, "sesame").replace("nats:", "tls:");
    let world = cluster_on(backend, &url, |nats| nats.ca_file = Some(ca)).await;
    plays(&world).await;
    let refusal = refusal(&world, &url).await;
    assert!(refusal.contains("can't use NATS") && refusal.contains("certificate"), "{refusal}");
}

fn openssl(folder: &Path, arguments: &str) {
    let output = std::process::Command::new("openssl").args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

async fn a_credentials_file_is_used(backend: Backend) {
    let operator = KeyPair::new_operator();
    let account = KeyPair::new_account();
    let user = KeyPair::new_user();
    let unlimited = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1});
    let nats = OwnNats::new(&format!(
        "operator: {}\nresolver: MEMORY\nresolver_preload: {{ {}: {} }}",
        jwt(&operator, &operator, "operator", json!({})),
        account.public_key(),
        jwt(&operator, &account, "account", json!({"limits": unlimited})),
    ))
    .await;
    let block = |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n");
    let file = tempfile::NamedTempFile::new().unwrap();
    let token = jwt(&account, &user, "user", unlimited);
    let seed = user.seed().unwrap();
    std::fs::write(&file, block("NATS USER JWT", token) + &block("USER NKEY SEED", seed)).unwrap();

    let world = cluster_on(backend, nats.url(), |nats| nats.credentials_file = Some(file.path().into())).await;
    plays(&world).await;
    assert!(refusal(&world, nats.url()).await.contains("can't use NATS: authorization"));
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, kind: &str, mut claims: Value) -> String {
    claims["type"] = json!(kind);
    claims["version"] = json!(2);
    let body = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "iat": 1, "nats": claims});
    let parts = [json!({"typ": "JWT", "alg": "ed25519-nkey"}), body];
    let signed = parts.map(|part| BASE64URL_NOPAD.encode(part.to_string().as_bytes())).join(".");
    format!("{signed}.{}", BASE64URL_NOPAD.encode(&issuer.sign(signed.as_bytes()).unwrap()))
}
