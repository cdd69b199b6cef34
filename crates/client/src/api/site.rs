use deepsix_protocol::http;

use super::{Api, fetch};
use crate::Error;

impl Api {
    /// What the site calls itself, who gets in, and any announcement. It needs no token.
    pub async fn site(&self) -> Result<http::Site, Error> {
        fetch(self.get(&["site"])).await
    }
}
