//! Who is asking: an address, and the name that one of the people there gives.

use axum::http::HeaderMap;
use lowerdeck_api::CLIENT_HEADER;
use lowerdeck_worker::Client;
use std::{
    hash::{BuildHasher, Hash, RandomState},
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::LazyLock,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caller {
    pub address: IpAddr,
    /// Its hash.
    pub name: Option<u64>,
}

fn hash(it: impl Hash) -> u64 {
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    HASHER.hash_one(it)
}

impl Caller {
    /// Each proxy adds its own peer at the end. What comes before that, anyone could have written.
    pub fn of(peer: IpAddr, headers: &HeaderMap, proxies: &[IpAddr]) -> Self {
        let lines = headers.get_all("x-forwarded-for").iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        let mut client = peer.to_canonical();
        for hop in hops.rev().map_while(address) {
            if proxies.contains(&client) {
                client = hop.to_canonical();
            }
        }
        let address = match client {
            // One machine has a whole /64 to choose from.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            IpAddr::V4(_) => client,
        };
        Self { address, name: headers.get(CLIENT_HEADER).map(hash) }
    }

    pub fn client(self) -> Client {
        Client::new(hash(self.address), hash(self))
    }
}

/// Some proxies add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())).ok()
}
