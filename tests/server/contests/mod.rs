//! The campaign, the Daily Challenge and weekly events.

mod campaign;
mod computer;
mod daily;
mod ids;
mod weekly;

use crate::support::*;

const DAY: i64 = 86_400;

/// Two twists on one grid, in which only a miss ends the turn.
async fn world_of_two_twists(backend: Backend) -> World {
    let twists = r#"
        { name = "Even", description = "", rules = { fleet = [5, 5, 5] } },
        { name = "Odd", description = "", rules = { fleet = [6, 5, 4] } },"#;
    world_of_twists(backend, twists).await
}

async fn world_of_twists(backend: Backend, twists: &str) -> World {
    let database = Database::new(backend).await;
    let path = database.folder.path().join("modes.toml");
    let modes = format!(
        r#"daily_levels = ["easy"]
        stages = [{{ name = "Only", lesson = "", level = "easy", rules = {{}} }}]
        twists = [{twists}]"#
    );
    std::fs::write(&path, modes).unwrap();
    World::on(database, backend, |settings| settings.modes_file = Some(path)).await
}
