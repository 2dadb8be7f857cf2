//! How much of the machine one sandbox may use.
//!
//! Kernel limits are unsuitable: cgroups need rights that a user may lack, and Node, the JVM and Chromium reserve
//! far more address space than they use. So the executor measures a running sandbox, and kills it past a limit.

use sereno_protocol::{Argument, Message, ToArgument};

use crate::messages::OverLimit;

/// With less than this free, a disk counts as full. It is enough to save a feature's work in git and in the log.
pub const LEAST_FREE_BYTES: u64 = 64 << 20;

/// A field that is None uses the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// In bytes, temporary files included. The default is half of the machine's.
    pub memory: Option<u64>,
    /// The bytes that the sandbox may add to a disk.
    pub disk: Option<u64>,
    /// Each thread counts.
    pub processes: Option<u64>,
}

impl Limits {
    pub(crate) fn most_processes(&self) -> u64 {
        // Test runners start a worker, or a browser, for each core.
        static DEFAULT: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
            std::thread::available_parallelism().map_or(0, |cores| cores.get() as u64 * 256).max(4096)
        });
        self.processes.unwrap_or(*DEFAULT)
    }
}

/// The limit for which a command was killed, with its value. The memory limit is lower when the machine is short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exceeded {
    /// In bytes.
    Memory(u64),
    /// As `Memory`, when most of it was used by files in `/tmp`, `/dev/shm` or the home folder.
    TemporaryFiles(u64),
    /// In bytes.
    Disk(u64),
    /// The disk ran short before the limit was reached. Holds the drop in free space, in bytes.
    FreeSpace(u64),
    Processes(u64),
}

impl Exceeded {
    /// As a shell reports a process that was killed.
    pub(crate) const EXIT_CODE: u8 = 137;

    /// Completes "the command ..." or "the session ...".
    pub fn message(self) -> Message {
        Message::from(match self {
            Self::Memory(bytes) => OverLimit::OverMemory { size: size(bytes) },
            Self::TemporaryFiles(bytes) => OverLimit::OverTemporaryFiles { size: size(bytes) },
            Self::Disk(bytes) => OverLimit::OverDisk { size: size(bytes) },
            Self::FreeSpace(bytes) => OverLimit::OverFreeSpace { size: size(bytes) },
            Self::Processes(count) => OverLimit::OverProcesses { count },
        })
    }

    /// The explanation that is appended to the command's output.
    pub(crate) fn last_line(self) -> Vec<u8> {
        let set_by = |key| format!("The limit is `{key}` under [sandbox] in config.toml.");
        let advice = match self {
            Self::Memory(_) | Self::TemporaryFiles(_) => set_by("memory"),
            Self::Disk(_) => format!("The large files that it wrote were removed. {}", set_by("disk")),
            Self::FreeSpace(_) => "The large files that it wrote were removed.".to_owned(),
            Self::Processes(_) => set_by("processes"),
        };
        format!("\nThe command was ended: it {}. {advice}\n", self.message()).into()
    }
}

impl ToArgument for Exceeded {
    fn to_argument(&self) -> Argument {
        self.message().to_argument()
    }
}

fn size(bytes: u64) -> String {
    match bytes.saturating_mul(10) >> 30 {
        0..10 => format!("{} MB", bytes >> 20),
        tenths if tenths % 10 == 0 => format!("{} GB", tenths / 10),
        tenths => format!("{}.{} GB", tenths / 10, tenths % 10),
    }
}
