use deepsix_server::settings::Settings;

/// For listeners, logs, SQLite's files and NATS.
const SPARE_FILES: u64 = 64;

/// Raises the limit as far as the system allows. Returns a warning if the socket cap can't be reached under it.
pub fn raise_open_file_limit(settings: &Settings) -> Option<String> {
    let sockets = settings.limits.sockets.get();
    let needed = u64::from(sockets) + u64::from(settings.database.connections.get()) + SPARE_FILES;
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit >= needed => None,
        Ok(limit) => Some(format!(
            "the open-file limit of {limit} is too low for {sockets} sockets: raise it to {needed}, or lower `limits.sockets`"
        )),
        Err(error) => Some(format!("the open-file limit can't be raised: {error}")),
    }
}
