//! Starting on the benchmark's word, so that signing up is not measured and the first burst is.

use anyhow::{Result, ensure};
use tokio::io::{AsyncReadExt, stdin};

/// Says `ready`, and waits for anything on standard input.
pub async fn wait() -> Result<()> {
    println!("ready");
    ensure!(stdin().read(&mut [0]).await? > 0, "standard input closed before the cue");
    Ok(())
}
