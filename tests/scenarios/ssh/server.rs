//! The server of `tests/sshd.sh` on a port of loopback, with a link that can be cut.

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::world::{Outcome, World};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/sshd.sh");

pub struct Server {
    pub folder: PathBuf,
    link: Arc<Link>,
}

struct Link {
    connections: Mutex<Vec<TcpStream>>,
    /// How many more bytes pass, in both directions together. While it is negative, the link is down.
    allowance: AtomicI64,
    /// The allowances with which the link comes back after each cut, last first.
    later: Mutex<Vec<i64>>,
}

impl Server {
    /// With nothing of Sereno's on it. The user's `ssh` reaches it as `box`.
    pub fn fresh(world: &World) -> Self {
        Self::start(world, None)
    }

    /// With `sereno` and the world's agent, of which this machine then has none, and with the repository using it.
    pub fn in_use(world: &World) -> Self {
        let server = Self::with_sereno(world);
        fs::copy(world.data.join("config.toml"), server.folder.join("home/.config/sereno/config.toml")).unwrap();
        fs::write(world.data.join("config.toml"), "[remotes.box]\nssh = \"box\"\n").unwrap();
        world.sereno(&["remote", "use", "box"]).exits(0);
        server
    }

    pub fn with_sereno(world: &World) -> Self {
        Self::start(world, Some(env!("CARGO_BIN_EXE_sereno")))
    }

    fn start(world: &World, sereno: Option<&str>) -> Self {
        let folder = world.root.join("box");
        for (path, mode) in [(&world.root, 0o755), (&world.notes, 0o777), (&world.root.join("home"), 0o700)] {
            fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
        }
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        Outcome::of(script(&folder).args(["create", &port]).args(sereno).spawn().unwrap()).exits(0);
        world.export("PATH", &format!("{}/client:/usr/local/bin:/usr/bin:/bin", folder.display()));

        let link = Arc::new(Link {
            connections: Mutex::default(),
            allowance: AtomicI64::new(i64::MAX),
            later: Mutex::default(),
        });
        let server = Self { folder: folder.clone(), link: Arc::clone(&link) };
        thread::spawn(move || listener.incoming().flatten().for_each(|client| serve(&folder, &link, client)));
        server
    }

    pub fn run(&self, command: &str) -> Outcome {
        Outcome::of(self.spawn(command))
    }

    pub fn spawn(&self, command: &str) -> std::process::Child {
        script(&self.folder).args(["run", command]).spawn().unwrap()
    }

    pub fn cut(&self) {
        self.link.cut();
    }

    pub fn cut_after(&self, bytes: i64) {
        self.link.allowance.store(bytes, Ordering::SeqCst);
    }

    /// Cuts the link after each of these numbers of bytes, and mends it at once. Returns how many of the cuts that were
    /// asked for before have not been made.
    pub fn drop_after(&self, bytes: &[i64]) -> usize {
        let mut later = self.link.later.lock().unwrap();
        let left = later.len();
        *later = [i64::MAX].into_iter().chain(bytes.iter().rev().copied()).collect();
        self.cut_after(later.pop().unwrap());
        left
    }

    /// Returns whether it had been cut.
    pub fn mend(&self) -> bool {
        self.link.allowance.swap(i64::MAX, Ordering::SeqCst) < 0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.cut();
        self.run(".local/bin/sereno shutdown");
    }
}

impl Link {
    fn cut(&self) {
        self.allowance.store(-1, Ordering::SeqCst);
        self.connections.lock().unwrap().drain(..).for_each(|connection| _ = connection.shutdown(Shutdown::Both));
        self.later.lock().unwrap().pop().into_iter().for_each(|next| self.allowance.store(next, Ordering::SeqCst));
    }

    fn carry(&self, mut from: impl Read, mut to: impl Write) {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if self.allowance.fetch_sub(length as i64, Ordering::SeqCst) < length as i64 {
                return self.cut();
            }
            if to.write_all(&buffer[..length]).is_err() {
                return;
            }
        }
    }
}

fn serve(folder: &Path, link: &Arc<Link>, client: TcpStream) {
    if link.allowance.load(Ordering::SeqCst) < 0 {
        return;
    }
    client.set_nodelay(true).unwrap();
    link.connections.lock().unwrap().push(client.try_clone().unwrap());
    let mut sshd = script(folder).arg("serve").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (input, output) = (sshd.stdin.take().unwrap(), sshd.stdout.take().unwrap());
    let (up, down, from_client) = (Arc::clone(link), Arc::clone(link), client.try_clone().unwrap());
    thread::spawn(move || up.carry(from_client, input));
    thread::spawn(move || {
        down.carry(output, &client);
        _ = client.shutdown(Shutdown::Both);
        sshd.wait()
    });
}

fn script(folder: &Path) -> Command {
    let mut command = Command::new(SCRIPT);
    command.arg(folder).env_clear().env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}
