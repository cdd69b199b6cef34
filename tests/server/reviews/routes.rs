use futures_util::future::join_all;

use super::review_of;
use crate::support::*;

on_every_backend!(a_review_comes_once_the_match_has_ended_and_is_kept, a_profile_charts_only_what_its_history_shows,);
on!([sqlite, postgres]: a_review_that_is_damaged_or_older_is_made_again, a_review_is_swept_with_its_match);
on!([sqlite]:
    both_shooters_of_a_round_have_a_heat_map,
    a_battle_that_never_started_has_an_empty_review,
    only_reviews_that_are_yet_to_be_made_count_against_the_rate,
);

const NONE: Value = Value::Null;

async fn finished_duel(world: &World, rules: Value) -> Duel {
    let mut duel = Duel::in_room(world, rules).await.started().await;
    duel.finish(0).await;
    duel
}

fn small() -> Value {
    json!({"grid": 7, "fleet": [3, 2]})
}

async fn a_review_comes_once_the_match_has_ended_and_is_kept(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"shots": "one_shot"})).await.started().await;
    duel.step(0).await;
    let path = format!("/matches/{}/analysis", duel.id);
    for path in [path.clone(), format!("{path}/5")] {
        assert_eq!(world.http().by(&duel.seats[0].user).error("GET", &path, NONE).await, "409 not_ended");
    }
    duel.finish(0).await;

    let reviews = join_all([(); 3].map(async |()| Http::new(world.address()).get(&path).await)).await;
    let review = &reviews[0];
    assert!(reviews.iter().all(|other| other == review));
    assert_eq!((each(&review["seats"], "hits"), items(&review["shots"]).len()), (json!([17, 0]), 33));
    assert!(review["seats"][0]["luck"].as_f64() > Some(4.0) && review["seats"][1]["luck"].as_f64() < Some(0.0));
    for shot in items(&review["shots"]).iter().step_by(8) {
        let position = world.http().get(&format!("{path}/{}", shot["seq"])).await;
        let seen = &position["shooters"][0];
        let square = items(&seen["squares"]).iter().find(|square| square["at"] == shot["at"]).unwrap();
        assert_eq!([&seen["seat"], &seen["best"]], [&shot["seat"], &shot["best"]]);
        assert_eq!([&square["chance"], &square["grade"]], [&shot["chance"], &shot["grade"]]);
    }
    for (seq, refusal) in [("1", "404 no_such_move"), ("999", "404 no_such_move")] {
        assert_eq!(world.http().reason("GET", &format!("{path}/{seq}"), NONE).await, refusal);
    }
    let unknown = format!("/matches/{}/analysis", uuid::Uuid::new_v4());
    assert_eq!(world.http().reason("GET", &unknown, NONE).await, "404 no_such_match");

    // With its moves gone, only what was kept can answer.
    world.database.run(&format!("UPDATE matches SET log = {}", world.database.bytes("01ff"))).await;
    world.restart().await;
    assert_eq!(&world.http().get(&path).await, review);
    assert_eq!(world.http().reason("GET", &format!("{path}/5"), NONE).await, "404 unreviewable");
}

async fn a_review_that_is_damaged_or_older_is_made_again(backend: Backend) {
    let world = World::start(backend).await;
    let duel = finished_duel(&world, small()).await;
    let review = review_of(&world, &duel).await;
    let junk = world.database.bytes("01ff");
    for change in [format!("analysis = {junk}"), "method = 0".into()] {
        world.database.run(&format!("UPDATE reviews SET {change}")).await;
        assert_eq!(review_of(&world, &duel).await, review);
        assert_eq!(world.database.count(&format!("SELECT count(*) FROM reviews WHERE NOT {change}")).await, 1);
    }
}

async fn a_review_is_swept_with_its_match(backend: Backend) {
    let world = World::with(backend, |settings| settings.retention.interval = "20ms".parse().unwrap()).await;
    review_of(&world, &finished_duel(&world, small()).await).await;
    world.advance(91 * 86_400);
    eventually("the sweep", async || world.database.count("SELECT count(*) FROM reviews").await == 0).await;
}

async fn a_profile_charts_only_what_its_history_shows(backend: Backend) {
    let world = World::start(backend).await;
    let mut rated = world.meet([world.account("Ada").await, world.account("Bo").await], "classic").await;
    let seat = rated.seat_of("Ada");
    rated.finish(seat).await;
    let ada = rated.seats[seat].user.clone();
    let points = async |http: Http, name: &str| http.get(&format!("/players/{name}/accuracy")).await["points"].take();
    eventually("the rated battle's review", async || points(world.http(), "Ada").await != json!([])).await;
    let own = review_of(&world, &rated).await["seats"][seat].take();
    let public = json!({"time": world.now(), "match": rated.id, "accuracy": own["accuracy"], "luck": own["luck"], "ruleset": "classic"});

    world.advance(60);
    let mut private = Duel::hosted([world.connect(&ada).await, world.guest().await], json!({})).await.started().await;
    private.finish(0).await;
    review_of(&world, &private).await;
    assert_eq!(points(world.http(), "Ada").await, json!([public]));
    assert_eq!(each(&points(world.http().by(&ada), "ada").await, "match"), json!([rated.id, private.id]));
    // One shot at most is too few to chart.
    assert_eq!(points(world.http(), "Bo").await, json!([]));
}

async fn both_shooters_of_a_round_have_a_heat_map(backend: Backend) {
    let world = World::start(backend).await;
    let duel = finished_duel(&world, json!({"grid": 7, "fleet": [3, 2], "shots": "salvo"})).await;
    let first = review_of(&world, &duel).await["shots"][0]["seq"].as_u64().unwrap();
    let shooters =
        async |seq| world.http().get(&format!("/matches/{}/analysis/{seq}", duel.id)).await["shooters"].take();
    let both = shooters(first).await;
    assert_eq!(each(&both, "seat"), json!([0, 1]));
    assert_eq!([shooters(first - 2).await, shooters(first - 1).await], [json!([both[0]]), json!([both[1]])]);
}

async fn a_battle_that_never_started_has_an_empty_review(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, small()).await;
    duel.resign(0).await;
    let idle = json!({"accuracy": null, "luck": 0.0, "hits": 0, "expected_hits": 0.0, "costliest": []});
    let expected = json!({"seats": [idle, idle], "shots": [], "scans": [], "verdict": "unfinished"});
    assert_eq!(review_of(&world, &duel).await, expected);
}

async fn only_reviews_that_are_yet_to_be_made_count_against_the_rate(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.rates.reviews = "1/1h".parse().unwrap();
    })
    .await;
    let [first, second] = [finished_duel(&world, small()).await, finished_duel(&world, small()).await];
    assert_eq!(review_of(&world, &first).await, review_of(&world, &first).await);
    assert_eq!(world.http().reason("GET", &format!("/matches/{}/analysis", second.id), NONE).await, "429 too_often");
}
