//! Turns an address into the hash that is stored in its place.

use std::sync::Arc;

use deepsix_store::Store;
use tokio::sync::OnceCell;

use crate::base::{Result, limits::Address, settings::Secret};

/// Its key is a random one that the nodes share through the store, and the operator's secret, if there is one.
#[derive(Clone)]
pub struct Origins {
    store: Store,
    secret: Option<Secret>,
    key: Arc<OnceCell<Vec<u8>>>,
}

impl Origins {
    pub fn new(store: Store, secret: Option<Secret>) -> Origins {
        Origins { store, secret, key: Arc::default() }
    }

    /// The first call writes, so the caller must hold no transaction.
    pub async fn of(&self, address: Address) -> Result<u32> {
        let read_key = async || -> Result<_> {
            let stored = self.store.write().await?.address_key(rand::random()).await?;
            Ok([&stored, self.secret.as_ref().map_or("", Secret::expose).as_bytes()].concat())
        };
        Ok(address.origin(self.key.get_or_try_init(read_key).await?))
    }
}
