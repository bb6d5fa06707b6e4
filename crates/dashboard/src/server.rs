//! Listens on loopback, a thread a connection.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::access::Access;
use crate::http::Request;
use crate::{Source, lock, routes};

/// Beyond this, the oldest connection is closed, so that idle ones cannot block the page.
const MAX_CONNECTIONS: usize = 64;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error("port {0} is in use: choose another with --port, or leave that out for any free one")]
    InUse(u16),
    #[error("cannot listen on 127.0.0.1:{port}")]
    Other { port: u16, source: io::Error },
}

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    access: Access,
}

impl Server {
    /// Port 0 is any free one.
    pub fn listen(port: u16) -> Result<Self, ListenError> {
        let listening = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            Ok(Self { address: listener.local_addr()?, listener, access: Access::new()? })
        });
        listening.map_err(|source| match source.kind() {
            io::ErrorKind::AddrInUse => ListenError::InUse(port),
            _ => ListenError::Other { port, source },
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.address, self.access.token)
    }

    /// Redirects to [`Server::url`] once. It is for a command line, which other users can read.
    pub fn one_time_url(&self) -> io::Result<String> {
        Ok(format!("http://{}/?ticket={}", self.address, self.access.issue_ticket()?))
    }

    pub fn serve(&self, source: &(impl Source + Sync)) -> ! {
        let open = &Mutex::new(VecDeque::<Arc<TcpStream>>::new());
        std::thread::scope(|scope| -> ! {
            loop {
                let Ok((stream, _)) = self.listener.accept() else {
                    // Out of descriptors, or the client has gone already. Neither lasts, so keep listening.
                    std::thread::sleep(PAUSE_AFTER_ERROR);
                    continue;
                };
                let stream = Arc::new(stream);
                let mut connections = lock(open);
                if connections.len() >= MAX_CONNECTIONS
                    && let Some(oldest) = connections.pop_front()
                {
                    let _ = oldest.shutdown(Shutdown::Both);
                }
                connections.push_back(stream.clone());
                let started = std::thread::Builder::new().spawn_scoped(scope, move || {
                    self.answer(&stream, source);
                    lock(open).retain(|other| !Arc::ptr_eq(other, &stream));
                });
                if started.is_err() {
                    connections.pop_back();
                }
            }
        })
    }

    fn answer(&self, stream: &TcpStream, source: &impl Source) {
        let Some(request) = Request::read(stream) else { return };
        let admitted = request.and_then(|request| self.access.check(&request).map(|()| request));
        let response = admitted.map_or_else(|refusal| refusal, |request| routes::respond(&request, source));
        // The client may have hung up, which needs no report.
        let _ = response.send(stream);
    }
}
