//! The console's actions as `deepsix admin` commands, and the log that both write.

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

use super::*;

on!([sqlite, postgres]: every_command_is_logged_with_who_and_why, the_database_refuses_to_change_the_log);
on!([postgres]: the_log_goes_on_after_a_move_to_postgres);

async fn every_command_is_logged_with_who_and_why(backend: Backend) {
    let world = World::of_today(backend).await;
    let duel = Duel::hosted([world.account("Ada").await, world.account("Bo").await], json!({})).await;
    world
        .http()
        .by(&duel.seats[0].user)
        .ok("POST", "/reports", json!({"player": duel.seats[1].user.id, "reason": "spam"}))
        .await;
    let database = &world.database;
    let report = admin(database, &["reports"]).await[0]["id"].take();
    let invite = admin(database, &["invite", "--uses", "30", "--expires", "7d"]).await;
    assert_eq!(admin(database, &["invites"]).await, json!([invite]));
    assert_eq!(each(&admin(database, &["matches"]).await, "players"), json!([["Ada", "Bo"]]));
    try_admin(database, &["warn", "Bo"]).await.refused(1, &["needs a --reason"]);

    let commands: &[(&[&str], &str)] = &[
        (&["role", "Ada", "admin"], "set_role"),
        (&["warn", "Bo"], "warn"),
        (&["rename", "Bo", "Cy"], "rename"),
        (&["ban", "Cy", "--for", "1000d"], "ban"),
        (&["unban", "Cy"], "unban"),
        (&["reset-password", "Cy"], "reset_password"),
        (&["close-report", text(&report), "warned"], "close_report"),
        (&["abort", &duel.id], "abort"),
        (&["revoke-invite", text(&invite["code"])], "revoke_invite"),
        (&["announce", "Back soon"], "announce"),
        (&["announce", "--withdraw"], "withdraw_announcement"),
        (&["pause"], "pause"),
        (&["resume"], "resume"),
        (&["export", "Cy"], "export"),
        (&["delete", "Cy"], "delete"),
        (&["restored"], "restored"),
    ];
    for (arguments, _) in commands {
        let output =
            CommandOutput::of(admin_command(database, arguments).args(["--reason", "a test"]).env("SUDO_USER", "op"))
                .await;
        let name = database.url.rsplit('/').next().unwrap();
        assert!(output.database.contains(name), "{output:?}");
        output.printed();
    }
    let log = admin(database, &["log", "--limit", &commands.len().to_string()]).await;
    assert_eq!(each(&log, "action"), json!(Vec::from_iter(commands.iter().rev().map(|(_, action)| action))));
    for entry in log.as_array().unwrap() {
        assert_eq!(["via", "by", "reason"].map(|field| text(&entry[field])), ["shell", "op", "a test"]);
    }
    let in_console = world.http().by(&duel.seats[0].user).get("/admin/log").await;
    assert_eq!(in_console["entries"][0]["shell_user"], "op");
    assert_eq!(each(&admin(database, &["staff"]).await, "name"), json!(["Ada"]));
    assert_eq!(admin(database, &["players", "a"]).await, admin(database, &["staff"]).await);
    assert_eq!(admin(database, &["days"]).await.as_array().unwrap().len(), 30);
}

async fn the_database_refuses_to_change_the_log(backend: Backend) {
    let world = World::start(backend).await;
    admin(&world.database, &["pause"]).await;
    let url = &world.database.url;
    let truncate = (backend == Backend::Postgres).then_some("TRUNCATE moderation_log");
    for sql in ["UPDATE moderation_log SET reason = 'other'", "DELETE FROM moderation_log"].into_iter().chain(truncate)
    {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        let error = match backend {
            Backend::Sqlite => sql.execute(&mut SqliteConnection::connect(url).await.unwrap()).await.unwrap_err(),
            _ => sql.execute(&mut PgConnection::connect(url).await.unwrap()).await.unwrap_err(),
        };
        assert!(error.to_string().contains("can only be added to"), "{error}");
    }
}

async fn the_log_goes_on_after_a_move_to_postgres(backend: Backend) {
    let mut world = World::start(Backend::Sqlite).await;
    admin(&world.database, &["announce", "Moving"]).await;
    admin(&world.database, &["pause"]).await;
    world.stop().await;
    let postgres = Database::new(backend).await;
    admin(&postgres, &["copy-from", world.database.url.strip_prefix("sqlite://").unwrap()]).await;
    assert_eq!(admin(&postgres, &["resume"]).await, json!({"announcement": "Moving", "paused": false}));
    assert_eq!(each(&admin(&postgres, &["log"]).await, "action"), json!(["resume", "pause", "announce"]));
}
