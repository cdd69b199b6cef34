use super::{OwnNats, Proxy};

/// How a route fails.
#[derive(Debug, Clone, Copy)]
pub enum Cut {
    /// Both servers know, and tell their clients that nobody listens on the other side.
    Reset,
    /// Neither knows. What was sent arrives once the route heals.
    Silence,
}

/// Two NATS servers in one cluster, whose only route goes through a proxy.
pub struct NatsPair {
    servers: [OwnNats; 2],
    route: Proxy,
    route_url: String,
}

impl NatsPair {
    pub async fn new() -> NatsPair {
        // Unless they are kept from advertising, a client could move to the other side by itself.
        let config = |routes: &str| {
            format!("cluster {{ name: pair, host: 127.0.0.1, port: -1, no_advertise: true, routes: [{routes}] }}")
        };
        let first = OwnNats::new(&config("")).await;
        let route_url = format!("nats://{}", first.logged("Listening for route connections on ").await);
        let route = Proxy::before(&route_url).await;
        let second = OwnNats::new(&config(&format!("{:?}", route.url))).await;
        first.logged("Route connection created").await;
        NatsPair { servers: [first, second], route, route_url }
    }

    /// For the clients of side 0 or 1.
    pub fn url(&self, side: usize) -> &str {
        self.servers[side].url()
    }

    pub fn cut(&self, cut: Cut) {
        match cut {
            Cut::Silence => self.route.hang(),
            Cut::Reset => {
                self.route.point_at(None);
                self.route.disconnect();
            }
        }
    }

    /// After a reset, NATS takes up to a second more to connect again.
    pub fn heal(&self) {
        self.route.point_at(Some(&self.route_url));
        self.route.heal();
    }
}
