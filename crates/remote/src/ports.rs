//! Opens the ports of a product that the user is trying on a remote, on this machine's loopback.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sereno_protocol::{ProjectId, Result, TerminalId};
use url::Url;

use crate::calls::{Answer, Call};
use crate::exchange::Exchange;
use crate::machine::Machine;

const MOST_PORTS: usize = 16;
/// The remote ends a product after this long, which nobody here may have been told of.
const LONGEST_TRY: Duration = Duration::from_hours(24);

/// By the terminal in which each runs. Only a product that the user has started here is ever listed.
#[derive(Default)]
pub(crate) struct Products(Mutex<BTreeMap<TerminalId, Product>>);

struct Product {
    project: ProjectId,
    started: Instant,
    /// By their numbers on the remote.
    ports: BTreeMap<u16, ForwardedPort>,
}

impl Products {
    pub(crate) fn started(&self, project: ProjectId, terminal: TerminalId) {
        self.stopped(project);
        self.0.lock().insert(terminal, Product { project, started: Instant::now(), ports: BTreeMap::new() });
    }

    pub(crate) fn stopped(&self, project: ProjectId) {
        self.0.lock().retain(|_, product| product.project != project);
    }

    pub(crate) fn ended(&self, terminal: TerminalId) {
        self.0.lock().remove(&terminal);
    }

    pub(crate) fn any(&self) -> bool {
        self.0.lock().values().any(|product| product.started.elapsed() < LONGEST_TRY)
    }

    /// The addresses here that lead to those on the remote. Any that is not a web page on its loopback is dropped.
    pub(crate) fn addresses(&self, machine: &Arc<Machine>, terminal: TerminalId, there: &[String]) -> Vec<String> {
        let mut products = self.0.lock();
        let Some(Product { ports, .. }) = products.get_mut(&terminal) else { return Vec::new() };
        let here = |address: &String| {
            let (mut url, port) = local_page(address)?;
            let has_room = ports.len() < MOST_PORTS;
            let forwarded = match ports.entry(port) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) if has_room => new.insert(ForwardedPort::open(machine, port).ok()?),
                Entry::Vacant(_) => return None,
            };
            url.set_port(Some(forwarded.port)).ok().map(|()| url.into())
        };
        there.iter().take(MOST_PORTS).filter_map(here).collect()
    }
}

fn local_page(address: &str) -> Option<(Url, u16)> {
    let url = Url::parse(address).ok()?;
    let is_plain = url.username().is_empty() && url.password().is_none();
    let is_local = matches!(url.scheme(), "http" | "https") && url.host_str() == Some("localhost");
    url.port_or_known_default().filter(|_| is_plain && is_local).map(|port| (url, port))
}

/// It stops listening when it is dropped.
struct ForwardedPort {
    port: u16,
    is_open: Arc<AtomicBool>,
}

impl ForwardedPort {
    /// Keeps the port's number where that is free, since a page may have it written in.
    fn open(machine: &Arc<Machine>, port_there: u16) -> io::Result<Self> {
        // A browser would prefer a program here that listens on IPv6 alone.
        let refusal = TcpListener::bind((Ipv6Addr::LOCALHOST, port_there)).err();
        let is_taken = refusal.is_some_and(|cause| cause.kind() == io::ErrorKind::AddrInUse);
        let wanted = if port_there < 1024 || is_taken { 0 } else { port_there };
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = bind(wanted).or_else(|_| bind(0))?;
        let forwarded = Self { port: listener.local_addr()?.port(), is_open: Arc::new(true.into()) };
        let (machine, is_open) = (Arc::clone(machine), Arc::clone(&forwarded.is_open));
        thread::spawn(move || {
            for socket in listener.incoming().take_while(|_| is_open.load(Ordering::SeqCst)).flatten() {
                let machine = Arc::clone(&machine);
                thread::spawn(move || -> Result<()> {
                    let mut exchange = machine.connect_in_background()?.begin(&Call::Port { port: port_there })?;
                    exchange.read::<Answer<()>>()?.result.map(|()| join(exchange, &socket))
                });
            }
        });
        Ok(forwarded)
    }
}

impl Drop for ForwardedPort {
    fn drop(&mut self) {
        self.is_open.store(false, Ordering::SeqCst);
        // This wakes the thread that waits for a connection.
        _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

/// Copies both ways until both have ended. If either fails, so does the other.
pub(crate) fn join(Exchange { channel, mut reader, .. }: Exchange, socket: &TcpStream) {
    _ = socket.set_nodelay(true);
    let copy = |from: &mut dyn Read, to: &mut dyn Write| {
        if io::copy(from, to).is_err() {
            channel.close();
            _ = socket.shutdown(Shutdown::Both);
        }
    };
    thread::scope(|scope| {
        scope.spawn(|| {
            copy(&mut &*socket, &mut &*channel);
            channel.finish();
        });
        copy(&mut reader, &mut &*socket);
        _ = socket.shutdown(if channel.is_open() { Shutdown::Write } else { Shutdown::Both });
    });
}

#[cfg(test)]
mod tests {
    use super::local_page;

    #[test]
    fn only_a_web_page_on_the_remotes_loopback_is_forwarded() {
        assert_eq!(local_page("http://localhost:3000/shop/").unwrap().1, 3000);
        for address in ["http://example.com/", "http://localhost:80@example.com/", "file://localhost/a", "--help"] {
            assert_eq!(local_page(address), None, "{address}");
        }
    }
}
