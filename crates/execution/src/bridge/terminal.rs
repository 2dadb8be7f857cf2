//! Runs the program on a terminal, and copies what it shows to stdout.

use std::io::{self, Read, Write};
use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::thread;
use std::time::Duration;

use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::NamedTempFile;

use super::{BridgeRequest, supervise};
use crate::keyboard::Keystroke;
use crate::program::read_chunks;

const SIZE: PtySize = PtySize { rows: 40, cols: 120, pixel_width: 0, pixel_height: 0 };
const CURSOR_QUERY: &[u8] = b"\x1b[6n";
const CURSOR_AT_TOP: &[u8] = b"\x1b[1;1R";

enum Event {
    Output(Vec<u8>),
    Closed,
    Exited(io::Result<i32>),
}

pub(super) fn run(request: &BridgeRequest) -> io::Result<i32> {
    let mut stdin = NamedTempFile::new_in(&request.home.path)?;
    let input = request.program.stdin.as_deref().unwrap_or_default();
    stdin.write_all(input.as_bytes())?;
    let pty = native_pty_system().openpty(SIZE).map_err(io::Error::other)?;

    // With nobody to type, a terminal on stdin would make prompts and watch modes wait for ever.
    let mut command = CommandBuilder::new("bash");
    command.args(["-c", if request.live { r#"exec "${@:2}""# } else { r#"exec "${@:2}" <"$1""# }, "bash"]);
    command.arg(if input.is_empty() { "/dev/null".as_ref() } else { stdin.path() });
    command.args(&request.program.argv);
    command.cwd(std::env::current_dir()?);
    command.env_clear();
    request.program.env.iter().for_each(|(name, value)| command.env(name, value));
    let mut child = pty.slave.spawn_command(command).map_err(io::Error::other)?;
    drop(pty.slave);
    let pid = child.process_id().ok_or_else(|| io::Error::other("the program has no process id"))?;

    let (send, events) = sync_channel(4);
    let screen = pty.master.try_clone_reader().map_err(io::Error::other)?;
    let mut keyboard = pty.master.take_writer().map_err(io::Error::other)?;
    let shown = send.clone();
    let (keys, keystrokes) = channel();
    // An interactive user has a terminal of their own, which answers cursor position queries.
    let keyboard: Box<dyn Write + Send> = if request.live {
        let master = pty.master;
        thread::spawn(move || keystrokes.iter().try_for_each(|keystroke| type_in(&*master, &mut keyboard, keystroke)));
        Box::new(io::sink())
    } else {
        keyboard
    };
    thread::spawn(move || read_screen(screen, keyboard, &shown));
    thread::spawn(move || {
        let code = supervise(pid, keys, || child.wait().map(|status| status.exit_code().cast_signed()));
        send.send(Event::Exited(code))
    });

    let show = |bytes: &[u8]| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    let mut closed = false;
    let code = loop {
        match events.recv().map_err(io::Error::other)? {
            Event::Output(bytes) => show(&bytes)?,
            Event::Closed => closed = true,
            Event::Exited(code) => break code,
        }
    };
    // A detached process may hold the terminal open, so only about a buffer's worth is waited for.
    for _ in 0..if closed { 0 } else { 64 } {
        let Ok(Event::Output(bytes)) = events.recv_timeout(Duration::from_millis(500)) else { break };
        show(&bytes)?;
    }
    code
}

fn type_in(terminal: &dyn MasterPty, keyboard: &mut impl Write, keystroke: Keystroke) -> io::Result<()> {
    match keystroke {
        Keystroke::Text(text) => keyboard.write_all(text.as_bytes()),
        Keystroke::Size { columns, rows } => {
            terminal.resize(PtySize { rows, cols: columns, ..SIZE }).map_err(io::Error::other)
        }
        Keystroke::End => keyboard.write_all(b"\x04"),
    }
}

fn read_screen(screen: impl Read, mut keyboard: impl Write + Send + 'static, events: &SyncSender<Event>) {
    // Replies use their own thread, so that a program that queries the cursor and never reads cannot block its output.
    let (ask, asked) = sync_channel(16);
    thread::spawn(move || asked.iter().try_for_each(|()| keyboard.write_all(CURSOR_AT_TOP)));

    let mut matched = 0;
    // A terminal ends with an error once its last process has gone.
    _ = read_chunks(screen, |bytes| {
        for &byte in bytes {
            matched = if byte == CURSOR_QUERY[matched] { matched + 1 } else { usize::from(byte == 0x1b) };
            if matched == CURSOR_QUERY.len() {
                matched = 0;
                ask.try_send(()).unwrap_or_else(|_| tracing::debug!("a cursor query went unanswered"));
            }
        }
        events.send(Event::Output(bytes.to_vec())).map_err(io::Error::other)
    });
    events.send(Event::Closed).unwrap_or_else(|_| tracing::debug!("the terminal closed after the program ended"));
}
