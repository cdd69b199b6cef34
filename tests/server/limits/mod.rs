//! Rates, caps and heartbeats.

mod caps;
mod connections;
mod frames;
mod rates;
mod reads;
mod requests;

use std::num::NonZeroU32;

use deepsix_server::settings::Settings;

use crate::support::*;

/// The test's own address is a trusted proxy, so that it can speak for others.
async fn limited(backend: Backend, adjust: impl FnOnce(&mut Settings)) -> World {
    World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.trusted_proxies = vec!["127.0.0.1".parse().unwrap()];
        adjust(settings);
    })
    .await
}

fn most(count: u32) -> NonZeroU32 {
    count.try_into().unwrap()
}
