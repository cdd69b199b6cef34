//! Internal to Deepsix: storage on Postgres and SQLite.
