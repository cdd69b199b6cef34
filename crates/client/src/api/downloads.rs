use std::time::Duration;

use deepsix_protocol::{MAX_REPLAY_BYTES, Replay, http::ReplayFilter};
use reqwest::{RequestBuilder, Response};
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

/// A player's ended matches, on their way.
#[derive(Debug)]
pub struct Replays {
    response: Response,
    unread: Vec<u8>,
}

impl Api {
    /// Begins to download all that is stored about the caller. A key may not.
    pub async fn export(&self) -> Result<Export, Error> {
        download(self.get(&["me", "export"])).await.map(Export)
    }

    /// Begins to download a player's ended matches, oldest first.
    pub async fn replays(&self, name: &str, filter: &ReplayFilter) -> Result<Replays, Error> {
        let response = download(self.get(&["players", name, "replays"]).query(filter)).await?;
        Ok(Replays { response, unread: Vec::new() })
    }
}

impl Export {
    /// The next bytes, or `None` once the file is whole. One that breaks off is an error.
    pub async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Error> {
        next_chunk(&mut self.0).await
    }
}

impl Replays {
    /// The next replay, or `None` after the last. A stream that breaks off is an error.
    pub async fn next(&mut self) -> Result<Option<Replay>, Error> {
        loop {
            if let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..=end).collect();
                return Ok(Some(serde_json::from_slice(&line)?));
            }
            if self.unread.len() > MAX_REPLAY_BYTES {
                return Err(Error::Protocol("a line is longer than any replay".into()));
            }
            match next_chunk(&mut self.response).await? {
                Some(chunk) => self.unread.extend(chunk),
                None if self.unread.is_empty() => return Ok(None),
                None => return Err(Error::Protocol("the last replay is cut short".into())),
            }
        }
    }
}

async fn download(request: RequestBuilder) -> Result<Response, Error> {
    timeout(REQUEST_TIMEOUT, succeed(request.timeout(LONGEST_DOWNLOAD))).await.map_err(|_| Error::Silent)?
}

async fn next_chunk(response: &mut Response) -> Result<Option<Vec<u8>>, Error> {
    let chunk = timeout(REQUEST_TIMEOUT, response.chunk()).await.map_err(|_| Error::Silent)?;
    Ok(chunk.map_err(Error::network)?.map(Vec::from))
}
