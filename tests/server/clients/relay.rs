//! Stands between a client and a test's server. It keeps its address through a restart, and can spoil traffic.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    select,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// Hangs up instead of passing on what a client next sends on a socket.
    LoseCommand,
    /// Passes that on, and hangs up instead of passing on the answer.
    LoseAnswer,
    /// Changes a digit of every commitment.
    ForgeSeals,
}

struct State {
    server: SocketAddr,
    fault: Option<Fault>,
    admits_sockets: bool,
}

pub struct Relay {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Relay {
    pub async fn to(server: SocketAddr) -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let state = Arc::new(Mutex::new(State { server, fault: None, admits_sockets: true }));
        let relay = Relay { address: listener.local_addr().unwrap(), state: Arc::clone(&state) };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(carry(client, Arc::clone(&state)));
            }
        });
        relay
    }

    pub fn point_at(&self, server: SocketAddr) {
        self.state.lock().unwrap().server = server;
    }

    pub fn inject(&self, fault: Fault) {
        self.state.lock().unwrap().fault = Some(fault);
    }

    /// Sockets that are open stay so, and HTTP passes either way.
    pub fn admit_sockets(&self, admits: bool) {
        self.state.lock().unwrap().admits_sockets = admits;
    }

    pub fn has_fired(&self) -> bool {
        self.state.lock().unwrap().fault.is_none()
    }
}

async fn carry(mut client: TcpStream, state: Arc<Mutex<State>>) -> Option<()> {
    let address = state.lock().unwrap().server;
    let mut server = TcpStream::connect(address).await.ok()?;
    client.set_nodelay(true).and(server.set_nodelay(true)).ok()?;
    let mut up = vec![0; 1 << 16];
    let mut down = vec![0; 1 << 16];
    let mut doomed = false;
    let mut is_socket = false;
    loop {
        select! {
            size = client.read(&mut up) => {
                let size = size.ok().filter(|&size| size > 0)?;
                let is_handshake = up[..size].starts_with(b"GET /api/v1/ws ");
                if is_handshake && !state.lock().unwrap().admits_sockets {
                    return None;
                }
                let loss = state.lock().unwrap().fault.take_if(|fault| is_socket && *fault != Fault::ForgeSeals);
                is_socket |= is_handshake;
                if loss == Some(Fault::LoseCommand) {
                    return None;
                }
                doomed |= loss.is_some();
                server.write_all(&up[..size]).await.ok()?;
            }
            size = server.read(&mut down) => {
                let bytes = &mut down[..size.ok().filter(|&size| size > 0 && !doomed)?];
                if state.lock().unwrap().fault == Some(Fault::ForgeSeals) {
                    forge_seals(bytes);
                }
                client.write_all(bytes).await.ok()?;
            }
        }
    }
}

fn forge_seals(bytes: &mut [u8]) {
    for index in 0..bytes.len() {
        if bytes[..index].ends_with(br#""commitment":""#) {
            bytes[index] = if bytes[index] == b'0' { b'1' } else { b'0' };
        }
    }
}
