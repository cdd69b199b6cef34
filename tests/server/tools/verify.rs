//! `deepsix verify` on files as people save them.

use crate::support::*;

on!([sqlite]: a_replay_verifies_however_it_was_saved, the_exit_code_tells_a_forgery_from_a_wrong_file);

async fn played(world: &World) -> Value {
    let players = [world.account("李明").await, world.guest().await];
    let mut duel = Duel::hosted(players, json!({"preset": "quick_7"})).await.started().await;
    let path = format!("/matches/{}", duel.id);
    let (code, printed) = verify(world.http().get(&path).await.to_string()).await;
    assert!(code == 2 && printed.contains("has not ended"), "{printed}");
    duel.finish(0).await;
    world.http().get(&path).await
}

async fn a_replay_verifies_however_it_was_saved(backend: Backend) {
    // `Value` sorts its keys, so this also reorders them.
    let pretty = format!("{:#}\n", played(&World::start(backend).await).await).replace('\n', "\r\n");
    let marked = format!("\u{feff}{pretty}");
    let expected = verify(&pretty).await;
    assert!(expected.0 == 0 && expected.1.contains("Seat 0 won (sunk)"), "{expected:?}");
    for text in [&pretty, &marked] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for file in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(verify(file).await, expected);
        }
    }
}

async fn the_exit_code_tells_a_forgery_from_a_wrong_file(backend: Backend) {
    let replay = played(&World::start(backend).await).await.to_string();
    let files = [
        (replay.replacen("\"hit\"", "\"miss\"", 1), 1, "seq 5"),
        (replay.replacen("\"fired\"", "\"Fired\"", 1), 1, "seq 5 was skipped"),
        (replay[..replay.len() / 2].to_owned(), 2, "not JSON"),
        (String::new(), 2, "not JSON"),
        ("{}".into(), 2, "not a replay"),
        (replay.clone() + &" ".repeat(16 << 20), 2, "16 MiB"),
    ];
    for (file, code, cause) in files {
        let (exit, printed) = verify(file).await;
        assert!(exit == code && printed.contains(cause) && printed.lines().count() == 1, "{exit}: {printed}");
    }
    assert_eq!(deepsix().args(["verify", "no-such-file"]).output().await.unwrap().status.code(), Some(2));
}
