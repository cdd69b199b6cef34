//! `deepsix verify` on files as people save them.

use crate::support::*;

on!([sqlite]:
    a_replay_verifies_however_it_was_saved,
    the_exit_code_tells_a_forgery_from_a_wrong_file,
    many_are_checked_from_files_and_the_standard_input,
);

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
        (" ".repeat(16 << 20) + &replay, 2, "16 MiB"),
    ];
    for (file, code, cause) in files {
        let (exit, printed) = verify(file).await;
        assert!(exit == code && printed.contains(cause) && printed.lines().count() == 1, "{exit}: {printed}");
    }
    assert_eq!(deepsix().args(["verify", "no-such-file"]).output().await.unwrap().status.code(), Some(2));
}

async fn many_are_checked_from_files_and_the_standard_input(backend: Backend) {
    let replay = played(&World::start(backend).await).await.to_string();
    let forged = replay.replacen("\"hit\"", "\"miss\"", 1);
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("one", replay.clone()),
        ("many", format!("\u{feff}{replay}\r\n\r\n{replay}\r\n")),
        ("mixed", format!("{replay}\n{{}}\n{forged}\n{replay}")),
        ("damaged", format!("{replay}\nx\n{forged}")),
        ("cut", format!("{replay}\n{replay}\n{{\"match\"")),
    ];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for (arguments, code, tally, complaints) in [
        ("one many -", 0, "5 of 5", vec![]),
        (". one", 2, "1 of 2", vec![".: "]),
        ("damaged", 2, "1 of 2", vec!["at line 2 column 1; nothing after that was read"]),
        ("missing one", 2, "1 of 2", vec!["missing: "]),
        ("cut", 2, "2 of 3", vec!["cut, replay 3: it is not JSON: EOF while parsing an object at line 3"]),
        ("mixed", 1, "2 of 4", vec!["mixed, replay 2: it is not a replay", "mixed, replay 3: seq 5"]),
    ] {
        let mut command = deepsix();
        command.arg("verify").args(arguments.split(' ')).current_dir(&folder);
        let piped = std::fs::File::open(folder.path().join("many")).unwrap();
        let output = command.stdin(piped).output().await.unwrap();
        let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}: {errors}");
        assert!(printed.ends_with(&format!("{tally} replays hold.\n")), "{printed}");
        assert_eq!(errors.lines().count(), complaints.len(), "{errors}");
        assert!(errors.lines().zip(complaints).all(|(error, words)| error.contains(words)), "{errors}");
    }
}
