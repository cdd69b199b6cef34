use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::base::settings::Network;

/// A client's address as limits count it: IPv6 by its /64, which is what one subscriber gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(IpAddr);

fn is_trusted(ip: IpAddr, proxies: &[Network]) -> bool {
    proxies.iter().any(|network| network.0.contains(&ip.to_canonical()))
}

impl Address {
    fn of(ip: IpAddr) -> Address {
        Address(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() & (u128::MAX << 64)).into(),
            v4 => v4,
        })
    }

    /// The peer, unless it is a proxy that speaks for many.
    pub fn of_peer(peer: IpAddr, proxies: &[Network]) -> Option<Address> {
        (!is_trusted(peer, proxies)).then(|| Address::of(peer))
    }

    /// The nearest hop that is not a trusted proxy. Anything further left is the client's own claim.
    pub fn of_request(peer: IpAddr, headers: &HeaderMap, proxies: &[Network]) -> Address {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b',')).map_while(read_hop);
        let mut client = peer;
        while is_trusted(client, proxies)
            && let Some(hop) = hops.next()
        {
            client = hop;
        }
        Address::of(client)
    }

    /// A keyed 24-bit hash, which is all of an address that is ever stored. Many addresses share each value.
    pub fn origin(self, key: &[u8]) -> u32 {
        let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
        let hash = mac.chain_update(self.0.to_string()).finalize().into_bytes();
        u32::from_be_bytes([0, hash[0], hash[1], hash[2]])
    }
}

fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let bare = hop.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(hop);
    bare.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, forwarded: &[&str]) -> String {
        let headers =
            forwarded.iter().map(|line| ("x-forwarded-for".parse().unwrap(), line.parse().unwrap())).collect();
        Address::of_request(peer.parse().unwrap(), &headers, &["10.0.0.0/8".parse().unwrap()]).0.to_string()
    }

    #[test]
    fn only_a_trusted_proxy_is_believed_and_only_about_its_own_peer() {
        assert_eq!(client("192.0.2.1", &["192.0.2.9"]), "192.0.2.1");
        assert_eq!(client("10.0.0.1", &["192.0.2.7, 192.0.2.9, 10.0.0.2"]), "192.0.2.9");
        assert_eq!(client("::ffff:10.0.0.1", &["192.0.2.7", "192.0.2.9:555"]), "192.0.2.9");
        assert_eq!(client("10.0.0.1", &["192.0.2.7, junk"]), "10.0.0.1");
    }

    #[test]
    fn a_forwarded_ipv6_address_may_have_brackets_and_a_port() {
        for hop in ["2001:db8::1", "[2001:db8::1]", "[2001:db8::1]:443", "[2001:db8::1], [::ffff:10.0.0.2]"] {
            assert_eq!(client("10.0.0.1", &[hop]), "2001:db8::", "{hop}");
        }
    }

    #[test]
    fn ipv6_counts_by_its_first_64_bits() {
        assert_eq!(client("2001:db8:1:2:3:4:5:6", &[]), "2001:db8:1:2::");
        assert_eq!(client("::ffff:192.0.2.1", &[]), "192.0.2.1");
    }
}
