use std::time::Duration;

use reqwest::Response;
use tokio::time::timeout;

use super::{Api, REQUEST_TIMEOUT, succeed};
use crate::Error;

/// A file may take longer than any other answer, so it is each wait for the server that gets [`REQUEST_TIMEOUT`].
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(24 * 3600);

/// All that is stored about a player: one JSON file, on its way.
///
/// ```no_run
/// # async fn save(api: deepsix_client::Api) -> Result<(), Box<dyn std::error::Error>> {
/// use std::io::Write;
///
/// let mut export = api.export().await?;
/// let mut file = std::fs::File::create("deepsix-export.json")?;
/// while let Some(chunk) = export.chunk().await? {
///     file.write_all(&chunk)?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct Export(Response);

impl Api {
    /// Begins to download all that is stored about the caller. A key may not.
    pub async fn export(&self) -> Result<Export, Error> {
        let request = self.get(&["me", "export"]).timeout(LONGEST_DOWNLOAD);
        timeout(REQUEST_TIMEOUT, succeed(request)).await.map_err(|_| Error::Silent)?.map(Export)
    }
}

impl Export {
    /// The next bytes, or `None` once the file is whole. One that breaks off is an error.
    pub async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let chunk = timeout(REQUEST_TIMEOUT, self.0.chunk()).await.map_err(|_| Error::Silent)?;
        Ok(chunk.map_err(Error::network)?.map(Vec::from))
    }
}
