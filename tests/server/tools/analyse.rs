//! `deepsix analyse`.

use std::io::Write;

use crate::support::*;

async fn analyse(replay: &str, flags: &[&str]) -> (bool, String) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(replay.as_bytes()).unwrap();
    finished(spawn(deepsix().arg("analyse").arg(file.path()).args(flags))).await
}

#[tokio::test]
async fn it_prints_the_review_that_the_server_gives() {
    let world = World::start(Backend::Sqlite).await;
    let players = [world.account("李明").await, world.account("Bo").await];
    let mut duel = Duel::hosted(players, json!({"shots": "one_shot", "advanced": true})).await.started().await;
    let path = format!("/matches/{}", duel.id);
    let (succeeded, printed) = analyse(&world.http().get(&path).await.to_string(), &[]).await;
    assert!(!succeeded && printed.contains("has not ended"), "{printed}");
    duel.finish(0).await;
    let replay = world.http().get(&path).await.to_string();

    let (_, printed) = analyse(&replay, &["--json"]).await;
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), world.http().get(&format!("{path}/analysis")).await);

    let (succeeded, printed) = analyse(&replay.replace("\"Bo\"", "\"B\\u001b[2Jo\""), &[]).await;
    assert!(succeeded && !printed.contains('\x1b'), "{printed}");
    for words in ["| 李明", "| accuracy |", "luck", "The costliest shots:", "Best was"] {
        assert!(printed.contains(words), "no {words:?} in {printed}");
    }
    let (succeeded, printed) = analyse(&replay.replacen("\"hit\"", "\"miss\"", 1), &[]).await;
    assert!(!succeeded && printed.contains("seq 5"), "{printed}");
}
