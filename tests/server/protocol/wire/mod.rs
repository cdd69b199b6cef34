//! The schemas and the wire. After a change to either, run scripts/update-wire and review the difference.

mod snapshots;
mod tour;
mod tour_of_community;
mod tour_of_reviews;
mod tour_of_tournaments;
mod traffic;
mod validation;

use crate::support::*;

#[tokio::test]
async fn the_committed_schemas_are_the_generated_ones_and_are_served() {
    let world = World::start(Backend::Sqlite).await;
    let schemas =
        [("openapi.json", deepsix_server::openapi()), ("protocol.schema.json", deepsix_protocol::socket_schema())];
    for (name, generated) in schemas {
        let path = repository_file("schemas").join(name);
        let text = format!("{generated:#}\n");
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == text,
            "schemas/{name} is out of date: run scripts/update-wire"
        );
        assert!(world.http().get(&format!("/{name}")).await == generated, "another {name} is served");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn real_traffic_fits_the_schemas_and_the_snapshots() {
    let traffic = tour::take().await;
    validation::check_socket(&traffic);
    validation::check_routes(&traffic);
    snapshots::check(&traffic);
}
